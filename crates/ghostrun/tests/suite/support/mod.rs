//! Levels to test on, and a second opinion on plans.

#[cfg(feature = "cli")]
pub mod desk;
pub mod planted;
pub mod random;
pub mod rich;
pub mod sampled;
pub mod stepped;

use std::time::Duration;

use ghostrun::{Level, LevelDef, Objective, Options, Outcome, Plan, Point, Search, solve, verify};
pub use ghostrun_world::test_support::{dash, fault_kind, gate, plan, room, room_json, transform};
use serde_json::{Value, json};

pub const EXAMPLES: [&str; 5] =
    ["three-guards", "cathedral-courtyard", "aventa-alley", "aventa-station", "albarca-baths"];

pub fn example(name: &str) -> LevelDef {
    let text = std::fs::read(format!("{}/levels/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Level::from_json(text).unwrap().def().clone()
}

/// A corridor that a guard who sees all round him paces, with an alcove from this x to the next if there is one.
pub fn plug(alcove: Option<f64>) -> Value {
    let x = alcove.unwrap_or(20.0);
    json!({
        "walls": [{"rect": [0, 2, x, 10]}, {"rect": [x + 1.0, 2, 22, 10]}],
        "guards": [{"id": "plug", "at": [6, 1], "fov": 360, "range": 3, "patrol": [{"move": [15, 1]}, {"move": [6, 1]}]}]
    })
}

/// Each guard watches the back of the next, and the last watches the goal.
pub fn chain() -> Value {
    let guards: Vec<_> = (0..4)
        .map(|it| json!({"id": format!("g{it}"), "at": [4 + 4 * it, 5], "fov": 70, "range": 5.5}))
        .collect();
    json!({"goal": {"at": [19, 5]}, "guards": guards, "rules": {"takedown_radius": 1}})
}

/// A gate whose gap is too short by less than any proof can tell, so a search of it goes on and on.
pub fn undecidable() -> Value {
    gate(5.999)
}

/// This many seeds, or as many as `GHOSTRUN_SEEDS` asks for.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GHOSTRUN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// A budget that no slow machine runs out of.
pub fn options(objective: Objective) -> Options {
    Options::default().with_objective(objective).with_budget(Duration::from_secs(600))
}

/// A plan that both the exact check and the sampling one accept.
#[track_caller]
pub fn plan_for(level: &Level, objective: Objective) -> Plan {
    let outcome = solve(level, &options(objective));
    let plan = outcome.plan.unwrap_or_else(|| panic!("{:?} for {}", outcome.reason, level.def().to_json()));
    assert_sound(level, &plan);
    plan
}

#[track_caller]
pub fn assert_sound(level: &Level, plan: &Plan) {
    assert_eq!(verify(level, plan), Ok(()), "{}{}", level.def().to_json(), plan.to_json());
    assert_eq!(
        sampled::first_sighting(level.def(), plan, 0.0),
        None,
        "{}{}",
        level.def().to_json(),
        plan.to_json()
    );
}

/// The outcome after a fixed amount of work, which unlike a budget is the same on every machine.
pub fn solve_within(level: &Level, objective: Objective, slices: usize) -> Outcome {
    search_within(level, &options(objective), slices)
}

/// A plan, if a short search with no proofs beside it finds one.
pub fn a_plan(level: &Level) -> Option<Plan> {
    let mut search = ghostrun_solve::search_without_proof(level, &options(Objective::Any));
    (0..400).find_map(|_| search.run_for(Duration::ZERO).cloned())?.plan
}

pub fn search_within(level: &Level, options: &Options, slices: usize) -> Outcome {
    let mut search = Search::new(level, options);
    if (0..slices).all(|_| search.run_for(Duration::ZERO).is_none()) {
        search.canceller().cancel();
    }
    search.finish()
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn toward(from: Point, degrees: f64, length: f64) -> Point {
    [from[0] + length * degrees.to_radians().cos(), from[1] + length * degrees.to_radians().sin()]
}

pub fn bearing(from: Point, to: Point) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees()
}
