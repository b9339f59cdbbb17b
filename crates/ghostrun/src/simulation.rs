//! Guards and a companion in a running game.
//!
//! Each frame, tell a [`Simulation`] where the player is, step it, and read its events and its guards.
//!
//! ```
//! use ghostrun::simulation::{Simulation, Tuning};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut simulation = Simulation::new(&level, Tuning::default())?;
//! simulation.make_noise([12.0, 8.0], 10.0)?;
//! for _frame in 0..60 {
//!     simulation.set_player([1.0, 1.0], false)?;
//!     // The second argument limits the work that this frame spends on searches.
//!     for event in simulation.step(1.0 / 60.0, 20_000)? {
//!         println!("{event:?}");
//!     }
//! }
//! assert_eq!(simulation.guards().len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! A call returns an [`AgentError`] if it is given a number that is out of range, an id that does not exist, or a
//! save that cannot be read.

pub use ghostrun_agents::{
    AgentError, Battle, Combatant, CompanionState, CompanionStatus, Duty, Event, EventKind, GuardId,
    GuardState, GuardStatus, Hunting, Intruder, Opening, OpeningKind, Simulation, Targeting, Tuning,
};
