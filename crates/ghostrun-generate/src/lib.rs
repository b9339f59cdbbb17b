//! Dungeons with guards, each proved beatable, at the difficulty that is asked for.
//!
//! Depend on the `ghostrun` crate, which re-exports everything here.

mod campaign;
mod challenge;
mod dungeon;
mod error;
mod furnish;
mod guards;
mod layout;
mod recipe;
mod routes;
mod search;

pub use campaign::{Campaign, Performance, next_difficulty};
pub use challenge::{Challenge, Generated};
pub use dungeon::{Dungeon, Layout, lay_out};
pub use error::GenerateError;
pub use search::{add_guards, generate};
