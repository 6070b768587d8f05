//! Upper bounds with a wide exponent: the radii of balls.

use std::cmp::Ordering;
use std::ops::{Add, Mul};

use rug::Float;

/// A non-negative number `fraction * 2^exponent`, with `fraction` 0, infinite, or in [1/2, 1).
/// Every operation rounds upwards unless its name says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Magnitude {
    // First, so that the derived order is the numerical one.
    exponent: i64,
    fraction: f64,
}

/// A double operation errs by at most 2^-53 of its result, and so does the nudge itself.
const UP: f64 = 1.0 + 4.0 * f64::EPSILON;
const DOWN: f64 = 1.0 - 4.0 * f64::EPSILON;
/// Far past MPFR's range, and far from overflowing a sum of two exponents.
const EXPONENT_RANGE: i64 = 1 << 40;

impl Magnitude {
    pub const ZERO: Self = Self { exponent: i64::MIN / 4, fraction: 0.0 };
    pub const ONE: Self = Self { exponent: 1, fraction: 0.5 };
    pub const INFINITY: Self = Self { exponent: i64::MAX / 4, fraction: f64::INFINITY };

    /// `scale * 2^exponent`, for a `scale` that is not negative or subnormal.
    #[inline]
    pub fn new(scale: f64, exponent: i64) -> Self {
        if scale == 0.0 {
            return Self::ZERO;
        }
        let bits = scale.to_bits();
        let exponent = exponent + (bits >> 52) as i64 - 1022;
        if !scale.is_finite() || exponent > EXPONENT_RANGE {
            return Self::INFINITY;
        }
        let fraction = f64::from_bits(bits & ((1 << 52) - 1) | (1022 << 52));
        Self { exponent: exponent.max(-EXPONENT_RANGE), fraction }
    }

    #[inline]
    pub fn power_of_two(exponent: i64) -> Self {
        Self::new(1.0, exponent)
    }

    /// At least `x`, which is not negative.
    #[inline]
    pub fn of_double(x: f64) -> Self {
        Self::new(if x.is_subnormal() { f64::MIN_POSITIVE } else { x }, 0)
    }

    /// A double that is at least this.
    pub fn to_f64(self) -> f64 {
        match self.exponent {
            _ if self.is_zero() => 0.0,
            1000.. => f64::INFINITY,
            exponent => self.fraction * f64::from_bits(((1023 + exponent.max(-1000)) as u64) << 52),
        }
    }

    /// At least |x|.
    #[inline]
    pub fn above(x: &Float) -> Self {
        Self::of(x, 1)
    }

    /// At most |x|.
    #[inline]
    pub fn below(x: &Float) -> Self {
        Self::of(x, 0)
    }

    /// The first 32 bits of |x|, and `excess` units in the last of them. This is on the path of every product.
    #[inline(always)]
    fn of(x: &Float, excess: u64) -> Self {
        match (x.get_exp(), x.get_significand()) {
            (Some(exponent), Some(significand)) => {
                let top = significand
                    .as_limbs()
                    .last()
                    .map_or(0, |limb| (limb >> (size_of_val(limb) * 8 - 32)) as u32);
                Self::new((u64::from(top) + excess) as f64, i64::from(exponent) - 32)
            }
            _ if x.is_zero() => Self::ZERO,
            _ => Self::INFINITY,
        }
    }

    pub fn is_zero(self) -> bool {
        self.fraction == 0.0
    }

    pub fn is_finite(self) -> bool {
        self.fraction.is_finite()
    }

    pub fn log2(self) -> f64 {
        self.fraction.log2() + self.exponent as f64
    }

    /// A float that is at least this, and equal to it inside MPFR's range.
    pub fn to_float(self) -> Float {
        let mut x = Float::with_val(53, self.fraction);
        x <<= self.exponent.clamp(i64::from(rug::float::exp_min()) + 1, i32::MAX.into()) as i32;
        x
    }

    /// The fraction of `smaller` at this exponent, or a bound on it where it is negligible.
    #[inline]
    fn aligned(self, smaller: Self) -> f64 {
        let shift = self.exponent.saturating_sub(smaller.exponent).min(100);
        smaller.fraction * f64::from_bits(((1023 - shift) as u64) << 52)
    }

    /// The sum of a few products. It rounds once, where `+` and `*` would each wait for the last.
    #[inline(always)]
    pub fn dot<const N: usize>(pairs: [[Self; 2]; N]) -> Self {
        let exponents = pairs.iter().map(|[a, b]| a.exponent + b.exponent);
        let top = Self { exponent: exponents.fold(i64::MIN, i64::max), ..Self::ZERO };
        // A term has one rounding in its product, and fewer than N in the sum. 0 times infinity is NaN.
        let mut total = 0.0;
        for [a, b] in pairs {
            total += top.aligned(Self {
                exponent: a.exponent + b.exponent,
                fraction: a.fraction * b.fraction,
            });
        }
        Self::new(total * (1.0 + (N + 2) as f64 * f64::EPSILON), top.exponent)
    }

    /// At most `self - other`, or zero if that is negative.
    #[inline]
    pub fn minus_rounded_down(self, other: Self) -> Self {
        match self.partial_cmp(&other) {
            Some(Ordering::Greater) => {
                Self::new((self.fraction - self.aligned(other)) * DOWN, self.exponent)
            }
            _ => Self::ZERO,
        }
    }

    /// At least `self / divisor`; infinite if the divisor is zero.
    #[inline]
    pub fn over(self, divisor: Self) -> Self {
        if divisor.is_zero() || !self.is_finite() {
            return Self::INFINITY;
        }
        Self::new(self.fraction / divisor.fraction * UP, self.exponent - divisor.exponent)
    }
}

impl Add for Magnitude {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        if small.is_zero() {
            return large;
        }
        Self::new((large.fraction + large.aligned(small)) * UP, large.exponent)
    }
}

impl Mul for Magnitude {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_finite() && other.is_finite() { Self::ZERO } else { Self::INFINITY };
        }
        Self::new(self.fraction * other.fraction * UP, self.exponent + other.exponent)
    }
}
