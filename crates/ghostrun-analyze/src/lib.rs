//! What a level demands of a player, how hard it is, and whether it is as its author means it.
//!
//! Depend on the `ghostrun` crate, which re-exports the stable part of this one. The hidden modules
//! are shared between ghostrun's own crates and may change in any release.

mod analysis;
mod approaches;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod difficulty;
mod draws;
#[doc(hidden)]
pub mod explain;
mod findings;
#[doc(hidden)]
pub mod ground;
mod hairline;
mod idle;
#[doc(hidden)]
pub mod inquiry;
mod margin;
mod options;
mod pace;
#[doc(hidden)]
pub mod rating;
mod report;
#[doc(hidden)]
pub mod route;
mod seeds;
mod sightlines;
mod takedowns;
mod timing;
mod variety;

pub use analysis::analyze;
#[doc(hidden)]
pub use analysis::{analyze_with, analyze_within};
pub use options::AnalysisOptions;
pub use report::{Analysis, Proved};
