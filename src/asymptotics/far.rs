//! Limits from enormous n, for formulas whose cost does not grow with n.

use rug::Integer;

use super::onset::Onset;
use super::sample::{Sampler, Tail, better, is_settled, over_residues};
use crate::engine::{Enclosure, Goal};
use crate::error::{ErrorKind, Result};
use crate::number::{Magnitude, Real, Scalar};

/// Nodes that cost more than this are used only when moderate n fail.
pub const CHEAP_SECONDS: f64 = 4.0;
const NODES: u32 = 7;
/// n = 2^(k b) for these k shows growth as slow as a power of log n.
const LADDER: [u32; 4] = [2, 3, 5, 8];

/// `None` if such n are out of reach in `seconds`, or show nothing.
pub fn tails(sampler: &Sampler, onset: &Onset, seconds: f64) -> Result<Option<Enclosure<Tail>>> {
    over_residues(onset.cycle, onset.cycle, |residue| {
        along(sampler, onset, residue, seconds / f64::from(onset.cycle))
    })
}

fn along(
    sampler: &Sampler,
    onset: &Onset,
    residue: u32,
    seconds: f64,
) -> Result<Option<Enclosure<Tail>>> {
    // Adding j walks through the residues of any other period that the formula itself may have.
    let node = |log_n: u32, j: u32| ((Integer::from(1) << log_n) + j) * onset.cycle + residue;
    let goal = Goal { bits: sampler.bits + 32, cap: 4 * sampler.bits + 400 };
    // The 1/n term is then just below the digits wanted, and well above the values' radii.
    let first = sampler.bits.max(64) + onset.log_n;
    let mut best = None;
    for log_n in [1, 2, 4, 8].map(|times| first * times) {
        let nodes: Vec<Integer> = (0..NODES).map(|j| node(log_n + 2 * j, j)).collect();
        let cost = sampler.query.cost(&nodes[0], goal.first()).or_else(|error| {
            if error.kind() == ErrorKind::Limit { Ok(f64::INFINITY) } else { Err(error) }
        })?;
        if cost * f64::from(NODES) > if log_n == first { seconds / 8.0 } else { seconds } {
            continue;
        }
        let near = match sampler.sample(nodes, goal) {
            Err(error)
                if error.kind() == ErrorKind::Limit
                    && sampler.query.model.varies_with_n("gamma") =>
            {
                return Ok(best);
            }
            near => near?,
        };
        if near.values.array.values().iter().flatten().all(Real::is_rough)
            && sampler.query.model.varies_with_n("gamma")
        {
            // Exponentially small values have no digits out here.
            return Ok(best);
        }
        let rung = |(j, times): (usize, &u32)| node(times * log_n, j as u32);
        let mut ladder =
            sampler.sample(LADDER[..1].iter().enumerate().map(rung).collect(), goal)?;
        let mut found = Vec::new();
        for (at, values) in near.values.array.values().iter().enumerate() {
            let tail = sampler.tail(&near.nodes, values, goal.bits)?;
            let tail = confirmed(tail, values, &ladder.values.array.values()[at][0]);
            if tail.has_nonzero_limit() || tail.vanishes || tail.grows {
                found.push(tail);
                continue;
            }
            if ladder.nodes.len() == 1 {
                ladder = sampler.sample(
                    LADDER.iter().enumerate().map(rung).collect(),
                    Goal { bits: 40, ..goal },
                )?;
            }
            let points = [(&near.nodes[0], &values[0])]
                .into_iter()
                .chain(ladder.nodes.iter().zip(&ladder.values.array.values()[at]));
            found.push(by_growth(tail, &points.collect::<Vec<_>>()));
        }
        let tails =
            better(best, near.values.with(near.values.array.refilled(found)), sampler.bits)?;
        // A value that holds zero at every n will do so at the next n too.
        let is_hopeless = |(tail, values): (&Tail, &Vec<Real>)| {
            tail.knowledge(sampler.bits).is_infinite() || values.iter().all(Real::is_rough)
        };
        if is_settled(&tails, sampler.bits)
            || tails.array.values().iter().zip(near.values.array.values()).all(is_hopeless)
        {
            return Ok(Some(tails));
        }
        best = Some(tails);
    }
    Ok(best)
}

/// Keeps a limit only if the value at the square of n has closed in on it, and no node strays from it.
fn confirmed(tail: Tail, values: &[Real], further: &Real) -> Tail {
    let Some(limit) = tail.limit() else { return tail };
    let distance = |x: &Real| limit.clone() - &*x.ball(limit.prec());
    let last = distance(&values[values.len() - 1]).largest();
    if values.iter().any(|x| distance(x).smallest() > last * Magnitude::power_of_two(64)) {
        return tail.undetermined("the values jump about with n");
    }
    if distance(further).smallest() > last * Magnitude::power_of_two(-4) {
        return tail.undetermined("the values move too slowly in n to show a limit");
    }
    tail
}

/// Tells growth and decay from the slope of log |value| against log log n. That is constant for a
/// power of log n, grows for a power of n, and dies away where there is a limit other than zero.
fn by_growth(tail: Tail, points: &[(&Integer, &Real)]) -> Tail {
    if points.iter().any(|(_, value)| value.is_rough()) {
        return tail;
    }
    let steps = |scale: fn(f64) -> f64| -> Vec<f64> {
        let x = |n: &Integer| scale(f64::from(n.significant_bits() - 1));
        points
            .windows(2)
            .map(|pair| {
                (pair[1].1.log2_size() - pair[0].1.log2_size()) / (x(pair[1].0) - x(pair[0].0))
            })
            .collect()
    };
    let (slopes, powers) = (steps(f64::log2), steps(|x| x));
    let (first, last) = (slopes[0], slopes[slopes.len() - 1]);
    let is_steady =
        slopes.iter().all(|slope| slope * first.signum() > 0.05) && last.abs() >= 0.9 * first.abs();
    let sign = tail.sign.filter(|sign| points.iter().all(|(_, value)| value.sign() == Some(*sign)));
    let tail = Tail { sign, ..tail };
    let power = powers.iter().all(|power| (power - powers[0]).abs() < 1e-6).then_some(powers[0]);
    match is_steady {
        true if first < 0.0 => tail.vanishing(points[points.len() - 1].1, power),
        true => tail.growing(power),
        // Growth that the ladder does not bear out may yet turn round.
        false if tail.has_fitted_growth() => {
            tail.undetermined("the values move too slowly in n to show whether there is a limit")
        }
        false => tail,
    }
}
