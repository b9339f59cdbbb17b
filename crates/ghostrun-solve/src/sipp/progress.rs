//! Tracks how close a search has come to its goal, and reacts when it stalls.
//!
//! A search *stalls* while it works without reaching a lower heuristic. That mostly means that the player must wait
//! for the guards to line up, and not that he must go another way. Plain weighted A\* would first visit every node
//! behind him. So the heuristic weight grows during a stall, which makes waiting cheap compared with walking back. It
//! falls again once the search is through.

use crate::roadmap::NodeId;
use crate::tuning::{self, SearchSettings};

/// The closest approach of one search, and its present heuristic weight.
pub struct Progress {
    /// The least heuristic of any state so far.
    pub closest: f64,
    /// The node of that state.
    pub closest_node: NodeId,
    /// Whether the roadmap has been patched at `closest_node`.
    is_patched: bool,
    /// The total work when the search began.
    work_at_start: u64,
    /// The total work when `closest` last fell.
    work_at_closest: u64,
    heuristic_weight: f64,
    /// The value of `closest` when the weight was last raised.
    closest_when_raised: f64,
    /// Added to new priorities. Without it they would jump when the weight falls back, and the search would return to
    /// all the transitions that it had left behind.
    bias: f64,
}

impl Progress {
    pub fn new(settings: &SearchSettings, spent: u64) -> Self {
        let closest = f64::INFINITY;
        let closest_when_raised = f64::NEG_INFINITY;
        Self {
            closest,
            closest_node: 0,
            is_patched: false,
            work_at_start: spent,
            work_at_closest: spent,
            heuristic_weight: settings.heuristic_weight,
            closest_when_raised,
            bias: 0.0,
        }
    }

    /// The part of a priority that comes from `heuristic`.
    #[inline]
    pub fn weighted(&self, heuristic: f64) -> f64 {
        self.heuristic_weight * heuristic + self.bias
    }

    /// Records that the search has reached `node`, and lowers the weight again if that ends a stall.
    pub fn record(
        &mut self,
        settings: &SearchSettings,
        (node, heuristic): (NodeId, f64),
        spacing: f64,
        spent: u64,
    ) {
        if heuristic < self.closest {
            self.closest = heuristic;
            self.closest_node = node;
            self.work_at_closest = spent;
            self.is_patched = false;
        }
        if self.heuristic_weight > settings.heuristic_weight
            && heuristic < self.closest_when_raised - tuning::BREAKTHROUGH * spacing
        {
            self.bias += (self.heuristic_weight - settings.heuristic_weight) * heuristic;
            self.heuristic_weight = settings.heuristic_weight;
        }
    }

    /// Raises the weight in proportion to the length of the stall. Returns the increase, if there is one.
    #[inline]
    pub fn raise_weight(&mut self, settings: &SearchSettings, spent: u64) -> Option<f64> {
        let wanted = (settings.heuristic_weight * (spent - self.work_at_closest) as f64
            / settings.stall_before_reweighting as f64)
            .min(tuning::MAX_HEURISTIC_WEIGHT);
        (wanted > tuning::MIN_WEIGHT_INCREASE * self.heuristic_weight).then(|| {
            self.closest_when_raised = self.closest;
            wanted - std::mem::replace(&mut self.heuristic_weight, wanted)
        })
    }

    /// Whether to add nodes around `closest_node` now. It is true at most once for each closest approach.
    #[inline]
    pub fn wants_patch(&mut self, settings: &SearchSettings, spent: u64, is_open_list_empty: bool) -> bool {
        (is_open_list_empty || spent - self.work_at_closest > settings.stall_before_patching)
            && !std::mem::replace(&mut self.is_patched, true)
    }

    /// Whether the search has reached its stall limit or its work limit.
    #[inline]
    pub fn should_give_up(&self, settings: &SearchSettings, spent: u64) -> bool {
        spent - self.work_at_closest > settings.stall_limit
            || spent - self.work_at_start > settings.work_limit
    }
}
