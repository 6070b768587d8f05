//! Doubles, one for each draw of a batch. Nothing is fused, so each instruction set gives the same bits.

use std::f64::consts::{LN_2, LOG2_E};

use crate::number::{Ball, Magnitude, Order, Real};

pub const LANES: usize = 16;
pub type Lanes = [f64; LANES];

/// The relative error of one operation, with a factor 2 to spare.
pub const ROUNDING: f64 = f64::EPSILON;
/// That of [`exp`]: the series leaves out 1.5 * 0.35^10/10!, and the reduction costs 300 roundings.
pub const EXP_ERROR: f64 = 2e-11;
/// A lower exponent is taken for this one. The fourth power of such a weight is no subnormal, which would be slow.
pub const LEAST_EXPONENT: f64 = -150.0;

#[inline(always)]
pub fn each(value: impl Fn(usize) -> f64) -> Lanes {
    let mut all = [0.0; LANES];
    for (lane, own) in all.iter_mut().enumerate() {
        *own = value(lane);
    }
    all
}

#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// For x from [`LEAST_EXPONENT`] to 0.
#[inline(always)]
pub fn exp(x: &Lanes) -> Lanes {
    // Adding this rounds to a whole number k, and leaves k + 1023 in the last bits.
    const SHIFT: f64 = (3u64 << 51) as f64 + 1023.0;
    const FACTORIALS: [f64; 10] =
        [362_880.0, 40_320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0];
    let shifted = each(|lane| x[lane] * LOG2_E + SHIFT);
    let (rest, mut series) = (each(|lane| x[lane] - (shifted[lane] - SHIFT) * LN_2), [0.0; LANES]);
    for factorial in FACTORIALS {
        series = each(|lane| series[lane] * rest[lane] + 1.0 / factorial);
    }
    each(|lane| series[lane] * f64::from_bits(shifted[lane].to_bits() << 52))
}

/// A double for each, and the most that one errs by.
pub fn doubles<'a>(numbers: impl IntoIterator<Item = &'a Real> + Clone) -> (Vec<f64>, f64) {
    let values: Vec<f64> = numbers.clone().into_iter().map(Real::approximate).collect();
    let error = |(x, value): (&Real, &f64)| {
        let radius = if x.as_rational().is_some() { 0.0 } else { x.ball(64).radius().to_f64() };
        radius + 2.0 * ROUNDING * value.abs() + f64::MIN_POSITIVE
    };
    let error = numbers.into_iter().zip(&values).map(error).fold(0.0, f64::max);
    (values, error)
}

pub fn ball(value: f64, error: f64) -> Real {
    Real::Ball(match value.is_finite() && error.is_finite() {
        true => Ball::new(value, 64).widened(Magnitude::of_double(error)),
        false => Ball::unbounded(64),
    })
}

/// The least and the greatest.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[least, greatest], x| {
        [least.min(x), greatest.max(x)]
    })
}
