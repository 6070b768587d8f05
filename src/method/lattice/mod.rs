//! The sum over the types of n i.i.d. samples that are not negligible.

mod balls;
mod fixed;
mod grid;
mod moments;
mod plan;
mod region;
mod sum;
mod tables;
#[cfg(test)]
mod tests;

use num_traits::Zero;

use super::compositions::how_many;
use super::problem::fast_obstacle;
use super::sketch::Sketch;
use super::{Plan, Problem, Shape, Summation};
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Needs, Statistics, Summary, Wanted, components};
use crate::model::{DataKind, Finite};
use crate::number::cost::product;
use crate::number::{Ball, Real, dot, sum};
pub use fixed::Simd;
pub use sum::validate_simd;
use sum::{Outline, Sums, TypeSum, Work, larger};

pub struct Lattice;

/// The counts of a type have to fit in 63 bits.
const LARGEST_N: f64 = 1e18;

impl Summation for Lattice {
    fn assumes_identities(&self) -> bool {
        true
    }

    fn obstacle(&self, problem: &Problem) -> Result<Option<&'static str>> {
        let positions =
            problem.model.data.has_positions().then_some("it needs i.i.d. data or a mixture");
        Ok(fast_obstacle(problem.model, problem.needs).or(positions))
    }

    /// Any few of the samples may fall on any common outcomes, and none of those types is negligible.
    fn least_seconds(&self, shape: &Shape, _: &Needs) -> f64 {
        match shape.data {
            DataKind::Iid | DataKind::Mixture => {
                let types = how_many(shape.n().min(4.0), shape.common_outcomes.max(1));
                1e-10 * types * shape.hypotheses as f64
            }
            DataKind::Independent | DataKind::Markov => f64::INFINITY,
        }
    }

    fn plan(&self, problem: &Problem, smallness: f64) -> Result<Plan> {
        let (accuracy, shape, wanted) =
            (problem.accuracy(smallness)?, problem.shape, problem.wanted);
        let (prec, bits) = (problem.prec(accuracy, shape.log_n + 16.0), accuracy.tolerance as u32);
        let set_up = 10.0 * (shape.hypotheses * shape.outcomes) as f64 * product(prec);
        let seconds =
            problem.sketches()?.iter().map(|sketch| seconds(sketch, shape.n(), bits) + set_up);
        Ok(Plan {
            seconds: if shape.n() < LARGEST_N { seconds.sum() } else { f64::INFINITY },
            prec: prec as u32,
            shortfall: 0.0,
            run: Box::new(move |model, needs, task| {
                let model = model.rounded();
                let parts = components(&model)?;
                let task = task.part(1.0 / parts.len() as f64);
                let solve =
                    |part| statistics(&part, &model, wanted, bits, task).map(|own| (part, own));
                let solved: Vec<_> = parts.into_iter().map(solve).collect::<Result<_>>()?;
                Ok((Summary::of_parts(&model, &solved).values(needs)?, None))
            }),
        })
    }
}

fn seconds(sketch: &Sketch, n: f64, bits: u32) -> f64 {
    let scale = sketch.log_unit.exp2() / n;
    let exponents: Vec<Vec<f64>> =
        sketch.exponents.iter().map(|row| row.iter().map(|x| x * scale).collect()).collect();
    let (log_weights, log_law) = (&sketch.log_weights, &sketch.log_law);
    sum::cost(&Outline { n, log_weights, log_law, exponents: &exponents, bits })
}

fn statistics(
    part: &Component<Real>,
    model: &Finite<Real>,
    wanted: Wanted,
    bits: u32,
    task: Task,
) -> Result<Statistics<Real>> {
    let ball = |x: &Real| x.ball(model.n.prec).into_owned();
    let (law, n) = (&part.law, ball(&model.n.value));
    let support: Vec<usize> = (0..law.len()).filter(|&z| !law[z].is_zero()).collect();
    let per_sample = |row: &Vec<Real>| support.iter().map(|&z| ball(&row[z]) / &n).collect();
    let problem = TypeSum {
        n: model.n.whole().and_then(rug::Integer::to_u64).unwrap_or(u64::MAX),
        weights: &part.centred.limit.iter().map(ball).collect::<Vec<_>>(),
        law: &support.iter().map(|&z| ball(&law[z])).collect::<Vec<_>>(),
        exponents: &part.centred.exponents.iter().map(per_sample).collect::<Vec<_>>(),
        wants_squares: wanted.squares,
        wants_log_given: wanted.log_partition_given,
        bits,
    };
    let sums = sum::sum(&problem, task)?;
    let spread = |balls: Vec<Ball>| {
        let mut row = vec![Real::zero(); law.len()];
        support.iter().zip(balls).for_each(|(&z, x)| row[z] = Real::Ball(x));
        row
    };
    let joint: Vec<Vec<Real>> = sums.joint.into_iter().map(spread).collect();
    Ok(Statistics {
        iskl: dot(joint.iter().flatten(), part.centred.exponents.iter().flatten()),
        mean_log_partition: Real::Ball(sums.log_partition),
        marginal: joint.iter().map(|row| sum(row.iter().cloned())).collect(),
        joint: joint.concat(),
        squares: sums.squares.into_iter().map(Real::Ball).collect(),
        log_partition_given: spread(sums.log_given),
    })
}
