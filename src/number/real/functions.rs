//! Functions and powers, with their exact and infinite cases.

use std::cmp::Ordering::{Greater, Less};

use num_traits::{One, Zero};
use rug::Rational;

use super::Real;
use crate::number::exact::{Exact, rational_power};
use crate::number::{Arithmetic, Ball, Function, Order};

/// Γ(k) is taken as a whole number up to here.
const LARGEST_FACTORIAL: u32 = 100;

impl Real {
    fn at_infinity(function: Function, sign: i8) -> Self {
        use Function::*;
        match (function, sign > 0) {
            (Abs, _) | (Exp | Expm1 | Log | Log1p | Sqrt | Floor | LogGamma | Digamma, true) => {
                Self::Infinite(Greater)
            }
            (Floor, false) => Self::Infinite(Less),
            (Exp, false) => Self::zero(),
            (Erf, _) | (Expm1, false) => Self::exact(sign, 0),
            (Atan, _) => Self::pi(0) * Self::exact((sign, 2), 0),
            (Sin | Cos, _) | (Log | Log1p | Sqrt | LogGamma | Digamma, false) => Self::Undefined,
        }
    }

    /// The value at a finite point, where it is exact, infinite or undefined.
    fn apply_exactly(&self, function: Function) -> Option<Self> {
        use Function::*;
        let exact = |q: Rational| Some(Self::exact(q, self.prec()));
        let form = if let Self::Exact(form, _) = self { Some(form) } else { None };
        let whole = self.as_rational().filter(|q| q.is_integer()).map(Rational::numer);
        match function {
            Sqrt | Sin | Atan | Erf if self.is_zero() => Some(self.clone()),
            Log | Sqrt if self.is_negative() => Some(Self::Undefined),
            Log if self.is_zero() => Some(Self::Infinite(Less)),
            Log => Some(Self::Exact(Exact::log(self.as_rational()?), self.prec())),
            Log1p => {
                let shifted = self.clone() + Self::one();
                (self.as_rational().is_some() || shifted.is_negative()).then(|| shifted.log())
            }
            Exp => exact(form?.exp()?),
            Expm1 => exact(form?.exp()? - 1),
            Sqrt => exact(rational_power(self.as_rational()?, &(1, 2).into())?),
            Abs => Some(if self.sign()? == Less { -self.clone() } else { self.clone() }),
            Floor => exact(self.as_rational()?.clone().floor()),
            Cos if self.is_zero() => exact(1.into()),
            Cos => {
                Some(self.sin_of_half_turns(form?.half_turns()?.clone() + Rational::from((1, 2))))
            }
            Sin => Some(self.sin_of_half_turns(form?.half_turns()?.clone())),
            Atan => whole.filter(|k| *k.as_abs() == 1).map(|_| Self::pi(0) * self / Self::whole(4)),
            // Below 0, Γ(x) has the sign of sin(πx).
            LogGamma
                if self.is_negative()
                    && (Self::pi(self.prec()) * self).apply(Sin).is_negative() =>
            {
                Some(Self::Undefined)
            }
            LogGamma | Digamma if !whole?.is_positive() => Some(Self::Undefined),
            LogGamma => {
                let k = whole?.to_u32().filter(|k| *k <= LARGEST_FACTORIAL)?;
                Some(Self::exact(rug::Integer::factorial(k - 1), self.prec()).log())
            }
            Digamma | Erf => None,
        }
    }

    /// sin(q π), which is rational only at multiples of 1/6.
    fn sin_of_half_turns(&self, q: Rational) -> Self {
        let angle: Rational = (q / 2u32).rem_floor() * 2u32;
        let sixths = Some(angle.clone() * 6u32).filter(Rational::is_integer);
        let halves = sixths.and_then(|sixths| {
            let k = sixths.numer().to_usize()?;
            let size = [Some(0), Some(1), None, Some(2), None, Some(1)][k % 6]?;
            Some(if k < 6 { size } else { -size })
        });
        match halves {
            Some(halves) => Self::exact((halves, 2), self.prec()),
            None => {
                let angle = Self::pi(self.prec()) * Self::exact(angle, 0);
                Self::Ball(angle.ball(0).apply(Function::Sin))
            }
        }
    }
}

/// The floor of a ball is a whole number, unless the ball lies across a jump.
fn exact_if_a_point(ball: Ball) -> Real {
    let is_point = ball.radius().is_zero() && ball.largest().log2() < f64::from(ball.prec());
    match ball.mid().to_rational().filter(|_| is_point) {
        Some(value) => Real::exact(value, ball.prec()),
        None => Real::Ball(ball),
    }
}

impl Arithmetic for Real {
    fn from_real(x: Real) -> Self {
        x
    }

    fn apply(&self, function: Function) -> Self {
        match self {
            Self::Undefined => Self::Undefined,
            Self::Infinite(sign) => Self::at_infinity(function, *sign as i8),
            Self::Exact(..) | Self::Ball(_) => self.apply_exactly(function).unwrap_or_else(|| {
                let ball = self.ball(0).apply(function);
                if function == Function::Floor { exact_if_a_point(ball) } else { Self::Ball(ball) }
            }),
        }
    }

    fn log1p_deficit(&self) -> Self {
        let Self::Ball(ball) = self else { return self.clone() - self.apply(Function::Log1p) };
        Self::Ball(ball.log1p_deficit())
    }

    fn pow(&self, exponent: &Self) -> Self {
        let prec = self.prec().max(exponent.prec());
        if self.is_undefined() || exponent.is_undefined() {
            return Self::Undefined;
        }
        if self.is_unbounded() || exponent.is_unbounded() {
            return self.unknown();
        }
        if exponent.is_zero() {
            return Self::exact(1, prec);
        }
        if self.is_zero() {
            return match exponent.sign() {
                Some(Greater) => self.clone(),
                Some(_) => Self::Undefined,
                None => self.unknown(),
            };
        }
        let fraction = exponent.as_rational();
        if let Some(power) =
            self.as_rational().zip(fraction).and_then(|(x, y)| rational_power(x, y))
        {
            return Self::exact(power, prec);
        }
        match (self.sign(), fraction.filter(|q| q.is_integer()).map(Rational::numer)) {
            (_, Some(k)) if *k == 1 => self.clone(),
            (Some(Less), Some(k)) => {
                let power = (-self.clone()).pow(exponent);
                if k.is_odd() { -power } else { power }
            }
            // Past this size squaring costs more than exp and log.
            (_, Some(k)) if !self.is_infinite() && k.significant_bits() <= 32 + prec / 64 => {
                Self::Ball(self.ball(prec).pow(k))
            }
            (Some(Less), None) if exponent.is_exact() => Self::Undefined,
            (Some(Less), None) => self.unknown(),
            _ => ((self.clone() * Self::exact(1, prec)).log() * exponent).exp(),
        }
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        match (self, a, b) {
            (Self::Ball(total), Self::Ball(a), Self::Ball(b)) => total.add_product(a, b),
            (Self::Ball(total), Self::Ball(ball), exact @ Self::Exact(..))
            | (Self::Ball(total), exact @ Self::Exact(..), Self::Ball(ball))
                if !exact.is_zero() =>
            {
                total.add_product(ball, &exact.ball(ball.prec()));
            }
            (total, ..) => *total += a.clone() * b,
        }
    }
}
