//! What a name or a function can mean in a formula about a model.

use super::Quantity;
use crate::algebra::Graph;
use crate::formula::{Axis, Formula};
use crate::model::Name;
use crate::number::{Polynomial, Scalar};

#[derive(Debug)]
pub enum Symbol {
    Name(Name),
    Quantity(Quantity),
    /// Of its one argument.
    Reduction(Reduction, Axis),
    /// The mean under the product law of this formula, which binds the density ratio.
    FInformation(Formula<Name>),
    /// A product of connected moments, or zero.
    Moment(Polynomial<Graph>),
    /// Its second argument, provided that the first passes the test.
    Guarded(Guard),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Max,
    Mean,
    Variance,
}

/// A hypothesis on a model's numbers, which is tested at the n in question.
#[derive(Debug)]
pub struct Guard {
    pub condition: Condition,
    /// What to say if it fails.
    pub refusal: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Finite,
    Positive,
    NotNegative,
}

impl Symbol {
    pub fn as_quantity(&self) -> Option<Quantity> {
        if let Self::Quantity(quantity) = self { Some(*quantity) } else { None }
    }
}

impl Condition {
    /// `None` if that cannot be told.
    pub fn holds<T: Scalar>(self, x: &T) -> Option<bool> {
        match self {
            Self::Finite => Some(!x.is_infinite()),
            Self::Positive => x.sign().map(std::cmp::Ordering::is_gt),
            // A verdict on a model at the very edge of a hypothesis is still true of that model.
            Self::NotNegative => Some(!x.is_negative()),
        }
    }
}

impl Reduction {
    pub const ALL: [(&str, Self, Axis); 9] = [
        ("sum_w", Self::Sum, Axis::Hypothesis),
        ("sum_z", Self::Sum, Axis::Outcome),
        ("max_w", Self::Max, Axis::Hypothesis),
        ("max_z", Self::Max, Axis::Outcome),
        ("mean_w", Self::Mean, Axis::Hypothesis),
        ("mean_z", Self::Mean, Axis::Outcome),
        ("mean_i", Self::Mean, Axis::Position),
        ("var_w", Self::Variance, Axis::Hypothesis),
        ("var_z", Self::Variance, Axis::Outcome),
    ];

    /// The quantity that weighs the axis, if the reduction is a mean.
    pub fn law(self, axis: Axis) -> Option<Quantity> {
        match (self, axis) {
            (Self::Sum | Self::Max, _) => None,
            (Self::Mean | Self::Variance, Axis::Hypothesis) => Some(Quantity::LimitPosterior),
            (Self::Mean | Self::Variance, Axis::Outcome) => Some(Quantity::Data),
            (Self::Mean | Self::Variance, Axis::Position) => Some(Quantity::Share),
        }
    }
}

/// For each axis, whether the value of `formula` has it where the positions differ.
pub fn axes(formula: &Formula<Symbol>) -> [bool; 3] {
    let of = |quantity: Quantity| Axis::ALL.map(|axis| quantity.about().axes.contains(&axis));
    let union = |a: [bool; 3], b: [bool; 3]| [0, 1, 2].map(|axis| a[axis] || b[axis]);
    let mut inner = formula.children().iter().map(axes).fold([false; 3], union);
    match formula.as_symbol() {
        Some(Symbol::Quantity(quantity)) => of(*quantity),
        Some(Symbol::Reduction(reduction, axis)) => {
            let law = reduction.law(*axis).filter(|_| inner[*axis as usize]);
            inner = law.map(of).into_iter().fold(inner, union);
            inner[*axis as usize] = false;
            inner
        }
        Some(
            Symbol::Name(_) | Symbol::FInformation(_) | Symbol::Moment(_) | Symbol::Guarded(_),
        )
        | None => inner,
    }
}
