//! A basis without the functions whose coefficients vanish.
//!
//! Euler–Maclaurin sums lack every other power, and many expansions have just one term in log n.
//! Each function left out makes room for one of higher order.

use super::Basis;
use super::coefficient::{Coefficient, Fits};
use super::design::Design;
use super::sample::Sample;
use super::size;

/// With fewer terms, too few coefficients are known well enough.
const LEAST_TERMS: usize = 16;
/// Each round fixes more coefficients, and so may show more of them to vanish.
const ROUNDS: usize = 4;
/// A coefficient vanishes if it is zero to within this fraction of a later one.
const NEGLIGIBLE: f64 = 1e-3;

/// `limit`, which `basis` gave, to more digits, if leaving functions out gives any.
pub fn refine(sample: &Sample, basis: Basis, limit: &Coefficient) -> Option<Coefficient> {
    (sample.len() >= LEAST_TERMS && !limit.is_noise_limited()).then_some(())?;
    let mut design = Design::of(sample, basis)?;
    let width = design.columns.len();
    let mut spare = basis.columns(sample)?.skip(width - 1);
    for round in 0..ROUNDS {
        let vanishing = vanishing(sample, &design, limit.start);
        if vanishing.is_empty() {
            (round > 0).then_some(())?;
            break;
        }
        for &column in vanishing.iter().rev() {
            design.columns.remove(column);
        }
        design.columns.extend(spare.by_ref().take(vanishing.len()));
    }
    let fits = Fits::new(sample, design, [0]);
    let refined = fits.sharpen(fits.best_below(sample, 0, 0.0, limit.error - size::times(10.0))?);
    (size::between(&refined.value, &limit.value) < limit.error).then_some(refined)
}

/// The columns, in order, whose coefficients vanish in the fit of the terms from `start` on.
fn vanishing(sample: &Sample, design: &Design, start: usize) -> Vec<usize> {
    let order = design.columns.len().min(sample.len() - start) - 1;
    let fit = design.fit(sample, start, order);
    let (best, rough) =
        (fit.coefficients(order), fit.coefficients(order.saturating_sub(design.block + 1)));
    // The size of each coefficient, and of its doubt.
    let sizes: Vec<_> = best
        .iter()
        .zip(&rough)
        .map(|(best, rough)| (size::of(best), size::between(best, rough)))
        .collect();
    let vanishes = |&column: &usize| {
        let (own, doubt) = sizes[column];
        let known =
            sizes[column + 1..].iter().filter(|(later, doubt)| *later > doubt + size::times(10.0));
        own < doubt && own < size::largest(known.map(|(later, _)| *later)) + size::times(NEGLIGIBLE)
    };
    (1..sizes.len()).filter(vanishes).collect()
}
