//! Terms that do not decay, found by fitting their coefficients in the way that the limit is fitted.

use rayon::prelude::*;

use super::coefficient::{Coefficient, Fits};
use super::design::{Design, Monomial, columns};
use super::likeliest::HANDICAP;
use super::recurrence::{self, Recurrence};
use super::sample::{Sample, Spacing};
use super::search::{Candidate, DECISIVE, Form, Search};
use super::size::{self, LogSize};
use super::{Basis, Growth, Infinity, description};

/// How many times its error a coefficient must be to show growth, where its fit is the likeliest
/// account of the terms down to their noise, and where it is not. Slow convergence passes for growth at lower figures.
const CLEAR_IN_NOISE: f64 = 500.0;
const CLEAR: f64 = 1e5;

/// Growing terms, fastest first, and the basis for what is left.
const PROBES: [(&[Monomial], Basis); 8] = {
    const fn m(halves: i32, logs: u32) -> Monomial {
        Monomial::new(halves, logs)
    }
    [
        (&[m(0, 1)], Basis::Whole),
        (&[m(1, 0)], Basis::OddHalf),
        (&[m(2, 0)], Basis::Whole),
        (&[m(2, 0), m(1, 0), m(0, 1)], Basis::Half),
        (&[m(2, 1), m(2, 0), m(0, 2), m(0, 1)], Basis::Log),
        (&[m(0, 3), m(0, 2), m(0, 1)], Basis::LogSquared),
        (&[m(8, 0), m(6, 0), m(4, 0), m(2, 0)], Basis::Whole),
        (&[Monomial::alternating(2), m(0, 1), Monomial::alternating(0)], Basis::Parity),
    ]
};

/// A term that does not decay.
pub struct Found {
    pub growth: Growth,
    pub method: String,
    /// The size of its coefficient over that coefficient's error.
    clarity: LogSize,
}

/// `design` with `growing` in front, fitted for their coefficients.
fn probe(sample: &Sample, design: &Design, growing: &[Monomial]) -> Option<Fits> {
    Some(Fits::new(sample, design.with_leading(columns(sample, growing)?), 1..=growing.len()))
}

/// Those of `growing` whose coefficients in `fits` are more than `factor` times their errors.
fn present(
    sample: &Sample,
    fits: &Fits,
    growing: &[Monomial],
    factor: f64,
) -> Vec<(Monomial, Coefficient)> {
    let coefficient =
        |column| fits.best(sample, column).filter(|coefficient| coefficient.exceeds(factor));
    growing
        .iter()
        .zip(1..)
        .filter_map(|(&monomial, column)| Some((monomial, coefficient(column)?)))
        .collect()
}

/// Whether, beside `design`, the terms ask for one of `growing` by `factor` times its error.
/// A term in log n stands in for anything that changes too slowly for the design to follow.
pub fn is_suspected(sample: &Sample, design: &Design, growing: &[Monomial], factor: f64) -> bool {
    probe(sample, design, growing)
        .is_some_and(|fits| !present(sample, &fits, growing, factor).is_empty())
}

/// The fewest bits in which a plain growing term and powers of 1/n describe the terms.
pub fn bits(sample: &Sample) -> f64 {
    let bits = |&(growing, basis): &(&[Monomial], Basis)| {
        Some(description::bits(sample, &probe(sample, &Design::of(sample, basis)?, growing)?))
    };
    // A parabola in log n stands in for anything slower than log n.
    let slow = (&[Monomial::new(0, 2), Monomial::LOG][..], Basis::Whole);
    size::smallest(PROBES[..3].iter().chain([&slow]).filter_map(bits))
}

/// The clearest growth, if any is clear.
pub fn find(search: &Search) -> Option<Found> {
    let fixed = PROBES.par_iter().filter_map(|&(growing, basis)| monomial(search, growing, basis));
    let mut found: Vec<_> = fixed.collect();
    found.extend(power(search));
    found.extend(geometric(search));
    found.into_iter().max_by(|a, b| a.clarity.total_cmp(&b.clarity)).or_else(|| mixed(search))
}

/// Growth by several powers at once: a recurrence holds to many digits, has a solution that grows, and
/// the terms are moving away from its antilimit.
fn mixed(search: &Search) -> Option<Found> {
    let sample = &search.sample;
    let (recurrence, fit, antilimit) = (1..=3).map(Recurrence::Levin).find_map(|recurrence| {
        let fit = search.find(Form::Recurrence(recurrence))?;
        let antilimit = search.limit(fit, f64::INFINITY)?;
        (search.gain(&antilimit) < 2.0 * size::times(DECISIVE))
            .then_some((recurrence, fit, antilimit))
    })?;
    let recedes =
        sample.y[sample.len() - 3..].iter().map(|y| size::between(y, &antilimit.value)).is_sorted();
    let grows = recedes && recurrence.decays(sample, &fit.fits, &antilimit, true) == Some(false);
    grows.then(|| Found {
        growth: Growth::default(),
        method: fit.method(sample, &antilimit),
        clarity: 0.0,
    })
}

