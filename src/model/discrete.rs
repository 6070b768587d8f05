//! A model with finitely many outcomes, as written, but for its hypotheses.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::weights::{at_points, normalised};
use super::{Constants, Data, Finite, Grid, Name, Weights};
use crate::error::Result;
use crate::formula::Formula;
use crate::number::{Real, Scalar, dot, products};

#[derive(Clone, Debug)]
pub enum Loss {
    Matrix(Arc<Vec<Vec<Formula<Name>>>>),
    /// In the names of a hypothesis, and then of an outcome.
    Formula(Formula<Name>),
}

#[derive(Clone, Debug)]
pub enum Prior {
    Weights(Weights),
    /// The density on an interval, up to a factor.
    Formula(Formula<Name>),
}

#[derive(Clone, Debug)]
pub struct Discrete {
    pub outcomes: Arc<Grid>,
    pub loss: Loss,
    pub energy: Option<Loss>,
    pub prior: Prior,
    pub data: Data<Weights>,
    /// The law under which the risks are taken, if it is not that of the samples.
    pub test: Option<Weights>,
}

/// The hypotheses. Empty if they are known only as the rows of a matrix.
#[derive(Clone, Debug)]
pub struct Points<T> {
    /// Each with a value for each name.
    pub values: Vec<Vec<T>>,
    /// The length that each stands for, if they stand for an interval.
    pub lengths: Option<Vec<T>>,
}

impl Loss {
    /// Those that are more than a number.
    fn formulas(&self) -> Vec<&Formula<Name>> {
        match self {
            Self::Matrix(rows) => {
                let mut seen = HashSet::new();
                let is_new =
                    |x: &&Formula<Name>| x.as_number().is_none() && seen.insert(x.address());
                rows.iter().flatten().filter(is_new).collect()
            }
            Self::Formula(formula) => vec![formula],
        }
    }
}

impl Discrete {
    /// Every formula in it that may be more than a number.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula<Name>> {
        let prior = match &self.prior {
            Prior::Weights(weights) => weights.formulas(),
            Prior::Formula(density) => std::slice::from_ref(density),
        };
        let losses = [&self.loss].into_iter().chain(&self.energy).flat_map(Loss::formulas);
        losses
            .chain(prior)
            .chain(self.outcomes.formulas())
            .chain(self.data.lists().chain(&self.test).flat_map(Weights::formulas))
    }

    /// Checks that each list of weights sums to 1, or holds counts.
    pub fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        let prior = if let Prior::Weights(weights) = &self.prior { Some(weights) } else { None };
        prior
            .into_iter()
            .chain(self.data.lists())
            .chain(&self.test)
            .try_for_each(|list| list.validate(constants))
    }

    /// The model's numbers, but for the loss.
    pub fn outline<T: Scalar>(
        &self,
        constants: &Constants<T>,
        points: &Points<T>,
    ) -> Result<Finite<T>> {
        let prior = match &self.prior {
            Prior::Weights(weights) => weights.law(constants)?,
            Prior::Formula(density) => {
                let heights = at_points(density, &points.values, constants)?;
                let masses = points
                    .lengths
                    .iter()
                    .fold(heights, |heights, lengths| products(&heights, lengths));
                normalised(masses, density.place())?
            }
        };
        let (hypotheses, prior) =
            prior.into_iter().enumerate().filter(|(_, x)| !x.is_zero()).unzip();
        let data = self.data.try_map(|weights| weights.law(constants))?;
        let (outcomes, data) = data.on_support(&constants.n);
        Ok(Finite {
            n: constants.n.clone(),
            gamma: constants.gamma().clone(),
            loss: Vec::new(),
            surrogate: None,
            test_risks: Vec::new(),
            prior,
            data,
            labels: [hypotheses, outcomes],
        })
    }

    /// The outline, with the loss and the energy on its hypotheses and outcomes.
    pub fn filled<T: Scalar>(
        &self,
        outline: Finite<T>,
        constants: &Constants<T>,
        points: &Points<T>,
    ) -> Result<Finite<T>> {
        let outcomes = self.outcomes.points(constants)?;
        // Equal entries of a matrix share their formula, and so its value.
        let mut known = HashMap::new();
        let mut entry = |loss: &Loss, w: usize, z: usize| {
            let (formula, value) = match loss {
                Loss::Matrix(rows) => {
                    let formula = &rows[w][z];
                    let evaluate = || constants.evaluate(formula, &[]);
                    let value = match formula.as_number() {
                        Some(_) => evaluate()?,
                        None => known.entry(formula.address()).or_insert_with(evaluate).clone()?,
                    };
                    (formula, value)
                }
                Loss::Formula(formula) => (
                    formula,
                    constants.evaluate(
                        formula,
                        &Vec::from_iter(points.values[w].iter().chain(&outcomes[z])),
                    )?,
                ),
            };
            match value.is_infinite() && value.is_negative() {
                true => Err(formula.place().error("a loss must not be -inf")),
                false => Ok(value),
            }
        };
        let [rows, columns] = &outline.labels;
        let mut matrix = |loss: &Loss| -> Result<Vec<Vec<T>>> {
            rows.iter().map(|&w| columns.iter().map(|&z| entry(loss, w, z)).collect()).collect()
        };
        let (loss, surrogate) =
            (matrix(&self.loss)?, self.energy.as_ref().map(&mut matrix).transpose()?);
        // The test law may give mass to an outcome that no sample has.
        let mut test_risks = Vec::new();
        if let Some(test) = &self.test {
            let (drawn, law): (Vec<usize>, Vec<T>) =
                test.law(constants)?.into_iter().enumerate().filter(|(_, x)| !x.is_zero()).unzip();
            for &w in rows {
                test_risks.push(dot(
                    &drawn.iter().map(|&z| entry(&self.loss, w, z)).collect::<Result<Vec<T>>>()?,
                    &law,
                ));
            }
        }
        Ok(Finite { loss, surrogate, test_risks, ..outline })
    }

    pub fn instantiate<T: Scalar>(
        &self,
        constants: &Constants<T>,
        points: &Points<T>,
    ) -> Result<Finite<T>> {
        self.filled(self.outline(constants, points)?, constants, points)
    }
}
