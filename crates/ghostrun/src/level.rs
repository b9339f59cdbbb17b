//! Levels: the types of a level file, and the validated [`Level`] that every operation takes.
//!
//! A [`LevelDef`] is plain data with the same shape as a level file. [`Level::new`] validates it and prepares it
//! for questions. A `Level` never changes, so to edit one, clone its [`def`](Level::def) and make a new level.
//!
//! ```
//! use ghostrun::level::{Guard, Level, LevelDef, Shape, warnings};
//!
//! // The bounds, the player's start and the goal.
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! let level = Level::new(def)?;
//! for warning in warnings(&level) {
//!     eprintln!("{}: {warning}", warning.severity());
//! }
//!
//! let saved = level.def().to_json();
//! assert_eq!(Level::from_json(saved)?.def().guards[0].id, "porter");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`LevelDef::json_schema`] gives the JSON Schema of the file, and [`limits`] the most that a file may hold. A
//! level that was imported has a [`Frame`], which converts its coordinates back to its editor's.
//!
//! # Errors
//!
//! [`Level::new`] and [`Level::from_json`] refuse a level that is malformed, over a limit or contradictory. The
//! [`InputError`] names the element at fault and says how to mend it. What is allowed but probably not meant is
//! a [`Warning`] instead.
//!
//! ```
//! # use ghostrun::level::Level;
//! let error = Level::from_json("{").unwrap_err();
//! assert!(error.problem().contains("not valid JSON"));
//! ```

pub mod examples;

pub use ghostrun_solve::warnings;
#[doc(inline)]
pub use ghostrun_world::frame::{Compass, Frame};
#[doc(inline)]
pub use ghostrun_world::limits;
pub use ghostrun_world::{
    Bodies, Combat, ConeShape, Darkness, Distraction, Door, ExtraCone, Floor, Goal, Guard, HealthPack,
    InputError, Intent, Item, Laser, Level, LevelDef, Meter, Noise, Noisemaker, NoisyFloor, Passage,
    PassageKind, PatrolStep, Player, Point, RandomPatrol, Rules, Shape, Switch, Trigger, Turning, Warning,
    Weapon,
};
