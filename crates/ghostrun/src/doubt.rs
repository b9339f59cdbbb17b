//! Doubts: the reasons why a verdict about an imported level may not hold in the game.
//!
//! An import leaves its open doubts in the level, so [`Level::doubts`](crate::Level::doubts) also finds them in a level
//! file that was saved from it. Show them beside any verdict. [`check`](crate::check) fails while one is open.
//!
//! ```
//! use ghostrun::doubt::{self, Doubt, DoubtKind};
//! use ghostrun::{Level, LevelDef};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.set_doubts(&[Doubt::new(DoubtKind::IgnoredSolid, "Lamp", "the lamp is left out", "make it a wall")]);
//!
//! let doubts = Level::from_json(def.to_json())?.doubts();
//! assert_eq!(doubt::qualify("Solved: unseen", &doubts), "Solved, but in doubt: unseen");
//! print!("{}", doubt::describe(&doubts));
//! # Ok::<(), ghostrun::InputError>(())
//! ```

#[doc(inline)]
pub use ghostrun_world::doubt::{Doubt, DoubtKind, describe, qualify};
