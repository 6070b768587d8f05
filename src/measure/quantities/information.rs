//! What W tells of the whole sample.

use super::{number, zero};
use crate::measure::description::{
    Description, Fast, Masses, Nature, OnInterval, Recipe, Sampling, Statistic, Sum, Summed,
};
use crate::measure::divergence::Closeness;
use crate::number::{Scalar, sum};

fn information<T>(name: &'static str, nature: Nature, summed: Summed<T>) -> Description<T> {
    Description {
        name,
        is_in_nats: true,
        axes: &[],
        nature,
        sampling: Sampling::Any,
        on_interval: OnInterval::Smooth,
        recipe: Recipe::Summed(summed),
    }
}

/// log(P(w|s) / P(w)).
fn log_ratio<T: Scalar>(masses: &Masses<T>) -> T {
    masses.posterior.1.clone() - masses.marginal.1
}

/// P(w|s) - P(w).
fn excess<T: Scalar>(masses: &Masses<T>) -> T {
    masses.posterior.0.clone() - masses.marginal.0
}

pub fn mutual<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Divergence { takes_logs: true, term: |x| log_ratio(x) * x.posterior.0 },
        fast: Some(Fast { statistics: &[Statistic::Information], formula: |s| number(s.mi()) }),
        independent: zero,
    };
    information("mi", Nature::Information, summed)
}

pub fn lautum<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Divergence { takes_logs: true, term: |x| -log_ratio(x) * x.marginal.0 },
        fast: Some(Fast { statistics: &[Statistic::Information], formula: |s| number(s.lautum()) }),
        independent: zero,
    };
    information("lautum", Nature::UnboundedInformation, summed)
}

pub fn symmetrised<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Divergence { takes_logs: true, term: |x| log_ratio(x) * excess(x) },
        fast: Some(Fast {
            statistics: &[Statistic::Information],
            formula: |s| number(s.iskl.clone()),
        }),
        independent: zero,
    };
    information("iskl", Nature::UnboundedInformation, summed)
}

pub fn chi_squared<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Divergence {
            takes_logs: false,
            term: |x| excess(x).square() / x.marginal.0,
        },
        fast: Some(Fast {
            statistics: &[Statistic::Squares],
            formula: |summary| {
                let ratios =
                    summary.squares.iter().zip(&summary.marginal).map(|(x, p)| x.clone() / p);
                number(Closeness::of(summary.model).small(sum(ratios) - T::one()))
            },
        }),
        independent: zero,
    };
    Description { is_in_nats: false, ..information("chi2", Nature::Ratio, summed) }
}

/// E D(P(.|S) || prior).
pub fn from_prior<T: Scalar>() -> Description<T> {
    let summed: Summed<T> = Summed {
        definition: Sum::Divergence {
            takes_logs: true,
            term: |x| (x.posterior.1.clone() - x.log_prior) * x.posterior.0,
        },
        fast: Some(Fast {
            statistics: &[Statistic::Information, Statistic::Marginal],
            formula: |s| {
                number(
                    Closeness::to_prior(s.model).divergence(&s.marginal, &s.model.prior) + s.mi(),
                )
            },
        }),
        independent: |model, marginal| {
            number(Closeness::to_prior(model).divergence(marginal, &model.prior))
        },
    };
    information("kl_prior", Nature::FromPrior, summed)
}

/// The prelude has the formulas of these two. They are quantities for the sake of their form as n grows.
fn defined<T>(name: &'static str, is_in_nats: bool, nature: Nature) -> Description<T> {
    let (sampling, on_interval) = (Sampling::Any, OnInterval::Kinked);
    Description {
        name,
        is_in_nats,
        axes: &[],
        nature,
        sampling,
        on_interval,
        recipe: Recipe::Defined,
    }
}

pub fn total_variation<T>() -> Description<T> {
    defined("tv", false, Nature::Variation)
}

pub fn leakage<T>() -> Description<T> {
    defined("leakage", true, Nature::Extreme)
}

/// Steinke and Zakynthinou's I(W; U | supersample).
pub fn conditional<T: Scalar>() -> Description<T> {
    let summed = Summed { definition: Sum::Supersample, fast: None, independent: zero };
    Description { sampling: Sampling::Iid, ..information("cmi", Nature::Information, summed) }
}
