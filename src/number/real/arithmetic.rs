//! Sums, products and quotients, with their exact and infinite cases.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::Zero;
use rug::Rational;

use super::Real;
use crate::number::Order;

impl AddAssign<&Self> for Real {
    fn add_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Ball(a), Self::Ball(b)) => *a += b,
            (Self::Exact(a, _), Self::Exact(b, prec)) => {
                a.add(b);
                self.tidy(*prec);
            }
            (Self::Infinite(a), Self::Infinite(b)) if a != b => *self = Self::Undefined,
            (Self::Undefined, _) | (_, Self::Undefined) => *self = Self::Undefined,
            // An unbounded ball may hide the opposite infinity.
            (Self::Infinite(_), Self::Ball(b)) if !b.radius().is_finite() => *self = other.clone(),
            (Self::Ball(a), Self::Infinite(_)) if !a.radius().is_finite() => {}
            (_, Self::Infinite(_)) => *self = other.clone(),
            (Self::Infinite(_), _) => {}
            _ => self.on_balls(other, |a, b| *a += b),
        }
    }
}

impl SubAssign<&Self> for Real {
    fn sub_assign(&mut self, other: &Self) {
        match (self, other) {
            (Self::Ball(a), Self::Ball(b)) => *a -= b,
            (this, _) => *this += -other.clone(),
        }
    }
}

impl MulAssign<&Self> for Real {
    fn mul_assign(&mut self, other: &Self) {
        if let (Self::Ball(a), Self::Ball(b)) = (&mut *self, other) {
            return *a *= b;
        }
        let prec = self.prec().max(other.prec());
        if self.is_undefined() || other.is_undefined() {
            *self = Self::Undefined;
        } else if self.is_unbounded() || other.is_unbounded() {
            // It may stand for something undefined, which not even zero absorbs.
            *self = Self::exact(0, prec).unknown();
        } else if self.is_zero() || other.is_zero() {
            *self = Self::exact(0, prec);
        } else if self.is_infinite() || other.is_infinite() {
            *self = match self.sign().zip(other.sign()) {
                Some((Equal, _) | (_, Equal)) => Self::exact(0, prec),
                Some((a, b)) => Self::Infinite(if a == b { Greater } else { Less }),
                None => Self::exact(0, prec).unknown(),
            };
        } else if let (Self::Exact(form, _), Some(factor)) = (&mut *self, other.as_rational()) {
            form.scale(factor);
            self.tidy(prec);
        } else if self.as_rational().is_some() && other.is_exact() {
            *self = other.clone() * &*self;
        } else {
            self.on_balls(other, |a, b| *a *= b);
        }
    }
}

impl DivAssign<&Self> for Real {
    fn div_assign(&mut self, other: &Self) {
        let prec = self.prec().max(other.prec());
        let sign = other.sign();
        if sign == Some(Equal) || self.is_undefined() || other.is_undefined() {
            *self = Self::Undefined;
        } else if sign.is_none() {
            *self = other.unknown();
        } else if other.is_infinite() {
            *self = match self {
                Self::Infinite(_) => Self::Undefined,
                Self::Ball(_) if self.is_unbounded() => self.unknown(),
                Self::Exact(..) | Self::Ball(_) | Self::Undefined => Self::exact(0, prec),
            };
        } else if self.is_infinite() || self.is_zero() {
            *self *= other;
        } else if let (Self::Exact(..), Some(divisor)) = (&*self, other.as_rational()) {
            *self *= Self::exact(divisor.recip_ref(), prec);
        } else if let (Self::Exact(above, _), Self::Exact(below, _)) = (&*self, other)
            && let Some(ratio) = above.ratio(below)
        {
            *self = Self::exact(ratio, prec);
        } else {
            self.on_balls(other, |a, b| *a /= b);
        }
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Exact(mut form, prec) => {
                form.scale(Rational::NEG_ONE);
                Self::Exact(form, prec)
            }
            Self::Ball(ball) => Self::Ball(-ball),
            Self::Infinite(sign) => Self::Infinite(sign.reverse()),
            Self::Undefined => self,
        }
    }
}

operators!([] Real);
