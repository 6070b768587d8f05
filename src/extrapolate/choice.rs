//! What a caller can force: the transform, its basis and its order.

use derive_setters::Setters;
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::sample::MOST_ORDER;
use crate::error::{Error, Result};

/// How the limit is computed from the terms.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Transform {
    /// Whichever of the others has the smallest error.
    #[default]
    Auto,
    /// Interpolation through the last terms, in whole powers of 1/n unless a basis is given.
    Richardson,
    /// A weighted fit of the later terms.
    LeastSquares,
    /// Levin's transforms, which model the remainder by the differences of the terms.
    Levin,
    /// The Shanks transform, which models the remainder as a sum of geometric sequences.
    Shanks,
}

/// The functions of n in which the distance from the limit is expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Basis {
    /// 1/n, 1/n², 1/n³, …
    Whole,
    /// 1/n², 1/n⁴, 1/n⁶, …
    Even,
    /// 1/√n, 1/n, 1/n^(3/2), …
    Half,
    /// 1/√n, 1/n^(3/2), 1/n^(5/2), …
    OddHalf,
    /// Whole powers, each also times log n.
    Log,
    /// Whole powers, each also times log n and log² n.
    LogSquared,
    /// Whole powers, each also times (−1)^n.
    Parity,
    /// 1/n^a, 1/n^(a+1), …, with a fitted.
    Exponent,
}

/// What to force. The default leaves everything to be chosen from the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Choice {
    /// The transform.
    pub by: Transform,
    /// The basis, for Richardson's method and least squares.
    pub basis: Option<Basis>,
    /// The number of functions fitted besides the constant.
    pub order: Option<usize>,
}

impl Choice {
    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self { by: by @ (Transform::Levin | Transform::Shanks), basis: Some(_), .. } => Err(
                Error::input(format!("`{by}` takes no basis: it builds its own from the terms")),
            ),
            Self { order: Some(order), .. } if order > MOST_ORDER => {
                Err(Error::limit(format!("the order can be at most {MOST_ORDER}, not {order}")))
            }
            _ => Ok(()),
        }
    }
}
