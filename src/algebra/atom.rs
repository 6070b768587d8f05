//! What the polynomials are in.

use std::fmt;
use std::sync::Arc;

use super::{Graph, Side, text};
use crate::number::{Fraction, Indeterminate};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Gamma,
    Name(Arc<str>),
    Moment(Graph),
    /// The square root of this. No product holds it twice.
    Root(Arc<Fraction<Atom>>),
    /// Any other function, known by its formula.
    Call {
        formula: Arc<str>,
        is_nonnegative: bool,
        is_constant: bool,
    },
}

impl Indeterminate for Atom {
    const MOST_PRODUCTS: usize = 2_000_000;
}

impl Atom {
    pub fn named(name: &str) -> Self {
        if name == "gamma" { Self::Gamma } else { Self::Name(name.into()) }
    }

    /// Whether it is plainly never below zero.
    pub fn is_nonnegative(&self) -> bool {
        match self {
            Self::Gamma | Self::Root(_) => true,
            Self::Name(_) => false,
            Self::Moment(graph) => graph.is_square(),
            Self::Call { is_nonnegative, .. } => *is_nonnegative,
        }
    }

    /// Whether no name or moment is in it.
    pub(super) fn is_constant(&self) -> bool {
        match self {
            Self::Gamma | Self::Name(_) | Self::Moment(_) => false,
            Self::Root(square) => square.atoms().all(Self::is_constant),
            Self::Call { is_constant, .. } => *is_constant,
        }
    }

    /// Its graph, if that has a root on `side`.
    pub(super) fn rooted(&self, side: Side) -> Option<&Graph> {
        if let Self::Moment(graph) = self { graph.has_root(side).then_some(graph) } else { None }
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gamma => out.write_str("gamma"),
            Self::Name(formula) | Self::Call { formula, .. } => out.write_str(formula),
            Self::Moment(graph) => graph.fmt(out),
            Self::Root(square) => write!(out, "sqrt({})", text::of(square)),
        }
    }
}
