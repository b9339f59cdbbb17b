//! What an analysis comes to. `docs/reference/analysis.md` lists the same keys for users.

use ghostrun_solve::Verdict;
use ghostrun_world::{Detection, Point, Warning};
use serde::{Serialize, Serializer};

use crate::approaches::Approach;
use crate::difficulty::Parts;
use crate::explain::Cause;
use crate::route::Route;
use crate::seeds::RandomPatrols;

/// What a level demands and how hard it is. An answer is `None` where it is undecided or does not apply.
///
/// [`Analysis::to_json`] also has the plans, routes, risks and maps.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether the level can be beaten.
    #[serde(serialize_with = "spell")]
    pub verdict: Verdict,
    /// Why there is no plan, if there is none.
    pub reason: Option<String>,
    /// The least that any plan which was found is noticed.
    pub detection: Option<Detection>,
    /// The answers in plain sentences, whose wording may change.
    pub findings: Vec<String>,
    /// Whether some plan has no take-down and no fight. It is always proved.
    pub ghostable: Option<bool>,
    /// The least number of take-downs in any plan that was found.
    pub fewest_takedowns: Option<usize>,
    /// The guards who go down in every plan, by a take-down or in a fight. It is always proved.
    pub required_takedowns: Option<Vec<String>>,
    /// The earliest finish that was found.
    pub fastest: Option<f64>,
    /// The greatest margin that was found, unless that is unbounded.
    pub margin: Option<f64>,
    /// Whether some plan keeps to ground that is never seen.
    pub margin_unbounded: Option<bool>,
    /// For an impossible level, guards without whom it is solvable. Empty if it is not even then.
    pub blockers: Option<Vec<String>>,
    /// From 0 to 1, which is impossible.
    pub difficulty: Option<f64>,
    /// Which answers are proved, and not only the best found.
    pub proved: Proved,
    /// Likely mistakes in the level. [`Analysis::to_json`] adds them to the serialized findings.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    #[doc(hidden)]
    #[serde(flatten)]
    pub details: Details,
}

/// Which answers of an [`Analysis`] are proved.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// It is decided either way.
    pub ghostable: bool,
    /// No plan has fewer.
    pub fewest_takedowns: bool,
    /// Every guard is either proved to be required, or spared by some plan.
    pub required_takedowns: bool,
    /// No plan is more than 3% faster.
    pub fastest: bool,
    /// No plan has 15% more.
    pub margin: bool,
    /// With any one of them back, the level is impossible.
    pub blockers: bool,
    /// There is a plan with a hair to spare, or it is proved that there is none.
    pub hairline: bool,
    /// Every guard is either proved to be idle, or proved to make a difference.
    pub idle_guards: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Details {
    /// Whether the budget ended nothing early.
    pub complete: bool,
    pub elapsed_ms: f64,
    pub causes: Vec<Cause>,
    /// Those proved to be required, even when others are undecided.
    pub surely_required: Vec<String>,
    /// They go down in every plan that was found, but are not proved to be required.
    pub perhaps_required: Vec<String>,
    pub takedown_order: Vec<[String; 2]>,
    /// Each of these is proved to be idle.
    pub idle_guards: Option<Vec<String>>,
    pub hairline: Option<bool>,
    pub difficulty_parts: Option<Parts>,
    /// Empty unless the level has combat.
    pub approaches: Vec<Approach>,
    pub random_patrols: Option<RandomPatrols>,
    pub plans: Plans,
    pub route_count: usize,
    pub sampled_route_count: usize,
    pub route_groups: Vec<RouteGroup>,
    pub recorded_routes: Vec<Route>,
    pub ground: Option<Ground>,
    pub reachable_ground: Vec<Vec<Point>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Plans {
    pub fastest: Option<Route>,
    pub fewest_takedowns: Option<Route>,
    pub most_forgiving: Option<Route>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RouteGroup {
    pub share: f64,
    /// It has the group's name.
    pub typical: Route,
    /// The corners of every route in the group.
    pub paths: Vec<Vec<Point>>,
}

/// Maps over the bounds, row by row from the bottom. A cell is null where the player cannot walk.
#[derive(Clone, Debug, Serialize)]
pub struct Ground {
    pub mean_watched: f64,
    pub never_seen_share: f64,
    pub body_safe_share: f64,
    pub columns: usize,
    pub rows: usize,
    pub watched: Vec<Option<f64>>,
    pub never_seen: Vec<Option<u8>>,
    pub body_safe: Vec<Option<u8>>,
    pub heat: Vec<u32>,
}

impl Analysis {
    /// The analysis as JSON. `ghostrun analyze --json` prints these keys, and adds
    /// others such as `file` and `warnings`.
    pub fn to_json(&self) -> String {
        ghostrun_world::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        json["warnings"] = serde_json::json!(self.warnings);
        json
    }

    pub(crate) fn new(verdict: Verdict, reason: Option<String>) -> Self {
        Self {
            verdict,
            reason,
            detection: None,
            findings: Vec::new(),
            warnings: Vec::new(),
            ghostable: None,
            fewest_takedowns: None,
            required_takedowns: None,
            fastest: None,
            margin: None,
            margin_unbounded: None,
            blockers: None,
            difficulty: None,
            proved: Proved::default(),
            details: Details::default(),
        }
    }
}

pub(crate) fn spell<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(verdict.as_str())
}
