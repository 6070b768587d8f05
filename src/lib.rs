//! Certified information measures of the Gibbs learning algorithm.

mod error;

pub use error::{Error, ErrorKind, Result};
