//! The laws of W and of (W, Z_i), and the second moment of the posterior.

use crate::error::Result;
use crate::formula::Array;
use crate::formula::Axis::{self, Hypothesis, Outcome, Position};
use crate::measure::description::{
    Description, Fast, Nature, OnInterval, Recipe, Sampling, Statistic, Sum, Summed,
};
use crate::number::Scalar;

fn law<T>(name: &'static str, axes: &'static [Axis], summed: Summed<T>) -> Description<T> {
    Description {
        name,
        is_in_nats: false,
        axes,
        nature: Nature::Law,
        sampling: Sampling::Any,
        on_interval: OnInterval::Masses,
        recipe: Recipe::Summed(summed),
    }
}

fn over_w<T>(masses: Vec<T>) -> Result<Array<T>> {
    Ok(Array::along(Hypothesis, masses))
}

pub fn marginal<T: Scalar>() -> Description<T> {
    let summed = Summed {
        definition: Sum::Marginal,
        fast: Some(Fast {
            statistics: &[Statistic::Marginal],
            formula: |summary| over_w(summary.marginal.clone()),
        }),
        independent: |_, marginal: &[T]| over_w(marginal.to_vec()),
    };
    law("marginal", &[Hypothesis], summed)
}

pub fn joint<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Joint,
        fast: Some(Fast {
            statistics: &[Statistic::Joint],
            formula: |summary| Ok(summary.joint()),
        }),
        independent: |model, marginal| {
            let laws = model.data.positions(&model.n)?.laws;
            Ok(Array::from_fn(model.shape(laws.len()), |[w, z, i]| {
                marginal[w].clone() * &laws[i][z]
            }))
        },
    };
    law("joint", &[Hypothesis, Outcome, Position], summed)
}

/// E[P(w|S)^2].
pub fn mean_square<T: Scalar>() -> Description<T> {
    let summed = Summed {
        definition: Sum::MeanSquare,
        fast: Some(Fast {
            statistics: &[Statistic::Squares],
            formula: |summary| over_w(summary.squares.clone()),
        }),
        independent: |_, marginal: &[T]| over_w(marginal.iter().map(T::square).collect()),
    };
    law("mean_square", &[Hypothesis], summed)
}
