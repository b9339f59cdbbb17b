use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ghostrun::Search;
use ghostrun_world::text::{number, printable};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows no progress at all.
const QUIET_TIME: Duration = Duration::from_millis(250);

/// One line on standard error, shown only on a terminal and cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    finished: AtomicU64,
}

impl Progress {
    pub fn new(levels: usize) -> Self {
        let template = if levels > 1 {
            "{spinner} {elapsed} {bar:20} {pos}/{len} {wide_msg}"
        } else {
            "{spinner} {elapsed} {wide_msg}"
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        Self {
            bar: ProgressBar::new(levels as u64).with_style(style),
            started: Instant::now(),
            finished: 0.into(),
        }
    }

    pub fn show(&self, source: &Path, search: &Search, budget: Duration) {
        if self.started.elapsed() < QUIET_TIME {
            return;
        }
        let state = match search.best_plan() {
            Some(plan) => format!("improving on a plan of {} s", number(plan.duration())),
            None => "searching".into(),
        };
        let (name, budget) = (printable(&source.display().to_string()), number(budget.as_secs_f64()));
        self.bar.set_message(format!("{state}, for up to {budget} s: {name}"));
        self.bar.tick();
    }

    pub fn finish_level(&self) {
        let finished = self.finished.fetch_add(1, Ordering::Relaxed) + 1;
        if self.started.elapsed() >= QUIET_TIME {
            self.bar.set_position(finished);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
