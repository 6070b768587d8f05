//! The terms of a formula's expansion, to the accuracy asked for.

use std::ops::RangeInclusive;

use num_traits::Zero;

use super::monomial::{Monomial, leading};
use crate::engine::{Enclosure, Goal, Query};
use crate::error::{ErrorKind, Result};
use crate::number::{Real, Scalar, Series};

/// The query's one formula through 1/n^`order`. Each coefficient meets the goal, or holds zero at its cap.
pub fn coefficients(query: &Query, order: i64, goal: Goal) -> Result<Enclosure<Series>> {
    refined(query, order, goal, |series| series.decay()..=order)
}

fn refined(
    query: &Query,
    order: i64,
    goal: Goal,
    powers: impl Fn(&Series) -> RangeInclusive<i64>,
) -> Result<Enclosure<Series>> {
    let mut bits = goal.first();
    loop {
        let expansion = match query.expand(order, bits) {
            Ok(mut expansions) => expansions.remove(0),
            Err(error) => {
                bits = goal.recover(error, bits)?;
                continue;
            }
        };
        let terms: Vec<Real> = expansion
            .array
            .values()
            .iter()
            .flat_map(|x| powers(x).map(|power| x.coefficient(power)))
            .collect();
        match goal.next(&terms, bits)? {
            Some(next) => bits = next,
            None => return Ok(expansion),
        }
    }
}

/// How a formula begins.
#[derive(Clone, Debug)]
pub struct Lead {
    /// The first term that is certainly there; `None` if there is none up to the order looked at.
    pub term: Option<Monomial>,
    /// Whether an earlier coefficient only agrees with zero, at the precision cap.
    pub is_agreement: bool,
    /// The limit, which may be infinite.
    pub limit: Real,
}

/// A formula whose series has no term up to this power of 1/n is not looked into further.
pub const DEEPEST_ORDER: i64 = 6;

/// The first term of each entry, looking as far as 1/n^`order`. A number with no series may still have parts that do.
pub fn leading_terms(query: &Query, order: i64, goal: Goal) -> Result<Enclosure<Lead>> {
    let refusal = match by_series(query, order, goal) {
        Err(error) if error.kind() == ErrorKind::Limit => error,
        found => return found,
    };
    let finer = Goal { bits: goal.bits + 32, ..goal };
    let found =
        leading(query.formula(), &|part| first_term(&query.about(part), finer), &|_| Ok(None))?;
    let term = found
        .filter(|term| term.coefficient.accurate_bits() >= f64::from(goal.bits))
        .ok_or(refusal)?;
    Ok(Enclosure::number(
        Lead { is_agreement: term.is_agreement, limit: term.limit(), term: Some(term) },
        "series",
    ))
}

/// The first term of a formula that is a number and has a series.
pub fn first_term(query: &Query, goal: Goal) -> Result<Option<Monomial>> {
    for order in (0..=DEEPEST_ORDER).step_by(2) {
        match by_series(query, order, goal) {
            Ok(leads) if leads.axes().next().is_some() => break,
            Ok(leads) if leads.array.values()[0].term.is_none() => {}
            Ok(leads) => {
                return Ok(leads.array.values()[0]
                    .term
                    .clone()
                    .filter(|term| !term.coefficient.is_infinite()));
            }
            Err(error) if error.kind() == ErrorKind::Limit => break,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

fn by_series(query: &Query, order: i64, goal: Goal) -> Result<Enclosure<Lead>> {
    let first = |x: &Series| {
        (x.decay()..=order)
            .find(|&power| x.coefficient(power).sign().is_some_and(|sign| sign.is_ne()))
    };
    let expansion = refined(query, order, goal, |x| x.decay()..=first(x).unwrap_or(order))?;
    Ok(expansion.map(|x| {
        let is_agreement = (x.decay()..=first(x).unwrap_or(order))
            .any(|power| x.coefficient(power).sign().is_none());
        let mut term = first(x)
            .or(x.is_zero().then_some(0))
            .map(|power| Monomial::new(x.coefficient(power), -power));
        term.iter_mut().for_each(|term| term.is_agreement = is_agreement);
        let limit = term
            .as_ref()
            .filter(|term| term.size().is_gt())
            .map_or_else(|| x.coefficient(0), Monomial::limit);
        Lead { term, is_agreement, limit }
    }))
}
