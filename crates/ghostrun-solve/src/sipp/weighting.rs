//! The heuristic weight of one open list, which grows while its search stalls.
//!
//! A search *stalls* while it works without reaching a lower heuristic. That mostly means that the player must wait
//! for the guards to line up, and not that he must go another way. Plain weighted A\* would first visit every node
//! behind him. So the heuristic weight grows during a stall, which makes waiting cheap compared with walking back. It
//! falls again once the search is through.

use crate::tuning::{self, SearchSettings};

/// The present heuristic weight.
pub struct Weighting {
    weight: f64,
    /// The least heuristic so far, at the time when the weight was last raised.
    closest_when_raised: f64,
    /// Added to new priorities. Without it they would jump when the weight falls back, and the search would return to
    /// all the transitions that it had left behind.
    bias: f64,
}

impl Weighting {
    pub fn new(settings: &SearchSettings) -> Self {
        Self { weight: settings.heuristic_weight, closest_when_raised: f64::NEG_INFINITY, bias: 0.0 }
    }

    /// The part of a priority that comes from `heuristic`.
    #[inline]
    pub fn weighted(&self, heuristic: f64) -> f64 {
        self.weight * heuristic + self.bias
    }

    /// Lowers the weight again, if a state with this `heuristic` is well past the place where the search stalled.
    #[inline]
    pub fn end_stall(&mut self, settings: &SearchSettings, heuristic: f64, spacing: f64) {
        if self.weight > settings.heuristic_weight
            && heuristic < self.closest_when_raised - tuning::BREAKTHROUGH * spacing
        {
            self.bias += (self.weight - settings.heuristic_weight) * heuristic;
            self.weight = settings.heuristic_weight;
        }
    }

    /// Raises the weight in proportion to the work of a `stall` at the heuristic `closest`. Returns the increase, if
    /// there is one.
    #[inline]
    pub fn raise(&mut self, settings: &SearchSettings, stall: u64, closest: f64) -> Option<f64> {
        let wanted = (settings.heuristic_weight * stall as f64 / settings.stall_before_reweighting as f64)
            .min(tuning::MAX_HEURISTIC_WEIGHT);
        (wanted > tuning::MIN_WEIGHT_INCREASE * self.weight).then(|| {
            self.closest_when_raised = closest;
            wanted - std::mem::replace(&mut self.weight, wanted)
        })
    }
}
