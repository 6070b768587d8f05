//! The estimated seconds of the sum over every type, from counts of operations on balls.

use super::{any_sum, needs_positions, sums};
use crate::formula::{Formula, Operation, Operator};
use crate::measure::{Needs, Sum};
use crate::measure::{OfSample, Symbol, axes, sample_part};
use crate::method::Shape;
use crate::method::compositions::how_many;
use crate::method::problem::{MOST_STORED, MOST_TERMS};
use crate::model::DataKind;
use crate::number::cost::{logarithm, product};

pub fn seconds(shape: &Shape, prec: f64, needs: &Needs) -> f64 {
    let (m, k, n) = (shape.hypotheses as f64, shape.outcomes as f64, shape.n());
    let (types, support) = (how_many(n, shape.outcomes), k.min(n));
    let positions = shape.positions(needs_positions(needs));
    let divergences = sums::<f64>(needs).filter(|(_, sum)| matches!(sum, Sum::Divergence { .. }));
    let divergences = divergences.count() as f64;
    let takes_logs = any_sum(needs, |sum| matches!(sum, Sum::Divergence { takes_logs: true, .. }));

    let passes = if divergences > 0.0 { 2.0 } else { 1.0 };
    let posterior = m * (support + 3.0) + support + 10.0;
    let gathered = m * (2.0 + support * (2.0 + positions) + 4.0 * divergences);
    let [mut products, mut stored] = set_up(shape, positions);
    products += types * (passes * posterior + gathered);
    let mut logarithms = m * k + types * m * f64::from(takes_logs);
    if any_sum(needs, |sum| matches!(sum, Sum::Jensen)) {
        products += types * k * (posterior + 2.0 * m * positions + 3.0 * support * positions);
        logarithms += types * k * m;
    }
    if any_sum(needs, |sum| matches!(sum, Sum::Supersample)) {
        let pairs = shape.outcomes * (shape.outcomes + 1) / 2;
        products += how_many(n, shape.outcomes * shape.outcomes) * (m + 10.0);
        logarithms += how_many(n, pairs) * m;
        stored += types * m + pairs as f64 * n;
    }
    total([products, logarithms, stored, types], prec)
}

/// The products that the tables take, and the numbers in them.
pub(super) fn set_up(shape: &Shape, positions: f64) -> [f64; 2] {
    let (m, k, n) = (shape.hypotheses as f64, shape.outcomes as f64, shape.n());
    let stored = shape.laws * k * n + m * k * (positions + n.min(n.sqrt() + 256.0) / 4.0);
    // Where positions differ, the law of the type comes from drawing the samples one at a time.
    let states = match shape.data {
        DataKind::Iid | DataKind::Mixture => return [4.0 * stored, stored],
        DataKind::Independent => 1.0,
        DataKind::Markov => k,
    };
    let width = 1.0 + positions * k;
    [
        4.0 * stored + how_many(n, shape.outcomes + 1) * states * k * (10.0 + width),
        stored + 2.0 * how_many(n, shape.outcomes) * states * (2.0 + width),
    ]
}

pub(super) fn total([products, logarithms, stored, types]: [f64; 4], prec: f64) -> f64 {
    let fits = stored * (1.0 + prec / 1000.0) < MOST_STORED && types < MOST_TERMS;
    if fits { products * product(prec) + logarithms * logarithm(prec) } else { f64::INFINITY }
}

/// The parts of a summand that are evaluated on each sample.
fn varying(formula: &Formula<Symbol>) -> Vec<&Formula<Symbol>> {
    match sample_part(formula) {
        Some(_) => formula.children().iter().flat_map(varying).chain([formula]).collect(),
        None => Vec::new(),
    }
}

/// The products and the logarithms of a summand on one sample, if a total of the loss takes so many `terms`.
pub(super) fn summand(formula: &Formula<Symbol>, shape: &Shape, terms: f64) -> [f64; 2] {
    let (m, k) = (shape.hypotheses as f64, shape.outcomes as f64);
    let (mut products, mut logarithms) = ((m + 2.0) * (terms.min(shape.n()) + 4.0), 0.0);
    for part in varying(formula) {
        let lengths = [m, k].into_iter().zip(axes(part));
        let entries: f64 = lengths.filter(|(_, has)| *has).map(|(length, _)| length).product();
        let is_risk = matches!(part.as_symbol(), Some(Symbol::Sample(OfSample::TrainRisk)));
        products += 2.0 + entries * 3.0 + if is_risk { 4.0 * m * terms } else { m };
        let is_function = matches!(
            part.operation(),
            Operation::Function(..) | Operation::Binary(Operator::Power, _)
        );
        let is_inverse = matches!(part.operation(), Operation::KlInverse(_));
        logarithms += entries
            * if is_inverse { 20.0 } else { f64::from(u8::from(is_function && !part.is_kink())) };
    }
    [products, logarithms]
}

/// Those of a summand on one sample whose totals are known.
pub fn summand_seconds(formula: &Formula<Symbol>, shape: &Shape, prec: f64) -> f64 {
    let [products, logarithms] = summand(formula, shape, 1.0);
    total([products, logarithms, 0.0, 1.0], prec)
}
