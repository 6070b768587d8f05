//! What the commands return. Numbers are decimal text, so no digit is lost; infinity is `inf`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::claim::{Role, Route, Verdict, Witness};
use crate::engine::{Evidence, Method};
use crate::model::Params;

/// Which entry of an array a result is about. Both lists are empty for a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// The position on each axis, counted from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub index: Vec<usize>,
    /// The axes, from `w`, `z` and `i`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub axes: Vec<String>,
}

/// One value of one formula.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The number of samples; `inf` for the limit.
    pub n: String,
    /// The formula as given.
    pub quantity: String,
    /// The digits; null only for a limit that is `undetermined`, or diverges with no known sign.
    pub value: Option<String>,
    /// The truth lies within this of `value`: certainly so, unless the evidence is `estimated`.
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
}

/// Everything needed to compute an [`Evaluation`] again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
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
    /// The significant digits asked for.
    pub digits: u32,
    /// The method asked for.
    pub method: Method,
    /// Whether exact values were asked for.
    pub exact: bool,
    /// Whether the rows include the limits.
    pub limits: bool,
}

/// The result of `eval` and `table`, and a snapshot for `regress`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// What was asked.
    pub request: Request,
    /// In order of sweep, n, formula and entry.
    pub rows: Vec<Row>,
}

/// Whether a sequence has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convergence {
    /// It has a finite limit.
    Converges,
    /// It has none.
    Diverges,
    /// The evidence does not tell.
    Undetermined,
}

/// A fitted term of the approach to a limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The function of n, such as `1/n^2`.
    pub term: String,
    /// Its coefficient.
    pub value: String,
    /// The estimated error of the coefficient.
    pub error: String,
}

/// The result of `limit` and `extrapolate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// Whether there is a limit.
    pub verdict: Convergence,
    /// The limit, if it converges.
    pub value: Option<String>,
    /// A bound on the distance from `value` to the limit, or an estimate of one.
    pub error: Option<String>,
    /// What the verdict and the error rest on.
    pub evidence: Evidence,
    /// The method, with the basis and the order that it chose.
    pub method: String,
    /// The limit in closed form, where that is proved.
    pub exact: Option<String>,
    /// A closed form that fits the digits. It is a guess.
    pub guess: Option<String>,
    /// How a divergent sequence grows, where that is clear.
    pub growth: Option<String>,
    /// What would help, if the verdict is `undetermined`.
    pub advice: Option<String>,
    /// The leading terms of the fit.
    pub corrections: Vec<Correction>,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
}

/// One term of an expansion in 1/n.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesTerm {
    /// The power of 1/n.
    pub power: String,
    /// The coefficient.
    pub value: String,
    /// The coefficient certainly lies within this of `value`.
    pub radius: String,
    /// The coefficient in closed form, where it is known.
    pub exact: Option<String>,
    /// For an array, the entry.
    #[serde(flatten)]
    pub entry: Entry,
}

/// The result of `series`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    /// The formula as given.
    pub quantity: String,
    /// The last power of 1/n that the terms cover.
    pub order: String,
    /// In order of entry and power, from the first power that may be present.
    pub terms: Vec<SeriesTerm>,
}

/// The verdict on one claim for one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The ledger's id; `claim` for `check`.
    pub id: String,
    /// Where the claim comes from.
    pub source: String,
    /// Whether it is a claim, a control or an erratum.
    pub role: Role,
    /// The claim as written.
    pub claim: String,
    /// The formulas of the ledger's `let` names that it uses.
    pub definitions: BTreeMap<String, String>,
    /// The model's name or path.
    pub model: String,
    /// The n that the verdict covers: a list, or `inf`.
    pub n: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The verdict that the role expects.
    pub expected: Verdict,
    /// What the verdict rests on; null if it is neither `holds` nor `refuted`.
    pub evidence: Option<Evidence>,
    /// The digits of agreement, for an inexact `==`, `->` or `~`.
    pub digits: Option<String>,
    /// Where it fails.
    pub witness: Option<Witness>,
    /// For an asymptotic claim, each route's own result.
    pub routes: Vec<Route>,
    /// Why there is no decision, and what would help.
    pub note: Option<String>,
}

/// The result of `verify` and `check`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// One for each claim and model.
    pub claims: Vec<Finding>,
}

/// A small model, and the claim's two sides on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// The text of a model file.
    pub model: String,
    /// The n, and the two sides there.
    #[serde(flatten)]
    pub at: Witness,
}

/// The result of `search`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// The claim as written.
    pub claim: String,
    /// `refuted` or `inconclusive`.
    pub verdict: Verdict,
    /// A certified counterexample.
    pub witness: Option<Instance>,
    /// How many models were tried.
    pub tried: String,
    /// With no counterexample, the model that came nearest to one.
    pub closest: Option<Instance>,
}
