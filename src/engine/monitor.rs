//! Progress out, and cancellation in.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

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
        (self.done_nanoseconds.load(Relaxed) as f64
            / self.planned_nanoseconds.load(Relaxed).max(1) as f64)
            .min(1.0)
    }

    /// Makes the computation end soon, with [`ErrorKind::Interrupted`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Announces work that is estimated at `seconds` on one thread.
    pub(crate) fn task(&self, seconds: f64) -> Task<'_> {
        self.planned_nanoseconds.fetch_add((seconds * 1e9) as u64, Relaxed);
        Task { monitor: self, nanoseconds: seconds * 1e9 }
    }
}

/// One announced piece of work.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    monitor: &'a Monitor,
    nanoseconds: f64,
}

impl Task<'_> {
    /// Records that `share` more of the task is done. Fails if the work was cancelled.
    pub fn advance(self, share: f64) -> Result<()> {
        self.monitor.done_nanoseconds.fetch_add((self.nanoseconds * share) as u64, Relaxed);
        match self.monitor.cancelled.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            false => Ok(()),
        }
    }

    /// The given share of this task, as a task of its own.
    pub fn part(self, share: f64) -> Self {
        Self { nanoseconds: self.nanoseconds * share, ..self }
    }
}
