//! A run of n with a box of parameters, and how hard to look at it.

use std::sync::Arc;

use rug::Integer;

use super::Patch;
use crate::family::Detail;
use crate::input::Run;
use crate::number::DOUBLE_BITS;

/// No series is tried before this n.
const LEAST_OF_A_SERIES: u32 = 8;

/// More replicas would serve only an n at which single sums do too.
const DEEPEST: usize = 8;

const LEVELS_IN_DOUBLES: usize = 4;

/// What rounding takes of the precision.
const SPARE_BITS: u32 = 8;

#[derive(Clone)]
pub struct Cell {
    pub run: Run,
    pub patch: Arc<Patch>,
    /// From 0; see [`Self::detail`].
    pub(super) level: usize,
    /// As in [`Detail`].
    pub(super) formal_terms: usize,
    /// Of the whole work, to show progress by.
    pub share: f64,
}

impl Cell {
    pub(super) fn new(run: Run, patch: Arc<Patch>) -> Self {
        Self { run, patch, level: 0, formal_terms: 0, share: 1.0 }
    }

    /// The first levels are in doubles. After them, each doubles the precision.
    pub(super) fn detail(&self) -> Detail {
        Detail {
            prec: if self.level < LEVELS_IN_DOUBLES { DOUBLE_BITS } else { 8 << self.level },
            depth: (2 + self.level).min(DEEPEST),
            formal_terms: self.formal_terms,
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

    /// Whether its run, or a side of its box, is so short that the precision can hardly tell the ends apart.
    pub(super) fn is_blurred(&self) -> bool {
        let Run { first, last, .. } = &self.run;
        let of_run = last
            .iter()
            .filter(|last| *last > first)
            .map(|last| last.significant_bits() - (last.clone() - first).significant_bits());
        let mut bits = of_run.chain(self.patch.variables().map(|(_, side)| side.cuts));
        bits.any(|bits| bits + SPARE_BITS > self.detail().prec)
    }

    pub(super) fn with_more_precision(&self) -> Self {
        self.with_level((self.level + 1).max(LEVELS_IN_DOUBLES))
    }

    pub(super) fn with_formulas(&self, terms: usize) -> Self {
        Self { formal_terms: terms.max(self.formal_terms), ..self.clone() }
    }

    /// One cell for each n.
    pub fn singles(&self) -> Vec<Self> {
        self.run
            .values()
            .map(|n| Self { share: self.share, ..Self::new(Run::single(n), self.patch.clone()) })
            .collect()
    }

    /// The n below `bound`, and the others.
    pub fn split_at(&self, bound: &Integer) -> [Option<Self>; 2] {
        self.run.split_at(bound).map(|run| run.map(|run| self.on(run)))
    }

    /// Cells for the same patch on `run`, which others cover too.
    pub fn hint(&self, run: Run) -> Vec<Self> {
        Self { share: 0.0, ..Self::new(run, self.patch.clone()) }.with_early_singles()
    }

    pub fn is_hint(&self) -> bool {
        self.share == 0.0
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
