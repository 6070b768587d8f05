//! A small finite model in doubles: drawn at random, nudged, simplified, and written as a file.

use fastrand::Rng;
use rug::Integer;

use crate::model::{Chain, Data, DataKind, Finite, SampleSize};

#[derive(Clone, Debug)]
pub struct Candidate {
    pub gamma: f64,
    loss: Vec<Vec<f64>>,
    prior: Vec<f64>,
    data: Data<Vec<f64>>,
}

/// Inside these, doubles tell a violation from their own rounding.
const GAMMAS: (f64, f64) = (0.05, 64.0);
const LEAST_WEIGHT: f64 = 1e-3;
/// Denominators, simplest first. The last is fine enough for any candidate.
const DENOMINATORS: [u32; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000, 10_000, 1_000_000];

fn normalised(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|x| x / total).collect()
}

/// The law with this denominator that is nearest to `law`, as counts above zero.
fn counts(law: &[f64], denominator: u32) -> Vec<f64> {
    law.iter().map(|x| (x * f64::from(denominator)).round().max(1.0)).collect()
}

impl Candidate {
    /// Small sizes come more often than large ones.
    pub fn random(rng: &mut Rng, most: [usize; 2], kind: DataKind) -> Self {
        let sizes = most.map(|most| rng.usize(2..=most).min(rng.usize(2..=most)));
        let corners = rng.f64() * 1.5;
        Self::draw(rng, sizes, kind, corners)
    }

    /// A model of the largest sizes, with nothing special about it.
    pub fn largest(most: [usize; 2], kind: DataKind) -> Self {
        Self::draw(&mut Rng::with_seed(1), most, kind, 0.0)
    }

    /// Each loss is 0 or 1 with chance `corners`, and laws are often uniform: bounds tend to be tight there.
    fn draw(rng: &mut Rng, [m, k]: [usize; 2], kind: DataKind, corners: f64) -> Self {
        let loss = (0..m)
            .map(|_| {
                (0..k)
                    .map(|_| if rng.f64() < corners { f64::from(rng.bool()) } else { rng.f64() })
                    .collect()
            })
            .collect();
        let gamma = GAMMAS.0 * (GAMMAS.1 / GAMMAS.0).powf(f64::midpoint(rng.f64(), rng.f64()));
        let mut law = |length: usize| {
            let spread = if rng.u8(..4) == 0 { 0.0 } else { 4.0 * rng.f64() };
            normalised((0..length).map(|_| (spread * rng.f64()).exp()).collect())
        };
        let data = match kind {
            DataKind::Iid => Data::Independent(vec![law(k)]),
            DataKind::Independent => Data::Independent(vec![law(k), law(k)]),
            DataKind::Markov => {
                Data::Markov(Chain { start: law(k), transition: (0..k).map(|_| law(k)).collect() })
            }
            DataKind::Mixture => Data::Mixture { weights: law(2), laws: vec![law(k), law(k)] },
        };
        Self { gamma, loss, prior: law(m), data }
    }

    /// Moves about a third of the numbers, by up to `step`.
    pub fn nudged(&self, rng: &mut Rng, step: f64) -> Self {
        let mut shift = || if rng.u8(..3) == 0 { step * (2.0 * rng.f64() - 1.0) } else { 0.0 };
        let gamma = (self.gamma * (2.0 * shift()).exp()).clamp(GAMMAS.0, GAMMAS.1);
        let loss = self
            .loss
            .iter()
            .map(|row| row.iter().map(|x| (x + shift()).clamp(0.0, 1.0)).collect())
            .collect();
        let mut law = |law: &Vec<f64>| {
            normalised(law.iter().map(|x| (x * (3.0 * shift()).exp()).max(LEAST_WEIGHT)).collect())
        };
        Self { gamma, loss, prior: law(&self.prior), data: self.data.map(law) }
    }

    pub fn at(&self, n: &Integer) -> Finite<f64> {
        let n = SampleSize::new(n, 64);
        let (outcomes, data) = self.data.clone().on_support(&n);
        let labels = [(0..self.prior.len()).collect(), outcomes];
        Finite {
            n,
            gamma: self.gamma,
            loss: self.loss.clone(),
            surrogate: None,
            test_risks: Vec::new(),
            prior: self.prior.clone(),
            data,
            labels,
        }
    }

