//! A [`Real`] that is held in machine numbers while it can be. At 53 bits that is some twenty times as fast.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use num_traits::{One, Zero};

use super::exact::to_double;
use super::{Arithmetic, Ball, Enclosure, Function, Magnitude, Order, Real};

/// Balls of just this precision are held in doubles.
pub const DOUBLE_BITS: u32 = f64::MANTISSA_DIGITS;

/// The sizes that are held in doubles, about 2^-500 to 2^500. A product of two cannot overflow, and
/// what underflows in it is far below the slack of [`Double::rounded`].
const SIZES: std::ops::Range<f64> = 1e-150..1e150;

#[derive(Clone, Debug, PartialEq)]
pub enum Quick {
    /// Exact, with no precision of its own.
    Whole(i32),
    Double(Double),
    Real(Box<Real>),
}

/// The reals within `radius` of `mid`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Double {
    mid: f64,
    radius: f64,
}

impl Double {
    /// Each operation errs by 2^-53 of its result at most. This allows for one in `mid`, twice over,
    /// and for up to ten in `radius` itself.
    fn rounded(mid: f64, radius: f64) -> Self {
        Self { mid, radius: (radius + mid.abs() * f64::EPSILON) * (1.0 + 8.0 * f64::EPSILON) }
    }

    fn plus(self, other: Self) -> Self {
        Self::rounded(self.mid + other.mid, self.radius + other.radius)
    }

    fn times(self, other: Self) -> Self {
        let radius = self.mid.abs() * other.radius + (other.mid.abs() + other.radius) * self.radius;
        Self::rounded(self.mid * other.mid, radius)
    }

    /// From the two ends, each of which has two roundings.
    fn reciprocal(self) -> Option<Self> {
        let size = self.mid.abs();
        let (least, most) = (1.0 / (size + self.radius), 1.0 / (size - self.radius));
        let radius = (most - least) / 2.0 + 2.0 * f64::EPSILON * most;
        let found = Self::rounded(((least + most) / 2.0).copysign(self.mid), radius);
        (size > self.radius && found.is_in_range()).then_some(found)
    }

    fn is_in_range(self) -> bool {
        SIZES.contains(&(self.mid.abs() + self.radius))
    }

    fn of_ball(ball: &Ball) -> Option<Self> {
        let (mid, radius) = (ball.mid().to_f64(), ball.radius().to_f64());
        Some(if *ball.mid() == mid { Self { mid, radius } } else { Self::rounded(mid, radius) })
            .filter(|double| double.is_in_range())
    }

    fn ball(self) -> Ball {
        Ball::new(self.mid, DOUBLE_BITS).widened(Magnitude::of_double(self.radius))
    }
}

impl From<Double> for Quick {
    #[inline(always)]
    fn from(x: Double) -> Self {
        match x {
            _ if x.is_in_range() => Self::Double(x),
            _ => Self::out_of_range(x),
        }
    }
}

impl Quick {
    #[cold]
    fn out_of_range(x: Double) -> Self {
        if x.mid == 0.0 && x.radius == 0.0 {
            Self::Whole(0)
        } else {
            Self::Real(Box::new(Real::Ball(x.ball())))
        }
    }

    /// `x` in doubles, or at their precision if it is out of their range.
    pub fn near(x: &Real) -> Self {
        let double = x.as_rational().map(|q| Double::rounded(to_double(q), 0.0));
        match double.filter(|x| x.is_in_range()) {
            _ if x.is_zero() => Self::Whole(0),
            Some(double) => Self::Double(double),
            None => {
                let ball = x.ball(DOUBLE_BITS);
                Self::from_real(Real::Ball(
                    Ball::new(ball.mid(), DOUBLE_BITS).widened(ball.radius()),
                ))
            }
        }
    }

