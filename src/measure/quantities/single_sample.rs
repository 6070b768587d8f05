//! What W tells of one sample, averaged over the positions. All of it follows from the joint law.

use super::Quantity::{Iskl, IsklI, Joint, Marginal};
use super::number;
use crate::error::Result;
use crate::formula::Array;
use crate::measure::Values;
use crate::measure::description::{Derivation, Description, Nature, OnInterval, Recipe, Sampling};
use crate::measure::divergence::{Closeness, Pair};
use crate::model::{Data, Finite, Positions};
use crate::number::{Scalar, sum};

fn single<T>(name: &'static str, value: Derivation<T>) -> Description<T> {
    Description {
        name,
        is_in_nats: true,
        axes: &[],
        nature: Nature::SingleSample,
        sampling: Sampling::Any,
        on_interval: OnInterval::Smooth,
        recipe: Recipe::Derived(&[Marginal, Joint], value),
    }
}

/// The joint law and the product law, at one hypothesis and one position.
struct Row<'a, T> {
    closeness: &'a Closeness<'a, T>,
    /// By outcome.
    pairs: Vec<Pair<T>>,
    law: &'a [T],
}

/// The sum of `term` over the hypotheses and the outcomes, averaged over the positions.
fn summed<T: Scalar>(
    model: &Finite<T>,
    values: &Values<T>,
    term: impl Fn(&Row<T>, usize) -> T,
) -> Result<Array<T>> {
    let Positions { shares, laws } = model.data.positions(&model.n)?;
    let (joint, marginal, closeness) =
        (values.get(Joint)?, values.get(Marginal)?, Closeness::of(model));
    let row = |w: usize, i: usize| {
        let pair = |(z, mass): (usize, &T)| {
            let (a, b) = (joint.at([w, z, i]).clone(), marginal.at([w, z, i]).clone() * mass);
            match &values.dependence {
                Some(difference) => Pair { a, b, difference: difference.at([w, z, i]).clone() },
                None => closeness.pair(a, b),
            }
        };
        let pairs = laws[i].iter().enumerate().map(pair).collect();
        let row = Row { closeness: &closeness, pairs, law: &laws[i] };
        sum((0..model.outcomes()).map(|z| term(&row, z)))
    };
    let position =
        |(i, share): (usize, &T)| sum((0..model.hypotheses()).map(|w| row(w, i))) * share;
    number(sum(shares.iter().enumerate().map(position)))
}

pub fn mutual<T: Scalar>() -> Description<T> {
    single("mi_i", |model, values| summed(model, values, |row, z| row.closeness.kl(&row.pairs[z])))
}

pub fn lautum<T: Scalar>() -> Description<T> {
    single("lautum_i", |model, values| {
        summed(model, values, |row, z| row.closeness.kl(&row.pairs[z].swapped()))
    })
}

pub fn symmetrised<T: Scalar>() -> Description<T> {
    single("iskl_i", |model, values| {
        summed(model, values, |row, z| row.closeness.symmetric_kl(&row.pairs[z]))
    })
}

pub fn chi_squared<T: Scalar>() -> Description<T> {
    let value: Derivation<T> =
        |model, values| summed(model, values, |row, z| row.pairs[z].chi2(&row.law[z]));
    Description { is_in_nats: false, ..single("chi2_i", value) }
}

pub fn total_variation<T: Scalar>() -> Description<T> {
    let value: Derivation<T> =
        |model, values| summed(model, values, |row, z| row.pairs[z].difference.abs() / T::whole(2));
    Description {
        is_in_nats: false,
        nature: Nature::SingleVariation,
        on_interval: OnInterval::Kinked,
        ..single("tv_i", value)
    }
}

/// I(W; U_i | the i-th pair). A term is the part in which the sample z is chosen.
pub fn conditional<T: Scalar>() -> Description<T> {
    let value: Derivation<T> = |model, values| {
        summed(model, values, |Row { closeness, pairs, law }, z| {
            let against = |other: usize| {
                let lift = |z: usize| pairs[z].difference.clone() / &law[z];
                let (a, difference) =
                    (pairs[z].a.clone() / &law[z], (lift(z) - lift(other)) / T::whole(2));
                let b = (pairs[other].a.clone() / &law[other] + &a) / T::whole(2);
                closeness.kl(&Pair { a, b, difference }) * &law[other]
            };
            let is_pair =
                |other: &usize| *other != z && !law[*other].is_zero() && !law[z].is_zero();
            sum((0..law.len()).filter(is_pair).map(against)) * &law[z]
        })
    };
    Description { sampling: Sampling::Independent, ..single("cmi_i", value) }
}

/// `n*iskl_i - iskl`.
pub fn gap<T: Scalar>() -> Description<T> {
    let value: Derivation<T> = |model, values| {
        let order = if matches!(model.data, Data::Independent(_)) { 2 } else { 0 };
        number(model.n.vanishing(values.gap(&model.n)?, order))
    };
    let recipe = Recipe::Derived(&[Iskl, IsklI], value);
    Description { nature: Nature::Gap, recipe, ..single("gap", value) }
}
