//! Certified information measures of the Gibbs learning algorithm, their limits, and verdicts on claims about them.
//!
//! Each command of the program is a function here. Results carry numbers as decimal text, so no digit is lost.
//!
//! ```
//! use gibbscheck::{Model, Settings, Verdict, check, eval};
//!
//! let (model, settings) = (Model::parse("gamma = 1\nloss = [[0, 1], [1, 0]]")?, Settings::default());
//! let result = eval(&model, "100", &["n*gen".into()], &[], &settings)?;
//! assert_eq!(result.rows[0].value.as_deref(), Some("0.24938220842436719166"));
//! assert_eq!(check(&model, "n*gen -> gamma/4", None, &settings)?.claims[0].verdict, Verdict::Holds);
//! # Ok::<(), gibbscheck::Error>(())
//! ```

#![warn(missing_docs)]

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
