//! The lattice's sums, from a problem in balls to the kernel that suits it.

use super::balls;
use super::fixed::{self, Simd};
use super::grid::{Grid, both};
use super::moments::{POSTERIOR, Shares};
use super::plan::{Plan, Planner};
use super::region::Region;
use super::tables::Tables;
use crate::budget::Task;
use crate::error::{Error, Result};
use crate::number::{Ball, Magnitude};

const N_LIMIT: u64 = 1 << 63;

/// The posterior of a type t is `weights[w] * exp(sum_z t_z exponents[w][z]) / V(t)`.
pub struct TypeSum<'a> {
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
pub struct Outline<'a> {
    pub n: f64,
    pub log_weights: &'a [f64],
    pub log_law: &'a [f64],
    pub exponents: &'a [Vec<f64>],
    pub bits: u32,
}

impl TypeSum<'_> {
    pub fn channels(&self) -> usize {
        POSTERIOR + self.weights.len() * (1 + usize::from(self.wants_squares))
    }

    /// At least |log V|, as V is a mean of exponentials of sums of n exponents.
    pub fn log_range(&self) -> Magnitude {
        let largest =
            self.exponents.iter().flatten().map(Ball::largest).fold(Magnitude::ZERO, larger);
        largest * Ball::new(self.n, 64).largest()
    }
}

pub fn larger(a: Magnitude, b: Magnitude) -> Magnitude {
    if a > b { a } else { b }
}

impl Outline<'_> {
    pub fn log_range(&self) -> f64 {
        (self.n * self.exponents.iter().flatten().fold(0.0, |most, c| c.abs().max(most)))
            .min(f64::MAX)
    }
}

/// All that a kernel needs to sum over one part of the region.
pub struct Work<'a> {
    pub problem: &'a TypeSum<'a>,
    pub plan: &'a Plan,
    pub region: &'a Region,
    pub grid: &'a Grid,
    pub tables: &'a Tables,
    pub prec: u32,
    pub task: Task<'a>,
}

impl Work<'_> {
    /// The probability, and a weight for each hypothesis.
    pub fn factors(&self) -> usize {
        1 + self.problem.weights.len()
    }

    pub fn advance(&self, types: usize) -> Result<()> {
        self.task.advance(types as f64 / self.plan.types)
    }
}

/// Fails if `GIBBSCHECK_SIMD` is set to something that is no instruction set.
pub fn validate_simd() -> Result<()> {
    Simd::chosen().map(drop)
}

/// The estimated seconds on one thread; infinite if the sum is out of reach.
pub fn cost(outline: &Outline) -> f64 {
    if outline.n >= N_LIMIT as f64 {
        return f64::INFINITY;
    }
    let region = Region::new(outline, outline.n as u64);
    Planner::new(outline, &region, false).cheapest(Simd::chosen().unwrap_or(Simd::Portable)).seconds
}

pub fn sum(problem: &TypeSum, task: Task) -> Result<Sums> {
    if problem.n >= N_LIMIT {
        return Err(Error::limit("the sum over types needs n below 2^63"));
    }
    let simd = Simd::chosen()?;
    sum_by(problem, task, |planner| planner.cheapest(simd))
}

pub fn sum_by(problem: &TypeSum, task: Task, choose: impl Fn(&Planner) -> Plan) -> Result<Sums> {
    let logs = |balls: &[Ball]| -> Vec<f64> {
        balls.iter().map(|ball| ball.largest().log2() * std::f64::consts::LN_2).collect()
    };
    // Only the sizes of the exponents matter. The format relies on these being upper bounds.
    let size = |c: &Ball| c.largest().to_float().to_f64() * (1.0 + 1e-12);
    let exponents: Vec<Vec<f64>> =
        problem.exponents.iter().map(|row| row.iter().map(size).collect()).collect();
    let (log_weights, log_law) = (&logs(problem.weights), &logs(problem.law));
    let outline = Outline {
        n: problem.n as f64,
        log_weights,
        log_law,
        exponents: &exponents,
        bits: problem.bits,
    };
    let region = Region::new(&outline, problem.n);
    let plan = &choose(&Planner::new(&outline, &region, problem.wants_squares));
    if plan.seconds.is_infinite() {
        return Err(Error::limit("the sum over types needs too much memory"));
    }
    // log n! has log2(n log n) bits before the point, and each sum rounds once for each term.
    let prec = problem.bits
        + (outline.n.log2() + plan.types.log2() + (1.0 + outline.log_range()).log2()) as u32
        + 24;

    let parts = region.parts(plan.part_length).map(|region| {
        let (grid, tables) = &both(
            plan.jobs > 1,
            || Grid::new(&region, plan.split, task),
            || Tables::new(problem, &region, prec, task),
        )?;
        let work = &Work { problem, plan, region: &region, grid, tables, prec, task };
        let fixed = plan
            .fixed
            .as_ref()
            .map_or(Ok(None), |(simd, formats)| fixed::sum(work, *simd, formats))?;
        fixed.map_or_else(|| balls::sum(work), Ok)
    });
    let mut total: Option<Shares> = None;
    for part in parts {
        total = total.into_iter().chain([part?]).reduce(Shares::merged);
    }
    Ok(total.expect("a region has a part").complete(problem))
}
