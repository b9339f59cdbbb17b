//! Levels to test on, and a second opinion on plans.

#[cfg(feature = "cli")]
pub mod desk;
pub mod planted;
pub mod random;
pub mod rich;
pub mod sampled;
pub mod stepped;
pub mod transform;

use std::time::Duration;

use ghostrun::{
    Action, FaultKind, Level, LevelDef, Objective, Options, Outcome, Plan, PlanStep, Point, Search, solve,
    verify,
};
use serde_json::{Value, json};

pub const EXAMPLES: [&str; 5] =
    ["three-guards", "cathedral-courtyard", "aventa-alley", "aventa-station", "albarca-baths"];

pub fn example(name: &str) -> LevelDef {
    let text = std::fs::read(format!("{}/levels/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Level::from_json(text).unwrap().def().clone()
}

/// An empty 20 × 10 room, from (1, 1) to (19, 1), with `changes` laid over it.
pub fn room_json(changes: Value) -> Value {
    let mut room =
        json!({"version": 1, "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]}});
    room.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    room
}

pub fn room(changes: Value) -> Level {
    Level::from_json(room_json(changes).to_string()).unwrap_or_else(|error| panic!("{error}"))
}

/// A corridor whose middle 6 units or so a camera watches, but for `gap` seconds from t = 10 in each lap.
pub fn gate(gap: f64) -> Value {
    json!({
        "walls": [{"rect": [0, 2, 7, 10]}, {"rect": [13, 2, 20, 10]}],
        "fences": [{"rect": [7, 2, 13, 2.5]}],
        "guards": [{"id": "camera", "at": [10, 9], "facing": 270, "fov": 180, "range": 30, "invulnerable": true,
                    "patrol": [{"wait": 10}, {"face": 90}, {"wait": gap}, {"face": 270}]}]
    })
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

/// A plan from its times and places, where an action is a guard's id or `"drop"`.
pub fn plan(steps: &[(f64, Point, &str)]) -> Plan {
    let step = |&(t, at, action): &(f64, Point, &str)| match action {
        "" => PlanStep::new(t, at),
        "drop" => PlanStep::new(t, at).doing(Action::Drop),
        guard => PlanStep::new(t, at).doing(Action::Takedown(guard.into())),
    };
    Plan::new(steps.iter().map(step).collect())
}

/// Straight across the room at speed 1, after waiting until `departure`.
pub fn dash(departure: f64) -> Plan {
    plan(&[(0.0, [1.0, 1.0], ""), (departure, [1.0, 1.0], ""), (departure + 18.0, [19.0, 1.0], "")])
}

pub fn fault_kind(level: &Level, plan: &Plan) -> Option<FaultKind> {
    verify(level, plan).err().map(|fault| fault.kind)
}
