//! Finds a plan that beats a stealth level unseen.
//!
//! Depend on the `ghostrun` crate, which re-exports everything here.

mod attempt;
mod beeline;
mod best;
mod effort;
mod guide;
pub mod option_values;
mod options;
mod outcome;
mod polish;
mod proofs;
mod roadmap;
mod safety;
mod sampling;
mod search;
mod sentry;
mod strategy;
mod timing;
mod warnings;

pub use options::{Objective, Options, Solver, SolverName};
pub use outcome::{Optimality, Outcome, Verdict};
#[doc(hidden)]
pub use proofs::{Proof, guards_within_reach, prove, reachable_ground};
#[doc(hidden)]
pub use roadmap::natural_spacing;
pub use sampling::{Approach, HidingZones, Sampling};
#[doc(hidden)]
pub use sampling::{Branch, Sampler, Spots, Try, unsupported};
#[doc(hidden)]
pub use search::cautious;
pub use search::{Canceller, Search, solve};
pub use warnings::warnings;
