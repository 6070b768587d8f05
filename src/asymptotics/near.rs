//! Limits from evenly spaced moderate n, for formulas whose cost grows with n.

use std::cmp::Ordering;

use rayon::prelude::*;
use rug::Integer;

use super::onset::Onset;
use super::sample::{Sampler, Samples, Tail, better, is_settled, over_residues};
use crate::engine::{Enclosure, Goal};
use crate::error::{Error, Result};
use crate::extrapolate::Choice;
use crate::number::{Ball, Function, Real, Scalar};

/// Once there is an answer, more digits are pursued only with nodes that cost less than this.
const PURSUIT_SECONDS: f64 = 1.0;
/// Fewer nodes are taken if all would cost more than this.
const FIRST_SECONDS: f64 = 10.0;

pub fn tails(sampler: &Sampler, onset: &Onset) -> Result<Enclosure<Tail>> {
    // Extrapolation from close nodes magnifies the radii by about as many digits as it gains.
    let goal = Goal { bits: 2 * sampler.bits + 100, ..Goal::digits(60) };
    let goal = Goal { cap: goal.cap.max(2 * goal.bits), ..goal };
    let residues = onset.period.min(2).max(onset.cycle);
    let nodes = |step: &Integer, count: u32, residue: u32| {
        (2..=count).map(|j| step.clone() * j + residue).collect::<Vec<_>>()
    };
    let cost = |step: &Integer, count: u32| {
        Ok::<_, Error>(
            sampler.query.cost(&(step.clone() * count), goal.first())?
                * f64::from(count * residues)
                / 2.0,
        )
    };
    // The last three quarters of the nodes lie past the onset.
    let first_step = |count: u32| {
        ((Integer::from(4) << onset.log_n) / (count * onset.period) + 1) * onset.period
    };

    let mut count = 36;
    while count > 10 && cost(&first_step(count), count)? > FIRST_SECONDS {
        count = count * 2 / 3;
    }
    let (mut step, mut best) = (first_step(count), None);
    let what =
        format!("extrapolation from n up to {}, where this model settles,", step.clone() * count);
    sampler.query.affordable(&what, cost(&step, count)?)?;
    loop {
        let along = |residue| {
            tails_of(sampler, &sampler.sample(nodes(&step, count, residue), goal)?, goal.bits)
                .map(Some)
        };
        let found =
            over_residues(residues, onset.period, along)?.expect("every residue has its tails");
        let tails = better(best, found, sampler.bits)?;
        step *= 4;
        if is_settled(&tails, sampler.bits)
            || cost(&step, count)? > PURSUIT_SECONDS
            || step.significant_bits() > onset.log_n + 20
        {
            return Ok(tails);
        }
        best = Some(tails);
    }
}

fn tails_of(sampler: &Sampler, samples: &Samples, prec: u32) -> Result<Enclosure<Tail>> {
    let tail = |values: &Vec<Real>| {
        // An exponentially small value has no digits past the precision cap.
        let count = values
            .iter()
            .rposition(|x| !x.is_rough())
            .filter(|last| *last >= 7)
            .map_or(values.len(), |last| last + 1);
        let (nodes, values) = (&samples.nodes[..count], &values[..count]);
        by_exponent(sampler, sampler.tail(nodes, values, prec)?, nodes, values, prec)
    };
    let found: Vec<Result<Tail>> = samples.values.array.values().par_iter().map(tail).collect();
    Ok(samples
        .values
        .with(samples.values.array.refilled(found.into_iter().collect::<Result<_>>()?)))
}

/// Tells growth and decay from the local exponent, the slope of log |value| against log n.
fn by_exponent(
    sampler: &Sampler,
    tail: Tail,
    nodes: &[Integer],
    values: &[Real],
    prec: u32,
) -> Result<Tail> {
    let has_digits = tail.limit().is_some_and(|limit| limit.accurate_bits() > 20.0);
    if has_digits || tail.vanishes || tail.grows || tail.sign.is_none() {
        return Ok(tail);
    }
    let skipped = values.iter().rposition(|x| x.sign() != tail.sign).map_or(0, |at| at + 1);
    let log = |x: Real| x.rounded().apply(Function::Abs).log();
    let slope = |j: usize| {
        log(values[j + 1].clone() / &values[j]) / log(Real::exact((&nodes[j + 1], &nodes[j]), prec))
    };
    let exponents: Vec<Real> = (skipped..values.len() - 1).map(slope).collect();
    let late: Vec<f64> = exponents[exponents.len() / 2..].iter().map(Real::approximate).collect();

    // An exponent that runs away, about in step with n or its root, is faster than any power.
    let (first, last) = (late[0], late[late.len() - 1]);
    // A growth like exp(sqrt(n)) may yet lose to a decay that the nodes do not show.
    let least_rise = if last < 0.0 { 1.25 } else { 1.9 };
    let runs_away = last.abs() > 3.0
        && last / first > least_rise
        && late.windows(2).all(|pair| pair[1] / pair[0] > 1.0);
    if last > 3.0 && last / first > 1.1 && !runs_away {
        return Ok(
            tail.undetermined("the values grow too irregularly to tell whether they go on growing")
        );
    }
    let exponent = match runs_away {
        true => Some(Ball::new(last, 53)),
        false => Sampler { choice: Choice::default(), ..*sampler }
            .tail(&nodes[skipped..values.len() - 1], &exponents, prec)?
            .limit(),
    };
    let is_clear = |power: &Ball| power.accurate_bits() > 3.0 && power.mid().to_f64().abs() > 0.01;
    Ok(match exponent.filter(is_clear) {
        Some(power) if power.sign() == Some(Ordering::Less) => tail.vanishing(
            &values[values.len() - 1],
            Some(if runs_away { f64::NEG_INFINITY } else { power.mid().to_f64() }),
        ),
        Some(power) => {
            tail.growing((!runs_away && power.accurate_bits() > 14.0).then(|| power.mid().to_f64()))
        }
        // The exponent of a power of log n tends to zero, so the fit's own verdict stands.
        None if tail.has_fitted_growth() => tail.growing(None),
        None => tail,
    })
}
