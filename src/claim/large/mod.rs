//! Claims about large n, by two routes: the series, and extrapolation from finite n.
//!
//! No tolerance enters. Each form is decided from how A, A/B or A - B begins, at whatever scale.

mod judge;

use super::verdict::{Outcome, Route, RouteName, Verdict};
use crate::asymptotics::{self, Along, Want, is_apart, pursue};
use crate::budget::Budget;
use crate::error::{Cause, Error, Result};
use crate::evidence::Known;
use crate::extrapolate::Fitting;
use crate::family::Model;
use crate::formula::{Claim, Form, Formula};
use crate::measure::{Recipe, Reduction, Symbol};
use crate::number::expansion::Tendency;
use crate::precision::Pass;
use crate::query::{Assumption, Effort, Query};
use judge::{Judge, Judgement};

/// Enough for the coefficient that shows an order or a sign.
const DIGITS_OF_AN_ORDER: u32 = 6;
/// Once the series has decided, the second route is only a check, and gets no more than these.
const CHECKING_SECONDS: f64 = 4.0;
const CHECKING_PASSES: u32 = 3;

/// What one route found: the judgement on the whole claim, and where each entry's subject goes.
type Judged = (Judgement, Vec<Option<Tendency>>);
type Found = Known<Judged>;

pub fn decide(
    claim: &Claim,
    model: &Model,
    assumptions: &[Assumption],
    effort: &Effort,
) -> Result<Outcome> {
    Assumption::check_all(assumptions, model, "the claim")?;
    let query = Query::new(model, &[claim.left.clone(), claim.right.clone()], effort)?
        .assuming(assumptions)?;
    if claim.form == Form::Tends {
        require_free_of_n(&query.question.formulas[1], model)?;
    }
    let digits = if matches!(claim.form, Form::Tends | Form::Equivalent) {
        effort.digits
    } else {
        DIGITS_OF_AN_ORDER
    };
    let by = |route, budget: &Budget, is_check| {
        by_route(&query, &Judge { claim, digits, route }, budget, is_check)
    };

    let series = by(asymptotics::Route::Series, &effort.budget, false);
    let by_series = outcome(&series)?;
    let is_decided = by_series.verdict() != Verdict::Inconclusive;
    let budget =
        if is_decided { effort.budget.at_most(CHECKING_SECONDS) } else { effort.budget.clone() };
    let estimate =
        (series.is_err() || query.question.needs.has_sums() || query.question.needs.has_samples())
            .then(|| by(asymptotics::Route::Extrapolation(Fitting::Both), &budget, is_decided));
    let by_extrapolation = match &estimate {
        None => Outcome::not_applicable("there is no quantity to extrapolate"),
        Some(Err(error)) if is_decided && error.cause() == Cause::OutOfTime => {
            Outcome::inconclusive(error.message())
        }
        Some(estimate) => outcome(estimate)?,
    };
    // An agreement to some digits leaves room for a refutation past them.
    let is_opposed = (by_series.verdict(), by_series.digits, by_extrapolation.verdict())
        == (Verdict::Holds, None, Verdict::Refuted);
    let both = series
        .ok()
        .zip(estimate.and_then(Result::ok))
        .map(|(series, estimate)| series.zip(estimate));
    let are_apart = |both: Known<(Judged, Judged)>| {
        both.read(|((_, own), (_, other))| own.iter().zip(other).any(contradict))
    };
    let is_contradicted = is_opposed || both.is_some_and(are_apart);
    Ok(combined(by_series, by_extrapolation, is_contradicted))
}

fn by_route(query: &Query, judge: &Judge, budget: &Budget, is_check: bool) -> Result<Found> {
    let conclude = |all: &[Along], pass: &Pass| {
        if is_check && pass.earlier + 1 >= CHECKING_PASSES {
            pass.exhaust("the series has decided");
        }
        let (mut whole, mut tendencies) = (None::<Judgement>, Vec::new());
        for along in all {
            let pairs = along.answers[0]
                .zip(&along.answers[1], |left, right| judge.of(left, right, pass))?;
            for (index, found) in pairs.array.entries() {
                let (judgement, tendency) = found.clone()?;
                whole = whole
                    .into_iter()
                    .chain([judgement.located(pairs.index(index), along.residue)])
                    .reduce(Judgement::and);
                tendencies.extend((along.residue.remainder == 0).then_some(tendency));
            }
        }
        let whole = whole.expect("an array has an entry");
        let want: Want = whole.want;
        Ok(((whole, tendencies), want))
    };
    Ok(pursue(query, judge.route, judge.digits + 1, budget, conclude)?.found)
}

