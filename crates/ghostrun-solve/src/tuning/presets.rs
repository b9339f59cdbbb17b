//! The presets: the settings of each kind of search that the portfolio runs.
//!
//! | Preset | Looks for | How |
//! |---|---|---|
//! | `prefer_waiting` | any plan | Follows the subgoals. When stuck, waits for the guards to line up. |
//! | `quick_on_sparse_roadmap` | any plan | Does the same, but adds nodes when stuck, and gives up soon. |
//! | `quick_on_dense_roadmap` | any plan | Follows the subgoals, and gives up soon. |
//! | `with_lanes` | any plan | Follows the subgoals, and shares its work among many versions of each action. |
//! | `in_strict_order` | any plan | Does the same, for one subgoal at a time and with a steady heuristic weight. |
//! | `prefer_exploring` | any plan | Follows the subgoals. When stuck, explores the area behind. |
//! | `straight_to_goal` | any plan | Ignores the subgoals, and wastes little time. |
//! | `opportunistic_takedowns` | fewer take-downs | Has no subgoals, and tries take-downs as they come. |
//! | `faster_via_subgoals` | a faster plan | Follows the subgoals, with a low heuristic weight. |
//! | `fastest_on_roadmap` | a faster plan | Is plain A\*, with a weight of 1. |
//! | `fastest_in_corridor` | a faster plan | Does the same, with the take-downs of the best plan. |

use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Detection, limits};

use super::{AllowedTakedowns, SearchSettings};
use crate::tuning;

/// One degree of thoroughness. Each round has a finer roadmap, a lower heuristic weight and higher stall limits than
/// the one before.
#[derive(Clone, Copy)]
pub struct Round<'w> {
    pub world: &'w World,
    /// The first round's spacing. Every length in a preset is a multiple of it or of the roadmap's spacing, and so
    /// scales with the level.
    pub natural_spacing: f64,
    /// The first round is number 0.
    pub number: i32,
    /// How much the guards may notice the player.
    pub allowed: Detection,
}

