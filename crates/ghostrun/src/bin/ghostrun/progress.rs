use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ghostrun_world::text::printable;
use indicatif::{ProgressBar, ProgressStyle};

/// The time between two updates.
pub const TICK: Duration = Duration::from_millis(100);
/// Work that ends sooner than this shows no progress at all.
const QUIET_TIME: Duration = Duration::from_millis(250);

/// One line on standard error, shown only on a terminal and cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    finished: AtomicU64,
    last_tick: AtomicU64,
}

impl Progress {
    pub fn new(jobs: u64) -> Self {
        let template = if jobs > 1 {
            "{spinner} {elapsed} {bar:20} {pos}/{len} {wide_msg}"
        } else {
            "{spinner} {elapsed} {wide_msg}"
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        Self {
            bar: ProgressBar::new(jobs).with_style(style),
            started: Instant::now(),
            finished: 0.into(),
            last_tick: 0.into(),
        }
    }

    pub fn show(&self, message: impl FnOnce() -> String) {
        // It may be called thousands of times a second.
        let tick = (self.started.elapsed().as_millis() / TICK.as_millis()) as u64;
        if self.started.elapsed() >= QUIET_TIME && self.last_tick.swap(tick, Ordering::Relaxed) != tick {
            self.bar.set_position(self.finished.load(Ordering::Relaxed));
            self.bar.set_message(printable(&message()));
            self.bar.tick();
        }
    }

    pub fn finish_job(&self) {
        let finished = self.finished.fetch_add(1, Ordering::Relaxed) + 1;
        if self.started.elapsed() >= QUIET_TIME {
            self.bar.set_position(finished);
        }
    }

    /// Takes the line away while `write` uses the terminal.
    pub fn pause<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.started.elapsed() >= QUIET_TIME { self.bar.suspend(write) } else { write() }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
