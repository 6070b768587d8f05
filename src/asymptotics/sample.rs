//! A formula's values at several n, and what is read from them.

use std::cmp::Ordering;

use num_traits::Zero;
use rayon::prelude::*;
use rug::{Float, Integer};

use crate::engine::{Enclosure, Goal, Query};
use crate::error::{Error, Result};
use crate::extrapolate::{Choice, Extrapolation, Term, Trend, extrapolate};
use crate::number::{Ball, Magnitude, Real, Scalar};

/// What a sequence does as n grows. It is evidence, not proof.
#[derive(Clone, Debug)]
pub struct Tail {
    pub extrapolation: Extrapolation,
    /// Whether the sequence shrinks to zero, at whatever scale. A limit that only holds zero does not show that.
    pub vanishes: bool,
    /// Whether its size grows without bound.
    pub grows: bool,
    /// The power of n that it vanishes or grows like, where that is clear: -inf if it falls faster than any.
    pub power: Option<f64>,
    /// The one sign of its last values, or of its growth, if there is one.
    pub sign: Option<Ordering>,
}

impl Tail {
    /// The limit, with its estimated error as the radius.
    pub fn limit(&self) -> Option<Ball> {
        let Trend::Converges { value, error } = &self.extrapolation.trend else { return None };
        Some(Ball::new(value, value.prec()).widened(Magnitude::above(error)))
    }

    pub fn has_nonzero_limit(&self) -> bool {
        self.limit().is_some_and(|limit| limit.sign().is_some_and(Ordering::is_ne))
    }

    /// Whether the fit found growth that does not alternate.
    pub fn has_fitted_growth(&self) -> bool {
        matches!(&self.extrapolation.trend, Trend::Diverges { growth: Some(growth) } if !growth.contains("(-1)"))
    }

    /// How much is known: more is better, and infinity needs no more nodes.
    pub fn knowledge(&self, bits: u32) -> f64 {
        match self.limit() {
            _ if self.vanishes || self.grows => f64::INFINITY,
            Some(limit) if limit.accurate_bits() >= f64::from(bits) => f64::INFINITY,
            Some(limit) => limit.accurate_bits().max(0.0),
            None if matches!(self.extrapolation.trend, Trend::Diverges { .. }) => f64::INFINITY,
            None => -1.0,
        }
    }

    pub fn undetermined(self, advice: &str) -> Self {
        self.with_trend(Trend::Undetermined { advice: advice.into() })
    }

    pub fn with_trend(self, trend: Trend) -> Self {
        let extrapolation = Extrapolation {
            trend,
            corrections: Vec::new(),
            closed_form: None,
            ..self.extrapolation
        };
        Self { extrapolation, vanishes: false, grows: false, power: None, ..self }
    }

    /// Records that the sequence shrinks to zero. Failing a better error, its last value is one.
    pub fn vanishing(self, last: &Real, power: Option<f64>) -> Self {
        let last = last.ball(0).largest();
        let error =
            self.limit().map(|limit| limit.largest()).filter(|error| *error < last).unwrap_or(last);
        Self {
            vanishes: true,
            power,
            ..self.with_trend(Trend::Converges { value: Float::new(53), error: error.to_float() })
        }
    }

    /// Records that the sequence grows, like n^`power` if that is given.
    pub fn growing(self, power: Option<f64>) -> Self {
        let sign = if self.sign == Some(Ordering::Less) { "-" } else { "" };
        let named =
            |power: f64| match format!("{power:.3}").trim_end_matches('0').trim_end_matches('.') {
                "1" => format!("{sign}n"),
                "0.5" => format!("{sign}sqrt(n)"),
                power => format!("{sign}n^{power}"),
            };
        let fitted = if let Trend::Diverges { growth } = &self.extrapolation.trend {
            growth.clone()
        } else {
            None
        };
        if self.sign.is_none() {
            // A growth that is named has a direction, and values of both signs show none.
            let growth = fitted.filter(|_| !self.has_fitted_growth());
            return Self { grows: true, ..self.with_trend(Trend::Diverges { growth }) };
        }
        // Slow growth need not have changed the values' sign yet, so the fit's counts.
        let fitted_sign = fitted
            .as_ref()
            .map(|growth| if growth.starts_with('-') { Ordering::Less } else { Ordering::Greater });
        let sign = fitted_sign.filter(|_| power.is_none()).or(self.sign);
        Self {
            grows: true,
            power,
            sign,
            ..self.with_trend(Trend::Diverges { growth: power.map(named).or(fitted) })
        }
    }
}

pub struct Sampler<'a> {
    pub query: &'a Query<'a>,
    pub choice: Choice,
    /// The relative accuracy wanted of a limit.
    pub bits: u32,
}

/// For each entry of a formula, its values at the nodes.
pub struct Samples {
    pub nodes: Vec<Integer>,
    pub values: Enclosure<Vec<Real>>,
}

