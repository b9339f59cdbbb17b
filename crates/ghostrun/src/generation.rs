//! Guarded dungeons that are proved beatable, at the difficulty that is asked for.
//!
//! A [`Dungeon`] describes the rooms and a [`Challenge`] what they demand of the player. [`generate`] makes both,
//! [`lay_out`] only the rooms, and [`add_guards`] only the guards, in a level of yours. A [`Campaign`] is a series of
//! levels that grow.
//!
//! ```
//! use ghostrun::generation::{Challenge, Dungeon, generate};
//! use ghostrun::plan::verify;
//!
//! let mut dungeon = Dungeon::default();
//! dungeon.rooms = 4;
//! let generated = generate(&dungeon, &Challenge::default(), 7)?;
//! verify(&generated.level, &generated.plan)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! A [`GenerateError`] says that the settings are out of range or contradict each other, or that no level was proved
//! beatable within the budget. A level that is beatable but falls short of the challenge is not an error:
//! [`Generated::misses`] lists how it falls short.

pub use ghostrun_generate::{
    Campaign, Challenge, Dungeon, GenerateError, Generated, Layout, Performance, add_guards, generate,
    lay_out, next_difficulty,
};
