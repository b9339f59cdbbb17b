//! Pictures and descriptions of levels, plans, analyses and experiments.
//!
//! This crate is internal to ghostrun and may change in any release. Depend on the `ghostrun` crate, which
//! re-exports the stable part of it.
//!
//! | Modules | Job |
//! |---|---|
//! | `canvas`, `page`, `view` | SVG elements, the frame around a picture, and the level's coordinates as pixels |
//! | `itinerary` | A plan as a timed list in words |
//! | `props`, `route` | What is drawn for the optional rules and for a plan, in pictures and in the viewer alike |
//! | `map`, `panel`, `picture` | The SVG picture of one level |
//! | [`gallery`], [`chart`] | SVG pictures of many levels, and of an experiment's results |
//! | `scene`, `story` | The data for the viewer, which is the JavaScript in `viewer/` |
//! | [`assets`], `html` | The viewer's files, and the HTML pages that embed it |

pub mod assets;
mod canvas;
pub mod chart;
#[cfg(test)]
mod fixtures;
pub mod gallery;
mod html;
mod itinerary;
mod map;
mod page;
mod panel;
mod picture;
mod props;
mod route;
mod scene;
mod story;
mod view;

pub use html::{draw_replay, draw_report};
pub use itinerary::{describe, describe_in};
pub use picture::{draw_refutation, draw_stuck, draw_svg, draw_way};
pub use props::glyphs;
pub use scene::Scene;
pub use story::{AnalysisWithStories, RouteWithStory, Story, StuckWithStory};
