//! A level that has been validated and prepared for questions.

mod barriers;
mod devices;
mod doors;
mod features;
mod lint;
mod reach;
mod region;
mod role;
mod validate;
mod veils;
mod watcher;
mod ways;
mod world;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use barriers::{Barriers, Edge};
pub use devices::{Device, Effect, Site};
pub use doors::Doors;
pub use features::Feature;
pub use lint::{Warning, lint};
pub use reach::{BackArc, Target, TargetKind};
pub use region::Region;
pub(crate) use role::HEALTH_ROUNDING;
pub use role::{Fighter, Gauge, Role};
pub use veils::Veils;
pub use watcher::Watcher;
pub use ways::Ways;
pub use world::{Supposition, World};

use crate::format::{LevelDef, read_versioned};
use crate::input::{Document, InputError, Path, decode};

/// A valid level, ready to solve and to check plans against. Cloning it is cheap.
#[derive(Clone)]
pub struct Level {
    world: Arc<World>,
    preparation: Duration,
}

impl Level {
    /// Validates and prepares a level that was built in code.
    pub fn new(def: LevelDef) -> Result<Self, InputError> {
        Self::supposing(def, Supposition::default())
    }

    #[doc(hidden)]
    pub fn supposing(def: LevelDef, supposition: Supposition) -> Result<Self, InputError> {
        let started = Instant::now();
        validate::values(&def)?;
        let world = World::new(def, supposition)?;
        validate::standing_room(&world)?;
        Ok(Self { world: Arc::new(world), preparation: started.elapsed() })
    }

    /// Reads a level file: JSON in UTF-8 or UTF-16, with comments and trailing commas allowed.
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let text = decode(bytes.as_ref())?;
        let document = Document::parse(&text)?;
        Self::new(read_versioned(&document, &Path::ROOT)?).map_err(|error| document.locate(error))
    }

    /// The same level with another rule for bodies, if one is given.
    #[doc(hidden)]
    pub fn with_bodies(&self, bodies: Option<crate::Bodies>) -> Result<Self, InputError> {
        let Some(bodies) = bodies.filter(|&it| it != self.def().rules.bodies) else {
            return Ok(self.clone());
        };
        let mut def = self.def().clone();
        def.rules.bodies = bodies;
        Self::new(def)
    }

    /// The level's data. To change a level, clone this, edit it and call [`Level::new`].
    pub fn def(&self) -> &LevelDef {
        &self.world.def
    }

    #[doc(hidden)]
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How long [`Level::new`] took, which counts towards the time of a solve.
    #[doc(hidden)]
    pub fn preparation(&self) -> Duration {
        self.preparation
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Level").field(self.def()).finish()
    }
}
