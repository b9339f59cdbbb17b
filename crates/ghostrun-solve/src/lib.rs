//! Finds a plan that beats a stealth level unseen.
//!
//! This crate is internal to ghostrun. Depend on the `ghostrun` crate, which re-exports the stable part of it.

mod best;
mod direct_route;
mod effort;
mod heuristic;
pub mod option_values;
mod options;
mod outcome;
mod portfolio;
mod proof;
mod roadmap;
mod rrt;
mod rrt_options;
mod safe_intervals;
mod search;
mod sentry;
mod sipp;
mod smoothing;
mod timing;
mod warnings;

pub use options::{Objective, Options, Solver, SolverName};
pub use outcome::{Optimality, Outcome, Verdict};
pub use proof::{Proof, guards_within_reach, prove, reachable_ground};
pub use roadmap::natural_spacing;
pub use rrt::{Branch, Sampler, Spots, Try, unsupported};
pub use rrt_options::{Approach, HidingZones, Sampling};
pub use search::{Canceller, Search, proof_of, run_to_end, search_without_proof, solve, with_safety_margins};
pub use warnings::warnings;
