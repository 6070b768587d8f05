//! The posterior of a type.

use super::Arithmetic;
use crate::error::Result;
use crate::method::compositions::Counts;
use crate::method::powers::Powers;
use crate::model::{Finite, no_posterior};
use crate::number::{Scalar, sum};

pub enum Posterior<'a, T> {
    /// The prior, and for each outcome the powers of its factors exp(-gamma energy / n).
    Tempered { prior: &'a [T], factors: Vec<Powers<T>> },
    /// gamma = inf. It keeps the model unrounded, to decide ties exactly.
    Minimiser { model: &'a Finite<T>, exact: bool },
}

/// For each outcome z and hypothesis w, exp(-gamma energy / n), up to a factor that depends on z alone.
pub fn factors<T: Scalar>(model: &Finite<T>) -> impl Iterator<Item = Vec<T>> {
    let rate = model.gamma.clone() / &model.n.value;
    (0..model.outcomes()).map(move |z| {
        let column = || model.energy().iter().map(|row| &row[z]);
        let least = column()
            .filter(|x| !x.is_infinite())
            .min_by(|a, b| a.approximate().total_cmp(&b.approximate()));
        let least = least.cloned().unwrap_or_else(T::zero);
        column().map(|energy| ((least.clone() - energy) * &rate).exp()).collect()
    })
}

impl<'a, T: Scalar> Posterior<'a, T> {
    /// `model` is `exact`, in the numbers of the arithmetic.
    pub fn new(model: &'a Finite<T>, exact: &'a Finite<T>, arithmetic: Arithmetic) -> Result<Self> {
        let n = model.n.count()?;
        Ok(match model.gamma.is_infinite() {
            true => Self::Minimiser { model: exact, exact: arithmetic != Arithmetic::Balls },
            false => Self::Tempered {
                prior: &model.prior,
                factors: factors(model).map(|column| Powers::new(column, n)).collect(),
            },
        })
    }

    pub fn of(&self, counts: &Counts) -> Result<Vec<T>> {
        match self {
            Self::Tempered { prior, factors } => {
                let mut weights = prior.to_vec();
                counts.iter().for_each(|&(z, t)| factors[z].multiply(&mut weights, t));
                let partition = sum(weights.iter().cloned());
                if partition.is_zero() {
                    return Err(no_posterior());
                }
                let scale = T::one() / partition;
                Ok(weights.into_iter().map(|weight| weight * &scale).collect())
            }
            Self::Minimiser { model, exact } => {
                let law = model.gibbs_law(&totals(model.energy(), counts))?;
                Ok(if *exact { law } else { law.into_iter().map(T::rounded).collect() })
            }
        }
    }
}

/// For each row, the sum of its entries over the samples of a type.
pub fn totals<T: Scalar>(rows: &[Vec<T>], counts: &Counts) -> Vec<T> {
    let counts: Vec<(usize, T)> = counts.iter().map(|&(z, t)| (z, T::whole(t))).collect();
    rows.iter().map(|row| sum(counts.iter().map(|(z, t)| row[*z].clone() * t))).collect()
}
