//! The built-in example levels, and changes to the test room that several tests use.

use ghostrun_world::test_support::gate;
use ghostrun_world::{Level, LevelDef};
use serde_json::{Value, json};

/// The names of the built-in levels that use only the basic rules.
pub const EXAMPLES: [&str; 5] =
    ["three-guards", "cathedral-courtyard", "aventa-alley", "aventa-station", "albarca-baths"];

/// The file of a built-in level, such as `heist` or `rules/key`.
pub fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../ghostrun/levels/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The definition of a built-in level.
pub fn example(name: &str) -> LevelDef {
    Level::from_json(example_text(name)).unwrap().def().clone()
}

/// A built-in level, with the value at each JSON pointer replaced.
pub fn example_with(name: &str, changes: &[(&str, Value)]) -> Level {
    let mut level = serde_json::to_value(Level::from_json(example_text(name)).unwrap().def()).unwrap();
    changes.iter().for_each(|(pointer, value)| {
        *level.pointer_mut(pointer).unwrap_or_else(|| panic!("{name} has no {pointer}")) = value.clone()
    });
    Level::from_json(level.to_string()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Changes that make the test room a corridor, blocked by a pacing guard who sees in every direction.
/// `alcove` is the x at which a side passage begins, 1 unit wide, where the player can let the guard pass.
pub fn plug(alcove: Option<f64>) -> Value {
    let x = alcove.unwrap_or(20.0);
    json!({
        "walls": [{"rect": [0, 2, x, 10]}, {"rect": [x + 1.0, 2, 22, 10]}],
        "guards": [{"id": "plug", "at": [6, 1], "fov": 360, "range": 3, "patrol": [{"move": [15, 1]}, {"move": [6, 1]}]}]
    })
}

/// Changes that add a row of four guards. Each watches the back of the next, and the last watches the goal.
pub fn chain() -> Value {
    let guards: Vec<_> = (0..4)
        .map(|index| json!({"id": format!("g{index}"), "at": [4 + 4 * index, 5], "fov": 70, "range": 5.5}))
        .collect();
    json!({"goal": {"at": [19, 5]}, "guards": guards, "rules": {"takedown_radius": 1}})
}

/// A [`gate`] whose gap is too short, by less than a proof can detect. A search of it never reaches a verdict.
pub fn undecidable() -> Value {
    gate(5.999)
}
