//! The settings of one SIPP search. The presets fill them in.

use ghostrun_world::Detection;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::Fact;

/// How one search behaves. Lengths are in the level's units, unless they are said to be in spacings.
#[derive(Clone, Debug)]
pub struct SearchSettings {
    /// How much the guards may notice the player.
    pub allowed: Detection,
    /// Whether distractions and throws are tried. There can be so many that they crowd out a simple route.
    pub uses_lures: bool,
    /// Whether each world state has an open list of its own, with a share of the work.
    pub has_lanes: bool,
    /// How much an action's penalty counts before the action is tried. It counts in full for all that follows.
    pub penalty_weight: f64,
    /// Which guards may be taken down.
    pub takedowns: AllowedTakedowns,
    /// How many guards may be taken down.
    pub max_takedowns: usize,
    /// The subgoals to achieve, in order, before heading for the goal. With `None` the search is *unguided*: its
    /// heuristic is the distance to the goal, scaled down so that it is not too high.
    pub subgoals: Option<Vec<Fact>>,
    /// The search heads for the nearest of this many subgoals from the front of the order.
    pub subgoals_at_once: usize,
    /// The penalty for taking down a guard who is not a subgoal, as the length of a detour that costs as much.
    pub takedown_penalty: f64,
    /// The heuristic weight of weighted A\*. At 1, an unguided search finds about the roadmap's fastest plan first.
    /// It is not exact, because states are merged and walks are retried in steps.
    pub heuristic_weight: f64,
    /// The work without progress after which the heuristic weight starts to grow.
    pub stall_before_reweighting: u64,
    /// The work without progress after which a sparse roadmap gets more nodes where the search is stuck.
    pub stall_before_patching: u64,
    /// Whether a walk may skip a node, and so run at any angle.
    pub is_any_angle: bool,
    /// The least delay before a walk that was seen is tried again, as the time to walk this many spacings.
    pub min_delay: f64,
    /// A state is searched again only for an arrival that is earlier by the time to walk this many spacings.
    pub negligible_gain: f64,
    /// States that differ only in a guard who is down, and who is not a subgoal, are merged when the player is
    /// farther than this from all that the guard could sense.
    pub merge_distance: f64,
    /// How many times in one lap to retry something whose outcome depends on when it is done. If no guard has a lap,
    /// it is how many times in all.
    pub max_retries: u8,
    /// The most safe intervals that the search may enter at one node in one world state. A patrolled node has endless
    /// ones. Without a limit, a stuck search can revisit the same few nodes lap after lap, and never try another route.
    pub interval_quota: Option<u32>,
    /// How many times in a row a search that has reached its stall limit may skip ahead to a later opening.
    pub max_skips: u8,
    /// The latest time at which a plan may end, in seconds.
    pub finish_by: f64,
    /// The work without progress after which the search gives up.
    pub stall_limit: u64,
    /// The total work after which the search gives up.
    pub work_limit: u64,
}

/// Which guards may be taken down.
#[derive(Clone, Debug, PartialEq)]
pub enum AllowedTakedowns {
    Anyone,
    /// These guards, in this order.
    InOrder(Vec<SensorId>),
}

impl SearchSettings {
    /// Whether the heuristic leads through subgoals.
    pub fn is_guided(&self) -> bool {
        self.subgoals.is_some()
    }
}
