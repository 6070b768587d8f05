//! The types of an i.i.d. sample that are not negligible, and a bound on the mass of the others.

use std::f64::consts::{LN_2, PI};

use crate::budget::Task;
use crate::error::Result;
use crate::method::Shape;
use crate::method::compositions::{Counts, how_many, split};
use crate::number::{Ball, Magnitude, Real, Scalar};

/// The counts are chosen one outcome at a time, each from a binomial law. A start whose chance is below a floor is left out whole.
pub struct Likely {
    n: usize,
    /// For each outcome but the last, log q and log(1 - q), where q is its chance among those that are left.
    shares: Vec<[f64; 2]>,
    log_factorials: Vec<f64>,
    log_floor: f64,
}

/// The first counts of a type.
#[derive(Clone)]
struct Start {
    counts: Vec<(usize, usize)>,
    chosen: usize,
    left: usize,
    log_chance: f64,
}

/// Minus the log of a floor that leaves out some 2^-`bits` in all.
fn depth(n: f64, outcomes: usize, bits: f64) -> f64 {
    (bits + 8.0) * LN_2
        + (n + 1.0).ln()
        + outcomes.saturating_sub(2) as f64 * (100.0 * n).ln() / 2.0
}

/// About how many there are: those in an ellipsoid, for the even law.
pub fn count(shape: &Shape, bits: f64) -> f64 {
    let (n, k) = (shape.n(), shape.outcomes as f64);
    let square = 2.0 * depth(n, shape.outcomes, bits) * n / k;
    // The volumes of balls in rising dimensions.
    let volumes = (2..shape.outcomes).fold([1.0, 2.0 * square.sqrt()], |[before, last], d| {
        [last, before * 2.0 * PI * square / d as f64]
    });
    (volumes[1] / k.sqrt() + k).min(how_many(n, shape.outcomes))
}

impl Likely {
    /// For a law with no mass of zero.
    pub fn new<T: Scalar>(law: &[T], n: usize, bits: f64) -> Self {
        let (mut later, mut shares) = (law[law.len() - 1].clone(), Vec::new());
        for mass in law.iter().rev().skip(1) {
            let total = later.clone() + mass;
            shares.push([mass, &later].map(|part| (part.clone() / &total).log2_size() * LN_2));
            later = total;
        }
        shares.reverse();
        let sums = (0..=n).scan(0.0, |total, k| {
            Some(*total + (k.max(1) as f64).ln()).inspect(|next| *total = *next)
        });
        Self {
            n,
            shares,
            log_factorials: sums.collect(),
            log_floor: -depth(n as f64, law.len(), bits),
        }
    }

    /// The starts with one count more that are above the floor. A binomial law falls on each side of its mode.
    fn longer(&self, start: &Start) -> impl Iterator<Item = Start> {
        let (&Start { chosen, left, log_chance, .. }, logs) = (start, &self.log_factorials);
        let [own, others] = self.shares[chosen];
        let chance = move |t: usize| {
            log_chance + logs[left] - logs[t] - logs[left - t]
                + t as f64 * own
                + (left - t) as f64 * others
        };
        let (mode, is_likely) =
            ((((left + 1) as f64 * own.exp()) as usize).min(left), |t: &usize| {
                chance(*t) >= self.log_floor
            });
        let below = (0..mode).rev().take_while(is_likely).count();
        (mode - below..mode + (mode..=left).take_while(is_likely).count()).map(move |t| {
            let counts =
                start.counts.iter().copied().chain((t > 0).then_some((chosen, t))).collect();
            Start { counts, chosen: chosen + 1, left: left - t, log_chance: chance(t) }
        })
    }

    /// Returns how many starts it went on from.
    fn visit(
        &self,
        mut start: Start,
        task: Task,
        step: &mut dyn FnMut(&Counts) -> Result<()>,
    ) -> Result<f64> {
        if start.chosen == self.shares.len() || start.left == 0 {
            start.counts.extend((start.left > 0).then_some((start.chosen, start.left)));
            return step(&start.counts).map(|()| 0.0);
        }
        task.advance(0.0)?;
        self.longer(&start).try_fold(1.0, |count, next| Ok(count + self.visit(next, task, step)?))
    }

    /// As `Compositions::fold`, with a number that the mass left out does not exceed.
    pub fn fold<S: Send>(
        &self,
        task: Task,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, &Counts) -> Result<()> + Sync,
        merge: impl Fn(&mut S, S) + Sync,
    ) -> Result<(S, Real)> {
        let first: Vec<Start> = self
            .longer(&Start { counts: Vec::new(), chosen: 0, left: self.n, log_chance: 0.0 })
            .collect();
        let run = |from: usize, to: usize| {
            let (mut state, mut starts) = (start(), 0.0);
            for own in &first[from..to] {
                starts += self.visit(own.clone(), task, &mut |counts| step(&mut state, counts))?;
                task.advance(1.0 / first.len() as f64)?;
            }
            Ok((state, starts))
        };
        let merged = |all: &mut (S, f64), (state, starts)| {
            merge(&mut all.0, state);
            all.1 += starts;
        };
        let (state, starts) = split(0, first.len(), first.len() / 64, &run, &merged)?;
        Ok((state, self.left_out(starts + 1.0)))
    }

    /// Each start that was gone on from leaves out n + 1 others at most, and each of those is below the
    /// floor but for rounding. A share has 30 bits, and each of the n sums in the table errs by 2^-52 of the last.
    fn left_out(&self, starts: f64) -> Real {
        let (n, levels) = (self.n as f64, self.shares.len() as f64);
        let size = self.log_factorials[self.n]
            - self.shares.iter().flatten().fold(0.0, |a: f64, b| a.min(*b));
        let slack = 2.0 + levels * n * (2f64.powi(-28) + 8.0 * f64::EPSILON * size);
        let each = Magnitude::power_of_two(((self.log_floor + slack) / LN_2).ceil() as i64);
        Real::Ball(Ball::new((each * Magnitude::of_double(starts * (n + 1.0))).to_float(), 64))
    }
}
