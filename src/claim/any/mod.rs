//! Claims about every model: they hold if two polynomials in moments are the same, and fail on a small model if not.

mod judge;
mod small_models;

use super::large::require_free_of_n;
use super::verdict::{Outcome, Ruling, Verdict};
use crate::asymptotics::general;
use crate::error::{Cause, Place, Result};
use crate::evidence::{Evidence, Stated};
use crate::family::Model;
use crate::formula::{Claim, Expr, Form, Formula};
use crate::number::Order;
use crate::query::{Assumption, Effort, Query};
use crate::region::Region;
use judge::{Doubt, Finding, judge};

/// Small models to try a claim on.
const TRIES: usize = 70;
/// For a claim about large n, where the series tell nothing. A true one is pursued at length on each.
const BLIND_TRIES: usize = 4;
/// Those to choose them from, where the series tell which will do.
const SCREENED: usize = 700;

pub fn decide(
    claim: &Claim,
    model: &Model,
    assumptions: &[Assumption],
    region: Region,
    effort: &Effort,
) -> Result<Outcome> {
    if let Some(interval) = region.intervals.first() {
        return Err(interval
            .place
            .error("on `any`, a claim is about every gamma already, and takes no interval"));
    }
    Assumption::check_all(assumptions, model, "the claim")?;
    let query = Query::new(model, &[claim.left.clone(), claim.right.clone()], effort)?;
    if claim.form == Form::Tends {
        require_free_of_n(&query.question.formulas[1], model)?;
    }
    let mut corners =
        query.question.formulas.iter().flat_map(Formula::parts).filter(|part| part.is_kink());
    let has_corner = corners.any(|part| require_free_of_n(part, model).is_err());
    let found =
        general::derive(&query, &[], &effort.budget, |all| judge(claim.form, has_corner, &all[0]));
    let doubt = match found.map(|found| found.state(|finding| (finding.clone(), Evidence::Exact))) {
        Err(error) if error.is_refusal() => {
            Doubt { reason: error.message().into(), obstacle: Vec::new() }
        }
        Err(error) => return Err(error),
        Ok(found) => match found.value().clone() {
            Finding::Open(doubt) => doubt,
            Finding::Holds(conditions) => {
                let mut outcome = Outcome::of(found.map(|_| (Ruling::Holds(None), None)));
                outcome.conditions = conditions;
                return Ok(outcome);
            }
        },
    };
    let count = match (doubt.obstacle.is_empty(), matches!(claim.form, Form::At(_))) {
        (false, _) => SCREENED,
        (true, true) => TRIES,
        (true, false) => BLIND_TRIES,
    };
    let found = counterexample(&doubt, model, count, effort, |small| {
        super::decide(claim, small, assumptions, region, effort)
    })?;
    let none = || {
        Outcome::inconclusive(format!(
            "{}; and no small model that was tried refutes it",
            doubt.reason
        ))
    };
    Ok(found.unwrap_or_else(none))
}

/// The outcome on the first of `count` small models on which the usual routes refute the claim, if that is certain.
///
/// Those routes may take terms that cancel for zero. The moments prove that they are.
fn counterexample(
    doubt: &Doubt,
    any: &Model,
    count: usize,
    effort: &Effort,
    decide: impl Fn(&Model) -> Result<Outcome>,
) -> Result<Option<Outcome>> {
    let (is_screened, mut tried) = (!doubt.obstacle.is_empty(), 0);
    for text in small_models::texts(count, any.params()) {
        effort.budget.check_clock()?;
        let model = Model::parse(&text)?;
        let proof = is_screened.then(|| fails_on(&model, doubt, effort).ok()).flatten();
        if tried == TRIES || is_screened && !proof.as_ref().is_some_and(|fails| *fails.value()) {
            continue;
        }
        tried += 1;
        let mut outcome = match decide(&model) {
            Err(error) if error.cause() == Cause::Undefined => continue,
            outcome => outcome?,
        };
        let Some(mut witness) =
            outcome.witness.take().filter(|_| outcome.verdict() == Verdict::Refuted)
        else {
            continue;
        };
        witness.model = Some(text);
        if let Some(proof) = proof {
            let mut proved =
                Outcome::of(proof.map(|_| (Ruling::Fails(witness), Some(doubt.reason.clone()))));
            proved.routes = outcome.routes;
            return Ok(Some(proved));
        }
        if outcome.evidence() <= Some(Evidence::Certified) {
            (outcome.witness, outcome.fails) = (Some(witness), None);
            return Ok(Some(outcome));
        }
    }
    Ok(None)
}

/// Whether the obstacle is certainly met on this model.
fn fails_on(model: &Model, doubt: &Doubt, effort: &Effort) -> Result<Stated<bool>> {
    let parsed =
        doubt.obstacle.iter().map(|(formula, _)| Expr::parse(&Place::new("formula", formula)));
    let query = Query::new(model, &parsed.collect::<Result<Vec<_>>>()?, effort)?;
    let found =
        query.enclose(&1.into(), &query.first_pass(query.goal(effort.digits), &effort.budget))?;
    Ok(found.state(|answers| {
        let signs = answers.iter().map(|answer| answer.array.values()[0].sign());
        let is_met = signs.zip(&doubt.obstacle).all(|(sign, (_, harmless))| {
            sign.is_some_and(|sign| sign.is_ne() && !harmless.allows(sign))
        });
        (is_met, Evidence::Certified)
    }))
}
