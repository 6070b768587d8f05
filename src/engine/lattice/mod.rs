//! The sum over all types of n i.i.d. samples.

mod balls;
mod fixed;
mod grid;
mod moments;
mod plan;
mod region;
mod tables;

use self::fixed::Simd;
use self::grid::Grid;
use self::moments::{POSTERIOR, Shares};
use self::plan::{Plan, Planner};
use self::region::Region;
use self::tables::Tables;
use super::monitor::Task;
use crate::error::{Error, Result};
use crate::number::{Ball, Magnitude};

const N_LIMIT: u64 = 1 << 63;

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

impl Problem<'_> {
    fn channels(&self) -> usize {
        POSTERIOR + self.weights.len() * (1 + usize::from(self.wants_squares))
    }

    /// At least |log V|, as V is a mean of exponentials of sums of n exponents.
    fn log_range(&self) -> Magnitude {
        let largest =
            self.exponents.iter().flatten().map(Ball::largest).fold(Magnitude::ZERO, larger);
        largest * Ball::new(self.n, 64).largest()
    }
}

fn larger(a: Magnitude, b: Magnitude) -> Magnitude {
    if a > b { a } else { b }
}

impl Shape<'_> {
    fn log_range(&self) -> f64 {
        (self.n * self.exponents.iter().flatten().fold(0.0, |most, c| c.abs().max(most)))
            .min(f64::MAX)
    }
}

/// All that a kernel needs to sum over one part of the region.
struct Work<'a> {
    problem: &'a Problem<'a>,
    plan: &'a Plan,
    region: &'a Region,
    grid: &'a Grid,
    tables: &'a Tables,
    prec: u32,
    task: Task<'a>,
}

impl Work<'_> {
    fn advance(&self, types: usize) -> Result<()> {
        self.task.advance(types as f64 / self.plan.types)
    }
}

/// Fails if `GIBBSCHECK_SIMD` is set to something that is no instruction set.
pub fn validate_simd() -> Result<()> {
    Simd::chosen().map(drop)
}

/// The estimated seconds on one thread; infinite if the sum is out of reach.
pub fn cost(shape: &Shape) -> f64 {
    if shape.n >= N_LIMIT as f64 {
        return f64::INFINITY;
    }
    let region = Region::new(shape, shape.n as u64);
    Planner::new(shape, &region, false).cheapest(Simd::chosen().unwrap_or(Simd::Portable)).seconds
}

pub fn sum(problem: &Problem, task: Task) -> Result<Sums> {
    if problem.n >= N_LIMIT {
        return Err(Error::limit("the sum over types needs n below 2^63"));
    }
    let simd = Simd::chosen()?;
    sum_by(problem, task, |planner| planner.cheapest(simd))
}

fn sum_by(problem: &Problem, task: Task, choose: impl Fn(&Planner) -> Plan) -> Result<Sums> {
    let logs = |balls: &[Ball]| -> Vec<f64> {
        balls.iter().map(|ball| ball.largest().log2() * std::f64::consts::LN_2).collect()
    };
    // Only the sizes of the exponents matter. The format relies on these being upper bounds.
    let size = |c: &Ball| c.largest().to_float().to_f64() * (1.0 + 1e-12);
    let exponents: Vec<Vec<f64>> =
        problem.exponents.iter().map(|row| row.iter().map(size).collect()).collect();
    let (log_weights, log_law) = (&logs(problem.weights), &logs(problem.law));
    let shape = Shape {
        n: problem.n as f64,
        log_weights,
        log_law,
        exponents: &exponents,
        bits: problem.bits,
    };
    let region = Region::new(&shape, problem.n);
    let plan = &choose(&Planner::new(&shape, &region, problem.wants_squares));
    if plan.seconds.is_infinite() {
        return Err(Error::limit("the sum over types needs too much memory"));
    }
    // log n! has log2(n log n) bits before the point, and each sum rounds once for each term.
    let prec = problem.bits
        + (shape.n.log2() + plan.types.log2() + (1.0 + shape.log_range()).log2()) as u32
        + 24;

    let parts = region.parts(plan.part_length).map(|region| {
        let grid = &Grid::new(&region, plan.split, task)?;
        let tables = &Tables::new(problem, &region, prec, task)?;
        let work = &Work { problem, plan, region: &region, grid, tables, prec, task };
        let fixed =
            plan.fixed.map_or(Ok(None), |(simd, format)| fixed::sum(work, simd, &format))?;
        fixed.map_or_else(|| balls::sum(work), Ok)
    });
    let mut total: Option<Shares> = None;
    for part in parts {
        total = total.into_iter().chain([part?]).reduce(Shares::merged);
    }
    Ok(total.expect("a region has a part").complete(problem))
}

#[cfg(test)]
mod tests;
