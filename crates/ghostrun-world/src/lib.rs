//! Levels, patrols, visibility and the exact verification of a plan.
//!
//! This crate is internal to ghostrun and may change in any release. Depend on the `ghostrun` crate, which
//! re-exports the stable part of it.
//!
//! Each module imports only those above it in this list.
//!
//! | Module | Holds |
//! |---|---|
//! | [`limits`], [`work`], [`ids`], [`text`] | Size limits, the work-limit error, typed ids and the wording of messages |
//! | [`geometry`] | Segments, polygons, intervals and a spatial index |
//! | [`rng`] | Seeded random numbers |
//! | [`input`], [`mod@format`] | Reading JSON files, and the types that they hold |
//! | [`samples`], [`frame`] | Reading a game's recordings, and an editor's coordinates |
//! | [`doubt`] | Why an imported level may differ from its game |
//! | [`terrain`] | What blocks movement, sight and reach |
//! | [`patrol`] | Where a guard is at any time |
//! | [`senses`] | The shapes of what a guard senses |
//! | [`model`] | The compiled level, [`model::World`] |
//! | [`visibility`] | When a point is possibly seen (for plans) or certainly seen (for proofs) |
//! | [`state`] | What a plan changes: the world state, the player's state and the actions |
//! | `level` | [`Level`], which validates a file and compiles it |
//! | [`mod@verify`], [`mod@lint`] | The verification of a plan, and warnings about a level |

pub mod doubt;
pub mod format;
pub mod frame;
pub mod geometry;
pub mod ids;
pub mod input;
mod level;
pub mod limits;
pub mod lint;
pub mod model;
pub mod patrol;
pub mod rng;
pub mod samples;
pub mod senses;
pub mod state;
pub mod terrain;
#[cfg(any(test, feature = "test-support"))]
pub mod test_support;
pub mod text;
pub mod verify;
pub mod visibility;
pub mod work;

pub use doubt::{Doubt, DoubtKind};
pub use format::{
    Action, Bodies, Combat, ConeShape, Darkness, Distraction, Door, ExtraCone, Floor, Goal, Guard,
    HealthPack, Intent, Item, Laser, LevelDef, Meter, Noise, Noisemaker, NoisyFloor, Passage, PassageKind,
    PatrolStep, Plan, PlanStep, Player, Point, RandomPatrol, Rules, Shape, Switch, Trigger, Turning, Weapon,
    to_json,
};
pub use input::{InputError, decode, decode_any_size, read_any, read_as};
pub use level::Level;
pub use lint::Warning;
pub use model::Detection;
pub use verify::{Fault, FaultKind, Review, review, review_within, verify};
