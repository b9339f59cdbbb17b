//! The optional rules.

mod answers;
mod bad_input;
mod disc;
mod examples;
mod proofs;
mod properties;
mod reach;

use ghostrun::{Level, Objective, Verdict};
use ghostrun_world::test_support::{assert_edge, guard, steps, taking_down, using};
use serde_json::Value;

use crate::support::{room, solve_within};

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