impl Sampler<'_> {
    pub fn sample(&self, nodes: Vec<Integer>, goal: Goal) -> Result<Samples> {
        // Each order that a formula cancels costs as many bits as n has.
        let at = |n: &Integer| {
            Ok(self
                .query
                .refine(n, Goal { cap: goal.cap + 3 * n.significant_bits(), ..goal })?
                .remove(0))
        };
        let found: Vec<Result<Enclosure>> = nodes.par_iter().map(at).collect();
        let found: Vec<Enclosure> = found.into_iter().collect::<Result<_>>()?;
        let first = &found[0];
        if found.iter().any(|other| other.array.shape() != first.array.shape()) {
            return Err(Error::limit(
                "the entries of this array change with n, so they have no limits; reduce it, as with `mean_i`",
            ));
        }
        let columns = (0..first.array.values().len())
            .map(|at| found.iter().map(|x| x.array.values()[at].clone()).collect());
        Ok(Samples { values: first.with(first.array.refilled(columns.collect())), nodes })
    }

    pub fn tail(&self, nodes: &[Integer], values: &[Real], prec: u32) -> Result<Tail> {
        let signs: Vec<_> = values[values.len() / 2..].iter().map(Real::sign).collect();
        let sign = signs[0].filter(|_| signs.iter().all(|sign| *sign == signs[0]));
        let is_infinite = values.iter().any(Real::is_infinite);
        let term = |(n, value): (&Integer, &Real)| {
            let ball = if is_infinite { Ball::new(0, 53) } else { value.ball(prec).into_owned() };
            Term { n: n.into(), value: ball.mid().clone(), error: ball.radius().to_float() }
        };
        let extrapolation =
            extrapolate(&nodes.iter().zip(values).map(term).collect::<Vec<_>>(), &self.choice)?;
        let tail = Tail { extrapolation, vanishes: false, grows: false, power: None, sign };
        Ok(match &values[values.len() / 2..] {
            last if last.iter().all(Real::is_infinite) && sign.is_some() => {
                let growth = Some(if sign == Some(Ordering::Less) { "-inf" } else { "inf" }.into());
                Tail { grows: true, ..tail.with_trend(Trend::Diverges { growth }) }
            }
            _ if is_infinite => tail.undetermined("some of the values are infinite"),
            last if last.iter().all(Zero::is_zero) => tail.vanishing(&Real::zero(), None),
            _ => tail,
        })
    }
}

/// For each entry, whichever of the two tails says more; the newer on a tie.
pub fn better(
    old: Option<Enclosure<Tail>>,
    new: Enclosure<Tail>,
    bits: u32,
) -> Result<Enclosure<Tail>> {
    let Some(old) = old else { return Ok(new) };
    let pick = |old: &Tail, new: &Tail| match old.limit().zip(new.limit()) {
        // Where the two contradict each other, the larger n know better.
        Some((a, b)) if (a.clone() - &b).sign().is_some_and(Ordering::is_ne) => new.clone(),
        Some(_) if old.knowledge(bits) > new.knowledge(bits) => old.clone(),
        _ => new.clone(),
    };
    Ok(new.with(old.array.zip(&new.array, pick)?))
}

pub fn is_settled(tails: &Enclosure<Tail>, bits: u32) -> bool {
    tails.array.values().iter().all(|tail| tail.knowledge(bits).is_infinite())
}

/// One tail from those along each of `residues` residues of n modulo `period`; `None` if one of them has none.
pub fn over_residues(
    residues: u32,
    period: u32,
    along: impl Fn(u32) -> Result<Option<Enclosure<Tail>>>,
) -> Result<Option<Enclosure<Tail>>> {
    let Some(mut all) = along(0)? else { return Ok(None) };
    for residue in 1..residues {
        let Some(next) = along(residue)? else { return Ok(None) };
        all = all.with(all.array.zip(&next.array, |a, b| reconciled(a, b, period))?);
    }
    Ok(Some(all))
}

/// One tail from those along two residues of n.
fn reconciled(a: &Tail, b: &Tail, period: u32) -> Tail {
    let sign = a.sign.filter(|_| a.sign == b.sign);
    let weaker = |x: &Ball, y: &Ball| if x.radius() > y.radius() { a } else { b };
    let tail = match (a.limit(), b.limit()) {
        (Some(x), Some(y)) if (x.clone() - &y).accurate_bits() > 4.0 => {
            let growth = Some(format!("a cycle: the limit depends on n modulo {period}"));
            a.clone().with_trend(Trend::Diverges { growth })
        }
        (Some(x), Some(y)) if (x.clone() - &y).sign().is_none_or(Ordering::is_eq) => {
            Tail { vanishes: a.vanishes && b.vanishes, ..weaker(&x, &y).clone() }
        }
        _ if matches!(&a.extrapolation.trend, Trend::Diverges { growth: Some(growth) } if growth.contains("cycle")) => {
            a.clone()
        }
        (None, None) if a.grows && b.grows => match sign {
            Some(_) => a.clone(),
            None => Tail { sign, ..a.clone() }.growing(None),
        },
        _ => a.clone().undetermined(&format!(
            "the values along two residues of n modulo {period} do not show one limit"
        )),
    };
    Tail {
        sign,
        power: a.power.filter(|power| {
            b.power.is_some_and(|other| other == *power || (other - power).abs() < 0.01)
        }),
        ..tail
    }
}
