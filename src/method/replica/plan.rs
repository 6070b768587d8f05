//! How deep the replica sum has to go, and what that costs.

use super::{Reach, measures};
use crate::error::Result;
use crate::measure::{Needs, Statistic, Wanted};
use crate::method::compositions::how_many;
use crate::method::problem::{MOST_STORED, MOST_TERMS, fast_obstacle};
use crate::method::sketch::Sketch;
use crate::method::{Plan, Problem, Shape, Summation};
use crate::model::DataKind;
use crate::number::cost::{logarithm, product};

pub struct Replica;

const DEEPEST: usize = 4000;
/// With no more hypotheses than this, a bound on the last level saves too little.
const FEW_HYPOTHESES: usize = 4;

impl Summation for Replica {
    fn assumes_identities(&self) -> bool {
        true
    }

    fn obstacle(&self, problem: &Problem) -> Result<Option<&'static str>> {
        Ok(fast_obstacle(problem.model, problem.needs))
    }

    fn least_seconds(&self, shape: &Shape, needs: &Needs) -> f64 {
        let (joint, squares) = (needs.uses(Statistic::Joint), needs.uses(Statistic::Squares));
        // A bound can stand in for the second level of the whole-sample measures.
        let depth = shape.least_replicas.max(if joint || squares { 2 } else { 1 });
        let wanted = Wanted { joint, squares, log_partition_given: false };
        if needs.needs_every_type() { f64::INFINITY } else { seconds(shape, depth, 64.0, wanted) }
    }

    fn plan(&self, problem: &Problem, smallness: f64) -> Result<Plan> {
        let (accuracy, sketches) = (problem.accuracy(smallness)?, problem.sketches()?);
        let (reach, shortfall) = expected_reach(problem, sketches, accuracy.by_power);
        let prec = problem.prec(accuracy, 2.0 * reach.depth as f64 + 3.0);
        let cost =
            |depth| sketches.len() as f64 * seconds(&problem.shape, depth, prec, problem.wanted);
        // The sum stops by itself once it is deep enough, so the margin is seldom paid for.
        let margins = 1..=2 + reach.depth / 4;
        let margin = margins.rev().find(|more| problem.budget.affords(cost(reach.depth + more)));
        let allowed = Reach { depth: reach.depth + margin.unwrap_or(0), ..reach };
        Ok(Plan {
            seconds: cost(reach.depth),
            prec: prec as u32,
            shortfall,
            run: Box::new(move |model, needs, task| {
                let (values, is_met) = measures(&model.rounded(), needs, allowed, task)?;
                Ok((values, (!is_met).then_some("gamma^2/n is too large for the replica sum")))
            }),
        })
    }
}

/// The depth that should meet `bits`, or else the best one; and by how many bits that misses.
fn expected_reach(problem: &Problem, sketches: &[Sketch], bits: [f64; 3]) -> (Reach, f64) {
    let (Shape { log_n, hypotheses, data, .. }, wanted) = (problem.shape, problem.wanted);
    let can_bound =
        !wanted.joint && !wanted.squares && hypotheses > FEW_HYPOTHESES && data != DataKind::Markov;
    let bound = |q: usize| sketches.iter().map(|x| x.log_bound(q, log_n)).fold(f64::MIN, f64::max);
    let mut streams: Vec<_> = sketches.iter().map(|sketch| sketch.log_moments(log_n)).collect();
    let (mut moments, mut reach) = (Vec::new(), Reach { depth: 0, bits, bound_from: None });
    loop {
        let depth = reach.depth;
        moments.push(streams.iter_mut().filter_map(Iterator::next).fold(f64::MIN, f64::max));
        if reach.is_met(depth, |m| moments[m]) {
            return (reach, 0.0);
        }
        let bounded = |m: usize| if m > depth { bound(m) } else { moments[m] };
        if can_bound && depth > 0 && reach.is_met(depth + 1, bounded) {
            return (Reach { bound_from: Some(depth), ..reach }, 0.0);
        }
        let is_too_deep = depth == DEEPEST || how_many(depth as f64, hypotheses + 1) > MOST_TERMS;
        if depth > 3 && (moments[depth] >= moments[depth - 1] || is_too_deep) {
            let shortfall = bits.into_iter().fold(0.0, f64::max) + moments[depth - 1];
            return (Reach { depth: depth - 1, ..reach }, shortfall.max(1.0));
        }
        reach.depth += 1;
    }
}

/// For one component.
pub fn seconds(shape: &Shape, depth: usize, prec: f64, wanted: Wanted) -> f64 {
    let (m, k, j) = (shape.hypotheses as f64, shape.outcomes as f64, depth as f64);
    let (positions, support) = (shape.positions(wanted.joint), m * j / (m + j - 1.0));
    let power = (2.5 * shape.log_n * product(prec)).min(2.0 * logarithm(prec));
    let one_law = power + (4.0 * k + 12.0) * product(prec);
    let tilt = match shape.data {
        DataKind::Iid | DataKind::Mixture => one_law,
        DataKind::Independent => shape.laws * one_law,
        DataKind::Markov => {
            ((3.0 * k + 6.0) * shape.log_n + 4.0 * positions) * k * k * product(prec)
        }
    };
    let term = tilt + (5.0 * k + support * (4.0 + positions * (k + 2.0))) * product(prec);
    let set_up = m * k * (logarithm(prec) + j * (2.0 + positions * (j + 6.0)) * product(prec));
    let (stored, terms) = (m * k * j * (1.0 + 3.0 * positions), how_many(j, shape.hypotheses + 1));
    if stored < MOST_STORED && terms < MOST_TERMS { terms * term + set_up } else { f64::INFINITY }
}
