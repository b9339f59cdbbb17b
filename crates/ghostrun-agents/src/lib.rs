//! What runs inside a game: navigation, crowds, guards who hunt, a companion, the player's rules and socially aware
//! paths.
//!
//! This crate is internal to ghostrun and may change in any release. Depend on the `ghostrun` crate, which
//! re-exports the stable part of it.
//!
//! Each module imports only those above it in this list.
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `save` | The error type with the checks of arguments, and the envelope of a saved game |
//! | `navigation`, `crowd`, `social`, `combat` | Paths, local avoidance, socially aware paths and the choice of a target |
//! | `status`, `tuning`, `wording` | What a simulation reports, what a game can tune, and events in words |
//! | `openings`, `roadmap`, `environment` | What guards and the companion know about a level |
//! | `hunt` | How a group of guards searches for an intruder |
//! | `guards` | Perception, the state machine and movement |
//! | `companion` | A character who sneaks after the player |
//! | `simulation` | The calls that a game makes each frame |
//! | `player` | Scripted and interactive players, held to the level's rules |
//! | `playtest`, `scenario` | A whole game with its endings, and a recorded run with no input |

mod combat;
mod companion;
mod crowd;
mod environment;
mod error;
mod guards;
mod hunt;
mod navigation;
mod openings;
mod player;
mod playtest;
mod roadmap;
mod save;
mod scenario;
mod simulation;
mod social;
mod status;
mod tuning;
mod wording;

pub use combat::{Battle, Combatant, Targeting};
pub use crowd::{Crowd, WalkerId, WalkerState};
pub use error::AgentError;
pub use navigation::{NavMesh, ObstacleId, PathSearch, ShortestWay, Way, shortest_way};
pub use openings::{Opening, OpeningKind, openings};
pub use player::{Interaction, PlayerCommand, PlayerController, PlayerStatus, ScriptedPlayer};
pub use playtest::{Ending, Playtest, PlaytestFrame, PlaytestInput};
pub use scenario::{RecordedEvent, RecordedTrack, Recording, Role, Scenario, ScenarioPlayer, TimedNoise};
pub use simulation::Simulation;
pub use social::{
    Character, Relationship, SocialGrid, SocialPath, SocialRequest, SocialSearch, Weights,
    social_path_by_plain_a_star,
};
pub use status::{
    CompanionState, CompanionStatus, Duty, Event, EventKind, GuardId, GuardState, GuardStatus, Intruder,
};
pub use tuning::{Hunting, Tuning};
