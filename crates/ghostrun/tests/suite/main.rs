//! Tests through the public library and the built command. They share one binary to keep linking quick.

mod agents;
mod analysis;
mod bad_input;
#[cfg(feature = "cli")]
mod checks;
mod claims;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod editing;
#[cfg(feature = "cli")]
mod experiments;
mod file_formats;
mod generating;
mod hard_levels;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod manual;
mod optional;
#[cfg(feature = "cli")]
mod outputs;
mod proofs;
mod properties;
#[cfg(feature = "cli")]
mod risk;
mod sampling;
mod solving;
mod support;
#[cfg(feature = "cli")]
mod terminal;
mod warnings;
