//! A level that has been validated and compiled.

#[cfg(test)]
mod tests;
mod validate;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::doubt::Doubt;
use crate::format::{Bodies, LevelDef, read_versioned};
use crate::input::{Document, InputError, Path, decode};
use crate::model::{Assumptions, World};

/// A valid level, ready to solve and to verify plans against. Cloning it is cheap.
#[derive(Clone)]
pub struct Level(Arc<Compiled>);

struct Compiled {
    def: LevelDef,
    world: World,
    compile_time: Duration,
}

impl Level {
    /// Validates and compiles a level that was built in code.
    ///
    /// # Errors
    ///
    /// The level has a value that makes no sense, is past a size limit, or starts the player where he does not fit.
    /// The error names the key.
    // `benchmarks/instructions` finds this function by its symbol.
    #[inline(never)]
    pub fn new(def: LevelDef) -> Result<Self, InputError> {
        Assumptions::default().compile(def)
    }

    /// Reads a level file: JSON in UTF-8 or UTF-16, with comments and trailing commas allowed.
    ///
    /// # Errors
    ///
    /// The bytes are not such a file, or [`Level::new`] refuses the level. The error gives the line and column.
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self, InputError> {
        let text = decode(bytes.as_ref())?;
        let document = Document::parse(&text)?;
        Self::new(read_versioned(&document, &Path::ROOT)?).map_err(|error| document.locate(error))
    }

    /// The same level with another rule for bodies. With `None`, the level keeps its own rule.
    ///
    /// # Errors
    ///
    /// [`Level::new`] refuses the changed level.
    pub fn with_bodies(&self, bodies: Option<Bodies>) -> Result<Self, InputError> {
        let Some(bodies) = bodies.filter(|&rule| rule != self.def().rules.bodies) else {
            return Ok(self.clone());
        };
        let mut def = self.def().clone();
        def.rules.bodies = bodies;
        Self::new(def)
    }

    /// The level's data. To change a level, clone this, edit it and call [`Level::new`].
    pub fn def(&self) -> &LevelDef {
        &self.0.def
    }

    /// The reasons why a verdict about this level may not hold in the game that it was imported from.
    pub fn doubts(&self) -> Vec<Doubt> {
        self.def().doubts()
    }

    /// How long [`Level::new`] took. It counts towards the time that a search reports.
    pub fn compile_time(&self) -> Duration {
        self.0.compile_time
    }
}

// These two are not methods of `Level`, so that the compiled model stays out of the public API.
impl World {
    /// The compiled form of `level`.
    #[inline]
    pub fn of(level: &Level) -> &Self {
        &level.0.world
    }
}

impl Assumptions {
    /// Does what [`Level::new`] does, with these assumptions added to the level's rules.
    pub fn compile(self, def: LevelDef) -> Result<Level, InputError> {
        let started = Instant::now();
        validate::values(&def)?;
        let world = World::compile(&def, self)?;
        validate::standing_room(&def, world.terrain())?;
        Ok(Level(Arc::new(Compiled { def, world, compile_time: started.elapsed() })))
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Level").field(self.def()).finish()
    }
}
