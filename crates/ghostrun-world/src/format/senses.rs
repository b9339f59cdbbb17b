//! What notices the player, besides the cone that every guard has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ConeShape, Point, is_default};

/// A further cone of a guard's: either a `fov` and a `range`, or a `polygon`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExtraCone {
    /// Its full angle, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 360))]
    pub fov: Option<f64>,
    /// Its length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub range: Option<f64>,
    /// Its shape, if it has a `fov`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cone: ConeShape,
    /// Its corners, for a guard who stands at (0, 0) and faces +x.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub polygon: Option<Vec<Point>>,
    /// Degrees from his facing to its middle, counter-clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aim: f64,
    /// Whether it misses a crouching player and a body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub far: bool,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// A meter that fills while a guard senses the player. Only a full one gives the player away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Meter {
    /// How long it takes to fill.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub notice_time: f64,
    /// How long a full one takes to empty. Without this it is `notice_time`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub forget_time: Option<f64>,
    /// A player who is sensed this near is noticed at once.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub instant_radius: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Meter {
    /// One with every default.
    pub fn new(notice_time: f64) -> Self {
        Self { notice_time, forget_time: None, instant_radius: 0.0, meta: None }
    }
}

/// A beam that the player must not touch while it is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Laser {
    /// A name that no guard and no other laser has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// One end.
    pub from: Point,
    /// The other end.
    pub to: Point,
    /// How long it is on in each cycle. Without `on` and `off` it is always on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub on: Option<f64>,
    /// How long it is then off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub off: Option<f64>,
    /// How far into its cycle it is at t = 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub phase: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Laser {
    /// One with every default.
    pub fn new(id: impl Into<String>, from: Point, to: Point) -> Self {
        Self { id: id.into(), from, to, on: None, off: None, phase: 0.0, meta: None }
    }
}
