//! Pictures and descriptions of levels and plans. Each function returns text, and writes no file.
//!
//! ```
//! use ghostrun::drawing::{describe, draw_svg};
//! use ghostrun::solver::{Options, solve};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let plan = solve(&level, &Options::default()).plan.ok_or("no plan")?;
//! assert!(draw_svg(&level, Some(&plan)).contains("<svg"));
//! assert!(describe(&level, &plan).contains("porter"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`draw_report`] and [`draw_replay`] each make one HTML page that works offline.
//!
//! ```
//! use ghostrun::analysis::{AnalysisOptions, analyze};
//! use ghostrun::drawing::draw_report;
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//! # let mut options = AnalysisOptions::default();
//! # options.effort = 0.1;
//!
//! let page = draw_report(&level, &analyze(&level, &options));
//! assert!(page.contains("This level can be beaten unseen."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Those pages hold ghostrun's viewer, which plays a level back in a browser. A program that serves the viewer itself,
//! as the editor does, takes its files from [`assets`] and sends it a [`Scene`] and a [`Story`] for each route, as
//! JSON.
//!
//! # Errors
//!
//! Drawing does not fail. A plan need not be valid to be drawn or described.

#[doc(inline)]
pub use ghostrun_draw::{
    AnalysisWithStories, RouteWithStory, Scene, Story, StuckWithStory, assets, chart, describe, describe_in,
    draw_refutation, draw_replay, draw_report, draw_stuck, draw_svg, draw_way, gallery, glyphs,
};
