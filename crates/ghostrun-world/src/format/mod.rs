//! The files' contents as plain data.

mod ground;
mod guard;
mod intent;
mod layout;
mod level;
mod lures;
mod objects;
mod plan;
mod rules;
mod senses;

pub use ground::{Darkness, Floor, NoisyFloor};
pub use guard::{ConeShape, Guard, PatrolStep, RandomPatrol, Turning};
pub use intent::Intent;
pub use layout::to_json;
pub(crate) use level::shape_name;
pub use level::{Goal, LevelDef, Player, Shape};
pub use lures::{Distraction, Noise, Noisemaker, Trigger};
pub use objects::{Door, HealthPack, Item, Passage, PassageKind, Switch};
pub use plan::{Action, Plan, PlanStep};
pub use rules::{Bodies, Combat, Rules, Weapon};
pub use senses::{ExtraCone, Laser, Meter};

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

/// Reads the object at `path`. Its version comes first, since a newer file's keys are no spelling mistakes.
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
