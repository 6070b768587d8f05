//! The time that a command may take: a bound on estimates, a clock, progress, and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Cause, Error, ErrorKind, Result};

/// Shared between a computation and whoever waits for it on another thread.
#[derive(Debug, Default)]
pub struct Monitor {
    planned_nanoseconds: AtomicU64,
    done_nanoseconds: AtomicU64,
    cancelled: AtomicBool,
}

impl Monitor {
    /// The share of the work planned so far that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let planned = self.planned_nanoseconds.load(Relaxed).max(1);
        (self.done_nanoseconds.load(Relaxed) as f64 / planned as f64).min(1.0)
    }

    /// Makes the computation end soon, with [`ErrorKind::Interrupted`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

/// Work that was estimated to just fit may run this much over, as a factor and in seconds.
const GRACE: (f64, f64) = (1.2, 0.3);

#[derive(Clone, Debug)]
pub struct Budget {
    /// What the whole command was given.
    total: f64,
    /// What one piece of work may be estimated at.
    allowance: f64,
    deadline: Option<Instant>,
    monitor: Arc<Monitor>,
}

impl Budget {
    /// Starts the clock.
    pub fn start(seconds: f64, monitor: Arc<Monitor>) -> Self {
        let time = Duration::try_from_secs_f64(seconds * GRACE.0 + GRACE.1).ok();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { total: seconds, allowance: seconds, deadline, monitor }
    }

    /// The same clock, for optional work that is not worth more than `seconds`.
    pub fn at_most(&self, seconds: f64) -> Self {
        Self { allowance: self.allowance.min(seconds), ..self.clone() }
    }

    /// For optional work, with a clock that stops after this share of the whole budget.
    pub fn for_share(&self, share: f64) -> Self {
        let own = Self::start(self.total * share, self.monitor.clone());
        let deadline = own.deadline.into_iter().chain(self.deadline).min();
        Self { deadline, ..self.at_most(own.total) }
    }

    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    /// Whether work that takes `seconds` on one thread is within the budget.
    pub fn affords(&self, seconds: f64) -> bool {
        seconds.is_finite()
            && (seconds <= self.allowance || wall_seconds(seconds) <= self.allowance)
    }

    /// Starts work that is estimated at `seconds` on one thread, or refuses it.
    pub fn announce(&self, what: &str, seconds: f64) -> Result<Task<'_>> {
        if self.affords(seconds) {
            Ok(self.task(seconds))
        } else {
            Err(self.refusal(what, seconds))
        }
    }

    pub fn refusal(&self, what: &str, seconds: f64) -> Error {
        let time = two_digits(wall_seconds(seconds));
        Error::limit(if !seconds.is_finite() {
            format!("{what} is out of reach")
        } else if self.allowance < self.total {
            format!("{what} would take about {time} s, which is more than this step is worth")
        } else {
            format!("{what} would take about {time} s, over the budget of {} s", self.total)
        })
        .caused_by(Cause::OverBudget)
    }

    /// A budget that would afford `seconds` with room to spare, if that is not absurd.
    pub fn enough_for(seconds: f64) -> Option<String> {
        const MONTH: f64 = 3e6;
        (seconds < MONTH).then(|| two_digits(2.0 * wall_seconds(seconds) + 1.0))
    }

    pub fn task(&self, seconds: f64) -> Task<'_> {
        self.monitor.planned_nanoseconds.fetch_add((seconds * 1e9) as u64, Relaxed);
        Task { budget: self, nanoseconds: seconds * 1e9 }
    }

    /// Fails if the work was cancelled, or its time is up.
    pub fn check_clock(&self) -> Result<()> {
        if self.monitor.cancelled.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        match self.deadline {
            Some(deadline) if Instant::now() > deadline => Err(out_of_time(self.total)),
            Some(_) | None => Ok(()),
        }
    }
}

pub fn out_of_time(seconds: f64) -> Error {
    Error::limit(format!(
        "the budget of {seconds} s ran out; ask for less, or give a larger `--budget`"
    ))
    .caused_by(Cause::OutOfTime)
}

/// One announced piece of work.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    budget: &'a Budget,
    nanoseconds: f64,
}

impl Task<'_> {
    /// Records that `share` more of the task is done. Fails if the work has to stop.
    pub fn advance(self, share: f64) -> Result<()> {
        self.budget.monitor.done_nanoseconds.fetch_add((self.nanoseconds * share) as u64, Relaxed);
        self.budget.check_clock()
    }

    /// Refuses a part of the task that turns out to be over the budget.
    pub fn require(self, what: &str, seconds: f64) -> Result<()> {
        self.budget.affords(seconds).then_some(()).ok_or_else(|| self.budget.refusal(what, seconds))
    }

    /// The given share of this task, as a task of its own.
    pub fn part(self, share: f64) -> Self {
        Self { nanoseconds: self.nanoseconds * share, ..self }
    }
}

/// The time on the threads in use, for work that takes `seconds` on one.
fn wall_seconds(seconds: f64) -> f64 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    seconds / rayon::current_num_threads().min(cores) as f64
}

fn two_digits(x: f64) -> String {
    let rounded: f64 = format!("{x:.1e}").parse().unwrap_or(x);
    if (1e-3..1e6).contains(&rounded) { rounded.to_string() } else { format!("{rounded:e}") }
}
