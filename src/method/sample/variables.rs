//! The variables of a sample whose means are the quantities.

use fastrand::Rng;
use pulp::Simd;

use super::kernel::{Batch, Kernel, Matrix, TINY_MASS};
use super::lanes::{LANES, Lanes, ROUNDING, each, extremes};
use super::run::Observer;
use super::tally::Tally;
use crate::error::Result;
use crate::number::dot;

/// p is the posterior, and q a law near its mean that was fixed beforehand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    /// The mean of the risk under p.
    Risk,
    /// The mean of the risk less the training risk, under p less that under q, whose own mean is 0. It is of this matrix.
    Gap(usize),
    /// D(p || q).
    FromReference,
    /// D(p || prior).
    FromPrior,
    /// p, for each hypothesis.
    Posterior,
    Squares,
    /// (p - q)(t/n - mu), for each hypothesis, position and outcome, with the counts and the law of that position. Its mean is the joint law less the product.
    Dependence,
}

pub struct Variables {
    pub wanted: Vec<Variable>,
    pub reference: Vec<f64>,
    log_reference: Vec<f64>,
    /// By position and outcome: mu, and 1/n.
    cells: Vec<[f64; 2]>,
    /// For each matrix.
    risks: Vec<Vec<f64>>,
    ranges: Vec<[f64; 2]>,
    errors: Vec<f64>,
}

/// With d a row less the mean of the rows under q, the variable is a mixture of the mean of d less one of its entries.
fn range_of_gap(matrix: &Matrix, reference: &[f64], law: &[f64]) -> [f64; 2] {
    let usual: Vec<f64> = (0..law.len())
        .map(|z| matrix.rows.iter().zip(reference).map(|(row, q)| row[z] * q).sum())
        .collect();
    extremes(matrix.rows.iter().flat_map(|row| {
        let excess: Vec<f64> = row.iter().zip(&usual).map(|(a, b)| a - b).collect();
        let mean = dot(&excess, law);
        extremes(excess).map(|end| mean - end)
    }))
}

impl Variables {
    /// `law` and `cells` come with the most that a mass errs by, and `reference` sums to 1 but for rounding.
    pub fn new(
        kernel: &Kernel,
        wanted: Vec<Variable>,
        reference: Vec<f64>,
        (law, law_error): (Vec<f64>, f64),
        (cells, cell_error): (Vec<[f64; 2]>, f64),
    ) -> Self {
        let ([m, k], log_reference) =
            (kernel.lengths(), Vec::from_iter(reference.iter().map(|q| q.ln())));
        let risks = kernel
            .matrices
            .iter()
            .map(|matrix| matrix.rows.iter().map(|row| dot(row, &law)).collect());
        let risks: Vec<Vec<f64>> = risks.collect();
        // That of a mean under p or q, over the size of what is averaged.
        let relative = kernel.error + (m + 8) as f64 * (ROUNDING + TINY_MASS);
        let of_risk = |matrix: &Matrix| {
            let largest = extremes(matrix.rows.iter().flatten().map(|x| x.abs()))[1];
            matrix.error + largest * (k as f64 * law_error + relative)
        };
        let divergence = |logs: &[f64]| {
            let most = -extremes(logs.iter().copied())[0];
            ([0.0, most], 4.0 * relative * (most + (m as f64).ln() + 200.0), 1)
        };
        let (mut ranges, mut errors) = (Vec::new(), Vec::new());
        for variable in &wanted {
            let ([least, greatest], error, count) = match *variable {
                Variable::Risk => {
                    (extremes(risks[0].iter().copied()), of_risk(&kernel.matrices[0]), 1)
                }
                Variable::Gap(at) => (
                    range_of_gap(&kernel.matrices[at], &reference, &law),
                    8.0 * of_risk(&kernel.matrices[at]),
                    1,
                ),
                Variable::FromReference => divergence(&log_reference),
                Variable::FromPrior => divergence(&kernel.log_prior),
                Variable::Posterior | Variable::Squares => ([0.0, 1.0], 3.0 * relative, m),
                Variable::Dependence => {
                    let error = 3.0 * relative + cell_error;
                    for (q, mu) in
                        reference.iter().flat_map(|q| cells.iter().map(move |[mu, _]| (q, mu)))
                    {
                        let [least, greatest] = extremes([
                            q * mu,
                            (q - 1.0) * mu,
                            q * (mu - 1.0),
                            (q - 1.0) * (mu - 1.0),
                        ]);
                        ranges.push([least - error, greatest + error]);
                        errors.push(error);
                    }
                    continue;
                }
            };
            ranges.extend(vec![[least - error, greatest + error]; count]);
            errors.extend(vec![error; count]);
        }
        Self { wanted, reference, log_reference, cells, risks, ranges, errors }
    }

