//! `check`, `verify` and `search`: the verdicts on claims.

use super::result::{Coverage, Finding, Findings, Instance, Search};
use super::settings::read_definitions;
use super::{Settings, in_parallel, request};
use crate::claim::{self, DEFAULT_SIZES, Listed, Outcome, Role, Space, Verdict, read_ledgers};
use crate::error::{Cause, Place, Result};
use crate::family::{Model, Params};
use crate::formula::Claim;
use crate::input::Sizes;
use crate::query::Effort;
use crate::region::Region;

/// What the progress bar reckons for one claim on one model.
const CHECK_SECONDS: f64 = 0.02;

fn or_default(sizes: Option<&Sizes>) -> Result<Sizes> {
    sizes.cloned().map_or_else(|| DEFAULT_SIZES.parse(), Ok)
}

/// The verdict on a claim, for each model of the sweep.
pub fn check(model: &Model, request: &request::Check, settings: &Settings) -> Result<Findings> {
    let (written, lets) = (
        Claim::parse(&Place::new("claim", &request.claim))?,
        read_definitions(&settings.definitions)?,
    );
    let claim = lets.expand_claim(&written)?;
    let listed = Listed {
        id: "claim".into(),
        source: String::new(),
        role: Role::Claim,
        text: request.claim.clone(),
        definitions: lets.used_by(&written.sides()),
        assumptions: Vec::new(),
        models: model.sweep_for(&request.set, &claim.sides())?,
        claim,
        intervals: request.for_all.clone(),
        digits: None,
        sizes: or_default(request.n.as_ref())?,
    };
    let of_model = |model: &Model, effort: &Effort| {
        let outcome = match decide(&listed, model, effort) {
            Err(error) if error.cause() == Cause::OutOfTime => {
                Outcome::inconclusive(error.message())
            }
            outcome => outcome?,
        };
        Ok(vec![Finding {
            params: model.params().clone(),
            model: model.name().into(),
            ..finding(&listed, model, outcome)
        }])
    };
    settings.run(|effort| {
        let claims = in_parallel(&listed.models, |model| of_model(model, effort))?;
        Ok(Findings { claims, only: Vec::new() })
    })
}

/// The verdict on every claim of some ledgers, on each of its models.
pub fn verify(request: &request::Verify, settings: &Settings) -> Result<Findings> {
    let ledger =
        read_ledgers(&request.ledgers, &request.only, &*read_definitions(&settings.definitions)?)?;
    let jobs: Vec<(&Listed, &Model)> = ledger
        .iter()
        .flat_map(|listed| listed.models.iter().map(move |model| (listed, model)))
        .collect();
    let mut claims = settings.run(|effort| {
        let task = effort.budget.task(CHECK_SECONDS * jobs.len() as f64);
        in_parallel(&jobs, |&(listed, model)| {
            task.advance(1.0 / jobs.len() as f64)?;
            let digits = settings.digits.or(listed.digits).unwrap_or(effort.digits);
            Ok(vec![finding(
                listed,
                model,
                decide(listed, model, &Effort { digits, ..effort.clone() })?,
            )])
        })
    })?;
    let mut rest = &mut claims[..];
    for listed in &ledger {
        filter_out(rest.split_off_mut(..listed.models.len()).unwrap_or_default());
    }
    Ok(Findings { claims, only: request.only.clone() })
}

/// A claim's hypotheses choose among its models. It is a surprise only if they leave none.
fn filter_out(findings: &mut [Finding]) {
    let is_outside = |finding: &Finding| finding.verdict == Verdict::NotApplicable;
    if !findings.iter().all(is_outside) {
        for finding in findings.iter_mut().filter(|finding| is_outside(finding)) {
            finding.expected = Verdict::NotApplicable;
        }
    }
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

fn decide(listed: &Listed, model: &Model, effort: &Effort) -> Result<Outcome> {
    claim::decide(&listed.claim, model, &listed.assumptions, region(listed), effort)
}

fn region(listed: &Listed) -> Region<'_> {
    Region { runs: &listed.sizes.runs, intervals: &listed.intervals }
}

fn finding(listed: &Listed, model: &Model, outcome: Outcome) -> Finding {
    Finding {
        id: listed.id.clone(),
        source: listed.source.clone(),
        role: listed.role,
        claim: listed.text.clone(),
        definitions: listed.definitions.clone(),
        model: label(model),
        gamma: model.fixed_gamma(&listed.intervals),
        n: if listed.claim.is_asymptotic() {
            Coverage::Large
        } else {
            Coverage::List(listed.sizes.to_string())
        },
        for_all: listed.intervals.iter().map(ToString::to_string).collect(),
        proved: outcome.verdict() == Verdict::Holds
            && (model.is_any()
                || outcome.from.is_some()
                || !listed.intervals.is_empty()
                || region(listed).is_infinite() && !listed.claim.is_asymptotic()),
        verdict: outcome.verdict(),
        expected: listed.role.expected(),
        evidence: outcome.evidence(),
        digits: outcome.digits,
        witness: outcome.witness,
        fails: outcome.fails,
        from: outcome.from,
        routes: outcome.routes,
        conditions: outcome.conditions,
        note: outcome.note,
        contradiction: outcome.is_contradicted,
        params: Params::new(),
    }
}

/// Looks for a small finite model that refutes a claim. Finding none proves nothing.
pub fn search(request: &request::Search, settings: &Settings) -> Result<Search> {
    let (claim, sizes) =
        (Claim::parse(&Place::new("claim", &request.claim))?, or_default(request.n.as_ref())?);
    let request::Search { seed, hypotheses, outcomes, tries, .. } = *request;
    let space = Space {
        sizes: &sizes.values()?,
        seed,
        most: [hypotheses, outcomes],
        data: &request.data,
        tries,
    };
    let report = settings
        .run(|effort| claim::search(&effort.definitions.expand_claim(&claim)?, &space, effort))?;
    let instance = report.instance.map(|(model, at)| Instance { model, at });
    let (verdict, witness, closest) = match report.evidence {
        Some(_) => (Verdict::Refuted, instance, None),
        None => (Verdict::Inconclusive, None, instance),
    };
    Ok(Search {
        claim: request.claim.clone(),
        verdict,
        evidence: report.evidence,
        witness,
        tried: report.tried,
        closest,
    })
}
