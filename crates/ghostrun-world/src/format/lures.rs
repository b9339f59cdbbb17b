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
    /// Where it is set off.
    pub at: Point,
    /// How near the player must be.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// For each guard's id, the steps that he does before starting his patrol again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub responses: BTreeMap<String, Vec<PatrolStep>>,
    /// The noise that it makes, for guards who have no response.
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
    /// One with every default.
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
    /// How far it is heard, through any wall.
    #[schemars(range(min = 0))]
    pub earshot: f64,
    /// How long a guard stands there.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub look_time: f64,
    /// How long after the action it sounds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub delay: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Noise {
    /// One with every default.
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
    /// How many he has.
    pub count: u32,
    /// How far he throws it. At 0 he puts it down where he stands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub range: f64,
    /// The noise that it makes there.
    pub noise: Noise,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Noisemaker {
    /// One with every default.
    pub fn new(id: impl Into<String>, count: u32, noise: Noise) -> Self {
        Self { id: id.into(), count, range: 0.0, noise, meta: None }
    }
}

/// Ground that gives guards new patrols when the player first enters it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Trigger {
    /// A name that no other trigger has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where the player's centre sets it off.
    pub area: Shape,
    /// For each guard's id, the steps that he repeats from then on.
    pub patrols: BTreeMap<String, Vec<PatrolStep>>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Trigger {
    /// One with every default.
    pub fn new(id: impl Into<String>, area: Shape, patrols: BTreeMap<String, Vec<PatrolStep>>) -> Self {
        Self { id: id.into(), area, patrols, meta: None }
    }
}
