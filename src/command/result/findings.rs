//! Verdicts on claims.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use crate::claim::{Role, Route, Verdict, Witness};
use crate::evidence::Evidence;
use crate::family::Params;
use crate::input::N;

/// The n that a verdict covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Coverage {
    /// The claim is about large n.
    #[serde(rename = "inf")]
    Large,
    /// Those of this list, as it was written.
    #[serde(untagged)]
    List(String),
}

/// The verdict on one claim for one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// The model's own gamma, unless that was swept or ran over an interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gamma: Option<String>,
    /// The n that the verdict covers.
    pub n: Coverage,
    /// The intervals that it covers, as written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub for_all: Vec<String>,
    /// Whether it is proved for every n from a known one on, over an interval, or for every model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proved: bool,
    /// The verdict.
    pub verdict: Verdict,
    /// The verdict that the role expects; `not-applicable` on a model that the claim's hypotheses filter out.
    pub expected: Verdict,
    /// What the verdict rests on; null if it is neither `holds` nor `refuted`.
    pub evidence: Option<Evidence>,
    /// The digits of agreement, for an inexact `==`, `->` or `~`.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub digits: Option<u32>,
    /// Where it fails.
    pub witness: Option<Witness>,
    /// Every n at which it fails, as a list of n; null if they are not all known.
    #[serde(default)]
    pub fails: Option<String>,
    /// For `eventually`, the least n from which it holds, if that was found.
    #[serde(default)]
    pub from: Option<N>,
    /// For an asymptotic claim, each route's own result.
    pub routes: Vec<Route>,
    /// On `any`, the inequalities that a model must meet for the claim to hold on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// Why there is no decision, and what would help; or, on `any`, how the two sides differ.
    pub note: Option<String>,
    /// Whether extrapolation contradicts the certified series. The series stands, but one of the two has a fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub contradiction: bool,
    /// In a sweep, the values set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

impl Finding {
    /// Whether `verify` passes it.
    pub fn is_as_expected(&self) -> bool {
        self.verdict == self.expected && !self.contradiction
    }
}

/// The result of `verify` and `check`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// One for each claim and model.
    pub claims: Vec<Finding>,
    /// The ids that `verify` was confined to, if any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
}

/// A small model, and the claim's two sides on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Instance {
    /// The text of a model file.
    pub model: String,
    /// The n, and the two sides there.
    #[serde(flatten)]
    pub at: Witness,
}

/// The result of `search`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// The claim as written.
    pub claim: String,
    /// `refuted` or `inconclusive`.
    pub verdict: Verdict,
    /// What the counterexample rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// The counterexample.
    pub witness: Option<Instance>,
    /// How many models were tried.
    #[serde(with = "As::<DisplayFromStr>")]
    pub tried: usize,
    /// With no counterexample, the model that came nearest to one.
    pub closest: Option<Instance>,
}
