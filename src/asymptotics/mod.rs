//! What a formula on a model does as n grows.
//!
//! A formula is always evaluated on expansions, so its own n is never sampled. The two routes differ
//! in where those of the quantities come from: a certified series, or a fit to values at finite n.

mod fit;
pub mod general;
mod limit;
mod terms;

use std::sync::Arc;

use num_traits::Zero;
use rug::Integer;
use rug::ops::Pow;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Known, Provenance, plain};
use crate::extrapolate::Fitting;
use crate::family::Growing;
use crate::measure::{Answer, Values};
use crate::model::{Constants, Extent, Large, SampleSize};
use crate::number::expansion::{Horizon, Obstacle, Residue};
use crate::number::{Arithmetic, Expansion, Order, Real};
use crate::precision::{
    CERTIFIED_SPARE_DIGITS, FITTED_SPARE_DIGITS, Goal, Lack, Pass, Stop, refine, worse,
};
use crate::query::Query;
pub use fit::is_apart;
pub use limit::{Divergence, Outcome, limits, missing_for_limit};
pub use terms::{Listing, listings};

/// The numbers of a model are checked at ten to this power, which stands for all large n.
const LARGE_POWER: u32 = 30;
/// An oscillation may be the mere rest of a series that was cut short, but not of one this long.
const LONG_ENOUGH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Series,
    Extrapolation(Fitting),
}

impl Route {
    /// `x` with no sign that rests on a few errors of an estimate, as a difference of two may.
    pub fn with_margin(self, x: Expansion) -> Expansion {
        if self == Self::Series { x } else { x.widened(fit::signless_if_near_zero) }
    }
}

/// The formulas along one residue of n.
pub struct Along {
    pub residue: Residue,
    pub answers: Vec<Answer<Expansion>>,
}

/// What a conclusion from expansions still wants.
#[derive(Clone, Copy, Debug, Default)]
pub struct Want {
    lack: Option<Lack>,
    /// Whether it is open, and not just short of digits.
    is_open: bool,
}

// A scale is an order of growth, and no value.
plain!(Want, crate::number::expansion::Monomial);

impl Want {
    pub fn digits(lack: Option<Lack>) -> Self {
        Self { lack, is_open: false }
    }

    /// `terms` says how many are missing, if that is the obstacle and is known.
    pub fn past(obstacle: Obstacle, terms: Option<usize>, pass: &Pass) -> Self {
        let lack = match obstacle {
            Obstacle::Precision => Some(Lack::Sign),
            Obstacle::Terms => Some(Lack::Terms(terms)),
            Obstacle::Oscillation => (pass.length < LONG_ENOUGH).then_some(Lack::Terms(None)),
            Obstacle::Scale => None,
        };
        Self { lack, is_open: true }
    }

    pub fn and(self, other: Self) -> Self {
        Self { lack: worse(self.lack, other.lack), is_open: self.is_open || other.is_open }
    }
}

/// Why an expansion does not tell, in words.
pub fn explained(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Precision => "a coefficient cannot be told from zero",
        Obstacle::Terms => "all the terms that are known of it cancel, or leave only a bound",
        Obstacle::Oscillation => {
            "it has a part that oscillates, and only the bounds of that are known"
        }
        Obstacle::Scale => "it is not a sum of powers, logarithms and exponentials of n",
    }
}

/// A conclusion, and why it was taken no further if the work was refused.
pub struct Pursued<T> {
    pub found: Known<T>,
    pub refusal: Option<Error>,
}

