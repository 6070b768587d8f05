//! What can be measured of a model, and what the names in a formula about one mean.

mod description;
mod divergence;
mod needs;
mod quantities;
mod sample;
mod scope;
mod statistics;
mod symbol;
mod values;

pub use description::{
    Description, Masses, Nature, OnInterval, Recipe, Sampling, Statistic, Sum, Summed,
};
pub use divergence::entropy;
pub use needs::{Needs, Question};
pub use quantities::Quantity;
pub use sample::{OneSample, Samples, Summand};
pub use scope::{Answer, Answers, Instance};
pub use statistics::{Component, Statistics, Summary, Wanted, components};
pub use symbol::{Condition, Guard, OfSample, Over, Reduction, Symbol, Variant, axes, sample_part};
pub use values::{Atoms, Values};
