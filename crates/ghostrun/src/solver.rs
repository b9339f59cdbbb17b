//! Finding a plan that beats a level unseen, or proving that there is none.
//!
//! [`solve`] does the whole search in one call.
//!
//! ```
//! use ghostrun::solver::{Objective, Options, Verdict, solve};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let outcome = solve(&level, &Options::default().with_objective(Objective::FewestTakedowns));
//! assert_eq!(outcome.verdict, Verdict::Solved);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Search`] does the same work a slice at a time, so a game can spread it over frames. A [`Solution`] adds what
//! a designer wants to know: the plan's tightest moment, or why the level is impossible.
//!
//! ```
//! use std::time::Duration;
//!
//! use ghostrun::solver::{Options, Search, Solution};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let mut search = Search::new(&level, &Options::default());
//! while search.run_for(Duration::from_millis(2)).is_none() {
//!     // Draw a frame here.
//! }
//! let solution = Solution::of(&mut search, &|_| {});
//! assert_eq!(solution.to_json_value()["verdict"], "solved");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! A search does not fail. If it is cancelled or its budget runs out, the verdict is [`Verdict::Unknown`], and
//! [`Outcome::reason`] says why. [`Outcome::stuck`] then says how far it got and what stopped it, which
//! [`Search::stuck`] also tells while it runs.

mod solution;

#[doc(inline)]
pub use ghostrun_analyze::explain::{Cause, Explanation};
#[doc(inline)]
pub use ghostrun_analyze::route::Moment;
pub use ghostrun_solve::{
    Approach, Canceller, HidingZones, Milestone, MilestoneKind, Objective, Optimality, Options, Outcome,
    ProvedBounds, Sampling, Search, Solver, SolverName, Stuck, Verdict, solve,
};
pub use solution::{Solution, Tightest};