    /// The smallest and plainest model that greedy steps reach from this one while `is_kept` holds.
    pub fn shrunk(mut self, is_kept: impl Fn(&Self) -> bool) -> Self {
        // Each round may make room for steps that failed in the one before.
        for _ in 0..3 {
            while let Some(smaller) = self.smaller().into_iter().find(&is_kept) {
                self = smaller;
            }
            for at in 0..self.snapped(0, 1, f64::round).1 {
                let roundings = DENOMINATORS
                    .iter()
                    .flat_map(|&d| [f64::round, f64::floor, f64::ceil].map(|round| (d, round)));
                self = roundings
                    .map(|(d, round)| self.snapped(at, d, round).0)
                    .find(&is_kept)
                    .unwrap_or(self);
            }
        }
        self
    }

    /// Each way to leave out one hypothesis or one outcome.
    fn smaller(&self) -> Vec<Self> {
        fn without<T: Clone>(list: &[T], at: usize) -> Vec<T> {
            [&list[..at], &list[at + 1..]].concat()
        }
        let (m, k) = (self.prior.len(), self.loss[0].len());
        let fewer_hypotheses = |w| Self {
            loss: without(&self.loss, w),
            prior: normalised(without(&self.prior, w)),
            ..self.clone()
        };
        let fewer_outcomes = |z| {
            let law = |law: &Vec<f64>| normalised(without(law, z));
            let data = match &self.data {
                Data::Markov(Chain { start, transition }) => Data::Markov(Chain {
                    start: law(start),
                    transition: without(transition, z).iter().map(law).collect(),
                }),
                Data::Mixture { weights, laws } => {
                    Data::Mixture { weights: weights.clone(), laws: laws.iter().map(law).collect() }
                }
                data @ Data::Independent(_) => data.map(law),
            };
            Self {
                loss: self.loss.iter().map(|row| without(row, z)).collect(),
                data,
                ..self.clone()
            }
        };
        (0..m)
            .filter(|_| m > 2)
            .map(fewer_hypotheses)
            .chain((0..k).filter(|_| k > 2).map(fewer_outcomes))
            .collect()
    }

    /// The model with its `chosen`-th number or law rounded to `denominator`, and how many there are to choose from.
    fn snapped(&self, chosen: usize, denominator: u32, round: fn(f64) -> f64) -> (Self, usize) {
        let (seen, below) = (std::cell::Cell::new(0), f64::from(denominator));
        let is_chosen = || seen.replace(seen.get() + 1) == chosen;
        let number =
            |x: f64, least: f64| if is_chosen() { round(x * below).max(least) / below } else { x };
        let law = |law: &Vec<f64>| {
            if is_chosen() { normalised(counts(law, denominator)) } else { law.clone() }
        };
        let loss =
            self.loss.iter().map(|row| row.iter().map(|x| number(*x, 0.0)).collect()).collect();
        let gamma = number(self.gamma, 1.0);
        (Self { gamma, loss, prior: law(&self.prior), data: self.data.map(law) }, seen.get())
    }

    /// A model file, with each number as a fraction within 1e-6 of it.
    pub fn text(&self) -> String {
        let fraction =
            |above: f64, below: f64| match rug::Rational::from((above as u32, below as u32)) {
                whole if whole.is_integer() => whole.to_string(),
                fraction => format!("\"{fraction}\""),
            };
        let finest = f64::from(DENOMINATORS[DENOMINATORS.len() - 1]);
        let denominator = |list: &[f64]| {
            (1..=20_000).find(|&d| {
                list.iter().all(|x| {
                    (x * f64::from(d)).fract().min(1.0 - (x * f64::from(d)).fract()) < 1e-9
                })
            })
        };
        let number = |x: &f64| {
            let below = denominator(&[*x]).map_or(finest, f64::from);
            fraction((x * below).round(), below)
        };
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let law = |law: &Vec<f64>| {
            let counts = counts(law, denominator(law).unwrap_or(finest as u32));
            list(counts.iter().map(|count| fraction(*count, counts.iter().sum())).collect())
        };
        let laws = |laws: &[Vec<f64>]| list(laws.iter().map(law).collect());
        let data = match &self.data {
            Data::Independent(all) if all.len() == 1 => format!("data = {}", law(&all[0])),
            Data::Independent(all) => format!("\n[data]\nindependent = {}", laws(all)),
            Data::Markov(Chain { start, transition }) => {
                format!("\n[data]\nmarkov = {}\nstart = {}", laws(transition), law(start))
            }
            Data::Mixture { weights, laws: all } => {
                format!("\n[data]\nmixture = {}\nweights = {}", laws(all), law(weights))
            }
        };
        let loss =
            list(self.loss.iter().map(|row| list(row.iter().map(number).collect())).collect());
        format!(
            "gamma = {}\nloss = {loss}\nprior = {}\n{data}\n",
            number(&self.gamma),
            law(&self.prior)
        )
    }
}
