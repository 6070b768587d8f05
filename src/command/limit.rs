//! `limit` and `series`: a formula as n grows.

use rug::Float;

use super::{
    Convergence, Correction, Entry, Expansion, Limit, SeriesTerm, closed_form, parse_formula,
};
use crate::asymptotics::{By, Lead, coefficients, leading_terms, tails};
use crate::engine::{Enclosure, Evidence, Goal, Query, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::extrapolate::{Extrapolation, Trend};
use crate::limits;
use crate::model::Model;
use crate::number::{Ball, Decimal, Magnitude, Scalar, bits_for};

/// The limit of `formula` as n grows: one for a number, and one for each entry of an array.
pub fn limit(model: &Model, formula: &str, by: By, settings: &Settings) -> Result<Vec<Limit>> {
    settings.run(|| limits(&Query::new(model, &[parse_formula(formula)?], settings)?, by))
}

pub(super) fn limits(query: &Query, by: By) -> Result<Vec<Limit>> {
    fn located<T>(found: &Enclosure<T>, limit: impl Fn(&T) -> Limit) -> Vec<Limit> {
        found
            .array
            .entries()
            .map(|(index, x)| Limit { entry: Entry::of(found, index), ..limit(x) })
            .collect()
    }
    let digits = query.settings.digits();
    if matches!(by, By::Auto | By::Series) {
        match leading_terms(query, 0, Goal::digits(digits)) {
            Ok(leads) => return Ok(located(&leads, |lead| Limit::from_series(lead, digits))),
            Err(error) if by == By::Series || error.kind() != ErrorKind::Limit => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    Ok(located(&tails(query, by, bits_for(digits + 1))?, |tail| {
        Limit::from_extrapolation(&tail.extrapolation, Some(digits))
    }))
}

impl Limit {
    pub(super) fn undetermined(advice: &str) -> Self {
        Self {
            verdict: Convergence::Undetermined,
            value: None,
            error: None,
            evidence: Evidence::Estimated,
            method: "none".into(),
            exact: None,
            guess: None,
            growth: None,
            advice: Some(advice.into()),
            corrections: Vec::new(),
            entry: Entry::default(),
        }
    }

    fn from_series(lead: &Lead, digits: u32) -> Self {
        let base = Self { method: "series".into(), advice: None, ..Self::undetermined("") };
        match &lead.term {
            Some(term) if lead.limit.is_infinite() => {
                let sign = if lead.limit.approximate() < 0.0 { "-" } else { "" };
                let size = if term.size().is_gt() { term.scale() } else { "inf".into() };
                let evidence =
                    if lead.is_agreement { Evidence::Agrees } else { Evidence::Certified };
                Self {
                    verdict: Convergence::Diverges,
                    growth: Some(format!("{sign}{size}")),
                    evidence,
                    ..base
                }
            }
            _ => {
                let Decimal { value, radius } = Decimal::of(&lead.limit, digits);
                let certain =
                    if lead.limit.is_exact() { Evidence::Exact } else { Evidence::Certified };
                Self {
                    verdict: Convergence::Converges,
                    value: Some(value),
                    error: Some(radius),
                    evidence: if lead.is_agreement { Evidence::Agrees } else { certain },
                    exact: closed_form(&lead.limit, true).filter(|_| !lead.is_agreement),
                    ..base
                }
            }
        }
    }

    /// With as many digits as the error supports, and no more than `digits`.
    pub(super) fn from_extrapolation(found: &Extrapolation, digits: Option<u32>) -> Self {
        let printed = |value: &Float, error: &Float, most: u32| {
            // An exact sequence leaves no error to count the digits by.
            let most = if error.is_zero() { most.min(digits.unwrap_or(20)) } else { most };
            Decimal::estimate(
                &Ball::new(value, value.prec()).widened(Magnitude::above(error)),
                most,
            )
        };
        let correction = |fit: &crate::extrapolate::Correction| {
            let Decimal { value, radius } = printed(&fit.value, &fit.error, 12);
            Correction { term: fit.term.clone(), value, error: radius }
        };
        let corrections = found.corrections.iter().map(correction).collect();
        let base = Self {
            method: found.method.clone(),
            advice: None,
            guess: found.closed_form.clone(),
            corrections,
            ..Self::undetermined("")
        };
        match &found.trend {
            Trend::Converges { value, error } => {
                let Decimal { value, radius } =
                    printed(value, error, digits.unwrap_or(limits::DIGITS));
                Self {
                    verdict: Convergence::Converges,
                    value: Some(value),
                    error: Some(radius),
                    ..base
                }
            }
            Trend::Diverges { growth } => {
                Self { verdict: Convergence::Diverges, growth: growth.clone(), ..base }
            }
            Trend::Undetermined { advice } => Self { advice: Some(advice.clone()), ..base },
        }
    }
}

/// The expansion of `formula` in 1/n, up to and including 1/n^`order`.
pub fn series(model: &Model, formula: &str, order: u32, settings: &Settings) -> Result<Expansion> {
    if order > limits::SERIES_ORDER {
        return Err(Error::limit(format!(
            "a series may have an order of at most {}",
            limits::SERIES_ORDER
        )));
    }
    let (digits, last) = (settings.digits(), i64::from(order));
    let found = settings.run(|| {
        coefficients(
            &Query::new(model, &[parse_formula(formula)?], settings)?,
            last,
            Goal::digits(digits),
        )
    })?;
    let mut terms = Vec::new();
    for (index, series) in found.array.entries() {
        for power in series.decay().min(last)..=last {
            let coefficient = series.coefficient(power);
            if settings.exact && !coefficient.is_exact() {
                return Err(Error::limit(
                    "this cannot be done exactly: the coefficients are rational only where the limiting posterior is",
                ));
            }
            let Decimal { value, radius } = Decimal::of(&coefficient, digits);
            terms.push(SeriesTerm {
                power: power.to_string(),
                value,
                radius,
                exact: closed_form(&coefficient, true),
                entry: Entry::of(&found, index),
            });
        }
    }
    Ok(Expansion { quantity: formula.into(), order: order.to_string(), terms })
}
