//! `maximize` and `minimize`: the supremum or the infimum of a formula.

use rug::Float;
use rug::float::Round;

use super::result::{Extreme, Location, Optima, Optimum};
use super::{Settings, in_parallel, parse_formula, request};
use crate::error::{Error, Result};
use crate::family::Model;
use crate::formula::Expr;
use crate::measure::Answer;
use crate::number::{Ball, Decimal, Envelope, Real, bits_for, rounded_text};
use crate::query::{Effort, Query};
use crate::region::{Bounds, Encloser, Region, Supremum, supremum};

/// The supremum of a formula over some n and intervals, for each model of the sweep.
pub fn maximize(model: &Model, request: &request::Optimize, settings: &Settings) -> Result<Optima> {
    optimize(Extreme::Maximum, model, request, settings)
}

/// The infimum, likewise.
pub fn minimize(model: &Model, request: &request::Optimize, settings: &Settings) -> Result<Optima> {
    optimize(Extreme::Minimum, model, request, settings)
}

fn optimize(
    extreme: Extreme,
    model: &Model,
    request: &request::Optimize,
    settings: &Settings,
) -> Result<Optima> {
    if settings.exact {
        return Err(Error::limit(
            "this cannot be done exactly: an optimum is found only to some digits",
        ));
    }
    let optima = settings.run(|effort| {
        let formula = parse_formula(&request.formula, effort)?;
        let models = model.sweep_for(&request.set, &[&formula])?;
        in_parallel(&models, |model| Ok(vec![optimum(extreme, model, &formula, request, effort)?]))
    })?;
    Ok(Optima { optima })
}

fn optimum(
    extreme: Extreme,
    model: &Model,
    formula: &Expr,
    request: &request::Optimize,
    effort: &Effort,
) -> Result<Optimum> {
    let region = Region { runs: &request.n.runs, intervals: &request.over };
    let declared = region.model(model, &[formula])?;
    let subject = |answers: &[Answer<Envelope>], _: &Envelope| match answers[0].array.values() {
        [x] if extreme == Extreme::Maximum => Ok(Bounds::of_value(x)),
        [x] => Ok(Bounds::of_value(&-x.clone())),
        _ => Err(formula
            .place()
            .error("this is an array; make it a number, as with `max_w` or `sum_z`")),
    };
    let query = Query::new(&declared, std::slice::from_ref(formula), effort)?;
    let bits = bits_for(effort.digits) + 1;
    let found =
        supremum(&Encloser { query, region, subject: &subject, bits, budget: &effort.budget })?;
    let value = enclosure(&found).ok_or_else(|| {
        Error::limit(format!(
            "the {extreme} cannot be bounded: {}",
            found.shortfall.clone().unwrap_or_default()
        ))
    })?;
    let Decimal { value, radius } =
        Decimal::of(&if extreme == Extreme::Maximum { value } else { -value }, effort.digits);
    let bound = match extreme {
        _ if found.upper.is_infinite() => value.clone(),
        Extreme::Maximum => rounded_text(&found.upper, effort.digits, Round::Up),
        Extreme::Minimum => rounded_text(&-found.upper.clone(), effort.digits, Round::Down),
    };
    Ok(Optimum {
        extreme,
        model: model.name().into(),
        gamma: model.fixed_gamma(&request.over),
        quantity: request.formula.clone(),
        n: request.n.to_string(),
        over: request.over.iter().map(ToString::to_string).collect(),
        value,
        radius,
        bound,
        evidence: found.evidence,
        at: Location { n: found.n, params: region.values(&found.point) },
        note: found.shortfall,
        params: model.params().clone(),
    })
}

fn enclosure(Supremum { lower, upper, .. }: &Supremum) -> Option<Real> {
    match lower.is_finite() && upper.is_finite() {
        true => {
            let prec = lower.prec().max(upper.prec()) + 8;
            Some(Real::Ball(Ball::between(
                &Float::with_val(prec, lower),
                &Float::with_val(prec, upper),
            )))
        }
        false => (lower == upper).then(|| lower.cmp0().map(Real::Infinite)).flatten(),
    }
}
