//! Counts work, and lets a search be paused.
//!
//! The solver is written as `async` code only so that it can stop anywhere and continue later. It waits for nothing
//! and needs no runtime: `Search` polls it. The work between two pauses is a *slice*. The solver's decisions depend
//! on the work counted here and never on the clock, which is what makes it repeatable.

use std::task::{Context, Poll, Waker};

use ghostrun_world::model::World;
use ghostrun_world::visibility::VisibilityQuery;

use crate::tuning;

/// The work counter of one search or proof.
pub struct Effort<'w> {
    /// Answers who sees what. It also stores the count, because its queries are most of the work.
    pub visibility: VisibilityQuery<'w>,
    /// The total work at which the current slice ends.
    next_pause: u64,
}

impl<'w> Effort<'w> {
    pub fn new(world: &'w World) -> Self {
        let mut visibility = VisibilityQuery::exact(world);
        visibility.work_limit = tuning::MAX_VISIBILITY_WORK;
        Self { visibility, next_pause: tuning::WORK_PER_SLICE }
    }

    /// The total work so far.
    pub fn spent(&self) -> u64 {
        self.visibility.work
    }

    /// Counts `work`, with no chance to pause.
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.visibility.work += work as u64;
    }

    /// Counts `work`, and pauses if the slice is used up. Every loop of unknown length calls this.
    #[inline]
    pub fn spend_and_yield(&mut self, work: usize) -> impl Future<Output = ()> + use<> {
        self.spend(work);
        self.visibility.work_limit = self.spent() + tuning::MAX_VISIBILITY_WORK;
        let is_due = self.spent() >= self.next_pause;
        if is_due {
            self.next_pause = self.spent() + tuning::WORK_PER_SLICE;
        }
        pause_if(is_due)
    }
}

/// Ends the current slice at once.
pub fn pause() -> impl Future<Output = ()> {
    pause_if(true)
}

/// A future that is pending once if `is_due`, and is otherwise ready.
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

/// Runs `task` for as long as `keep_going`, which is asked before each slice. Returns `None` if that stopped it.
pub fn run_while<T>(task: impl Future<Output = T>, mut keep_going: impl FnMut() -> bool) -> Option<T> {
    let mut task = std::pin::pin!(task);
    while keep_going() {
        if let Poll::Ready(value) = run_slice(task.as_mut()) {
            return Some(value);
        }
    }
    None
}