    /// How many entries a variable has.
    pub fn length(&self, variable: Variable) -> usize {
        match variable {
            Variable::Risk | Variable::Gap(_) | Variable::FromReference | Variable::FromPrior => 1,
            Variable::Posterior | Variable::Squares => self.reference.len(),
            Variable::Dependence => self.reference.len() * self.cells.len(),
        }
    }

    /// Adds each entry of each variable, and its square.
    #[inline(always)]
    fn add(&self, kernel: &Kernel, batch: &Batch, sums: &mut [[Lanes; 2]]) {
        let (posterior, mut rest) = (&batch.posterior, sums);
        for &variable in &self.wanted {
            let (sums, mut x);
            ((sums, rest), x) = (rest.split_at_mut(self.length(variable)), [0.0; LANES]);
            match variable {
                Variable::Risk => {
                    for (p, risk) in posterior.iter().zip(&self.risks[0]) {
                        x = each(|lane| x[lane] + p[lane] * risk);
                    }
                    add_powers(&mut sums[0], &x);
                }
                Variable::Gap(at) => {
                    let (scale, gaps) =
                        (kernel.matrices[at].scale, self.risks[at].iter().zip(&batch.totals[at]));
                    for ((p, q), (risk, total)) in posterior.iter().zip(&self.reference).zip(gaps) {
                        x = each(|lane| x[lane] + (p[lane] - q) * (risk - total[lane] * scale));
                    }
                    add_powers(&mut sums[0], &x);
                }
                Variable::FromReference | Variable::FromPrior => {
                    let logs = if variable == Variable::FromPrior {
                        &kernel.log_prior
                    } else {
                        &self.log_reference
                    };
                    x = each(|lane| -batch.partition[lane].ln());
                    for ((p, exponent), log) in posterior.iter().zip(&batch.exponents).zip(logs) {
                        x = each(|lane| x[lane] + p[lane] * (exponent[lane] - log));
                    }
                    add_powers(&mut sums[0], &x);
                }
                Variable::Posterior | Variable::Squares => {
                    for (sum, p) in sums.iter_mut().zip(posterior) {
                        add_powers(
                            sum,
                            &if variable == Variable::Squares {
                                each(|lane| p[lane] * p[lane])
                            } else {
                                *p
                            },
                        );
                    }
                }
                Variable::Dependence => {
                    let counts = if batch.by_position.is_empty() {
                        &batch.counts
                    } else {
                        &batch.by_position
                    };
                    for ((sums, p), q) in
                        sums.chunks_mut(self.cells.len()).zip(posterior).zip(&self.reference)
                    {
                        for ((sum, count), [mu, scale]) in
                            sums.iter_mut().zip(counts).zip(&self.cells)
                        {
                            add_powers(
                                sum,
                                &each(|lane| (p[lane] - q) * (count[lane] * scale - mu)),
                            );
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_powers([sum, squares]: &mut [Lanes; 2], x: &Lanes) {
    *sum = each(|lane| sum[lane] + x[lane]);
    *squares = each(|lane| squares[lane] + x[lane] * x[lane]);
}

impl Observer for Variables {
    fn ranges(&self) -> &[[f64; 2]] {
        &self.ranges
    }

    fn seconds(&self) -> f64 {
        0.6e-9 * (self.ranges.len() + self.wanted.len() * self.reference.len()) as f64
    }

    #[inline(always)]
    fn observe<S: Simd>(
        &self,
        simd: S,
        kernel: &Kernel,
        rng: &mut Rng,
        batches: u64,
    ) -> Result<Vec<Tally>> {
        let (mut batch, mut sums) = (kernel.batch(), vec![[[0.0; LANES]; 2]; self.ranges.len()]);
        for _ in 0..batches {
            kernel.draw(simd, rng, &mut batch);
            self.add(kernel, &batch, &mut sums);
        }
        let count = (batches * LANES as u64) as f64;
        let tally = |(sums, error): (&[Lanes; 2], &f64)| Tally {
            count,
            values: sums.map(|lanes| lanes.iter().sum()),
            errors: [count * error, count * error * error],
        };
        Ok(sums.iter().zip(&self.errors).map(tally).collect())
    }
}
