//! The law of a sample's type, for each kind of data.

use std::collections::BTreeMap;

use crate::budget::Task;
use crate::error::Result;
use crate::method::compositions::{Counts, with_more};
use crate::method::powers::poisson_terms;
use crate::model::{Chain, Data};
use crate::number::{Scalar, add_all, sum};

pub enum TypeLaw<T> {
    /// For each i.i.d. component, its weight times n!, and `mu_z^t / t!` by z and t.
    Exchangeable { n: usize, components: Vec<(T, Vec<Vec<T>>)> },
    /// For each type that can occur, P(t) and then P(t, Z_i = z) by position and outcome.
    Tabulated { outcomes: usize, table: BTreeMap<Vec<(usize, usize)>, Vec<T>> },
}

/// P(t, Z_i = z).
pub struct SamplePart<T> {
    pub position: usize,
    pub outcome: usize,
    pub probability: T,
}

impl<T: Scalar> TypeLaw<T> {
    /// The law for `n` samples, which can also tell the outcome at each of the first `positions`.
    pub fn new(data: &Data<Vec<T>>, n: usize, positions: usize, task: Task) -> Result<Self> {
        match data {
            Data::Independent(laws) if laws.len() == 1 => {
                Ok(Self::exchangeable(&[T::one()], laws, n))
            }
            Data::Mixture { weights, laws } => Ok(Self::exchangeable(weights, laws, n)),
            Data::Independent(laws) => {
                Self::tabulated(n, positions, false, task, |i, _| &laws[i % laws.len()])
            }
            Data::Markov(Chain { start, transition }) => {
                Self::tabulated(n, positions, true, task, |i, last| {
                    if i == 0 { start } else { &transition[last] }
                })
            }
        }
    }

    pub fn exchangeable(weights: &[T], laws: &[Vec<T>], n: usize) -> Self {
        let one = T::one().rounded_as(&sum(laws[0].iter().cloned()));
        let factorial = (1..=n).fold(one, |product, k| product * T::whole(k));
        let component = |(weight, law): (&T, &Vec<T>)| {
            (factorial.clone() * weight, law.iter().map(|mu| poisson_terms(mu, n)).collect())
        };
        Self::Exchangeable { n, components: weights.iter().zip(laws).map(component).collect() }
    }

    /// Draws the samples one at a time, keeping the counts so far and, if it matters, the last outcome.
    fn tabulated<'a>(
        n: usize,
        positions: usize,
        remembers: bool,
        task: Task,
        law: impl Fn(usize, usize) -> &'a Vec<T>,
    ) -> Result<Self> {
        let outcomes = law(0, 0).len();
        let mut states = BTreeMap::from([((Vec::new(), 0), vec![T::one()])]);
        for i in 0..n {
            let width = 1 + positions.min(i + 1) * outcomes;
            let share = 1.0 / (n * states.len()) as f64;
            let mut next = BTreeMap::new();
            for ((counts, last), masses) in states {
                for (z, step) in law(i, last).iter().enumerate().filter(|(_, step)| !step.is_zero())
                {
                    let key = (with_more(&counts, z, 1), if remembers { z } else { 0 });
                    let target: &mut Vec<T> =
                        next.entry(key).or_insert_with(|| vec![T::zero(); width]);
                    target
                        .iter_mut()
                        .zip(&masses)
                        .for_each(|(total, mass)| total.add_product(mass, step));
                    if i < positions {
                        target[1 + i * outcomes + z].add_product(&masses[0], step);
                    }
                }
                task.advance(share)?;
            }
            states = next;
        }
        let mut table: BTreeMap<_, Vec<T>> = BTreeMap::new();
        for ((counts, _), masses) in states {
            table.entry(counts).and_modify(|totals| add_all(totals, &masses)).or_insert(masses);
        }
        Ok(Self::Tabulated { outcomes, table })
    }

    /// P(t), or `None` if the type cannot occur.
    pub fn probability(&self, counts: &Counts) -> Option<T> {
        let probability = match self {
            Self::Exchangeable { components, .. } => {
                sum((0..components.len()).filter_map(|component| self.under(component, counts)))
            }
            Self::Tabulated { table, .. } => table.get(counts)?[0].clone(),
        };
        (!probability.is_zero()).then_some(probability)
    }

    /// The part of P(t) that is from one i.i.d. component.
    pub fn under(&self, component: usize, counts: &Counts) -> Option<T> {
        let Self::Exchangeable { components, .. } = self else { return None };
        let (weight, terms) = &components[component];
        Some(counts.iter().fold(weight.clone(), |product, &(z, t)| product * &terms[z][t]))
    }

    /// The parts of a type that can occur, and has this probability, by the outcome of one sample.
    pub fn by_sample(&self, counts: &Counts, probability: &T) -> Vec<SamplePart<T>> {
        match self {
            Self::Exchangeable { n, .. } => {
                let each = probability.clone() / T::whole(*n);
                counts
                    .iter()
                    .map(|&(outcome, t)| SamplePart {
                        position: 0,
                        outcome,
                        probability: T::whole(t) * &each,
                    })
                    .collect()
            }
            Self::Tabulated { outcomes, table } => {
                let masses =
                    table[counts][1..].iter().enumerate().filter(|(_, mass)| !mass.is_zero());
                masses
                    .map(|(at, mass)| SamplePart {
                        position: at / outcomes,
                        outcome: at % outcomes,
                        probability: mass.clone(),
                    })
                    .collect()
            }
        }
    }
}
