//! Plane geometry, with no knowledge of the rules.
//!
//! A position on a [`Segment`] is given as a *fraction*: 0 at its start and 1 at its end. Many tests return the
//! fractions at which they hold, as a [`Span`] or as [`Spans`].

mod angle;
mod box_tree;
mod convex;
mod mitre;
mod polygon;
mod rect;
mod segment;
mod span;

pub use angle::{bearing, direction, quick_direction};
pub use box_tree::BoxTree;
pub use convex::{Convex, HalfPlane};
pub use glam::DVec2 as Vec2;
pub use mitre::mitre_offsets;
pub use polygon::Polygon;
pub use rect::Rect;
pub use segment::Segment;
pub use span::{Span, Spans};
