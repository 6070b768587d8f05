//! What a kernel adds up, and how the sums that the caller wants follow from it.

use std::ops::AddAssign;

use super::grid::Step;
use super::region::Region;
use super::{Sums, TypeSum};
use crate::number::{Ball, Magnitude};

/// The channels, each a function y of the type t: P(t), P(t) log V(t), then P(t) P(w|t) for each w,
/// then P(t) P(w|t)^2 for each w if that is wanted.
pub const MASS: usize = 0;
pub const LOG: usize = 1;
pub const POSTERIOR: usize = 2;

/// For each outcome z but the last, the sum of y times z's offset; in the last place, the sum of y.
#[derive(Clone)]
pub struct Moments<T> {
    /// `[z][channel]`, or `[z][channel][limb]`.
    pub sums: Vec<Vec<T>>,
}

impl<T: Clone + for<'a> AddAssign<&'a T>> Moments<T> {
    pub fn new(outcomes: usize, width: usize, zero: T) -> Self {
        Self { sums: vec![vec![zero; width]; outcomes] }
    }

    pub fn totals(&mut self) -> &mut [T] {
        self.sums.last_mut().expect("there is an outcome")
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.sums
            .iter_mut()
            .flatten()
            .zip(other.sums.iter().flatten())
            .for_each(|(sum, more)| *sum += more);
        self
    }
}

impl Moments<u128> {
    /// Records the limbs of the sums of the channels along a row or a column.
    #[inline]
    pub fn add(&mut self, steps: &[Step], limbs: &[u64]) {
        for step in steps {
            for (moment, &limb) in self.sums[step.outcome as usize].iter_mut().zip(limbs) {
                *moment += u128::from(limb) * u128::from(step.offset);
            }
        }
    }
}

impl Moments<Ball> {
    /// Records the sums of the channels along a row or a column.
    pub fn add(&mut self, steps: &[Step], sums: &[Ball]) {
        for step in steps {
            let offset = Ball::new(step.offset, 32);
            for (moment, sum) in self.sums[step.outcome as usize].iter_mut().zip(sums) {
                moment.add_product(sum, &offset);
            }
        }
    }

    pub fn shares(mut self, region: &Region) -> Shares {
        let totals = self.sums.pop().expect("there is an outcome");
        let n = Ball::new(region.n, 64);
        let channels = totals.into_iter().enumerate().map(|(channel, total)| {
            let mut shares = vec![total.clone(); region.order.len() + 1];
            for (z, moments) in self.sums.iter().enumerate() {
                let share = (total.clone() * Ball::new(*region.windows[z].start(), 64)
                    + &moments[channel])
                    / &n;
                shares[region.order[self.sums.len()]] -= &share;
                shares[region.order[z]] = share;
            }
            shares
        });
        Shares(channels.collect())
    }
}

/// `[channel][z]`: the sum of y t_z / n, in the caller's order of outcomes, and then the sum of y.
/// An error in the y moves each of these by no more than the sum of its sizes.
pub struct Shares(pub Vec<Vec<Ball>>);

impl Shares {
    pub fn merged(mut self, other: Self) -> Self {
        self.0
            .iter_mut()
            .flatten()
            .zip(other.0.iter().flatten())
            .for_each(|(sum, more)| *sum += more);
        self
    }

    pub fn widen(&mut self, channel: usize, error: Magnitude) {
        self.0[channel].iter_mut().for_each(|share| *share = share.clone().widened(error));
    }

    /// Allows for the types that were not visited.
    pub fn complete(mut self, problem: &TypeSum) -> Sums {
        let outcomes = problem.law.len();
        // No type is visited twice, and all together have probability 1.
        let skipped = (Ball::new(1, 2) - &self.0[MASS][outcomes]).largest();
        self.widen(LOG, skipped * problem.log_range());
        (POSTERIOR..self.0.len()).for_each(|channel| self.widen(channel, skipped));

        let squares = self.0.split_off(POSTERIOR + problem.weights.len());
        let mut joint = self.0.split_off(POSTERIOR);
        joint.iter_mut().for_each(|shares| shares.truncate(outcomes));
        let mut log_given = self.0.swap_remove(LOG);
        let log_partition = log_given.remove(outcomes);
        log_given.retain(|_| problem.wants_log_given);
        let squares = squares.into_iter().map(|mut shares| shares.remove(outcomes)).collect();
        Sums { joint, log_partition, squares, log_given }
    }
}
