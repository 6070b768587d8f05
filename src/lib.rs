//! Certified information measures of the Gibbs learning algorithm.

mod error;
pub mod extrapolate;

pub use error::{Error, ErrorKind, Result};