/// Expands the query's formulas until `conclude` wants nothing more, or no more can be had.
pub fn pursue<T>(
    query: &Query,
    route: Route,
    digits: u32,
    budget: &Budget,
    conclude: impl Fn(&[Along], &Pass) -> Result<(T, Want)>,
) -> Result<Pursued<T>> {
    query.model.validate_at(&Integer::from(10).pow(LARGE_POWER))?;
    let is_fitted = route != Route::Series && !query.question.needs.is_empty();
    let goal =
        Goal::new(digits, if is_fitted { FITTED_SPARE_DIGITS } else { CERTIFIED_SPARE_DIGITS });
    let mut modulus = 1;
    let refined = refine(Pass::first(goal, budget), |pass| {
        loop {
            let prec = (pass.bits + 8 * pass.length as u32 + 32).next_multiple_of(64);
            let horizon = |remainder| {
                Horizon::new(
                    pass.length,
                    prec,
                    Residue { remainder, modulus },
                    Some(pass.tolerance.clone()),
                )
            };
            let horizons: Vec<Arc<Horizon>> = (0..modulus).map(horizon).map(Arc::new).collect();
            let all = horizons
                .iter()
                .map(|horizon| along(query, route, horizon, pass))
                .collect::<Result<Known<Vec<_>>>>();
            let found = all.and_then(|all| all.try_map(|all| conclude(&all, pass)));
            let want = found.as_ref().map(|found| found.read(|(_, want)| *want));
            let period = horizons.iter().map(|horizon| horizon.period()).max().unwrap_or(modulus);
            if period > modulus && want.map_or_else(Error::is_refusal, |want| want.is_open) {
                modulus = period;
                continue;
            }
            let (lack, found) =
                (want.map_or(None, |want| want.lack), found?.map(|(found, _)| found));
            if !horizons.iter().all(|horizon| horizon.are_zeros_negligible()) {
                return Err(Error::imprecise(explained(Obstacle::Precision)));
            }
            let has_assumed_zero = horizons.iter().any(|horizon| horizon.has_assumed_zero());
            return Ok((
                if has_assumed_zero { found.at_best(Evidence::Agrees) } else { found },
                lack,
            ));
        }
    })?;
    let refusal = if let Some(Stop::Refused(error, _)) = refined.stop { Some(error) } else { None };
    Ok(Pursued { found: refined.found, refusal })
}

fn along(query: &Query, route: Route, horizon: &Arc<Horizon>, pass: &Pass) -> Result<Known<Along>> {
    let (n, Residue { remainder, modulus }) = (Expansion::n(horizon.clone()), horizon.residue);
    // Any exponential in n is below this, and so is none in gamma while gamma^2/n tends to 0.
    let negligible = (-n.pow(&Expansion::from_real(Real::exact((3, 4), 0)))).exp().big_o();
    let large =
        Large { remainder, negligible, length: pass.length, vanishing: |x, _| x, onward: None };
    let size = SampleSize { value: n.clone(), extent: Extent::Large(large), prec: horizon.prec };
    let found =
        Constants::new(query.parameters(), size, &pass.tolerance.scale).and_then(|constants| {
            let request = Growing {
                question: &query.question,
                parameters: query.parameters(),
                constants: &constants,
                method: query.method,
                pass,
            };
            match route {
                _ if query.question.needs.is_empty() => Ok(Known::new(
                    request.instance(Values::default()).answers()?,
                    Provenance::FORMULA,
                )),
                Route::Series => query.family.expand(&request),
                Route::Extrapolation(fitting) => {
                    query.family.estimate(&request, &fit::Sampler { query, request, fitting })
                }
            }
        });
    let place = if modulus == 1 {
        "for large n".into()
    } else {
        format!("for large n = {remainder} modulo {modulus}")
    };
    let found = Known::new((), Provenance::of("series"))
        .zip(found.map_err(|error| error.undefined_at(place))?);
    // A constant, too, has to know how narrow a zero must be.
    let zero = n * Expansion::zero();
    let within_horizon = |answer: &Answer<Expansion>| {
        answer.with(answer.array.map(|x| route.with_margin(x.clone() + &zero)))
    };
    Ok(found.map(|((), answers)| Along {
        residue: horizon.residue,
        answers: answers.iter().map(within_horizon).collect(),
    }))
}

/// Each entry of the first formula that has a value, with its expansion along each residue.
pub fn entries(all: &[Along]) -> impl Iterator<Item = ([usize; 3], Vec<&Expansion>)> {
    let defined = all[0].answers[0].array.entries().filter(|(_, x)| !x.is_undefined());
    defined.map(|(index, _)| {
        (index, all.iter().map(|along| along.answers[0].array.at(index)).collect())
    })
}
