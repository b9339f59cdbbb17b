//! Says whether a stealth level can be beaten unseen, and how.
//!
//! Build a [`LevelDef`] in code or read a file with [`Level::from_json`], then [`solve`] it. Any plan, the
//! solver's or your own, can be checked exactly with [`verify`].
//!
//! ```
//! use ghostrun::{Guard, Level, LevelDef, Options, Shape, solve, verify};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! def.rules.takedown_radius = 1.0;
//! let level = Level::new(def)?;
//!
//! let plan = solve(&level, &Options::default()).plan.ok_or("no plan")?;
//! verify(&level, &plan)?;
//! assert_eq!(plan.takedowns().collect::<Vec<_>>(), ["porter"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Search`] does the same work a slice at a time, and can be cancelled. [`analyze`] says what a level
//! demands of a player and how hard it is, and [`generate`] makes one to order. Inside a game, a [`Simulation`] runs the guards and a companion, a
//! [`NavMesh`] finds ways, a [`Crowd`] walks them, and a [`SocialGrid`] finds paths that seek or avoid other characters.
//!
//! What this crate exports keeps working in later releases. The crates that it is built from are internal.

#[doc(hidden)]
pub mod requests;
#[doc(hidden)]
pub mod results;

pub use ghostrun_agents::{
    AgentError, Battle, Character, Combatant, CompanionState, CompanionStatus, Crowd, Duty, Event, EventKind,
    GuardId, GuardState, GuardStatus, Hunting, Intruder, NavMesh, ObstacleId, Opening, OpeningKind,
    PathSearch, Relationship, Simulation, SocialGrid, SocialPath, SocialRequest, SocialSearch, Targeting,
    Tuning, WalkerId, WalkerState, Way, Weights,
};
pub use ghostrun_analyze::{Analysis, AnalysisOptions, Proved, analyze};
pub use ghostrun_draw::{describe, draw_svg};
pub use ghostrun_generate::{
    Campaign, Challenge, Dungeon, GenerateError, Generated, Layout, Performance, add_guards, generate,
    lay_out, next_difficulty,
};
pub use ghostrun_solve::{
    Approach, Canceller, HidingZones, Objective, Optimality, Options, Outcome, Sampling, Search, Solver,
    Verdict, solve, warnings,
};
pub use ghostrun_world::{
    Action, Bodies, Combat, ConeShape, Darkness, Detection, Distraction, Door, ExtraCone, Fault, FaultKind,
    Floor, Goal, Guard, HealthPack, InputError, Intent, Item, Laser, Level, LevelDef, Meter, Noise,
    Noisemaker, NoisyFloor, Passage, PassageKind, PatrolStep, Plan, PlanStep, Player, Point, RandomPatrol,
    Review, Rules, Shape, Switch, Trigger, Turning, Warning, Weapon, review, review_within, verify,
};
