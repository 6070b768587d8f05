//! The sum over the types of one shell, a row at a time, with the lanes along the columns.
//!
//! ```text
//! x_w = row's weight of w * column's weight of w, shifted to the type's largest exponent
//! V   = sum of the x_w
//! q   = P / V
//! add P, P log V and each q x_w to the sums of the row and of the column
//! ```

use std::iter::zip;

use super::arithmetic::{Arithmetic, Fixed, Floating, lazy_sums};
use super::format::Format;
use super::lanes::{Lanes, lanes};
use super::logarithm::{Cell, Logarithms, divide, logarithm, reduce};
use crate::method::lattice::Work;
use crate::method::lattice::grid::Line;
use crate::method::lattice::moments::{LOG, MASS, Moments, POSTERIOR};

/// This many types go through the stages together: enough for their chains of products to
/// overlap, and few enough to stay in the first cache.
const BATCH: usize = 64;

/// The factors of a tile's types. Each number is `stride` words: its exponent, and then its limbs.
pub struct Visit<'a, L: Lanes> {
    pub row: &'a Line,
    /// `[factor]`, in the lane `lane`.
    pub row_factors: &'a [L::Word],
    pub lane: usize,
    /// `[vector][factor]`.
    pub columns: &'a [L::Word],
    /// `[vector]`: the probability of the column and of the last outcome.
    pub closed: &'a [L::Word],
    pub stride: usize,
}

/// The limbs of a shell's moments, and at least the number of types in them.
pub type Total = (Moments<u128>, u64);

/// A kernel, whatever its number of limbs.
pub trait Shell<L: Lanes> {
    /// Adds the types where the row meets these vectors of columns.
    fn add_row(&mut self, visit: &Visit<L>, vectors: &[usize]);

    /// Moves the sums of the columns into the moments. No lane may overflow before that.
    fn flush(&mut self, columns: &[Line]);

    fn total(self: Box<Self>) -> Total;
}

pub struct Kernel<'a, L: Lanes, const N: usize> {
    math: Arithmetic<L, N>,
    work: &'a Work<'a>,
    format: &'a Format,
    logarithms: &'a Logarithms,
    /// `[factor]`: the present row, in every lane.
    row: Vec<Floating<L, N>>,
    /// `[cell][w]`: x_w.
    weights: Vec<Fixed<L, N>>,
    cells: Vec<Cell<L, N>>,
    /// `[channel]`.
    row_sums: Vec<Fixed<L, N>>,
    /// `[vector][channel]`, and whether each vector has any.
    column_sums: Vec<Fixed<L, N>>,
    is_used: Vec<bool>,
    /// `[channel][limb]`, of one row or one column.
    line: Vec<u64>,
    total: Total,
}

/// Adds `$y`, for each `$item` of `$items`, to the sums of its column and of the row.
/// A closure for `$y` would not be compiled for the instruction set.
macro_rules! record {
    ($self:ident, $vectors:ident, $channel:expr, for $item:pat in $items:expr => $y:expr) => {
        let (channels, mut total) = ($self.row_sums.len(), $self.row_sums[$channel]);
        for (vector, $item) in zip($vectors, $items) {
            let y = $y;
            $self.math.accumulate(&mut $self.column_sums[vector * channels + $channel], &y);
            $self.math.accumulate(&mut total, &y);
        }
        $self.row_sums[$channel] = total;
    };
}

impl<'a, L: Lanes, const N: usize> Kernel<'a, L, N> {
    pub fn new(cpu: L, work: &'a Work, format: &'a Format, logarithms: &'a Logarithms) -> Self {
        let (math, problem) = (Arithmetic::new(cpu, format.limbs), work.problem);
        let (hypotheses, channels) = (problem.weights.len(), problem.channels());
        let vectors = work.plan.tile_width / L::WIDTH;
        Self {
            math,
            work,
            format,
            logarithms,
            row: vec![math.floating_zero(); 1 + hypotheses],
            weights: vec![math.zero(); vectors.min(BATCH / L::WIDTH) * hypotheses],
            cells: vec![Cell::new(math); vectors.min(BATCH / L::WIDTH)],
            row_sums: vec![math.zero(); channels],
            column_sums: vec![math.zero(); vectors * channels],
            is_used: vec![false; vectors],
            line: vec![0; channels * format.limbs],
            total: (Moments::new(problem.law.len(), channels * format.limbs, 0), 0),
        }
    }

