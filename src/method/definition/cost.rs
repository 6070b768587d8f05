//! The estimated seconds of the sum over every type, from counts of operations on balls.

use super::{any_sum, needs_positions, sums};
use crate::measure::{Needs, Sum};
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
