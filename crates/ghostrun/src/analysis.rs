//! What a level demands of a player and how hard it is, or why it cannot be beaten.
//!
//! [`analyze`] gives the answers as figures and as sentences, with the best plans that it found.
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
//!
//! let fastest = analysis.plans.fastest.as_ref().ok_or("no plan")?;
//! assert_eq!(fastest.takedowns, ["porter"]);
//! ghostrun::verify(&level, &fastest.plan)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Diff`] says which answers an edit has changed.
//!
//! ```
//! use ghostrun::analysis::{AnalysisOptions, AnswerValue, Diff, analyze};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//! # let mut options = AnalysisOptions::default();
//! # options.effort = 0.1;
//!
//! let mut edited = level.def().clone();
//! edited.guards.clear();
//! let diff = Diff::between(&analyze(&level, &options), &analyze(&Level::new(edited)?, &options));
//! let change = diff.changes.iter().find(|change| change.key == "ghostable").ok_or("no change")?;
//! assert_eq!(change.new, Some(AnswerValue::Bool(true)));
//! assert_eq!(change.message, "Ghostable: no → yes");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An editor, which wants the quick answers first and may lose interest, uses the module [`live`].
//!
//! # Errors
//!
//! An analysis does not fail. An answer that was not settled within the budget is `None`, and [`Proved`] says which
//! answers are proved and which are only the best that was found.

pub mod live;

#[doc(inline)]
pub use ghostrun_analyze::diff::{AnswerValue, Change, Diff};
#[doc(inline)]
pub use ghostrun_analyze::difficulty::DifficultyParts;
pub use ghostrun_analyze::{
    Analysis, AnalysisOptions, BestPlans, FloorMaps, PlayStyle, Proved, RandomPatrols, RouteGroup,
    StyleResult, analyze, analyze_telling, analyze_with,
};
