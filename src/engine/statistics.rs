//! The few statistics that a fast method returns, and the measures that follow from them.
//!
//! With p the limit posterior and u_w(s) the mean of the centred exponents over the sample,
//! log P(w|s) = log p_w + u_w(s) - log V(s), where log V(s) = D(p || P(.|s)) and E u_w = 0.

use num_traits::Zero;

use super::divergence::Closeness;
use super::scope::Values;
use super::vocabulary::Needs;
use super::{lattice, monitor::Task};
use crate::error::Result;
use crate::formula::{Array, Axis};
use crate::model::{Centred, Data, Finite, Quantity::*, means};
use crate::number::{Ball, Real, Scalar, dot, sum};

/// Data that the fast methods take whole: any but a mixture, which is a sum of such parts.
pub struct Component<T> {
    pub weight: T,
    pub data: Data<Vec<T>>,
    pub centred: Centred<T>,
}

pub fn components<T: Scalar>(model: &Finite<T>) -> Result<Vec<Component<T>>> {
    let component = |weight: &T, data: Data<Vec<T>>| {
        Ok(Component {
            weight: weight.clone(),
            centred: model.centred(&data.mean_law(&model.n)?)?,
            data,
        })
    };
    match &model.data {
        Data::Mixture { weights, laws } => weights
            .iter()
            .zip(laws)
            .map(|(weight, law)| component(weight, Data::Independent(vec![law.clone()])))
            .collect(),
        data => Ok(vec![component(&T::one(), data.clone())?]),
    }
}

/// Each list is empty where [`Wanted`] leaves it out.
pub struct Statistics<T> {
    /// E u_W(S), which is the symmetrised KL information.
    pub iskl: T,
    /// E log V.
    pub drift: T,
    pub marginal: Vec<T>,
    /// The law of (W, Z_i), by hypothesis, position and outcome.
    pub joint: Vec<T>,
    /// E[P(w|S)^2].
    pub squares: Vec<T>,
    /// E[log V; Z_i = z], by position and outcome.
    pub drift_given: Vec<T>,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub joint: bool,
    pub squares: bool,
    pub drift_given: bool,
}

impl Wanted {
    pub fn new<T>(needs: &Needs, model: &Finite<T>) -> Self {
        let joint = needs.joint() || model.surrogate.is_some() && needs.any(&[Gen, EmpiricalRisk]);
        Self { joint, squares: needs.any(&[Chi2, MeanSquare]), drift_given: needs.has(Jensen) }
    }
}

/// The statistics of an i.i.d. component, from the sum over its types.
pub fn by_lattice(
    part: &Component<Real>,
    model: &Finite<Real>,
    wanted: Wanted,
    bits: u32,
    task: Task,
) -> Result<Statistics<Real>> {
    let ball = |x: &Real| x.ball(model.n.prec).into_owned();
    let law = part.data.mean_law(&model.n)?;
    let support: Vec<usize> = (0..law.len()).filter(|&z| !law[z].is_zero()).collect();
    let n = ball(&model.n.value);
    let exponents: Vec<Vec<Ball>> = part
        .centred
        .exponents
        .iter()
        .map(|row| support.iter().map(|&z| ball(&row[z]) / &n).collect())
        .collect();
    let problem = lattice::Problem {
        n: model.n.whole.as_ref().and_then(rug::Integer::to_u64).unwrap_or(u64::MAX),
        weights: &part.centred.limit.iter().map(ball).collect::<Vec<_>>(),
        law: &support.iter().map(|&z| ball(&law[z])).collect::<Vec<_>>(),
        exponents: &exponents,
        wants_squares: wanted.squares,
        wants_log_given: wanted.drift_given,
        bits,
    };
    let sums = lattice::sum(&problem, task)?;
    let spread = |balls: Vec<Ball>| {
        let mut row = vec![Real::exact(0, 0); law.len()];
        support.iter().zip(balls).for_each(|(&z, x)| row[z] = Real::Ball(x));
        row
    };
    let joint: Vec<Vec<Real>> = sums.joint.into_iter().map(spread).collect();
    Ok(Statistics {
        iskl: dot(joint.iter().flatten(), part.centred.exponents.iter().flatten()),
        drift: Real::Ball(sums.log_partition),
        marginal: joint.iter().map(|row| sum(row.iter().cloned())).collect(),
        joint: joint.concat(),
        squares: sums.squares.into_iter().map(Real::Ball).collect(),
        drift_given: spread(sums.log_given),
    })
}

