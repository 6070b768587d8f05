//! Certified information measures of the Gibbs learning algorithm.

mod engine;
mod error;
pub mod extrapolate;
mod formula;
mod input;
mod limits;
mod number;

pub use engine::Monitor;
pub use error::{Error, ErrorKind, Result};
