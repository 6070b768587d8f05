//! The methods that sum over the samples of a finite model at one n, and the choice among them.

mod compositions;
pub mod definition;
mod independence;
mod lattice;
pub mod moments;
mod planner;
mod powers;
mod problem;
pub mod replica;
pub mod sample;
mod sketch;
mod tilted;

use serde::{Deserialize, Serialize};

use crate::budget::Task;
use crate::error::Result;
use crate::measure::{Needs, Values};
use crate::model::Finite;
use crate::number::Real;
pub use independence::independent_values;
pub use lattice::validate_simd;
pub use planner::{Candidate, least_seconds, plans};
pub use problem::{Problem, Shape};

/// How values at a finite n are computed.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The cheapest that can reach the digits.
    #[default]
    Auto,
    /// Each measure from its own definition, summed over every type.
    Definition,
    /// A fast sum over the types that are not negligible.
    Lattice,
    /// An expansion in moments of the partition function, whose cost does not grow with n.
    Replica,
    /// A sum over the rare types on which a worse hypothesis is drawn, for exponentially small values.
    Tilted,
    /// An expansion in moments of the loss, whose cost is polynomial in the size of the model.
    Moments,
    /// An estimate from random samples, whose radius holds but for a chance of 1e-6.
    Sample,
}

impl Method {
    fn summation(self) -> Option<&'static dyn Summation> {
        match self {
            Self::Auto | Self::Sample => None,
            Self::Definition => Some(&definition::Definition),
            Self::Lattice => Some(&lattice::Lattice),
            Self::Replica => Some(&replica::Replica),
            Self::Tilted => Some(&tilted::Tilted),
            Self::Moments => Some(&moments::Moments),
        }
    }
}

/// What a method has to say for itself.
trait Summation: Sync {
    /// Whether it takes identities of the Gibbs algorithm for granted.
    fn assumes_identities(&self) -> bool;

    /// Why it does not apply, if it does not.
    fn obstacle(&self, problem: &Problem) -> Result<Option<&'static str>>;

    /// The fewest seconds that it could take on any model of this shape.
    fn least_seconds(&self, shape: &Shape, needs: &Needs) -> f64;

    /// For a problem with no obstacle, whose results are 2^-`smallness` of their usual size.
    fn plan(&self, problem: &Problem, smallness: f64) -> Result<Plan>;
}

pub struct Plan {
    /// On one thread; infinite if it is out of reach.
    pub seconds: f64,
    /// The working precision.
    pub prec: u32,
    /// By how many bits it is expected to miss the accuracy.
    pub shortfall: f64,
    pub run: Box<Run>,
}

/// The summed quantities of a model at the plan's precision, and why they are less accurate than
/// planned, if they are.
type Run = dyn Fn(&Finite<Real>, &Needs, Task) -> Result<Sums>;

type Sums = (Values<Real>, Option<&'static str>);
