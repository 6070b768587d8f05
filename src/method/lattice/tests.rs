//! Holds each kernel against a naive sum over all types, on seeded random problems.

use std::iter::zip;
use std::sync::Arc;

use fastrand::Rng;
use rug::Integer;

use super::fixed::{Simd, TABLE_BITS};
use super::plan::{Plan, Planner, SHELLS};
use super::sum::{Sums, TypeSum, sum, sum_by};
use crate::budget::{Budget, Monitor};
use crate::error::ErrorKind;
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
    fn random(
        rng: &mut Rng,
        size: (usize, usize),
        n: u64,
        gamma: f64,
        bits: u32,
        tiny: f64,
    ) -> Self {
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

    fn problem(&self) -> TypeSum<'_> {
        let Self { n, bits, weights, law, exponents } = self;
        TypeSum {
            n: *n,
            weights,
            law,
            exponents,
            wants_squares: true,
            wants_log_given: true,
            bits: *bits,
        }
    }

    fn sum(&self, choose: impl Fn(&Planner) -> Plan) -> Vec<Ball> {
        flat(
            sum_by(&self.problem(), Budget::start(f64::INFINITY, Arc::default()).task(1.0), choose)
                .unwrap(),
        )
    }

    /// The sums in the order of [`flat`], each type from scratch.
    fn naive(&self) -> Vec<Ball> {
        let whole = |k: u64| Ball::new(k, self.bits + 100);
        let factorial = |k: u64| {
            whole(1) * Ball::new(Integer::from(Integer::factorial(k as u32)), self.bits + 100)
        };
        let mut sums = Vec::new();
        for counts in types(self.n, self.law.len()) {
            let mut probability = factorial(self.n);
            for (&count, mass) in counts.iter().zip(&self.law) {
                probability *= mass.pow(&count.into()) / factorial(count);
            }
            let weight = |(weight, row): (&Ball, &Vec<Ball>)| {
                counts
                    .iter()
                    .zip(row)
                    .fold(whole(0), |sum, (&count, c)| sum + whole(count) * c)
                    .exp()
                    * weight
            };
            let weights: Vec<_> = self.weights.iter().zip(&self.exponents).map(weight).collect();
            let partition = weights.iter().fold(whole(0), |sum, weight| sum + weight);
            let shares =
                |y: Ball| counts.iter().map(|&count| whole(count) / whole(self.n) * &y).collect();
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
    let with = |count| {
        types(n - count, outcomes - 1).into_iter().map(move |rest| [rest, vec![count]].concat())
    };
    (0..=n).flat_map(with).collect()
}

fn flat(sums: Sums) -> Vec<Ball> {
    [sums.joint.concat(), vec![sums.log_partition], sums.squares, sums.log_given].concat()
}

fn assert_overlaps(found: &[Ball], truth: &[Ball], case: &str) {
    assert_eq!(found.len(), truth.len(), "{case}");
    for (at, (found, truth)) in found.iter().zip(truth).enumerate() {
        assert!(
            (found.clone() - truth).smallest().is_zero(),
            "{case}: sum {at} is {found:?}, not {truth:?}"
        );
    }
}

/// The sums by each kernel, whether or not it is the cheapest, and with a random plan.
fn by_each_kernel(model: &Model, rng: &mut Rng) -> Vec<(&'static str, Vec<Ball>)> {
    let sum = |name| {
        let (table_bits, split) = (rng.u32(TABLE_BITS), rng.usize(..=(model.law.len() - 1) / 2));
        let (part_length, tile_width) =
            (model.n as usize / rng.usize(1..4) + 1, 8 << rng.usize(..6));
        let choose = |planner: &Planner| {
            let plan = match Simd::up_to(name) {
                Ok(simd) if model.law.len() > 1 => {
                    planner.fixed(simd, table_bits, SHELLS).expect("a kernel fits")
                }
                _ => planner.balls(),
            };
            let widest = plan
                .fixed
                .as_ref()
                .map_or(tile_width, |(simd, formats)| simd.widest_tile(formats[0].limbs));
            Plan { split, part_length, tile_width: tile_width.min(widest), ..plan }
        };
        (name, model.sum(choose))
    };
    // An instruction set that the processor lacks would run as the one before it, under a false name.
    let mut sets = vec!["portable", "avx2", "ifma"];
    sets.dedup_by_key(|name| std::mem::discriminant(&Simd::up_to(name).unwrap()));
    ["balls"].into_iter().chain(sets).map(sum).collect()
}

fn assert_each_kernel_encloses(model: &Model, truth: &[Ball], rng: &mut Rng, case: &str) {
    for (kernel, found) in by_each_kernel(model, rng) {
        let case = format!("{case} by {kernel}");
        assert_overlaps(&found, truth, &case);
        let radius = found.iter().map(|sum| sum.radius().log2()).fold(f64::MIN, f64::max);
        assert!(
            radius < 3.0 - f64::from(model.bits),
            "{case}: ± 2^{radius} for {} bits",
            model.bits
        );
    }
}

#[test]
fn encloses_the_naive_sum() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.usize(1..8), rng.usize(1..9));
        let n = rng.u64(1..=[1000, 400, 40, 14, 8, 6, 5, 4][size.1 - 1]);
        let gamma = [1e-12, 1e-3, 1.0, 8.0, 100.0, 2000.0][rng.usize(..6)];
        let bits = rng.u32(8..[90, 200, 400][seed as usize % 3]);
        let model = Model::random(rng, size, n, gamma, bits, 0.15);
        assert_each_kernel_encloses(&model, &model.naive(), rng, &format!("seed {seed}"));
    }
}

