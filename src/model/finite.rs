//! A finite model at one n, in one number type.

use std::cmp::Ordering;

use super::{Data, Size, average};
use crate::error::{Error, Result};
use crate::number::{Scalar, dot, sum};

/// Hypotheses of zero prior weight, and outcomes that cannot occur, are left out.
#[derive(Clone, Debug)]
pub struct Finite<T> {
    pub n: Size<T>,
    pub gamma: T,
    /// `[w][z]`.
    pub loss: Vec<Vec<T>>,
    /// The energy, where it is not the loss.
    pub surrogate: Option<Vec<Vec<T>>>,
    pub prior: Vec<T>,
    pub data: Data<Vec<T>>,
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
        self.loss.len()
    }

    pub fn outcomes(&self) -> usize {
        self.loss[0].len()
    }

    pub fn energy(&self) -> &[Vec<T>] {
        self.surrogate.as_ref().unwrap_or(&self.loss)
    }

    /// Whether gamma, the loss and the energy are all finite.
    pub fn is_bounded(&self) -> bool {
        !self.loss.iter().chain(self.energy()).flatten().chain([&self.gamma]).any(T::is_infinite)
    }

    /// Whether W is certainly independent of the samples: gamma is 0, or the energy is a(w) + b(z).
    pub fn ignores_samples(&self) -> bool {
        let energy = self.energy();
        let is_sum = |row: &Vec<T>| {
            (1..row.len()).all(|z| {
                (row[z].clone() - &row[0] - &energy[0][z] + &energy[0][0]).sign()
                    == Some(Ordering::Equal)
            })
        };
        let is_finite = || !energy.iter().flatten().any(T::is_infinite);
        self.gamma.is_zero() || is_finite() && energy[1..].iter().all(is_sum)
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
            if self.gamma.is_infinite() && excess.sign().is_none() {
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
        let list = |xs: &Vec<T>| xs.iter().cloned().map(T::rounded).collect::<Vec<T>>();
        let matrix = |rows: &Vec<Vec<T>>| rows.iter().map(list).collect();
        Self {
            n: self.n.clone(),
            gamma: self.gamma.clone().rounded(),
            loss: matrix(&self.loss),
            surrogate: self.surrogate.as_ref().map(matrix),
            prior: list(&self.prior),
            data: self.data.rounded(),
            labels: self.labels.clone(),
        }
    }
}

/// The mean of each row under `law`.
pub fn means<T: Scalar>(rows: &[Vec<T>], law: &[T]) -> Vec<T> {
    rows.iter().map(|row| dot(row, law)).collect()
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
