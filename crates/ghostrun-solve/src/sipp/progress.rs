//! Tracks how close a search has come to its goal, and decides when it has stalled for too long.

use super::StateId;
use crate::tuning::{self, SearchSettings};

/// The closest approach of one search.
pub struct Progress {
    /// The least heuristic of any state so far.
    pub closest: f64,
    /// That state.
    pub closest_state: StateId,
    /// How often the search has skipped ahead in time since it reached that state.
    skips: u8,
    /// Whether the roadmap has been patched at `closest_state`.
    is_patched: bool,
    /// The total work when the search began.
    work_at_start: u64,
    /// The total work when `closest` last fell.
    work_at_closest: u64,
}

impl Progress {
    pub fn new(spent: u64) -> Self {
        let closest = f64::INFINITY;
        Self {
            closest,
            closest_state: 0,
            skips: 0,
            is_patched: false,
            work_at_start: spent,
            work_at_closest: spent,
        }
    }

    /// Records that the search has reached `state`, which has this `heuristic`.
    pub fn record(&mut self, state: StateId, heuristic: f64, spent: u64) {
        if heuristic < self.closest {
            self.closest = heuristic;
            self.closest_state = state;
            self.skips = 0;
            self.work_at_closest = spent;
            self.is_patched = false;
        }
    }

    /// Whether to add nodes around `closest_state` now. It is true at most once for each closest approach.
    #[inline]
    pub fn wants_patch(&mut self, settings: &SearchSettings, spent: u64, is_open_list_empty: bool) -> bool {
        (is_open_list_empty || spent - self.work_at_closest > settings.stall_before_patching)
            && !std::mem::replace(&mut self.is_patched, true)
    }

    /// Whether a search that has reached its stall limit may skip ahead in time. That counts as one skip.
    pub fn may_skip(&mut self, settings: &SearchSettings) -> bool {
        self.skips += 1;
        self.skips <= settings.max_skips
    }

    /// Gives a search that has skipped ahead some more work before it gives up.
    pub fn resume(&mut self, settings: &SearchSettings, spent: u64) {
        self.work_at_closest =
            spent - (settings.stall_limit - settings.stall_limit / tuning::SKIP_WORK_DIVISOR);
    }

    /// Whether the search has reached its stall limit or its work limit.
    #[inline]
    pub fn should_give_up(&self, settings: &SearchSettings, spent: u64) -> bool {
        spent - self.work_at_closest > settings.stall_limit
            || spent - self.work_at_start > settings.work_limit
    }
}
