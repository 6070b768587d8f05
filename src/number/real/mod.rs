//! An extended real that stays exact for as long as it can, and then becomes a ball.

mod arithmetic;

use std::borrow::Cow;
use std::cmp::Ordering::{self, Greater, Less};

use num_traits::{One, Zero};
use rug::float::Constant;
use rug::{Float, Rational};

use super::exact::{Exact, rational_power};
use super::{Ball, Function, Scalar};

/// As in measure theory, an exact zero times anything defined is zero.
#[derive(Clone, Debug, PartialEq)]
pub enum Real {
    /// With the precision at which it turns into a ball; 0 leaves that to the other operand.
    Exact(Exact, u32),
    Ball(Ball),
    Infinite(Ordering),
    /// Certainly not a number, as 1/0 or log(-1).
    Undefined,
}

const LEAST_PRECISION: u32 = 32;

impl Real {
    pub fn exact(value: impl Into<Rational>, prec: u32) -> Self {
        Self::Exact(value.into().into(), prec)
    }

    pub fn pi(prec: u32) -> Self {
        Self::Ball(Ball::new(Constant::Pi, prec.max(LEAST_PRECISION)))
    }

    pub fn prec(&self) -> u32 {
        match self {
            Self::Exact(_, prec) => *prec,
            Self::Ball(ball) => ball.prec(),
            _ => 0,
        }
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        if let Self::Exact(form, _) = self { form.as_rational() } else { None }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(..) | Self::Infinite(_))
    }

    /// An enclosure of at least `prec` bits; unbounded if this is not finite.
    pub fn ball(&self, prec: u32) -> Cow<'_, Ball> {
        let prec = prec.max(self.prec()).max(LEAST_PRECISION);
        match self {
            Self::Ball(ball) => Cow::Borrowed(ball),
            Self::Exact(form, _) => Cow::Owned(form.to_ball(prec)),
            _ => Cow::Owned(Ball::unbounded(prec)),
        }
    }

    /// log2 of the size over the radius.
    pub fn accurate_bits(&self) -> f64 {
        if let Self::Ball(ball) = self { ball.accurate_bits() } else { f64::INFINITY }
    }

    /// Runs an operation of balls in place.
    fn on_balls(&mut self, other: &Self, operation: impl Fn(&mut Ball, &Ball)) {
        let operand = other.ball(self.prec());
        match self {
            Self::Ball(ball) => operation(ball, &operand),
            _ => {
                let mut ball = self.ball(other.prec()).into_owned();
                operation(&mut ball, &operand);
                *self = Self::Ball(ball);
            }
        }
    }

    /// Gives up exactness that has grown too costly.
    fn tidy(&mut self, other_prec: u32) {
        if let Self::Exact(form, prec) = self {
            *prec = other_prec.max(*prec);
            if form.is_too_large() {
                *self = Self::Ball(self.ball(0).into_owned());
            }
        }
    }

    fn unknown(&self) -> Self {
        Self::Ball(Ball::unbounded(self.prec().max(LEAST_PRECISION)))
    }

    fn apply_exactly(&self, function: Function) -> Option<Self> {
        use Function::*;
        let exact = |q: Rational| Some(Self::exact(q, self.prec()));
        match (function, self) {
            (_, Self::Undefined) => Some(Self::Undefined),
            (Log1p, Self::Exact(..) | Self::Infinite(_)) => {
                Some((self.clone() + Self::one()).log())
            }
            (Expm1, _) => Some(self.apply_exactly(Exp)? - Self::one()),
            (Abs, _) => Some(if self.sign()? == Less { -self.clone() } else { self.clone() }),
            (Log1p, _) if (self.clone() + Self::one()).sign() == Some(Less) => {
                Some(Self::Undefined)
            }
            (Log | Sqrt | LogGamma | Digamma, _) if self.sign() == Some(Less) => {
                Some(Self::Undefined)
            }
            (Log, _) if self.is_zero() => Some(Self::Infinite(Less)),
            (LogGamma | Digamma, _) if self.is_zero() => Some(Self::Undefined),
            (Exp, Self::Infinite(Less)) => exact(0.into()),
            (Sin | Cos | Atan | Erf, Self::Infinite(_)) => Some(Self::Undefined),
            (_, Self::Infinite(_)) => Some(self.clone()),
            (Exp, Self::Exact(form, _)) => exact(form.exp()?),
            (Log, _) => Some(Self::Exact(Exact::log(self.as_rational()?), self.prec())),
            (Sqrt | Sin | Atan | Erf, _) if self.is_zero() => Some(self.clone()),
            (Cos, _) if self.is_zero() => exact(1.into()),
            (Sqrt, _) => exact(rational_power(self.as_rational()?, &(1, 2).into())?),
            (Floor, _) => exact(self.as_rational()?.clone().floor()),
            _ => None,
        }
    }
}

