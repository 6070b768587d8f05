//! Magnitudes as base-2 logarithms, so that errors of 1e-600 compare as cheaply as errors of 1e-6.

use rug::Float;

/// log₂ of a magnitude. Adding sizes multiplies the magnitudes.
pub type LogSize = f64;

/// The size of zero.
pub const ZERO: LogSize = f64::NEG_INFINITY;

pub fn of(x: &Float) -> LogSize {
    let (mantissa, exponent) = x.to_f64_exp();
    if x.is_finite() { mantissa.abs().log2() + f64::from(exponent) } else { f64::INFINITY }
}

/// The size of a − b.
pub fn between(a: &Float, b: &Float) -> LogSize {
    of(&Float::with_val(53, a - b))
}

/// The size of the sum of two magnitudes.
pub fn sum(a: LogSize, b: LogSize) -> LogSize {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    if high - low < 60.0 { high + (1.0 + (low - high).exp2()).log2() } else { high }
}

/// The size of what the magnitude `a` has beyond `b`, if anything.
pub fn excess(a: LogSize, b: LogSize) -> LogSize {
    if a > b { a + (1.0 - (b - a).exp2()).log2() } else { ZERO }
}

/// The size of a plain factor.
pub fn times(factor: f64) -> LogSize {
    factor.log2()
}

pub fn largest(sizes: impl IntoIterator<Item = LogSize>) -> LogSize {
    sizes.into_iter().fold(ZERO, f64::max)
}

pub fn smallest(sizes: impl IntoIterator<Item = LogSize>) -> LogSize {
    sizes.into_iter().fold(f64::INFINITY, f64::min)
}

pub fn to_float(size: LogSize) -> Float {
    if !size.is_finite() {
        return Float::with_val(53, size.exp2());
    }
    Float::with_val(53, (size - size.floor()).exp2()) << size.floor() as i32
}
