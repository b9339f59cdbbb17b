//! Cones, detection meters and lasers, as a level file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, is_default};

/// An extra cone of a guard: either a `fov` and a `range`, or a `polygon`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExtraCone {
    /// The cone's full angle, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 360))]
    pub fov: Option<f64>,
    /// The cone's length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub range: Option<f64>,
    /// The cone's shape, if it has a `fov`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cone: ConeShape,
    /// The cone's corners, for a guard who faces +x, with the pivot at (0, 0).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub polygon: Option<Vec<Point>>,
    /// The angle from the guard's facing to the cone's axis, in degrees counter-clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aim: f64,
    /// The offset from the guard to the point about which the cone turns. It does not turn with the guard.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pivot: Point,
    /// Whether the cone misses a crouching player and a body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub far: bool,
    /// Whether the cone notices the player's centre at once, through walls and cover.
    #[serde(default, skip_serializing_if = "is_default")]
    pub proximity: bool,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// A meter that fills while a guard senses the player. Only a full one gives the player away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Meter {
    /// How long an empty meter takes to fill.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub notice_time: f64,
    /// How long a full meter takes to empty. By default it is `notice_time`.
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
    /// A meter that fills in `notice_time`, and empties at the same rate.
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
    /// How long the beam is on in each cycle. Without `on` and `off`, it is always on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub on: Option<f64>,
    /// How long the beam is off in each cycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub off: Option<f64>,
    /// How much of the cycle's time has already passed at t = 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub phase: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Laser {
    /// A laser between `from` and `to` that is always on.
    pub fn new(id: impl Into<String>, from: Point, to: Point) -> Self {
        Self { id: id.into(), from, to, on: None, off: None, phase: 0.0, meta: None }
    }
}

/// The shape of a guard's cone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConeShape {
    /// A slice of a disc.
    #[default]
    Sector,
    /// A triangle with two sides of length `range`. It needs a `fov` under 180.
    Triangle,
}
