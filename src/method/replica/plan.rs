//! How deep the replica sum has to go, and what that costs.

use std::f64::consts::LOG2_E;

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
/// No term takes fewer.
const LEAST_PRODUCTS: f64 = 14.0;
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
    let (Shape { log_n, hypotheses, outcomes, data, .. }, wanted) = (problem.shape, problem.wanted);
    let can_bound =
        !wanted.joint && !wanted.squares && hypotheses > FEW_HYPOTHESES && data != DataKind::Markov;
    let bound = |q: usize| sketches.iter().map(|x| x.log_bound(q, log_n)).fold(f64::MIN, f64::max);
    let mut streams: Vec<_> = sketches.iter().map(|sketch| sketch.log_moments(log_n)).collect();
    // A ceiling is blind to the outcome, and takes the largest exponent.
    let largest = sketches.iter().map(|x| x.log_unit.exp2()).fold(0.0, f64::max);
    let spare_bits = LOG2_E * largest + if wanted.joint { (outcomes as f64).log2() } else { 0.0 };
    let most_terms = MOST_TERMS.min(problem.rival.get() / (LEAST_PRODUCTS * product(64.0)));
    let (mut moments, mut reach) =
        (Vec::new(), Reach { depth: 0, bits, bound_from: None, spare_bits });
    loop {
        let depth = reach.depth;
        moments.push(streams.iter_mut().filter_map(Iterator::next).fold(f64::MIN, f64::max));
        if reach.is_met(depth, |m| moments[m]) {
            return (reach, 0.0);
        }
        let bounded = |m: usize| if m > depth { bound(m) } else { moments[m] };
        if can_bound && depth > 0 && reach.is_met_by_bound(depth + 1, bounded) {
            return (Reach { bound_from: Some(depth), ..reach }, 0.0);
        }
        let is_too_deep = depth == DEEPEST || how_many(depth as f64, hypotheses + 1) > most_terms;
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
    let (positions, support) =
        (shape.positions(wanted.joint), m * j / (2.0 * m + j - 2.0).max(1.0));
    let power = (1.1 * shape.log_n * product(prec)).min(2.0 * logarithm(prec));
    let one_law = power + (if wanted.joint { 1.3 } else { 4.0 } * k + 8.0) * product(prec);
    let tilt = match shape.data {
        DataKind::Iid | DataKind::Mixture => one_law,
        DataKind::Independent => shape.laws * one_law,
        DataKind::Markov => {
            ((3.0 * k + 6.0) * shape.log_n + 4.0 * positions) * k * k * product(prec)
        }
    };
    let term = tilt + (4.0 + positions * (2.6 * k + 2.0)) * product(prec);
    // Each level has its first halves and its second.
    let halves = [(j / 2.0).ceil(), (j / 2.0).floor()].map(|j| how_many(j, shape.hypotheses + 1));
    let half =
        (4.0 * k + support * (2.0 * k + 3.0) + positions * k * (support + 3.0)) * product(prec);
    let set_up = m * k * (logarithm(prec) + j * (2.0 + positions * (j + 6.0)) * product(prec));
    let (stored, terms) = (
        k * (m * j + 2.0 * halves[1]) * (1.0 + 3.0 * positions),
        how_many(j, shape.hypotheses + 1),
    );
    if stored < MOST_STORED && terms < MOST_TERMS {
        terms * term + (halves[0] + 3.0 * halves[1]) * half + set_up
    } else {
        f64::INFINITY
    }
}
