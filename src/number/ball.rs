//! Ball arithmetic. The result of an operation contains every value that its inputs could give.

use std::cmp::Ordering;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use rug::Float;
use rug::float::Round;
use rug::ops::{AddAssignRound, AssignRound, DivAssignRound, MulAssignRound, SubAssignRound};

use super::Magnitude;

/// The reals within `radius` of `mid`. A result has the larger precision of its operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Ball {
    mid: Float,
    radius: Magnitude,
}

impl Ball {
    /// Encloses anything that MPFR can round: a whole number, a fraction, a float, a constant.
    pub fn new<V>(value: V, prec: u32) -> Self
    where
        Float: AssignRound<V, Round = Round, Ordering = Ordering>,
    {
        let (mid, rounding) = Float::with_val_round(prec, value, Round::Nearest);
        let mut ball = Self { mid, radius: Magnitude::ZERO };
        ball.settle(Magnitude::ZERO, rounding);
        ball
    }

    /// The ball that says nothing. More precision may do better.
    pub fn unbounded(prec: u32) -> Self {
        Self { mid: Float::new(prec), radius: Magnitude::INFINITY }
    }

    /// Encloses the interval from `lower` to `upper`.
    pub fn between(lower: &Float, upper: &Float) -> Self {
        let prec = lower.prec().max(upper.prec());
        let mid: Float = Float::with_val(prec, lower + upper) >> 1;
        let distance = |end: &Float| {
            Magnitude::above(&Float::with_val_round(53, end - &mid, Round::AwayZero).0)
        };
        let (below, above) = (distance(lower), distance(upper));
        Self::new(&mid, prec).widened(if below > above { below } else { above })
    }

    /// Sets the radius to `propagated` plus the rounding of the midpoint.
    #[inline(always)]
    fn settle(&mut self, propagated: Magnitude, rounding: Ordering) {
        if !self.mid.is_finite() || !propagated.is_finite() {
            return self.give_up();
        }
        self.radius = propagated;
        if rounding != Ordering::Equal {
            // Rounding to nearest errs by half a unit in the last place; underflow by at most 2^exp_min.
            let half_unit =
                self.mid.get_exp().map_or(i64::MIN, |e| i64::from(e) - i64::from(self.prec()) - 1);
            self.radius = propagated + Magnitude::power_of_two(half_unit.max(UNDERFLOW_EXPONENT));
        }
    }

    #[cold]
    fn give_up(&mut self) {
        *self = Self::unbounded(self.prec());
    }

    #[must_use]
    pub fn widened(mut self, error: Magnitude) -> Self {
        self.settle(self.radius + error, Ordering::Equal);
        self
    }

    pub fn mid(&self) -> &Float {
        &self.mid
    }

    pub fn radius(&self) -> Magnitude {
        self.radius
    }

    pub fn prec(&self) -> u32 {
        self.mid.prec()
    }

    pub fn lower(&self) -> Float {
        Float::with_val_round(self.prec(), &self.mid - &self.radius.to_float(), Round::Down).0
    }

    pub fn upper(&self) -> Float {
        Float::with_val_round(self.prec(), &self.mid + &self.radius.to_float(), Round::Up).0
    }

    /// At least |x| for every x in the ball.
    pub fn largest(&self) -> Magnitude {
        Magnitude::above(&self.mid) + self.radius
    }

    /// At most |x| for every x in the ball.
    pub fn smallest(&self) -> Magnitude {
        Magnitude::below(&self.mid).minus_rounded_down(self.radius)
    }

    /// The sign of every point, or `None` if they may differ.
    pub fn sign(&self) -> Option<Ordering> {
        (self.radius.is_zero() || !self.smallest().is_zero()).then(|| self.mid.cmp0()).flatten()
    }

    /// log2(|mid| / radius): infinite for a point, and not positive if the ball holds zero.
    pub fn accurate_bits(&self) -> f64 {
        if self.radius.is_zero() {
            f64::INFINITY
        } else {
            Magnitude::below(&self.mid).log2() - self.radius.log2()
        }
    }

