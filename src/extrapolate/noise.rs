//! Noise that the terms have beyond their stated errors, measured by what no fit explains.

use rug::{Float, Rational};

use super::coefficient::Fits;
use super::description;
use super::design::Design;
use super::sample::{Point, Sample};
use super::size::{self, LogSize};

/// The noise may grow like n to one of these powers, as it does when a formula cancels.
const GROWTHS: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 3.0];
/// The bits that noise growing like n has to save before it is believed.
const LEAST_EVIDENCE: f64 = 8.0;

/// The least misfit that `all_fits` reach other than by luck. It bounds the noise, in units of the sample's.
pub fn floor<'a>(sample: &Sample, all_fits: impl IntoIterator<Item = &'a Fits>) -> LogSize {
    // Once in k fits, a misfit with d degrees of freedom is k^(1/d) times too small. More terms make more fits.
    let odds = size::times((sample.len() as f64).powi(3).clamp(1e3, 1e5));
    let bound = |&(freedom, misfit): &(usize, LogSize)| misfit + odds / freedom as f64;
    let misfits = all_fits.into_iter().flat_map(|fits| misfits(sample, fits));
    misfits.min_by(|a, b| bound(a).total_cmp(&bound(b))).map_or(size::ZERO, |(_, misfit)| misfit)
}

/// The least misfit that `all_fits` reach with many terms to spare.
pub fn level(sample: &Sample, all_fits: &[&Fits]) -> LogSize {
    let spare = (sample.len() / 3).max(4);
    let misfits = all_fits.iter().flat_map(|fits| misfits(sample, fits));
    size::smallest(misfits.filter(|&(freedom, _)| freedom >= spare).map(|(_, misfit)| misfit))
}

/// `points` with more noise, if the misfits of `all_fits` level off above the sample's noise and higher
/// orders do not bring them down.
pub fn reassess<'a>(
    points: &[Point<'a>],
    sample: &Sample,
    all_fits: &[&Fits],
) -> Option<Vec<Point<'a>>> {
    let level = level(sample, all_fits);
    (size::times(2.0) < level
        && level < floor(sample, all_fits.iter().copied()) + size::times(4.0))
    .then_some(())?;
    let bits = all_fits.iter().map(|fits| (description::bits(sample, fits), fits));
    // Noise that grows fast can hide which basis is the best, so the plainest is always tried.
    let designs = [&all_fits[0].design, &bits.min_by(|a, b| a.0.total_cmp(&b.0))?.1.design];
    let noisier = measure(
        points,
        sample,
        &designs[..if std::ptr::eq(designs[0], designs[1]) { 1 } else { 2 }],
    );
    // Misfits also level off where each step dwarfs the next, or the one before. Noise that large
    // would not leave the last steps all of one sign.
    let last = sample.len() - 1;
    let step = size::between(&sample.y[last], &sample.y[last - 1]);
    let tail = &sample.y[last.saturating_sub(6)..];
    let is_monotone = tail.is_sorted_by(|a, b| a < b) || tail.is_sorted_by(|a, b| a > b);
    let most = step + size::times(if is_monotone { 0.25 } else { 1e4 });
    (step == size::ZERO || noisier[points.len() - 1].noise < most).then_some(noisier)
}

/// `points` with the noise under which one of `designs` describes them most briefly.
fn measure<'a>(points: &[Point<'a>], sample: &Sample, designs: &[&Design]) -> Vec<Point<'a>> {
    let last = &sample.n[sample.len() - 1];
    let shape = |growth: f64, n: &Rational| growth * size::of(&(Float::with_val(53, n) / last));
    let describe = |design: &Design, growth: f64| {
        let mut sample = sample.clone();
        let least = size::smallest(sample.noise.iter().copied());
        sample.noise = sample.n.iter().map(|n| shape(growth, n)).collect();
        let description =
            description::describe(&sample, &Fits::new(&sample, design.clone(), [0]), least);
        (description.bits + LEAST_EVIDENCE * growth, growth, description.scale)
    };
    let best = designs
        .iter()
        .flat_map(|design| GROWTHS.map(|growth| describe(design, growth)))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, growth, at_last) = best.expect("there are growths to try");
    let noisier = |&point: &Point<'a>| Point {
        noise: point.noise.max(at_last + shape(growth, &point.term.n)),
        ..point
    };
    points.iter().map(noisier).collect()
}

/// The degrees of freedom and the misfit of each fit.
fn misfits(sample: &Sample, fits: &Fits) -> impl Iterator<Item = (usize, LogSize)> {
    fits.misfits(sample).flat_map(|(start, misfits)| (1..sample.len() - start).rev().zip(misfits))
}
