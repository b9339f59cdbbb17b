//! How dangerous a route is. The route may be a plan or a recording of a playtest, and the player may be seen in it.
//!
//! ```
//! use ghostrun::risk::{measure_routes, read_recording};
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! let csv = "player,t,x,y\nann,0,1,1\nann,8,7,1\nbob,0,12,5\nbob,7,19,5\n";
//! let report = measure_routes(&level, read_recording(csv.as_bytes(), &level)?, &|| {});
//! let [ann, bob] = &report.routes[..] else { panic!("there are two routes") };
//! assert!(!ann.is_seen() && bob.is_seen());
//! assert!(ann.risk.dist < bob.risk.dist);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The three measures in a [`Risk`] are those of Tremblay, Torres and Verbrugge (2014), "Measuring Risk in Stealth
//! Games". Their lengths are in *cells*. A cell is a sixtieth of the square root of the level's area, or less in a
//! level with many walls.
//!
//! # Errors
//!
//! [`read_recording`] returns an [`InputError`](crate::InputError) for a recording that is malformed or does not fit
//! the level. Measuring does not fail.

#[doc(inline)]
pub use ghostrun_analyze::route::{Risk, RiskReport, RiskSample, Route, measure_routes, read_recording};
