//! The numbers of a model: as formulas, and instantiated for one n and one number type.

mod chain;
mod constants;
mod data;
mod discrete;
mod finite;
mod grid;
mod matrix;
mod merge;
mod mixing;
mod parameters;
mod size;
mod weights;

pub use chain::{Chain, Class};
pub use constants::Constants;
pub use data::{Data, DataKind, Positions};
pub use discrete::{Discrete, Loss, Points, Prior};
pub use finite::{Centred, Finite, no_posterior, range};
pub use grid::{Coordinate, Grid};
pub use matrix::{average, means, times_block_power};
pub use parameters::{Name, Names, Parameters};
pub use size::{Extent, Large, Onward, SampleSize};
pub use weights::Weights;
