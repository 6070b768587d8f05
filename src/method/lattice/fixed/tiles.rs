//! Takes each tile of columns through the rows that it meets, and hands each vector of types to
//! the shell with the fewest limbs that their probabilities allow.

use std::iter::zip;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::arithmetic::{Arithmetic, lazy_sums};
use super::format::Format;
use super::kernel::{Shell, Total, Visit};
use super::lanes::{Lanes, lanes};
use super::limbs::Factors;
use super::products::multiply_out;
use crate::error::Result;
use crate::method::lattice::Work;
use crate::method::lattice::grid::{Line, map};

/// The factors have the limbs of the first shell.
pub struct Tiles<'a, L, const N: usize> {
    pub math: Arithmetic<L, N>,
    pub work: &'a Work<'a>,
    pub formats: &'a [Format],
    pub factors: &'a Factors,
}

pub type Shells<'a, L> = Vec<Box<dyn Shell<L> + 'a>>;

/// One thread's room.
struct Tile<'a, L: Lanes> {
    columns: Vec<L::Word>,
    closed: Vec<L::Word>,
    /// For the present level of rows, the vectors that some row meets: each with its least deviance,
    /// and the largest exponent in `closed`.
    open: Vec<(usize, f32, i64)>,
    shells: Shells<'a, L>,
    /// `[shell]`: the vectors that it gets of the present row.
    shares: Vec<Vec<usize>>,
}

impl<'a, L: Lanes, const N: usize> Tiles<'a, L, N> {
    /// One for each shell.
    pub fn sum(&self, shells: &(dyn Fn() -> Shells<'a, L> + Sync)) -> Result<Vec<Total>> {
        let (work, math, width) = (self.work, self.math, self.work.plan.tile_width);
        let lazy = lazy_sums::<L>(math.limbs());
        assert!(width <= lazy);
        let rows = map(work.grid.rows.len().div_ceil(width), work.plan.jobs > 1, |at| {
            let (mut out, rows) = (Vec::new(), work.grid.rows.chunks(width).nth(at));
            multiply_out(math, self.factors, work, rows.unwrap_or_default(), true, &mut out)?;
            Ok(out)
        })?;
        // The sums are exact, so it does not matter which thread takes which tile.
        let (taken, tiles) = (AtomicUsize::new(0), work.grid.columns.chunks(width));
        let next = || tiles.clone().nth(taken.fetch_add(1, Ordering::Relaxed));
        let jobs = work.plan.jobs.min(tiles.len());
        let threads = if jobs > 1 { jobs.min(rayon::current_num_threads()) } else { 1 };
        let parts = map(threads, true, |_| {
            let mut tile = Tile {
                columns: Vec::new(),
                closed: vec![math.cpu.splat(0); width / L::WIDTH * math.stride()],
                open: Vec::new(),
                shells: shells(),
                shares: vec![Vec::new(); self.formats.len()],
            };
            while let Some(columns) = next() {
                multiply_out(math, self.factors, work, columns, false, &mut tile.columns)?;
                let meeting = work.grid.rows_meeting(columns);
                for start in meeting.clone().step_by(lazy) {
                    let range = start..meeting.end.min(start + lazy);
                    self.add_rows(&rows, range, columns, &mut tile)?;
                    tile.shells.iter_mut().for_each(|shell| shell.flush(columns));
                }
            }
            Ok(Vec::from_iter(tile.shells.into_iter().map(Shell::total)))
        })?;
        let merged = |all: Vec<Total>, more: Vec<Total>| {
            zip(all, more).map(|((a, m), (b, n))| (a.merged(b), m + n)).collect()
        };
        Ok(parts.into_iter().reduce(merged).expect("there is a thread"))
    }

    fn add_rows(
        &self,
        rows: &[Vec<L::Word>],
        range: Range<usize>,
        columns: &[Line],
        tile: &mut Tile<L>,
    ) -> Result<()> {
        let (grid, width, stride) = (self.work.grid, self.work.plan.tile_width, self.math.stride());
        let outer = &self.formats[1..];
        let (words, mut level, mut types) = (self.work.factors() * stride, None, 0);
        for (index, row) in zip(range.clone(), &grid.rows[range]) {
            if level.replace(row.level) != Some(row.level) {
                self.math.cpu.run(
                    #[inline(always)]
                    || self.close(row, columns, tile),
                );
            }
            let row_factors = &rows[index / width][index % width / L::WIDTH * words..][..words];
            let lane = index % L::WIDTH;
            let own = lanes(&row_factors[0])[lane].cast_signed();
            for &(vector, deviance, exponent) in &tile.open {
                if row.deviance + deviance <= grid.cutoff {
                    let shell = outer.iter().filter(|format| format.holds(own + exponent)).count();
                    tile.shares[shell].push(vector);
                    types += L::WIDTH;
                }
            }
            let (columns, closed) = (&tile.columns, &tile.closed);
            let visit = Visit { row, row_factors, lane, columns, closed, stride };
            for (shell, share) in zip(&mut tile.shells, &mut tile.shares) {
                if !share.is_empty() {
                    shell.add_row(&visit, share);
                    share.clear();
                }
            }
            if types * words * stride > 1 << 21 {
                self.work.advance(std::mem::take(&mut types))?;
            }
        }
        self.work.advance(types)
    }

    /// Gives the last outcome its count, for `row` and the later rows of its level, which have no
    /// less deviance. A lane that is no type gets probability 0.
    #[inline(always)]
    fn close(&self, row: &Line, columns: &[Line], tile: &mut Tile<L>) {
        let (math, work, stride) = (self.math, self.work, self.math.stride());
        tile.open.clear();
        let vectors = zip(columns.chunks(L::WIDTH), tile.closed.chunks_exact_mut(stride));
        for (vector, (columns, closed)) in vectors.enumerate() {
            let mut least = f32::INFINITY;
            for lane in 0..L::WIDTH {
                let end = columns.get(lane).and_then(|column| work.grid.close(row.level, column));
                let (offset, deviance) = end.unwrap_or((work.tables.last.len(), f32::INFINITY));
                math.set_lane(closed, lane, &self.factors.last.words, offset);
                least = if deviance < least { deviance } else { least };
            }
            if row.deviance + least <= work.grid.cutoff {
                tile.open.push((vector, least, 0));
            }
        }
        for (vector, _, largest) in &mut tile.open {
            let closed = &mut tile.closed[*vector * stride..];
            math.multiply(closed, &tile.columns[*vector * work.factors() * stride..]);
            *largest = lanes(&closed[0]).iter().fold(i64::MIN, |most, x| most.max(x.cast_signed()));
        }
    }
}
