//! The choice of kernel, format and grid, by estimated cost. The times are from one core of a Zen 5.

use std::f64::consts::LN_2;

use super::Outline;
use super::fixed::{Dimensions, Format, Simd, TABLE_BITS};
use super::region::Region;
use crate::number::{Magnitude, cost};

const MEMORY_LIMIT: f64 = 1e9;
/// Past this, the sums of limbs times offsets could overflow. The memory keeps an offset below 2^23.
const TYPES_LIMIT: f64 = 1e13;
/// Seconds to list a row or a column.
const LISTING: f64 = 65e-9;
/// Seconds to make and to drop a ball.
const ALLOCATION: f64 = 25e-9;
/// The least seconds that are worth handing to another thread.
const JOB: f64 = 5e-4;
pub const SHELLS: usize = 5;

#[derive(Clone)]
pub struct Plan {
    /// The format of each shell; `None` for balls.
    pub fixed: Option<(Simd, Vec<Format>)>,
    /// The number of outcomes that the rows take.
    pub split: usize,
    /// The length of the windows in one part, if there are two outcomes.
    pub part_length: usize,
    /// Columns in a tile.
    pub tile_width: usize,
    /// The number of pieces that the threads share.
    pub jobs: usize,
    pub types: f64,
    pub seconds: f64,
}

/// The seconds that a kernel takes for each of these things.
struct Prices {
    fixed: Option<(Simd, Vec<Format>)>,
    part: f64,
    each_type: f64,
    /// A step of a row or a column, in all its factors.
    step: f64,
    /// A row's visit to a tile.
    visit: f64,
    /// An entry of a table.
    entry: f64,
    /// The bytes in a factor of a row.
    bytes: f64,
}

pub struct Planner<'a> {
    region: &'a Region,
    size: Dimensions,
    wants_squares: bool,
    types: f64,
    /// Some splits, each with its numbers of rows and of columns.
    splits: Vec<(usize, f64, f64)>,
}

impl<'a> Planner<'a> {
    pub fn new(outline: &Outline, region: &'a Region, wants_squares: bool) -> Self {
        let (hypotheses, outcomes) = (outline.log_weights.len(), outline.log_law.len());
        let size = Dimensions {
            n: outline.n,
            hypotheses,
            outcomes,
            log_range: outline.log_range(),
            bits: outline.bits,
        };
        let last = outcomes - 1;
        let splits = (0..=last / 2).rev().step_by(1 + last / 16).take(4);
        let splits =
            splits.map(|split| (split, region.vectors(0..split), region.vectors(split..last)));
        Self { region, size, wants_squares, types: region.types(), splits: splits.collect() }
    }

    pub fn cheapest(&self, simd: Simd) -> Plan {
        let single = TABLE_BITS.filter_map(|table_bits| self.fixed(simd, table_bits, 1));
        let plan = single.fold(self.balls(), cheaper);
        let Some((_, formats)) = plan.fixed.as_ref().filter(|_| plan.seconds > JOB) else {
            return plan;
        };
        let table_bits = formats[0].table_bits;
        (2..=SHELLS).filter_map(|shells| self.fixed(simd, table_bits, shells)).fold(plan, cheaper)
    }

    pub fn balls(&self) -> Plan {
        let (product, log) = ball_prices(self.size.bits);
        let products = if self.wants_squares { 6.0 } else { 3.0 };
        self.plan(&Prices {
            fixed: None,
            part: 0.0,
            each_type: log + products * self.factors() * product,
            step: 2.0 * self.factors() * product,
            visit: self.factors() * product,
            entry: 0.0,
            bytes: ball_bytes(self.size.bits),
        })
    }

    /// With at most so many `shells`. `None` if no kernel has the limbs, or the sum is outside the
    /// range of the bound.
    pub fn fixed(&self, simd: Simd, table_bits: u32, shells: usize) -> Option<Plan> {
        if self.size.outcomes == 1 || self.types > TYPES_LIMIT {
            return None;
        }
        let first = self.first_shell(simd, table_bits)?;
        let formats = std::iter::successors(Some(first), |inner| self.next_shell(simd, inner));
        let formats: Vec<Format> = formats.take(shells).collect();
        let (mut each_type, mut visit, mut sums, mut inner) = (0.0, 0.0, 0.0, 0.0);
        for (at, format) in formats.iter().enumerate() {
            let edge = formats.get(at + 1).map(|outer| f64::from(outer.depth) * LN_2);
            let within = edge.map_or(1.0, |edge| self.region.types_within(edge) / self.types);
            let shares = 3.0 * self.factors() + 2.0 * f64::from(format.doublings);
            let products = shares * if self.wants_squares { 1.7 } else { 1.0 }
                + 0.4 * format.terms as f64
                + 6.0;
            let seconds = products * simd.product_seconds(format.limbs);
            each_type += (within.min(1.0) - inner) * seconds;
            (visit, sums, inner) =
                (visit + 4.0 * seconds, sums + format.limbs as f64, within.min(1.0));
        }
        let (limbs, (ball_product, log)) = (first.limbs as f64, ball_prices(self.size.bits));
        let read_out = 4.0 * self.factors() * self.size.outcomes as f64 * ball_product + 30e-6;
        Some(self.plan(&Prices {
            part: f64::from(2 << table_bits) * log + formats.len() as f64 * read_out,
            each_type,
            step: self.factors() * (simd.product_seconds(first.limbs) + 1e-9 * (limbs + sums)),
            visit,
            entry: 80e-9 + 3e-9 * limbs,
            bytes: 8.0 * (sums + 1.0),
            fixed: Some((simd, formats)),
        }))
    }