/// The measures, from the statistics of each of the model's components.
pub fn measures<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
    closeness: &Closeness<T>,
    parts: &[(Component<T>, Statistics<T>)],
) -> Result<Values<T>> {
    let mixed = |list: fn(&Statistics<T>) -> &Vec<T>| -> Vec<T> {
        let entry = |at: usize| {
            sum(parts.iter().map(|(part, statistics)| list(statistics)[at].clone() * &part.weight))
        };
        (0..list(&parts[0].1).len()).map(entry).collect()
    };
    let (marginal, joint, squares) =
        (mixed(|s| &s.marginal), mixed(|s| &s.joint), mixed(|s| &s.squares));

    // Taking the mean of log P(w|s) under the joint law and under the product, one component at a time.
    let (mut iskl, mut lautum) = (T::zero(), T::zero());
    for (Component { weight, centred, .. }, statistics) in parts {
        iskl.add_product(weight, &statistics.iskl);
        if parts.len() > 1 {
            let shift = |((own, all), p): ((&T, &T), &T)| (own.clone() - all) * p.log();
            iskl.add_product(
                weight,
                &sum(statistics.marginal.iter().zip(&marginal).zip(&centred.limit).map(shift)),
            );
        }
        if needs.any(&[Mi, Lautum, KlPrior]) {
            lautum.add_product(
                weight,
                &(closeness.divergence(&marginal, &centred.limit) + &statistics.drift),
            );
        }
    }
    let mi = iskl.clone() - &lautum;

    let mut values = Values::default();
    let (m, k) = (model.hypotheses(), model.outcomes());
    let count = joint.len() / (m * k);
    let shape = super::finite::shape(model, count);
    let joint_at = |[w, z, i]: [usize; 3]| &joint[(w * count + i) * k + z];
    if needs.any(&[Gen, EmpiricalRisk, PopulationRisk]) {
        let population = dot(&marginal, &means(&model.loss, &model.data.mean_law(&model.n)?));
        let generalisation = if model.surrogate.is_none() {
            iskl.clone() / &model.gamma
        } else if needs.any(&[Gen, EmpiricalRisk]) {
            let shares = model.data.positions(&model.n)?.shares;
            let losses = Array::from_fn(shape, |[w, z, i]| {
                joint_at([w, z, i]).clone() * &model.loss[w][z] * &shares[i]
            });
            let growth = model.loss.iter().flatten().map(T::decay).fold(0, i64::min);
            (population.clone() - sum(losses.into_values())).vanishing(closeness.order + growth)
        } else {
            T::zero()
        };
        values.set_number(EmpiricalRisk, population.clone() - &generalisation);
        values.set_number(PopulationRisk, population);
        values.set_number(Gen, generalisation);
    }
    if needs.has(KlPrior) {
        // The prior is within exp(gamma * range) of every posterior too.
        let closeness = Closeness { log_ratio: closeness.log_ratio.clone(), order: 0 };
        values.set_number(KlPrior, closeness.divergence(&marginal, &model.prior) + &mi);
    }
    if needs.has(Chi2) {
        let ratio = sum(squares.iter().zip(&marginal).map(|(square, mass)| square.clone() / mass));
        values.set_number(Chi2, (ratio - T::one()).vanishing(closeness.order));
    }
    if needs.has(Jensen) {
        // With independent samples, the others' own law is their law given Z_i.
        let (Component { centred, .. }, statistics) = &parts[0];
        let laws = model.data.positions(&model.n)?.laws;
        let others: Vec<Vec<T>> = laws.iter().map(|law| means(&centred.exponents, law)).collect();
        let gap = |[w, z, i]: [usize; 3]| {
            // The exponents of all n samples have mean 0, so those of the others have minus that of Z_i.
            let mean_u = (centred.exponents[w][z].clone() - &others[i][w]) / &model.n.value;
            let log_mean = (joint_at([w, z, i]).clone() / &laws[i][z] / &centred.limit[w]).log();
            (log_mean - mean_u + statistics.drift_given[i * k + z].clone() / &laws[i][z])
                .vanishing(1)
        };
        values.set(Jensen, Array::from_fn(shape, gap));
    }
    if count > 0 {
        values.set(Joint, Array::from_fn(shape, |index| joint_at(index).clone()));
    }
    values.set_number(Mi, mi);
    values.set_number(Lautum, lautum);
    values.set_number(Iskl, iskl);
    values.set(MeanSquare, Array::along(Axis::Hypothesis, squares));
    values.set(Marginal, Array::along(Axis::Hypothesis, marginal));
    Ok(values)
}
