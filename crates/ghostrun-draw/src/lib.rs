//! Pictures and descriptions of levels, plans and experiments.
//!
//! Depend on the `ghostrun` crate, which re-exports the stable part of this one. The hidden modules
//! are shared between ghostrun's own crates and may change in any release.

#[doc(hidden)]
pub mod assets;
mod canvas;
#[doc(hidden)]
pub mod chart;
#[doc(hidden)]
pub mod gallery;
mod itinerary;
mod map;
mod page;
mod panel;
mod plan;
mod props;
#[doc(hidden)]
pub mod report;
mod route;
#[doc(hidden)]
pub mod scene;

#[doc(hidden)]
pub use canvas::escaped;
pub use itinerary::describe;
#[doc(hidden)]
pub use itinerary::describe_in;
pub use plan::draw_svg;
#[doc(hidden)]
pub use plan::{draw_refutation, draw_way};
#[doc(hidden)]
pub use props::glyphs;
