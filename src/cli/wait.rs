//! Waits for the work: with a progress bar on a terminal, and no longer than the budget allows.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{panic, thread};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::command::Settings;
use crate::error::{Error, Result};
use crate::limits;

/// Work that is done sooner than this gets no bar.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(50);
const STEPS: u64 = 1000;

pub fn for_work<T: Send + 'static>(
    settings: &Settings,
    work: impl FnOnce(&Settings) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (start, own, (reply, answer)) = (Instant::now(), settings.clone(), channel());
    // Sending fails only if the time is up.
    let worker = thread::Builder::new()
        .stack_size(limits::STACK_BYTES)
        .spawn(move || drop(reply.send(work(&own))));
    let worker = worker.map_err(|cause| Error::limit(format!("cannot start a thread: {cause}")))?;
    let mut bar = None;
    loop {
        match answer.recv_timeout(TICK) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => settings.check_overrun(start.elapsed())?,
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("it sent nothing"))
            }
        }
        if start.elapsed() >= DELAY && io::stderr().is_terminal() {
            bar.get_or_insert_with(new_bar)
                .set_position((settings.monitor.progress() * STEPS as f64) as u64);
        }
    }
}

/// Dropping it clears it.
fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {elapsed}")
        .expect("the template is valid");
    ProgressBar::new(STEPS)
        .with_style(style)
        .with_elapsed(DELAY)
        .with_finish(ProgressFinish::AndClear)
}
