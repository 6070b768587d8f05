//! What a caller can force: the transform, its basis and its order.

use std::fmt;
use std::str::FromStr;

use super::sample::MOST_ORDER;
use crate::error::{Error, Result, suggestion};

/// How the limit is computed from the terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Transform {
    /// Every transform, with the name by which it is parsed and printed.
    pub const NAMES: [(Self, &'static str); 5] = [
        (Self::Auto, "auto"),
        (Self::Richardson, "richardson"),
        (Self::LeastSquares, "least-squares"),
        (Self::Levin, "levin"),
        (Self::Shanks, "shanks"),
    ];
}

impl Basis {
    /// Every basis, with the name by which it is parsed and printed.
    pub const NAMES: [(Self, &'static str); 8] = [
        (Self::Whole, "whole"),
        (Self::Even, "even"),
        (Self::Half, "half"),
        (Self::OddHalf, "odd-half"),
        (Self::Log, "log"),
        (Self::LogSquared, "log-squared"),
        (Self::Parity, "parity"),
        (Self::Exponent, "exponent"),
    ];
}

fn parse<T: Copy>(kind: &str, names: &[(T, &str)], text: &str) -> Result<T> {
    let found = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    found.map(|&(value, _)| value).ok_or_else(|| {
        let known: Vec<_> = names.iter().map(|&(_, name)| name).collect();
        let list = known.join(", ");
        Error::input(format!("the {kind} `{text}` is not one of {list}{}", suggestion(text, known)))
    })
}

fn name<T: PartialEq>(names: &[(T, &'static str)], value: &T) -> &'static str {
    names.iter().find(|(other, _)| other == value).map_or("", |&(_, name)| name)
}

impl FromStr for Transform {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse("method", &Self::NAMES, text)
    }
}

impl FromStr for Basis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse("basis", &Self::NAMES, text)
    }
}

impl fmt::Display for Transform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(name(&Self::NAMES, self))
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(name(&Self::NAMES, self))
    }
}
