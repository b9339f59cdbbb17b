//! Tests of the optional rules that need several crates or the command. The solver and the analysis have their own.

mod bad_input;
#[cfg(feature = "cli")]
mod command;
mod examples;