#[test]
fn encloses_the_naive_sum_at_extreme_sizes() {
    let rng = &mut Rng::with_seed(0);
    for (size, n, bits) in
        [((3, 3), 9, 1000), ((2, 2), 20, 1600), ((4200, 2), 3, 130), ((2, 40), 2, 100)]
    {
        let model = Model::random(rng, size, n, 5.0, bits, 0.0);
        assert_each_kernel_encloses(
            &model,
            &model.naive(),
            rng,
            &format!("{size:?} at {bits} bits"),
        );
    }
}

/// With exponents that are the same for each w, the posterior is the weights and log V is linear in t.
#[test]
fn encloses_a_closed_form_at_large_n() {
    let rng = &mut Rng::with_seed(1);
    for (outcomes, n, rare) in
        [(2, 100_000, false), (3, 300, false), (7, 9, false), (3, 1 << 60, true)]
    {
        let mut model = Model::random(rng, (2, outcomes), n, 30.0, 100, 0.0);
        let whole = |k: u64| Ball::new(k, 400);
        if rare {
            model.law = vec![whole(3) / whole(n), whole(n - 43) / whole(n), whole(40) / whole(n)];
        }
        model.exponents[1] = model.exponents[0].clone();
        let (law, exponents) = (&model.law, &model.exponents[0]);
        let mean = zip(law, exponents).fold(whole(0), |sum, (mass, c)| sum + mass.clone() * c);
        let truth = flat(Sums {
            joint: model
                .weights
                .iter()
                .map(|p| law.iter().map(|mass| mass.clone() * p).collect())
                .collect(),
            log_partition: whole(n) * &mean,
            squares: model.weights.iter().map(|p| p.clone() * p).collect(),
            log_given: zip(law, exponents)
                .map(|(mass, c)| (whole(n - 1) * &mean + c) * mass)
                .collect(),
        });
        assert_each_kernel_encloses(&model, &truth, rng, &format!("n = {n}"));
    }
}

#[test]
fn long_columns_do_not_overflow_a_lane() {
    let model = Model::random(&mut Rng::with_seed(2), (1, 5), 40, 3.0, 120, 0.0);
    let simd = Simd::up_to("ifma").unwrap();
    // A column meets up to 12341 rows.
    let long = model.sum(|planner| Plan { split: 3, ..planner.cheapest(simd) });
    assert_overlaps(&long, &model.sum(|planner| planner.cheapest(simd)), "long columns");
    assert!(long.iter().all(|sum| sum.radius().log2() < -117.0));
}

#[test]
fn carries_the_radii_of_its_input() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::random(rng, (3, 3), 12, 8.0, 100, 0.0);
        let truth = model.naive();
        let inputs = [&mut model.weights, &mut model.law, &mut model.exponents[1]];
        let input = &mut inputs.into_iter().nth(rng.usize(..3)).unwrap()[rng.usize(..3)];
        let error = Magnitude::power_of_two([-80, -30, -12, -2, 5][seed as usize % 5]);
        *input = (input.clone() + Ball::new(error.to_float(), 53)).widened(error);
        for (kernel, found) in by_each_kernel(&model, rng) {
            assert_overlaps(&found, &truth, &format!("seed {seed} by {kernel}"));
        }
    }
}

#[test]
fn does_not_depend_on_the_threads() {
    let model = Model::random(&mut Rng::with_seed(3), (3, 4), 20, 8.0, 100, 0.0);
    let simd = Simd::up_to("ifma").unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let balls = |planner: &Planner| Plan { jobs: 4, ..planner.balls() };
        let fixed = |planner: &Planner| Plan { jobs: 4, ..planner.fixed(simd, 6, SHELLS).unwrap() };
        pool.install(|| (model.sum(balls), model.sum(fixed)))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn stops_when_cancelled() {
    let model = Model::random(&mut Rng::with_seed(4), (6, 6), 300, 8.0, 100, 0.0);
    let monitor = Arc::new(Monitor::default());
    monitor.cancel();
    let error =
        sum(&model.problem(), Budget::start(f64::INFINITY, monitor).task(1.0)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}

#[test]
fn refuses_an_unknown_instruction_set() {
    let error = Simd::up_to("sse").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(error.message(), "GIBBSCHECK_SIMD is `sse`, but must be portable, avx2 or ifma");
}
