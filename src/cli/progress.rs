//! A progress bar on a terminal, for work that takes longer than a second.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::Monitor;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// Dropping it clears the bar.
pub struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn show(monitor: &Arc<Monitor>) -> Self {
        Self(io::stderr().is_terminal().then(|| {
            let (monitor, start) = (monitor.clone(), Instant::now());
            let (stop, stopped) = channel();
            let drawer = thread::spawn(move || {
                let mut bar = None;
                while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if start.elapsed() >= DELAY {
                        bar.get_or_insert_with(new_bar)
                            .set_position((monitor.progress() * STEPS as f64) as u64);
                    }
                }
                bar.inspect(ProgressBar::finish_and_clear);
            });
            (stop, drawer)
        }))
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {elapsed}")
        .expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style).with_elapsed(DELAY)
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.0.take() {
            drop(stop);
            // A bar that failed to draw must not cost the result.
            let _ = drawer.join();
        }
    }
}