    #[inline(always)]
    fn add_batch(&mut self, visit: &Visit<L>, vectors: &[usize]) {
        let (math, cpu, format) = (self.math, self.math.cpu, self.format);
        let (row, hypotheses, stride) = (&self.row[..], self.row.len() - 1, visit.stride);
        let cells = &mut self.cells[..vectors.len()];
        // `chunks` would divide, which is slow beside this work.
        for (at, (&vector, cell)) in zip(vectors, &mut *cells).enumerate() {
            let column = &visit.columns[(vector * row.len() + 1) * stride..];
            let weights = &mut self.weights[at * hypotheses..][..hypotheses];
            weigh(math, format, &row[1..], (column, stride), weights, cell);
            self.is_used[vector] = true;
        }
        record!(self, vectors, MASS, for (cell, vector) in zip(&mut *cells, vectors) => {
            let closed = math.load(&visit.closed[vector * stride..]);
            let exponent = cpu.add(cpu.add(row[0].exponent, closed.exponent), cpu.splat(format.depth.into()));
            cell.quotient = math.shift(math.mul(&row[0].mantissa, &closed.mantissa), cpu.sub(cpu.splat(0), exponent));
            cell.quotient
        });
        reduce(math, format, self.logarithms, cells);
        logarithm(math, format, self.logarithms, cells);
        record!(self, vectors, LOG, for cell in &*cells => math.loose_mul(&cell.quotient, &cell.log));
        divide(math, format, cells);
        for w in 0..hypotheses {
            let (items, x) = (cells.iter().enumerate(), &self.weights[w..]);
            record!(self, vectors, POSTERIOR + w, for (at, cell) in items => math.loose_mul(&cell.quotient, &x[at * hypotheses]));
        }
        if self.work.problem.wants_squares {
            for cell in cells.iter_mut() {
                cell.quotient = math.shift(cell.quotient, cpu.splat(format.square_shift().into()));
            }
            divide(math, format, cells);
            for w in 0..hypotheses {
                let (items, x) = (cells.iter().enumerate(), &self.weights[w..]);
                record!(self, vectors, POSTERIOR + hypotheses + w, for (at, cell) in items => {
                    let x = &x[at * hypotheses];
                    math.loose_mul(&math.mul(&cell.quotient, x), x)
                });
            }
        }
    }
}

impl<L: Lanes, const N: usize> Shell<L> for Kernel<'_, L, N> {
    fn add_row(&mut self, visit: &Visit<L>, vectors: &[usize]) {
        let math = self.math;
        math.cpu.run(
            #[inline(always)]
            || {
                for (out, factor) in zip(&mut self.row, visit.row_factors.chunks(visit.stride)) {
                    math.broadcast(out, factor, visit.lane);
                }
                for batch in vectors.chunks(BATCH / L::WIDTH) {
                    self.add_batch(visit, batch);
                }
                for (line, sum) in zip(self.line.chunks_exact_mut(math.limbs()), &mut self.row_sums)
                {
                    for (limb, word) in zip(line, &*sum) {
                        *limb =
                            lanes(word).iter().fold(0, |sum, &lane| u64::wrapping_add(sum, lane));
                    }
                    *sum = math.zero();
                }
            },
        );
        self.total.0.add(self.work.grid.steps(visit.row), &self.line);
        self.total.1 += (vectors.len() * L::WIDTH) as u64;
    }

    fn flush(&mut self, columns: &[Line]) {
        let (math, moments) = (self.math, &mut self.total.0);
        let sums = zip(self.column_sums.chunks_exact_mut(self.row_sums.len()), &mut self.is_used);
        for (columns, (sums, is_used)) in zip(columns.chunks(L::WIDTH), sums) {
            if !std::mem::take(is_used) {
                continue;
            }
            for (lane, column) in columns.iter().enumerate() {
                for (line, sum) in zip(self.line.chunks_exact_mut(math.limbs()), &*sums) {
                    zip(line, sum).for_each(|(limb, word)| *limb = lanes(word)[lane]);
                }
                moments.add(self.work.grid.steps(column), &self.line);
                zip(moments.totals(), &self.line).for_each(|(sum, &limb)| *sum += u128::from(limb));
            }
            sums.fill(math.zero());
        }
    }

    fn total(self: Box<Self>) -> Total {
        self.total
    }
}

/// Finds the x_w and V. The largest x_w is at least 2^-(h + 2), and each is below 2^-h.
#[inline(always)]
fn weigh<L: Lanes, const N: usize>(
    math: Arithmetic<L, N>,
    format: &Format,
    row: &[Floating<L, N>],
    (column, stride): (&[L::Word], usize),
    weights: &mut [Fixed<L, N>],
    cell: &mut Cell<L, N>,
) {
    let cpu = math.cpu;
    let mut largest = cpu.splat(i64::MIN.cast_unsigned());
    for (w, a) in row.iter().enumerate() {
        let exponent = cpu.add(a.exponent, column[w * stride]);
        largest = cpu.if_less(largest, exponent, exponent, largest);
    }
    let exponent = cpu.add(largest, cpu.splat(format.headroom.into()));
    let mut partition = math.zero();
    for (w, (weight, a)) in zip(weights, row).enumerate() {
        let b = math.load(&column[w * stride..]);
        let count = cpu.sub(exponent, cpu.add(a.exponent, b.exponent));
        *weight = math.shift(math.mul(&a.mantissa, &b.mantissa), count);
        math.accumulate(&mut partition, weight);
        if (w + 1) % (lazy_sums::<L>(1) / 2) == 0 {
            math.carry(&mut partition);
        }
    }
    math.carry(&mut partition);
    (cell.partition, cell.exponent) = (partition, exponent);
}