/// The size of a coefficient of `fits` over its error, if that shows growth.
fn clarity(search: &Search, fits: &Fits, coefficient: &Coefficient) -> Option<LogSize> {
    let is_likeliest = || {
        let bits = |fits| description::bits(&search.sample, fits);
        let may_converge = |basis: &&Candidate| {
            basis.exponent.as_ref().is_none_or(|a| a.value > 0 && a.exceeds(1.0))
        };
        search.bases().filter(may_converge).all(|basis| bits(fits) < bits(&basis.fits) - HANDICAP)
    };
    let is_clear_in_noise =
        coefficient.is_noise_limited() && coefficient.exceeds(CLEAR_IN_NOISE) && is_likeliest();
    (is_clear_in_noise || coefficient.exceeds(CLEAR))
        .then(|| size::of(&coefficient.value) - coefficient.error)
}

fn monomial(search: &Search, growing: &[Monomial], basis: Basis) -> Option<Found> {
    let fits = probe(&search.sample, &Design::of(&search.sample, basis)?, growing)?;
    let present = present(&search.sample, &fits, growing, 1.0);
    let ((monomial, coefficient), slower) = present.split_first()?;
    // n − n²/10⁶ is more likely the start of something bounded than a sequence that falls like n².
    let is_opposed = |(other, c): &(Monomial, Coefficient)| {
        other.halves >= 2
            && c.value.cmp0() != coefficient.value.cmp0()
            && size::of(&c.value) > size::of(&coefficient.value)
    };
    let tends_to = (!monomial.alternates).then(|| Infinity::of_sign(coefficient.value < 0));
    (!slower.iter().any(is_opposed)).then_some(Found {
        growth: Growth { tends_to, size: Some(monomial.to_string()) },
        method: format!(
            "least-squares, basis {basis} with {monomial}, order {}",
            coefficient.order
        ),
        clarity: clarity(search, &fits, coefficient)?,
    })
}

fn power(search: &Search) -> Option<Found> {
    let (sample, fit) = (&search.sample, search.find(Form::Basis(Basis::Exponent))?);
    let exponent = fit.exponent.as_ref().filter(|exponent| exponent.value < 0)?;
    let clarity = clarity(search, &fit.fits, exponent)?;
    let halves = exponent.value.clone() * -2i32;
    let term = if size::between(&halves, &halves.clone().round()) < exponent.error + 1.0 {
        Monomial::new(halves.to_f64().round() as i32, 0).to_string()
    } else {
        format!("n^{}", decimal(-exponent.value.to_f64(), exponent.error.exp2()))
    };
    let tends_to = Some(Infinity::of_sign(fit.fits.best(sample, 2)?.value < 0));
    let method = format!("least-squares, basis {}, order {}", Basis::Exponent, exponent.order);
    Some(Found { growth: Growth { tends_to, size: Some(term) }, method, clarity })
}

fn geometric(search: &Search) -> Option<Found> {
    let (sample, fit) = (&search.sample, search.find(Form::Recurrence(Recurrence::LevinT))?);
    let (ratio, error) = recurrence::ratio(sample, &fit.fits)?;
    let clarity = size::times((ratio.abs() - 1.0) / error.max(f64::EPSILON));
    let doubles = size::times(ratio.abs()) * sample.len() as f64 > 1.0;
    let step = (sample.n[sample.len() - 1].clone() - &sample.n[sample.len() - 2]).to_f64();
    let base = decimal(ratio, error);
    let base = if ratio < 0.0 { format!("({base})") } else { base };
    let name = if step == 1.0 { format!("{base}^n") } else { format!("{base}^(n/{step})") };
    (doubles && clarity > size::times(CLEAR)).then(|| Found {
        growth: Growth {
            // The values are measured from the last one.
            tends_to: (ratio > 0.0).then(|| Infinity::of_sign(sample.y[sample.len() - 2] > 0)),
            size: (sample.spacing == Spacing::Even).then_some(name),
        },
        method: Recurrence::LevinT.to_string(),
        clarity,
    })
}

/// `x` to the decimal places that `error` supports, six at most.
pub fn decimal(x: f64, error: f64) -> String {
    let places = (-error.log10()).clamp(0.0, 6.0) as usize;
    let text = format!("{x:.places$}");
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}
