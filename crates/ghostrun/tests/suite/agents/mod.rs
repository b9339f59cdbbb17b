//! What runs inside a game.

mod combat;
mod crowd;
mod navigation;
#[cfg(feature = "cli")]
mod path_command;
mod social;
