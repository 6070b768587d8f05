//! What a model gives with no sum over samples.

use super::number;
use crate::error::Result;
use crate::formula::Array;
use crate::formula::Axis::{self, Hypothesis, Outcome, Position};
use crate::measure::description::{Description, Nature, OnInterval, Recipe, Sampling};
use crate::model::{Finite, range};
use crate::number::{Function, Scalar};

fn given<T>(
    name: &'static str,
    axes: &'static [Axis],
    (nature, on_interval): (Nature, OnInterval),
    value: fn(&Finite<T>) -> Result<Array<T>>,
) -> Description<T> {
    let (sampling, recipe) = (Sampling::Any, Recipe::Given(value));
    Description { name, is_in_nats: false, axes, nature, sampling, on_interval, recipe }
}

const FIXED: (Nature, OnInterval) = (Nature::Fixed, OnInterval::Smooth);
const OF_MEAN_LAW: (Nature, OnInterval) = (Nature::OfMeanLaw, OnInterval::Smooth);
const POSTERIOR: (Nature, OnInterval) = (Nature::OfMeanLaw, OnInterval::Masses);

pub fn loss<T: Scalar>() -> Description<T> {
    given("loss", &[Hypothesis, Outcome], FIXED, |model| {
        Ok(Array::from_fn(model.shape(0), |[w, z, _]| model.loss[w][z].clone()))
    })
}

pub fn loss_min<T: Scalar>() -> Description<T> {
    given("loss_min", &[], FIXED, |model| number(range(&model.loss).0))
}

pub fn loss_max<T: Scalar>() -> Description<T> {
    given("loss_max", &[], FIXED, |model| number(range(&model.loss).1))
}

pub fn prior<T: Scalar>() -> Description<T> {
    given("prior", &[Hypothesis], (Nature::Fixed, OnInterval::Masses), |model| {
        Ok(Array::along(Hypothesis, model.prior.clone()))
    })
}

pub fn data<T: Scalar>() -> Description<T> {
    given("data", &[Outcome, Position], FIXED, |model| {
        let laws = model.data.positions(&model.n)?.laws;
        let [_, outcomes, positions] = model.shape(laws.len());
        Ok(Array::from_fn([0, outcomes, positions], |[_, z, i]| laws[i][z].clone()))
    })
}

/// Above zero exactly if the posterior depends on the samples.
pub fn dependence<T: Scalar>() -> Description<T> {
    given("dependence on the samples", &[], FIXED, |model| {
        let strength = match model.energy().iter().flatten().any(T::is_infinite) {
            true => T::one(),
            false => model.interactions().fold(T::zero(), |most, x| most.larger(&x.abs())),
        };
        number(strength * model.gamma.smaller(&T::one()))
    })
}

/// The weight of each position, for `mean_i`.
pub fn share<T: Scalar>() -> Description<T> {
    given("share of the samples", &[Position], OF_MEAN_LAW, |model| {
        Ok(Array::along(Position, model.data.positions(&model.n)?.shares))
    })
}

pub fn risk<T: Scalar>() -> Description<T> {
    given("risk", &[Hypothesis], OF_MEAN_LAW, |model| Ok(Array::along(Hypothesis, model.risks()?)))
}

pub fn test_risk<T: Scalar>() -> Description<T> {
    given("risk under the test law", &[Hypothesis], FIXED, |model| {
        Ok(Array::along(Hypothesis, model.test_risks.clone()))
    })
}

pub fn limit_posterior<T: Scalar>() -> Description<T> {
    given("limit_posterior", &[Hypothesis], POSTERIOR, |model| {
        Ok(Array::along(Hypothesis, model.posterior_at(&model.mean_law()?)?))
    })
}

/// P(w|s) at the type whose cumulative counts are those of the mean law, rounded. Each count is
/// within 1 of n times its mass.
pub fn typical_posterior<T: Scalar>() -> Description<T> {
    given("typical_posterior", &[Hypothesis], POSTERIOR, |model| {
        let (n, mut cumulative, mut placed) = (&model.n.value, T::one() / T::whole(2), T::zero());
        let share = |mass: &T| {
            cumulative.add_product(mass, n);
            let before = std::mem::replace(&mut placed, cumulative.apply(Function::Floor));
            (placed.clone() - before) / n
        };
        let law: Vec<T> = model.mean_law()?.iter().map(share).collect();
        Ok(Array::along(Hypothesis, model.posterior_at(&law)?))
    })
}
