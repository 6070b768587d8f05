//! The terms of a formula's expansion, to the accuracy asked for.

use std::ops::RangeInclusive;

use num_traits::Zero;

use crate::engine::{Enclosure, Goal, Query};
use crate::error::Result;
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

/// How an expansion begins.
#[derive(Clone, Debug)]
pub struct Lead {
    /// The first term that is certainly there, as a power of 1/n and its coefficient.
    pub term: Option<(i64, Real)>,
    /// Whether an earlier coefficient only agrees with zero, at the precision cap.
    pub is_agreement: bool,
    /// The constant term.
    pub constant: Real,
    /// Whether the whole series is exactly zero.
    pub is_zero: bool,
}

/// The first term of each entry, looking as far as 1/n^`order`.
pub fn leading_terms(query: &Query, order: i64, goal: Goal) -> Result<Enclosure<Lead>> {
    let first = |x: &Series| {
        (x.decay()..=order).find(|&power| x.coefficient(power).sign().is_some_and(|sign| sign.is_ne()))
    };
    let expansion = refined(query, order, goal, |x| x.decay()..=first(x).unwrap_or(order))?;
    Ok(expansion.map(|x| Lead {
        term: first(x).map(|power| (power, x.coefficient(power))),
        is_agreement: (x.decay()..=first(x).unwrap_or(order))
            .any(|power| x.coefficient(power).sign().is_none()),
        constant: x.coefficient(0),
        is_zero: x.is_zero(),
    }))
}
