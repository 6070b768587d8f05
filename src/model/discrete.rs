//! A model with finitely many outcomes, as written.

use super::weights::{Weights, normalised, weight};
use super::{Constants, Data, Finite};
use crate::error::Result;
use crate::formula::Expr;
use crate::number::{Real, Scalar};

#[derive(Clone, Debug)]
pub enum Hypotheses {
    /// Known only as the rows of a matrix.
    Rows(usize),
    Points(Vec<Expr>),
    Interval {
        from: Expr,
        to: Expr,
    },
}

#[derive(Clone, Debug)]
pub enum Loss {
    Matrix(Vec<Vec<Expr>>),
    /// In w and z.
    Formula(Expr),
}

#[derive(Clone, Debug)]
pub enum Prior {
    Weights(Weights),
    /// In w, up to a factor.
    Formula(Expr),
}

#[derive(Clone, Debug)]
pub struct Discrete {
    pub hypotheses: Hypotheses,
    /// Empty if the outcomes are known only as the columns of a matrix.
    pub outcomes: Vec<Expr>,
    pub loss: Loss,
    pub energy: Option<Loss>,
    pub prior: Prior,
    pub data: Data<Weights>,
}

/// Points that stand for an interval of hypotheses, and the length that each stands for.
pub struct Quadrature<T> {
    pub nodes: Vec<T>,
    pub lengths: Vec<T>,
}

impl Discrete {
    pub fn is_interval(&self) -> bool {
        matches!(self.hypotheses, Hypotheses::Interval { .. })
    }

    /// The model's numbers. An interval of hypotheses needs `quadrature`.
    pub fn instantiate<T: Scalar>(
        &self,
        constants: &Constants<T>,
        quadrature: Option<&Quadrature<T>>,
    ) -> Result<Finite<T>> {
        let values = |formulas: &[Expr]| {
            formulas.iter().map(|x| constants.evaluate(x, &[])).collect::<Result<Vec<T>>>()
        };
        // A factor that brings the rule to the working precision.
        let unit = T::from_real(Real::exact(1, constants.n.prec));
        let points = match (&self.hypotheses, quadrature) {
            (Hypotheses::Points(points), _) => values(points)?,
            (_, Some(quadrature)) => {
                quadrature.nodes.iter().map(|node| unit.clone() * node).collect()
            }
            _ => Vec::new(),
        };
        let prior = match &self.prior {
            Prior::Weights(weights) => weights.law(constants)?,
            Prior::Formula(density) => {
                let mass = |(w, point): (usize, &T)| {
                    let height = weight(constants.evaluate(density, &[("w", point)])?, density)?;
                    Ok(height
                        * quadrature.map_or_else(T::one, |rule| unit.clone() * &rule.lengths[w]))
                };
                normalised(
                    points.iter().enumerate().map(mass).collect::<Result<_>>()?,
                    density.place(),
                )?
            }
        };
        let (hypotheses, prior): (Vec<usize>, Vec<T>) =
            prior.into_iter().enumerate().filter(|(_, x)| !x.is_zero()).unzip();
        let (outcomes, data) =
            self.data.try_map(|weights| weights.law(constants))?.on_support(&constants.n);

        let outcome_values = values(&self.outcomes)?;
        let entry = |loss: &Loss, w: usize, z: usize| {
            let (formula, bound) = match loss {
                Loss::Matrix(rows) => (&rows[w][z], vec![]),
                Loss::Formula(formula) => {
                    (formula, vec![("w", &points[w]), ("z", &outcome_values[z])])
                }
            };
            match constants.evaluate(formula, &bound)? {
                value if value.is_infinite() && value.approximate() < 0.0 => {
                    Err(formula.place().error("a loss must not be -inf"))
                }
                value => Ok(value),
            }
        };
        let matrix = |loss: &Loss| -> Result<Vec<Vec<T>>> {
            hypotheses
                .iter()
                .map(|&w| outcomes.iter().map(|&z| entry(loss, w, z)).collect())
                .collect()
        };
        Ok(Finite {
            n: constants.n.clone(),
            gamma: constants.gamma().clone(),
            loss: matrix(&self.loss)?,
            surrogate: self.energy.as_ref().map(matrix).transpose()?,
            prior,
            data,
            labels: [hypotheses, outcomes],
        })
    }
}
