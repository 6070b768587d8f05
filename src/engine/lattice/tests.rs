//! Holds each kernel against a naive sum over all types, on seeded random problems.

use fastrand::Rng;
use rug::Integer;

use super::{Plan, Planner, Problem, Simd, Sums, sum_by};
use crate::engine::Monitor;
use crate::number::{Ball, Magnitude};

struct Model {
    n: u64,
    bits: u32,
    weights: Vec<Ball>,
    law: Vec<Ball>,
    exponents: Vec<Vec<Ball>>,
}

impl Model {
    /// With chance `tiny`, a weight or a probability is as small as e^-70, or even e^-40000.
    fn random(rng: &mut Rng, size: (usize, usize), n: u64, gamma: f64, bits: u32, tiny: f64) -> Self {
        let prec = bits + 2 * n.ilog2() + 64;
        let mut law = |length: usize| -> Vec<Ball> {
            let mut depth =
                || if rng.f64() < tiny { [70.0, 40000.0][rng.usize(..2)] } else { 2.0 } * rng.f64();
            let masses: Vec<_> = (0..length).map(|_| Ball::new(-depth(), prec).exp()).collect();
            let total = masses.iter().fold(Ball::new(0, prec), |total, mass| total + mass);
            masses.into_iter().map(|mass| mass / &total).collect()
        };
        let (weights, law) = (law(size.0), law(size.1));
        let mut exponent = || Ball::new(gamma * (rng.f64() - 0.5), prec) / Ball::new(n, prec);
        let exponents = (0..size.0).map(|_| (0..size.1).map(|_| exponent()).collect()).collect();
        Self { n, bits, weights, law, exponents }
    }

    fn problem(&self) -> Problem<'_> {
        let Self { n, bits, weights, law, exponents } = self;
        Problem { n: *n, weights, law, exponents, wants_squares: true, wants_log_given: true, bits: *bits }
    }

    fn sum(&self, choose: impl Fn(&Planner) -> Plan) -> Vec<Ball> {
        flat(sum_by(&self.problem(), Monitor::default().task(1.0), choose).unwrap())
    }

    /// The sums in the order of [`flat`], each type from scratch.
    fn naive(&self) -> Vec<Ball> {
        let whole = |k: u64| Ball::new(k, self.bits + 100);
        let factorial =
            |k: u64| whole(1) * Ball::new(Integer::from(Integer::factorial(k as u32)), self.bits + 100);
        let mut sums = Vec::new();
        for counts in types(self.n, self.law.len()) {
            let mut probability = factorial(self.n);
            for (&count, mass) in counts.iter().zip(&self.law) {
                probability *= mass.pow(&count.into()) / factorial(count);
            }
            let weight = |(weight, row): (&Ball, &Vec<Ball>)| {
                counts.iter().zip(row).fold(whole(0), |sum, (&count, c)| sum + whole(count) * c).exp()
                    * weight
            };
            let weights: Vec<_> = self.weights.iter().zip(&self.exponents).map(weight).collect();
            let partition = weights.iter().fold(whole(0), |sum, weight| sum + weight);
            let shares = |y: Ball| counts.iter().map(|&count| whole(count) / whole(self.n) * &y).collect();
            let terms = flat(Sums {
                joint: weights.iter().map(|x| shares(x.clone() / &partition)).collect(),
                log_partition: partition.log(),
                squares: weights.iter().map(|x| (x.clone() / &partition).pow(&2.into())).collect(),
                log_given: shares(partition.log()),
            });
            sums.resize(terms.len(), whole(0));
            sums.iter_mut().zip(&terms).for_each(|(sum, term)| sum.add_product(term, &probability));
        }
        sums
    }
}

fn types(n: u64, outcomes: usize) -> Vec<Vec<u64>> {
    if outcomes == 1 {
        return vec![vec![n]];
    }
    let with =
        |count| types(n - count, outcomes - 1).into_iter().map(move |rest| [rest, vec![count]].concat());
    (0..=n).flat_map(with).collect()
}

fn flat(sums: Sums) -> Vec<Ball> {
    [sums.joint.concat(), vec![sums.log_partition], sums.squares, sums.log_given].concat()
}

fn assert_encloses(found: &[Ball], truth: &[Ball], bits: u32, case: &str) {
    assert_eq!(found.len(), truth.len(), "{case}");
    for (at, (found, truth)) in found.iter().zip(truth).enumerate() {
        let radius = found.radius().log2();
        assert!((found.clone() - truth).smallest().is_zero(), "{case}: sum {at} is {found:?}, not {truth:?}");
        assert!(
            found.radius() < Magnitude::power_of_two(4 - i64::from(bits)),
            "{case}: sum {at} ± 2^{radius}"
        );
    }
}

#[test]
fn encloses_the_naive_sum() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.usize(1..8), rng.usize(1..9));
        let n = rng.u64(1..=[1000, 400, 40, 14, 8, 6, 5, 4][size.1 - 1]);
        let gamma = [1e-12, 1e-3, 1.0, 8.0, 100.0, 2000.0][rng.usize(..6)];
        let bits = rng.u32(8..[60, 150, 400][seed as usize % 3]);
        let model = Model::random(rng, size, n, gamma, bits, 0.15);
        assert_each_kernel_encloses(&model, &model.naive(), &format!("seed {seed}"));
    }
}

/// Runs each kernel, whether or not it is the cheapest.
fn assert_each_kernel_encloses(model: &Model, truth: &[Ball], case: &str) {
    assert_encloses(&model.sum(|planner| planner.balls()), truth, model.bits, case);
    for name in ["portable", "avx2", "ifma"] {
        let simd = Simd::up_to(name).unwrap();
        let found = model.sum(|planner| planner.fixed(simd).unwrap_or(planner.balls()));
        assert_encloses(&found, truth, model.bits, &format!("{case}, {name}"));
    }
}
