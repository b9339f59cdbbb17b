//! Counts work, and lets a search be paused.
//!
//! The solver is written as `async` code only so that it can stop anywhere and go on later. It waits for
//! nothing and needs no runtime: `Search` polls it. Its decisions depend on work counted here and never on
//! the clock, which is what makes it repeatable.

use std::task::{Context, Poll, Waker};

use ghostrun_world::model::World;
use ghostrun_world::visibility::VisibilityQuery;

/// Work between pauses. A unit takes some tens of nanoseconds.
const SLICE: u64 = 4_000;
/// The most work that sight may do between two breaths. Beyond it, a place counts as seen.
const SIGHT_PER_BREATH: u64 = 500_000;

pub struct Effort<'w> {
    pub visibility: VisibilityQuery<'w>,
    next_pause: u64,
}

impl<'w> Effort<'w> {
    pub fn new(world: &'w World) -> Self {
        let mut visibility = VisibilityQuery::exact(world);
        visibility.work_limit = SIGHT_PER_BREATH;
        Self { visibility, next_pause: SLICE }
    }

    pub fn spent(&self) -> u64 {
        self.visibility.work
    }

    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.visibility.work += work as u64;
    }

    /// Counts `work`, and pauses if a slice is used up. Every loop of unknown length calls this.
    #[inline]
    pub fn breathe(&mut self, work: usize) -> impl Future<Output = ()> + use<> {
        self.spend(work);
        self.visibility.work_limit = self.spent() + SIGHT_PER_BREATH;
        let is_due = self.spent() >= self.next_pause;
        if is_due {
            self.next_pause = self.spent() + SLICE;
        }
        pause_if(is_due)
    }
}

/// Ends a slice.
pub fn pause() -> impl Future<Output = ()> {
    pause_if(true)
}

#[inline]
fn pause_if(mut is_due: bool) -> impl Future<Output = ()> {
    std::future::poll_fn(move |_| if std::mem::take(&mut is_due) { Poll::Pending } else { Poll::Ready(()) })
}

/// Runs `task` up to its next pause.
pub fn run_slice<T>(task: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    task.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `task` with no pause.
pub fn run_to_the_end<T>(task: impl Future<Output = T>) -> T {
    let mut task = std::pin::pin!(task);
    loop {
        if let Poll::Ready(value) = run_slice(task.as_mut()) {
            return value;
        }
    }
}

/// Runs `task` for as long as `may_go_on`, which is asked before each slice.
pub fn run_while<T>(task: impl Future<Output = T>, mut may_go_on: impl FnMut() -> bool) -> Option<T> {
    let mut task = std::pin::pin!(task);
    while may_go_on() {
        if let Poll::Ready(value) = run_slice(task.as_mut()) {
            return Some(value);
        }
    }
    None
}
