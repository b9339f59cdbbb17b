//! Things that the player uses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, Shape, is_default, is_one, one};

/// A door, which blocks the player and all sight until it is opened. It then stays open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Door {
    /// A name that no other door, item, switch, passage or health pack has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// The door's outline.
    pub area: Shape,
    /// How near to its outline the player's centre must be to open it.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// The id of the item that the player needs to open the door. If a door has no key and a switch opens it, only
    /// the switch does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Door {
    /// A shut door with no key, which is opened from a distance of 1.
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
    /// An item with neither a place nor a carrier. Set `at` or `carried_by` before using it in a level.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), at: None, carried_by: None, radius: 0.0, required: false, meta: None }
    }
}

/// A switch, which permanently turns cameras and lasers off and opens doors.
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
    /// The ids of the lasers and invulnerable guards that the switch turns off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns_off: Vec<String>,
    /// The ids of the doors that the switch opens.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opens: Vec<String>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Switch {
    /// A switch at `at` that controls nothing yet.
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
    /// The health that the pack gives back, up to the player's starting health.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub health: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl HealthPack {
    /// A pack at `at` that gives back this much `health`.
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
    /// In which directions the passage can be used, and whether with a body.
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
    /// How long the player takes to pass through.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub time: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Passage {
    /// Stairs between `from` and `to` that take no time.
    pub fn new(id: impl Into<String>, from: Point, to: Point) -> Self {
        Self { id: id.into(), kind: PassageKind::default(), from, to, radius: 0.0, time: 0.0, meta: None }
    }
}

/// In which directions a passage can be used, and whether with a body.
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
