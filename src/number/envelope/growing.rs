//! Functions of an argument that grows with n.

use num_traits::One;
use rug::{Integer, Rational};

use super::{Envelope, Term};
use crate::number::expansion::Monomial;
use crate::number::gamma::bernoulli_numbers;
use crate::number::{Arithmetic, Enclosure, Formal, Function, Order, Real, sum};

/// Terms of Stirling's series.
const STIRLING_TERMS: usize = 4;

impl Envelope {
    fn number(&self, value: impl Into<Rational>) -> Self {
        Self::from_real(Real::exact(value, self.prec()))
    }

    /// Any function of n between -1 and 1.
    fn oscillation(&self) -> Self {
        self.number(2).between_zero_and() - Self::one()
    }

    /// `growing` is the part of `self` that grows. `None` if there is no rule.
    pub(super) fn of_growing(&self, function: Function, growing: &Self) -> Option<Self> {
        let pi = || Real::pi(self.prec());
        match function {
            Function::Exp => Some(growing.exp_of_terms()? * self.without(growing).exp()),
            Function::Expm1 => Some(self.exp() - Self::one()),
            Function::Sin | Function::Cos => Some(match self.modulo(&(pi() * Real::whole(2))) {
                Some(angle) => angle.apply(function),
                None => self.oscillation(),
            }),
            Function::Floor => Some(match self.modulo(&Real::one()) {
                Some(part) => self.clone() - &part + part.apply(function),
                None => self.clone() - self.number(1).between_zero_and(),
            }),
            Function::Atan | Function::Erf if self.is_negative() => {
                Some(-(-self.clone()).apply(function))
            }
            _ if !self.is_positive() => None,
            Function::Atan => {
                Some(Self::from_real(pi() / Real::whole(2)) - (Self::one() / self).apply(function))
            }
            // For y > 0, 1 - erf(y) = exp(-y^2)/(y sqrt(pi)) (1 - t/(2 y^2)) with t between 0 and 1.
            Function::Erf => {
                let next = (self.number((1, 2)) / self.square()).between_zero_and();
                let root = Self::from_real(pi()).apply(Function::Sqrt);
                Some(Self::one() - (-self.square()).exp() / self / root * (Self::one() - next))
            }
            Function::LogGamma | Function::Digamma => {
                Some(self.stirling(function == Function::Digamma))
            }
            Function::Log | Function::Log1p | Function::Sqrt | Function::Abs => None,
        }
    }

    /// The terms after those of its part `first`.
    fn without(&self, first: &Self) -> Self {
        Self { terms: self.terms[first.terms.len()..].to_vec(), span: self.span.clone() }
    }

    /// The exponential of terms that all grow. A coefficient goes into the monomial as a ball.
    fn exp_of_terms(&self) -> Option<Self> {
        let horizon = &self.span.as_ref()?.horizon;
        let scale = self.terms.iter().try_fold(Monomial::default(), |product, term| {
            let rate = term.coefficient.value().range().real().into_owned();
            product.times(&Monomial::exp(rate, &term.scale, horizon).ok()?, horizon).ok()
        })?;
        Some(self.term(Real::exact(1, self.prec()), scale))
    }

    /// The same less a whole multiple of `period`, if that leaves nothing that grows.
    fn modulo(&self, period: &Real) -> Option<Self> {
        let ([growing, ..], span) = (self.split()?, self.span.as_ref()?);
        let left = |term: &Term| {
            let power = term
                .scale
                .as_power_of_n()?
                .as_rational()
                .filter(|k| k.is_integer())?
                .numer()
                .clone();
            let share = term.coefficient.as_exact()?.into_owned() / period;
            let share = share.as_rational()?;
            let n = Integer::from(span.remainder(share.denom())?)
                .pow_mod(&power, share.denom())
                .ok()?;
            Some(Self::from_real(Real::exact(share.clone() * n, self.prec()) * period))
        };
        Some(
            sum(growing.terms.iter().map(left).collect::<Option<Vec<_>>>()?)
                + self.without(&growing),
        )
    }

    /// (-1)^self, which has a value only where `self` is whole.
    pub(super) fn power_of_minus_one(&self) -> Self {
        let parity = self.modulo(&Real::whole(2)).and_then(|parity| parity.as_constant());
        parity.map_or_else(|| self.unknown(), |parity| (-Formal::one()).pow(&parity).into())
    }

    /// log Γ(y) or its derivative, for y > 0. The remainder of either series lies between 0 and the next term.
    fn stirling(&self, is_derivative: bool) -> Self {
        let (log, inverse, half) = (self.log(), Self::one() / self, self.number((1, 2)));
        let turn = Self::from_real(Real::pi(self.prec()) * Real::whole(2)).log();
        let (mut total, mut power) = match is_derivative {
            true => (log - half * &inverse, -inverse.square()),
            false => ((self.clone() - &half) * log - self + turn * half, inverse.clone()),
        };
        for (bernoulli, k) in bernoulli_numbers(STIRLING_TERMS).into_iter().zip(1..) {
            let divisor = if is_derivative { 2 * k } else { 2 * k * (2 * k - 1) };
            let term = self.number(bernoulli / divisor) * &power;
            total += if k == STIRLING_TERMS { term.between_zero_and() } else { term };
            power *= inverse.square();
        }
        total
    }
}
