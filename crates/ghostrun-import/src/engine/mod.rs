//! Runs a scene in the user's own Godot, with no window, to capture it as a level or to confirm a plan in it.
//!
//! | Module | Job |
//! |---|---|
//! | `program` | Finds Godot, and runs it under a time limit |
//! | `project` | Keeps a private copy of the project, so that nothing writes to the user's files |
//! | `game` | Runs one job in that copy, and turns what goes wrong into an error |
//! | `tracks`, `motion`, `laps` | Turn a guard's recorded poses into a routine |
//! | `doubts` | Notes what happened in the game that a level cannot hold |
//! | `capture`, `confirm` | The two operations |
//!
//! The folder `scripts` holds the GDScript that runs inside Godot. It starts at `host.gd`. Those scripts know
//! nothing of mappings or levels: they are told which nodes to watch, by their paths.

mod capture;
mod confirm;
mod doubts;
mod game;
mod laps;
mod motion;
mod program;
mod project;
mod tracks;

pub use confirm::{Confirmation, Ending};
pub use game::{GodotOptions, GodotScene};
