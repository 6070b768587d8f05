//! A model with finitely many outcomes, as written, but for its hypotheses.

use super::weights::{normalised, weight};
use super::{Constants, Data, Finite, Name, Weights};
use crate::error::Result;
use crate::formula::Formula;
use crate::number::{Real, Scalar};

#[derive(Clone, Debug)]
pub enum Loss {
    Matrix(std::sync::Arc<Vec<Vec<Formula<Name>>>>),
    /// In w and z.
    Formula(Formula<Name>),
}

#[derive(Clone, Debug)]
pub enum Prior {
    Weights(Weights),
    /// In w, up to a factor.
    Formula(Formula<Name>),
}

#[derive(Clone, Debug)]
pub struct Discrete {
    /// Empty if the outcomes are known only as the columns of a matrix.
    pub outcomes: Vec<Formula<Name>>,
    pub loss: Loss,
    pub energy: Option<Loss>,
    pub prior: Prior,
    pub data: Data<Weights>,
}

/// The values of w. Empty if the hypotheses are known only as the rows of a matrix.
#[derive(Clone, Debug)]
pub struct Points<T> {
    pub values: Vec<T>,
    /// The length that each stands for, if they stand for an interval.
    pub lengths: Option<Vec<T>>,
}

impl Loss {
    /// Those that are more than a number.
    fn formulas(&self) -> Vec<&Formula<Name>> {
        match self {
            Self::Matrix(rows) => {
                rows.iter().flatten().filter(|x| x.as_number().is_none()).collect()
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
            .chain(&self.outcomes)
            .chain(self.data.lists().flat_map(Weights::formulas))
    }

    /// Checks that each list of weights sums to 1, or holds counts.
    pub fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        let prior = if let Prior::Weights(weights) = &self.prior { Some(weights) } else { None };
        prior.into_iter().chain(self.data.lists()).try_for_each(|list| list.validate(constants))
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
                let mass = |(w, point): (usize, &T)| {
                    let height = weight(constants.evaluate(density, &[point])?, density)?;
                    Ok(points.lengths.iter().fold(height, |height, lengths| height * &lengths[w]))
                };
                let masses = points.values.iter().enumerate().map(mass).collect::<Result<_>>()?;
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
        let outcomes: Vec<T> =
            self.outcomes.iter().map(|z| constants.evaluate(z, &[])).collect::<Result<_>>()?;
        let entry = |loss: &Loss, w: usize, z: usize| {
            let (formula, value) = match loss {
                Loss::Matrix(rows) => (&rows[w][z], constants.evaluate(&rows[w][z], &[])?),
                Loss::Formula(formula) => {
                    (formula, constants.evaluate(formula, &[&points.values[w], &outcomes[z]])?)
                }
            };
            match value.is_infinite() && value.is_negative() {
                true => Err(formula.place().error("a loss must not be -inf")),
                false => Ok(value),
            }
        };
        let [rows, columns] = &outline.labels;
        let matrix = |loss: &Loss| -> Result<Vec<Vec<T>>> {
            rows.iter().map(|&w| columns.iter().map(|&z| entry(loss, w, z)).collect()).collect()
        };
        let (loss, surrogate) =
            (matrix(&self.loss)?, self.energy.as_ref().map(matrix).transpose()?);
        Ok(Finite { loss, surrogate, ..outline })
    }

    pub fn instantiate<T: Scalar>(
        &self,
        constants: &Constants<T>,
        points: &Points<T>,
    ) -> Result<Finite<T>> {
        self.filled(self.outline(constants, points)?, constants, points)
    }
}
