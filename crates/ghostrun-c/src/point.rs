//! A position, as C lays it out.

use ghostrun::Point;

/// A position in a level, in the level's unit of length.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GhostrunPoint {
    pub x: f64,
    pub y: f64,
}

impl From<Point> for GhostrunPoint {
    fn from([x, y]: Point) -> Self {
        Self { x, y }
    }
}

impl From<GhostrunPoint> for Point {
    fn from(point: GhostrunPoint) -> Self {
        [point.x, point.y]
    }
}
