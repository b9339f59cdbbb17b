//! Floors, and areas with a rule of their own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Shape;

/// One floor of a building. Floors lie side by side within the bounds, and nothing walks, sees or hears from one to
/// another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Floor {
    /// A name that no other floor has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// `[xmin, ymin, xmax, ymax]`.
    pub bounds: [f64; 4],
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Floor {
    /// A floor with this id and these bounds.
    pub fn new(id: impl Into<String>, bounds: [f64; 4]) -> Self {
        Self { id: id.into(), bounds, meta: None }
    }
}

/// An area in which things are seen only from nearby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Darkness {
    /// Where it is dark.
    pub area: Shape,
    /// The fraction of its range that a cone keeps here, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub sight: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Darkness {
    /// A dark `area` in which a cone keeps the fraction `sight` of its range.
    pub fn new(area: Shape, sight: f64) -> Self {
        Self { area, sight, meta: None }
    }
}

/// An area in which the player is heard if he moves without crouching.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NoisyFloor {
    /// Where it is noisy.
    pub area: Shape,
    /// The distance from which guards hear the player, through any wall.
    #[schemars(range(min = 0))]
    pub earshot: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl NoisyFloor {
    /// A noisy `area` whose steps are heard as far as `earshot`.
    pub fn new(area: Shape, earshot: f64) -> Self {
        Self { area, earshot, meta: None }
    }
}
