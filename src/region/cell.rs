//! A run of n with a box of parameters, and how hard to look at it.

use std::sync::Arc;

use rug::Integer;

use super::Patch;
use crate::family::Detail;
use crate::input::Run;
use crate::number::DOUBLE_BITS;

/// No series is tried before this n.
const LEAST_OF_A_SERIES: u32 = 8;

#[derive(Clone)]
pub struct Cell {
    pub run: Run,
    pub patch: Arc<Patch>,
    /// From 0; see [`Self::detail`].
    pub(super) level: usize,
    /// Of the whole work, to show progress by.
    pub share: f64,
}

impl Cell {
    pub(super) fn new(run: Run, patch: Arc<Patch>) -> Self {
        Self { run, patch, level: 0, share: 1.0 }
    }

    /// The first levels are in doubles. After them, each doubles the precision.
    pub(super) fn detail(&self) -> Detail {
        let of = |table: &[usize]| table[self.level.min(table.len() - 1)];
        Detail {
            prec: if self.level < 3 { DOUBLE_BITS } else { 16 << self.level },
            depth: of(&[2, 3, 5, 6, 7, 8]),
            formal_terms: of(&[0, 3, 4, 4, 5]),
        }
    }

    pub fn on(&self, run: Run) -> Self {
        Self { run, ..self.clone() }
    }

    pub fn at(&self, patch: Arc<Patch>) -> Self {
        Self { patch, ..self.clone() }
    }

    /// The same n, at the inner point of its patch.
    pub fn inner(&self) -> Self {
        if self.patch.is_point() { self.clone() } else { self.at(self.patch.inner()) }
    }

    pub(super) fn with_level(&self, level: usize) -> Self {
        Self { level, ..self.clone() }
    }

    /// One cell for each n.
    pub fn singles(&self) -> Vec<Self> {
        self.run.values().map(|n| self.on(Run::single(n)).with_level(0)).collect()
    }

    /// The n below `bound`, and the others.
    pub fn split_at(&self, bound: &Integer) -> [Option<Self>; 2] {
        self.run.split_at(bound).map(|run| run.map(|run| self.on(run)))
    }

    /// Cells for the same patch on `run`, which others cover too.
    pub fn hint(&self, run: Run) -> Vec<Self> {
        Self { share: 0.0, ..Self::new(run, self.patch.clone()) }.with_early_singles()
    }

    pub(super) fn with_early_singles(&self) -> Vec<Self> {
        let [early, late] = self.split_at(&LEAST_OF_A_SERIES.into());
        early.iter().flat_map(Self::singles).chain(late).collect()
    }

    /// Two parts of a run that ends. A series is best from a power of two on, so the cut is at one if it can be.
    pub(super) fn halves(&self, last: &Integer) -> Vec<Self> {
        let [low, high] = [&self.run.first, last].map(Integer::significant_bits);
        let bound = match low < high {
            true => Integer::from(1) << ((low + high - 1) / 2),
            false => (last.clone() + &self.run.first + 1) / 2,
        };
        self.split_at(&bound).into_iter().flatten().collect()
    }
}
