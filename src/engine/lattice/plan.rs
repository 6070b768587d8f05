//! The choice of kernel and of grid, by estimated cost.

use super::Shape;
use super::region::Region;

const MEMORY_LIMIT: f64 = 1e9;

pub struct Plan {
    /// The number of outcomes that the rows take.
    pub split: usize,
    /// The number of pieces that the threads share.
    pub jobs: usize,
    pub types: f64,
    pub seconds: f64,
}

/// The length of the windows of one part of a region with two outcomes.
pub fn part_length(shape: &Shape) -> usize {
    ((1 << 26) / (shape.log_weights.len() + 2) / (shape.bits as usize + 512)).max(64)
}

impl Plan {
    pub fn new(shape: &Shape, region: &Region) -> Self {
        let (factors, last) = (shape.log_weights.len() as f64 + 1.0, region.windows.len() - 1);
        let types = region.types();
        let words = f64::from(shape.bits) / 64.0 + 2.0;
        let product = 60e-9 + 1.2e-9 * words.powf(1.6);
        let log = 1.2e-6 + 60.0 * (product - 55e-9);
        let entries: f64 = (0..last).map(|z| region.length(z) as f64).sum();
        let split = last / 2;
        let (rows, columns) = (region.vectors(0..split, 1.0), region.vectors(split..last, 1.0));
        let seconds =
            types * (log + 4.0 * factors * product) + (entries + 4.0 * (rows + columns)) * factors * product;
        let bytes = (entries + rows) * factors * (64.0 + 8.0 * words) + 48.0 * columns;
        let seconds = if last > 1 && bytes > MEMORY_LIMIT { f64::INFINITY } else { seconds };
        Self { split, jobs: (seconds / 5e-4).clamp(1.0, 64.0) as usize, types, seconds }
    }
}
