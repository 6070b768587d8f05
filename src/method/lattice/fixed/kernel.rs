//! The sum over one tile of columns and all the rows that meet it, with the lanes along the columns.
//!
//! ```text
//! x_w = row's weight of w * column's weight of w, shifted to the type's largest exponent
//! V   = sum of the x_w
//! q   = P / V
//! add P, P log V and each q x_w to the sums of the row and of the column
//! ```

use std::iter::zip;
use std::ops::Range;

use super::arithmetic::{Arithmetic, Fixed, Floating};
use super::format::Format;
use super::lanes::{Lanes, lanes};
use super::limbs::Factors;
use super::logarithm::{Cell, Logarithms, divide, logarithm, reduce};
use super::products::multiply_out;
use crate::error::Result;
use crate::method::lattice::Work;
use crate::method::lattice::grid::Line;
use crate::method::lattice::moments::{LOG, MASS, Moments, POSTERIOR};

/// A lane can add this many limbs to one that it holds.
const LAZY_SUMS: usize = 4095;

/// What all the tiles share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub work: &'a Work<'a>,
    pub format: &'a Format,
    pub factors: &'a Factors,
    pub logarithms: &'a Logarithms,
}

impl<'a> Shared<'a> {
    pub fn kernel<L: Lanes, const N: usize>(self, cpu: L) -> Kernel<'a, L, N> {
        let Self { work, format, factors, logarithms } = self;
        Kernel { math: Arithmetic::new(cpu, format.limbs), work, format, factors, logarithms }
    }
}

pub struct Kernel<'a, L: Lanes, const N: usize> {
    math: Arithmetic<L, N>,
    work: &'a Work<'a>,
    format: &'a Format,
    factors: &'a Factors,
    logarithms: &'a Logarithms,
}

/// Room for one tile. Each list has one item, or one chunk, for each vector of columns.
struct Tile<L: Lanes, const N: usize> {
    /// `[vector][factor]`.
    columns: Vec<Floating<L, N>>,
    /// For the present level of rows: the probability of the column and of the last outcome.
    closed: Vec<Floating<L, N>>,
    /// The least deviance that goes with that.
    deviances: Vec<f32>,
    /// `[factor]`: the present row, in every lane.
    row: Vec<Floating<L, N>>,
    /// `[vector][w]`: x_w.
    weights: Vec<Fixed<L, N>>,
    cells: Vec<Cell<L, N>>,
    sums: Sums<L, N>,
}

struct Sums<L: Lanes, const N: usize> {
    /// `[channel][vector]`.
    columns: Vec<Vec<Fixed<L, N>>>,
    /// `[channel][limb]`, of one row or one column.
    line: Vec<u64>,
}

/// Adds `$y`, for each `$item` of `$items`, to the sums of its column and of the row.
/// A closure for `$y` would not be compiled for the instruction set.
macro_rules! record {
    ($math:ident, $sums:expr, $channel:expr, $active:ident, for $item:pat in $items:expr => $y:expr) => {
        let mut total = $math.zero();
        for (sum, $item) in zip(&mut $sums.columns[$channel][$active.clone()], $items) {
            let y = $y;
            $math.accumulate(sum, &y);
            $math.accumulate(&mut total, &y);
        }
        for (limb, word) in
            zip(&mut $sums.line[$channel * $math.limbs()..][..$math.limbs()], &total)
        {
            *limb = lanes(word).iter().fold(0, |sum, &lane| u64::wrapping_add(sum, lane));
        }
    };
}

