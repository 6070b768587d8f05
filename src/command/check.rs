//! `check`, `verify` and `search`: the verdicts on claims.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Finding, Findings, Instance, Search};
use crate::claim::{
    self, DEFAULT_SIZES, Entry, Role, SearchSpace, Statement, Verdict, read_ledgers,
};
use crate::engine::Settings;
use crate::error::{Place, Result};
use crate::formula::Claim;
use crate::input::read_sizes;
use crate::model::Model;

/// The verdict on `claim` for `model`. A claim at finite n is checked at the list `n`, by default `1..8`.
pub fn check(model: &Model, claim: &str, n: Option<&str>, settings: &Settings) -> Result<Findings> {
    let list = n.unwrap_or(DEFAULT_SIZES);
    let entry = Entry {
        id: "claim".into(),
        source: String::new(),
        role: Role::Claim,
        text: claim.into(),
        definitions: Default::default(),
        statement: Statement::Formula(Claim::parse(&Place::new("claim", claim))?),
        assumptions: Vec::new(),
        models: Vec::new(),
        digits: None,
        sizes: (list.into(), read_sizes(&Place::new("--n", list))?),
    };
    settings.run(|| Ok(Findings { claims: vec![finding(&entry, model, settings)?] }))
}

/// The verdicts on every claim of `ledgers`, or of the built-in ledger if there are none.
///
/// If `only` names ids, just those are checked, with the ids that extend them after a `-`.
pub fn verify(ledgers: &[PathBuf], only: &[String], settings: &Settings) -> Result<Findings> {
    let entries = read_ledgers(ledgers, only)?;
    let jobs: Vec<(&Entry, &Model)> = entries
        .iter()
        .flat_map(|entry| entry.models.iter().map(move |model| (entry, model)))
        .collect();
    settings.run(|| {
        let task = settings.monitor.task(0.02 * jobs.len() as f64);
        let run = |(entry, model): &(&Entry, &Model)| {
            task.advance(1.0 / jobs.len() as f64)?;
            Ok(Finding { model: label(model), ..finding(entry, model, settings)? })
        };
        let found: Vec<Result<Finding>> = jobs.par_iter().with_max_len(1).map(run).collect();
        Ok(Findings { claims: found.into_iter().collect::<Result<_>>()? })
    })
}

/// The model's name, with the values that its claim set.
fn label(model: &Model) -> String {
    let set: Vec<String> =
        model.params().iter().map(|(name, value)| format!("{name}={value}")).collect();
    if set.is_empty() {
        model.name().into()
    } else {
        format!("{}({})", model.name(), set.join(","))
    }
}

fn finding(entry: &Entry, model: &Model, settings: &Settings) -> Result<Finding> {
    let settings = Settings { digits: settings.digits.or(entry.digits), ..settings.clone() };
    let outcome =
        claim::decide(&entry.statement, model, &entry.assumptions, &entry.sizes.1, &settings)?;
    Ok(Finding {
        id: entry.id.clone(),
        source: entry.source.clone(),
        role: entry.role,
        claim: entry.text.clone(),
        definitions: entry.definitions.clone(),
        model: model.name().into(),
        n: if entry.statement.is_asymptotic() { "inf".into() } else { entry.sizes.0.clone() },
        verdict: outcome.verdict,
        expected: entry.role.expected(),
        evidence: outcome.evidence,
        digits: outcome.digits.map(|digits| digits.to_string()),
        witness: outcome.witness,
        routes: outcome.routes,
        note: outcome.note,
    })
}

/// Looks for a small finite model that refutes `claim`. Finding none proves nothing.
pub fn search(claim: &str, space: &SearchSpace, settings: &Settings) -> Result<Search> {
    let parsed = Claim::parse(&Place::new("claim", claim))?;
    let sizes = read_sizes(&Place::new("--n", space.n.as_deref().unwrap_or(DEFAULT_SIZES)))?;
    let report = settings.run(|| claim::search(&parsed, &sizes, space, settings))?;
    let instance = report.instance.map(|(model, at)| Instance { model, at });
    let (verdict, witness, closest) = if report.is_refuted {
        (Verdict::Refuted, instance, None)
    } else {
        (Verdict::Inconclusive, None, instance)
    };
    Ok(Search { claim: claim.into(), verdict, witness, tried: report.tried.to_string(), closest })
}