    /// Whether the radius is a good part of the midpoint. Bounds by a slope are loose there.
    pub(super) fn is_wide(&self) -> bool {
        self.radius * Magnitude::power_of_two(6) > Magnitude::above(&self.mid)
    }

    /// The product from those of the ends, which is the narrower if both balls are wide.
    pub fn product_of_ends(&self, other: &Self) -> Self {
        self.of_corners(other, |x, y| x * y)
    }

    /// For an operation that is monotone in each operand all over the two balls.
    fn of_corners(&self, other: &Self, operation: impl Fn(Self, &Self) -> Self) -> Self {
        let ends =
            |ball: &Self| [ball.lower(), ball.upper()].map(|end| Self::new(end, ball.prec()));
        let ([a, b], [c, d]) = (ends(self), ends(other));
        let of = |x: &Self, y: &Self| operation(x.clone(), y);
        of(&a, &c).hull(&of(&a, &d)).hull(&of(&b, &c)).hull(&of(&b, &d))
    }

    /// Encloses both balls.
    pub fn hull(&self, other: &Self) -> Self {
        // `Float::min` and `Float::max` would round to the precision of the first.
        let lower = if self.lower() < other.lower() { self } else { other };
        let upper = if self.upper() > other.upper() { self } else { other };
        Self::between(&lower.lower(), &upper.upper())
    }

    fn match_precision(&mut self, other: &Self) {
        if other.prec() > self.prec() {
            self.mid.set_prec(other.prec());
        }
    }

    fn sum_radius(&self, other: &Self) -> Magnitude {
        self.radius + other.radius
    }

    /// `more`, plus |xy - ab| <= |a| s + |b| r + r s for x within r of a and y within s of b.
    #[inline(always)]
    fn product_radius(&self, other: &Self, more: Magnitude) -> Magnitude {
        let (a, b) = (Magnitude::above(&self.mid), Magnitude::above(&other.mid));
        let (r, s) = (self.radius, other.radius);
        Magnitude::dot([[a, s], [b, r], [r, s], [more, Magnitude::ONE]])
    }

    /// Adds `a * b`.
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        self.match_precision(a);
        self.match_precision(b);
        let rounding = self.mid.add_assign_round(&a.mid * &b.mid, Round::Nearest);
        self.settle(a.product_radius(b, self.radius), rounding);
    }
}

/// MPFR's default least exponent, which this crate never changes.
const UNDERFLOW_EXPONENT: i64 = 1 - (1 << 30);

impl AddAssign<&Self> for Ball {
    fn add_assign(&mut self, other: &Self) {
        self.match_precision(other);
        let rounding = self.mid.add_assign_round(&other.mid, Round::Nearest);
        self.settle(self.sum_radius(other), rounding);
    }
}

impl SubAssign<&Self> for Ball {
    fn sub_assign(&mut self, other: &Self) {
        self.match_precision(other);
        let rounding = self.mid.sub_assign_round(&other.mid, Round::Nearest);
        self.settle(self.sum_radius(other), rounding);
    }
}

impl MulAssign<&Self> for Ball {
    fn mul_assign(&mut self, other: &Self) {
        self.match_precision(other);
        let radius = self.product_radius(other, Magnitude::ZERO);
        let rounding = self.mid.mul_assign_round(&other.mid, Round::Nearest);
        self.settle(radius, rounding);
    }
}

impl DivAssign<&Self> for Ball {
    fn div_assign(&mut self, other: &Self) {
        if other.is_wide() && !other.smallest().is_zero() {
            return *self = self.of_corners(other, |x, y| x / y);
        }
        self.match_precision(other);
        // |x/y - a/b| <= (r + |a/b| s) / (|b| - s), for x within r of a and y within s of b.
        let quotient = Magnitude::above(&self.mid).over(Magnitude::below(&other.mid));
        let radius = (self.radius + quotient * other.radius).over(other.smallest());
        let rounding = self.mid.div_assign_round(&other.mid, Round::Nearest);
        self.settle(radius, rounding);
    }
}

impl Neg for Ball {
    type Output = Self;

    fn neg(self) -> Self {
        Self { mid: -self.mid, ..self }
    }
}

operators!([] Ball);
