//! The window and the order at which a design gives a coefficient best, and the error there.

use std::sync::OnceLock;

use rug::Float;

use super::design::Design;
use super::fit::Solution;
use super::sample::Sample;
use super::size::{self, LogSize};

/// The error is this many times the change, plus [`NOISE_MARGIN`] times the noise.
const DRIFT_MARGIN: f64 = 8.0;
const NOISE_MARGIN: f64 = 4.0;
/// Moving on to the orders that tested an estimate cuts its error by this factor at most.
const SHARPENING: f64 = 16.0;
/// A change of up to this many standard deviations is put down to noise.
const CHANCE: f64 = 3.0;

/// A coefficient from the fit of one order on the terms from `start` on.
#[derive(Clone, Debug)]
pub struct Coefficient {
    pub value: Float,
    pub error: LogSize,
    /// [`Solution::misfit`] of the fit.
    pub misfit: LogSize,
    pub start: usize,
    pub order: usize,
}

impl Coefficient {
    /// Whether the fit leaves little but noise.
    pub fn is_noise_limited(&self) -> bool {
        self.misfit < size::times(CHANCE)
    }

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
pub struct Fits {
    pub design: Design,
    targets: Vec<usize>,
    windows: Vec<Window>,
    /// The same windows without the last terms. Most designs lose before these are needed.
    shortened: OnceLock<Vec<Window>>,
}

impl Fits {
    /// `targets` are the columns whose coefficients are wanted.
    pub fn new(sample: &Sample, design: Design, targets: impl IntoIterator<Item = usize>) -> Self {
        let targets: Vec<_> = targets.into_iter().collect();
        let windows = windows(sample, &design, &targets, sample.len());
        Self { design, targets, windows, shortened: OnceLock::new() }
    }

    /// For each window, its first term and the misfit at each order short of interpolation.
    pub fn misfits(&self, sample: &Sample) -> impl Iterator<Item = (usize, Vec<LogSize>)> {
        self.windows.iter().map(|window| {
            let solutions = window.solutions[0].iter().take(sample.len() - window.start - 1);
            (window.start, solutions.map(|solution| solution.misfit).collect())
        })
    }

    /// The estimate of the coefficient of `column` with the least error.
    pub fn best(&self, sample: &Sample, column: usize) -> Option<Coefficient> {
        self.best_below(sample, column, 0.0, f64::INFINITY)
    }

    /// `limit` at the orders that were used to test it, as far as their changes keep shrinking fast.
    pub fn sharpen(&self, mut limit: Coefficient) -> Coefficient {
        let window = self.windows.iter().find(|window| window.start == limit.start);
        let Some(window) = window.filter(|_| !limit.is_noise_limited()) else { return limit };
        let (solutions, block) = (&window.solutions[0], self.design.block);
        let step = |order: usize| {
            size::between(&solutions[order].value, &solutions[order.saturating_sub(block)].value)
        };
        let least = limit.error - size::times(SHARPENING);
        for order in (limit.order + block..solutions.len()).step_by(block).take(2) {
            if size::sum(step(order), solutions[order].noise) > step(order - block) - 1.0 {
                break;
            }
            let next = step(order) + (step(order) - step(order - block) + 1.0).min(-1.0);
            limit.error = limit.error.min(size::sum(least, error(next, solutions[order].noise)));
            (limit.value, limit.order) = (solutions[order].value.clone(), order);
        }
        limit
    }

    /// The limit at one order, on the window where it moves least at the next.
    pub fn at_order(&self, order: usize) -> Option<Coefficient> {
        let estimates = self.windows.iter().filter_map(|window| {
            let solutions = &window.solutions[0];
            let Solution { value, noise, misfit } = solutions.get(order)?.clone();
            let next = solutions.get(order + 1).unwrap_or(&solutions[order.saturating_sub(1)]);
            let error = error(size::between(&value, &next.value), noise + misfit.max(0.0));
            Some(Coefficient { value, error, misfit, start: window.start, order })
        });
        estimates.min_by(|a, b| a.error.total_cmp(&b.error))
    }

