//! How the work is to be done, and what a result rests on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Monitor;
use crate::error::{Error, Result};
use crate::limits;

/// How values at a finite n are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
}

/// What a value or a verdict rests on, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// No rounding at all.
    Exact,
    /// Balls that hold every rounding and truncation.
    Certified,
    /// Two balls overlap, to the digits stated.
    Agrees,
    /// Extrapolation or quadrature, whose error is estimated.
    Estimated,
}

/// The options that every computation shares.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Significant digits: by default 20, and in a ledger each entry's own.
    pub digits: Option<u32>,
    /// How values at a finite n are computed.
    pub method: Method,
    /// Whether to insist on exact values.
    pub exact: bool,
    /// Work estimated to take more seconds than this is refused: 600 by default.
    pub budget: Option<f64>,
    /// All cores by default. Results do not depend on it.
    pub threads: Option<usize>,
    /// Reports progress, and can cancel the work.
    pub monitor: Arc<Monitor>,
}

impl Settings {
    pub(crate) fn digits(&self) -> u32 {
        self.digits.unwrap_or(20)
    }

    pub(crate) fn budget(&self) -> f64 {
        self.budget.unwrap_or(600.0)
    }

    /// Whether work that takes `seconds` on one thread is within the budget.
    pub(crate) fn affords(&self, seconds: f64) -> bool {
        seconds <= self.budget() || wall_seconds(seconds) <= self.budget() && seconds.is_finite()
    }

    /// Checks the settings, and runs `work` on their threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        check_digits(self.digits())?;
        super::lattice::validate_simd()?;
        if self.budget().is_nan() || self.budget() <= 0.0 {
            return Err(Error::input("the budget must be a number of seconds above 0"));
        }
        match self.threads {
            None => work(),
            Some(0) => Err(Error::input("there must be at least one thread")),
            Some(threads) if threads > limits::THREADS => {
                Err(Error::limit(format!("there may be at most {} threads", limits::THREADS)))
            }
            Some(threads) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                pool.map_err(|cause| {
                    Error::limit(format!("cannot start {threads} threads: {cause}"))
                })?
                .install(work)
            }
        }
    }
}

pub fn check_digits(digits: u32) -> Result<()> {
    match digits {
        0 => Err(Error::input("the number of digits must be at least 1")),
        1..=limits::DIGITS => Ok(()),
        _ => Err(Error::limit(format!("at most {} digits can be asked for", limits::DIGITS))),
    }
}

/// The time on the threads in use, for work that takes `seconds` on one.
pub fn wall_seconds(seconds: f64) -> f64 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    seconds / rayon::current_num_threads().min(cores) as f64
}
