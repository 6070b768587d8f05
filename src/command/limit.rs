//! `limit`: what a formula tends to as n grows.

use num_traits::Zero;

use super::request::{self, By};
use super::result::{Convergence, Correction, Entry, Limit, Limits};
use super::{Settings, closed_form, for_each_model, general};
use crate::asymptotics::{Divergence, Outcome, Route, limits};
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Known};
use crate::extrapolate::{Fitting, Infinity, guess};
use crate::family::{Model, Params};
use crate::number::expansion::Term;
use crate::number::{Decimal, Real, bits_for};
use crate::query::{Effort, Query};

/// A correction is for orientation, and `series` gives more digits.
pub(super) const CORRECTION_DIGITS: u32 = 12;

/// The limit of a formula as n grows: one for each model of the sweep, and each entry of an array.
pub fn limit(model: &Model, request: &request::Limit, settings: &Settings) -> Result<Limits> {
    let is_general = model.is_any() || !request.symbolic.is_empty();
    if is_general && !matches!(request.by, By::Auto | By::Series) {
        return Err(Error::input("a limit as a formula comes from the series; leave out `--by`"));
    }

    let limits = settings.run(|effort| {
        for_each_model(
            (model, &request.set, &request.symbolic),
            &request.formula,
            1.0,
            effort,
            |query| match is_general {
                true => general::limits(query, &request.symbolic, effort),
                false => limits_of(query, request.by, effort),
            },
        )
    })?;
    Ok(Limits { model: model.name().into(), quantity: request.formula.clone(), limits })
}

pub(super) fn limits_of(query: &Query, by: By, effort: &Effort) -> Result<Vec<Limit>> {
    let along = |route| by_route(query, route, effort);
    let found = match by {
        By::Series => along(Route::Series),
        By::Richardson => along(Route::Extrapolation(Fitting::Richardson)),
        By::LeastSquares => along(Route::Extrapolation(Fitting::LeastSquares)),
        By::Auto if query.question.needs.is_empty() => along(Route::Series),
        By::Auto => completed(along(Route::Series), || along(Route::Extrapolation(Fitting::Both))),
    };
    let found = match found {
        Err(error) if error.is_refusal() && by != By::Series => {
            vec![Limit::undetermined(error.message())]
        }
        found => found?,
    };
    Ok(found
        .into_iter()
        .map(|limit| Limit { params: query.model.params().clone(), note: query.caveat(), ..limit })
        .collect())
}

/// What the series decides, and estimates for the rest.
fn completed(
    series: Result<Vec<Limit>>,
    estimate: impl FnOnce() -> Result<Vec<Limit>>,
) -> Result<Vec<Limit>> {
    let is_open = |limit: &Limit| limit.verdict == Convergence::Undetermined;
    let mut found = match series {
        Err(error) if error.is_refusal() => return estimate(),
        Ok(found) if found.iter().any(is_open) => found,
        decided => return decided,
    };
    let estimates =
        estimate().or_else(|error| if error.is_refusal() { Ok(Vec::new()) } else { Err(error) })?;
    for (limit, estimate) in found.iter_mut().zip(estimates) {
        if is_open(limit) && !is_open(&estimate) && limit.entry == estimate.entry {
            *limit = estimate;
        }
    }
    Ok(found)
}

fn by_route(query: &Query, route: Route, effort: &Effort) -> Result<Vec<Limit>> {
    let found = limits(query, route, effort.digits, &effort.budget)?.map(|(shape, outcomes)| {
        Vec::from_iter(
            outcomes.into_iter().map(|(index, outcome)| (Entry::of(&shape, index), outcome)),
        )
    });
    Ok(found.each().map(|found| Limit::stated(&found, effort.digits)).collect())
}

impl Limit {
    pub(super) fn bare(verdict: Convergence) -> Self {
        Self {
            verdict,
            value: None,
            error: None,
            evidence: Evidence::Estimated,
            method: "none".into(),
            exact: None,
            formula: None,
            context: Default::default(),
            guess: None,
            growth: None,
            tends_to: None,
            advice: None,
            note: None,
            corrections: Vec::new(),
            entry: Entry::default(),
            params: Params::new(),
        }
    }

    pub(super) fn undetermined(advice: &str) -> Self {
        Self { advice: Some(advice.into()), ..Self::bare(Convergence::Undetermined) }
    }

    pub(super) fn converging(Decimal { value, radius }: Decimal) -> Self {
        Self { value: Some(value), error: Some(radius), ..Self::bare(Convergence::Converges) }
    }

    fn stated(found: &Known<(Entry, Outcome)>, digits: u32) -> Self {
        let is_estimated = found.is_estimated();
        let stated = found.state(|(entry, outcome)| {
            let (limit, evidence) = match outcome {
                Outcome::Converges(value, terms) => (
                    Self::tending_to(value, terms, is_estimated, digits),
                    Evidence::of_number(value.is_exact()),
                ),
                Outcome::Diverges(divergence) => (Self::diverging(divergence), Evidence::Certified),
                Outcome::Undetermined(reason) => (Self::undetermined(reason), Evidence::Estimated),
            };
            (Self { entry: entry.clone(), ..limit }, evidence)
        });
        let (evidence, method) = (stated.evidence(), stated.method().into());
        let limit = stated.into_value();
        Self {
            evidence,
            method,
            exact: limit.exact.filter(|_| evidence == Evidence::Exact),
            ..limit
        }
    }

    fn tending_to(value: &Real, terms: &[Term], is_estimated: bool, digits: u32) -> Self {
        let printed = |x: &Real, digits| match is_estimated && !x.is_exact() {
            true => Decimal::estimate(&x.ball(bits_for(digits)), digits),
            false => Decimal::of(x, digits),
        };
        let correction = |term: &Term| {
            let Decimal { value, radius } =
                printed(&term.coefficient, CORRECTION_DIGITS.min(digits));
            Correction { term: term.scale.formula(CORRECTION_DIGITS), value, error: radius }
        };
        Self {
            exact: closed_form(value, true),
            guess: is_estimated
                .then(|| closed_form(value, false).or_else(|| guess(value)))
                .filter(|_| !value.is_zero())
                .flatten(),
            corrections: terms.iter().map(correction).collect(),
            ..Self::converging(printed(value, digits))
        }
    }

    fn diverging(divergence: &Divergence) -> Self {
        let (tends_to, growth) = match divergence {
            Divergence::ToInfinity(sign, scale) => {
                let infinity = Infinity::of_sign(sign.is_lt());
                let size =
                    scale.as_ref().map_or("inf".into(), |scale| scale.formula(CORRECTION_DIGITS));
                (Some(infinity), infinity.signed(&size))
            }
            Divergence::Cycle(period) => (None, format!("a cycle of period {period}")),
        };
        Self { tends_to, growth: Some(growth), ..Self::bare(Convergence::Diverges) }
    }
}
