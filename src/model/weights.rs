//! Probability weights as written, and the law that they give.

use super::Constants;
use crate::error::{Error, Place, Result};
use crate::formula::Expr;
use crate::number::{Function, Real, Scalar, sum};

#[derive(Clone, Debug)]
pub enum Weights {
    Uniform(usize),
    List(Vec<Expr>, Place),
}

/// How far from 1 the sum of weights that are not counts may be.
const SUM_TOLERANCE: f64 = 1.000_001e-9;

impl Weights {
    pub fn law<T: Scalar>(&self, constants: &Constants<T>) -> Result<Vec<T>> {
        let (formulas, place) = match self {
            Self::Uniform(length) => {
                return Ok(vec![
                    T::from_real(Real::exact((1, *length), constants.n.prec));
                    *length
                ]);
            }
            Self::List(formulas, place) => (formulas, place),
        };
        let weights: Vec<T> = formulas
            .iter()
            .map(|x| weight(constants.evaluate(x, &[])?, x))
            .collect::<Result<_>>()?;
        let total = sum(weights.iter().cloned()).approximate();
        let is_whole = |x: &T| (x.clone() - x.apply(Function::Floor)).is_zero();
        if (total - 1.0).abs() > SUM_TOLERANCE && !weights.iter().all(is_whole) {
            let total: f64 = format!("{total:.13e}").parse().unwrap_or(total);
            return Err(place.error(format!(
                "these weights sum to {total}; they must sum to 1, or be whole counts"
            )));
        }
        normalised(weights, place)
    }
}

/// Checks the value that `formula` gave to a weight.
pub fn weight<T: Scalar>(value: T, formula: &Expr) -> Result<T> {
    match value.sign() {
        None => {
            Err(Error::imprecise("cannot tell whether this weight is above zero")
                .at(formula.place()))
        }
        Some(sign) if sign.is_lt() => Err(formula.place().error("a weight must not be negative")),
        _ if value.is_infinite() => Err(formula.place().error("a weight must be finite")),
        _ => Ok(value),
    }
}

pub fn normalised<T: Scalar>(weights: Vec<T>, place: &Place) -> Result<Vec<T>> {
    let total = sum(weights.iter().cloned());
    if total.is_zero() {
        return Err(place.error("these weights sum to 0"));
    }
    Ok(weights.into_iter().map(|x| x / &total).collect())
}
