//! What the most extreme samples do to the posterior.

use super::zero;
use crate::measure::description::{
    Description, Nature, OfExtremes, OnInterval, Recipe, Sampling, Sum, Summed,
};
use crate::number::{Scalar, sum};

fn extreme<T: Scalar>(name: &'static str, value: OfExtremes<T>) -> Description<T> {
    Description {
        name,
        is_in_nats: true,
        axes: &[],
        nature: Nature::Extreme,
        sampling: Sampling::Any,
        on_interval: OnInterval::Kinked,
        recipe: Recipe::Summed(Summed {
            definition: Sum::Extremes(value),
            fast: None,
            independent: zero,
        }),
    }
}

pub fn leakage<T: Scalar>() -> Description<T> {
    extreme("leakage", |_, greatest, _| Ok(sum(greatest.iter().cloned()).log()))
}

/// The greatest of |log(P(w|s) / limit_posterior)|.
pub fn largest_log_ratio<T: Scalar>() -> Description<T> {
    extreme("largest log ratio", |model, greatest, least| {
        let limit = model.posterior_at(&model.mean_law()?)?;
        let masses = greatest.iter().chain(least).zip(limit.iter().cycle());
        Ok(masses.fold(T::zero(), |most, (x, p)| most.larger(&(x.clone() / p).log().abs())))
    })
}
