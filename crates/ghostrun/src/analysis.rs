//! What a level demands of a player and how hard it is, or why it cannot be beaten.
//!
//! ```
//! use ghostrun::analysis::{AnalysisOptions, analyze};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut options = AnalysisOptions::default();
//! options.effort = 0.1;
//! let analysis = analyze(&level, &options);
//! assert_eq!(analysis.fewest_takedowns, Some(1));
//! for finding in &analysis.findings {
//!     println!("{finding}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! An analysis does not fail. An answer that was not settled within the budget is `None`, and [`Proved`] says which
//! answers are proved and which are only the best that was found.

pub use ghostrun_analyze::{Analysis, AnalysisOptions, Proved, analyze};