    /// As [`Self::best`], but only if the error is below `bound`. `scatter` is the factor by which
    /// the terms may be noisier than the sample says.
    pub fn best_below(
        &self,
        sample: &Sample,
        column: usize,
        scatter: LogSize,
        bound: LogSize,
    ) -> Option<Coefficient> {
        let target = self.targets.iter().position(|&target| target == column)?;
        let last_noise = size::smallest(sample.noise.iter().rev().take(3).copied());
        let mut candidates = Vec::new();
        for window in &self.windows {
            let solutions = &window.solutions[target];
            for order in self.design.least_order.max(column)..solutions.len() {
                let Some(next) = solutions.get(order + self.design.block) else { break };
                let solution = &solutions[order];
                let mut noise = (next.noise + scatter).max(solution.noise + solution.misfit);
                let higher = solutions[order + 1..].iter().take(self.design.block + 2);
                let mut change = size::largest(higher.map(|other| distance(solution, other)));
                if solution.misfit > size::times(CHANCE) {
                    change = change.max(momentum(&solutions[column..=order], self.design.block));
                    // Where the early terms outweigh the late ones, a fit can ignore the late ones.
                    noise = noise.max(solution.misfit + last_noise);
                }
                candidates.push((error(change, noise), change, noise, window, order));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut best: Option<Coefficient> = None;
        for (at_least, change, noise, window, order) in candidates {
            let bound = best.as_ref().map_or(bound, |best| best.error);
            if at_least >= bound {
                break;
            }
            let shortened = self.shortened.get_or_init(|| {
                windows(
                    sample,
                    &self.design,
                    &self.targets,
                    sample.len() - (sample.len() / 16).max(1),
                )
            });
            let shortened = shortened.iter().find(|other| other.start == window.start);
            let Some(without_last) = shortened.and_then(|other| other.solutions[target].get(order))
            else {
                continue;
            };
            let solution = &window.solutions[target][order];
            let change = change.max(distance(solution, without_last));
            let error = error(change, noise);
            if error < bound {
                let Solution { value, misfit, .. } = solution.clone();
                best = Some(Coefficient { value, error, misfit, start: window.start, order });
            }
        }
        best
    }
}

fn error(change: LogSize, noise: LogSize) -> LogSize {
    size::sum(change + size::times(DRIFT_MARGIN), noise + size::times(NOISE_MARGIN))
}

/// How far `other` lies from `solution`, beyond what its noise explains.
fn distance(solution: &Solution, other: &Solution) -> LogSize {
    size::excess(size::between(&solution.value, &other.value), other.noise + size::times(CHANCE))
}

/// Half the next change that the last two foretell. Of many fits, some stand still at the next orders by luck.
fn momentum(solutions: &[Solution], block: usize) -> LogSize {
    let back: Vec<_> =
        solutions.iter().rev().step_by(block).take(3).map(|solution| &solution.value).collect();
    let [last, before, earlier] = back[..] else { return size::ZERO };
    let step = size::between(last, before);
    step + (step - size::between(before, earlier)).min(0.0) - 1.0
}

/// Every short window, the longest, and ever fewer in between, each cut off before `end`.
fn windows(sample: &Sample, design: &Design, targets: &[usize], end: usize) -> Vec<Window> {
    let lengths = std::iter::successors(Some(1), |length| Some(length + 1 + length / 8));
    let lengths: Vec<_> = lengths.take_while(|&length| length <= sample.len()).collect();
    let mut windows = Vec::new();
    design.sweep(sample, &sample.noise[..end], |start, fit| {
        if start <= design.first_row + 1 || lengths.contains(&(sample.len() - start)) {
            let solutions = targets.iter().map(|&target| fit.solutions(target)).collect();
            windows.push(Window { start, solutions });
        }
    });
    windows
}
