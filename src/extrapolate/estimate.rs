//! The window and the order at which a design gives a coefficient best, and the error there.

use std::sync::OnceLock;

use rug::Float;

use super::design::Design;
use super::fit::Solution;
use super::sample::Sample;
use super::size::{self, Size};

/// The error is this many times the drift, plus [`NOISE_MARGIN`] times the noise.
const DRIFT_MARGIN: f64 = 8.0;
const NOISE_MARGIN: f64 = 4.0;
/// A change of up to this many standard deviations is put down to noise.
const CHANCE: f64 = 3.0;

/// A coefficient from the fit of one order on the terms from `start` on.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub value: Float,
    pub error: Size,
    /// How far the value moves, beyond chance, at the next orders and without the last terms.
    pub drift: Size,
    pub start: usize,
    pub order: usize,
}

impl Estimate {
    /// Whether the value is further from zero than `factor` times its error.
    pub fn exceeds(&self, factor: f64) -> bool {
        size::of(&self.value) > self.error + size::times(factor)
    }
}

/// The fits of every order on the terms from `start` on.
struct Window {
    start: usize,
    /// Indexed by target, and then by order.
    solutions: Vec<Vec<Solution>>,
}

/// The first few coefficients of one design, on many windows and at every order.
pub struct Table {
    pub design: Design,
    targets: Vec<usize>,
    windows: Vec<Window>,
    /// The same windows without the last terms. Most designs lose before these are needed.
    shortened: OnceLock<Vec<Window>>,
}

impl Table {
    /// `targets` are the columns whose coefficients are wanted.
    pub fn new(sample: &Sample, design: Design, targets: impl IntoIterator<Item = usize>) -> Self {
        let targets: Vec<_> = targets.into_iter().collect();
        let windows = windows(sample, &design, &targets, sample.len());
        Self { design, targets, windows, shortened: OnceLock::new() }
    }

    /// The misfit of each fit that is no interpolant, with its first term and its order.
    pub fn misfits(&self, sample: &Sample) -> impl Iterator<Item = (usize, usize, Size)> {
        self.windows.iter().flat_map(|window| {
            let fits = window.solutions[0].iter().take(sample.len() - window.start - 1);
            fits.enumerate().map(|(order, solution)| (window.start, order, solution.misfit))
        })
    }

    /// The estimate of the coefficient of `column` with the least error, if that is below `bound`.
    /// `scatter` is the factor by which the terms may be noisier than the sample says.
    pub fn best(&self, sample: &Sample, column: usize, scatter: Size, bound: Size) -> Option<Estimate> {
        let target = self.targets.iter().position(|&target| target == column)?;
        let mut candidates = Vec::new();
        for window in &self.windows {
            let solutions = &window.solutions[target];
            for order in self.design.least_order.max(column)..solutions.len() {
                let Some(next) = solutions.get(order + self.design.block) else { break };
                let noise = (next.noise + scatter).max(solutions[order].noise + solutions[order].misfit);
                let higher = solutions[order + 1..].iter().take(self.design.block + 2);
                let drift = size::largest(higher.map(|other| change(&solutions[order], other)));
                candidates.push((error(drift, noise), drift, noise, window, order));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut best: Option<Estimate> = None;
        for (at_least, drift, noise, window, order) in candidates {
            let bound = best.as_ref().map_or(bound, |best| best.error);
            if at_least >= bound {
                break;
            }
            let shortened = self.shortened.get_or_init(|| {
                windows(sample, &self.design, &self.targets, sample.len() - (sample.len() / 16).max(1))
            });
            let shortened = shortened.iter().find(|other| other.start == window.start);
            let Some(without_last) = shortened.and_then(|other| other.solutions[target].get(order)) else {
                continue;
            };
            let solution = &window.solutions[target][order];
            let drift = drift.max(change(solution, without_last));
            let error = error(drift, noise);
            if error < bound {
                best = Some(Estimate {
                    value: solution.value.clone(),
                    error,
                    drift,
                    start: window.start,
                    order,
                });
            }
        }
        best
    }
}

fn error(drift: Size, noise: Size) -> Size {
    size::sum(drift + size::times(DRIFT_MARGIN), noise + size::times(NOISE_MARGIN))
}

/// How far `other` lies from `solution`, beyond what its noise explains.
fn change(solution: &Solution, other: &Solution) -> Size {
    size::excess(size::between(&solution.value, &other.value), other.noise + size::times(CHANCE))
}

/// Every short window, the longest, and ever fewer in between, each cut off before `end`.
fn windows(sample: &Sample, design: &Design, targets: &[usize], end: usize) -> Vec<Window> {
    let lengths = std::iter::successors(Some(1), |length| Some(length + 1 + length / 8));
    let lengths: Vec<_> = lengths.take_while(|&length| length <= sample.len()).collect();
    let mut windows = Vec::new();
    design.sweep(sample, end, |start, fit| {
        if start <= design.first_row + 1 || lengths.contains(&(sample.len() - start)) {
            let solutions = targets.iter().map(|&target| fit.solutions(target)).collect();
            windows.push(Window { start, solutions });
        }
    });
    windows
}
