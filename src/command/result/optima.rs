//! Suprema and infima.

use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::family::Params;
use crate::input::N;

/// Which end of a formula's values is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Extreme {
    /// The supremum.
    Maximum,
    /// The infimum.
    Minimum,
}

/// A case in which a formula comes within the radius of its optimum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The number of samples; infinite if it gets there in the limit.
    pub n: N,
    /// The value of each name that ran over an interval.
    #[serde(flatten)]
    pub params: Params,
}

/// The supremum or the infimum of a formula on one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Optimum {
    /// Which of the two it is.
    pub extreme: Extreme,
    /// The model's name or path.
    pub model: String,
    /// The model's own gamma, unless that was swept or ran over an interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gamma: Option<String>,
    /// The formula as given.
    pub quantity: String,
    /// The list of n, as given.
    pub n: String,
    /// The intervals, as given.
    pub over: Vec<String>,
    /// The digits.
    pub value: String,
    /// The optimum lies within this of `value`.
    pub radius: String,
    /// The optimum rounded outwards, so that the formula never passes it.
    pub bound: String,
    /// What the digits rest on.
    pub evidence: Evidence,
    /// Where it is reached.
    pub at: Location,
    /// Why it has fewer digits than were asked for, if it has.
    pub note: Option<String>,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

/// The result of `maximize` and `minimize`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Optima {
    /// One for each model of the sweep.
    pub optima: Vec<Optimum>,
}
