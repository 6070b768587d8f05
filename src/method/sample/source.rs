//! Draws the type of a sample, for each kind of data.

use fastrand::Rng;

use super::alias::Alias;
use super::lanes::{Lanes, ROUNDING, doubles};
use crate::model::{Chain, Data};
use crate::number::Real;

/// The seconds of one look-up. In a chain each has to wait for the last.
const LOOK_UP: f64 = 1.5e-9;
const STEP: f64 = 5e-9;

/// The counts of `size` independent samples.
///
/// Given their total, independent Poisson counts are multinomial. So those are drawn with a total of a little
/// less than `size`, and again if it is more; the samples that are left are then drawn one by one.
struct Multinomial {
    size: usize,
    law: Alias,
    /// For each outcome, the least count and the law of the excess. Empty where that saves nothing.
    poisson: Vec<(usize, Alias)>,
}

enum Kind {
    Cycle(Vec<Multinomial>),
    Mixture(Alias, Vec<Multinomial>),
    Markov { size: usize, start: Alias, steps: Vec<Alias> },
}

pub struct Source {
    kind: Kind,
    /// A bound on the total variation between the law that is drawn and the true one.
    pub drift: f64,
    /// Those of one draw.
    pub seconds: f64,
}

/// The least count and the weights from there on. What is cut off has a mass below 1e-20.
fn poisson_weights(mean: f64) -> (usize, Vec<f64>) {
    let (mode, reach) = (mean as usize, (10.0 * mean.sqrt()) as usize + 40);
    let least = mode.saturating_sub(reach);
    let mut weights = vec![1.0; mode + reach + 1 - least];
    for count in mode + 1..=mode + reach {
        weights[count - least] = weights[count - 1 - least] * mean / count as f64;
    }
    for count in (least..mode).rev() {
        weights[count - least] = weights[count + 1 - least] * (count + 1) as f64 / mean;
    }
    (least, weights)
}

/// About how many a multinomial takes with Poisson counts.
fn look_ups(size: usize, outcomes: usize) -> f64 {
    3.0 * outcomes as f64 + 1.4 * (size as f64).sqrt()
}

impl Multinomial {
    fn new(size: usize, law: &[f64]) -> Self {
        let total = size as f64 - (size as f64).sqrt();
        let table = |mass: &f64| {
            let (least, weights) = poisson_weights(total * mass);
            (least, Alias::new(&weights))
        };
        let saves = look_ups(size, law.len()) < size as f64;
        Self {
            size,
            law: Alias::new(law),
            poisson: law.iter().filter(|_| saves).map(table).collect(),
        }
    }

    /// Adds the Poisson counts or takes them back, and gives their total.
    #[inline(always)]
    fn add_poisson(&self, sign: f64, rng: &mut Rng, counts: &mut [Lanes], lane: usize) -> usize {
        let mut total = 0;
        for (count, (least, excess)) in counts.iter_mut().zip(&self.poisson) {
            let drawn = least + excess.draw(rng);
            count[lane] += sign * drawn as f64;
            total += drawn;
        }
        total
    }

    #[inline(always)]
    fn add(&self, rng: &mut Rng, counts: &mut [Lanes], lane: usize) {
        let total = loop {
            let mut again = rng.clone();
            let total = self.add_poisson(1.0, rng, counts, lane);
            if total <= self.size {
                break total;
            }
            self.add_poisson(-1.0, &mut again, counts, lane);
        };
        for _ in total..self.size {
            counts[self.law.draw(rng)][lane] += 1.0;
        }
    }
}

impl Source {
    pub fn new(data: &Data<Vec<Real>>, size: usize) -> Self {
        let mut error = 0.0f64;
        let data = data.map(|law| {
            let (masses, own) = doubles(law);
            error = error.max(own * masses.len() as f64);
            masses
        });
        let outcomes = data.laws().map(Vec::len).max().unwrap_or(0);
        let each = |size: usize| LOOK_UP * look_ups(size, outcomes).min(size as f64);
        let (kind, seconds) = match &data {
            Data::Independent(laws) => {
                let share = |at: usize| (size + laws.len() - 1 - at) / laws.len();
                let parts =
                    laws.iter().enumerate().map(|(at, law)| Multinomial::new(share(at), law));
                (Kind::Cycle(parts.collect()), (0..laws.len()).map(share).map(each).sum())
            }
            Data::Mixture { weights, laws } => {
                let parts = laws.iter().map(|law| Multinomial::new(size, law));
                (Kind::Mixture(Alias::new(weights), parts.collect()), each(size))
            }
            Data::Markov(Chain { start, transition }) => {
                let steps = transition.iter().map(|law| Alias::new(law)).collect();
                (Kind::Markov { size, start: Alias::new(start), steps }, STEP * size as f64)
            }
        };
        // Each sample brings the error of its law and of its table, and a Poisson table three roundings for
        // each of its 20 sqrt(mean) + 81 entries. Drawing again, at most half of the time, doubles all that.
        let (n, k, laws) = (size as f64 + 1.0, outcomes as f64, data.lists().count() as f64);
        let roundings = n * (k + laws + 8.0) + 4.0 * laws * k * (20.0 * n.sqrt() + 90.0);
        Self { kind, drift: 4.0 * (n * error + roundings * ROUNDING), seconds }
    }

    /// Adds the counts of one sample to a lane. Those of each position, a law of a cycle or a step
    /// of a chain, stand `stride` after the last.
    #[inline(always)]
    pub fn draw(&self, rng: &mut Rng, counts: &mut [Lanes], lane: usize, stride: usize) {
        match &self.kind {
            Kind::Cycle(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    part.add(rng, &mut counts[at * stride..], lane);
                }
            }
            Kind::Mixture(weights, parts) => parts[weights.draw(rng)].add(rng, counts, lane),
            Kind::Markov { size, start, steps } => {
                let mut law = start;
                for at in 0..*size {
                    let outcome = law.draw(rng);
                    counts[at * stride + outcome][lane] += 1.0;
                    law = &steps[outcome];
                }
            }
        }
    }
}
