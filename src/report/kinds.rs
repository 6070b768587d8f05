//! One type for the result of any command.

use serde::{Deserialize, Serialize};

use crate::claim::Verdict;
use crate::command::result::{
    Convergence, Definition, Evaluation, Expansion, Findings, Limit, Limits, Optima, Optimum,
    Regression, Search,
};
use crate::error::Result;
use crate::family::Model;

/// A built-in model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Builtin {
    /// The name that loads it.
    pub name: String,
    /// What it is, in one line.
    pub description: String,
}

/// The result of any command, ready to be written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "report", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Report {
    /// From `eval` and `table`.
    Evaluation(Evaluation),
    /// From `limit`, for one number.
    #[non_exhaustive]
    Limit {
        /// The model's name or path.
        model: String,
        /// The formula as given.
        quantity: String,
        /// Its limit.
        #[serde(flatten)]
        limit: Limit,
    },
    /// From `limit`, for an array or a sweep.
    Limits(Limits),
    /// From `extrapolate`.
    Extrapolation(Limit),
    /// From `series`.
    Series(Expansion),
    /// From `maximize` and `minimize`, for one model.
    Optimum(Optimum),
    /// From those, for a sweep.
    Optima(Optima),
    /// From `check`.
    Check(Findings),
    /// From `verify`.
    Verify(Findings),
    /// From `search`.
    Search(Search),
    /// From `regress`.
    Regression(Regression),
    /// From `definitions`.
    #[non_exhaustive]
    Definitions {
        /// Those asked for.
        definitions: Vec<Definition>,
    },
    /// From `models`.
    #[non_exhaustive]
    Models {
        /// Every built-in model.
        models: Vec<Builtin>,
    },
    /// From `models NAME`.
    #[non_exhaustive]
    Model {
        /// The model's name or path.
        name: String,
        /// The text of its file.
        model: String,
    },
}

impl From<Limits> for Report {
    fn from(mut found: Limits) -> Self {
        match &found.limits[..] {
            [only] if only.entry.index.is_empty() => Self::Limit {
                limit: found.limits.remove(0),
                model: found.model,
                quantity: found.quantity,
            },
            _ => Self::Limits(found),
        }
    }
}

impl From<Vec<Definition>> for Report {
    fn from(definitions: Vec<Definition>) -> Self {
        Self::Definitions { definitions }
    }
}

impl From<Optima> for Report {
    fn from(mut found: Optima) -> Self {
        if found.optima.len() == 1 {
            Self::Optimum(found.optima.remove(0))
        } else {
            Self::Optima(found)
        }
    }
}

impl Report {
    /// The list of built-in models, or the file of the one named.
    pub fn models(name: Option<&str>) -> Result<Self> {
        let builtin =
            |(name, about): (&str, &str)| Builtin { name: name.into(), description: about.into() };
        Ok(match name {
            Some(name) => {
                Self::Model { name: name.into(), model: Model::load(name)?.text().into() }
            }
            None => Self::Models { models: Model::builtin().into_iter().map(builtin).collect() },
        })
    }

    /// 0 if all is well; 1 for a refutation, a verdict that was not expected, or a snapshot that
    /// differs; 3 if something was left undecided.
    pub fn exit_code(&self) -> u8 {
        let open = |limit: &Limit| limit.verdict == Convergence::Undetermined;
        let (failed, undecided) = match self {
            Self::Evaluation(evaluation) => (
                false,
                evaluation.rows.iter().any(|row| {
                    row.verdict == Some(Convergence::Undetermined) || row.refusal.is_some()
                }),
            ),
            Self::Limit { limit, .. } | Self::Extrapolation(limit) => (false, open(limit)),
            Self::Limits(found) => (false, found.limits.iter().any(open)),
            Self::Optimum(optimum) => (false, optimum.note.is_some()),
            Self::Optima(found) => (false, found.optima.iter().any(|x| x.note.is_some())),
            Self::Check(Findings { claims, .. }) => (
                claims.iter().any(|claim| claim.verdict == Verdict::Refuted),
                claims.iter().any(|claim| claim.verdict != Verdict::Holds),
            ),
            Self::Verify(Findings { claims, .. }) => {
                (!claims.iter().all(|claim| claim.is_as_expected()), false)
            }
            Self::Search(search) => (search.verdict == Verdict::Refuted, false),
            Self::Regression(regression) => (!regression.differences.is_empty(), false),
            Self::Series(_)
            | Self::Definitions { .. }
            | Self::Models { .. }
            | Self::Model { .. } => (false, false),
        };
        match (failed, undecided) {
            (true, _) => 1,
            (false, true) => 3,
            (false, false) => 0,
        }
    }
}
