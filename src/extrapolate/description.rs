//! How well a form accounts for the terms, as the number of bits in which it can describe them.
//!
//! Many forms fit rough data down to their noise, and a wrong one often claims the smallest error.
//! It needs more coefficients to get there, or has to skip more terms, and both cost bits.

use super::coefficient::Fits;
use super::sample::Sample;
use super::size::{self, LogSize};

/// The cost of saying how large a coefficient or a skipped term is, before its digits are given.
const OVERHEAD: f64 = 2.0;

/// The shortest description, up to a constant that depends on the values alone.
#[derive(Clone, Copy)]
pub struct Description {
    pub bits: f64,
    /// The noise that it assumes, in units of the sample's.
    pub scale: LogSize,
}

/// The length of the shortest description. A stated error is a bound, so the noise may be half of it.
pub fn bits(sample: &Sample, fits: &Fits) -> f64 {
    describe(sample, fits, -1.0).bits
}

/// The best over all windows and orders, with noise of at least `least_scale` times the sample's.
pub fn describe(sample: &Sample, fits: &Fits, least_scale: LogSize) -> Description {
    let mut best = Description { bits: f64::INFINITY, scale: 0.0 };
    // A short window can be lucky.
    for (start, misfits) in fits.misfits(sample).filter(|&(start, _)| start <= sample.len() / 2) {
        let rows = (sample.len() - start) as f64;
        let noise = &sample.noise[start..];
        let weight = noise.iter().fold(size::ZERO, |total, noise| size::sum(total, -2.0 * noise));
        let steps: Vec<_> =
            (0..start).map(|i| size::between(&sample.y[i], &sample.y[i + 1])).collect();
        let noises: f64 = noise.iter().sum();
        // Squares left after each order. A coefficient takes away the difference, and costs its digits.
        let squares = |order: usize| 2.0 * misfits[order] + size::times(rows - order as f64 - 1.0);
        let orders = misfits.iter().enumerate().take((sample.len() - start).saturating_sub(2));
        for (order, misfit) in orders.skip(fits.design.least_order) {
            let scale = misfit.max(least_scale);
            let digits =
                |k| size::sum(size::excess(squares(k), squares(k + 1)) - 2.0 * scale, 0.0) / 2.0;
            let coefficients =
                weight / 2.0 - scale + (0..order).map(|k| digits(k) + OVERHEAD).sum::<f64>();
            let residuals =
                noises + rows * scale + (squares(order) - 2.0 * scale).exp2() / 4f64.ln();
            let skipped = steps
                .iter()
                .zip(&sample.noise)
                .map(|(step, noise)| step.max(noise + scale) + OVERHEAD);
            let bits = coefficients + residuals + skipped.sum::<f64>();
            if bits < best.bits {
                best = Description { bits, scale };
            }
        }
    }
    best
}
