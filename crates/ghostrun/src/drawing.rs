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

#[doc(inline)]
pub use ghostrun_draw::{assets, chart, describe, describe_in, draw_refutation, draw_svg, gallery, glyphs};
