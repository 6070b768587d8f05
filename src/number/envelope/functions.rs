//! Functions of an envelope: by Taylor's theorem about its limit, or about its largest term.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::{Envelope, Span, Term};
use crate::number::{Arithmetic, Enclosure, Formal, Function, Order, Real, taylor};

impl Envelope {
    /// The span, if functions are expanded on it.
    fn expanding(&self) -> Option<&Span> {
        self.span.as_deref().filter(|span| span.expands)
    }

    /// `function` of its enclosure, for when no expansion can be had.
    fn of_level(&self, function: impl Fn(&Formal) -> Formal) -> Self {
        let (value, varies) = self.as_level().unwrap_or_else(|| (self.level().into(), true));
        self.within(function(&value), varies)
    }

    fn bounded(self) -> Option<Self> {
        self.terms.iter().all(|term| term.coefficient.value().is_bounded()).then_some(self)
    }

    /// f(c + v) for a `self` with no term that grows, where `kernel` gives the coefficients of f of
    /// a power series. By Lagrange, the last one is taken somewhere between c and c + v.
    fn about_limit(&self, kernel: impl Fn(&[Formal]) -> Option<Vec<Formal>>) -> Option<Self> {
        let ([growing, level, step], span) = (self.split()?, self.span.as_ref()?);
        let (centre, varies) = level.as_level().filter(|_| growing.is_zero())?;
        let order = span.horizon.length - 1;
        let range = Formal::from(step.level().between_zero_and() + centre.value());
        let last = self.within(kernel(&taylor::about(range, order + 1))?.pop()?, true);
        let near = kernel(&taylor::about(centre, order))?.into_iter();
        near.rfold(last, |total, c| total * &step + self.within(c, varies)).bounded()
    }

    /// The largest term, and the function over that.
    fn factored(&self) -> Option<(&Term, Self)> {
        let (first, span) = (self.terms.first()?, self.span.as_ref()?);
        let inverse = first.scale.pow(&-Real::one());
        let ratio = |term: &Term| {
            let coefficient = term.coefficient.clone() / &first.coefficient;
            let scale = term.scale.times(&inverse, &span.horizon).ok()?;
            Some(Term { coefficient, scale, varies: term.varies || first.varies })
        };
        let rest: Vec<Term> = self.terms[1..].iter().map(ratio).collect::<Option<_>>()?;
        Some((first, self.with(rest) + Self::from_real(Real::exact(1, self.prec()))))
    }

    /// For a power that does not depend on n. In the monomial it is a ball, in which the parameters choose a value.
    pub(super) fn real_power(&self, power: &Formal) -> Self {
        let expanded = || {
            (self.as_level().is_none() && (self.terms.len() == 1 || self.expanding().is_some()))
                .then_some(())?;
            let (first, unit) = self.factored().filter(|_| power.value().is_bounded())?;
            let scale = first.scale.pow(&power.value().range().real());
            let first = Term { coefficient: first.coefficient.pow(power), scale, ..*first };
            let unit = match unit.as_level() {
                Some(_) => unit.of_level(|x| x.pow(power)),
                None => unit.about_limit(|a| Some(taylor::power(a, power)))?,
            };
            (self.with(vec![first]) * unit).bounded()
        };
        expanded().unwrap_or_else(|| self.of_level(|x| x.pow(power)))
    }

    fn expanded_log(&self, span: &Span) -> Option<Self> {
        let (first, unit) = self.factored()?;
        let term = |(coefficient, scale): (Real, _)| {
            let varies = !coefficient.is_exact();
            let term = Term { coefficient: Formal::from_real(coefficient), scale, varies };
            (term.scale.is_exponential() || span.at_first(&term.scale).is_positive())
                .then_some(term)
        };
        let logs = self.with(first.scale.log().map(term).collect::<Option<_>>()?);
        Some(
            logs + self.within(first.coefficient.log(), first.varies)
                + unit.about_limit(|a| taylor::of_function(Function::Log, a, 0))?,
        )
    }

    fn expanded(&self, function: Function) -> Option<Self> {
        let (span, [growing, level, _]) = (self.expanding()?, self.split()?);
        let half = || Formal::from_real(Real::exact((1, 2), self.prec()));
        match (function, growing.is_zero()) {
            (Function::Sqrt, _) => Some(self.real_power(&half())),
            (Function::Log, _) => self.expanded_log(span),
            (Function::Log1p, is_bounded)
                if !is_bounded || !(level + Self::one()).is_positive() =>
            {
                (self.clone() + Self::one()).expanded_log(span)
            }
            (_, true) => self.about_limit(|a| taylor::of_function(function, a, self.prec())),
            (_, false) => self.of_growing(function, &growing),
        }
    }

    /// |self|, where the sign is not known.
    fn unsigned(&self) -> Self {
        let coefficient = Formal::from(self.normalised().abs());
        self.with(vec![Term { coefficient, scale: self.terms[0].scale.clone(), varies: true }])
    }
}

impl Arithmetic for Envelope {
    fn from_real(x: Real) -> Self {
        Formal::from_real(x).into()
    }

    fn whole(k: usize) -> Self {
        Formal::whole(k).into()
    }

    fn apply(&self, function: Function) -> Self {
        let plain = || self.of_level(|x| x.apply(function));
        if self.as_level().is_some() {
            return plain();
        }
        match (function, (function == Function::Abs).then(|| self.sign()).flatten()) {
            (Function::Abs, None) => self.unsigned(),
            (Function::Abs, Some(Ordering::Less)) => -self.clone(),
            (Function::Abs, Some(_)) => self.clone(),
            _ => self.expanded(function).and_then(Self::bounded).unwrap_or_else(plain),
        }
    }

    fn log1p_deficit(&self) -> Self {
        let vanishes = |[growing, level, _]: [Self; 3]| growing.is_zero() && level.is_zero();
        match self.expanding().filter(|_| self.as_level().is_none()) {
            None => self.of_level(Formal::log1p_deficit),
            Some(span) if self.split().is_some_and(vanishes) => {
                taylor::log1p_deficit(self, span.horizon.length - 1)
            }
            Some(_) => self.clone() - self.apply(Function::Log1p),
        }
    }

    fn pow(&self, exponent: &Self) -> Self {
        if let Some(((base, own), (power, varies))) = self.as_level().zip(exponent.as_level()) {
            return self.beside(exponent).within(base.pow(&power), own || varies);
        }
        match exponent.as_constant() {
            Some(power) => {
                let product = power.value().as_constant().filter(|power| !power.is_negative());
                let product = product.and_then(|power| taylor::small_power(self, power));
                product.unwrap_or_else(|| self.real_power(&power))
            }
            None if self.is_negative() => {
                exponent.power_of_minus_one() * (-self.clone()).pow(exponent)
            }
            None if self.is_positive() => (self.log() * exponent).exp(),
            None => self.beside(exponent).unknown(),
        }
    }
}
