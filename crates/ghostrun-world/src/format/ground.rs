//! Ground with a rule of its own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Shape;

/// One storey. Floors lie side by side within the bounds, and nothing walks, sees or hears from one to another.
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
    /// One with every default.
    pub fn new(id: impl Into<String>, bounds: [f64; 4]) -> Self {
        Self { id: id.into(), bounds, meta: None }
    }
}

/// Ground on which things are seen only from nearby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Darkness {
    /// Where it is dark.
    pub area: Shape,
    /// The share of its range that a cone has here, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub sight: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Darkness {
    /// One with every default.
    pub fn new(area: Shape, sight: f64) -> Self {
        Self { area, sight, meta: None }
    }
}

/// Ground on which the player is heard if he moves without crouching.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NoisyFloor {
    /// Where it is noisy.
    pub area: Shape,
    /// How far he is heard, through any wall.
    #[schemars(range(min = 0))]
    pub earshot: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl NoisyFloor {
    /// One with every default.
    pub fn new(area: Shape, earshot: f64) -> Self {
        Self { area, earshot, meta: None }
    }
}
