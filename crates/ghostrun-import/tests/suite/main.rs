//! Imports of small editors' files that the tests write.

mod bodies;
mod cones;
mod damage;
mod depth;
mod doors;
mod doubts;
mod elements;
mod extends;
mod floors;
mod godot;
mod godot_entities;
mod godot_physics;
mod godot_references;
mod godot_scripts;
mod intent;
mod ldtk;
mod mapping;
mod moving_bodies;
mod objects;
mod player_shape;
mod roles;
mod routes;
mod stops;
mod suggest;
#[path = "../support/mod.rs"]
mod support;
mod tiled;
mod tiled_types;
mod traces;
mod unity;
mod unity_colliders;
mod unity_projects;
mod unity_scripts;
mod unity_tiles;
mod values;

/// The seeds of a property test: `usual` of them, unless `GHOSTRUN_SEEDS` asks for another number.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GHOSTRUN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
