//! Which types are worth a visit. Nothing here needs to be right for the sums to be: the
//! probability of the types left out is found afterwards, as 1 minus that of the types visited.

use std::f64::consts::{E, LN_2, PI};
use std::ops::{Range, RangeInclusive};

use super::Outline;

/// The types t whose deviance, n KL(t/n || law), is at most a cutoff.
#[derive(Clone)]
pub struct Region {
    pub n: u64,
    /// The caller's outcomes, rarest first. All other fields are in this order.
    pub order: Vec<usize>,
    log_means: Vec<f64>,
    pub cutoff: f64,
    /// Roughly the largest probability of a type.
    pub peak: f64,
    /// The counts that each outcome can have.
    pub windows: Vec<RangeInclusive<u64>>,
}

impl Region {
    /// Leaves out a probability of at most 2^-bits / (1 + the bound on |log V|).
    pub fn new(outline: &Outline, n: u64) -> Self {
        let mut order: Vec<usize> = (0..outline.log_law.len()).collect();
        order.sort_by(|&a, &b| outline.log_law[a].total_cmp(&outline.log_law[b]));
        // The means must add up to n even if the law is known only roughly.
        let log_mass = |z: &usize| outline.log_law[*z].clamp(-1e12, 0.0);
        let log_scale = (outline.n / order.iter().map(|z| log_mass(z).exp()).sum::<f64>()).ln();
        let log_means: Vec<f64> = order.iter().map(|z| log_scale + log_mass(z)).collect();
        let last = order.len() - 1;
        let cutoff =
            cutoff(f64::from(outline.bits) * LN_2 + outline.log_range().ln_1p(), outline.n, last);
        let windows = log_means.iter().map(|&log_mean| window(n, log_mean, cutoff)).collect();
        let log_poisson_peak = |log_mean: f64| match log_mean < 0.0 {
            true => -log_mean.exp(),
            false => -((2.0 * PI).ln() + log_mean) / 2.0,
        };
        let log_peaks: f64 = log_means.iter().map(|&log_mean| log_poisson_peak(log_mean)).sum();
        let peak = (log_peaks - log_poisson_peak(outline.n.ln())).max(-700.0).exp();
        Self { n, order, log_means, cutoff, peak, windows }.tightened()
    }

    /// The last count is what the others leave.
    fn tightened(mut self) -> Self {
        let (last, others) = self.windows.split_last_mut().expect("there is an outcome");
        let least = others.iter().fold(self.n, |left, window| left.saturating_sub(*window.end()));
        let most = others.iter().fold(self.n, |left, window| left.saturating_sub(*window.start()));
        *last = least.max(*last.start()).min(most)..=most.min(*last.end());
        self
    }

    /// Disjoint parts. Two outcomes have as many table entries as types, so they go `length` at a time.
    pub fn parts(&self, length: usize) -> impl Iterator<Item = Self> {
        let (start, end) = self.windows[0].clone().into_inner();
        let length = if self.windows.len() == 2 { length } else { usize::MAX };
        (start..=end).step_by(length).map(move |start| {
            let mut part = self.clone();
            part.windows[0] = start..=end.min(start.saturating_add(length as u64 - 1));
            part.tightened()
        })
    }

    pub fn length(&self, z: usize) -> usize {
        (self.windows[z].end() + 1).saturating_sub(*self.windows[z].start()) as usize
    }

    /// The part of the deviance that each count of outcome z brings.
    pub fn deviances(&self, z: usize) -> Vec<f64> {
        self.windows[z].clone().map(|count| deviance(count as f64, self.log_means[z])).collect()
    }

    /// Roughly how many types there are.
    pub fn types(&self) -> f64 {
        self.types_within(self.cutoff)
    }

    /// Roughly how many of them have at most this deviance.
    pub fn types_within(&self, cutoff: f64) -> f64 {
        let last = self.windows.len() - 1;
        self.count(0..last, (self.log_means[last].exp() / self.n as f64).sqrt(), cutoff)
    }

