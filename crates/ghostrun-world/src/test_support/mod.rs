//! Small levels and plans for tests. The `test-support` feature shares them with the tests of other crates.

pub mod transform;

use serde_json::{Value, json};

use crate::{Action, FaultKind, Level, Plan, PlanStep, Point, verify};

/// An empty 20 × 10 room, from (1, 1) to (19, 1), with the keys of `changes` added or replaced.
pub fn room_json(changes: Value) -> Value {
    let mut room =
        json!({"version": 1, "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]}});
    room.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    room
}

/// The level that [`room_json`] describes.
pub fn room(changes: Value) -> Level {
    Level::from_json(room_json(changes).to_string()).unwrap_or_else(|error| panic!("{error}"))
}

/// A corridor whose middle 6 units or so a camera watches, except for `gap` seconds from t = 10 in each lap.
pub fn gate(gap: f64) -> Value {
    json!({
        "walls": [{"rect": [0, 2, 7, 10]}, {"rect": [13, 2, 20, 10]}],
        "fences": [{"rect": [7, 2, 13, 2.5]}],
        "guards": [{"id": "camera", "at": [10, 9], "facing": 270, "fov": 180, "range": 30, "invulnerable": true,
                    "patrol": [{"wait": 10}, {"face": 90}, {"wait": gap}, {"face": 270}]}]
    })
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

/// A plan that goes straight across the room at speed 1, after waiting until `departure`.
pub fn dash(departure: f64) -> Plan {
    plan(&[(0.0, [1.0, 1.0], ""), (departure, [1.0, 1.0], ""), (departure + 18.0, [19.0, 1.0], "")])
}

/// The kind of the first fault of `plan`, or `None` if the plan is valid.
pub fn fault_kind(level: &Level, plan: &Plan) -> Option<FaultKind> {
    verify(level, plan).err().map(|fault| fault.kind)
}

/// A plan from steps of the form `[t, x, y]` or `[t, x, y, {more keys}]`, after the start at (1, 1).
pub fn steps(list: Value) -> Plan {
    let step = |step: &Value| {
        let mut keys = step.get(3).cloned().unwrap_or(json!({}));
        (keys["t"], keys["at"]) = (step[0].clone(), json!([step[1], step[2]]));
        keys
    };
    let steps: Vec<_> = [json!([0, 1, 1])].iter().chain(list.as_array().unwrap()).map(step).collect();
    Plan::from_json(json!({"steps": steps}).to_string()).unwrap()
}

/// The keys of a step that uses `object`.
pub fn using(object: &str) -> Value {
    json!({"action": "use", "object": object})
}

/// The keys of a step that takes `guard` down by hand.
pub fn taking_down(guard: &str) -> Value {
    json!({"action": "takedown", "guard": guard})
}

/// A guard who stands and sees nothing, with the keys of `changes` replacing those defaults.
pub fn guard(id: &str, at: [f64; 2], changes: Value) -> Value {
    let mut guard = json!({"id": id, "at": at, "fov": 0, "range": 0});
    guard.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    guard
}

/// Asserts that the plan which `case` gives is valid for a value just on one side of `edge`, and has this fault just on the
/// other. `side` is 1 if the greater value is the valid one, and otherwise −1.
#[track_caller]
pub fn assert_edge(edge: f64, side: f64, kind: FaultKind, case: impl Fn(f64) -> (Value, Plan)) {
    for (value, expected) in [(edge + side * 1e-4, None), (edge - side * 1e-4, Some(kind))] {
        let (changes, plan) = case(value);
        let level = room(changes);
        assert_eq!(fault_kind(&level, &plan), expected, "at {value}: {:?}", verify(&level, &plan));
    }
}
