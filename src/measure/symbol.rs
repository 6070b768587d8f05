//! What a name or a function can mean in a formula about a model.

use strum::{EnumString, VariantNames};

use super::Quantity;
use crate::algebra::Graph;
use crate::error::{Error, Result};
use crate::formula::{Axis, Formula};
use crate::model::Name;
use crate::number::{Polynomial, Scalar};

#[derive(Debug)]
pub enum Symbol {
    Name(Name),
    /// If the prelude defines it, that formula is its argument.
    Quantity(Quantity),
    /// Of its one argument.
    Reduction(Reduction, Axis),
    /// It has the axis s.
    Sample(OfSample),
    /// It reduces the axis s of its first argument.
    OverSamples(Over),
    /// The information of W and as many samples as its argument says.
    Subset,
    /// Its argument, on another model.
    Variant(Variant),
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
    MarginalMean,
    /// It brings in the axis s.
    PosteriorMean,
}

/// What depends on the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum OfSample {
    TrainRisk,
    /// The share of each outcome in it.
    TrainLaw,
    Posterior,
    LogPartition,
    /// The posterior over the marginal; 1 for a hypothesis that is never drawn.
    DensityRatio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
pub enum Over {
    #[strum(serialize = "mean_s")]
    Mean,
    #[strum(serialize = "max_s")]
    Max,
    /// Under the joint law, at the level of its second argument. It reduces the axis w too.
    #[strum(serialize = "quantile")]
    Quantile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Variant {
    /// At gamma = inf.
    Erm,
    /// With i.i.d. samples from each law of a mixture, and then the mean under its weights.
    MeanMixture,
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
    pub fn visits_samples(&self) -> bool {
        matches!(self, Self::OverSamples(_) | Self::Subset)
    }

    pub fn as_quantity(&self) -> Option<Quantity> {
        if let Self::Quantity(quantity) = self { Some(*quantity) } else { None }
    }
}

impl Guard {
    pub fn check<T: Scalar>(&self, x: &T) -> Result<()> {
        match self.condition.holds(x) {
            Some(true) => Ok(()),
            Some(false) => Err(Error::not_applicable(&self.refusal)),
            None => Err(Error::imprecise(format!("{}, which cannot be told here", self.refusal))),
        }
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
    pub const ALL: [(&str, Self, Axis); 11] = [
        ("sum_w", Self::Sum, Axis::Hypothesis),
        ("sum_z", Self::Sum, Axis::Outcome),
        ("max_w", Self::Max, Axis::Hypothesis),
        ("max_z", Self::Max, Axis::Outcome),
        ("mean_w", Self::Mean, Axis::Hypothesis),
        ("mean_z", Self::Mean, Axis::Outcome),
        ("mean_i", Self::Mean, Axis::Position),
        ("mean_marginal", Self::MarginalMean, Axis::Hypothesis),
        ("mean_post", Self::PosteriorMean, Axis::Hypothesis),
        ("var_w", Self::Variance, Axis::Hypothesis),
        ("var_z", Self::Variance, Axis::Outcome),
    ];

    /// The quantity that weighs the axis, if the reduction is a mean under one.
    pub fn law(self, axis: Axis) -> Option<Quantity> {
        match (self, axis) {
            (Self::Sum | Self::Max | Self::PosteriorMean, _) => None,
            (Self::MarginalMean, _) => Some(Quantity::Marginal),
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
        Some(Symbol::Sample(OfSample::TrainLaw)) => [false, true, false],
        Some(Symbol::Sample(OfSample::LogPartition) | Symbol::OverSamples(Over::Quantile)) => {
            [false; 3]
        }
        Some(Symbol::Sample(_)) => [true, false, false],
        Some(
            Symbol::Name(_)
            | Symbol::OverSamples(_)
            | Symbol::Subset
            | Symbol::Variant(_)
            | Symbol::Moment(_)
            | Symbol::Guarded(_),
        )
        | None => inner,
    }
}

/// The part that gives `formula` the axis s, if it has that.
pub fn sample_part(formula: &Formula<Symbol>) -> Option<&Formula<Symbol>> {
    let inner = || formula.children().iter().find_map(sample_part);
    match formula.as_symbol() {
        Some(Symbol::Sample(_)) => Some(formula),
        Some(Symbol::Reduction(Reduction::PosteriorMean, _)) => {
            inner().or(axes(&formula.children()[0])[Axis::Hypothesis as usize].then_some(formula))
        }
        Some(Symbol::OverSamples(_)) => None,
        Some(_) | None => inner(),
    }
}
