//! The replica sum: statistics from the moments of V, at a cost that does not grow with n.
//!
//! P(w|s) = p_w e^(u_w) / V with V = sum of p_w e^(u_w) = 1 + delta, and delta >= 0 by Jensen. Powers
//! of V factorise over the samples, so E[X V^j] is a finite sum over the counts k of j replicas.

mod group;
mod levels;
mod moments;
mod plan;
mod remainder;
mod tilt;

use super::compositions::Compositions;
pub use super::problem::fast_obstacle as obstacle;
use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Component, Needs, Statistics, Summary, Values, Wanted, components};
use crate::model::{Finite, SampleSize};
use crate::number::Scalar;
use levels::Replicas;
use moments::Moments;
pub(super) use plan::Replica;
pub use plan::seconds;
use remainder::Remainder;

/// How deep to go.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The most replicas, at least 3 where squares are wanted and 2 otherwise.
    pub depth: usize,
    /// Stop at depth J once E delta^(J - d) is below 2^-bits[d] for each d. A 0 asks for nothing.
    pub bits: [f64; 3],
    /// From this depth on, try a bound in place of the next level. It needs independent samples,
    /// and no joint law or squares.
    pub bound_from: Option<usize>,
    /// For d = 1, E delta^J will do if it is smaller by these bits more. See [`ceilings`].
    pub spare_bits: f64,
}

impl Reach {
    /// Whether that holds at `depth`, given log2 E delta^m for each m.
    fn is_met(&self, depth: usize, log_moment: impl Fn(usize) -> f64) -> bool {
        let is_small = |(lag, bits): (usize, &f64)| {
            *bits == 0.0
                || depth > lag && log_moment(depth - lag) <= -bits
                || lag == 1 && log_moment(depth) <= -bits - self.spare_bits
        };
        depth >= 2 && self.bits.iter().enumerate().all(is_small)
    }

    /// The same where the last level is only bounded.
    fn is_met_by_bound(self, depth: usize, log_moment: impl Fn(usize) -> f64) -> bool {
        Self { spare_bits: f64::INFINITY, ..self }.is_met(depth, log_moment)
    }
}

/// The summed quantities, and whether their brackets are as narrow as `reach` asks.
pub fn measures<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
    reach: Reach,
    task: Task,
) -> Result<(Values<T>, bool)> {
    of_parts(model, components(model)?, needs, reach, task)
}

/// The same, given the components of the model.
pub fn of_parts<T: Scalar>(
    model: &Finite<T>,
    parts: Vec<Component<T>>,
    needs: &Needs,
    reach: Reach,
    task: Task,
) -> Result<(Values<T>, bool)> {
    let wanted = Wanted::new(needs, model);
    let (task, mut solved, mut is_met) = (task.part(1.0 / parts.len() as f64), Vec::new(), true);
    for part in parts {
        let (own, is_narrow) = statistics(&part, &model.n, wanted, reach, task)?;
        is_met &= is_narrow;
        solved.push((part, own));
    }
    Ok((Summary::of_parts(model, &solved).values(needs)?, is_met))
}

fn statistics<T: Scalar>(
    part: &Component<T>,
    n: &SampleSize<T>,
    wanted: Wanted,
    reach: Reach,
    task: Task,
) -> Result<(Statistics<T>, bool)> {
    let positions = wanted.joint.then(|| part.data.positions(n)).transpose()?;
    let (laws, shares) = positions.map(|all| (all.laws, all.shares)).unwrap_or_default();
    let replicas = Replicas::new(part, n, wanted, &shares, reach.depth);
    let given = laws.into_iter().flatten().filter(|_| wanted.log_partition_given);
    let mut partition = Moments::default();
    partition.push([T::one()].into_iter().chain(given).collect());
    let [mut slope, mut marginal, mut joint, mut squares] = [(); 4].map(|()| Moments::default());
    let m = part.centred.limit.len();
    let all = Compositions { total: reach.depth, parts: m + 1 }.len() as f64;
    let remainder = reach.bound_from.map(|_| Remainder::new(part, n));
    let (mut is_met, mut is_bounded) = (false, false);
    for j in 1..=reach.depth {
        let counts = Compositions { total: j, parts: m };
        let level = replicas.level(counts, task.part(counts.len() as f64 / all))?;
        partition.push(level.partition);
        let log_moment = |m: usize| partition.central[m][0].log2_size();
        is_met = n.whole().is_some() && reach.is_met(j, log_moment);
        // Where delta can pass 1 the sum is only asymptotic: stop at its smallest term.
        let has_turned =
            || !partition.central[j][0].is_rough() && log_moment(j) >= log_moment(j - 1);
        if j > 3 && n.whole().is_some() && !is_met && has_turned() {
            partition.central.pop();
            break;
        }
        slope.push(level.slope);
        marginal.push(level.marginal);
        joint.push(level.joint);
        if j > 1 {
            squares.push(level.squares);
        }
        if !is_met
            && let Some(remainder) = remainder.as_ref().filter(|_| Some(j) >= reach.bound_from)
        {
            let next = remainder.bounds(j + 1);
            is_met = reach.is_met_by_bound(j + 1, |m| {
                if m > j { next.partition.log2_size() } else { log_moment(m) }
            });
            if is_met {
                // A bound brackets the remainder as well as the moment itself does.
                partition.central.push(vec![next.partition]);
                slope.central.push(vec![next.slope]);
                marginal.central.push(next.marginal);
                is_bounded = true;
            }
        }
        if is_met {
            break;
        }
    }

    let reciprocal = |_: usize| T::one();
    let logarithm = |m: usize| if m == 0 { T::zero() } else { -T::one() / T::whole(m) };
    if !is_bounded && n.whole().is_some() {
        let most = ceilings(part, &partition.central[partition.central.len() - 1][0]);
        marginal.ceilings = most.clone();
        joint.ceilings =
            most.iter().flat_map(|x| vec![x.clone(); shares.len() * part.law.len()]).collect();
    }
    let mut logs = partition.alternating(n, 0, logarithm);
    let statistics = Statistics {
        iskl: slope.alternating(n, 1, reciprocal).remove(0),
        mean_log_partition: logs.remove(0),
        marginal: marginal.alternating(n, 0, reciprocal),
        joint: joint.alternating(n, 0, reciprocal),
        squares: squares.alternating(n, 0, |m| T::whole(m + 1)),
        log_partition_given: logs,
    };
    Ok((statistics, is_met))
}

/// For each w, at least E[P(w|S) delta^J], given E delta^J: V >= 1, and u_w is a mean of w's exponents.
fn ceilings<T: Scalar>(part: &Component<T>, moment: &T) -> Vec<T> {
    let ceiling = |(p, row): (&T, &Vec<T>)| {
        row[1..].iter().fold(row[0].clone(), |most, c| most.larger(c)).exp() * p * moment
    };
    part.centred.limit.iter().zip(&part.centred.exponents).map(ceiling).collect()
}
