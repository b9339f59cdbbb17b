//! The rules of a level, as its file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Meter, is_default, is_one, one};

/// What the player may and must do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// How near the player must be to take a guard down. 0 forbids take-downs.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub takedown_radius: f64,
    /// What becomes of a guard who is taken down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bodies: Bodies,
    /// Whether every guard who is not invulnerable must be taken down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clear_all: bool,
    /// The time by which a plan must end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub time_limit: Option<f64>,
    /// How long the player must stand still for a take-down by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub takedown_time: f64,
    /// The full angle, around a guard's back, from which he can be taken down by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 360))]
    pub takedown_arc: Option<f64>,
    /// The most take-downs in a plan, shots included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_takedowns: Option<u32>,
    /// The detection meter of each guard. Without one, a guard notices the player at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meter: Option<Meter>,
    /// Lets the player fight the guards who notice him.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub combat: Option<Combat>,
    /// How far from obstacles guards keep when they find their own paths. By default it is a thousandth of the
    /// level's diagonal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub guard_clearance: Option<f64>,
    /// The seed of the random patrols.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patrol_seed: u32,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// What becomes of a guard who is taken down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Bodies {
    /// The body disappears.
    #[default]
    #[cfg_attr(feature = "clap", value(help = None))]
    Vanish,
    /// The player carries the body and must drop it in a hiding spot.
    #[cfg_attr(feature = "clap", value(alias = "hiding-spots", help = None))]
    HidingSpots,
    /// The player may drop the body anywhere, but outside a hiding spot it must stay unseen.
    #[cfg_attr(feature = "clap", value(help = None))]
    Anywhere,
}

/// The rules of a fight. With them, being noticed starts a fight and does not end the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Combat {
    /// The player's health.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub health: f64,
    /// The damage that the player does in a round.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub attack: f64,
    /// Each guard's health.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub guard_health: f64,
    /// The damage that each guard does in a round.
    #[schemars(range(min = 0))]
    pub guard_attack: f64,
    /// How long a round takes.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub round_time: f64,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Combat {
    /// Combat with these strengths, in which a round takes one unit of time.
    pub fn new(health: f64, attack: f64, guard_health: f64, guard_attack: f64) -> Self {
        Self { health, attack, guard_health, guard_attack, round_time: 1.0, meta: None }
    }
}

/// A weapon, which takes a guard down from a distance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Weapon {
    /// A name that no other weapon has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// How far the weapon reaches.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub range: f64,
    /// How many times the weapon can be fired. By default there is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shots: Option<u32>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Weapon {
    /// A weapon with unlimited shots.
    pub fn new(id: impl Into<String>, range: f64) -> Self {
        Self { id: id.into(), range, shots: None, meta: None }
    }
}
