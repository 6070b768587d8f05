//! The few statistics that a fast method returns, and what the quantities' formulas make of them.
//!
//! With p the limit posterior and u_w(s) the mean of the centred exponents over the sample,
//! log P(w|s) = log p_w + u_w(s) - log V(s), where log V(s) = D(p || P(.|s)) and E u_w = 0.

use std::cell::OnceCell;

use super::divergence::Closeness;
use super::{Needs, Recipe, Statistic, Summed, Values};
use crate::error::Result;
use crate::formula::Array;
use crate::model::{Centred, Data, Finite};
use crate::number::{Scalar, dot, sum};

/// Data that the fast methods take whole, with their weight in the mixture of all.
pub struct Component<T> {
    pub weight: T,
    pub data: Data<Vec<T>>,
    /// That of a sample at a position drawn uniformly.
    pub law: Vec<T>,
    pub centred: Centred<T>,
}

pub fn components<T: Scalar>(model: &Finite<T>) -> Result<Vec<Component<T>>> {
    let component = |(weight, data): (T, Data<Vec<T>>)| {
        let law = data.mean_law(&model.n)?;
        Ok(Component { weight, centred: model.centred(&law)?, law, data })
    };
    model.data.components(&model.n).into_iter().map(component).collect()
}

/// Each list is empty where [`Wanted`] leaves it out.
pub struct Statistics<T> {
    /// E u_W(S), which is the symmetrised KL information.
    pub iskl: T,
    /// E log V.
    pub mean_log_partition: T,
    pub marginal: Vec<T>,
    /// The law of (W, Z_i), by hypothesis, position and outcome.
    pub joint: Vec<T>,
    /// E[P(w|S)^2].
    pub squares: Vec<T>,
    /// E[log V; Z_i = z], by position and outcome.
    pub log_partition_given: Vec<T>,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub joint: bool,
    pub squares: bool,
    pub log_partition_given: bool,
}

impl Wanted {
    pub fn new<T>(needs: &Needs, model: &Finite<T>) -> Self {
        Self {
            joint: needs.uses(Statistic::Joint)
                || model.surrogate.is_some() && needs.uses(Statistic::MeanLoss),
            squares: needs.uses(Statistic::Squares),
            log_partition_given: needs.uses(Statistic::LogPartitionGiven),
        }
    }
}

/// The statistics of a whole model.
pub struct Summary<'a, T> {
    pub model: &'a Finite<T>,
    /// Empty if the method has no use for centred components.
    pub parts: &'a [(Component<T>, Statistics<T>)],
    pub marginal: Vec<T>,
    /// By hypothesis, position and outcome.
    pub joint: Vec<T>,
    pub squares: Vec<T>,
    pub iskl: T,
    /// Filled in by a method that has the mutual and the lautum information at first hand.
    pub informations: OnceCell<[T; 2]>,
    /// Likewise for `gen`.
    pub generalisation: Option<T>,
}

impl<'a, T: Scalar> Summary<'a, T> {
    pub fn of_parts(model: &'a Finite<T>, parts: &'a [(Component<T>, Statistics<T>)]) -> Self {
        let mixed = |list: fn(&Statistics<T>) -> &Vec<T>| -> Vec<T> {
            let entry = |at: usize| {
                sum(parts.iter().map(|(part, own)| list(own)[at].clone() * &part.weight))
            };
            (0..list(&parts[0].1).len()).map(entry).collect()
        };
        let marginal = mixed(|own| &own.marginal);
        // The mean of log P(w|s) under the joint law less that under the product, part by part.
        let iskl = |(part, own): &(Component<T>, Statistics<T>)| {
            let masses = own.marginal.iter().zip(&marginal).zip(&part.centred.limit);
            let shifts = masses
                .filter(|_| parts.len() > 1)
                .map(|((own, all), p)| (own.clone() - all) * p.log());
            (sum(shifts) + &own.iskl) * &part.weight
        };
        Self {
            iskl: sum(parts.iter().map(iskl)),
            joint: mixed(|own| &own.joint),
            squares: mixed(|own| &own.squares),
            model,
            parts,
            marginal,
            informations: OnceCell::new(),
            generalisation: None,
        }
    }

    /// Every summed quantity that is needed. Each must have a fast formula.
    pub fn values(&self, needs: &Needs) -> Result<Values<T>> {
        let mut values = Values::default();
        for quantity in needs.quantities() {
            if let Recipe::Summed(Summed { fast: Some(fast), .. }) = quantity.describe().recipe {
                values.set(quantity, (fast.formula)(self)?);
            }
        }
        Ok(values)
    }

    fn informations(&self) -> &[T; 2] {
        self.informations.get_or_init(|| {
            let closeness = Closeness::of(self.model);
            let lautum = sum(self.parts.iter().map(|(part, own)| {
                (closeness.divergence(&self.marginal, &part.centred.limit)
                    + &own.mean_log_partition)
                    * &part.weight
            }));
            [self.iskl.clone() - &lautum, lautum]
        })
    }

    pub fn mi(&self) -> T {
        self.informations()[0].clone()
    }

    pub fn lautum(&self) -> T {
        self.informations()[1].clone()
    }

    pub fn joint(&self) -> Array<T> {
        let outcomes = self.model.outcomes();
        let positions = self.joint.len() / (self.model.hypotheses() * outcomes);
        let mass = |[w, z, i]: [usize; 3]| self.joint[(w * positions + i) * outcomes + z].clone();
        Array::from_fn(self.model.shape(positions), mass)
    }

    pub fn population_risk(&self) -> Result<T> {
        Ok(dot(&self.marginal, &self.model.risks()?))
    }

    pub fn generalisation(&self) -> Result<T> {
        let model = self.model;
        if let Some(known) = &self.generalisation {
            return Ok(known.clone());
        }
        if model.surrogate.is_none() {
            return Ok(self.iskl.clone() / &model.gamma);
        }
        let (joint, shares) = (self.joint(), model.data.positions(&model.n)?.shares);
        let losses =
            joint.entries().map(|([w, z, i], mass)| mass.clone() * &model.loss[w][z] * &shares[i]);
        Ok(Closeness::of(model).small(self.population_risk()? - sum(losses)))
    }
}
