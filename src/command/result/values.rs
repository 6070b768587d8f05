//! Values at finite n, and what is made of them.

use std::collections::BTreeMap;

use rug::Float;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use super::{Convergence, Entry};
use crate::command::request;
use crate::evidence::Evidence;
use crate::family::Params;
use crate::input::N;
use crate::method::Method;
use crate::method::sample::Stages;

/// One value of one formula.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The number of samples; infinite for the limit.
    pub n: N,
    /// The formula as given.
    pub quantity: String,
    /// The digits; null with a `refusal`, or for a limit that is `undetermined` or diverges with no known sign.
    pub value: Option<String>,
    /// The truth lies within this of `value`: certainly so, unless the evidence is `sampled` or `estimated`.
    pub radius: Option<String>,
    /// What the digits rest on.
    pub evidence: Evidence,
    /// The value in closed form, where it is known and either short or asked for.
    pub exact: Option<String>,
    /// How it was computed.
    pub method: String,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// `nats`, if the formula is a bare information measure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// On a limit's row, whether there is a limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Convergence>,
    /// Why the value is out of reach, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// Everything needed to compute an [`Evaluation`] again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoredRequest {
    /// The model's name or path, as a label.
    pub name: String,
    /// The text of a model file that refers to no other file.
    pub model: String,
    /// The list of n, as given.
    pub n: String,
    /// The formulas.
    pub of: Vec<String>,
    /// The sweeps, each `NAME=LIST`.
    pub set: Vec<String>,
    /// The definitions, each `NAME = FORMULA`.
    #[serde(rename = "let", default, skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<String>,
    /// The significant digits asked for.
    pub digits: u32,
    /// The method asked for.
    pub method: Method,
    /// Whether exact values were asked for.
    pub exact: bool,
    /// Whether the rows include the limits.
    pub limits: bool,
    /// Whether it is a table that leaves them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_limit: bool,
    /// What reports call some of the formulas.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Present if some row is sampled, has fewer digits, or has none.
    #[serde(flatten)]
    pub leeway: Option<Leeway>,
}

/// What decides the rows that do not have the digits of the request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leeway {
    /// Whether the digits were left to the default.
    pub flexible: bool,
    /// In seconds.
    pub budget: f64,
    /// The most draws behind a sampled row.
    #[serde(with = "As::<DisplayFromStr>")]
    pub samples: u64,
    /// That of the draws.
    #[serde(with = "As::<DisplayFromStr>")]
    pub seed: u64,
    /// Those of the other runs that were merged into this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "As::<Vec<DisplayFromStr>>")]
    pub merged: Vec<u64>,
}

/// The sums behind some sampled rows, by which [`merge`](crate::merge) joins runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tallies {
    pub(crate) n: N,
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub(crate) params: Params,
    /// The places of the formulas in the request.
    pub(crate) of: Vec<usize>,
    #[serde(with = "As::<Vec<Vec<DisplayFromStr>>>")]
    pub(crate) stages: Stages,
}

impl Tallies {
    pub(crate) fn draws(&self) -> u64 {
        self.stages.iter().flatten().map(|tally| tally.count as u64).max().unwrap_or(0)
    }
}

/// The result of `eval` and `table`, and a snapshot for `regress`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// What was asked.
    pub request: StoredRequest,
    /// In order of sweep, n, formula and entry.
    pub rows: Vec<Row>,
    /// What a reader has to be told of the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// One for each n and model that has sampled rows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Tallies>,
}

/// A row of a snapshot that is not borne out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The snapshot's path.
    pub snapshot: String,
    /// The row's n.
    pub n: N,
    /// The row's formula.
    pub quantity: String,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// The value in the snapshot.
    pub stored: Option<String>,
    /// The value now.
    pub computed: Option<String>,
    /// What is wrong, in words.
    pub problem: String,
}

/// The result of `regress`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Regression {
    /// The paths of the snapshots.
    pub snapshots: Vec<String>,
    /// How many rows they hold.
    #[serde(with = "As::<DisplayFromStr>")]
    pub rows_checked: usize,
    /// Empty if all is well.
    pub differences: Vec<Difference>,
}

/// The result of `plot`, which [`Self::draw`] makes a picture of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// What was asked.
    pub request: request::Plot,
    /// The values, and the limits if they are drawn.
    pub evaluation: Evaluation,
    /// What varies along the horizontal axis.
    pub against: String,
    /// Where each finite value of that lies, if it is a parameter.
    pub(crate) coordinates: BTreeMap<String, Float>,
}

impl Evaluation {
    /// The n, if all the rows but the limits have the same.
    pub(crate) fn only_n(&self) -> Option<&N> {
        let first = &self.rows.first()?.n;
        self.rows.iter().all(|row| row.verdict.is_some() || row.n == *first).then_some(first)
    }
}
