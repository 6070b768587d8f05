//! Certified information measures of the Gibbs learning algorithm.

mod asymptotics;
mod claim;
pub mod cli;
mod command;
mod engine;
mod error;
pub mod extrapolate;
mod formula;
mod input;
mod limits;
mod model;
mod number;
pub mod report;

pub use asymptotics::By;
pub use claim::{Role, Route, SearchSpace, Verdict, Witness};
pub use command::*;
pub use engine::{Evidence, Method, Monitor, Settings};
pub use error::{Error, ErrorKind, Result};
pub use model::{DataKind, Model, Params};
