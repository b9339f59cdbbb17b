//! Plane geometry, with no knowledge of the rules.

mod angle;
mod box_tree;
mod convex;
mod polygon;
mod rect;
mod segment;
mod span;

pub use angle::{bearing, direction, quick_direction};
pub use box_tree::BoxTree;
pub use convex::{Convex, HalfPlane};
pub use glam::DVec2 as Vec2;
pub use polygon::Polygon;
pub use rect::Rect;
pub use segment::Segment;
pub use span::{Span, Spans};