    /// The format with the fewest limbs that should reach the accuracy on the likeliest types.
    fn first_shell(&self, simd: Simd, table_bits: u32) -> Option<Format> {
        let formats =
            simd.lengths().filter(|limbs| *limbs as u32 * simd.limb_bits() >= self.size.bits);
        let mut formats =
            formats.map_while(|limbs| Format::new(self.size, simd.limb_bits(), limbs, table_bits));
        formats.find(|format| self.excess(format, 1.0).is_some_and(|bits| bits < 1.0))
    }

    /// A format with a fifth fewer limbs at least, at the depth where it reaches the accuracy.
    fn next_shell(&self, simd: Simd, inner: &Format) -> Option<Format> {
        let limbs = simd.lengths().take_while(|limbs| 5 * limbs <= 4 * inner.limbs).last()?;
        // Series longer than this would gain nothing over the rounding.
        let bits = (limbs as u32 * inner.limb_bits - 16).min(self.size.bits);
        let mut format = Format::new(
            Dimensions { bits, ..self.size },
            inner.limb_bits,
            limbs,
            inner.table_bits,
        )?;
        // Few of a shell's types are near its inner edge.
        let excess = self.excess(&format, self.types * self.region.peak / 8.0)?;
        format.depth = (excess.ceil() as u32).max(inner.depth + 1);
        (f64::from(format.depth) * LN_2 < self.region.cutoff).then_some(format)
    }

    /// By how many bits the error at depth 0 should miss the accuracy, on types of this mass.
    fn excess(&self, format: &Format, mass: f64) -> Option<f64> {
        let scale = self.region.peak / format.largest_probability();
        let errors =
            format.errors(self.types + 64.0, [scale, mass, 0.0].map(Magnitude::of_double))?;
        let shares = if self.wants_squares { errors.squares } else { errors.posterior };
        Some((errors.log + shares).log2() + f64::from(self.size.bits))
    }

    fn factors(&self) -> f64 {
        self.size.hypotheses as f64 + 1.0
    }

    fn part_length(&self) -> usize {
        (2e7 / self.factors() / ball_bytes(self.size.bits)).max(64.0) as usize
    }

    fn parts(&self) -> f64 {
        if self.size.outcomes == 2 {
            self.region.length(0).div_ceil(self.part_length()) as f64
        } else {
            1.0
        }
    }

    fn plan(&self, prices: &Prices) -> Plan {
        let (region, outcomes, factors) = (self.region, self.size.outcomes, self.factors());
        let (last, parts) = (outcomes - 1, self.parts());
        // A tile's weights and sums, and a job's moments, each take a small share of the memory.
        let column_bytes = 4.0 * factors * prices.bytes;
        let moment_bytes = 4.0 * outcomes as f64 * factors * prices.bytes;

        let entries = factors * (0..last).map(|z| region.length(z) as f64).sum::<f64>();
        let table_bytes = entries * (ball_bytes(self.size.bits) + prices.bytes) / parts;
        let (product, log) = ball_prices(self.size.bits);
        let tables = (entries + 2.0 * region.length(last) as f64) * (prices.entry + product);
        let set_up = parts * (prices.part + log * (1.7 * factors * outcomes as f64 + 2.0));

        let with_split = |&(split, rows, columns): &(usize, f64, f64)| {
            let steps = |outcomes: usize| (outcomes as f64).min(self.size.n);
            // Wide tiles are faster, but the threads need several to share.
            let tile_width = 8
                * ((columns / parts / 64.0).max(4.0).min(1e6 / column_bytes)).clamp(1.0, 64.0)
                    as usize;
            let widest = prices
                .fixed
                .as_ref()
                .map_or(usize::MAX, |(simd, formats)| simd.widest_tile(formats[0].limbs));
            let tile_width = tile_width.min(widest);
            let types = self.types * (prices.each_type + prices.visit / tile_width as f64);
            let lists = rows * (LISTING + prices.step * steps(split) + prices.visit)
                + columns * (LISTING + prices.step * (steps(last - split) + 1.0));
            let seconds = set_up + tables + lists + types;
            let bytes = table_bytes
                + (rows + columns / parts) * (32.0 + 12.0 * steps(last - split))
                + rows * factors * prices.bytes
                + tile_width as f64 * column_bytes
                + moment_bytes
                + 5.0 * factors * outcomes as f64 * ball_bytes(self.size.bits);
            Plan {
                fixed: prices.fixed.clone(),
                split,
                part_length: self.part_length(),
                tile_width,
                jobs: (seconds / parts / JOB).min(1e8 / moment_bytes).clamp(1.0, 64.0) as usize,
                types: self.types,
                seconds: if bytes > MEMORY_LIMIT { f64::INFINITY } else { seconds },
            }
        };
        self.splits.iter().map(with_split).reduce(cheaper).expect("there is a split")
    }
}

fn cheaper(a: Plan, b: Plan) -> Plan {
    if b.seconds < a.seconds { b } else { a }
}

/// The seconds for a product of balls that makes a new one, and for a logarithm.
fn ball_prices(bits: u32) -> (f64, f64) {
    let prec = f64::from(bits) + 64.0;
    (cost::product(prec) + ALLOCATION, cost::logarithm(prec))
}

fn ball_bytes(bits: u32) -> f64 {
    96.0 + f64::from(bits) / 8.0
}
