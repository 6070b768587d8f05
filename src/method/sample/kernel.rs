//! The training risks and the posteriors of a batch of samples, in doubles, with bounds on their errors.

use fastrand::Rng;
use pulp::Simd;
use rug::{Integer, Rational};

use super::lanes::{
    EXP_ERROR, LANES, LEAST_EXPONENT, Lanes, ROUNDING, ball, doubles, each, exp, extremes, larger,
};
use super::source::Source;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Finite;
use crate::number::{Arithmetic, Order, Real};

/// The hypotheses whose totals are summed at once: as many as there are registers for.
const BLOCK: usize = 6;
/// A posterior mass may be off by this, besides its relative error.
pub const TINY_MASS: f64 = 1e-65;

/// A loss or an energy, with 0 in place of each infinite entry.
pub struct Matrix {
    /// By block of hypotheses, and then by outcome. They are times `denominator`, if there is one.
    blocks: Vec<Vec<[f64; BLOCK]>>,
    pub rows: Vec<Vec<f64>>,
    /// For each hypothesis, the outcomes on which it is infinite.
    poles: Vec<Vec<usize>>,
    /// One that makes every entry and every total a whole double, so that ties are exact.
    denominator: Option<Integer>,
    /// A total times this is a training risk.
    pub scale: f64,
    /// The most that a mean of a row errs by, in doubles.
    pub error: f64,
}

impl Matrix {
    fn new<'a>(entries: &'a [Vec<Real>], size: usize) -> Self {
        let poles = |row: &Vec<Real>| (0..row.len()).filter(|&z| row[z].is_infinite()).collect();
        let poles: Vec<Vec<usize>> = entries.iter().map(poles).collect();
        let zero = Real::whole(0);
        let finite = |x: &'a Real| if x.is_infinite() { &zero } else { x };
        let (rows, errors): (Vec<Vec<f64>>, Vec<f64>) =
            entries.iter().map(|row| doubles(row.iter().map(finite))).unzip();
        let largest = extremes(rows.iter().flatten().map(|x| x.abs()))[1];
        let is_small =
            |denominator: &Integer| denominator.to_f64() * (largest + 1.0) * (size as f64) < 1e15;
        let denominator =
            entries.iter().flatten().map(finite).try_fold(Integer::from(1), |all, x| {
                Some(all.lcm(x.as_rational()?.denom())).filter(is_small)
            });
        let factor = denominator.as_ref().map(Integer::to_f64);
        let entry = |w: usize, z: usize| {
            rows.get(w).map_or(0.0, |row| factor.map_or(row[z], |factor| (row[z] * factor).round()))
        };
        let block = |first: usize| {
            (0..rows[0].len()).map(|z| std::array::from_fn(|at| entry(first + at, z))).collect()
        };
        Self {
            blocks: (0..rows.len()).step_by(BLOCK).map(block).collect(),
            error: extremes(errors)[1] + (rows[0].len() + 4) as f64 * ROUNDING * largest,
            scale: 1.0 / (factor.unwrap_or(1.0) * size as f64),
            denominator,
            rows,
            poles,
        }
    }

    pub fn has_poles(&self) -> bool {
        self.poles.iter().any(|own| !own.is_empty())
    }

    /// The training risk that a total stands for.
    pub fn risk(&self, total: f64, size: usize) -> Real {
        match &self.denominator {
            Some(denominator) => {
                Real::exact(Rational::from((total as i64, denominator.clone() * size)), 64)
            }
            None => ball(total * self.scale, self.error),
        }
    }

    #[inline(always)]
    fn add_up<S: Simd>(&self, simd: S, counts: &[Lanes], totals: &mut [Lanes]) {
        let (counts, words) = (S::as_simd_f64s(counts.as_flattened()).0, LANES / S::F64_LANES);
        let totals = S::as_mut_simd_f64s(totals.as_flattened_mut()).0;
        for (block, totals) in self.blocks.iter().zip(totals.chunks_mut(BLOCK * words)) {
            for first in (0..words).step_by(2) {
                let mut sums = [[simd.splat_f64s(0.0); 2]; BLOCK];
                for (entries, count) in block.iter().zip(counts.chunks_exact(words)) {
                    let (a, b) = (count[first], count[first + 1]);
                    for at in 0..BLOCK {
                        let entry = simd.splat_f64s(entries[at]);
                        sums[at][0] = simd.add_f64s(sums[at][0], simd.mul_f64s(entry, a));
                        sums[at][1] = simd.add_f64s(sums[at][1], simd.mul_f64s(entry, b));
                    }
                }
                for (total, sum) in totals.chunks_exact_mut(words).zip(sums) {
                    total[first..first + 2].copy_from_slice(&sum);
                }
            }
        }
    }
}

pub struct Kernel {
    pub size: usize,
    pub source: Source,
    /// The loss, and then the energy if that is another.
    pub matrices: Vec<Matrix>,
    pub log_prior: Vec<f64>,
    /// What a unit of a total of the energy takes off an exponent.
    rate: f64,
    /// The relative error of a posterior mass, and the absolute one of its logarithm.
    pub error: f64,
    /// How many positions have counts of their own; 0 if none do.
    positions: usize,
}

/// A sample in each lane.
pub struct Batch {
    pub counts: Vec<Lanes>,
    /// By position and outcome, if the kernel tells positions apart.
    pub by_position: Vec<Lanes>,
    /// For each matrix, by hypothesis.
    pub totals: Vec<Vec<Lanes>>,
    pub posterior: Vec<Lanes>,
    /// The posterior is their exponential over `partition`.
    pub exponents: Vec<Lanes>,
    pub partition: Lanes,
}

