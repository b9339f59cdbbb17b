//! What this crate's unit tests share.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::{Level, Point};
use serde_json::{Value, json};

/// An empty 20 × 10 room, from (1, 1) to (19, 1), with the keys of `changes` in place of its own.
pub fn room(mut changes: Value) -> Level {
    let defaults = [
        ("version", json!(1)),
        ("bounds", json!([0, 0, 20, 10])),
        ("player", json!({"start": [1, 1]})),
        ("goal", json!({"at": [19, 1]})),
    ];
    for (key, value) in defaults {
        changes.as_object_mut().unwrap().entry(key).or_insert(value);
    }
    Level::from_json(changes.to_string()).unwrap()
}

/// This many seeds, or as many as `GHOSTRUN_SEEDS` asks for.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GHOSTRUN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

pub fn distance(a: Point, b: Point) -> f64 {
    Vec2::from(a).distance(b.into())
}
