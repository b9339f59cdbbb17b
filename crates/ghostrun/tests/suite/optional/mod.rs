//! The optional rules.

mod answers;
mod bad_input;
mod deeds;
mod disc;
mod examples;
mod proofs;
mod properties;
mod reach;
mod routines;
mod senses;

use ghostrun::{FaultKind, Level, Objective, Plan, Verdict};
use serde_json::{Value, json};

use crate::support::{fault_kind, room, solve_within};

/// A plan from steps of the form `[t, x, y]` or `[t, x, y, {more keys}]`, after the start at (1, 1).
fn steps(list: Value) -> Plan {
    let step = |step: &Value| {
        let mut keys = step.get(3).cloned().unwrap_or(json!({}));
        (keys["t"], keys["at"]) = (step[0].clone(), json!([step[1], step[2]]));
        keys
    };
    let steps: Vec<_> = [json!([0, 1, 1])].iter().chain(list.as_array().unwrap()).map(step).collect();
    Plan::from_json(json!({"steps": steps}).to_string()).unwrap()
}

fn using(object: &str) -> Value {
    json!({"action": "use", "object": object})
}

fn taking_down(guard: &str) -> Value {
    json!({"action": "takedown", "guard": guard})
}

/// A guard who stands and sees nothing, with `changes` laid over him.
fn guard(id: &str, at: [f64; 2], changes: Value) -> Value {
    let mut guard = json!({"id": id, "at": at, "fov": 0, "range": 0});
    guard.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    guard
}

/// The plan that `case` gives is valid for a value just on one side of `edge`, and has this fault just on the
/// other. `side` is 1 if the greater value is the valid one, and otherwise −1.
#[track_caller]
fn assert_edge(edge: f64, side: f64, kind: FaultKind, case: impl Fn(f64) -> (Value, Plan)) {
    for (value, expected) in [(edge + side * 1e-4, None), (edge - side * 1e-4, Some(kind))] {
        let (changes, plan) = case(value);
        let level = room(changes);
        assert_eq!(fault_kind(&level, &plan), expected, "at {value}: {:?}", ghostrun::verify(&level, &plan));
    }
}

/// The verdict on the room with these `changes`, after a fixed amount of work.
fn verdict(changes: Value) -> Verdict {
    solve_within(&room(changes), Objective::Any, 20_000).verdict
}

fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/levels/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A built-in level, with the value at each JSON pointer replaced.
fn example_with(name: &str, changes: &[(&str, Value)]) -> Level {
    let mut level = serde_json::to_value(Level::from_json(example_text(name)).unwrap().def()).unwrap();
    changes.iter().for_each(|(pointer, value)| {
        *level.pointer_mut(pointer).unwrap_or_else(|| panic!("{name} has no {pointer}")) = value.clone()
    });
    Level::from_json(level.to_string()).unwrap_or_else(|error| panic!("{name}: {error}"))
}
