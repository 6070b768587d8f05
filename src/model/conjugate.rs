//! The two models with a conjugate prior, as written and in numbers.

use super::Constants;
use crate::error::Result;
use crate::formula::Expr;
use crate::number::{Function, Scalar};

/// The loss is |w - z|^2. The prior and the data are the same in each coordinate.
#[derive(Clone, Debug)]
pub struct Gaussian<T> {
    pub dimension: T,
    pub prior_mean: T,
    pub prior_variance: T,
    pub data_mean: T,
    pub data_variance: T,
}

/// W ~ Beta(a, b), and the samples are Bernoulli(W).
#[derive(Clone, Debug)]
pub struct BetaBernoulli<T> {
    pub a: T,
    pub b: T,
}

impl Gaussian<Expr> {
    pub fn instantiate<T: Scalar>(&self, constants: &Constants<T>) -> Result<Gaussian<T>> {
        let dimension = positive(&self.dimension, "the dimension", constants)?;
        // In a series a dimension that grows has no floor, and passes.
        if (dimension.clone() - dimension.apply(Function::Floor))
            .sign()
            .is_some_and(|sign| sign.is_ne())
        {
            return Err(self.dimension.place().error("the dimension must be a whole number"));
        }
        Ok(Gaussian {
            dimension,
            prior_mean: finite(&self.prior_mean, "a mean", constants)?,
            prior_variance: positive(&self.prior_variance, "a variance", constants)?,
            data_mean: finite(&self.data_mean, "a mean", constants)?,
            data_variance: positive(&self.data_variance, "a variance", constants)?,
        })
    }
}

impl BetaBernoulli<Expr> {
    pub fn instantiate<T: Scalar>(&self, constants: &Constants<T>) -> Result<BetaBernoulli<T>> {
        let shape = |formula| positive(formula, "a parameter of the Beta prior", constants);
        Ok(BetaBernoulli { a: shape(&self.a)?, b: shape(&self.b)? })
    }
}

pub fn finite<T: Scalar>(formula: &Expr, what: &str, constants: &Constants<T>) -> Result<T> {
    let value = constants.evaluate(formula, &[])?;
    if value.is_infinite() {
        Err(formula.place().error(format!("{what} must be finite")))
    } else {
        Ok(value)
    }
}

fn positive<T: Scalar>(formula: &Expr, what: &str, constants: &Constants<T>) -> Result<T> {
    let value = finite(formula, what, constants)?;
    match value.sign() {
        Some(sign) if sign.is_le() => {
            Err(formula.place().error(format!("{what} must be above zero")))
        }
        _ => Ok(value),
    }
}
