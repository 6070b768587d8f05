//! Certified information measures of the Gibbs learning algorithm, their limits, and verdicts on claims about them.
//!
//! Each command of the program is a function here, which takes a [`request`] of the same name.
//! Results carry numbers as decimal text, so no digit is lost.
//!
//! ```
//! use gibbscheck::{Model, Settings, Verdict, check, eval, request};
//!
//! let (model, settings) = (Model::parse("gamma = 1\nloss = [[0, 1], [1, 0]]")?, Settings::default());
//! let result = eval(&model, &request::Eval::new(100.try_into()?).of(["n*gen"]), &settings)?;
//! assert_eq!(result.rows[0].value.as_deref(), Some("0.24938220842436719166"));
//! let findings = check(&model, &request::Check::new("n*gen -> gamma/4"), &settings)?;
//! assert_eq!(findings.claims[0].verdict, Verdict::Holds);
//! # Ok::<(), gibbscheck::Error>(())
//! ```

#![warn(missing_docs)]

mod algebra;
mod asymptotics;
mod budget;
mod claim;
pub mod cli;
mod command;
mod error;
// Public only so that its examples can show what does not compile.
#[doc(hidden)]
pub mod evidence;
pub mod extrapolate;
mod family;
mod formula;
mod input;
mod limits;
mod measure;
mod method;
mod model;
// Its balls are seen only through `evidence`.
#[allow(missing_docs)]
mod number;
mod precision;
mod query;
mod region;
pub mod report;

pub use budget::Monitor;
pub use claim::{Role, Route, RouteName, Verdict, Witness};
pub use command::result::*;
pub use command::{
    Settings, check, definitions, eval, extrapolate_table, limit, maximize, merge, minimize, plot,
    regress, request, search, series, table, verify,
};
pub use error::{Error, ErrorKind, Result};
pub use evidence::Evidence;
pub use family::{Model, Params, Sweep};
pub use input::{Interval, N, Sizes};
pub use method::Method;
pub use model::DataKind;
