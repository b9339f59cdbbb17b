//! Tests of the commands `path` and `simulate`, and of the example of socially aware paths.

#[cfg(feature = "cli")]
mod path_command;
#[cfg(feature = "cli")]
mod simulate_command;
mod social;
