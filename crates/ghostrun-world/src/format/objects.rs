//! Things that the player uses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, Shape, is_default, is_one, one};

/// Stops the player and all sight until it is opened. It then stays open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Door {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Its outline.
    pub area: Shape,
    /// How near to its outline the player's centre must be to open it.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// The id of the item that he needs. With none, a door that a switch opens has no handle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Door {
    /// One with every default.
    pub fn new(id: impl Into<String>, area: Shape) -> Self {
        Self { id: id.into(), area, radius: 1.0, key: None, meta: None }
    }
}

/// A key, or something to steal. It has exactly one of `at` and `carried_by`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Item {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where it lies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    /// The id of the guard who has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried_by: Option<String>,
    /// How near the player must be to use it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// Whether the player must have it to leave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Item {
    /// One that still needs a place or a carrier.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), at: None, carried_by: None, radius: 0.0, required: false, meta: None }
    }
}

/// Turns cameras and lasers off, and opens doors, for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Switch {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where it is.
    pub at: Point,
    /// How near the player must be to use it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// The ids of lasers and of invulnerable guards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns_off: Vec<String>,
    /// The ids of doors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opens: Vec<String>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Switch {
    /// One with every default.
    pub fn new(id: impl Into<String>, at: Point) -> Self {
        Self { id: id.into(), at, radius: 0.0, turns_off: Vec::new(), opens: Vec::new(), meta: None }
    }
}

/// Heals the player once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HealthPack {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where it lies.
    pub at: Point,
    /// How near the player must be to use it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// What it gives back, up to the health that he started with.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub health: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl HealthPack {
    /// One with every default.
    pub fn new(id: impl Into<String>, at: Point, health: f64) -> Self {
        Self { id: id.into(), at, radius: 0.0, health, meta: None }
    }
}

/// Takes the player from one place to another, out of sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Passage {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Who can pass, and which way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: PassageKind,
    /// One end, which for a drop is the top.
    pub from: Point,
    /// The other end.
    pub to: Point,
    /// How near to an end the player must be to enter.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// How long it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub time: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Passage {
    /// One with every default.
    pub fn new(id: impl Into<String>, from: Point, to: Point) -> Self {
        Self { id: id.into(), kind: PassageKind::default(), from, to, radius: 0.0, time: 0.0, meta: None }
    }
}

/// Who can use a passage, and which way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PassageKind {
    /// Both ways.
    #[default]
    Stairs,
    /// Both ways, but not with a body.
    Vent,
    /// One way.
    Drop,
}
