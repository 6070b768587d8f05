//! The limit of a formula, from its expansions along all the residues of n.

use std::cmp::Ordering;

use rug::float::Round;

use super::{Along, Route, Want, entries, explained, pursue};
use crate::budget::Budget;
use crate::error::Result;
use crate::evidence::Known;
use crate::measure::Answer;
use crate::number::expansion::{Monomial, Obstacle, Tendency, Term};
use crate::number::{Expansion, Order, Real, rounded_text};
use crate::precision::{FIRST_LENGTH, Lack, Pass};
use crate::query::Query;

/// A correction is given only if its coefficient has this many bits.
const SUPPORTED_BITS: f64 = 5.0;
/// Estimated limits along two residues are one if they agree this far below the model's smallest number.
const SAME_LIMIT_BITS: f64 = 12.0;

#[derive(Clone, Debug)]
pub enum Outcome {
    /// With the first terms of the distance from it.
    Converges(Real, Vec<Term>),
    Diverges(Divergence),
    Undetermined(String),
}

#[derive(Clone, Debug)]
pub enum Divergence {
    /// Like the scale, unless it is infinite already.
    ToInfinity(Ordering, Option<Monomial>),
    /// Where it goes depends on n modulo this.
    Cycle(u32),
}

/// The index and the limit of each entry.
type Outcomes = Vec<([usize; 3], Outcome)>;

/// The limits of the query's one formula, with an array that has its axes.
pub fn limits(
    query: &Query,
    route: Route,
    digits: u32,
    budget: &Budget,
) -> Result<Known<(Answer<()>, Outcomes)>> {
    let pursued = pursue(query, route, digits, budget, |all: &[Along], pass| {
        let (mut found, mut want) = (Vec::new(), Want::default());
        for (index, expansions) in entries(all) {
            let (outcome, own) = of_entry(&expansions, route, pass);
            found.push((index, outcome));
            want = want.and(own);
        }
        Ok(((all[0].answers[0].with(all[0].answers[0].array.map(|_| ())), found), want))
    })?;
    Ok(pursued.found.map(|(shape, mut found)| {
        for ((_, outcome), refusal) in found.iter_mut().zip(pursued.refusal.iter().cycle()) {
            if let Outcome::Undetermined(reason) = outcome {
                *reason += &format!(", and to go further, {}", refusal.message());
            }
        }
        (shape, found)
    }))
}

/// How many more powers of 1/n it takes for the rest to vanish, if it is a power.
pub fn missing_for_limit(x: &Expansion) -> Option<usize> {
    let scale = &x.parts().ok()?.1?.scale;
    (!scale.is_exponential()).then(|| scale.power(0).approximate().max(0.0) as usize + 1)
}

fn of_entry(expansions: &[&Expansion], route: Route, pass: &Pass) -> (Outcome, Want) {
    let (mut limits, mut escapes, mut open) = (Vec::new(), Vec::new(), None);
    for x in expansions {
        match x.tendency() {
            Ok(Tendency::To(limit)) => limits.push(limit),
            Ok(Tendency::Infinity(sign, scale)) => escapes.push((sign, scale)),
            Ok(Tendency::Within(range)) => {
                let least = rounded_text(&range.lower(), 6, Round::Down);
                let most = rounded_text(&range.upper(), 6, Round::Up);
                let reason = format!(
                    "it ends up between {least} and {most}, and may go on oscillating there"
                );
                open = Some((reason, Want::past(Obstacle::Oscillation, None, pass)));
            }
            Err(obstacle) => {
                open = Some((
                    explained(obstacle).into(),
                    Want::past(obstacle, missing_for_limit(x), pass),
                ))
            }
        }
    }
    let differences: Vec<Real> =
        limits.iter().skip(1).map(|limit| limit.clone() - &limits[0]).collect();
    let is_cycle = differences
        .iter()
        .any(|difference| difference.accurate_bits() > 4.0 && difference.is_nonzero())
        || escapes.iter().any(|(sign, _)| *sign != escapes[0].0 || !limits.is_empty());
    if is_cycle {
        // The residues were fine enough for the whole formula, and its limits may repeat sooner.
        let repeats = |step: &usize| {
            limits.len() == expansions.len()
                && limits.len() % step == 0
                && limits.iter().zip(&limits[*step..]).all(|(a, b)| !(a.clone() - b).is_nonzero())
        };
        let period = (2..expansions.len()).find(repeats).unwrap_or(expansions.len());
        return (Outcome::Diverges(Divergence::Cycle(period as u32)), Want::default());
    }
    if let Some((reason, want)) = open {
        return (Outcome::Undetermined(reason), want);
    }
    if let Some((sign, scale)) = escapes.first() {
        return (Outcome::Diverges(Divergence::ToInfinity(*sign, scale.clone())), Want::default());
    }
    let is_same = |difference: &Real| match route {
        Route::Series => expansions[0].horizon().sign(difference) == Ok(Ordering::Equal),
        Route::Extrapolation(_) => {
            !difference.is_nonzero()
                && difference.log2_size() < -SAME_LIMIT_BITS - pass.tolerance.scale.places()
        }
    };
    if !differences.iter().all(is_same) {
        let reason =
            format!("the limits along the residues of n modulo {} may differ", expansions.len());
        return (Outcome::Undetermined(reason), Want::past(Obstacle::Precision, None, pass));
    }
    let limit = limits.swap_remove(0);
    let corrections = corrections(expansions);
    // An approach that may be slower than 1/n is worth one more pass, to show how it goes.
    let is_slow = |x: &&Expansion| {
        x.parts().is_ok_and(|(_, rest)| rest.is_some_and(|rest| is_above_one_over_n(&rest.scale)))
    };
    let is_silent = corrections.is_empty() && pass.length == FIRST_LENGTH && route == Route::Series;
    let more = (is_silent && expansions.iter().any(is_slow)).then_some(Lack::Terms(None));
    let want = Want::digits(pass.lack(&limit).or(more));
    (Outcome::Converges(limit, corrections), want)
}

fn is_above_one_over_n(scale: &Monomial) -> bool {
    !scale.is_exponential() && scale.power(0).approximate() > -1.0
}

/// The terms after the limit, as far as each is certainly there, and the same along every residue.
fn corrections(expansions: &[&Expansion]) -> Vec<Term> {
    let small = |x: &&Expansion| -> Vec<Term> {
        let vanishes = |term: &&Term| term.scale.growth(x.horizon()).is_ok_and(Ordering::is_lt);
        let terms = x.parts().map_or(&[][..], |(terms, _)| terms).iter().filter(vanishes);
        terms
            .filter(|term| term.oscillates || !x.horizon().is_negligible(&term.coefficient))
            .cloned()
            .collect()
    };
    let all: Vec<Vec<Term>> = expansions.iter().map(small).collect();
    let is_shared = |(at, term): &(usize, &Term)| {
        let is_same = |other: &Term| {
            other.scale == term.scale
                && !(other.coefficient.clone() - &term.coefficient).is_nonzero()
        };
        !term.oscillates
            && term.coefficient.accurate_bits() > SUPPORTED_BITS
            && all.iter().all(|terms| terms.get(*at).is_some_and(is_same))
    };
    all[0].iter().enumerate().take_while(is_shared).map(|(_, term)| term.clone()).collect()
}
