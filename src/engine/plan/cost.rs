//! Estimated seconds on one thread, from counts of operations on balls.

use crate::engine::compositions::how_many;
use crate::engine::statistics::Wanted;
use crate::engine::vocabulary::Needs;
use crate::model::{Data, Finite, Quantity::*};
use crate::number::Scalar;

/// Numbers that one table may hold: about 2 GB at low precision.
const MOST_STORED: f64 = 2e7;

/// One multiplication of balls.
pub fn product(prec: f64) -> f64 {
    35e-9 + 0.7e-9 * (prec / 64.0).powf(1.7)
}

/// One logarithm or exponential of a ball.
pub fn logarithm(prec: f64) -> f64 {
    1.2e-6 + 55.0 * (product(prec) - 30e-9)
}

/// The sizes of a model that decide its costs.
pub struct Sizes {
    pub hypotheses: usize,
    pub outcomes: usize,
    /// The laws that make up the data.
    laws: f64,
    is_markov: bool,
    has_positions: bool,
}

impl Sizes {
    pub fn new<T: Scalar>(model: &Finite<T>) -> Self {
        let laws = match &model.data {
            Data::Independent(laws) | Data::Mixture { laws, .. } => laws.len(),
            Data::Markov { .. } => 1,
        };
        let is_markov = matches!(model.data, Data::Markov { .. });
        Self {
            hypotheses: model.hypotheses(),
            outcomes: model.outcomes(),
            laws: laws as f64,
            is_markov,
            has_positions: model.data.has_positions(),
        }
    }

    fn positions(&self, n: f64, joint: bool) -> f64 {
        match (joint, self.is_markov, self.has_positions) {
            (false, ..) => 0.0,
            (_, true, _) => n,
            (_, _, true) => self.laws,
            _ => 1.0,
        }
    }

    pub fn definition(&self, n: f64, prec: f64, needs: &Needs) -> f64 {
        let (m, k) = (self.hypotheses as f64, self.outcomes as f64);
        let (types, support, positions) =
            (how_many(n, self.outcomes), k.min(n), self.positions(n, needs.joint()));
        let measures = needs
            .quantities()
            .filter(|q| matches!(q, Mi | Lautum | Iskl | Chi2 | Tv | KlPrior))
            .count() as f64;
        let formulas = needs.quantities().filter(|q| matches!(q, FInformation(_))).count() as f64;
        let passes = if measures + formulas > 0.0 { 2.0 } else { 1.0 };
        let posterior = m * (support + 3.0) + support + 10.0;
        let mut products = types
            * (passes * posterior
                + m * (2.0 + support * (2.0 + positions) + 4.0 * measures + 30.0 * formulas));
        let mut logarithms =
            m * k + types * m * (f64::from(needs.any(&[Mi, Lautum, Iskl, KlPrior])) + formulas);
        let mut stored = self.laws * k * n + m * k * (positions + n.min(n.sqrt() + 256.0) / 4.0);
        products += 4.0 * stored;
        if self.has_positions {
            let (states, width) = (if self.is_markov { k } else { 1.0 }, 1.0 + positions * k);
            products += how_many(n, self.outcomes + 1) * states * k * (10.0 + width);
            stored += 2.0 * types * states * (2.0 + width);
        }
        if needs.has(Jensen) {
            products += types * k * (posterior + 2.0 * m * positions + 3.0 * support * positions);
            logarithms += types * k * m;
        }
        if needs.has(Cmi) {
            let pairs = self.outcomes * (self.outcomes + 1) / 2;
            products += how_many(n, self.outcomes * self.outcomes) * (m + 10.0);
            logarithms += how_many(n, pairs) * m;
            stored += types * m + pairs as f64 * n;
        }
        let fits = stored * (1.0 + prec / 1000.0) < MOST_STORED && types < 1e12;
        if fits { products * product(prec) + logarithms * logarithm(prec) } else { f64::INFINITY }
    }

    /// For one component.
    pub fn replica(&self, depth: usize, log_n: f64, prec: f64, wanted: Wanted) -> f64 {
        let (m, k) = (self.hypotheses as f64, self.outcomes as f64);
        let positions = self.positions(log_n.exp2(), wanted.joint);
        let support = m * depth as f64 / (m + depth as f64 - 1.0);
        let power = (2.5 * log_n * product(prec)).min(2.0 * logarithm(prec));
        let classes = if self.has_positions { self.laws } else { 1.0 };
        let tilt = match self.is_markov {
            true => ((3.0 * k + 6.0) * k * k * log_n + 4.0 * positions * k * k) * product(prec),
            false => classes * (power + (4.0 * k + 12.0) * product(prec)),
        };
        let term = tilt + (5.0 * k + support * (4.0 + positions * (k + 2.0))) * product(prec);
        let set_up = m
            * k
            * (logarithm(prec)
                + depth as f64 * (2.0 + positions * (depth as f64 + 6.0)) * product(prec));
        let stored = m * k * depth as f64 * (1.0 + 3.0 * positions);
        let terms = how_many(depth as f64, self.hypotheses + 1);
        if stored < MOST_STORED && terms < 1e12 { terms * term + set_up } else { f64::INFINITY }
    }
}
