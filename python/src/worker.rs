//! Runs work on another thread, since Python handles Ctrl-C only on the thread that called us.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use gibbscheck::Settings;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long Ctrl-C may go unanswered.
const PATIENCE: Duration = Duration::from_millis(50);
/// How long the caller polls before it sleeps. Waking it would take as long as a small call does.
const WAKEFUL: Duration = Duration::from_micros(500);
/// That of a main thread, which the limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;

/// Threads that are kept between calls. They are not rayon's global ones, which a fork would lose for good.
struct Workers {
    pool: ThreadPool,
    process: u32,
}

thread_local! {
    static IDLE: Cell<Option<Workers>> = const { Cell::new(None) };
}

impl Workers {
    fn take() -> PyResult<Self> {
        match IDLE.take() {
            Some(workers) if workers.process == process::id() => return Ok(workers),
            // After a fork the threads are gone, and may have held the pool's locks.
            inherited => mem::forget(inherited),
        }
        // A panic has printed its message already, and the caller sees its channel close.
        let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).panic_handler(drop).build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
        Ok(Self { pool, process: process::id() })
    }
}

/// Waits for `work` without the GIL. If a signal handler raises or the budget is overrun, the work is cancelled and left to end alone.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    settings: &Settings,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let workers = Workers::take()?;
    let (reply, answer) = channel();
    // Sending fails only if the caller has stopped waiting.
    workers.pool.spawn(move || drop(reply.send(work())));
    let result = py.detach(move || {
        let start = Instant::now();
        while start.elapsed() < WAKEFUL {
            match answer.try_recv() {
                Ok(result) => return Ok(result),
                Err(_) => thread::yield_now(),
            }
        }
        loop {
            match answer.recv_timeout(PATIENCE) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    let overrun = settings.check_overrun(start.elapsed()).map_err(crate::exception);
                    let signals = Python::attach(|py| py.check_signals());
                    signals.and(overrun).inspect_err(|_| settings.monitor.cancel())?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("gibbscheck panicked"));
                }
            }
        }
    })?;
    IDLE.set(Some(workers));
    Ok(result)
}
