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
//! # Modules
//!
//! | Module | Topic |
//! |---|---|
//! | [`level`] | Building, reading and writing levels |
//! | [`plan`] | Plans, and their exact verification |
//! | `import` | Levels from Tiled, LDtk, Godot and Unity, and export to Tiled |
//! | [`doubt`] | Why a verdict about an imported level may not hold in the game |
//! | [`solver`] | Finding a plan, or proving that there is none |
//! | [`analysis`] | What a level demands of a player, and how hard it is |
//! | [`check`] | Testing a level against its author's intent |
//! | [`risk`] | How dangerous a plan or a recorded route is |
//! | [`experiment`] | How often the random solvers succeed |
//! | [`generation`] | Guarded dungeons, made to order |
//! | [`simulation`] | Guards, a companion and the player in a running game |
//! | [`contents`] | What a level holds, for a game to build its scene from |
//! | [`navigation`] | Navigation meshes, crowds and socially aware paths |
//! | [`drawing`] | Pictures and descriptions of levels and plans |
//! | [`options`] | Reading an operation's options from JSON or from a command line |
//! | [`text`] | Decoding files and formatting messages, for a front end |
//!
//! The items that most programs need are also exported at the root of the crate.
//!
//! # Features
//!
//! - `cli`, which is on by default, builds the `ghostrun` command. Turn it off to use the library alone.
//! - `import`, which is on by default, adds the module `import`. A game that reads no editor's files can turn it off.
//! - `clap` derives `clap::Args` for the option types, so that they can be the flags of your own command.
//!
//! What this crate exports keeps working in later releases. The crates that it is built from are internal.

/// Runs the example in the manual as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/rust.md")]
struct Guide;

pub mod analysis;
pub mod check;
pub mod contents;
pub mod doubt;
pub mod drawing;
pub mod experiment;
pub mod generation;
#[cfg(feature = "import")]
pub mod import;
pub mod level;
pub mod navigation;
pub mod options;
pub mod plan;
pub mod risk;
pub mod simulation;
pub mod solver;
pub mod text;

pub use analysis::{Analysis, AnalysisOptions, Proved, analyze};
pub use doubt::{Doubt, DoubtKind};
pub use drawing::{describe, draw_svg};
pub use generation::{
    Campaign, Challenge, Dungeon, GenerateError, Generated, Layout, Performance, add_guards, generate,
    lay_out, next_difficulty,
};
pub use level::{
    Bodies, Combat, ConeShape, Darkness, Distraction, Door, ExtraCone, Floor, Goal, Guard, HealthPack,
    InputError, Intent, Item, Laser, Level, LevelDef, Meter, Noise, Noisemaker, NoisyFloor, Passage,
    PassageKind, PatrolStep, Player, Point, RandomPatrol, Rules, Shape, Switch, Trigger, Turning, Warning,
    Weapon, warnings,
};
pub use navigation::{
    Character, Crowd, NavMesh, ObstacleId, PathSearch, Relationship, SocialGrid, SocialPath, SocialRequest,
    SocialSearch, WalkerId, WalkerState, Way, Weights,
};
pub use plan::{Action, Detection, Fault, FaultKind, Plan, PlanStep, Review, review, review_within, verify};
pub use simulation::{
    AgentError, Battle, Combatant, CompanionState, CompanionStatus, Duty, Event, EventKind, GuardId,
    GuardState, GuardStatus, Hunting, Intruder, Opening, OpeningKind, Simulation, Targeting, Tuning,
};
pub use solver::{
    Approach, Canceller, HidingZones, Objective, Optimality, Options, Outcome, Sampling, Search, Solver,
    Stuck, Verdict, solve,
};
