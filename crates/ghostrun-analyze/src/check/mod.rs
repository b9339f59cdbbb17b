//! Tests a level against its intent, which is the list of claims that its author makes about it.
//!
//! There are three kinds of claim, each in its own module. In a level with random patrols, a claim that holds with the
//! level's own seed is then tested against the other draws.

mod checkpoint;
mod claim;
mod import;
mod never_seen;
mod plans;

use std::time::Instant;

use ghostrun_world::format::{checkpoint_name, shape_label};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{Doubt, Level};
use serde::Serialize;
use serde_json::{Value, json};

use crate::edits::edited;
use crate::every_draw::{EveryDraw, has_random_patrols};
use crate::inquiry::{Inquiry, UNLIMITED_WORK};
use crate::options::CheckOptions;
use crate::random_patrols::WORK_PER_SEED;
use checkpoint::Checkpoint;
pub use claim::Status;
use claim::{Claim, Finding};
use never_seen::NeverSeen;
use plans::{PlanClaim, Requirement};

/// The results of testing every claim of a level's intent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckReport {
    /// One result for each claim. The first is for `solvable`, which every level claims unless it says otherwise.
    /// A level with doubts ends with the claim [`Check::IMPORT`], which fails.
    pub checks: Vec<Check>,
    /// The reasons why the results may not hold in the game that the level was imported from.
    pub doubts: Vec<Doubt>,
}

/// The result of testing one claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The claim's key in the intent, such as `required_takedowns[1]`.
    pub claim: String,
    /// What was claimed, for people to read: `ghostable = false`, `checkpoint "Cellar"`, or else the key.
    pub title: String,
    /// Whether the claim holds.
    pub status: Status,
    /// What was found, in words that may change.
    pub message: String,
    /// The milliseconds that the test took.
    pub elapsed_ms: f64,
    /// The element of the level that the claim is about, for an editor to select, such as `guards[2]`, `player` or
    /// `intent.min_margin`. It is not in the JSON.
    #[serde(skip)]
    pub element: String,
}

impl CheckReport {
    /// Whether every claim passed.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.status == Status::Passed)
    }

    /// What `ghostrun check --json` prints for one level in its list. The command adds only the name of the file and,
    /// for an editor's file, the report of its import.
    pub fn to_json(&self) -> String {
        ghostrun_world::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        json!({"passed": self.passed(), "checks": self.checks, "doubts": self.doubts})
    }
}

/// Tests each claim of the level's intent.
pub fn check(level: &Level, options: &CheckOptions) -> CheckReport {
    check_with(level, options, &|_| {})
}

/// Does what [`check`] does, and calls `on_progress` often with the key of the claim that is being tested.
pub fn check_with(level: &Level, options: &CheckOptions, on_progress: &dyn Fn(&str)) -> CheckReport {
    let mut checks = check_within(level, || Inquiry::new(options.budget, 1.0, on_progress));
    let doubts = level.doubts();
    checks.extend(import::check(&doubts));
    CheckReport { checks, doubts }
}

/// Tests each claim within an inquiry of its own, which `new_inquiry` makes.
pub fn check_within<'a>(level: &Level, new_inquiry: impl Fn() -> Inquiry<'a>) -> Vec<Check> {
    let run = |ListedClaim { key, title, element, claim }| {
        let started = Instant::now();
        let inquiry = new_inquiry();
        inquiry.begin(&key, 1.0);
        let mut finding = claim.test(level, UNLIMITED_WORK, &inquiry);
        if finding.status == Status::Passed && has_random_patrols(level) {
            finding = test_other_draws(level, &*claim, &key, &finding.message, &inquiry);
        }
        let elapsed_ms = started.elapsed().as_micros() as f64 / 1e3;
        Check { claim: key, title, status: finding.status, message: finding.message, elapsed_ms, element }
    };
    list_claims(level).into_iter().map(run).collect()
}

/// A claim with its [`Check::claim`], its [`Check::title`] and its [`Check::element`].
struct ListedClaim {
    key: String,
    title: String,
    element: String,
    claim: Box<dyn Claim>,
}

impl ListedClaim {
    fn new(key: impl Into<String>, claim: impl Claim + 'static) -> Self {
        let key = key.into();
        Self { element: format!("intent.{key}"), title: key.clone(), key, claim: Box::new(claim) }
    }

    /// The claim that `key` has this value. The title of a claim of `false` says so.
    fn of_a_flag(key: &str, value: bool, claim: PlanClaim) -> Self {
        let title = if value { key.into() } else { format!("{key} = false") };
        Self { title, ..Self::new(key, claim) }
    }

