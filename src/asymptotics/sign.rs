//! The sign of a formula for all large n, by extrapolation.
//!
//! The sign at the nodes says nothing: `mi - 10` is negative at any n in reach. It takes a leading coefficient.

use std::cmp::Ordering;

use rug::Rational;

use super::monomial::{Monomial, leading};
use super::series::first_term;
use super::{By, Tail, tails};
use crate::engine::{Goal, Query};
use crate::error::{ErrorKind, Result};
use crate::extrapolate::Trend;
use crate::formula::{Expr, Node, Operator};
use crate::number::{Real, Scalar};

/// The relative accuracy of an extrapolated coefficient.
const BITS: u32 = 24;

/// The sign of the query's one formula, if that is a number whose leading term can be found.
pub fn eventual_sign(query: &Query) -> Result<Option<Ordering>> {
    // Only what needs no sum over samples is expanded, so this route owes nothing to the series.
    let given = |part: &Expr| match query.about(part) {
        part if part.has_sums() => Ok(None),
        part => first_term(&part, Goal::digits(30)),
    };
    Ok(leading(query.formula(), &given, &|part| extrapolated(query, part))?
        .and_then(|term| term.coefficient.sign()))
}

fn tail_of(query: &Query, formula: &Expr) -> Result<Option<Tail>> {
    match tails(&query.about(formula), By::Auto, BITS) {
        Ok(tails) => Ok(tails.axes().next().is_none().then(|| tails.array.values()[0].clone())),
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        Err(error) => Err(error),
    }
}

fn extrapolated(query: &Query, formula: &Expr) -> Result<Option<Monomial>> {
    let Some(tail) = tail_of(query, formula)? else { return Ok(None) };
    let coefficient =
        |tail: &Tail| tail.limit().filter(|limit| limit.accurate_bits() > 16.0).map(Real::Ball);
    if let Some(limit) = coefficient(&tail) {
        return Ok(Some(Monomial::new(limit, 0)));
    }
    match (tail.power, &tail.extrapolation.trend) {
        // In a compound formula, a fast decay may hide a slower term of the other sign.
        (Some(f64::NEG_INFINITY), _) => {
            Ok(tail.sign.filter(|_| matches!(formula.node(), Node::Name(_))).map(Monomial::fast))
        }
        (Some(power), _) => {
            let (power, place) =
                (Rational::from(((power * 12.0).round() as i64, 12)), formula.place());
            let n = Expr::new(Node::Name("n".into()), place.clone())?;
            let scale = Expr::new(
                Node::Binary(Operator::Power, n, Expr::number(power.clone(), place.clone())),
                place.clone(),
            )?;
            let scaled =
                Expr::new(Node::Binary(Operator::Divide, formula.clone(), scale), place.clone())?;
            Ok(tail_of(query, &scaled)?
                .as_ref()
                .and_then(coefficient)
                .map(|limit| Monomial::new(limit, power)))
        }
        (_, Trend::Diverges { growth: Some(growth) })
            if growth.trim_start_matches('-') == "log(n)" =>
        {
            Ok(tail.sign.map(Monomial::logarithmic))
        }
        _ => Ok(None),
    }
}
