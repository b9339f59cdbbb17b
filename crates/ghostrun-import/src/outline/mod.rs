//! Polygon operations that turn cells, overlapping shapes and 3D colliders into the simple polygons that a
//! level takes.

mod cells;
mod convex;
mod growth;
mod overlay;
mod rounded;

use ghostrun_world::geometry::{Segment, Vec2};

pub use cells::outlines_of_cells;
pub use convex::{clip_to_heights, convex_hull};
pub use growth::{disc, grown, hull_within, simplified};
pub use overlay::{boundaries, common, filled, merged, without};
pub use rounded::{Disc, Rounded};

/// The corners of a polygon. The first is not repeated at the end.
pub type Outline = Vec<Vec2>;

/// Larger outlines are split, because a point-in-polygon test takes time for each corner.
pub const MAX_CORNERS: usize = 64;

pub fn edges(outline: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
}

/// The signed area, which is positive if the outline runs counter-clockwise.
pub fn area(outline: &[Vec2]) -> f64 {
    edges(outline).map(|edge| edge.side(outline[0])).sum::<f64>() / 2.0
}

/// A rectangle that reaches `reach` past each side and end of `line`.
pub fn thickened(line: Segment, reach: f64) -> Outline {
    let along = line.delta().try_normalize().unwrap_or(Vec2::X) * reach;
    let from = line.from - along;
    let to = line.to + along;
    let across = along.perp();
    vec![from - across, to - across, to + across, from + across]
}
