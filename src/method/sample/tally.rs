//! The sums of a bounded variable over the draws, and the interval that they give its mean.

use std::fmt;
use std::str::FromStr;

use super::lanes::ball;
use crate::number::Real;

/// No sum has over 2^23 terms in a row, so each errs by less than this share of the sum of the sizes.
const SUMMING_ERROR: f64 = 2e-9;

/// Each draw gives a value, and a bound on how far the variable is from that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub count: f64,
    /// The sum, and that of the squares.
    pub values: [f64; 2],
    pub errors: [f64; 2],
}

impl Tally {
    pub fn of(value: f64, error: f64) -> Self {
        Self { count: 1.0, values: [value, value * value], errors: [error, error * error] }
    }

    pub fn add(&mut self, other: &Self) {
        self.count += other.count;
        for power in 0..2 {
            self.values[power] += other.values[power];
            self.errors[power] += other.errors[power];
        }
    }

    /// The mean of a variable from `least` to `greatest` is outside this with a chance of `failure` at most.
    ///
    /// That is the empirical Bernstein bound (Maurer and Pontil 2009, Theorem 4), on both sides. It takes the
    /// variable's own standard deviation in the draws, which is at most that of the values plus the root mean
    /// square of the errors. A law that is off by `drift` moves the mean by that share of the range.
    pub fn mean(&self, [least, greatest]: [f64; 2], drift: f64, failure: f64) -> Real {
        let (count, range, log) = (self.count, greatest - least, (4.0 / failure).ln());
        let [mean, square] = self.values.map(|sum| sum / count);
        let variance = (square - mean * mean).max(0.0) + 4.0 * SUMMING_ERROR * square;
        let deviation = variance.sqrt() + (self.errors[1] / count).sqrt() + 1e-150;
        let chance = deviation * (2.0 * log / (count - 1.0)).sqrt()
            + 7.0 * range * log / (3.0 * (count - 1.0));
        let error = chance + self.errors[0] / count + drift * range + SUMMING_ERROR * square.sqrt();
        let error = error * (1.0 + 4.0 * SUMMING_ERROR);
        let (lower, upper) =
            ((mean - error).clamp(least, greatest), (mean + error).clamp(least, greatest));
        ball(
            f64::midpoint(lower, upper),
            (upper - lower) / 2.0 + SUMMING_ERROR * (upper - lower + mean.abs()),
        )
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { count, values: [a, b], errors: [c, d] } = self;
        write!(f, "{count} {a:e} {b:e} {c:e} {d:e}")
    }
}

impl FromStr for Tally {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Vec<f64> =
            text.split(' ').map(|word| word.parse().unwrap_or(f64::NAN)).collect();
        match numbers[..] {
            [count, a, b, c, d]
                if count >= 2.0
                    && a.is_finite()
                    && [count, b, c, d].iter().all(|x| x.is_finite() && *x >= 0.0) =>
            {
                Ok(Self { count, values: [a, b], errors: [c, d] })
            }
            _ => Err("a tally is a count and four sums"),
        }
    }
}
