//! Tells the user, on standard error, where a search that is still running is stuck.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::time::{Duration, Instant};

use ghostrun::solver::Stuck;

use crate::progress::Progress;
use crate::{files, output};

/// A search that ends sooner than this prints nothing but its result.
const FIRST_NOTICE: Duration = Duration::from_secs(1);

/// The notices about one level. Each is one line that names the file, so those of several levels can share a log.
pub struct Bulletin<'a> {
    source: &'a Path,
    progress: &'a Progress,
    started: Instant,
    pace: Pace,
}

impl<'a> Bulletin<'a> {
    pub fn new(source: &'a Path, progress: &'a Progress) -> Self {
        Self { source, progress, started: Instant::now(), pace: Pace::default() }
    }

    /// Prints `stuck`, if a notice is due and it is news.
    pub fn offer(&self, stuck: &Stuck) {
        if self.pace.admits(self.started.elapsed(), stuck) {
            let line =
                format!("still searching: {}: {}", files::name(self.source), stuck.sentences().join(" "));
            self.progress.pause(|| output::diagnose(&line));
        }
    }
}

/// Decides which accounts are worth a notice. Each notice comes at least twice as late as the one before, so a budget
/// of 30 s has at most five.
#[derive(Default)]
struct Pace {
    last_time: Cell<Duration>,
    last_told: RefCell<Option<Stuck>>,
}

impl Pace {
    fn admits(&self, elapsed: Duration, stuck: &Stuck) -> bool {
        let is_due = elapsed >= FIRST_NOTICE.max(2 * self.last_time.get());
        let is_admitted = is_due && self.last_told.borrow().as_ref().is_none_or(|told| is_news(stuck, told));
        if is_admitted {
            self.last_time.set(elapsed);
            self.last_told.replace(Some(stuck.clone()));
        }
        is_admitted
    }
}

/// Whether `now` says more than `before`. Creeping a little nearer to the same guard does not.
fn is_news(now: &Stuck, before: &Stuck) -> bool {
    now.objective != before.objective
        || now.guards.first() != before.guards.first()
        || now.bounds != before.bounds
}

#[cfg(test)]
mod tests {
    use ghostrun::{Level, LevelDef, Options, Search};

    use super::*;

    #[test]
    fn a_notice_needs_both_news_and_twice_the_time_of_the_last() {
        let level = Level::new(LevelDef::new([0.0, 0.0, 9.0, 9.0], [1.0, 1.0], [8.0, 8.0])).unwrap();
        let first = Search::new(&level, &Options::default()).stuck().unwrap();
        let [mut nearer, mut bounded] = [first.clone(), first.clone()];
        nearer.at = [1.1, 1.0];
        bounded.bounds.margin = Some(0.1);
        let pace = Pace::default();
        let offers =
            [(0.9, &first), (1.0, &first), (1.9, &bounded), (2.5, &nearer), (3.0, &bounded), (9.0, &bounded)];
        let admitted = offers.map(|(time, stuck)| pace.admits(Duration::from_secs_f64(time), stuck));
        assert_eq!(admitted, [false, true, false, false, true, false]);
    }
}
