//! The options that every command shares.

use std::sync::Arc;
use std::time::Duration;

use derive_setters::Setters;
use rayon::ThreadPoolBuilder;
use rug::float::{FreeCache, free_cache};

use crate::budget::{Budget, Monitor, out_of_time};
use crate::error::{Error, Place, Result};
use crate::family::is_taken;
use crate::formula::{Definition, Definitions, Expr};
use crate::limits::{self, check_digits};
use crate::method::{Method, validate_simd};
use crate::query::Effort;

const DEFAULT_DIGITS: u32 = 20;
const DEFAULT_SECONDS: f64 = 600.0;
/// When a step that cannot be interrupted is given up on, as a factor of the budget and in seconds.
const OVERRUN: (f64, f64) = (1.4, 0.7);

/// How a command does its work. Start from the default: `Settings::default().digits(50)`.
#[derive(Clone, Debug, Default, Setters)]
#[setters(into)]
#[non_exhaustive]
pub struct Settings {
    /// Significant digits: by default 20 or as many as are in reach, and in a ledger each entry's own.
    pub digits: Option<u32>,
    /// How values at a finite n are computed.
    pub method: Method,
    /// How many samples the method `sample` draws: by default those of a few seconds.
    pub samples: Option<u64>,
    /// Chooses those samples.
    pub seed: u64,
    /// Whether to insist on exact values.
    pub exact: bool,
    /// Seconds: 600 by default. Work that is estimated at more is refused, and work that runs over is stopped.
    pub budget: Option<f64>,
    /// All cores by default. Results do not depend on it.
    pub threads: Option<usize>,
    /// Names and functions for the formulas to use, each as `NAME = FORMULA` or `NAME(X, Y) = FORMULA`.
    pub definitions: Vec<String>,
    /// Reports progress, and can cancel the work.
    pub monitor: Arc<Monitor>,
}

impl Settings {
    /// For whoever waits for a command on another thread. The work stops by itself when its time is
    /// up, but only between two steps; this fails once it is no longer worth waiting for that.
    pub fn check_overrun(&self, waited: Duration) -> Result<()> {
        let seconds = self.budget.unwrap_or(DEFAULT_SECONDS);
        let is_over = seconds > 0.0 && waited.as_secs_f64() > seconds * OVERRUN.0 + OVERRUN.1;
        if is_over { Err(out_of_time(seconds)) } else { Ok(()) }
    }

    /// Checks the settings, starts the clock, and runs `work` on their threads.
    pub(super) fn run<T: Send>(&self, work: impl FnOnce(&Effort) -> Result<T> + Send) -> Result<T> {
        let (digits, seconds) =
            (self.digits.unwrap_or(DEFAULT_DIGITS), self.budget.unwrap_or(DEFAULT_SECONDS));
        check_digits(digits)?;
        validate_simd()?;
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(Error::input("the budget must be a number of seconds above 0"));
        }
        let budget = Budget::start(seconds, self.monitor.clone());
        let definitions = read_definitions(&self.definitions)?;
        let Self { method, exact, samples, seed, .. } = *self;
        match samples {
            Some(0) => return Err(Error::input("there must be at least one sample")),
            Some(count) if count > limits::SAMPLES => {
                return Err(Error::limit(format!(
                    "at most {} samples can be drawn",
                    limits::SAMPLES
                )));
            }
            Some(_) | None => {}
        }
        if exact && method == Method::Sample {
            return Err(Error::input("a sampled value is never exact"));
        }
        let effort = Effort {
            digits,
            is_flexible: self.digits.is_none(),
            method,
            samples,
            seed,
            exact,
            budget,
            definitions,
        };
        match self.threads {
            None => work(&effort),
            Some(0) => Err(Error::input("there must be at least one thread")),
            Some(threads) if threads > limits::THREADS => {
                Err(Error::limit(format!("there may be at most {} threads", limits::THREADS)))
            }
            Some(threads) => {
                // MPFR keeps constants for each thread, and does not free them when it ends.
                let pool = ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .exit_handler(|_| free_cache(FreeCache::Local));
                let pool = pool.stack_size(limits::STACK_BYTES).build();
                pool.map_err(|cause| {
                    Error::limit(format!("cannot start {threads} threads: {cause}"))
                })?
                .install(|| work(&effort))
            }
        }
    }
}

pub(super) fn read_definitions(texts: &[String]) -> Result<Arc<Definitions>> {
    let definition = |text: &String| {
        let place = Place::new("--let", text);
        let (head, _) = text.split_once('=').ok_or_else(|| {
            place.error("expected NAME = FORMULA, such as 'slack(delta) = log(1/delta)/n'")
        })?;
        let formula = Expr::parse(&place.part(head.len() + 1..text.len()))?;
        Definition::new(head, &place.part(0..head.len()), formula, is_taken)
    };
    Definitions::new(texts.iter().map(definition).collect::<Result<Vec<_>>>()?).map(Arc::new)
}
