//! Every quantity of a finite model: those that the model gives, and those that follow from a method's sums.

use super::divergence::Closeness;
use super::scope::Values;
use super::vocabulary::Needs;
use crate::error::Result;
use crate::formula::{Array, Axis};
use crate::model::{Constants, DataKind, Finite, Positions, Quantity::*, means, range};
use crate::number::{Function, Scalar, dot, sum};

/// Any two posteriors are within a factor exp(2 gamma range) of each other, and so are their mixtures.
pub fn closeness<T: Scalar>(model: &Finite<T>) -> Closeness<T> {
    let (least, greatest) = range(model.energy());
    let log_ratio = if model.is_bounded() {
        (greatest - least) * &model.gamma * T::whole(2)
    } else {
        T::infinity()
    };
    Closeness { log_ratio, order: i64::from(model.data.kind() == DataKind::Iid) }
}

/// The measures of a model whose W is independent of the samples. Its zeros are exact.
pub fn independent<T: Scalar>(
    model: &Finite<T>,
    constants: &Constants<T>,
    needs: &Needs,
) -> Result<Values<T>> {
    let law = model.data.mean_law(&model.n)?;
    let marginal = model.posterior_at(&law)?;
    let risk = dot(&marginal, &means(&model.loss, &law));
    let mut values = Values::default();
    for quantity in needs.quantities().filter(|quantity| !quantity.is_given()) {
        let value = match quantity {
            EmpiricalRisk | PopulationRisk => risk.clone(),
            Gen if risk.is_infinite() => risk.clone() - &risk,
            KlPrior => {
                Closeness { order: 0, ..closeness(model) }.divergence(&marginal, &model.prior)
            }
            FInformation(k) => constants.evaluate(needs.f_information(k), &[("r", &T::one())])?,
            _ => T::zero(),
        };
        values.set_number(quantity, value);
    }
    if needs.any(&[Joint, Jensen]) {
        let laws = model.data.positions(&model.n)?.laws;
        let joint =
            Array::from_fn(shape(model, laws.len()), |[w, z, i]| marginal[w].clone() * &laws[i][z]);
        values.set(Jensen, joint.map(|_| T::zero()));
        values.set(Joint, joint);
    }
    values
        .set(MeanSquare, Array::along(Axis::Hypothesis, marginal.iter().map(T::square).collect()));
    values.set(Marginal, Array::along(Axis::Hypothesis, marginal));
    Ok(values)
}

/// The shape of an array over (w, z, i). It has no axis i if all positions have one law.
pub fn shape<T: Scalar>(model: &Finite<T>, positions: usize) -> [usize; 3] {
    [model.hypotheses(), model.outcomes(), if model.data.has_positions() { positions } else { 0 }]
}

/// Adds the measures of W and one sample, from the joint law that a method found.
pub fn add_single_sample<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
    values: &mut Values<T>,
) -> Result<()> {
    if !needs.joint() {
        return Ok(());
    }
    let Positions { shares, laws } = model.data.positions(&model.n)?;
    let closeness = closeness(model);
    for quantity in needs.quantities() {
        let (joint, marginal) = (values.get(Joint)?, values.get(Marginal)?);
        let term = |(index @ [_, z, i], mass): ([usize; 3], &T)| {
            let product = marginal.at(index).clone() * &laws[i][z];
            let term = match quantity {
                MiI => closeness.kl(mass, &product),
                LautumI => closeness.kl(&product, mass),
                IsklI => closeness.symmetric_kl(mass, &product),
                Chi2I => closeness.chi2(mass, &product, &laws[i][z]),
                TvI => closeness.total_variation(mass, &product),
                _ => pair_information(&closeness, joint, index, &laws[i]),
            };
            term * &shares[i]
        };
        if matches!(quantity, MiI | LautumI | IsklI | Chi2I | TvI | CmiI) {
            let total = sum(joint.entries().map(term));
            values.set_number(quantity, total);
        }
    }
    if model.n.is_one() && needs.has(Jensen) {
        values.set(Jensen, values.get(Joint)?.map(|_| T::zero()));
    }
    values.add_gap(&model.n, closeness.order > 0, needs)
}

/// The part of I(W; U_i | the i-th pair) in which the sample z is chosen and W = w.
fn pair_information<T: Scalar>(
    closeness: &Closeness<T>,
    joint: &Array<T>,
    [w, z, i]: [usize; 3],
    law: &[T],
) -> T {
    if law[z].is_zero() {
        return T::zero();
    }
    let given = |z: usize| joint.at([w, z, i]).clone() / &law[z];
    let chosen = given(z);
    let against = |other: usize| {
        closeness.kl(&chosen, &((given(other) + &chosen) / T::whole(2))) * &law[other]
    };
    sum((0..law.len()).filter(|&other| other != z && !law[other].is_zero()).map(against)) * &law[z]
}

/// Adds the quantities that need no sum over samples.
pub fn add_given<T: Scalar>(
    model: &Finite<T>,
    needs: &Needs,
    values: &mut Values<T>,
) -> Result<()> {
    let over_w = |list: Vec<T>| Array::along(Axis::Hypothesis, list);
    let law = || model.data.mean_law(&model.n);
    for quantity in needs.quantities() {
        let value = match quantity {
            LossMin => Array::number(range(&model.loss).0),
            LossMax => Array::number(range(&model.loss).1),
            Loss => Array::from_fn(shape(model, 0), |[w, z, _]| model.loss[w][z].clone()),
            Prior => over_w(model.prior.clone()),
            Risk => over_w(means(&model.loss, &law()?)),
            LimitPosterior => over_w(model.posterior_at(&law()?)?),
            TypicalPosterior => over_w(model.posterior_at(&nearest_type(&law()?, &model.n.value))?),
            _ => continue,
        };
        values.set(quantity, value);
    }
    if needs.any(&[Data, Joint, Jensen]) {
        let Positions { shares, laws } = model.data.positions(&model.n)?;
        let [_, k, positions] = shape(model, laws.len());
        values.set(Data, Array::from_fn([0, k, positions], |[_, z, i]| laws[i][z].clone()));
        values.set(Share, Array::along(Axis::Position, shares));
    }
    Ok(())
}

/// The empirical law whose cumulative counts are those of `law`, rounded. Each count is within 1 of n times its mass.
fn nearest_type<T: Scalar>(law: &[T], n: &T) -> Vec<T> {
    let (mut cumulative, mut placed) = (T::one() / T::whole(2), T::zero());
    let count = |mass: &T| {
        cumulative.add_product(mass, n);
        let before = std::mem::replace(&mut placed, cumulative.apply(Function::Floor));
        (placed.clone() - before) / n
    };
    law.iter().map(count).collect()
}