impl Round<'_> {
    /// Follows `subgoals`. When it is stuck its heuristic weight grows, so it waits rather than turns back. All the
    /// other presets are variations of this one.
    pub fn prefer_waiting(self, subgoals: Vec<Fact>) -> SearchSettings {
        let decay = tuning::DECAY_PER_ROUND.powi(self.number);
        // The exponent is capped so that the limits cannot overflow.
        let stall_growth = tuning::STALL_GROWTH_PER_ROUND.pow(self.number.min(12) as u32);
        SearchSettings {
            allowed: self.allowed,
            uses_lures: true,
            has_lanes: false,
            penalty_weight: 1.0,
            takedowns: AllowedTakedowns::Anyone,
            max_takedowns: usize::MAX,
            subgoals: Some(subgoals),
            subgoals_at_once: tuning::SUBGOALS_AT_ONCE,
            takedown_penalty: tuning::TAKEDOWN_PENALTY * self.natural_spacing,
            heuristic_weight: 1.0 + (tuning::FIRST_HEURISTIC_WEIGHT - 1.0) * decay,
            stall_before_reweighting: tuning::FIRST_STALL_BEFORE_REWEIGHTING * stall_growth,
            is_any_angle: self.number >= tuning::FIRST_ANY_ANGLE_ROUND,
            min_delay: tuning::MIN_DELAY,
            stall_before_patching: u64::MAX,
            negligible_gain: tuning::FIRST_NEGLIGIBLE_GAIN * decay,
            merge_distance: tuning::FIRST_MERGE_DISTANCE
                * self.natural_spacing
                * tuning::MERGE_DISTANCE_GROWTH_PER_ROUND.powi(self.number),
            max_retries: tuning::FIRST_RETRIES << self.number.min(tuning::MAX_RETRY_DOUBLINGS),
            interval_quota: None,
            max_skips: tuning::MAX_SKIPS,
            finish_by: self.world.latest_finish().min(limits::LARGEST),
            stall_limit: tuning::FIRST_STALL_LIMIT * stall_growth,
            work_limit: u64::MAX,
        }
    }

    /// Follows `subgoals`, and shares its work among the world states that it reaches. So it tries many versions of
    /// a lure or a take-down, and commits to none.
    pub fn with_lanes(self, subgoals: Vec<Fact>) -> SearchSettings {
        SearchSettings {
            has_lanes: true,
            penalty_weight: tuning::LANE_PENALTY_WEIGHT,
            // A state in a lane that gets little work must not shut out one in another lane.
            merge_distance: f64::INFINITY,
            heuristic_weight: tuning::FIRST_HEURISTIC_WEIGHT,
            is_any_angle: true,
            ..self.prefer_waiting(subgoals)
        }
    }

    /// Does the same, but heads for one subgoal at a time, and keeps its heuristic weight when it is stuck.
    pub fn in_strict_order(self, subgoals: Vec<Fact>) -> SearchSettings {
        SearchSettings {
            subgoals_at_once: 1,
            heuristic_weight: tuning::STEADY_HEURISTIC_WEIGHT,
            stall_before_reweighting: u64::MAX,
            ..self.with_lanes(subgoals)
        }
    }

    /// A short search for the first dense roadmap.
    pub fn quick_on_dense_roadmap(self, subgoals: Vec<Fact>) -> SearchSettings {
        SearchSettings {
            stall_limit: tuning::QUICK_STALL_LIMIT,
            max_skips: 0,
            ..self.prefer_waiting(subgoals)
        }
    }

    /// A short search for the sparse roadmap. It patches the roadmap where it is stuck, and soon gives up.
    pub fn quick_on_sparse_roadmap(self, subgoals: Vec<Fact>) -> SearchSettings {
        SearchSettings {
            stall_before_reweighting: tuning::SPARSE_STALL_BEFORE_REWEIGHTING,
            stall_before_patching: tuning::SPARSE_STALL_BEFORE_PATCHING,
            stall_limit: tuning::SPARSE_STALL_LIMIT,
            min_delay: tuning::SPARSE_MIN_DELAY,
            max_skips: 0,
            ..self.prefer_waiting(subgoals)
        }
    }

    /// Follows `subgoals`, and explores the area behind it when it is stuck, because it may enter only a few safe
    /// intervals at each node.
    pub fn prefer_exploring(self, subgoals: Vec<Fact>) -> SearchSettings {
        SearchSettings {
            stall_before_reweighting: u64::MAX,
            // The shift is capped so that the quota cannot overflow.
            interval_quota: Some(tuning::FIRST_INTERVAL_QUOTA << self.number.min(20)),
            max_skips: 0,
            ..self.prefer_waiting(subgoals)
        }
    }

    /// Has an empty list of subgoals, and tries take-downs as the player comes within reach of guards. It still
    /// counts as guided. Its work is limited.
    pub fn opportunistic_takedowns(self) -> SearchSettings {
        SearchSettings { work_limit: tuning::OPPORTUNISTIC_WORK_LIMIT, ..self.prefer_exploring(Vec::new()) }
    }

    /// Heads straight for the goal and wastes little time. It is for misleading subgoals and tight time limits.
    pub fn straight_to_goal(self) -> SearchSettings {
        let base = self.prefer_waiting(Vec::new());
        SearchSettings {
            subgoals: None,
            max_skips: 0,
            heuristic_weight: 1.0 + (base.heuristic_weight - 1.0) / tuning::UNGUIDED_WEIGHT_DIVISOR,
            stall_before_reweighting: u64::MAX,
            is_any_angle: true,
            negligible_gain: base.negligible_gain / tuning::UNGUIDED_GAIN_DIVISOR,
            ..base
        }
    }

    /// Looks for the roadmap's fastest plan, if that ends by the time `to_beat`.
    pub fn fastest_on_roadmap(self, to_beat: f64) -> SearchSettings {
        let base = self.straight_to_goal();
        let has_few_guards = self.world.sensors().len() <= tuning::FASTEST_MAX_GUARDS_UNMERGED;
        SearchSettings {
            takedown_penalty: tuning::FASTEST_TAKEDOWN_PENALTY * self.natural_spacing,
            heuristic_weight: 1.0,
            negligible_gain: tuning::FASTEST_NEGLIGIBLE_GAIN,
            merge_distance: if has_few_guards { f64::INFINITY } else { 0.0 },
            finish_by: base.finish_by.min(to_beat),
            stall_limit: u64::MAX,
            work_limit: tuning::FASTEST_WORK_LIMIT,
            ..base
        }
    }

    /// Follows `subgoals` to any plan that ends by the time `to_beat`. It costs far less than finding the fastest.
    pub fn faster_via_subgoals(
        self,
        subgoals: Vec<Fact>,
        heuristic_weight: f64,
        to_beat: f64,
    ) -> SearchSettings {
        SearchSettings {
            subgoals: Some(subgoals),
            heuristic_weight,
            negligible_gain: tuning::FASTER_NEGLIGIBLE_GAIN,
            work_limit: tuning::FASTER_WORK_LIMIT,
            ..self.fastest_on_roadmap(to_beat)
        }
    }

    /// Looks for the fastest plan in a corridor along the best plan, whose take-downs it keeps in their `order`.
    pub fn fastest_in_corridor(self, order: Vec<SensorId>, to_beat: f64) -> SearchSettings {
        SearchSettings {
            takedowns: AllowedTakedowns::InOrder(order),
            merge_distance: f64::INFINITY,
            ..self.fastest_on_roadmap(to_beat)
        }
    }
}
