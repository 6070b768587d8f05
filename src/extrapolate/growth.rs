//! Terms that do not decay, found by fitting their coefficients in the way that the limit is fitted.

use rayon::prelude::*;

use super::design::{Design, Monomial};
use super::estimate::{Estimate, Table};
use super::recurrence::{self, Recurrence};
use super::sample::{Sample, Spacing};
use super::size::{self, Size};
use super::{Basis, evidence};

/// How many times its error a coefficient must be to show growth, where the fit explains the terms
/// down to their noise, and where it does not. Slow convergence passes for growth at lower figures.
const CLEAR_IN_NOISE: f64 = 30.0;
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
pub struct Growth {
    pub name: Option<String>,
    pub method: String,
    /// The size of its coefficient over that coefficient's error.
    clarity: Size,
}

/// The coefficients of `growing`, fitted along with `design`. Those that the terms cannot fix are left out.
fn probe(sample: &Sample, design: &Design, growing: &[Monomial]) -> Vec<(Monomial, Estimate)> {
    let Some(columns) = growing.iter().map(|monomial| monomial.column(sample)).collect() else {
        return Vec::new();
    };
    let table = Table::new(sample, design.with_leading(columns), 1..=growing.len());
    growing
        .iter()
        .zip(1..)
        .filter_map(|(&monomial, column)| Some((monomial, table.best(sample, column)?)))
        .collect()
}

/// Whether, beside `design`, the terms ask for a multiple of one of `growing`. A term in log n stands
/// in for anything that changes too slowly for the design to follow.
pub fn is_suspected(sample: &Sample, design: &Design, growing: &[Monomial]) -> bool {
    probe(sample, design, growing).iter().any(|(_, coefficient)| coefficient.exceeds(1.5))
}

/// The fewest bits in which a plain growing term and whole or half powers describe the terms.
pub fn bits(sample: &Sample) -> f64 {
    let bits = |&(growing, basis): &(&[Monomial], Basis)| {
        let design = Design::of(sample, basis)?.with_leading(vec![growing[0].column(sample)?]);
        Some(evidence::describe(sample, &Table::new(sample, design, [0]), -1.0).bits)
    };
    size::smallest(PROBES[..3].iter().filter_map(bits))
}

/// The clearest growth, if any is clear. `exponent` is the fitted a of n^(−a).
pub fn find(sample: &Sample, exponent: Option<&Estimate>) -> Option<Growth> {
    let fixed = PROBES.par_iter().filter_map(|&(growing, basis)| monomial(sample, growing, basis));
    let mut found: Vec<_> = fixed.collect();
    found.extend(exponent.and_then(|exponent| power(sample, exponent)));
    found.extend(geometric(sample));
    found.into_iter().max_by(|a, b| a.clarity.total_cmp(&b.clarity))
}

fn clarity(coefficient: &Estimate) -> Option<Size> {
    let needed = if coefficient.is_noise_limited() { CLEAR_IN_NOISE } else { CLEAR };
    coefficient.exceeds(needed).then(|| size::of(&coefficient.value) - coefficient.error)
}

fn monomial(sample: &Sample, growing: &[Monomial], basis: Basis) -> Option<Growth> {
    let mut present = probe(sample, &Design::of(sample, basis)?, growing);
    present.retain(|(_, coefficient)| coefficient.exceeds(1.0));
    let ((monomial, coefficient), slower) = present.split_first()?;
    // n − n²/10⁶ is more likely the start of something bounded than a sequence that falls like n².
    let is_opposed = |(other, c): &(Monomial, Estimate)| {
        other.halves >= 2
            && c.value.cmp0() != coefficient.value.cmp0()
            && size::of(&c.value) > size::of(&coefficient.value)
    };
    let sign = if coefficient.value < 0 && !monomial.alternates { "-" } else { "" };
    (!slower.iter().any(is_opposed)).then_some(Growth {
        name: Some(format!("{sign}{monomial}")),
        method: format!("least-squares, basis {basis} with {monomial}, order {}", coefficient.order),
        clarity: clarity(coefficient)?,
    })
}

fn power(sample: &Sample, exponent: &Estimate) -> Option<Growth> {
    let clarity = clarity(exponent).filter(|_| exponent.value < 0)?;
    let halves = exponent.value.clone() * -2i32;
    let term = if size::between(&halves, &halves.clone().round()) < exponent.error + 1.0 {
        Monomial::new(halves.to_f64().round() as i32, 0).to_string()
    } else {
        format!("n^{}", decimal(-exponent.value.to_f64(), exponent.error.exp2()))
    };
    // The sign of the leading term shows in the last steps only once it has taken over.
    let [before, last] = [sample.len() / 2, sample.len() - 1].map(|i| &sample.y[i]);
    let sign = if last < before { "-" } else { "" };
    let method = format!("least-squares, basis {}, order {}", Basis::Exponent, exponent.order);
    Some(Growth { name: Some(format!("{sign}{term}")), method, clarity })
}

fn geometric(sample: &Sample) -> Option<Growth> {
    let (ratio, error) = recurrence::ratio(sample, &Recurrence::LevinT.table(sample)?)?;
    let clarity = size::times((ratio.abs() - 1.0) / error.max(f64::EPSILON));
    let doubles = size::times(ratio.abs()) * sample.len() as f64 > 1.0;
    let step = (sample.n[sample.len() - 1].clone() - &sample.n[sample.len() - 2]).to_f64();
    let base = decimal(ratio, error);
    let base = if ratio < 0.0 { format!("({base})") } else { base };
    let name = if step == 1.0 { format!("{base}^n") } else { format!("{base}^(n/{step})") };
    (doubles && clarity > size::times(CLEAR)).then(|| Growth {
        name: (sample.spacing == Spacing::Even).then_some(name),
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
