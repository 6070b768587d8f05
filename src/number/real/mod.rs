//! An extended real that stays exact for as long as it can, and then becomes a ball.

mod arithmetic;
mod functions;

use std::borrow::Cow;
use std::cmp::Ordering::{self, Less};

use num_traits::{One, Zero};

use rug::{Float, Rational};

use super::exact::{Exact, to_double};
use super::{Ball, Enclosure, Magnitude, Order};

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
        Self::Exact(Exact::pi(), prec)
    }

    pub fn prec(&self) -> u32 {
        match self {
            Self::Exact(_, prec) => *prec,
            Self::Ball(ball) => ball.prec(),
            Self::Infinite(_) | Self::Undefined => 0,
        }
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        if let Self::Exact(form, _) = self { form.as_rational() } else { None }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(..) | Self::Infinite(_))
    }

    /// Whether it is certainly a finite number.
    pub fn is_bounded(&self) -> bool {
        matches!(self, Self::Exact(..) | Self::Ball(_)) && !self.is_unbounded()
    }

    /// Whether it is the ball that says nothing.
    pub fn is_unbounded(&self) -> bool {
        matches!(self, Self::Ball(ball) if !ball.radius().is_finite())
    }

    /// An enclosure of at least `prec` bits; unbounded if this is not finite.
    pub fn ball(&self, prec: u32) -> Cow<'_, Ball> {
        let prec = prec.max(self.prec()).max(LEAST_PRECISION);
        match self {
            Self::Ball(ball) => Cow::Borrowed(ball),
            Self::Exact(form, _) => Cow::Owned(form.to_ball(prec)),
            Self::Infinite(_) | Self::Undefined => Cow::Owned(Ball::unbounded(prec)),
        }
    }

    /// A number that it does not exceed; +inf if it may be undefined.
    pub fn upper(&self) -> Float {
        match self {
            Self::Infinite(Less) => Float::with_val(LEAST_PRECISION, f64::NEG_INFINITY),
            Self::Exact(..) | Self::Ball(_) | Self::Infinite(_) | Self::Undefined => {
                self.ball(64).upper()
            }
        }
    }

    /// A number that it is not below; -inf if it may be undefined.
    pub fn lower(&self) -> Float {
        -(-self.clone()).upper()
    }

    /// A ball that holds both, and all between them.
    #[must_use]
    pub fn hull(self, other: &Self) -> Self {
        Self::Ball(self.ball(64).hull(&other.ball(64)))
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
            Self::Exact(..) | Self::Infinite(_) | Self::Undefined => {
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
}

impl Order for Real {
    fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Exact(form, _) => form.sign(),
            Self::Ball(ball) => ball.sign(),
            Self::Infinite(sign) => Some(*sign),
            Self::Undefined => None,
        }
    }

    fn larger(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        match self.compare(other) {
            _ if self.is_undefined() || other.is_undefined() => Self::Undefined,
            Some(Less) => other.clone(),
            Some(_) => self.clone(),
            None => Self::Ball(self.ball(other.prec()).max(&other.ball(self.prec()))),
        }
    }

    fn is_infinite(&self) -> bool {
        matches!(self, Self::Infinite(_))
    }

    fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    fn approximate(&self) -> f64 {
        match self {
            Self::Infinite(sign) => f64::INFINITY * f64::from(*sign as i8),
            Self::Undefined => f64::NAN,
            Self::Exact(..) | Self::Ball(_) => {
                self.as_rational().map_or_else(|| self.ball(53).mid().to_f64(), to_double)
            }
        }
    }

    fn log2_size(&self) -> f64 {
        self.ball(0).largest().log2()
    }
}

impl Enclosure for Real {
    fn between_zero_and(self) -> Self {
        if self.is_zero() {
            return self;
        }
        let (ball, zero) = (self.ball(0), Float::new(2));
        Self::Ball(Ball::between(&ball.lower().min(&zero), &ball.upper().max(&zero)))
    }

    fn centre(self) -> Self {
        let ball = self.ball(0);
        Self::Ball(Ball::new(ball.mid(), ball.prec()))
    }

    fn is_rough(&self) -> bool {
        self.accurate_bits() < 4.0
    }

    fn binary_places(&self) -> f64 {
        match (self, self.as_rational()) {
            (_, Some(q)) => {
                q.numer().significant_bits().abs_diff(q.denom().significant_bits()).into()
            }
            (Self::Ball(ball), _) if ball.smallest() > Magnitude::ZERO => {
                ball.mid().get_exp().map_or(0.0, |exponent| exponent.unsigned_abs().into())
            }
            _ => 0.0,
        }
    }

    fn rounded(self) -> Self {
        let is_exact = matches!(self, Self::Exact(..)) && !self.is_zero();
        if is_exact { Self::Ball(self.ball(0).into_owned()) } else { self }
    }

    fn rounded_as(self, other: &Self) -> Self {
        let Self::Ball(ball) = other else { return self };
        Self::Ball(self.ball(ball.prec()).into_owned())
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
            Self::Infinite(_) | Self::Undefined => false,
        }
    }
}

impl One for Real {
    fn one() -> Self {
        Self::exact(1, 0)
    }
}
