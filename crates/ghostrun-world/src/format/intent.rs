//! The claims that a level's author makes about it, as a level file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{LevelDef, Point, Shape, is_default};

/// The key in a level's `meta` of an object that gives the place of each named checkpoint.
const CHECKPOINT_NAMES: &str = "checkpoint_names";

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

/// Adds a checkpoint that messages call by `name`. The level's `meta` must be an object or absent.
pub fn add_named_checkpoint(def: &mut LevelDef, name: &str, at: Point) {
    def.intent.checkpoints.push(at);
    def.meta.get_or_insert_default()[CHECKPOINT_NAMES][name] = json!(at);
}

/// The name of the checkpoint at `at`. A name belongs to a place, so it stays right when the list is edited.
pub fn checkpoint_name(def: &LevelDef, at: Point) -> Option<&str> {
    let names = def.meta.as_ref()?.get(CHECKPOINT_NAMES)?.as_object()?;
    names.iter().find(|(_, place)| Point::deserialize(*place).ok() == Some(at)).map(|(name, _)| name.as_str())
}
