//! Tests of importing together with the command or the solver. The readers' own tests are in the crate `ghostrun-import`.

mod command;
mod doubts;
#[path = "../../../../ghostrun-import/tests/support/mod.rs"]
pub mod support;
mod verdicts;

use crate::sandbox::Sandbox;

/// A folder with these files, in which to run the command.
fn sandbox_with(files: &[(&str, &str)]) -> Sandbox {
    Sandbox { folder: support::project(files) }
}
