//! Probability weights as written, and the law that they give.

use std::sync::Arc;

use num_traits::Zero;

use super::{Constants, Grid, Name};
use crate::error::{Error, Place, Result};
use crate::formula::Formula;
use crate::number::{Arithmetic, Function, Order, Real, Scalar, sum};

#[derive(Clone, Debug)]
pub enum Weights {
    Uniform(usize),
    List(Vec<Formula<Name>>, Place),
    /// In the names of a grid, up to a factor.
    Formula(Formula<Name>, Arc<Grid>),
}

/// How far from 1 the sum of weights that are not counts may be.
const SUM_TOLERANCE: f64 = 1.000_001e-9;

impl Weights {
    pub fn formulas(&self) -> &[Formula<Name>] {
        match self {
            Self::Uniform(_) => &[],
            Self::List(formulas, _) => formulas,
            Self::Formula(formula, _) => std::slice::from_ref(formula),
        }
    }

    fn values<T: Scalar>(&self, constants: &Constants<T>) -> Result<Vec<T>> {
        self.formulas().iter().map(|x| weight(constants.evaluate(x, &[])?, x)).collect()
    }

    /// Checks that they sum to 1, or are counts.
    pub fn validate(&self, constants: &Constants<Real>) -> Result<()> {
        let Self::List(_, place) = self else { return Ok(()) };
        let weights = self.values(constants)?;
        let total = sum(weights.iter().cloned()).approximate();
        // A count too long to be kept exact is taken on trust.
        let is_count =
            |x: &Real| (x.clone() - x.apply(Function::Floor)).is_zero() || x.log2_size() > 1e6;
        if (total - 1.0).abs() > SUM_TOLERANCE && !weights.iter().all(is_count) {
            let total: f64 = format!("{total:.13e}").parse().unwrap_or(total);
            let message =
                format!("these weights sum to {total}; they must sum to 1, or be whole counts");
            return Err(place.error(message));
        }
        normalised(weights, place).map(drop)
    }

    pub fn law<T: Scalar>(&self, constants: &Constants<T>) -> Result<Vec<T>> {
        match self {
            Self::Uniform(length) => {
                Ok(vec![T::from_real(Real::exact((1, *length), constants.n.prec)); *length])
            }
            Self::List(_, place) => normalised(self.values(constants)?, place),
            Self::Formula(formula, grid) => normalised(
                at_points(formula, &grid.points(constants)?, constants)?,
                formula.place(),
            ),
        }
    }
}

/// The weight that `formula` gives to each point.
pub fn at_points<T: Scalar>(
    formula: &Formula<Name>,
    points: &[Vec<T>],
    constants: &Constants<T>,
) -> Result<Vec<T>> {
    points
        .iter()
        .map(|point| weight(constants.evaluate(formula, &Vec::from_iter(point))?, formula))
        .collect()
}

/// Checks the value that `formula` gave to a weight.
fn weight<T: Scalar>(value: T, formula: &Formula<Name>) -> Result<T> {
    match value.sign() {
        None => Err(unsigned("this weight", formula)),
        Some(sign) if sign.is_lt() => Err(formula.place().error("a weight must not be negative")),
        Some(_) if value.is_infinite() => Err(formula.place().error("a weight must be finite")),
        Some(_) => Ok(value),
    }
}

pub fn unsigned(what: &str, formula: &Formula<Name>) -> Error {
    Error::imprecise(format!("cannot tell whether {what} is above zero")).at(formula.place())
}

pub fn normalised<T: Scalar>(weights: Vec<T>, place: &Place) -> Result<Vec<T>> {
    let total = sum(weights.iter().cloned());
    if total.is_zero() {
        return Err(place.error("these weights sum to 0"));
    }
    Ok(weights.into_iter().map(|x| x / &total).collect())
}
