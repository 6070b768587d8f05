//! The posterior of a type.

use std::collections::HashMap;

use super::Arithmetic;
use crate::error::Result;
use crate::method::compositions::{Counts, tabulate};
use crate::method::powers::Powers;
use crate::model::{Finite, no_posterior};
use crate::number::{Scalar, sum};

pub enum Posterior<'a, T> {
    /// The prior, and the powers of the factors with their places.
    Tempered { prior: &'a [T], powers: Powers<T>, places: Vec<Vec<u32>> },
    /// gamma = inf. It keeps the model unrounded, to decide ties exactly.
    Minimiser { model: &'a Finite<T>, exact: bool },
}

/// The values of exp(-gamma energy / n), up to a factor that depends on the outcome alone; and for
/// each outcome and hypothesis, the place of its value. A large loss has few that differ.
pub fn factors<T: Scalar>(model: &Finite<T>) -> (Vec<T>, Vec<Vec<u32>>) {
    let (zero, mut pairs, mut seen) = (T::zero(), Vec::<[&T; 2]>::new(), HashMap::new());
    let places = |z: usize| {
        let column =
            Vec::from_iter(model.energy().iter().map(|row| (&row[z], row[z].approximate())));
        let finite = column.iter().filter(|(x, _)| !x.is_infinite());
        let (least, near) =
            finite.min_by(|a, b| a.1.total_cmp(&b.1)).copied().unwrap_or((&zero, 0.0));
        let place = |(energy, own): (_, f64)| {
            let at = *seen.entry([near, own].map(f64::to_bits)).or_insert(pairs.len());
            if pairs.get(at) == Some(&[least, energy]) {
                return at as u32;
            }
            pairs.push([least, energy]);
            pairs.len() as u32 - 1
        };
        column.into_iter().map(place).collect()
    };
    let places = (0..model.outcomes()).map(places).collect();
    let rate = model.gamma.clone() / &model.n.value;
    let factor = |at: usize| ((pairs[at][0].clone() - pairs[at][1]) * &rate).exp();
    (tabulate(pairs.len(), 1000, factor), places)
}

impl<'a, T: Scalar> Posterior<'a, T> {
    /// `model` is `exact`, in the numbers of the arithmetic.
    pub fn new(model: &'a Finite<T>, exact: &'a Finite<T>, arithmetic: Arithmetic) -> Result<Self> {
        let n = model.n.count()?;
        Ok(match model.gamma.is_infinite() {
            true => Self::Minimiser { model: exact, exact: arithmetic != Arithmetic::Balls },
            false => {
                let (mut factors, places) = factors(model);
                if arithmetic == Arithmetic::Balls {
                    factors = factors.into_iter().map(T::rounded).collect();
                }
                Self::Tempered { prior: &model.prior, powers: Powers::new(factors, n), places }
            }
        })
    }

    pub fn of(&self, counts: &Counts) -> Result<Vec<T>> {
        match self {
            Self::Tempered { prior, powers, places } => {
                let mut weights = prior.to_vec();
                for &(z, t) in counts {
                    powers.multiply(&mut weights, places[z].iter().map(|&at| at as usize), t);
                }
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
    let counts: Vec<(usize, Option<T>)> =
        counts.iter().map(|&(z, t)| (z, (t > 1).then(|| T::whole(t)))).collect();
    let total = |row: &Vec<T>| {
        sum(counts.iter().map(|(z, t)| t.iter().fold(row[*z].clone(), |x, t| x * t)))
    };
    rows.iter().map(total).collect()
}