    pub fn real(&self) -> Cow<'_, Real> {
        match self {
            Self::Whole(k) => Cow::Owned(Real::exact(*k, 0)),
            Self::Double(x) => Cow::Owned(Real::Ball(x.ball())),
            Self::Real(x) => Cow::Borrowed(x),
        }
    }

    /// `None` if that would lose precision or range.
    #[inline]
    fn double(&self) -> Option<Double> {
        match self {
            Self::Whole(k) => Some(Double { mid: f64::from(*k), radius: 0.0 }),
            Self::Double(x) => Some(*x),
            Self::Real(x) if x.prec() > DOUBLE_BITS => None,
            Self::Real(x) => match x.as_rational() {
                Some(q) => Some(Double::rounded(to_double(q), 0.0)).filter(|x| x.is_in_range()),
                None => Double::of_ball(&x.ball(DOUBLE_BITS)),
            },
        }
    }

    /// The two as doubles, if one is held so.
    #[inline]
    fn doubles(&self, other: &Self) -> Option<(Double, Double)> {
        let is_rounded = matches!(self, Self::Double(_)) || matches!(other, Self::Double(_));
        is_rounded.then(|| self.double().zip(other.double())).flatten()
    }

    #[inline(never)]
    fn on_reals(&mut self, other: &Self, operation: impl Fn(&mut Real, &Real)) {
        if let Self::Real(x) = self
            && x.prec() > DOUBLE_BITS
        {
            return operation(x, &other.real());
        }
        let mut x = self.real().into_owned();
        operation(&mut x, &other.real());
        *self = Self::from_real(x);
    }

    #[inline(never)]
    fn add_product_of_reals(&mut self, a: &Self, b: &Self) {
        match (&mut *self, a, b) {
            (Self::Real(total), Self::Real(a), Self::Real(b)) if total.prec() > DOUBLE_BITS => {
                total.add_product(a, b)
            }
            _ => *self += a.clone() * b,
        }
    }

    /// At least its size.
    #[inline]
    pub fn largest(&self) -> Magnitude {
        match self {
            Self::Whole(k) => Magnitude::of_double(f64::from(*k).abs()),
            Self::Double(x) => Magnitude::of_double((x.mid.abs() + x.radius).next_up()),
            Self::Real(x) => x.ball(0).largest(),
        }
    }

    /// Some number within `error` of 0.
    pub fn within(error: Magnitude, prec: u32) -> Self {
        let double = Double { mid: 0.0, radius: error.to_f64() };
        match prec {
            _ if error.is_zero() => Self::Whole(0),
            DOUBLE_BITS if double.is_in_range() => Self::Double(double),
            _ => Self::Real(Box::new(Real::Ball(Ball::new(0, prec).widened(error)))),
        }
    }

    #[inline]
    pub fn is_bounded(&self) -> bool {
        if let Self::Real(x) = self { x.is_bounded() } else { true }
    }

    /// The value, if it is exact.
    pub fn as_exact(&self) -> Option<Cow<'_, Real>> {
        (!matches!(self, Self::Double(_))).then(|| self.real()).filter(|x| x.is_exact())
    }
}

impl AddAssign<&Self> for Quick {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        match (&*self, other) {
            (Self::Double(a), Self::Double(b)) => *self = a.plus(*b).into(),
            (_, Self::Whole(0)) => {}
            (Self::Whole(0), _) => self.clone_from(other),
            (Self::Whole(a), Self::Whole(b)) if let Some(sum) = a.checked_add(*b) => {
                *self = Self::Whole(sum);
            }
            _ if let Some((a, b)) = self.doubles(other) => *self = a.plus(b).into(),
            _ => self.on_reals(other, |a, b| *a += b),
        }
    }
}

impl SubAssign<&Self> for Quick {
    fn sub_assign(&mut self, other: &Self) {
        *self += -other.clone();
    }
}

impl MulAssign<&Self> for Quick {
    #[inline]
    fn mul_assign(&mut self, other: &Self) {
        match (&*self, other) {
            (Self::Double(a), Self::Double(b)) => *self = a.times(*b).into(),
            (Self::Whole(0), x) | (x, Self::Whole(0)) if x.is_bounded() => *self = Self::Whole(0),
            (Self::Whole(a), Self::Whole(b)) if let Some(product) = a.checked_mul(*b) => {
                *self = Self::Whole(product);
            }
            _ if let Some((a, b)) = self.doubles(other) => *self = a.times(b).into(),
            _ => self.on_reals(other, |a, b| *a *= b),
        }
    }
}

impl DivAssign<&Self> for Quick {
    fn div_assign(&mut self, other: &Self) {
        match self.doubles(other).and_then(|(a, b)| Some(a.times(b.reciprocal()?))) {
            Some(quotient) => *self = quotient.into(),
            None => self.on_reals(other, |a, b| *a /= b),
        }
    }
}

impl Neg for Quick {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Whole(k) => {
                k.checked_neg().map_or_else(|| Self::whole(1 << (i32::BITS - 1)), Self::Whole)
            }
            Self::Double(x) => Self::Double(Double { mid: -x.mid, ..x }),
            Self::Real(x) => Self::Real(Box::new(-*x)),
        }
    }
}

operators!([] Quick);

impl Zero for Quick {
    fn zero() -> Self {
        Self::Whole(0)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        if let Self::Real(x) = self { x.is_zero() } else { matches!(self, Self::Whole(0)) }
    }
}

