//! Noise that the terms have beyond their stated errors, measured by what no fit explains.

use rug::{Float, Rational};

use super::design::Design;
use super::estimate::Table;
use super::evidence;
use super::sample::{Point, Sample};
use super::size::{self, Size};

/// The noise may grow like n to one of these powers, as it does when a formula cancels.
const GROWTHS: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 3.0];
/// The bits that growing noise has to save before it is believed.
const LEAST_EVIDENCE: f64 = 6.0;

/// The least misfit that `tables` reach other than by luck. It bounds the noise, in units of the sample's.
pub fn floor<'a>(sample: &Sample, tables: impl IntoIterator<Item = &'a Table>) -> Size {
    // One time in a thousand, a misfit with d degrees of freedom is 1000^(1/d) times too small.
    let bound = |&(freedom, misfit): &(usize, Size)| misfit + size::times(1000.0) / freedom as f64;
    let misfits = tables.into_iter().flat_map(|table| misfits(sample, table));
    misfits.min_by(|a, b| bound(a).total_cmp(&bound(b))).map_or(size::ZERO, |(_, misfit)| misfit)
}

/// The level, in units of the sample's noise, at which misfits stop falling with the order although
/// many terms are to spare, and the table that shows it. `None` if they fall on, or fall to the noise.
pub fn plateau<'a>(sample: &Sample, tables: &[&'a Table]) -> Option<(Size, &'a Table)> {
    let spare = (sample.len() / 3).max(4);
    let level = |table: &Table| {
        size::smallest(
            misfits(sample, table).filter(|&(freedom, _)| freedom >= spare).map(|(_, misfit)| misfit),
        )
    };
    let (level, table) =
        tables.iter().map(|&table| (level(table), table)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_flat = level < floor(sample, tables.iter().copied()) + size::times(4.0);
    (is_flat && level > size::times(2.0)).then_some((level, table))
}

/// `points` with the noise under which `design` describes them most briefly.
pub fn measure<'a>(points: &[Point<'a>], sample: &Sample, design: &Design) -> Vec<Point<'a>> {
    let last = &sample.n[sample.len() - 1];
    let shape = |growth: f64, n: &Rational| growth * size::of(&(Float::with_val(53, n) / last));
    let describe = |growth: f64| {
        let mut sample = sample.clone();
        let least = size::smallest(sample.noise.iter().copied());
        sample.noise = sample.n.iter().map(|n| shape(growth, n)).collect();
        let description = evidence::describe(&sample, &Table::new(&sample, design.clone(), [0]), least);
        (description.bits + if growth > 0.0 { LEAST_EVIDENCE } else { 0.0 }, growth, description.scale)
    };
    let best = GROWTHS.map(describe).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, growth, at_last) = best.expect("there are growths to try");
    let noisier = |&point: &Point<'a>| Point {
        noise: point.noise.max(at_last + shape(growth, &point.term.n)),
        ..point
    };
    points.iter().map(noisier).collect()
}

/// The degrees of freedom and the misfit of each fit.
fn misfits(sample: &Sample, table: &Table) -> impl Iterator<Item = (usize, Size)> {
    table.misfits(sample).flat_map(|(start, misfits)| (1..sample.len() - start).rev().zip(misfits))
}
