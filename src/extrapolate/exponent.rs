//! The fit y = L + n^(−a)·P(1/n), with a unknown.
//!
//! To first order, moving a by δ adds −δ·log n·(y − L). With that as one more column, every order
//! and every window takes its own Gauss–Newton step in a. So the exponent's doubt shows in the error
//! of L; with a frozen, log log n would seem to converge.

use rug::Float;
use rug::ops::Pow;

use super::coefficient::{Coefficient, Fits};
use super::design::{Design, descending, product};
use super::sample::Sample;
use super::size;

const ROUNDS: usize = 12;

/// The fit, and the estimate of a, which is negative for a sequence that grows.
pub fn fit(sample: &Sample) -> Option<(Fits, Coefficient)> {
    // Wide spans resist noise. Narrow ones get past an early turn of the terms, which makes a look too small.
    let (wide, narrow) = (sample.len() * 3 / 8, (sample.len() / 10).max(1));
    [(wide, 0), (narrow, 0), (narrow, 1)].into_iter().find_map(|(span, shift)| {
        let (exponent, limit) = through_three(sample, span)?;
        iterate(sample, exponent + shift, &limit)
    })
}

fn iterate(sample: &Sample, mut exponent: Float, limit: &Float) -> Option<(Fits, Coefficient)> {
    let power = |exponent: &Float| {
        sample.x.iter().map(|x| x.clone().pow(&*exponent.as_neg())).collect::<Vec<_>>()
    };
    let mut remainder: Vec<_> = power(&exponent).into_iter().map(|power| -power * limit).collect();
    // Each step doubles the digits of a, so the early ones need only a low order.
    let mut order = 4;
    for round in 0..ROUNDS {
        let powers = descending(sample, vec![power(&exponent)], 1).take(order);
        let columns = std::iter::once(product(&remainder, sample.log_x())).chain(powers);
        let fits = Fits::new(
            sample,
            Design { least_order: 2, ..Design::new(sample, 0, 1, columns) },
            0..=2,
        );
        let step = fits.best(sample, 1).filter(|step| size::of(&step.value) < 0.0)?;
        exponent -= &step.value;
        let is_done =
            2.0 * size::of(&step.value) + size::times(30.0) < step.error || round + 1 == ROUNDS;
        if order >= sample.most_order && is_done {
            // n^(1−a) fits just as well, with a leading coefficient of zero.
            let doubt = size::sum(size::of(&step.value), step.error) + size::times(1e4);
            let negligible = size::of(&remainder[sample.len() - 1]) + doubt.min(size::times(1e-4));
            fits.best(sample, 2)
                .filter(|leading| leading.exceeds(1.0) && size::of(&leading.value) > negligible)?;
            return Some((fits, Coefficient { value: exponent, ..step }));
        }
        remainder = fitted_remainder(sample, &fits.design, &step);
        order += order * usize::from(round > 0);
    }
    None
}

/// y − L, smoothed where the fit reaches. A column made of the terms themselves would explain their noise.
fn fitted_remainder(sample: &Sample, design: &Design, fit: &Coefficient) -> Vec<Float> {
    let coefficients = design.fit(sample, fit.start, fit.order).coefficients(fit.order);
    let fitted = |i: usize| {
        let pairs =
            coefficients.iter().zip(&design.columns).skip(1).map(|(c, column)| (c, &column[i]));
        Float::with_val(sample.prec, Float::dot(pairs))
    };
    (0..sample.len())
        .map(|i| if i < fit.start { sample.y[i].clone() - &coefficients[0] } else { fitted(i) })
        .collect()
}

/// Whether n^(−a) surely decays. Anything slow passes for a small power, so the smaller a is, the
/// more of its digits have to be steady.
pub fn decays(a: &Coefficient) -> bool {
    a.value > 0 && a.exceeds(10.0 / a.value.to_f64().min(1.0).powi(4))
}

/// The a and L for which L + c·n^(−a) passes through the last term and two before it, `step` apart.
fn through_three(sample: &Sample, step: usize) -> Option<(Float, Float)> {
    let [first, middle, last] = [2, 1, 0].map(|steps| sample.len() - 1 - steps * step);
    let rise = |from: usize, to: usize| sample.y[to].clone() - &sample.y[from];
    let span =
        |from: usize, to: usize| (sample.log_x()[to].clone() - &sample.log_x()[from]).to_f64();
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
