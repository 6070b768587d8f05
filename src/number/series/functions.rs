//! Functions of a series, and its sign for x above 0.

use std::cmp::Ordering;

use num_traits::Zero;

use super::{Rest, Series};
use crate::number::{Arithmetic, Enclosure, Function, Order, Real, Scalar, taylor};

impl<C: Scalar> Series<C> {
    fn prec(&self) -> u32 {
        self.variable.as_ref().map_or(0, |variable| variable.prec)
    }

    /// It has a series only if its first power of x stays whole.
    fn real_power(&self, power: &C) -> Self {
        let start = (power.approximate() * self.start as f64).round() as i32;
        let whole = |k: i64| C::from_real(Real::exact(k, 0));
        let unit = self.clone().shifted(-self.start);
        match (power.clone() * whole(self.start) - whole(start.into())).is_zero() {
            false => Self::unknown(),
            true if unit.is_constant() => unit.map(|c| c.pow(power)).shifted(start.into()),
            true => unit.compose(|a| Some(taylor::power(a, power))).shifted(start.into()),
        }
    }

    /// |self|, where the sign is not known: it is within |the rest| of |the first term|.
    fn unsigned(&self) -> Self {
        let Self { start, coefficients, rest, variable } = self.clone().truncated(self.start + 1);
        let rest = match rest {
            Rest::Next(factor) => {
                Rest::Next(factor.clone().between_zero_and() * C::whole(2) - factor)
            }
            rest @ (Rest::Zero | Rest::Unknown) => rest,
        };
        Self::new(start, coefficients.iter().map(C::abs).collect(), rest, variable)
    }
}

impl<C: Scalar> Arithmetic for Series<C> {
    fn from_real(x: Real) -> Self {
        Self::constant(C::from_real(x))
    }

    fn apply(&self, function: Function) -> Self {
        if self.is_constant() {
            return Self::constant(self.coefficient(0).apply(function));
        }
        if function == Function::Sqrt && self.start != 0 {
            return self.pow(&Self::from_real(Real::exact((1, 2), self.prec())));
        }
        if function == Function::Abs {
            return match self.sign() {
                Some(Ordering::Less) => -self.clone(),
                Some(_) => self.clone(),
                None => self.unsigned(),
            };
        }
        self.compose(|a| taylor::of_function(function, a, self.prec()))
    }

    fn log1p_deficit(&self) -> Self {
        match self.start {
            _ if self.is_constant() => Self::constant(self.coefficient(0).log1p_deficit()),
            1.. => taylor::log1p_deficit(self, self.coefficients.len().max(1)),
            _ => self.clone() - self.apply(Function::Log1p),
        }
    }

    fn pow(&self, exponent: &Self) -> Self {
        if !exponent.is_constant() {
            return (self.log() * exponent).exp();
        }
        let power = exponent.coefficient(0);
        if self.is_constant() {
            return Self::constant(self.coefficient(0).pow(&power));
        }
        taylor::small_power(self, &power).unwrap_or_else(|| self.real_power(&power))
    }
}

impl<C: Scalar> Order for Series<C> {
    fn sign(&self) -> Option<Ordering> {
        match self.range() {
            _ if self.is_zero() => Some(Ordering::Equal),
            Some(x) => self.tail(self.start, x).sign(),
            None => self.coefficients.first()?.sign(),
        }
    }

    fn larger(&self, other: &Self) -> Self {
        if self.is_constant() && other.is_constant() {
            return Self::constant(self.coefficient(0).larger(&other.coefficient(0)));
        }
        let difference = other.clone() - self;
        match difference.sign() {
            Some(Ordering::Greater) => other.clone(),
            Some(_) => self.clone(),
            None => (difference.unsigned() + self + other) / Self::whole(2),
        }
    }

    fn is_infinite(&self) -> bool {
        self.coefficients.first().is_some_and(C::is_infinite)
    }

    fn is_undefined(&self) -> bool {
        self.coefficients.first().is_some_and(C::is_undefined)
    }

    fn approximate(&self) -> f64 {
        self.coefficient(0).approximate()
    }
}

impl<C: Scalar> Enclosure for Series<C> {
    fn between_zero_and(self) -> Self {
        let start = self.start;
        if self.is_constant() { self } else { self.truncated(start) }.map(C::between_zero_and)
    }

    fn is_rough(&self) -> bool {
        false
    }

    fn binary_places(&self) -> f64 {
        self.coefficients.iter().map(C::binary_places).fold(0.0, f64::max)
    }

    fn rounded(self) -> Self {
        self.map(C::rounded)
    }

    fn rounded_as(self, other: &Self) -> Self {
        match other.coefficients.first() {
            Some(model) => self.map(|c| c.rounded_as(model)),
            None => self,
        }
    }
}
