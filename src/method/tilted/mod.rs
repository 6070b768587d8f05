//! Exponentially small values, where one hypothesis b is the best and the posterior all but knows it.
//!
//! Each worse hypothesis w gets a sum of its own, over the types on which it is drawn. They lie near
//! a tilted law, far from the data's. Everything is measured from b, so no term of order 1 cancels.

mod region;
mod rival;

use std::cell::OnceCell;

use num_traits::{One, Zero};

use super::{Plan, Problem, Shape, Summation};
use crate::budget::Task;
use crate::error::Result;
use crate::formula::Array;
use crate::measure::{Needs, Statistic, Summary, Values};
use crate::model::{Data, DataKind, Finite, means};
use crate::number::cost::{logarithm, product};
use crate::number::{Arithmetic, Enclosure, Function, Order, Real, dot, sum};
use region::Tilt;
use rival::Rival;

pub struct Tilted;

/// The counts of a type are handled in doubles.
const LARGEST_LOG_N: f64 = 50.0;

impl Summation for Tilted {
    fn assumes_identities(&self) -> bool {
        true
    }

    fn obstacle(&self, Problem { model, needs, .. }: &Problem) -> Result<Option<&'static str>> {
        let lacks_formula = needs.needs_every_type()
            || needs.uses(Statistic::Squares)
            || needs.uses(Statistic::LogPartitionGiven);
        Ok(match best(model) {
            _ if lacks_formula => Some("it gives the risks, the laws and the KL informations only"),
            None => Some("it needs i.i.d. data, a finite loss, and one hypothesis of least risk"),
            Some(_) => None,
        })
    }

    /// Each of its sums is no smaller than the lattice's one.
    fn least_seconds(&self, shape: &Shape, needs: &Needs) -> f64 {
        let is_iid = shape.data == DataKind::Iid;
        if is_iid { super::lattice::Lattice.least_seconds(shape, needs) } else { f64::INFINITY }
    }

    fn plan(&self, problem: &Problem, _: f64) -> Result<Plan> {
        let (model, shape) = (problem.model, problem.shape);
        // `gap` cancels by a factor of n, and so does what a small gamma/n leaves of the dependence.
        let bits = problem.bits + 2.0 * shape.log_n;
        let prec = ((bits + 2.0 * shape.log_n + 32.0) / 64.0).ceil() * 64.0;
        let types: f64 = tilts(model).iter().map(|(_, tilt)| tilt.types(shape.n(), bits)).sum();
        let each = (8.0 * shape.hypotheses as f64 + 50.0) * product(prec) + 2.0 * logarithm(prec);
        Ok(Plan {
            seconds: if shape.log_n < LARGEST_LOG_N { types * each } else { f64::INFINITY },
            prec: prec as u32,
            shortfall: 0.0,
            run: Box::new(move |model, needs, task| {
                Ok((measures(model, needs, bits, task)?, None))
            }),
        })
    }
}

/// The one hypothesis of least mean energy, and the law of the samples.
fn best(model: &Finite<Real>) -> Option<(usize, &[Real])> {
    let Data::Independent(laws) = &model.data else { return None };
    let is_finite = !model.loss.iter().chain(model.energy()).flatten().any(Real::is_infinite);
    (laws.len() == 1 && is_finite).then_some(())?;
    let risks = means(model.energy(), &laws[0]);
    let is_below =
        |a: usize, b: usize| risks[a].compare(&risks[b]).is_some_and(|order| order.is_lt());
    let best = (0..risks.len()).fold(0, |best, w| if is_below(w, best) { w } else { best });
    (0..risks.len()).all(|w| w == best || is_below(best, w)).then_some((best, &laws[0]))
}

/// The energy of `w` less that of `best`, by outcome.
fn excess(rows: &[Vec<Real>], w: usize, best: usize) -> Vec<Real> {
    rows[w].iter().zip(&rows[best]).map(|(a, b)| a.clone() - b).collect()
}

/// Each worse hypothesis with its tilt; none if there is no one best.
fn tilts(model: &Finite<Real>) -> Vec<(usize, Tilt)> {
    let Some((best, law)) = best(model) else { return Vec::new() };
    let rate = (model.gamma.clone() / &model.n.value).approximate();
    let tilt = |w: usize| {
        Tilt::new(law, &excess(model.energy(), w, best), rate, model.n.value.approximate())
    };
    (0..model.hypotheses()).filter(|&w| w != best).map(|w| (w, tilt(w))).collect()
}

/// About -log2 of the chance that W is not the best hypothesis; 0 where that is not known to be small.
pub fn smallness(&Problem { model, bits, .. }: &Problem) -> f64 {
    // No tilt is stronger than gamma/n.
    if model.gamma.approximate() * model.rough_range() < bits / 4.0 {
        return 0.0;
    }
    let n = model.n.value.approximate();
    let each = tilts(model)
        .into_iter()
        .map(|(_, tilt)| -n * tilt.log_mean_factor / std::f64::consts::LN_2);
    each.reduce(f64::min).filter(|bits| bits.is_finite()).unwrap_or(0.0)
}

fn measures(model: &Finite<Real>, needs: &Needs, bits: f64, task: Task) -> Result<Values<Real>> {
    let (best, law) = best(model).expect("the plan had no obstacle");
    let (m, k, task) =
        (model.hypotheses(), model.outcomes(), task.part(1.0 / model.hypotheses() as f64));
    let mut joint = vec![vec![Real::zero(); k]; m];
    let (mut marginal, mut dependence, mut mi) =
        (vec![Real::zero(); m], joint.clone(), Real::zero());
    for (w, tilt) in tilts(model) {
        let found = Rival::new(model, law, [w, best], &tilt).sum(bits, task)?;
        for z in 0..k {
            dependence[w][z] = found.joint[z].clone() - found.marginal.clone() * &law[z];
            dependence[best][z] = dependence[best][z].clone() - &dependence[w][z];
        }
        mi += found.negentropy - times_log(&found.marginal);
        (joint[w], marginal[w]) = (found.joint, found.marginal);
    }
    let chance = sum(marginal.iter().cloned());
    marginal[best] = Real::one() - &chance;
    joint[best] = (0..k).map(|z| marginal[best].clone() * &law[z] + &dependence[best][z]).collect();
    mi -= (-chance).apply(Function::Log1p) * &marginal[best];

    // Each column of the dependence sums to 0, so the best row can be taken from every row.
    let covariance =
        |rows: &[Vec<Real>]| sum((0..m).map(|w| dot(&dependence[w], &excess(rows, w, best))));
    let iskl = -covariance(model.energy()) * &model.gamma;
    let summary = Summary {
        model,
        parts: &[],
        marginal,
        joint: joint.concat(),
        squares: Vec::new(),
        informations: OnceCell::from([mi.clone(), iskl.clone() - mi]),
        iskl,
        generalisation: Some(-covariance(&model.loss)),
    };
    let mut values = summary.values(needs)?;
    values.dependence = Some(Array::from_fn(model.shape(0), |[w, z, _]| dependence[w][z].clone()));
    Ok(values)
}

/// p log p. Up to 1/e it falls with p, so a mass with no digit still bounds it.
fn times_log(p: &Real) -> Real {
    if p.is_rough() && p.log2_size() < -2.0 {
        let most = Real::Ball(crate::number::Ball::new(p.ball(0).largest().to_float(), 64));
        return (most.log() * most).between_zero_and();
    }
    p.log() * p
}