impl Scalar for Real {
    fn from_real(x: Real) -> Self {
        x
    }

    fn apply(&self, function: Function) -> Self {
        self.apply_exactly(function).unwrap_or_else(|| Self::Ball(self.ball(0).apply(function)))
    }

    fn log1p_deficit(&self) -> Self {
        match self {
            Self::Ball(ball) => Self::Ball(ball.log1p_deficit()),
            _ => self.clone() - self.apply(Function::Log1p),
        }
    }

    fn pow(&self, exponent: &Self) -> Self {
        let prec = self.prec().max(exponent.prec());
        if self.is_undefined() || exponent.is_undefined() {
            return Self::Undefined;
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
            (Some(Less), None) if fraction.is_some() => Self::Undefined,
            (Some(Less), None) => self.unknown(),
            _ => ((self.clone() * Self::exact(1, prec)).log() * exponent).exp(),
        }
    }

    fn larger(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        match (self.clone() - other).sign() {
            _ if self.is_undefined() || other.is_undefined() => Self::Undefined,
            Some(Less) => other.clone(),
            Some(_) => self.clone(),
            None => Self::Ball(self.ball(other.prec()).max(&other.ball(self.prec()))),
        }
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        match (self, a, b) {
            (Self::Ball(total), Self::Ball(a), Self::Ball(b)) => total.add_product(a, b),
            (total, ..) => *total += a.clone() * b,
        }
    }

    fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Exact(form, _) => form.sign(),
            Self::Ball(ball) => ball.sign(),
            Self::Infinite(sign) => Some(*sign),
            Self::Undefined => None,
        }
    }

    fn approximate(&self) -> f64 {
        match self {
            Self::Infinite(sign) => f64::INFINITY * f64::from(*sign as i8),
            Self::Undefined => f64::NAN,
            _ => self.as_rational().map_or_else(|| self.ball(53).mid().to_f64(), Rational::to_f64),
        }
    }

    fn log2_size(&self) -> f64 {
        self.ball(0).largest().log2()
    }

    fn is_infinite(&self) -> bool {
        matches!(self, Self::Infinite(_))
    }

    fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    fn is_rough(&self) -> bool {
        self.accurate_bits() < 4.0
    }

    fn fraction_of(self) -> Self {
        let (ball, zero) = (self.ball(0), Float::new(2));
        Self::Ball(Ball::between(&ball.lower().min(&zero), &ball.upper().max(&zero)))
    }

    fn like(self, other: &Self) -> Self {
        if let Self::Ball(ball) = other {
            Self::Ball(self.ball(ball.prec()).into_owned())
        } else {
            self
        }
    }

    fn rounded(self) -> Self {
        match self {
            Self::Exact(..) if !self.is_zero() => Self::Ball(self.ball(0).into_owned()),
            _ => self,
        }
    }
}

impl Zero for Real {
    fn zero() -> Self {
        Self::Exact(Exact::default(), 0)
    }

    /// Whether this is certainly zero.
    fn is_zero(&self) -> bool {
        match self {
            Self::Exact(form, _) => form.as_rational().is_some_and(Rational::is_zero),
            Self::Ball(ball) => ball.radius().is_zero() && ball.mid().is_zero(),
            _ => false,
        }
    }
}

impl One for Real {
    fn one() -> Self {
        Self::exact(1, 0)
    }
}
