//! Turning cells, heaps of shapes and bodies into the simple polygons that a level takes.

mod cells;
mod convex;
mod overlay;

use ghostrun_world::geometry::{Segment, Vec2};

pub use cells::around_cells;
pub use convex::{cut, hull};
pub use overlay::{filled, merged, without};

pub type Outline = Vec<Vec2>;

/// Asking what lies in an outline takes time for each of its corners, so none is left with more than this.
pub const MOST_CORNERS: usize = 64;

pub fn edges(outline: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
}

/// Positive if it runs counter-clockwise.
pub fn area(outline: &[Vec2]) -> f64 {
    edges(outline).map(|edge| edge.side(outline[0])).sum::<f64>() / 2.0
}

/// A rectangle that reaches `reach` past each side and end of `line`.
pub fn thickened(line: Segment, reach: f64) -> Outline {
    let along = line.delta().try_normalize().unwrap_or(Vec2::X) * reach;
    let (from, to, across) = (line.from - along, line.to + along, along.perp());
    vec![from - across, to - across, to + across, from + across]
}