impl One for Quick {
    fn one() -> Self {
        Self::Whole(1)
    }
}

impl Arithmetic for Quick {
    fn from_real(x: Real) -> Self {
        let small = match &x {
            Real::Exact(form, 0) => {
                let whole = form.as_rational().filter(|q| q.is_integer());
                whole.and_then(|q| q.numer().to_i32()).map(Self::Whole)
            }
            Real::Ball(ball) if ball.prec() == DOUBLE_BITS => {
                Double::of_ball(ball).map(Self::Double)
            }
            Real::Exact(..) | Real::Ball(_) | Real::Infinite(_) | Real::Undefined => None,
        };
        small.unwrap_or_else(|| Self::Real(Box::new(x)))
    }

    fn whole(k: usize) -> Self {
        k.try_into().map_or_else(|_| Self::from_real(Real::whole(k)), Self::Whole)
    }

    fn apply(&self, function: Function) -> Self {
        Self::from_real(self.real().apply(function))
    }

    fn log1p_deficit(&self) -> Self {
        Self::from_real(self.real().log1p_deficit())
    }

    fn pow(&self, exponent: &Self) -> Self {
        Self::from_real(self.real().pow(&exponent.real()))
    }

    #[inline(always)]
    fn add_product(&mut self, a: &Self, b: &Self) {
        match (&mut *self, a, b) {
            (Self::Double(total), Self::Double(a), Self::Double(b)) => {
                *self = total.plus(a.times(*b)).into();
            }
            (Self::Whole(0), Self::Double(a), Self::Double(b)) => *self = a.times(*b).into(),
            (_, Self::Whole(0), x) | (_, x, Self::Whole(0)) if x.is_bounded() => {}
            _ => self.add_product_of_reals(a, b),
        }
    }
}

impl Order for Quick {
    fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Whole(k) => Some(k.cmp(&0)),
            Self::Double(x) => x.mid.partial_cmp(&0.0).filter(|_| x.mid.abs() > x.radius),
            Self::Real(x) => x.sign(),
        }
    }

    fn larger(&self, other: &Self) -> Self {
        Self::from_real(self.real().larger(&other.real()))
    }

    fn is_infinite(&self) -> bool {
        matches!(self, Self::Real(x) if x.is_infinite())
    }

    fn is_undefined(&self) -> bool {
        matches!(self, Self::Real(x) if x.is_undefined())
    }

    fn approximate(&self) -> f64 {
        if let Self::Double(x) = self { x.mid } else { self.real().approximate() }
    }

    fn log2_size(&self) -> f64 {
        self.largest().log2()
    }
}

impl Enclosure for Quick {
    fn between_zero_and(self) -> Self {
        Self::from_real(self.real().into_owned().between_zero_and())
    }

    fn is_rough(&self) -> bool {
        self.real().is_rough()
    }

    /// Nothing that is made of these numbers is ever taken for zero, so no scale is kept.
    fn binary_places(&self) -> f64 {
        0.0
    }

    fn rounded(self) -> Self {
        match self {
            Self::Real(x) if x.is_zero() => Self::Whole(0),
            Self::Real(x) => Self::from_real(x.rounded()),
            Self::Whole(_) | Self::Double(_) => self,
        }
    }

    fn rounded_as(self, other: &Self) -> Self {
        match self.doubles(other).filter(|_| matches!(other, Self::Double(_))) {
            Some((own, _)) => own.into(),
            None => Self::from_real(self.real().into_owned().rounded_as(&other.real())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sizes run past what doubles hold, and the points are ends of the balls.
    #[test]
    fn arithmetic_holds_every_point_closely() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw = || {
            let mid = (rng.f64() - 0.5)
                * 2f64.powi(if rng.bool() { rng.i32(-2..2) } else { rng.i32(-520..520) });
            let radius = mid.abs() * [0.0, 1e-15, 0.4][rng.usize(..3)];
            let end = Real::Ball(
                Ball::new(mid, 4000) + Ball::new(radius * f64::from(rng.i8(-1..=1)), 4000),
            );
            (Quick::from(Double { mid, radius }), end, radius == 0.0)
        };
        for _ in 0..5000 {
            let ((a, x, is_a_point), (b, y, is_b_point)) = (draw(), draw());
            let results = [
                (a.clone() + &b, x.clone() + &y),
                (a.clone() * &b, x.clone() * &y),
                (a / b, x / y),
            ];
            for (found, truth) in results {
                assert!(!(truth - &*found.real()).is_nonzero(), "{found:?}");
                assert!(!(is_a_point && is_b_point) || found.real().accurate_bits() > 48.0);
            }
        }
    }
}