    /// Calls the claim by the `name` of the thing that it is about, if that has one.
    fn named(self, noun: &str, name: Option<&str>) -> Self {
        Self { title: name.map_or(self.title, |name| format!("{noun} {}", quoted(name))), ..self }
    }

    fn about(self, element: impl Into<String>) -> Self {
        Self { element: element.into(), ..self }
    }
}

/// The claims of the level's intent, in the order in which they are reported.
fn list_claims(level: &Level) -> Vec<ListedClaim> {
    let world = World::of(level);
    let intent = &level.def().intent;
    let is_solvable = intent.solvable.unwrap_or(true);
    let mut claims =
        vec![ListedClaim::of_a_flag("solvable", is_solvable, PlanClaim::solvable(intent.solvable))];
    if let Some(is_ghostable) = intent.ghostable {
        let claim = PlanClaim::new(Requirement::Ghosting, is_ghostable);
        claims.push(ListedClaim::of_a_flag("ghostable", is_ghostable, claim));
    }
    let required = intent.required_takedowns.iter().filter_map(|id| world.sensors().find(id));
    for (index, guard) in required.enumerate() {
        let claim = PlanClaim::new(Requirement::LeaveStanding(guard), false);
        let listed = ListedClaim::new(format!("required_takedowns[{index}]"), claim);
        claims.push(listed.about(format!("guards[{}]", guard.index())));
    }
    if let Some(margin) = intent.min_margin {
        claims.push(ListedClaim::new("min_margin", PlanClaim::new(Requirement::Margin(margin), true)));
    }
    if let Some(time) = intent.fastest_at_least {
        claims.push(ListedClaim::new("fastest_at_least", PlanClaim::new(Requirement::FinishBy(time), false)));
    }
    if let Some(time) = intent.fastest_at_most {
        claims.push(ListedClaim::new("fastest_at_most", PlanClaim::new(Requirement::FinishBy(time), true)));
    }
    for (index, shape) in world.terrain().never_seen().polygons().iter().enumerate() {
        let listed = ListedClaim::new(format!("never_seen[{index}]"), NeverSeen { shape: shape.clone() });
        claims.push(listed.named("safe area", shape_label(&intent.never_seen[index])));
    }
    if intent.safe_start {
        claims.push(
            ListedClaim::new("safe_start", Checkpoint { at: level.def().player.start }).about("player"),
        );
    }
    for (index, &at) in intent.checkpoints.iter().enumerate() {
        let listed = ListedClaim::new(format!("checkpoints[{index}]"), Checkpoint { at });
        claims.push(listed.named("checkpoint", checkpoint_name(level.def(), at)));
    }
    claims
}

/// Tests a `claim` against the other draws of the random patrols, after it has passed with the level's own seed and
/// this `message`. It tries to prove the claim for every draw, and then to find a seed with which the claim fails.
fn test_other_draws(
    level: &Level,
    claim: &dyn Claim,
    key: &str,
    message: &str,
    inquiry: &Inquiry<'_>,
) -> Finding {
    inquiry.calibrate();
    inquiry.begin(key, 0.5);
    if EveryDraw::of(level).is_some_and(|every_draw| claim.holds_for_every_draw(level, &every_draw, inquiry))
    {
        return Finding::passed(format!(
            "{message}, and the claim holds for every draw of the random patrols"
        ));
    }

    inquiry.begin(key, 1.0);
    let seed_count = claim.seeds_to_search();
    let mut passed = 0;
    for seed in (0..seed_count).take_while(|_| inquiry.has_time()) {
        let Ok(reseeded) = edited(level, |def| def.rules.patrol_seed = seed) else { continue };
        let finding = claim.test(&reseeded, WORK_PER_SEED, inquiry);
        match finding.status {
            Status::Passed => passed += 1,
            Status::Failed => {
                return Finding::failed(format!("with a patrol_seed of {seed}, {}", finding.message));
            }
            Status::Undecided => {}
        }
    }
    let seeds = format!("the seeds from 0 to {}", seed_count - 1);
    if claim.passes_on_a_sample() && passed == seed_count {
        return Finding::passed(format!("{message}, and one does with each of {seeds}"));
    }
    Finding::undecided(format!(
        "it holds with the level's own patrol_seed and with {passed} of {seeds}, \
         but it is not proved for the other draws of the random patrols"
    ))
}
