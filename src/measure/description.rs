//! All that the rest of the program knows of a quantity. No field has a default, and each reader
//! matches every case, so nothing can be left out of either.

use super::{Quantity, Summary, Values};
use crate::error::Result;
use crate::formula::{Array, Axis};
use crate::model::Finite;

pub struct Description<T> {
    /// One with a space in it is for the program alone: no formula can spell it.
    pub name: &'static str,
    pub is_in_nats: bool,
    /// The axis i is there only if the positions differ.
    pub axes: &'static [Axis],
    pub nature: Nature,
    pub sampling: Sampling,
    pub on_interval: OnInterval,
    pub recipe: Recipe<T>,
}

/// How a quantity behaves as n grows. The orders are those of ergodic data at a fixed gamma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// A number of the model itself.
    Fixed,
    /// A function of the model and of the samples' mean law.
    OfMeanLaw,
    /// A mean of the posterior, or of its square: O(1).
    Law,
    /// A mean loss: O(1).
    Risk,
    /// O(1/n).
    Generalisation,
    /// An information that the entropy of W bounds: O(1/n).
    Information,
    /// One that grows with gamma without bound: O(1/n).
    UnboundedInformation,
    /// The divergence from the prior: O(1).
    FromPrior,
    /// A divergence of W and one sample: O(1/n^2).
    SingleSample,
    /// O(1/n^2) for independent samples, as its two terms cancel, and otherwise O(1/n).
    Gap,
    /// O(1/sqrt(n)), with a kink.
    Variation,
    /// O(1/n), with a kink.
    SingleVariation,
    /// A mean of density ratios, in which a rare hypothesis counts as much as any: O(1/n).
    Ratio,
    /// A mean of their logarithms, likewise: O(1/n).
    LogRatio,
    /// An extreme over the samples, however rare: O(1).
    Extreme,
}

/// What it needs of the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    Any,
    Independent,
    Iid,
}

/// What it is on an interval of hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnInterval {
    /// A smooth function of w, or the integral of one.
    Smooth,
    /// A list of masses, which an interval does not have.
    Masses,
    /// An integral with kinks that no quadrature can locate.
    Kinked,
}

/// How a finite model gives it.
pub enum Recipe<T> {
    /// With no sum over samples.
    Given(fn(&Finite<T>) -> Result<Array<T>>),
    /// From these quantities.
    Derived(&'static [Quantity], Derivation<T>),
    Summed(Summed<T>),
    /// By its formula in the prelude. It is 0 where W is independent of the samples.
    Defined,
    /// It does not: only a family with closed forms has it.
    ClosedForm,
}

pub type Derivation<T> = fn(&Finite<T>, &Values<T>) -> Result<Array<T>>;

/// From the law of W.
pub type OfMarginal<T> = fn(&Finite<T>, &[T]) -> Result<Array<T>>;

pub struct Summed<T> {
    pub definition: Sum<T>,
    /// `None` if only the sum over every type gives it.
    pub fast: Option<Fast<T>>,
    /// Its value where W is independent of the samples.
    pub independent: OfMarginal<T>,
}

/// A sum over the types, straight from a definition.
pub enum Sum<T> {
    Marginal,
    Joint,
    MeanSquare,
    /// A function of the empirical risk and the population risk.
    Risks(fn(T, T) -> T),
    /// The mean over the samples of a sum over the hypotheses.
    Divergence {
        takes_logs: bool,
        term: fn(&Masses<T>) -> T,
    },
    Jensen,
    Supersample,
}

/// The masses of one hypothesis, given one sample. Each comes with its logarithm, if that is taken.
pub struct Masses<'a, T> {
    pub posterior: (&'a T, &'a T),
    pub marginal: (&'a T, &'a T),
    pub log_prior: &'a T,
}

/// A formula in the statistics of the fast methods.
pub struct Fast<T> {
    pub statistics: &'static [Statistic],
    pub formula: fn(&Summary<T>) -> Result<Array<T>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statistic {
    /// E u_W and E log V, to their own digits however small they are.
    Information,
    Marginal,
    Joint,
    /// The joint law, if the energy is not the loss.
    MeanLoss,
    Squares,
    /// E[log V; Z_i = z].
    LogPartitionGiven,
}