/// Only bad input and the end of the time stay errors.
fn outcome(found: &Result<Found>) -> Result<Outcome> {
    match found {
        Ok(found) => Ok(Outcome::of(found.state(|(judgement, _)| judgement.stated()))),
        Err(error) if error.is_refusal() || error.cause() == Cause::Undefined => {
            Ok(Outcome::inconclusive(error.message()))
        }
        Err(error) => Err(error.clone()),
    }
}

/// Whether the extrapolation excludes what the series says. A difference inside its error does not.
fn contradict((series, estimate): (&Option<Tendency>, &Option<Tendency>)) -> bool {
    match series.as_ref().zip(estimate.as_ref()) {
        Some((Tendency::To(limit), Tendency::To(estimate))) => is_apart(estimate, limit),
        Some((Tendency::Infinity(own, _), Tendency::Infinity(other, _))) => own != other,
        Some((Tendency::To(_), Tendency::Infinity(..))) => true,
        Some(_) | None => false,
    }
}

fn combined(by_series: Outcome, by_extrapolation: Outcome, is_contradicted: bool) -> Outcome {
    let route = |route: RouteName, outcome: &Outcome| Route {
        route,
        verdict: outcome.verdict(),
        digits: outcome.digits,
        found: outcome.note.clone().unwrap_or_default(),
    };
    let routes = vec![
        route(RouteName::Series, &by_series),
        route(RouteName::Extrapolation, &by_extrapolation),
    ];
    let mut outcome =
        match (by_series.verdict(), by_extrapolation.verdict(), by_extrapolation.digits) {
            (Verdict::Inconclusive, Verdict::NotApplicable, _) => by_series,
            (Verdict::Inconclusive, ..) => by_extrapolation,
            // The routes agree with the claim as far as the weaker of them reaches.
            (Verdict::Holds, Verdict::Holds, Some(digits)) if !is_contradicted => {
                by_series.agreeing_to(digits)
            }
            _ => by_series,
        };
    let contradiction = "the extrapolation contradicts the series, which is certified and stands; one of them has a fault";
    outcome.note = match outcome.verdict() {
        _ if is_contradicted => Some(contradiction.into()),
        Verdict::Inconclusive => outcome.note,
        Verdict::Holds | Verdict::Refuted | Verdict::NotApplicable => None,
    };
    (outcome.routes, outcome.is_contradicted) = (routes, is_contradicted);
    outcome
}

/// What the model gives may depend on n too, which its expansion then shows.
pub fn require_free_of_n(formula: &Formula<Symbol>, model: &Model) -> Result<()> {
    let varies = |part: &&Formula<Symbol>| match part.as_symbol() {
        Some(Symbol::Name(name)) => model.parameters.name_varies(*name),
        Some(Symbol::Quantity(quantity)) => !matches!(quantity.about().recipe, Recipe::Given(_)),
        Some(Symbol::Sample(_) | Symbol::OverSamples(_) | Symbol::Subset) => true,
        Some(Symbol::Reduction(reduction, _)) => *reduction == Reduction::MarginalMean,
        Some(Symbol::Variant(_) | Symbol::Moment(_) | Symbol::Guarded(_)) | None => false,
    };
    match formula.parts().find(varies).map(Formula::place) {
        Some(place) => Err(not_free_of_n(&format!("`{}` depends on it", place.text())).at(place)),
        None => Ok(()),
    }
}

fn not_free_of_n(why: &str) -> Error {
    Error::input(format!(
        "the right side of `->` must be free of n, but {why}; compare the two with `~`"
    ))
}