impl<L: Lanes, const N: usize> Kernel<'_, L, N> {
    /// The limbs of the moments, and at least the number of types in them.
    pub fn sum(&self) -> Result<(Moments<u128>, u64)> {
        let (work, math) = (self.work, self.math);
        let rows =
            multiply_out(math, self.factors, work, &work.grid.rows, Some(&self.factors.corner))?;
        let width = work.plan.tile_width;
        let empty =
            || Moments::new(work.problem.law.len(), work.problem.channels() * math.limbs(), 0);
        let parts = work.grid.deal(width, work.plan.jobs, |tiles| {
            let (mut tile, mut moments, mut types) = (self.tile(width / L::WIDTH), empty(), 0);
            for columns in tiles {
                tile.columns = multiply_out(math, self.factors, work, columns, None)?;
                let meeting = work.grid.rows_meeting(columns);
                for start in meeting.clone().step_by(LAZY_SUMS) {
                    let range = start..meeting.end.min(start + LAZY_SUMS);
                    types += math.cpu.run(
                        #[inline(always)]
                        || self.add_rows(&rows, range, columns, &mut tile, &mut moments),
                    )?;
                    self.flush(columns, &mut tile.sums, &mut moments);
                }
            }
            Ok((moments, types))
        })?;
        Ok(parts.into_iter().fold((empty(), 0), |(a, m), (b, n)| (a.merged(b), m + n)))
    }

    fn tile(&self, vectors: usize) -> Tile<L, N> {
        let (math, problem) = (self.math, self.work.problem);
        Tile {
            columns: Vec::new(),
            closed: vec![math.floating_zero(); vectors],
            deviances: vec![0.0; vectors],
            row: vec![math.floating_zero(); 1 + problem.weights.len()],
            weights: vec![math.zero(); vectors * problem.weights.len()],
            cells: vec![Cell::new(math); vectors],
            sums: Sums {
                columns: vec![vec![math.zero(); vectors]; problem.channels()],
                line: vec![0; problem.channels() * math.limbs()],
            },
        }
    }

    #[inline(always)]
    fn add_rows(
        &self,
        rows: &[Floating<L, N>],
        range: Range<usize>,
        columns: &[Line],
        tile: &mut Tile<L, N>,
        moments: &mut Moments<u128>,
    ) -> Result<u64> {
        let (grid, count) = (self.work.grid, tile.row.len());
        let (mut level, mut types, mut reported) = (None, 0, 0);
        for (index, row) in zip(range.clone(), &grid.rows[range]) {
            if level.replace(row.level) != Some(row.level) {
                self.close(row.level, columns, tile);
            }
            let is_active = |deviance: &f32| row.deviance + deviance <= grid.cutoff;
            let Some(first) = tile.deviances.iter().position(is_active) else { continue };
            let active = first..tile.deviances.iter().rposition(is_active).unwrap_or(first) + 1;
            for (out, factor) in zip(&mut tile.row, &rows[index / L::WIDTH * count..]) {
                self.math.broadcast(out, factor, index % L::WIDTH);
            }
            types += active.len() * L::WIDTH;
            self.add_row(active, tile);
            moments.add(grid.steps(row), &tile.sums.line);
            if (types - reported) * count * self.math.limbs().pow(2) > 1 << 20 {
                self.work.advance(types - std::mem::replace(&mut reported, types))?;
            }
        }
        self.work.advance(types - reported)?;
        Ok(types as u64)
    }

    /// Gives the last outcome its count, for rows of `level`. A lane that is no type gets probability 0.
    #[inline(always)]
    fn close(&self, level: u32, columns: &[Line], tile: &mut Tile<L, N>) {
        let (math, work) = (self.math, self.work);
        tile.deviances.fill(f32::INFINITY);
        for (columns, (closed, least)) in
            zip(columns.chunks(L::WIDTH), zip(&mut tile.closed, &mut tile.deviances))
        {
            for lane in 0..L::WIDTH {
                let end = columns.get(lane).and_then(|column| work.grid.close(level, column));
                let (offset, deviance) = end.unwrap_or((work.tables.last.len(), f32::INFINITY));
                math.set_lane(closed, lane, &self.factors.last.words, offset);
                *least = if deviance < *least { deviance } else { *least };
            }
        }
        for (closed, column) in zip(&mut tile.closed, tile.columns.chunks_exact(tile.row.len())) {
            *closed = math.floating_mul(closed, &column[0]);
        }
    }

    #[inline(always)]
    fn add_row(&self, active: Range<usize>, tile: &mut Tile<L, N>) {
        let (math, cpu, format) = (self.math, self.math.cpu, self.format);
        let (row, hypotheses) = (&tile.row[..], tile.row.len() - 1);
        let cells = &mut tile.cells[active.clone()];
        let weights = &mut tile.weights[active.start * hypotheses..];
        let columns = tile.columns[active.start * row.len()..].chunks_exact(row.len());
        for (cell, (column, weights)) in
            zip(&mut *cells, zip(columns, weights.chunks_exact_mut(hypotheses)))
        {
            self.weigh(&row[1..], &column[1..], weights, cell);
        }
        record!(math, tile.sums, MASS, active, for (cell, closed) in zip(&mut *cells, &tile.closed[active.clone()]) => {
            let count = cpu.sub(cpu.splat(0), cpu.add(row[0].exponent, closed.exponent));
            cell.quotient = math.shift(math.mul(&row[0].mantissa, &closed.mantissa), count);
            cell.quotient
        });
        reduce(math, format, self.logarithms, cells);
        logarithm(math, format, self.logarithms, cells);
        record!(math, tile.sums, LOG, active, for cell in &*cells => math.mul(&cell.quotient, &cell.log));
        divide(math, format, cells);
        for w in 0..hypotheses {
            let items = zip(&*cells, weights.chunks_exact(hypotheses));
            record!(math, tile.sums, POSTERIOR + w, active, for (cell, x) in items => math.mul(&cell.quotient, &x[w]));
        }
        if self.work.problem.wants_squares {
            for cell in cells.iter_mut() {
                cell.quotient = math.shift(cell.quotient, cpu.splat(format.square_shift().into()));
            }
            divide(math, format, cells);
            for w in 0..hypotheses {
                let (channel, items) =
                    (POSTERIOR + hypotheses + w, zip(&*cells, weights.chunks_exact(hypotheses)));
                record!(math, tile.sums, channel, active, for (cell, x) in items => {
                    math.mul(&math.mul(&cell.quotient, &x[w]), &x[w])
                });
            }
        }
    }

    /// Finds the x_w and V. The largest x_w is at least 2^-(h + 2), and each is below 2^-h.
    #[inline(always)]
    fn weigh(
        &self,
        row: &[Floating<L, N>],
        column: &[Floating<L, N>],
        weights: &mut [Fixed<L, N>],
        cell: &mut Cell<L, N>,
    ) {
        let (math, cpu) = (self.math, self.math.cpu);
        let mut largest = cpu.splat(i64::MIN.cast_unsigned());
        for (a, b) in zip(row, column) {
            let exponent = cpu.add(a.exponent, b.exponent);
            largest = cpu.if_less(largest, exponent, exponent, largest);
        }
        let exponent = cpu.add(largest, cpu.splat(self.format.headroom.into()));
        let mut partition = math.zero();
        for (w, (weight, (a, b))) in zip(weights, zip(row, column)).enumerate() {
            let count = cpu.sub(exponent, cpu.add(a.exponent, b.exponent));
            *weight = math.shift(math.mul(&a.mantissa, &b.mantissa), count);
            math.accumulate(&mut partition, weight);
            if w & 2047 == 2047 {
                math.carry(&mut partition);
            }
        }
        math.carry(&mut partition);
        (cell.partition, cell.exponent) = (partition, exponent);
    }

    /// Moves the sums of the columns into `moments`.
    fn flush(&self, columns: &[Line], sums: &mut Sums<L, N>, moments: &mut Moments<u128>) {
        for (index, column) in columns.iter().enumerate() {
            for (line, channel) in zip(sums.line.chunks_exact_mut(self.math.limbs()), &sums.columns)
            {
                for (limb, word) in zip(line, &channel[index / L::WIDTH]) {
                    *limb = lanes(word)[index % L::WIDTH];
                }
            }
            moments.add(self.work.grid.steps(column), &sums.line);
            zip(moments.totals(), &sums.line).for_each(|(total, &limb)| *total += u128::from(limb));
        }
        sums.columns.iter_mut().for_each(|channel| channel.fill(self.math.zero()));
    }
}
