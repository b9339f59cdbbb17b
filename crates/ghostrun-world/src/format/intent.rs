//! The claims that a level's author makes about it, as a level file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Point, Shape, is_default};

/// What the level's author intends. It changes no rule: `ghostrun check` tests each claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Intent {
    /// Whether the level can be beaten unseen. By default it is meant to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solvable: Option<bool>,
    /// Whether the level can be beaten with no take-down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ghostable: Option<bool>,
    /// The ids of guards who go down in every plan, by a take-down or in a fight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required_takedowns: Vec<String>,
    /// Some plan has a safety margin of at least this much time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub min_margin: Option<f64>,
    /// No plan finishes by this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub fastest_at_least: Option<f64>,
    /// Some plan finishes by this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub fastest_at_most: Option<f64>,
    /// Shapes in which no guard ever sees the player, wherever he has room to stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub never_seen: Vec<Shape>,
    /// Whether the start must pass the same test as `checkpoints`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub safe_start: bool,
    /// Places where the player is never seen, and from which he can beat the level at whatever point in the patrols
    /// he appears.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checkpoints: Vec<Point>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}
