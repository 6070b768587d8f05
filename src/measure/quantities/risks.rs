//! The mean loss on the training samples and on fresh ones, and their difference.

use super::number;
use crate::measure::description::{
    Description, Fast, Nature, OnInterval, Recipe, Sampling, Statistic, Sum, Summed,
};
use crate::number::{Scalar, dot};

fn risk<T>(name: &'static str, nature: Nature, summed: Summed<T>) -> Description<T> {
    Description {
        name,
        is_in_nats: false,
        axes: &[],
        nature,
        sampling: Sampling::Any,
        on_interval: OnInterval::Smooth,
        recipe: Recipe::Summed(summed),
    }
}

pub fn empirical<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Risks(|empirical, _| empirical),
        fast: Some(Fast {
            statistics: &[Statistic::Marginal, Statistic::MeanLoss],
            formula: |summary| number(summary.population_risk()? - summary.generalisation()?),
        }),
        independent: |model, marginal| number(dot(marginal, &model.risks()?)),
    };
    risk("empirical_risk", Nature::Risk, summed)
}

pub fn population<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Risks(|_, population| population),
        fast: Some(Fast {
            statistics: &[Statistic::Marginal],
            formula: |summary| number(summary.population_risk()?),
        }),
        independent: |model, marginal| number(dot(marginal, &model.risks()?)),
    };
    risk("population_risk", Nature::Risk, summed)
}

pub fn generalisation<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Risks(|empirical, population| population - empirical),
        fast: Some(Fast {
            statistics: &[Statistic::Information, Statistic::MeanLoss],
            formula: |summary| number(summary.generalisation()?),
        }),
        independent: |model, marginal| {
            let risk = dot(marginal, &model.risks()?);
            number(if risk.is_infinite() { risk.clone() - risk } else { T::zero() })
        },
    };
    risk("gen", Nature::Generalisation, summed)
}
