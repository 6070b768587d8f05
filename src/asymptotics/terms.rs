//! The terms of a formula's certified expansion, up to a power of 1/n.

use std::cmp::Ordering;

use super::{Along, Route, Want, entries, explained, pursue};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::evidence::Known;
use crate::measure::Answer;
use crate::number::expansion::{Monomial, Obstacle, Residue, Resolved, Rest, Term};
use crate::number::{Expansion, Order, Real};
use crate::precision::{Pass, worse};
use crate::query::Query;

/// One entry of a formula, along one residue of n or along all.
#[derive(Clone, Debug)]
pub struct Listing {
    pub index: [usize; 3],
    pub residue: Residue,
    /// The exponential that all the terms share.
    pub factor: Monomial,
    pub terms: Vec<Term>,
    /// The order of what the terms leave, if that is above the power asked for, or is all that is known.
    pub rest: Option<Rest>,
    /// The last whole power of 1/n that the terms cover.
    pub order: i64,
}

/// The query's one formula through 1/n^`order`, with an array that has its axes.
pub fn listings(
    query: &Query,
    order: i64,
    digits: u32,
    budget: &Budget,
) -> Result<Known<(Answer<()>, Vec<Listing>)>> {
    let pursued = pursue(query, Route::Series, digits, budget, |all: &[Along], pass| {
        let (mut found, mut want) = (Vec::new(), Want::default());
        for (index, expansions) in entries(all) {
            let mut own = Vec::new();
            for (x, along) in expansions.into_iter().zip(all) {
                let listed = listed(x, order, pass).map(|(listing, more)| {
                    (Listing { index, residue: along.residue, ..listing }, more)
                });
                want =
                    want.and(listed.as_ref().map_or_else(
                        |obstacle| Want::past(*obstacle, None, pass),
                        |(_, more)| *more,
                    ));
                own.push(listed.map(|(listing, _)| listing));
            }
            found.push(own.into_iter().collect::<Resolved<Vec<_>>>().map(merged));
        }
        let shape = all[0].answers[0].with(all[0].answers[0].array.map(|_| ()));
        Ok(((shape, found.into_iter().collect::<Resolved<Vec<_>>>()), want))
    })?;
    pursued.found.try_map(|(shape, found)| {
        let none = |obstacle| {
            Error::limit(format!("there is no expansion to compute: {}", explained(obstacle)))
        };
        let listings: Vec<Listing> = found
            .map_err(|obstacle| pursued.refusal.clone().unwrap_or_else(|| none(obstacle)))?
            .concat();
        // Whole powers that are short of the order are so only for the cost.
        let is_short = |listing: &Listing| listing.order < order && listing.is_plain();
        match pursued.refusal.filter(|_| listings.iter().any(is_short)) {
            Some(refusal) => Err(refusal),
            None => Ok((shape, listings)),
        }
    })
}

fn power(scale: &Monomial) -> f64 {
    -scale.power(0).approximate()
}

impl Listing {
    /// Whether every term is a whole power of n, times the factor.
    pub fn is_plain(&self) -> bool {
        let is_whole = |x: Real| x.as_rational().is_some_and(rug::Rational::is_integer);
        self.terms
            .iter()
            .all(|term| term.scale.without_exponential().as_power_of_n().is_some_and(is_whole))
    }
}

fn listed(x: &Expansion, order: i64, pass: &Pass) -> Resolved<(Listing, Want)> {
    let (all, rest) = x.parts()?;
    let first = all.first().map(|term| &term.scale).or(rest.map(|rest| &rest.scale));
    let factor = first.filter(|_| !all.is_empty()).map(Monomial::exponential).unwrap_or_default();
    let is_within = |scale: &Monomial| -> Resolved<bool> {
        let side = scale.exponential().compare(&factor, x.horizon())?;
        let excess = x.horizon().sign(&(scale.power(0) + Real::exact(order, 0)))?;
        Ok(side.then(excess) != Ordering::Less)
    };
    let (mut terms, mut left, mut obstacle) = (Vec::<Term>::new(), rest.cloned(), Obstacle::Terms);
    // A series in 1/log n never gets to the next power of n.
    let is_endless =
        |term: &Term| rest.is_some_and(|rest| rest.scale.power(0) == term.scale.power(0));
    for term in all {
        let at_this_power = terms.iter().filter(|other| is_endless(other)).count() as i64;
        let is_enough = is_endless(term) && at_this_power >= order.max(1);
        if term.oscillates || is_enough || !is_within(&term.scale)? {
            left = Some(Rest { scale: term.scale.clone(), sign: None });
            obstacle = if is_enough { Obstacle::Scale } else { Obstacle::Oscillation };
            break;
        }
        terms.push(term.clone());
    }
    let is_short = left.as_ref().map_or(Ok(false), |rest| is_within(&rest.scale))?;
    let mut want =
        Want::digits(terms.iter().map(|term| pass.lack(&term.coefficient)).fold(None, worse));
    let mut covered = order;
    if let Some(Rest { scale, .. }) = left.as_ref().filter(|_| is_short) {
        let reached = power(scale);
        let per_power =
            terms.first().map_or(1.0, |first| terms.len() as f64 / (reached - power(&first.scale)));
        let missing =
            Some((order as f64 - reached) * per_power.max(1.0)).filter(|missing| *missing < 1e4);
        want = want.and(Want::past(obstacle, missing.map(|missing| missing as usize + 1), pass));
        covered = reached.ceil() as i64 - 1;
        if terms.is_empty() && (obstacle != Obstacle::Terms || scale.is_exponential()) {
            return Err(obstacle);
        }
    }
    let rest = left.filter(|rest| is_short || terms.is_empty() && rest.scale.is_exponential());
    Ok((
        Listing { index: [0; 3], residue: Residue::ALL, factor, terms, rest, order: covered },
        want,
    ))
}

/// One listing for all the residues if their terms agree. A coefficient then encloses all of theirs.
fn merged(each: Vec<Listing>) -> Vec<Listing> {
    let merge = |mut all: Listing, other: &Listing| {
        (all.terms.len() == other.terms.len() && all.rest == other.rest).then_some(())?;
        for (term, more) in all.terms.iter_mut().zip(&other.terms) {
            let (own, more_scale, more) = (&mut term.coefficient, &more.scale, &more.coefficient);
            (term.scale == *more_scale && !(own.clone() - more).is_nonzero()).then_some(())?;
            if own != more {
                *own = Real::Ball(own.ball(more.prec()).hull(&more.ball(own.prec())));
            }
        }
        Some(all)
    };
    let all =
        each[1..].iter().try_fold(Listing { residue: Residue::ALL, ..each[0].clone() }, merge);
    all.map_or(each, |all| vec![all])
}
