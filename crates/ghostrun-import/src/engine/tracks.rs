//! The guards' poses in each frame, as `tracks.gd` records them.

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Vec2, bearing, direction};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::build::GuardNodes;
use crate::trace::{Keyframe, shortest_turn};

/// What was recorded of one guard.
#[derive(Deserialize)]
pub struct Track {
    /// The frame in which the guard appeared.
    pub first_frame: usize,
    /// The guard's position in each frame from then on, in the editor's coordinates.
    pub places: Vec<[f64; 3]>,
    /// For each of the nodes that may be the guard's eye, its direction in each frame, in the editor's radians.
    pub bearings: Vec<Vec<f64>>,
    /// The value in each frame of the property that may be the guard's facing.
    pub held: Vec<Json>,
    /// The guard's variables that changed, each with a dot before its name, and the paths of his areas that did.
    pub changed: Vec<String>,
    /// The name of a script of the guard's that reads the computer's clock.
    pub clock: Option<String>,
    /// The name of an eye, an area or a body that did not keep its distance from the guard.
    pub loose_part: Option<String>,
    /// Whether the guard or his eye was mirrored at some times and not at others.
    pub is_mirrored: bool,
    /// Whether the guard's process mode ever switched him off.
    pub sleeps: bool,
}

/// The part of a request that says which `guards` to record. Each comes with the paths of the nodes whose rotation
/// is recorded.
pub fn request<'a>(guards: impl Iterator<Item = (&'a GuardNodes, Vec<String>)>, frame: &Frame) -> Json {
    let guards = guards.map(|(guard, eyes)| {
        json!({"id": guard.id, "node": guard.node, "eyes": eyes, "property": guard.facing_property})
    });
    let ahead = (direction(frame.compass.zero.to_radians()) * Vec2::from(frame.scale)).normalize();
    json!({"guards": Vec::from_iter(guards), "ahead": ahead.to_array()})
}

/// Converts a direction on the editor's floor to the level's degrees.
pub fn facing_along(vector: Vec2, frame: &Frame) -> f64 {
    bearing(vector / Vec2::from(frame.scale)).to_degrees()
}

/// Projects a point of the editor onto its floor.
pub fn on_floor([x, y, z]: [f64; 3], frame: &Frame) -> Vec2 {
    Vec2::new(x, if frame.floor.is_some() { z } else { y })
}

impl Track {
    /// The guard's facing in each frame, if its eye is the node with this index among the `bearings`.
    pub fn facings(&self, eye: usize, guard: &GuardNodes, frame: &Frame) -> Vec<f64> {
        self.bearings[eye]
            .iter()
            .map(|&angle| facing_along(direction(angle), frame) + guard.eye_offset)
            .collect()
    }

    /// The guard's poses in the level, for a game with `rate` frames a second. `facings` may be empty.
    pub fn keyframes(&self, facings: &[f64], rate: f64, frame: &Frame) -> Vec<Keyframe> {
        let mut unwrapped = facings.first().copied().unwrap_or_default();
        let keyframe = |(index, &place): (usize, &[f64; 3])| Keyframe {
            time: (self.first_frame + index) as f64 / rate,
            at: frame.to_level(on_floor(place, frame).into()).into(),
            facing: facings.get(index).map(|&facing| {
                unwrapped += shortest_turn(unwrapped, facing);
                unwrapped
            }),
        };
        self.places.iter().enumerate().map(keyframe).collect()
    }
}
