//! `atan`, `erf`, `lgamma` and `digamma`, whose expansions at infinity are their own.

use std::cmp::Ordering;

use num_traits::One;

use super::functions::{analytic, taylor_sum};
use super::sum::Parts;
use super::{Expansion, Obstacle, Resolved, Tendency};
use crate::number::gamma::{bernoulli_numbers, log_gamma_coefficients};
use crate::number::{Arithmetic, Function, Order, Real, sum};

/// The gamma function is followed this far to the left of 0.
const LEFTMOST: f64 = -1e4;

impl Expansion {
    fn constant(&self, x: Real) -> Self {
        Self::from_real(x * Real::exact(1, self.horizon().prec))
    }

    /// The side on which it runs away, or `None` if it stays bounded.
    fn escapes(&self) -> Resolved<Option<Ordering>> {
        Ok(if let Tendency::Infinity(sign, _) = self.tendency()? { Some(sign) } else { None })
    }

    /// The sum of `coefficients[k] / self^(2k)`, for an asymptotic series in a growing argument.
    fn in_inverse_squares(&self, coefficients: impl DoubleEndedIterator<Item = Real>) -> Self {
        let inverse_square = Self::one() / self.square();
        let add =
            |later: Self, coefficient: Real| later * &inverse_square + Self::from_real(coefficient);
        coefficients.rfold(Self::one().big_o(), add)
    }

    pub(super) fn arctangent(&self, parts: &Parts) -> Resolved<Self> {
        Ok(match self.escapes()? {
            Some(sign) => {
                let end = self.constant(Real::pi(0) * Real::exact((sign as i8, 2), 0));
                end - (Self::one() / self).apply(Function::Atan)
            }
            None => self.with_sum(analytic(Function::Atan, parts, self.horizon())),
        })
    }

    /// erf x = ±1 - exp(-x^2)/(x sqrt(pi)) (1 - 1/(2 x^2) + 3/(2 x^2)^2 - ...).
    pub(super) fn error_function(&self, parts: &Parts) -> Resolved<Self> {
        let Some(sign) = self.escapes()? else {
            return Ok(self.with_sum(analytic(Function::Erf, parts, self.horizon())));
        };
        let mut coefficients = vec![Real::one()];
        for k in 1..self.horizon().length {
            coefficients.push(coefficients[k - 1].clone() * Real::exact((1 - 2 * k as i64, 2), 0));
        }
        let root_of_pi = self.constant(Real::pi(0)).apply(Function::Sqrt);
        let tail = (-self.square()).exp() / (root_of_pi * self);
        let series = self.in_inverse_squares(coefficients.into_iter());
        Ok(self.constant(Real::exact(sign as i8, 0)) - tail * series)
    }

    pub(super) fn gamma_function(&self, function: Function, parts: &Parts) -> Resolved<Self> {
        let (horizon, is_log) = (self.horizon(), function == Function::LogGamma);
        match self.escapes()? {
            Some(Ordering::Greater) => return Ok(self.stirling(is_log)),
            Some(_) => return Err(Obstacle::Scale),
            None => {}
        }
        let point = &parts.constant.as_ref().ok_or(Obstacle::Terms)?.coefficient;
        if point.approximate() < LEFTMOST {
            return Err(Obstacle::Scale);
        }
        if point.apply(Function::Digamma).is_undefined() {
            // Γ(x) = Γ(x + k)/(x (x + 1) ... (x + k - 1)) takes out the pole.
            let steps = 1 + (-point.approximate()) as usize;
            let factors = (0..steps).map(|k| self.clone() + Self::whole(k));
            let shifted = (self.clone() + Self::whole(steps)).apply(function);
            return Ok(shifted
                - match is_log {
                    true => factors.fold(Self::one(), |product, x| product * x).log(),
                    false => sum(factors.map(|x| Self::one() / x)),
                });
        }
        if point.apply(function).is_undefined() {
            return Ok(Self::from_real(Real::Undefined));
        }
        let mut coefficients = log_gamma_coefficients(point, horizon.length + 3, horizon.prec);
        coefficients[0] = (point.clone() + Real::exact(0, horizon.prec)).apply(Function::LogGamma);
        if !is_log {
            let slope = |(k, c): (usize, Real)| c * Real::whole(k);
            coefficients = coefficients.into_iter().enumerate().skip(1).map(slope).collect();
        }
        Ok(self.with_sum(taylor_sum(&coefficients, parts, horizon)))
    }

    /// Stirling's series for log Γ, or its derivative.
    fn stirling(&self, is_log: bool) -> Self {
        let numbers = bernoulli_numbers(self.horizon().length / 2 + 1).into_iter().enumerate();
        let coefficients = numbers.map(|(k, number)| {
            Real::exact(number / ((2 * k + 2) * if is_log { 2 * k + 1 } else { 1 }), 0)
        });
        let (series, half) = (self.in_inverse_squares(coefficients), Self::one() / Self::whole(2));
        if is_log {
            let log_turn = self.constant(Real::pi(0) * Real::whole(2)).log();
            (self.clone() - &half) * self.log() - self + log_turn * half + series / self
        } else {
            self.log() - half / self - series / self.square()
        }
    }
}
