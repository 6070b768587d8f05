//! A rough picture of one component of a model, from which to estimate costs. Nothing here is certified.

use std::f64::consts::LN_2;

use num_traits::Zero;

use crate::measure::Component;
use crate::model::{Chain, Data};
use crate::number::{Order, Quick, add_multiple, products};

/// The centred exponents are `2^log_unit * exponents`, with entries of size 1 at most.
pub struct Sketch {
    pub log_unit: f64,
    pub exponents: Vec<Vec<f64>>,
    /// In nats, of the limit posterior and of the law on its support.
    pub log_weights: Vec<f64>,
    pub log_law: Vec<f64>,
    /// The variance of each row, times the correlation time.
    variances: Vec<f64>,
    /// The trace and the top eigenvalue of the rows' covariance, weighted by the limit posterior.
    trace: f64,
    top: f64,
}

impl Sketch {
    pub fn new(part: &Component<Quick>, n: f64) -> Self {
        let full_law = &part.law;
        let support: Vec<usize> = (0..full_law.len()).filter(|&z| !full_law[z].is_zero()).collect();
        let rows = &part.centred.exponents;
        let log_unit = rows.iter().flatten().map(Quick::log2_size).fold(-1e9, f64::max);
        let scaled = |x: &Quick| (x.log2_size() - log_unit).exp2().copysign(x.approximate());
        let exponents: Vec<Vec<f64>> =
            rows.iter().map(|row| support.iter().map(|&z| scaled(&row[z])).collect()).collect();
        let log_weights: Vec<f64> =
            part.centred.limit.iter().map(|p| p.log2_size() * LN_2).collect();
        let log_law: Vec<f64> = support.iter().map(|&z| full_law[z].log2_size() * LN_2).collect();

        let time = correlation_time(&part.data, n);
        let law: Vec<f64> = log_law.iter().map(|x| f64::exp(*x) * time).collect();
        let weights: Vec<f64> = log_weights.iter().map(|x| f64::exp(*x)).collect();
        let inner = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).zip(&law).map(|((a, b), mass)| a * b * mass).sum::<f64>()
        };
        let variances: Vec<f64> = exponents.iter().map(|row| inner(row, row)).collect();
        let share = |w: &usize| weights[*w] * variances[*w];
        let trace = (0..weights.len()).map(|w| share(&w)).sum();

        // Power iteration, from the row that weighs most.
        let heaviest = (0..weights.len()).max_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or(0);
        let (mut vector, mut top) = (exponents[heaviest].clone(), 0.0);
        for _ in 0..4 {
            let norm = inner(&vector, &vector).sqrt().max(f64::MIN_POSITIVE);
            let images: Vec<f64> = exponents.iter().map(|row| inner(row, &vector) / norm).collect();
            top = images.iter().zip(&weights).map(|(x, p)| x * x * p).sum();
            vector.fill(0.0);
            for (row, weight) in exponents.iter().zip(products(&weights, &images)) {
                add_multiple(&mut vector, &weight, row);
            }
        }
        Self { log_unit, exponents, log_weights, log_law, variances, trace, top }
    }

    /// log2 of the likely size of the whole-sample informations, which is 1 at most.
    pub fn log_information(&self, log_n: f64) -> f64 {
        // A posterior that is nearly certain makes the trace tiny, while rare samples keep the information larger.
        let trace = self.trace.max(2f64.powi(-16));
        (2.0 * self.log_unit - log_n + (trace / 2.0).log2()).min(0.0)
    }

    /// An estimate of log2 E delta^m for m = 0, 1, ...
    pub fn log_moments(&self, log_n: f64) -> impl Iterator<Item = f64> {
        let tails = self.tails(log_n);
        // While u is small, delta is a Gaussian quadratic form: nearly a gamma variable.
        let (scale, trace, top) = (2.0 * self.log_unit - log_n, self.trace, self.top);
        (0..).scan(0.0, move |bulk, m| {
            let m = f64::from(m);
            let moment = tails
                .iter()
                .map(|(log_delta, rate)| (m * log_delta - rate) / LN_2)
                .fold(*bulk, f64::max);
            *bulk += scale + (trace / 2.0 + m * top).max(f64::MIN_POSITIVE).log2();
            Some(moment)
        })
    }

    /// About log2 of the bound that `replica::remainder` puts on E delta^q; infinite unless each u is small and nearly Gaussian.
    pub fn log_bound(&self, q: usize, log_n: f64) -> f64 {
        let (q, scale) = (q as f64, 2.0 * self.log_unit - log_n);
        let least = self.variances.iter().copied().fold(f64::INFINITY, f64::min);
        let is_gaussian =
            scale + 3.0 * q.log2() < -2.0 && least.log2() + log_n > 6.0 + 3.0 * q.log2();
        if is_gaussian {
            2.0 + q * (scale + (self.trace * q / std::f64::consts::E).log2())
        } else {
            f64::INFINITY
        }
    }

    /// Large deviations of each u_w: log delta there, and minus the log of Bennett's bound on its chance.
    fn tails(&self, log_n: f64) -> Vec<(f64, f64)> {
        let (n, unit) = (log_n.min(900.0).exp2(), self.log_unit.min(100.0).exp2());
        let mut tails = Vec::new();
        for ((row, variance), log_weight) in
            self.exponents.iter().zip(&self.variances).zip(&self.log_weights)
        {
            let reach = row.iter().copied().fold(0.0, f64::max);
            let fractions = std::iter::successors(Some(reach), |x| Some(x * 0.8))
                .take_while(|x| x * unit > 0.25)
                .take(200);
            for x in fractions {
                let (u, ratio) = (x * unit, x * reach / variance);
                let bennett = if ratio < 1e-4 {
                    ratio * ratio / 2.0
                } else {
                    (1.0 + ratio) * ratio.ln_1p() - ratio
                };
                let log_excess = if u > 30.0 { u } else { (u.exp_m1() - u).ln() };
                // Another hypothesis moves the other way, and adds about as much.
                tails.push((
                    log_weight + log_excess + f64::exp(*log_weight),
                    n * variance / (reach * reach) * bennett,
                ));
            }
        }
        tails
    }
}

/// About how many samples of a chain count as one, from Dobrushin's coefficient.
fn correlation_time(data: &Data<Vec<Quick>>, n: f64) -> f64 {
    let Data::Markov(chain @ Chain { transition, .. }) = data else { return 1.0 };
    if chain.classes().len() > 1 {
        // It never forgets which class it is in.
        return n.min(1e100);
    }
    let least = |z: usize| transition.iter().map(|row| row[z].approximate()).fold(1.0, f64::min);
    let overlap: f64 = (0..transition.len()).map(least).sum();
    (2.0 / overlap.max(if overlap > 0.0 { 1e-9 } else { 0.1 }) - 1.0).max(1.0)
}
