//! What the commands return. Numbers are decimal text, so no digit is lost; infinity is `inf`.

mod findings;
mod limits;
mod optima;
mod values;

use serde::{Deserialize, Serialize};

use crate::measure::Answer;
pub use findings::{Coverage, Finding, Findings, Instance, Search};
pub(super) use limits::Printed;
pub use limits::{
    Context, Convergence, Correction, Expansion, Exponent, Limit, Limits, Part, Remainder, Rest,
    SeriesTerm,
};
pub use optima::{Extreme, Location, Optima, Optimum};
pub use values::{Chart, Difference, Evaluation, Leeway, Regression, Row, StoredRequest, Tallies};

/// Which entry of an array a result is about. Both lists are empty for a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Entry {
    /// The position on each axis, counted from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub index: Vec<usize>,
    /// The axes, from `w`, `z` and `i`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub axes: Vec<String>,
}

impl Entry {
    pub(super) fn of<T>(answer: &Answer<T>, index: [usize; 3]) -> Self {
        Self {
            index: answer.index(index),
            axes: answer.axes().map(|axis| axis.letter().into()).collect(),
        }
    }
}

crate::evidence::plain!(Entry);

/// A name or a function that stands for a formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Definition {
    /// With its arguments, if it has any.
    pub name: String,
    /// What it is, in one line.
    pub about: String,
    /// What it stands for.
    pub formula: String,
    /// The hypotheses outside which it refuses a model.
    pub assume: Vec<String>,
    /// Where it comes from; empty if it is common property.
    pub source: String,
}
