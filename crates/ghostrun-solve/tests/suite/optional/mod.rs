//! Tests of solving, proving and verifying levels that use the optional rules, such as doors, lures and combat.

mod disc;
mod hard_levels;
mod proofs;
mod properties;
mod reach;
mod search_options;

use ghostrun_solve::{Objective, Verdict};
use ghostrun_test_support::{room, solve_within};
use serde_json::Value;

/// The verdict on the test room with these `changes`, after a fixed amount of work.
fn verdict(changes: Value) -> Verdict {
    solve_within(&room(changes), Objective::Any, 20_000).verdict
}
