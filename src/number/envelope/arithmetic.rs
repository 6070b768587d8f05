//! Sums, products and quotients.

use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::{One, Zero};

use super::{Envelope, Term};
use crate::number::{Arithmetic, Formal, Real};

impl Envelope {
    /// Whichever of the two has a span.
    pub(super) fn beside<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.span.is_some() { self } else { other }
    }

    fn is_bounded(&self) -> bool {
        self.terms.first().is_none_or(|term| term.coefficient.value().is_bounded())
    }

    /// The result of `operation`, if both are levels. If one is not bounded, the other counts only by its sign.
    fn on_levels(&self, other: &Self, operation: fn(Formal, Formal) -> Formal) -> Option<Self> {
        let is_bounded = self.is_bounded() && other.is_bounded();
        let level = |x: &Self| {
            x.as_level().or_else(|| (!is_bounded).then(|| (x.normalised().into(), false)))
        };
        let ((a, own), (b, varies)) = (level(self)?, level(other)?);
        Some(self.beside(other).within(operation(a, b), own || varies))
    }

    fn times(&self, other: &Self) -> Self {
        let Some(span) = &self.beside(other).span else { return self.unknown() };
        let product = |a: &Term, b: &Term| {
            let scale = a.scale.times(&b.scale, &span.horizon).ok()?;
            let coefficient = a.coefficient.clone() * &b.coefficient;
            Some(Term { coefficient, scale, varies: a.varies || b.varies })
        };
        let terms = self.terms.iter().flat_map(|a| other.terms.iter().map(move |b| product(a, b)));
        let terms: Option<Vec<Term>> = terms.collect();
        terms.map_or_else(|| self.unknown(), |terms| self.beside(other).with(terms))
    }
}

impl AddAssign<&Self> for Envelope {
    fn add_assign(&mut self, other: &Self) {
        let sum = || self.beside(other).with([&self.terms[..], &other.terms].concat());
        *self = self.on_levels(other, |a, b| a + b).unwrap_or_else(sum);
    }
}

impl SubAssign<&Self> for Envelope {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Envelope {
    fn mul_assign(&mut self, other: &Self) {
        *self = self.on_levels(other, |a, b| a * b).unwrap_or_else(|| self.times(other));
    }
}

impl DivAssign<&Self> for Envelope {
    fn div_assign(&mut self, other: &Self) {
        let quotient = || self.clone() * other.real_power(&Formal::from_real(-Real::one()));
        *self = self.on_levels(other, |a, b| a / b).unwrap_or_else(quotient);
    }
}

impl Neg for Envelope {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Zero for Envelope {
    fn zero() -> Self {
        Formal::zero().into()
    }

    fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }
}

impl One for Envelope {
    fn one() -> Self {
        Formal::one().into()
    }
}

operators!([] Envelope);
