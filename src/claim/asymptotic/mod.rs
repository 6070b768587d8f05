//! Claims about large n, by two routes: the series, and extrapolation from finite n.
//!
//! No tolerance enters. Each form is decided from how A, A/B or A - B begins, at whatever scale.

mod judge;

use judge::{Judge, is_apart};
use std::cmp::Ordering;

use rug::Integer;

use super::verdict::{Outcome, Route, Verdict};
use crate::asymptotics::{By, Lead, Tail, eventual_sign, tails};
use crate::engine::{Enclosure, Evidence, Goal, Query, Settings};
use crate::error::{ErrorKind, Remedy, Result};
use crate::formula::{Claim, Expr, Form, Node, Operator};
use crate::model::{Model, Quantity};
use crate::number::{Real, Scalar, bits_for};

pub fn decide(claim: &Claim, model: &Model, settings: &Settings) -> Result<Outcome> {
    let join = |operator| {
        Expr::new(
            Node::Binary(operator, claim.left.clone(), claim.right.clone()),
            claim.left.place().clone(),
        )
    };
    let subject = match claim.form {
        Form::Tends => claim.left.clone(),
        Form::Eventually(_) => join(Operator::Subtract)?,
        _ => join(Operator::Divide)?,
    };
    let query = Query::new(model, &[subject], settings)?;
    let has_target = matches!(claim.form, Form::Tends | Form::Equivalent);
    let digits = if has_target { settings.digits() } else { 6 };
    let targets =
        if claim.form == Form::Tends { Some(target(&claim.right, model, settings)?) } else { None };
    let mut judge = Judge {
        form: claim.form,
        right: claim.right.place().text().into(),
        digits,
        targets,
        sign: None,
        is_array: false,
    };

    let (leads, tails) =
        rayon::join(|| judge.leads(&query), || tails(&query, By::Auto, bits_for(digits + 1)));
    let (leads, tails) = (found(leads)?, found(tails)?);
    if let (Form::Eventually(_), Ok(tails)) = (claim.form, &tails) {
        judge.is_array = tails.axes().next().is_some();
        judge.sign =
            if judge.is_array { None } else { found(eventual_sign(&query))?.unwrap_or(None) };
    }
    let by_series = judge.each(&leads, Judge::by_series)?;
    let by_extrapolation = judge.each(&tails, Judge::by_extrapolation)?;
    let route = |name: &str, outcome: &Outcome| Route {
        route: name.into(),
        verdict: outcome.verdict,
        digits: outcome.digits.map(|digits| digits.to_string()),
        found: outcome.note.clone().unwrap_or_default(),
    };
    let routes = vec![route("series", &by_series), route("extrapolation", &by_extrapolation)];

    // The series may see a difference that lies inside the other route's error. That is no disagreement.
    let is_consistent = match (&leads, &tails) {
        (Ok(leads), Ok(tails)) => {
            !leads.array.zip(&tails.array, contradict)?.values().contains(&true)
        }
        _ => true,
    };
    let outcome = match (by_series.verdict, by_extrapolation.verdict) {
        _ if !is_consistent => {
            Outcome::undecided(Verdict::Inconclusive, "the series and the extrapolation disagree")
        }
        (Verdict::Inconclusive, Verdict::Inconclusive) => by_extrapolation,
        (Verdict::Inconclusive, _) => Outcome { note: None, ..by_extrapolation },
        (Verdict::Holds, Verdict::Refuted) => {
            Outcome::undecided(Verdict::Inconclusive, "the series and the extrapolation disagree")
        }
        // The routes agree with the claim as far as the weaker of them reaches.
        (Verdict::Holds, Verdict::Holds) if by_extrapolation.digits.is_some() => Outcome::holds(
            Evidence::Agrees,
            by_series.digits.into_iter().chain(by_extrapolation.digits).min(),
        ),
        _ => Outcome { note: None, ..by_series },
    };
    Ok(Outcome { routes, ..outcome })
}

/// A route's result, or why it has none. Only bad input and interruption stay errors.
fn found<T>(result: Result<T>) -> Result<std::result::Result<T, String>> {
    match result {
        Err(error) if error.remedy() == Remedy::Skip => {
            Ok(Err(format!("{}, or the right side is zero", error.message())))
        }
        Err(error) if error.kind() == ErrorKind::Limit => Ok(Err(error.message().into())),
        result => result.map(Ok),
    }
}

/// The value of the right side of `->`, which must be the same at every n.
fn target(formula: &Expr, model: &Model, settings: &Settings) -> Result<Enclosure> {
    let varies = |name: &str| {
        model.varies_with_n(name)
            || Quantity::named(name).is_some_and(|quantity| !quantity.is_given())
    };
    let mut query = Query::new(model, std::slice::from_ref(formula), settings)?;
    query.exact = false;
    let must_be_free = "the right side of `->` must be free of n";
    if let Some((name, place)) = formula.names().into_iter().find(|(name, _)| varies(name)) {
        return Err(place.error(format!(
            "{must_be_free}, but `{name}` depends on it; compare the two with `~`"
        )));
    }
    // The given arrays depend on n in some models only, which their values show.
    let goal = Goal::digits(settings.digits() + 10);
    let [early, late] = [1009, 2 * 3 * 4 * 5 * 7 * 11]
        .map(|n| query.refine(&Integer::from(n), goal).map(|mut x| x.remove(0)));
    let (early, late) = (early?, late?);
    let differs = |(a, b): (&Real, &Real)| (a.clone() - b).sign().is_some_and(Ordering::is_ne);
    if early.array.shape() != late.array.shape()
        || early.array.values().iter().zip(late.array.values()).any(differs)
    {
        return Err(formula
            .place()
            .error(format!("{must_be_free}, but on this model it changes with n")));
    }
    Ok(late)
}

/// Whether the extrapolation excludes what the series says.
fn contradict(lead: &Lead, tail: &Tail) -> bool {
    match tail.limit() {
        _ if lead.limit.is_infinite() => tail.vanishes,
        Some(limit) => is_apart(&limit, &lead.limit.ball(limit.prec())),
        None => tail.grows,
    }
}
