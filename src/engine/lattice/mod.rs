//! The sum over all types of n i.i.d. samples.

use super::monitor::Task;
use crate::error::{Error, Result};
use crate::number::Ball;

/// The posterior of a type t is `weights[w] * exp(sum_z t_z exponents[w][z]) / V(t)`.
pub struct Problem<'a> {
    pub n: u64,
    /// Positive, with sum 1.
    pub weights: &'a [Ball],
    /// The law of one sample: positive, with sum 1.
    pub law: &'a [Ball],
    pub exponents: &'a [Vec<Ball>],
    pub wants_squares: bool,
    pub wants_log_given: bool,
    /// Each sum should have a radius of about 2^-bits.
    pub bits: u32,
}

pub struct Sums {
    /// `[w][z]`: E[P(w|S) t_z] / n.
    pub joint: Vec<Vec<Ball>>,
    /// E log V.
    pub log_partition: Ball,
    /// `[w]`: E[P(w|S)^2], if wanted.
    pub squares: Vec<Ball>,
    /// `[z]`: E[t_z log V] / n, if wanted.
    pub log_given: Vec<Ball>,
}

/// What the cost of a sum depends on, in doubles.
pub struct Shape<'a> {
    pub n: f64,
    pub log_weights: &'a [f64],
    pub log_law: &'a [f64],
    pub exponents: &'a [Vec<f64>],
    pub bits: u32,
}

/// The estimated seconds on one thread; infinite if the sum is out of reach.
pub fn cost(_shape: &Shape) -> f64 {
    f64::INFINITY
}

pub fn sum(_problem: &Problem, _task: Task) -> Result<Sums> {
    Err(Error::limit("the lattice method cannot do this sum"))
}
