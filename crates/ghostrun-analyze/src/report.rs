//! The result of an analysis. Each field is a key of its JSON, which `docs/reference/analysis.md` lists for users.

use ghostrun_solve::{Stuck, Verdict};
use ghostrun_world::{Detection, Doubt, Point, Warning, doubt};
use serde::{Serialize, Serializer};

use crate::difficulty::DifficultyParts;
use crate::explain::Cause;
use crate::play_styles::StyleResult;
use crate::random_patrols::RandomPatrols;
use crate::route::Route;
use crate::wording::serialize_verdict;

/// What a level demands of a player and how hard it is. An answer is `None` if it is undecided or does not apply.
///
/// Guards are given by their ids, and times are in seconds. A guard *goes down* by a take-down or in a fight. A plan's
/// *margin* is how early or late the player could be without being seen.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether the level can be beaten.
    #[serde(serialize_with = "serialize_verdict")]
    pub verdict: Verdict,
    /// Why there is no plan, if none was found.
    pub reason: Option<String>,
    /// How far the search got and what stopped it. It is given exactly when the verdict is unknown.
    pub stuck: Option<Stuck>,
    /// The least that the player is noticed in any plan that was found.
    pub detection: Option<Detection>,
    /// The answers in plain sentences, whose wording may change.
    pub findings: Vec<String>,
    /// Whether some plan has no take-down and no fight. If this is given, it is proved.
    pub ghostable: Option<bool>,
    /// The smallest number of take-downs in any plan that was found.
    pub fewest_takedowns: Option<usize>,
    /// The guards who go down in every plan. If this is given, it is proved.
    pub required_takedowns: Option<Vec<String>>,
    /// The earliest finishing time that was found.
    pub fastest: Option<f64>,
    /// The greatest margin that was found. It is `None` if the margin is unbounded.
    pub margin: Option<f64>,
    /// Whether some plan stays in areas that are never seen, so that its margin has no limit.
    pub margin_unbounded: Option<bool>,
    /// For an impossible level, guards whose removal makes it solvable. It is empty if removing guards is not enough.
    pub blockers: Option<Vec<String>>,
    /// How hard the level is, from 0 to 1. An impossible level has 1.
    pub difficulty: Option<f64>,
    /// Which answers are proved, and not only the best found.
    pub proved: Proved,
    /// Likely mistakes in the level. They are in [`Analysis::to_json`], but `Serialize` leaves them out.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// The reasons why these answers may not hold in the game that the level was imported from.
    pub doubts: Vec<Doubt>,
    /// Whether every question got all of its work. If the budget ran out, another run may give other answers.
    pub complete: bool,
    /// The milliseconds that compiling and analysing the level took.
    pub elapsed_ms: f64,
    /// For an impossible level, what would have to change. Each cause is proved.
    pub causes: Vec<Cause>,
    /// The guards who are proved to go down in every plan, even if that is undecided for other guards.
    pub surely_required: Vec<String>,
    /// The guards who go down in every plan that was found, but are not proved to go down in every plan.
    pub perhaps_required: Vec<String>,
    /// Pairs of required guards, of whom the first goes down before the second in every plan. Pairs that follow from
    /// the listed ones are left out.
    pub takedown_order: Vec<[String; 2]>,
    /// Guards who are proved to make no difference: removing one would not make the level 3% faster, add 15% to its
    /// margin or save a take-down.
    pub idle_guards: Option<Vec<String>>,
    /// Whether every plan needs near-perfect play.
    pub hairline: Option<bool>,
    /// The parts of which [`Analysis::difficulty`] is a weighted sum.
    pub difficulty_parts: Option<DifficultyParts>,
    /// The fastest plan for each style of play. It is empty unless the level has combat.
    pub approaches: Vec<StyleResult>,
    /// How many patrol seeds can be beaten, if any patrol is random. Every other answer is for the level's own seed.
    pub random_patrols: Option<RandomPatrols>,
    /// The best plans that were found.
    pub plans: BestPlans,
    /// How many varied routes were found, to stand for many players.
    pub route_count: usize,
    /// How many of the varied routes came from random trees. The rest are detours by the main solver.
    pub sampled_route_count: usize,
    /// The largest groups of similar routes among the varied ones, largest first.
    pub route_groups: Vec<RouteGroup>,
    /// The routes from playtests that the analysis was given to measure.
    pub recorded_routes: Vec<Route>,
    /// Maps of what the guards watch and of where the routes go.
    pub ground: Option<FloorMaps>,
    /// For an impossible level, convex shapes that contain every place that the player can reach unseen. It is empty
    /// if the shapes were not worked out.
    pub reachable_ground: Vec<Vec<Point>>,
}

/// Which answers of an [`Analysis`] are proved. Each field has the name of its answer.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// A plan with no take-down and no fight was found, or it is proved that there is none.
    pub ghostable: bool,
    /// No plan has fewer take-downs.
    pub fewest_takedowns: bool,
    /// Every guard is either proved to go down in every plan, or left standing by some plan.
    pub required_takedowns: bool,
    /// No plan is more than 3% faster.
    pub fastest: bool,
    /// No plan has 15% more margin.
    pub margin: bool,
    /// With any one of the blockers put back, the level is impossible.
    pub blockers: bool,
    /// A plan with a little room and time to spare was found, or it is proved that there is none.
    pub hairline: bool,
    /// Every guard is either proved to be idle, or proved to make a difference.
    pub idle_guards: bool,
}

