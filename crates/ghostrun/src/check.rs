//! Testing a level against its [`Intent`](crate::level::Intent), which is the list of claims that its author makes
//! about it. This is what `ghostrun check` does, so a game's own tests can do it too.
//!
//! ```
//! use ghostrun::check::{CheckOptions, Status, check};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//!
//! // The porter watches the goal, so this claim is false.
//! def.intent.ghostable = Some(true);
//! let report = check(&Level::new(def)?, &CheckOptions::default());
//! assert!(!report.passed());
//!
//! let results: Vec<_> = report.checks.iter().map(|check| (check.claim.as_str(), check.status)).collect();
//! assert_eq!(results, [("solvable", Status::Passed), ("ghostable", Status::Failed)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! A check does not fail with an error. A claim that is not settled within the budget is [`Status::Undecided`], and
//! does not pass. An intent that names a guard who does not exist is refused when the [`Level`](crate::Level) is made.

pub use ghostrun_analyze::CheckOptions;
#[doc(inline)]
pub use ghostrun_analyze::check::{Check, CheckReport, Status, check, check_with};
