//! Where the types lie on which a worse hypothesis is drawn. Nothing here enters a radius.

use std::f64::consts::{LN_2, PI};
use std::ops::RangeInclusive;

use crate::method::compositions::how_many;
use crate::number::{Order, Real};

/// Rows are cut into runs of this many types, for the threads to share.
const RUN: u64 = 512;

/// The data's law, times exp(-t D) for the excess energy D.
pub struct Tilt {
    /// The t from 0 to gamma/n that makes the mean factor least.
    pub strength: f64,
    /// log E exp(-t D).
    pub log_mean_factor: f64,
    law: Vec<f64>,
}

/// Types that differ only in how the last two outcomes share their samples.
pub struct Run {
    /// The counts of the other outcomes.
    pub first_counts: Vec<u64>,
    /// Those of the last but one.
    pub counts: RangeInclusive<u64>,
}

impl Tilt {
    pub fn new(law: &[Real], excess: &[Real], rate: f64, n: f64) -> Self {
        let logs: Vec<f64> = law.iter().map(|mass| mass.log2_size() * LN_2).collect();
        let excess: Vec<f64> = excess.iter().map(Real::approximate).collect();
        let at = |strength: f64| {
            let terms: Vec<f64> =
                logs.iter().zip(&excess).map(|(log, d)| log - strength * d).collect();
            let top = terms.iter().copied().fold(f64::MIN, f64::max);
            let log_mean_factor = top + terms.iter().map(|x| (x - top).exp()).sum::<f64>().ln();
            let law = terms.iter().map(|x| (x - log_mean_factor).exp()).collect();
            Self { strength, log_mean_factor, law }
        };
        let falls = |strength: f64| {
            at(strength).law.iter().zip(&excess).map(|(p, d)| p * d).sum::<f64>() > 0.0
        };
        // At gamma = inf, this is enough to leave only the outcomes with no excess, if none has less.
        let least_size =
            excess.iter().map(|d| d.abs()).filter(|d| *d > 0.0).fold(f64::MAX, f64::min);
        let ample = (n.ln() + 50.0 - logs.iter().copied().fold(0.0, f64::min)) / least_size;
        // Rounding must not take it past gamma/n.
        let (mut low, mut high) =
            (0.0, if rate.is_finite() { rate * (1.0 - 1e-15) } else { ample });
        if falls(high) {
            return at(high);
        }
        high = high.min(ample);
        for _ in 0..100 {
            let middle = f64::midpoint(low, high);
            if falls(middle) { low = middle } else { high = middle }
        }
        at(low)
    }

    /// The deviance past which the types have about 2^-`bits` of the tilted law's mass.
    fn cutoff(&self, bits: f64) -> f64 {
        bits * LN_2 + 3.0 * self.law.len() as f64
    }

    /// About how many types lie within the cutoff: the volume of an ellipsoid.
    pub fn types(&self, n: f64, bits: f64) -> f64 {
        let (cutoff, axes) = (self.cutoff(bits), self.law.len() as f64 - 1.0);
        let widths: f64 = self.law.iter().map(|p| (p + cutoff / n / 8.0).sqrt()).product();
        let ball = (2.0 * PI * std::f64::consts::E / axes).powf(axes / 2.0) / (PI * axes).sqrt();
        (ball * (2.0 * cutoff * n).powf(axes / 2.0) * widths)
            .min(how_many(n, self.law.len()))
            .max(1.0)
    }

    pub fn runs(&self, n: u64, bits: f64) -> Vec<Run> {
        let mut runs = Vec::new();
        self.extend(&mut runs, Vec::new(), n, self.cutoff(bits));
        runs
    }

    /// The deviance of a type is the sum of those of its counts, each a binomial given those before.
    fn extend(&self, runs: &mut Vec<Run>, first_counts: Vec<u64>, left: u64, room: f64) {
        let (own, later) =
            self.law[first_counts.len()..].split_first().expect("there are two outcomes");
        let rest = later.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let shares = [own / (own + rest), rest / (own + rest)].map(|p| p.max(f64::MIN_POSITIVE));
        let deviance = |count: u64| {
            let part = |k: u64, p: f64| {
                if k == 0 { 0.0 } else { k as f64 * (k as f64 / (left as f64 * p)).ln() }
            };
            part(count, shares[0]) + part(left - count, shares[1])
        };
        let mode = ((left as f64 * shares[0]).round() as u64).min(left);
        let low = (0..mode).rev().take_while(|&k| deviance(k) <= room).last().unwrap_or(mode);
        let high = (mode + 1..=left).take_while(|&k| deviance(k) <= room).last().unwrap_or(mode);
        if later.len() == 1 {
            let run = |from: u64| Run {
                first_counts: first_counts.clone(),
                counts: from..=high.min(from + RUN - 1),
            };
            return runs.extend((low..=high).step_by(RUN as usize).map(run));
        }
        for count in low..=high {
            self.extend(
                runs,
                [&first_counts[..], &[count]].concat(),
                left - count,
                room - deviance(count),
            );
        }
    }
}
