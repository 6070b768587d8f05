//! The fit y = L + n^(−a)·P(1/n), with a unknown.
//!
//! To first order, moving a by δ adds −δ·log n·(y − L). With that as one more column, every order
//! and every window takes its own Gauss–Newton step in a. So the exponent's doubt shows in the error
//! of L; with a frozen, log log n would seem to converge.

use rug::Float;
use rug::ops::Pow;

use super::design::{Design, descending};
use super::estimate::{Estimate, Table};
use super::sample::Sample;
use super::size;

/// The fit, and the estimate of a, which is negative for a sequence that grows.
pub fn fit(sample: &Sample) -> Option<(Table, Estimate)> {
    let (mut exponent, mut limit) = through_three(sample)?;
    // Each step doubles the digits of a, so the early ones need only a low order.
    let mut order = 4;
    for round in 0..12 {
        let table = Table::new(sample, design(sample, &exponent, &limit, order), 0..=1);
        let step = table.best(sample, 1)?;
        exponent -= &step.value;
        limit = table.best(sample, 0)?.value;
        if size::of(&step.value) > 0.0 {
            return None;
        }
        let is_done = 2.0 * size::of(&step.value) + size::times(30.0) < step.error || round == 11;
        if order >= sample.most_order && is_done {
            return Some((table, Estimate { value: exponent, ..step }));
        }
        order += order * usize::from(round > 0);
    }
    None
}

fn design(sample: &Sample, exponent: &Float, limit: &Float, order: usize) -> Design {
    let slope = sample.y.iter().zip(sample.log_x()).map(|(y, log)| (y.clone() - limit) * log).collect();
    let powers = descending(sample, vec![power(sample, exponent)], 1).take(order);
    Design { least_order: 2, ..Design::new(sample, 0, 1, std::iter::once(slope).chain(powers)) }
}

/// x^(−exponent).
pub fn power(sample: &Sample, exponent: &Float) -> Vec<Float> {
    sample.x.iter().map(|x| x.clone().pow(&*exponent.as_neg())).collect()
}

/// The a and L for which L + c·n^(−a) passes through three late terms.
fn through_three(sample: &Sample) -> Option<(Float, Float)> {
    let [first, middle, last] = [sample.len() / 4, sample.len() / 2, sample.len() - 1];
    let rise = |from: usize, to: usize| sample.y[to].clone() - &sample.y[from];
    let span = |from: usize, to: usize| (sample.log_x()[to].clone() - &sample.log_x()[from]).to_f64();
    let (early, late) = (span(first, middle), span(middle, last));
    let observed = (rise(middle, last) / rise(first, middle)).to_f64();
    // The ratio of the two rises falls as a grows.
    let predicted = |a: f64| -(-a * late).exp_m1() / (a * early).exp_m1();
    let (mut low, mut high) = (-11.0, 20.0);
    if !(predicted(high) < observed && observed < predicted(low)) {
        return None;
    }
    for _ in 0..40 {
        let a = f64::midpoint(low, high);
        *if predicted(a) > observed { &mut low } else { &mut high } = a;
    }
    let limit = rise(middle, last) / (low * late).exp_m1() + &sample.y[last];
    Some((Float::with_val(sample.prec, low), limit))
}