    /// Roughly how many count vectors `outcomes` have.
    pub fn vectors(&self, outcomes: Range<usize>) -> f64 {
        self.count(outcomes, 1.0, self.cutoff)
    }

    /// The counts of the common outcomes fill an ellipsoid, which the others may shrink by `squeeze`.
    fn count(&self, outcomes: Range<usize>, squeeze: f64, cutoff: f64) -> f64 {
        let n = self.n as f64;
        let first_common =
            outcomes.start + self.log_means[outcomes.clone()].partition_point(|&m| m < 0.0);
        let (rare, common) = (outcomes.start..first_common, first_common..outcomes.end);

        let rare_mean: f64 = self.log_means[rare.clone()].iter().map(|m| m.exp()).sum();
        let rare_total = *window(self.n, rare_mean.ln(), cutoff).end() as f64;
        let log_box: f64 = rare.clone().map(|z| (self.length(z) as f64).ln()).sum();
        let log_rare = log_box.min(log_simplex(rare_total, rare.len()));

        let axes: f64 =
            self.log_means[common.clone()].iter().map(|m| (m + (2.0 * cutoff).ln()) / 2.0).sum();
        let log_ellipsoid = log_unit_ball(common.len()) + axes + squeeze.ln();
        // A smooth minimum, as each of the two bodies cuts corners off the other.
        let power = |log_count: f64| (-2.0 * log_count).exp();
        (power(log_rare + log_ellipsoid.max(0.0)) + power(log_simplex(n, outcomes.len())))
            .powf(-0.5)
            .max(1.0)
    }
}

/// t log(t / mean) - t + mean, which is never negative.
fn deviance(count: f64, log_mean: f64) -> f64 {
    let mean = log_mean.exp();
    if count == 0.0 {
        return mean;
    }
    let log_ratio =
        if mean < 1.0 { count.ln() - log_mean } else { ((count - mean) / mean).ln_1p() };
    count * log_ratio - (count - mean)
}

/// The counts of one outcome at which the deviance can be within the cutoff.
fn window(n: u64, log_mean: f64, cutoff: f64) -> RangeInclusive<u64> {
    let mean = log_mean.exp().min(n as f64);
    // The others' mean is lost in rounding where this one is near n. Leaving them out only widens.
    let log_others = (mean < 0.75 * n as f64).then(|| (n as f64 - mean).ln());
    let others =
        |count: u64| log_others.map_or(0.0, |log_mean| deviance((n - count) as f64, log_mean));
    let is_inside = |count: u64| deviance(count as f64, log_mean) + others(count) <= cutoff;
    let edge = |mut outside: u64| {
        if is_inside(outside) {
            return outside;
        }
        let mut inside = (mean as u64).min(n);
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            *(if is_inside(middle) { &mut inside } else { &mut outside }) = middle;
        }
        inside
    };
    edge(0)..=edge(n)
}

/// An x with P(deviance > x) <= e^-nats. With d + 1 outcomes that probability is at most e^-x
/// times the number of types, and at most e^-x (e x / d)^d for x > d (Agrawal's bound).
fn cutoff(nats: f64, n: f64, dimension: usize) -> f64 {
    let d = dimension.max(1) as f64;
    let by_types = nats + log_simplex(n, dimension);
    (0..4).fold(by_types, |x, _| if x > d { x.min(nats + d * (E * x / d).ln()) } else { x })
}

/// The log of the number of vectors of `dimension` counts with a sum of at most `total`.
fn log_simplex(total: f64, dimension: usize) -> f64 {
    let (few, many) = (total.min(dimension as f64), total.max(dimension as f64));
    (1..=few as usize).map(|i| (many / i as f64).ln_1p()).sum()
}

fn log_unit_ball(dimension: usize) -> f64 {
    let pairs: f64 = (2..=dimension).rev().step_by(2).map(|d| (2.0 * PI / d as f64).ln()).sum();
    pairs + (dimension % 2) as f64 * LN_2
}
