//! One estimate: its seed, its number of draws, and the tallies that it has made.

use std::sync::Mutex;

use fastrand::Rng;
use pulp::WithSimd;
use rayon::prelude::*;

use super::kernel::Kernel;
use super::lanes::LANES;
use super::tally::Tally;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::limits;
use crate::method::lattice::Simd;
use crate::number::Real;

/// The chance that any interval of a run misses its mean.
const FAILURE: f64 = 1e-6;
/// Those of a chunk of the draws, which has a random stream of its own.
const CHUNK_SECONDS: f64 = 2e-3;
/// The bound on the rounding of a tally relies on this.
const MOST_CHUNKS: u64 = 1 << 22;
/// Tallies that wait to be added.
const MOST_HELD: usize = 1 << 20;

/// The tallies of each pass over the draws, in order.
pub type Stages = Vec<Vec<Tally>>;

#[derive(Debug)]
pub enum Draws {
    Count(u64),
    /// As many as are estimated to take these seconds on one thread, in each stage.
    Seconds(f64),
    /// None: these tallies stand for them.
    Made(Stages),
}

#[derive(Debug)]
pub struct Run {
    seed: u64,
    draws: Draws,
    stages: Mutex<Stages>,
}

/// The variables whose means are wanted.
pub trait Observer: Sync {
    /// For each variable, the least and the greatest value that it can have.
    fn ranges(&self) -> &[[f64; 2]];

    /// Those for one draw, besides the kernel's.
    fn seconds(&self) -> f64;

    fn observe<S: pulp::Simd>(
        &self,
        simd: S,
        kernel: &Kernel,
        rng: &mut Rng,
        batches: u64,
    ) -> Result<Vec<Tally>>;
}

/// Some batches, for the instruction set to take.
struct Chunk<'a, O>(&'a O, &'a Kernel, Rng, u64);

impl<O: Observer> WithSimd for Chunk<'_, O> {
    type Output = Result<Vec<Tally>>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) -> Self::Output {
        let Self(observer, kernel, mut rng, batches) = self;
        observer.observe(simd, kernel, &mut rng, batches)
    }
}

/// Each word is hashed before the next is added, so that no two triples share a stream but by chance.
fn stream(seed: u64, stage: u64, chunk: u64) -> Rng {
    let hash = |word: u64| Rng::with_seed(word).u64(..);
    Rng::with_seed(hash(hash(hash(seed).wrapping_add(stage)).wrapping_add(chunk)))
}

pub fn add_tallies(totals: &mut [Tally], more: &[Tally]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| total.add(more));
}

/// The chunks and the order of their sums depend on nothing but the request, so neither does the result.
pub fn tallies(
    kernel: &Kernel,
    observer: &impl Observer,
    [seed, stage]: [u64; 2],
    draws: f64,
    budget: &Budget,
) -> Result<Vec<Tally>> {
    let batches = (draws.min(limits::SAMPLES as f64) as u64).div_ceil(LANES as u64).max(1);
    let seconds = (kernel.seconds() + observer.seconds()) * (batches * LANES as u64) as f64;
    let (task, chunks) = (
        budget.announce("drawing the samples", seconds)?,
        ((seconds / CHUNK_SECONDS) as u64).clamp(1, batches.min(MOST_CHUNKS)),
    );
    let of_chunk = |chunk: u64| {
        task.advance(1.0 / chunks as f64)?;
        let own = (batches + chunks - 1 - chunk) / chunks;
        Simd::chosen()?.for_doubles().dispatch(Chunk(
            observer,
            kernel,
            stream(seed, stage, chunk),
            own,
        ))
    };
    let mut totals = vec![Tally::default(); observer.ranges().len()];
    let at_once = (MOST_HELD / totals.len().max(1)).max(1) as u64;
    for first in (0..chunks).step_by(at_once as usize) {
        let found: Result<Vec<_>> =
            (first..chunks.min(first + at_once)).into_par_iter().map(of_chunk).collect();
        found?.iter().for_each(|more| add_tallies(&mut totals, more));
    }
    Ok(totals)
}

impl Run {
    pub fn new(seed: u64, draws: Draws) -> Self {
        Self { seed, draws, stages: Mutex::default() }
    }

    pub fn into_stages(self) -> Stages {
        self.stages.into_inner().expect("no stage panicked")
    }

    pub(super) fn is_replayed(&self) -> bool {
        matches!(self.draws, Draws::Made(_))
    }

    /// The mean of each variable. Stage s, from 1 on, has the share 1/(s (s + 1)) of the chance of failure.
    pub(super) fn means(
        &self,
        kernel: &Kernel,
        observer: &impl Observer,
        budget: &Budget,
    ) -> Result<Vec<Real>> {
        let (stages, ranges) =
            (|| self.stages.lock().expect("no stage panicked"), observer.ranges());
        let stage = stages().len() + 1;
        let draw = |draws| tallies(kernel, observer, [self.seed, stage as u64], draws, budget);
        let found = match &self.draws {
            Draws::Count(count) => draw(*count as f64)?,
            Draws::Seconds(seconds) => draw(seconds / (kernel.seconds() + observer.seconds()))?,
            Draws::Made(all) => {
                let own = all.get(stage - 1).filter(|own| own.len() == ranges.len());
                own.cloned().ok_or_else(|| {
                    Error::input("the sums stored in `tallies` do not belong to this request")
                })?
            }
        };
        let failure = FAILURE / (stage * (stage + 1) * ranges.len()) as f64;
        let means = found
            .iter()
            .zip(ranges)
            .map(|(tally, range)| tally.mean(*range, kernel.source.drift, failure))
            .collect();
        stages().push(found);
        Ok(means)
    }
}
