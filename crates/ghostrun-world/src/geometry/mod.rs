//! Plane geometry, with no knowledge of the rules.

mod box_tree;
mod polygon;
mod rect;
mod segment;
mod span;

pub use box_tree::BoxTree;
pub use glam::DVec2 as Vec2;
pub use polygon::Polygon;
pub use rect::Rect;
pub use segment::Segment;
pub use span::{Span, Spans};

/// The unit vector at an angle. `libm` gives the same bits on every platform.
#[inline]
pub fn direction(radians: f64) -> Vec2 {
    let (sine, cosine) = libm::sincos(radians);
    Vec2::new(cosine, sine)
}

/// The angle of a vector, in radians.
pub fn bearing(vector: Vec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}
