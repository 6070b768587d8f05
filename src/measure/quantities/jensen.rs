//! Zhu and Bu's Jensen gap, log E P(w | z, others) - E log P(w | z, others), where the other samples
//! follow their own law.

use crate::error::Result;
use crate::formula::Array;
use crate::formula::Axis::{Hypothesis, Outcome, Position};
use crate::measure::Summary;
use crate::measure::description::{
    Description, Fast, Nature, OnInterval, Recipe, Sampling, Statistic, Sum, Summed,
};
use crate::model::{Finite, means};
use crate::number::Scalar;

pub fn gap<T: Scalar>() -> Description<T> {
    let statistics = &[Statistic::Information, Statistic::Joint, Statistic::LogPartitionGiven];
    Description {
        name: "jensen",
        is_in_nats: true,
        axes: &[Hypothesis, Outcome, Position],
        nature: Nature::LogRatio,
        sampling: Sampling::Any,
        on_interval: OnInterval::Smooth,
        recipe: Recipe::Summed(Summed {
            definition: Sum::Jensen,
            fast: Some(Fast { statistics, formula: from_statistics }),
            independent: |model, _| zeros(model),
        }),
    }
}

fn zeros<T: Scalar>(model: &Finite<T>) -> Result<Array<T>> {
    Ok(Array::from_fn(model.shape(model.data.positions(&model.n)?.laws.len()), |_| T::zero()))
}

/// With independent samples, the others' own law is their law given Z_i.
fn from_statistics<T: Scalar>(summary: &Summary<T>) -> Result<Array<T>> {
    let (model, (part, statistics)) = (summary.model, &summary.parts[0]);
    if model.n.is_one() {
        return zeros(model);
    }
    let (laws, centred, joint) =
        (model.data.positions(&model.n)?.laws, &part.centred, summary.joint());
    let own_means: Vec<Vec<T>> = laws.iter().map(|law| means(&centred.exponents, law)).collect();
    let gap = |[w, z, i]: [usize; 3]| {
        // The exponents of all n samples have mean 0, so those of the others have minus that of Z_i.
        let mean_u = (centred.exponents[w][z].clone() - &own_means[i][w]) / &model.n.value;
        let log_mean = (joint.at([w, z, i]).clone() / &laws[i][z] / &centred.limit[w]).log();
        let log_partition = &statistics.log_partition_given[i * model.outcomes() + z];
        model.n.vanishing(log_mean - mean_u + log_partition.clone() / &laws[i][z], 1)
    };
    Ok(Array::from_fn(joint.shape(), gap))
}

/// A coefficient of a Gaussian Jensen gap, in one dimension and about the means.
fn coefficient<T>(name: &'static str) -> Description<T> {
    Description {
        name,
        is_in_nats: false,
        axes: &[],
        nature: Nature::LogRatio,
        sampling: Sampling::Iid,
        on_interval: OnInterval::Smooth,
        recipe: Recipe::ClosedForm,
    }
}

pub fn square_coefficient<T>() -> Description<T> {
    coefficient("jensen_ww")
}

pub fn cross_coefficient<T>() -> Description<T> {
    coefficient("jensen_wz")
}

pub fn sample_square_coefficient<T>() -> Description<T> {
    coefficient("jensen_zz")
}

pub fn constant_term<T>() -> Description<T> {
    coefficient("jensen_constant")
}
