//! A finite model at one n, in one number type.

use std::cmp::Ordering;

use super::{Data, SampleSize, average, means};
use crate::error::{Error, Result};
use crate::number::{Scalar, sum};

/// Hypotheses of zero prior weight, and outcomes that cannot occur, are left out.
#[derive(Clone, Debug)]
pub struct Finite<T> {
    pub n: SampleSize<T>,
    pub gamma: T,
    /// `[w][z]`.
    pub loss: Vec<Vec<T>>,
    /// The energy, where it is not the loss.
    pub surrogate: Option<Vec<Vec<T>>>,
    pub prior: Vec<T>,
    pub data: Data<Vec<T>>,
    /// The mean loss of each hypothesis under the test law; empty if there is no such law.
    pub test_risks: Vec<T>,
    /// The places in the model's file of the hypotheses and of the outcomes that are left.
    pub labels: [Vec<usize>; 2],
}

/// A Gibbs posterior as `limit[w] * exp(mean over the samples of exponents[w][z])`, up to a factor.
///
/// Each row of `exponents` has mean 0 under the law, and each column has mean 0 under `limit`.
pub struct Centred<T> {
    pub limit: Vec<T>,
    pub exponents: Vec<Vec<T>>,
}

impl<T: Scalar> Finite<T> {
    pub fn hypotheses(&self) -> usize {
        self.labels[0].len()
    }

    pub fn outcomes(&self) -> usize {
        self.labels[1].len()
    }

    /// The shape of an array over (w, z, i). It has no axis i if all positions have one law.
    pub fn shape(&self, positions: usize) -> [usize; 3] {
        [self.hypotheses(), self.outcomes(), if self.data.has_positions() { positions } else { 0 }]
    }

    /// The law of a sample at a position drawn uniformly.
    pub fn mean_law(&self) -> Result<Vec<T>> {
        self.data.mean_law(&self.n)
    }

    /// The mean loss of each hypothesis.
    pub fn risks(&self) -> Result<Vec<T>> {
        Ok(means(&self.loss, &self.mean_law()?))
    }

    pub fn energy(&self) -> &[Vec<T>] {
        self.surrogate.as_ref().unwrap_or(&self.loss)
    }

    /// About the greatest finite energy less the least.
    pub fn rough_range(&self) -> f64 {
        let energies = self.energy().iter().flatten().map(T::approximate).filter(|x| x.is_finite());
        let (least, most) = energies.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        most - least
    }

    /// Whether gamma, the loss and the energy are all finite.
    pub fn is_bounded(&self) -> bool {
        !self.loss.iter().chain(self.energy()).flatten().chain([&self.gamma]).any(T::is_infinite)
    }

    /// Whether W is certainly independent of the samples: gamma is 0, or the energy is a(w) + b(z).
    pub fn ignores_samples(&self) -> bool {
        let is_finite = || !self.energy().iter().flatten().any(T::is_infinite);
        self.gamma.is_zero() || self.interactions().all(|x| x.is_zero()) && is_finite()
    }

    /// The mixed differences of the energy, which are all zero if it is a(w) + b(z).
    pub fn interactions(&self) -> impl Iterator<Item = T> {
        let first = &self.energy()[0];
        self.energy()[1..].iter().flat_map(move |row| {
            (1..row.len()).map(move |z| row[z].clone() - &row[0] - &first[z] + &first[0])
        })
    }

    /// The law proportional to `prior * exp(-gamma * energies)`; at gamma = inf, the prior on the least.
    pub fn gibbs_law(&self, energies: &[T]) -> Result<Vec<T>> {
        if self.gamma.is_zero() {
            return Ok(self.prior.clone());
        }
        let mut least = &energies[0];
        for energy in &energies[1..] {
            if !energy.is_infinite() && (energy.clone() - least).sign() == Some(Ordering::Less) {
                least = energy;
            }
        }
        if least.is_infinite() {
            return Err(no_posterior());
        }
        let factor = |energy: &T| {
            let excess =
                if std::ptr::eq(energy, least) { T::zero() } else { energy.clone() - least };
            if self.gamma.is_infinite() && !excess.sign().is_some_and(Ordering::is_ge) {
                return Err(Error::imprecise(
                    "at gamma = inf, cannot tell whether two hypotheses tie; write the loss in fractions and their logarithms",
                ));
            }
            Ok((-excess * &self.gamma).exp())
        };
        let weights: Vec<T> = energies
            .iter()
            .zip(&self.prior)
            .map(|(e, prior)| Ok(factor(e)? * prior))
            .collect::<Result<_>>()?;
        let total = sum(weights.iter().cloned());
        Ok(weights.into_iter().map(|x| x / &total).collect())
    }

    /// The posterior of a sample whose empirical law is `law`.
    pub fn posterior_at(&self, law: &[T]) -> Result<Vec<T>> {
        self.gibbs_law(&means(self.energy(), law))
    }

    pub fn centred(&self, law: &[T]) -> Result<Centred<T>> {
        let risks = means(self.energy(), law);
        let limit = self.gibbs_law(&risks)?;
        let scale = -self.gamma.clone();
        let deviations =
            |(row, risk): (&Vec<T>, &T)| row.iter().map(|x| (x.clone() - risk) * &scale).collect();
        let mut exponents: Vec<Vec<T>> = self.energy().iter().zip(&risks).map(deviations).collect();
        let column_means = average(&limit, &exponents);
        for row in &mut exponents {
            row.iter_mut().zip(&column_means).for_each(|(x, mean)| *x -= mean);
        }
        Ok(Centred { limit, exponents })
    }

    /// The same model, in numbers that stay small.
    pub fn rounded(&self) -> Self {
        self.map(self.n.clone(), |x| x.clone().rounded())
    }

    /// The same model in another type, at the size `n`.
    pub fn map<U>(&self, n: SampleSize<U>, convert: impl Fn(&T) -> U) -> Finite<U> {
        let list = |xs: &Vec<T>| xs.iter().map(&convert).collect::<Vec<U>>();
        let matrix = |rows: &Vec<Vec<T>>| rows.iter().map(list).collect();
        Finite {
            n,
            gamma: convert(&self.gamma),
            loss: matrix(&self.loss),
            surrogate: self.surrogate.as_ref().map(matrix),
            prior: list(&self.prior),
            data: self.data.map(list),
            test_risks: list(&self.test_risks),
            labels: self.labels.clone(),
        }
    }

    /// gamma, and every entry of every table.
    pub fn numbers(&self) -> impl Iterator<Item = &T> {
        let tables = self.loss.iter().chain(self.surrogate.iter().flatten());
        tables
            .chain([&self.prior, &self.test_risks])
            .chain(self.data.lists())
            .flatten()
            .chain([&self.gamma])
    }
}

/// The least and the greatest entry.
pub fn range<T: Scalar>(rows: &[Vec<T>]) -> (T, T) {
    let extreme = |pick: fn(&T, &T) -> T| {
        rows.iter().flatten().fold(rows[0][0].clone(), |so_far, x| pick(&so_far, x))
    };
    (extreme(T::smaller), extreme(T::larger))
}

pub fn no_posterior() -> Error {
    Error::input(
        "there is no posterior: on a sample that can occur, every hypothesis has an infinite loss",
    )
}
