//! What the tests of ghostrun's crates share. This crate is not published.
//!
//! - Levels: small ones that are written by hand, [`random`] ones, random ones with [`optional_rules`], and ones
//!   that are built around a [`planted`] plan.
//! - Two reference models that share no code with the product: [`sampled`] for sight, and [`stepped`] for the
//!   optional rules.
//! - Functions that run the solver with a limit on work, so that a test gives the same result on every machine.

mod geometry;
mod levels;
pub mod optional_rules;
pub mod planted;
pub mod random;
pub mod sampled;
mod solving;
pub mod stepped;

pub use geometry::{bearing, distance, toward};
pub use ghostrun_world::test_support::*;
pub use levels::{EXAMPLES, chain, example, example_text, example_with, plug, undecidable};
pub use random::seeds;
pub use solving::{a_plan, assert_sound, options, plan_for, search_within, solve_within};
