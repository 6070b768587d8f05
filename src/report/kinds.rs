//! One type for the result of any command.

use serde::{Deserialize, Serialize};

use crate::{
    By, Convergence, Evaluation, Finding, Findings, Limit, Model, Params, Regression, Result,
    Search, SeriesTerm, Settings, Verdict,
};

/// A result, with the values that a sweep set to get it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swept<T> {
    /// The result.
    #[serde(flatten)]
    pub item: T,
    /// Empty outside a sweep.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

/// A built-in model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Builtin {
    /// The name that loads it.
    pub name: String,
    /// What it is, in one line.
    pub description: String,
}

/// The result of any command, ready to be written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "report", rename_all = "kebab-case")]
pub enum Report {
    /// From `eval` and `table`.
    Evaluation(Evaluation),
    /// From `limit`, for one number.
    Limit {
        /// The model's name or path.
        model: String,
        /// The formula as given.
        quantity: String,
        /// Its limit.
        #[serde(flatten)]
        limit: Swept<Limit>,
    },
    /// From `limit`, for an array or a sweep.
    Limits {
        /// The model's name or path.
        model: String,
        /// The formula as given.
        quantity: String,
        /// In order of sweep and entry.
        limits: Vec<Swept<Limit>>,
    },
    /// From `extrapolate`.
    Extrapolation(Limit),
    /// From `series`.
    Series {
        /// The model's name or path.
        model: String,
        /// The formula as given.
        quantity: String,
        /// The last power of 1/n that the terms cover.
        order: String,
        /// In order of sweep, entry and power.
        terms: Vec<Swept<SeriesTerm>>,
    },
    /// From `check`.
    Check {
        /// One for each model of the sweep.
        claims: Vec<Swept<Finding>>,
    },
    /// From `verify`.
    Verify(Findings),
    /// From `search`.
    Search(Search),
    /// From `regress`.
    Regression(Regression),
    /// From `models`.
    Models {
        /// Every built-in model.
        models: Vec<Builtin>,
    },
    /// From `models NAME`.
    Model {
        /// The model's name or path.
        name: String,
        /// The text of its file.
        model: String,
    },
}

fn sweep<T>(
    model: &Model,
    set: &[String],
    run: impl Fn(&Model) -> Result<Vec<T>>,
) -> Result<Vec<Swept<T>>> {
    let mut all = Vec::new();
    for model in model.sweep(set)? {
        all.extend(
            run(&model)?.into_iter().map(|item| Swept { item, params: model.params().clone() }),
        );
    }
    Ok(all)
}

impl Report {
    /// Runs [`limit`](crate::limit) on each model of the sweep `set`.
    ///
    /// # Errors
    /// Those of [`Model::sweep`] and [`limit`](crate::limit).
    pub fn limit(
        model: &Model,
        formula: &str,
        by: By,
        set: &[String],
        settings: &Settings,
    ) -> Result<Self> {
        let mut limits = sweep(model, set, |model| crate::limit(model, formula, by, settings))?;
        let (model, quantity) = (model.name().into(), formula.into());
        Ok(match limits.as_slice() {
            [only] if only.item.entry.index.is_empty() => {
                Self::Limit { model, quantity, limit: limits.remove(0) }
            }
            _ => Self::Limits { model, quantity, limits },
        })
    }

    /// Runs [`series`](crate::series) on each model of the sweep `set`.
    ///
    /// # Errors
    /// Those of [`Model::sweep`] and [`series`](crate::series).
    pub fn series(
        model: &Model,
        formula: &str,
        order: u32,
        set: &[String],
        settings: &Settings,
    ) -> Result<Self> {
        let terms =
            sweep(model, set, |model| Ok(crate::series(model, formula, order, settings)?.terms))?;
        Ok(Self::Series {
            model: model.name().into(),
            quantity: formula.into(),
            order: order.to_string(),
            terms,
        })
    }

    /// Runs [`check`](crate::check) on each model of the sweep `set`.
    ///
    /// # Errors
    /// Those of [`Model::sweep`] and [`check`](crate::check).
    pub fn check(
        model: &Model,
        claim: &str,
        n: Option<&str>,
        set: &[String],
        settings: &Settings,
    ) -> Result<Self> {
        Ok(Self::Check {
            claims: sweep(model, set, |model| Ok(crate::check(model, claim, n, settings)?.claims))?,
        })
    }

    /// The list of built-in models, or the file of the one named.
    ///
    /// # Errors
    /// Those of [`Model::load`].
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
                evaluation.rows.iter().any(|row| row.verdict == Some(Convergence::Undetermined)),
            ),
            Self::Limit { limit: Swept { item, .. }, .. } | Self::Extrapolation(item) => {
                (false, open(item))
            }
            Self::Limits { limits, .. } => (false, limits.iter().any(|limit| open(&limit.item))),
            Self::Check { claims } => (
                claims.iter().any(|claim| claim.item.verdict == Verdict::Refuted),
                claims.iter().any(|claim| claim.item.verdict != Verdict::Holds),
            ),
            Self::Verify(findings) => {
                (findings.claims.iter().any(|claim| claim.verdict != claim.expected), false)
            }
            Self::Search(search) => (search.verdict == Verdict::Refuted, false),
            Self::Regression(regression) => (!regression.differences.is_empty(), false),
            Self::Series { .. } | Self::Models { .. } | Self::Model { .. } => (false, false),
        };
        match (failed, undecided) {
            (true, _) => 1,
            (false, true) => 3,
            (false, false) => 0,
        }
    }
}
