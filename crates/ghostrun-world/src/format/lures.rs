//! Things that take guards off their routines.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PatrolStep, Point, Shape, is_default};

/// Something that the player may set off once, to lure guards away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Distraction {
    /// A name that no other distraction has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where the player sets the distraction off.
    pub at: Point,
    /// How near the player must be.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// For each guard's id, the steps that the guard does before starting the patrol again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub responses: BTreeMap<String, Vec<PatrolStep>>,
    /// The noise that the distraction makes, for guards who have no response.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    /// Where the noise is, if not at `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise_at: Option<Point>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Distraction {
    /// A distraction at `at` that has no responses and no noise yet.
    pub fn new(id: impl Into<String>, at: Point) -> Self {
        Self {
            id: id.into(),
            at,
            radius: 0.0,
            responses: BTreeMap::new(),
            noise: None,
            noise_at: None,
            meta: None,
        }
    }
}

/// A sound. Each guard in earshot walks over, looks, walks back and carries on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Noise {
    /// The distance from which guards hear the noise, through any wall.
    #[schemars(range(min = 0))]
    pub earshot: f64,
    /// How long a guard stands at the noise.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub look_time: f64,
    /// The time from the player's action until the noise sounds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub delay: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Noise {
    /// A noise that is heard as far as `earshot`, with no delay and no time spent looking.
    pub fn new(earshot: f64) -> Self {
        Self { earshot, look_time: 0.0, delay: 0.0, meta: None }
    }
}

/// Something that the player throws or puts down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Noisemaker {
    /// A name that no other noisemaker has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// How many the player has.
    pub count: u32,
    /// How far the player can throw one. With 0, he puts it down where he stands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub range: f64,
    /// The noise that one makes where it lands.
    pub noise: Noise,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Noisemaker {
    /// A supply of `count` noisemakers, which are put down and not thrown.
    pub fn new(id: impl Into<String>, count: u32, noise: Noise) -> Self {
        Self { id: id.into(), count, range: 0.0, noise, meta: None }
    }
}

/// An area that gives guards new patrols when the player first enters it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Trigger {
    /// A name that no other trigger has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// The area that the player's centre must enter.
    pub area: Shape,
    /// For each guard's id, the steps that the guard repeats from then on.
    pub patrols: BTreeMap<String, Vec<PatrolStep>>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Trigger {
    /// A trigger that gives guards these `patrols` when the player enters `area`.
    pub fn new(id: impl Into<String>, area: Shape, patrols: BTreeMap<String, Vec<PatrolStep>>) -> Self {
        Self { id: id.into(), area, patrols, meta: None }
    }
}
