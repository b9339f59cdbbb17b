//! The progress line that a command shows while it works.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ghostrun::text::printable;
use indicatif::{ProgressBar, ProgressStyle};

/// The time between two updates of the line.
pub const TICK: Duration = Duration::from_millis(100);
/// Work that ends sooner than this shows no progress at all.
const QUIET_TIME: Duration = Duration::from_millis(250);

/// One line on standard error, shown only on a terminal and cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    finished_jobs: AtomicU64,
    /// When the line was last drawn, in ticks since the start.
    last_tick: AtomicU64,
}

impl Progress {
    /// A line with a spinner, and with a bar too if there are several `jobs`.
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
            finished_jobs: 0.into(),
            last_tick: 0.into(),
        }
    }

    /// Shows a spinner and `message` while `work` runs.
    pub fn during<T>(message: &str, work: impl FnOnce() -> T) -> T {
        let progress = Self::new(1);
        progress.bar.set_message(printable(message));
        progress.bar.enable_steady_tick(TICK);
        work()
    }

    /// Redraws the line, at most once in a tick. It is cheap to call thousands of times a second, because
    /// `message` is called only for a redraw.
    pub fn show(&self, message: impl FnOnce() -> String) {
        let tick = (self.started.elapsed().as_millis() / TICK.as_millis()) as u64;
        if self.started.elapsed() >= QUIET_TIME && self.last_tick.swap(tick, Ordering::Relaxed) != tick {
            self.bar.set_position(self.finished_jobs.load(Ordering::Relaxed));
            self.bar.set_message(printable(&message()));
            self.bar.tick();
        }
    }

    pub fn finish_job(&self) {
        let finished = self.finished_jobs.fetch_add(1, Ordering::Relaxed) + 1;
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
