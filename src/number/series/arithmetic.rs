//! Sums, products and quotients, and how far each is known.

use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::{One, Zero};

use super::{Rest, Series};
use crate::number::{Scalar, dot, taylor};

impl<C: Scalar> AddAssign<&Self> for Series<C> {
    fn add_assign(&mut self, other: &Self) {
        if self.is_zero() || other.is_unknown() {
            return *self = other.clone();
        }
        if other.is_zero() || self.is_unknown() {
            return;
        }
        self.variable = self.variable.take().or_else(|| other.variable.clone());
        let (start, full_end) = (self.start.min(other.start), self.end().max(other.end()));
        let rests = [self.rest(), other.rest()].into_iter().flatten().map(|(power, _)| power);
        let cut = rests.chain(Some(start + self.length()).filter(|most| *most < full_end)).min();
        let rest = cut.map_or(Rest::Zero, |end| {
            Rest::Next(
                self.range().map_or_else(C::zero, |x| self.tail(end, x) + other.tail(end, x)),
            )
        });

        let count = (cut.unwrap_or(full_end) - start) as usize;
        let mut terms = std::mem::take(&mut self.coefficients);
        let gap = ((self.start - start) as usize).min(count);
        terms.splice(..0, std::iter::repeat_with(C::zero).take(gap));
        terms.resize_with(count, C::zero);
        let offset = ((other.start - start) as usize).min(count);
        terms[offset..].iter_mut().zip(&other.coefficients).for_each(|(a, b)| *a += b);
        *self = Self::new(start, terms, rest, self.variable.take());
    }
}

impl<C: Scalar> SubAssign<&Self> for Series<C> {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl<C: Scalar> MulAssign<&Self> for Series<C> {
    fn mul_assign(&mut self, other: &Self) {
        if self.is_unknown() || other.is_unknown() {
            return *self = Self::unknown();
        }
        if self.is_constant() && other.is_constant() {
            return *self = Self::constant(self.coefficient(0) * other.coefficient(0));
        }
        if self.is_zero() || other.is_zero() {
            return *self = Self::zero();
        }
        self.variable = self.variable.take().or_else(|| other.variable.clone());
        let (a, b) = (&self.coefficients, &other.coefficients);
        let (start, full) = (self.start + other.start, (a.len() + b.len()).saturating_sub(1));
        let rests = [&*self, other].map(|series| series.rest().map(|_| series.coefficients.len()));
        let most = Some(self.length() as usize).filter(|most| *most < full);
        let cut = rests.into_iter().flatten().chain(most).min();
        let terms = (0..cut.unwrap_or(full)).map(|k| {
            let skipped = (k + 1).saturating_sub(b.len()).min(a.len());
            dot(&a[skipped..], b[..b.len().min(k + 1)].iter().rev())
        });
        let rest = cut.map_or(Rest::Zero, |count| {
            let factor = self.range().map(|x| self.rest_of_product(other, count as i64, x));
            Rest::Next(factor.unwrap_or_else(C::zero))
        });
        *self = Self::new(start, terms.collect(), rest, self.variable.clone());
    }
}

impl<C: Scalar> Series<C> {
    /// What the product has past its first `count` terms: each of our terms meets a tail of `other`.
    fn rest_of_product(&self, other: &Self, count: i64, x: &C) -> C {
        let (mut tail, mut total) = (other.tail(other.start + count, x), C::zero());
        for k in 0..count {
            total.add_product(&self.coefficient(self.start + k), &tail);
            tail = tail * x + other.coefficient(other.start + count - 1 - k);
        }
        total + self.tail(self.start + count, x) * tail
    }

    pub(super) fn reciprocal(&self) -> Self {
        if let ([only], Rest::Zero) = (&self.coefficients[..], &self.rest) {
            return Self::new(
                -self.start,
                vec![C::one() / only],
                Rest::Zero,
                self.variable.clone(),
            );
        }
        let unit = self.clone().shifted(-self.start);
        unit.compose(|a| Some(taylor::reciprocal(a))).shifted(-self.start)
    }
}

impl<C: Scalar> DivAssign<&Self> for Series<C> {
    fn div_assign(&mut self, other: &Self) {
        if self.is_constant() && other.is_constant() {
            return *self = Self::constant(self.coefficient(0) / other.coefficient(0));
        }
        *self *= if other.is_zero() { Self::unknown() } else { other.reciprocal() };
    }
}

impl<C: Scalar> Neg for Series<C> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl<C: Scalar> Zero for Series<C> {
    fn zero() -> Self {
        Self { start: 0, coefficients: Vec::new(), rest: Rest::Zero, variable: None }
    }

    fn is_zero(&self) -> bool {
        self.coefficients.is_empty() && matches!(self.rest, Rest::Zero)
    }
}

impl<C: Scalar> One for Series<C> {
    fn one() -> Self {
        Self::constant(C::one())
    }
}

operators!([C: Scalar] Series<C>);
