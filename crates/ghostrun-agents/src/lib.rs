//! What runs inside a game: navigation, walkers who make way for each other, socially aware paths, and a
//! companion's choice of target.
//!
//! Depend on the `ghostrun` crate, which re-exports the stable part of this one. The hidden items
//! are shared between ghostrun's own crates and may change in any release.

mod combat;
mod crowd;
mod error;
mod navigation;
mod social;

pub use combat::{Battle, Combatant, Targeting};
pub use crowd::{Crowd, WalkerId, WalkerState};
pub use error::AgentError;
pub use navigation::{NavMesh, ObstacleId, PathSearch, Way};
#[doc(hidden)]
pub use navigation::{Passability, shortest_way};
pub use social::{Character, Relationship, SocialGrid, SocialPath, SocialRequest, Weights};
