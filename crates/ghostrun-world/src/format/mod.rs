//! The contents of level and plan files, as plain data.
//!
//! The doc comments on the level's types are also the descriptions in its JSON Schema and the help in the editor.
//! After changing one, regenerate `docs/level.schema.json`.

mod areas;
mod checkpoint_names;
mod guard;
mod intent;
mod json_writer;
mod level;
mod lures;
mod objects;
mod plan;
mod rules;
mod senses;
mod shape;

pub use areas::{Darkness, Floor, NoisyFloor};
pub use checkpoint_names::{add_named_checkpoint, checkpoint_name};
pub use guard::{Guard, PatrolStep, RandomPatrol, Turning, spare_guard};
pub use intent::Intent;
pub use json_writer::to_json;
pub use level::{Goal, LevelDef, Player};
pub use lures::{Distraction, Noise, Noisemaker, Trigger};
pub use objects::{Door, HealthPack, Item, Passage, PassageKind, Switch};
pub use plan::{Action, Plan, PlanStep};
pub use rules::{Bodies, Combat, Rules, Weapon};
pub use senses::{ConeShape, ExtraCone, Laser, Meter};
pub(crate) use shape::shape_name;
pub use shape::{Shape, describe_shape, shape_corners, shape_label};

use crate::input::{Document, InputError, Path};

/// A place, `[x, y]`, with x to the right and y up.
pub type Point = [f64; 2];

/// The version of the level and plan formats that this release writes.
const VERSION: u32 = 1;

fn current_version() -> u32 {
    VERSION
}

fn one() -> f64 {
    1.0
}

fn is_one(value: &f64) -> bool {
    *value == 1.0
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Fails unless this release can read files of this `version`.
pub(crate) fn check_version(version: u32) -> Result<(), InputError> {
    let error = match version {
        1..=VERSION => return Ok(()),
        0 => InputError::new("there is no version 0", format!("write \"version\": {VERSION}")),
        _ => InputError::new(
            format!("version {version} is newer than this ghostrun reads, which is up to {VERSION}"),
            "upgrade ghostrun",
        ),
    };
    Err(error.in_key("version"))
}

/// Reads the object at `path`. Its version is tested first, so that a newer file's keys are not reported as
/// spelling mistakes.
pub(crate) fn read_versioned<T: serde::de::DeserializeOwned>(
    document: &Document<'_>,
    path: &Path,
) -> Result<T, InputError> {
    let version = path.then("version");
    if document.has(&version) {
        check_version(document.read(&version)?).map_err(|error| document.locate(error.within(path)))?;
    }
    document.read(path)
}
