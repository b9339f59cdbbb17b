use super::Settings;
use crate::roadmap::NodeId;

/// Greed grows no further than this.
const MOST_GREED: f64 = 100.0;
/// Coming this many spacings closer ends a spell of being stuck.
const BREAKTHROUGH: f64 = 6.0;

/// How close an attempt has come, and how greedy that makes it.
///
/// A search that is stuck mostly needs to wait for the guards to line up, not to comb the ground behind it.
/// So its greed grows, which makes time cheap, until it is through.
pub struct Headway {
    /// The least estimate of the way left.
    pub closest: f64,
    pub closest_node: NodeId,
    /// Whether the roadmap has been patched there.
    is_patched: bool,
    /// The work spent at the start, and when `closest` was reached.
    started: u64,
    improved: u64,
    greed: f64,
    /// `closest` when greed last grew.
    stuck_at: f64,
    /// Keeps priorities from jumping when greed falls back, which would revive all that was left behind.
    bias: f64,
}

impl Headway {
    pub fn new(settings: &Settings, spent: u64) -> Self {
        let (closest, stuck_at) = (f64::INFINITY, f64::NEG_INFINITY);
        Self {
            closest,
            closest_node: 0,
            is_patched: false,
            started: spent,
            improved: spent,
            greed: settings.greed,
            stuck_at,
            bias: 0.0,
        }
    }

    /// What an estimate of the way `left` adds to a priority.
    #[inline]
    pub fn weigh(&self, left: f64) -> f64 {
        self.greed * left + self.bias
    }

    pub fn note(&mut self, settings: &Settings, (node, left): (NodeId, f64), spacing: f64, spent: u64) {
        if left < self.closest {
            (self.closest, self.closest_node, self.improved, self.is_patched) = (left, node, spent, false);
        }
        if self.greed > settings.greed && left < self.stuck_at - BREAKTHROUGH * spacing {
            self.bias += (std::mem::replace(&mut self.greed, settings.greed) - settings.greed) * left;
        }
    }

    /// By how much greed has just grown, if it has.
    #[inline]
    pub fn grow_greedier(&mut self, settings: &Settings, spent: u64) -> Option<f64> {
        let deserved =
            (settings.greed * (spent - self.improved) as f64 / settings.composure as f64).min(MOST_GREED);
        (deserved > 1.5 * self.greed).then(|| {
            self.stuck_at = self.closest;
            deserved - std::mem::replace(&mut self.greed, deserved)
        })
    }

    #[inline]
    pub fn wants_a_patch(&mut self, settings: &Settings, spent: u64, is_out_of_choices: bool) -> bool {
        (is_out_of_choices || spent - self.improved > settings.patches_after)
            && !std::mem::replace(&mut self.is_patched, true)
    }

    /// Patience grows with the work already done, which a fresh start would have to do again.
    #[inline]
    pub fn is_time_to_give_up(&self, settings: &Settings, spent: u64) -> bool {
        let patience = settings.patience.saturating_add(self.improved - self.started);
        spent - self.improved > patience || spent - self.started > settings.work
    }
}
