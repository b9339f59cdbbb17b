//! Dungeons with guards, each proved beatable, at the difficulty that is asked for.
//!
//! This crate is internal to ghostrun and may change in any release. Depend on the `ghostrun` crate, which re-exports
//! everything here.
//!
//! The method is generate and test. Each attempt lays out rooms, furnishes them and adds guards, and keeps a guard only
//! if the solver still finds a plan. The level is then measured, and the next attempt corrects its aim.
//!
//! Each module imports only those above it in this list.
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `shapes` | The error type, and helpers that make shapes |
//! | `dungeon`, `challenge` | The settings for the rooms and for the guards, and the result |
//! | `layout` | Rooms and corridors on a grid, by binary space partitioning or from prefabs |
//! | `furnish` | Furniture, keys, loot, the start and the exit |
//! | `builder` | A whole level with no guards |
//! | `targets` | How a difficulty is split into timing, take-downs and coverage |
//! | `guards` | Placing guards to meet those targets |
//! | `routes` | Plans that go through different doorways |
//! | `search` | The loop of attempts |
//! | `campaign` | A series of levels that grow |

mod builder;
mod campaign;
mod challenge;
mod dungeon;
mod error;
mod furnish;
mod guards;
mod layout;
mod routes;
mod search;
mod shapes;
mod targets;

pub use builder::lay_out;
pub use campaign::{Campaign, Performance, next_difficulty};
pub use challenge::{Challenge, Generated};
pub use dungeon::{Dungeon, Layout};
pub use error::GenerateError;
pub use search::{add_guards, generate};
