//! What runs inside a game.

mod companion;
mod guards;
mod hearing;
mod hunts;
mod navigation;
#[cfg(feature = "cli")]
mod path_command;
mod plans;
mod players;
mod playing;
mod saves;
#[cfg(feature = "cli")]
mod simulate_command;
mod social;
