//! What runs inside a game: navigation, walkers who make way for each other, guards who hunt, a companion, and
//! socially aware paths.
//!
//! Depend on the `ghostrun` crate, which re-exports the stable part of this one. The hidden items
//! are shared between ghostrun's own crates and may change in any release.

mod combat;
mod companion;
mod crowd;
#[doc(hidden)]
pub mod dice;
mod error;
mod ground;
mod guards;
mod hunt;
mod navigation;
mod save;
mod simulation;
mod social;

pub use combat::{Battle, Combatant, Targeting};
pub use crowd::{Crowd, WalkerId, WalkerState};
pub use error::AgentError;
#[doc(hidden)]
pub use ground::openings;
pub use ground::{Opening, OpeningKind};
pub use navigation::{NavMesh, ObstacleId, PathSearch, Way};
#[doc(hidden)]
pub use navigation::{Passability, shortest_way};
#[doc(hidden)]
pub use simulation::{Actor, Hands, Steered};
pub use simulation::{
    CompanionState, CompanionStatus, Duty, Event, EventKind, GuardId, GuardState, GuardStatus, Hunting,
    Intruder, Simulation, Tuning,
};
pub use social::{Character, Relationship, SocialGrid, SocialPath, SocialRequest, SocialSearch, Weights};