/// The best plans of an [`Analysis`], each with its measures. All are `None` if the level was not solved.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BestPlans {
    /// The plan that finishes first.
    pub fastest: Option<Route>,
    /// The fastest of the plans that have the fewest take-downs.
    pub fewest_takedowns: Option<Route>,
    /// The plan with the greatest margin.
    pub most_forgiving: Option<Route>,
}

impl BestPlans {
    /// The plans that were found, in the order of the fields.
    pub fn iter(&self) -> impl Iterator<Item = &Route> {
        [&self.fastest, &self.fewest_takedowns, &self.most_forgiving].into_iter().flatten()
    }
}

/// Routes that take down the same guards in the same order, and pass each obstacle on the same side.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RouteGroup {
    /// The share of all the varied routes that are in this group, from 0 to 1.
    pub share: f64,
    /// The route that is nearest to all the others in the group. Its name describes the group.
    pub typical: Route,
    /// The corners of every route in the group.
    pub paths: Vec<Vec<Point>>,
}

/// Maps on a grid over the level's bounds, for a player who is not crouching, with the doors shut and no guard lured.
///
/// Each map lists its cells row by row from the bottom. A cell is `None` where the player cannot walk.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FloorMaps {
    /// The mean of [`FloorMaps::watched`] over the walkable cells.
    pub mean_watched: f64,
    /// The share of the walkable cells that are never seen.
    pub never_seen_share: f64,
    /// The share of the walkable cells where a body is never found.
    pub body_safe_share: f64,
    /// The number of cells along x.
    pub columns: usize,
    /// The number of cells along y.
    pub rows: usize,
    /// The share of the time in which a player at the cell's centre is seen, from 0 to 1.
    pub watched: Vec<Option<f64>>,
    /// Whether a player at the cell's centre is never seen.
    #[serde(serialize_with = "serialize_as_digits")]
    pub never_seen: Vec<Option<bool>>,
    /// Whether a body could lie at the cell's centre for ever, with every guard up.
    #[serde(serialize_with = "serialize_as_digits")]
    pub body_safe: Vec<Option<bool>>,
    /// How many of the varied routes pass through the cell. It is empty if the level was not solved.
    pub heat: Vec<u32>,
}

/// Writes true as 1 and false as 0, so that every map is a list of numbers.
fn serialize_as_digits<S: Serializer>(cells: &[Option<bool>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.iter().map(|cell| cell.map(u8::from)))
}

impl Analysis {
    /// Every measured route: the best plans, then the typical route of each group, then the recorded routes.
    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        let typical = self.route_groups.iter().map(|group| &group.typical);
        self.plans.iter().chain(typical).chain(&self.recorded_routes)
    }

    /// The verdict as one sentence, whose wording may change. It says so if there are [doubts](Self::doubts).
    pub fn headline(&self) -> String {
        doubt::qualify(&self.plain_headline(), &self.doubts)
    }

    fn plain_headline(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        match self.verdict {
            Verdict::Solved if self.detection == Some(Detection::Glimpsed) => {
                "This level can be beaten, but no plan was found that is never glimpsed.".into()
            }
            Verdict::Solved if self.detection == Some(Detection::Fought) => {
                "This level can be beaten, but no plan was found without a fight.".into()
            }
            Verdict::Solved => "This level can be beaten unseen.".into(),
            Verdict::Impossible => format!("This level cannot be beaten: {reason}."),
            Verdict::Unknown => format!("No plan was found, and none was ruled out: {reason}."),
        }
    }

    /// What `ghostrun analyze --json` prints. The command adds only the name of the file and, for an editor's file,
    /// the report of its import.
    pub fn to_json(&self) -> String {
        ghostrun_world::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        json["warnings"] = serde_json::json!(self.warnings);
        json
    }

    /// An analysis with no answer but its verdict.
    pub(crate) fn new(verdict: Verdict, reason: Option<String>) -> Self {
        Self {
            verdict,
            reason,
            stuck: None,
            detection: None,
            findings: Vec::new(),
            ghostable: None,
            fewest_takedowns: None,
            required_takedowns: None,
            fastest: None,
            margin: None,
            margin_unbounded: None,
            blockers: None,
            difficulty: None,
            proved: Proved::default(),
            warnings: Vec::new(),
            doubts: Vec::new(),
            complete: false,
            elapsed_ms: 0.0,
            causes: Vec::new(),
            surely_required: Vec::new(),
            perhaps_required: Vec::new(),
            takedown_order: Vec::new(),
            idle_guards: None,
            hairline: None,
            difficulty_parts: None,
            approaches: Vec::new(),
            random_patrols: None,
            plans: BestPlans::default(),
            route_count: 0,
            sampled_route_count: 0,
            route_groups: Vec::new(),
            recorded_routes: Vec::new(),
            ground: None,
            reachable_ground: Vec::new(),
        }
    }
}
