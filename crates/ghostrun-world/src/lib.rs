//! Levels, patrols, sight and the exact check of a plan.
//!
//! Depend on the `ghostrun` crate, which re-exports the stable part of this one. The hidden modules
//! are shared between ghostrun's own crates and may change in any release.

#[doc(hidden)]
pub mod check;
mod format;
#[doc(hidden)]
pub mod frame;
#[doc(hidden)]
pub mod geometry;
mod input;
#[doc(hidden)]
pub mod level;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod patrol;
#[doc(hidden)]
pub mod sight;
#[doc(hidden)]
pub mod situation;
#[doc(hidden)]
pub mod text;

pub use check::{Fault, FaultKind, Review, review, review_within, verify};
#[doc(hidden)]
pub use format::to_json;
pub use format::{
    Action, Bodies, Combat, ConeShape, Darkness, Distraction, Door, ExtraCone, Floor, Goal, Guard,
    HealthPack, Intent, Item, Laser, LevelDef, Meter, Noise, Noisemaker, NoisyFloor, Passage, PassageKind,
    PatrolStep, Plan, PlanStep, Player, Point, RandomPatrol, Rules, Shape, Switch, Trigger, Turning, Weapon,
};
pub use input::InputError;
#[doc(hidden)]
pub use input::{decode, decode_any_size, read_any, read_as, samples};
pub use level::{Level, Warning};
pub use situation::Detection;