pub fn no_sampling(reason: &str) -> Error {
    Error::limit(format!("the sample method does not apply: {reason}"))
}

impl Kernel {
    pub fn new(model: &Finite<Real>) -> Result<Self> {
        let size = model.n.count().ok().filter(|size| *size <= limits::SAMPLED_N);
        let size =
            size.ok_or_else(|| no_sampling(&format!("n may be at most {}", limits::SAMPLED_N)))?;
        let matrices: Vec<Matrix> = [&model.loss]
            .into_iter()
            .chain(&model.surrogate)
            .map(|rows| Matrix::new(rows, size))
            .collect();
        if matrices.iter().any(|matrix| !(0.0..1e100).contains(&matrix.error)) {
            return Err(no_sampling("the loss is too large for doubles"));
        } else if matrices[matrices.len() - 1].poles.iter().all(|own| !own.is_empty()) {
            // A sample that leaves no posterior may be too rare to be drawn.
            return Err(no_sampling("it needs a hypothesis whose loss is never infinite"));
        }
        let (log_prior, prior_error) =
            doubles(&Vec::from_iter(model.prior.iter().map(Arithmetic::log)));
        let (energy, gamma) = (&matrices[matrices.len() - 1], model.gamma.approximate());
        // Only an exponent of this size or less counts: the hypothesis of least energy has one of log pi.
        let reach = 2.0 * (-extremes(log_prior.iter().copied())[0] - LEAST_EXPONENT);
        let rate_error =
            if model.gamma.is_infinite() { 0.0 } else { (-model.gamma.accurate_bits()).exp2() };
        let ties = if energy.denominator.is_some() { 0.0 } else { 2.0 * gamma * energy.error };
        let exponent_error = ties + prior_error + reach * (rate_error + 8.0 * ROUNDING) + EXP_ERROR;
        if !(0.0..1e-4).contains(&exponent_error) {
            return Err(no_sampling(
                "at so large a gamma, the loss must be fractions with a small common denominator",
            ));
        }
        Ok(Self {
            size,
            source: Source::new(&model.data, size),
            // Whole totals that differ at all are then far enough apart.
            rate: (gamma * energy.scale).min(if energy.denominator.is_some() {
                1e100
            } else {
                f64::MAX
            }),
            error: 2.01 * exponent_error + (model.hypotheses() + 8) as f64 * ROUNDING,
            matrices,
            log_prior,
            positions: 0,
        })
    }

    /// The same, with counts for each of so many positions.
    pub fn with_positions(self, positions: usize) -> Self {
        Self { positions, ..self }
    }

    /// The hypotheses and the outcomes.
    pub fn lengths(&self) -> [usize; 2] {
        [self.log_prior.len(), self.matrices[0].rows[0].len()]
    }

    /// Those of one draw. They are the same on every processor, as they decide the number of draws.
    pub fn seconds(&self) -> f64 {
        let [m, k] = self.lengths().map(|length| length as f64);
        self.source.seconds + m * (k * self.matrices.len() as f64 * 0.06e-9 + 2.5e-9) + 1e-8
    }

    pub fn batch(&self) -> Batch {
        let [by_hypothesis, counts] = self.lengths().map(|length| vec![[0.0; LANES]; length]);
        let totals = vec![by_hypothesis.clone(); self.matrices.len()];
        Batch {
            by_position: vec![[0.0; LANES]; self.positions * counts.len()],
            counts,
            totals,
            posterior: by_hypothesis.clone(),
            exponents: by_hypothesis,
            partition: [0.0; LANES],
        }
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, rng: &mut Rng, batch: &mut Batch) {
        let Batch { counts, by_position, totals, posterior, exponents, partition } = batch;
        counts.fill([0.0; LANES]);
        by_position.fill([0.0; LANES]);
        let outcomes = counts.len();
        let (target, stride) =
            if self.positions > 0 { (&mut *by_position, outcomes) } else { (&mut *counts, 0) };
        for lane in 0..LANES {
            self.source.draw(rng, target, lane, stride);
        }
        for (at, own) in by_position.iter().enumerate() {
            counts[at % outcomes] = each(|lane| counts[at % outcomes][lane] + own[lane]);
        }
        for (matrix, totals) in self.matrices.iter().zip(totals.iter_mut()) {
            matrix.add_up(simd, counts, totals);
        }
        let (mut least, mut greatest, mut sum) =
            ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES], [0.0; LANES]);
        let energies = totals[totals.len() - 1].iter().zip(&self.matrices[totals.len() - 1].poles);
        for (energy, (total, poles)) in exponents.iter_mut().zip(energies) {
            *energy = *total;
            for &z in poles {
                *energy =
                    each(|lane| if counts[z][lane] > 0.0 { f64::INFINITY } else { energy[lane] });
            }
            least =
                each(|lane| if energy[lane] < least[lane] { energy[lane] } else { least[lane] });
        }
        // An infinite energy gives -inf or NaN, and `larger` passes over either.
        for (exponent, log_prior) in exponents.iter_mut().zip(&self.log_prior) {
            *exponent = each(|lane| log_prior - self.rate * (exponent[lane] - least[lane]));
            greatest = each(|lane| larger(exponent[lane], greatest[lane]));
        }
        for (exponent, weight) in exponents.iter_mut().zip(posterior.iter_mut()) {
            *exponent = each(|lane| larger(exponent[lane] - greatest[lane], LEAST_EXPONENT));
            *weight = exp(exponent);
            sum = each(|lane| sum[lane] + weight[lane]);
        }
        let scale = each(|lane| 1.0 / sum[lane]);
        for weight in posterior {
            *weight = each(|lane| weight[lane] * scale[lane]);
        }
        *partition = sum;
    }
}
