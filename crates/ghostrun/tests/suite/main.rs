//! Tests that need the built command, or several of the inner crates. They share one binary to keep linking quick.

mod agents;
mod bad_input;
#[cfg(feature = "cli")]
mod check_patterns;
#[cfg(feature = "cli")]
mod checks;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod editing;
#[cfg(feature = "cli")]
mod experiments;
mod file_formats;
mod generating;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod in_godot;
#[cfg(feature = "cli")]
mod manual;
mod optional;
#[cfg(feature = "cli")]
mod outputs;
#[cfg(feature = "cli")]
mod risk;
#[cfg(feature = "cli")]
mod sandbox;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(feature = "cli")]
mod undecided;
