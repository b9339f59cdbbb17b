//! Growing an outline by a convex shape (the Minkowski sum), and dropping the corners that hardly matter.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Polygon, Vec2, direction};

use super::{MAX_CORNERS, Outline, convex_hull, edges};

/// A disc is drawn with this many corners, which stays within 0.2% of its radius.
const DISC_CORNERS: u32 = 64;

/// The corners of a disc around the origin.
pub fn disc(radius: f64) -> Outline {
    (0..DISC_CORNERS)
        .map(|step| direction(TAU * f64::from(step) / f64::from(DISC_CORNERS)) * radius)
        .collect()
}

/// Outlines whose union is `outline`, grown by the convex hull of `kernel`. That hull must hold the origin. The
/// outlines may overlap.
pub fn grown(outline: &[Vec2], kernel: &[Vec2]) -> Vec<Outline> {
    let around = |corners: &[Vec2]| {
        convex_hull(
            corners.iter().flat_map(|&corner| kernel.iter().map(move |&it| corner + it)).collect(),
            0.0,
        )
    };
    let mut pieces = match hull_within(outline, 0.0) {
        Some(hull) => vec![around(&hull)],
        None => edges(outline).map(|edge| around(&[edge.from, edge.to])).chain([outline.into()]).collect(),
    };
    pieces.retain(|piece| piece.len() > 2);
    pieces
}

/// The convex hull of `outline`, if no corner of the outline is deeper inside it than `tolerance`.
pub fn hull_within(outline: &[Vec2], tolerance: f64) -> Option<Outline> {
    let hull = convex_hull(outline.into(), 0.0);
    let is_on_hull =
        |point: Vec2| edges(&hull).any(|edge| edge.distance_squared(point) <= tolerance * tolerance);
    // A notch may have all of its corners on the hull, so the middles of the edges are tested too.
    let is_shallow = |from: Vec2, to: Vec2| {
        edges(&hull).any(|edge| (edge.from, edge.to) == (from, to) || (edge.to, edge.from) == (from, to))
            || is_on_hull(from) && is_on_hull(from.midpoint(to))
    };
    let is_near = edges(outline).all(|edge| is_shallow(edge.from, edge.to));
    is_near.then_some(hull)
}

/// Some of the corners of the convex `outline`, at most [`MAX_CORNERS`], such that the others are within `tolerance`
/// of the result if that many allow it. The farthest corner is added first, as in Douglas and Peucker's algorithm.
pub fn simplified(outline: &[Vec2], tolerance: f64) -> Outline {
    let mut kept = vec![0];
    while kept.len() < MAX_CORNERS.min(outline.len()) {
        let polygon = Polygon::new(kept.iter().map(|&index| outline[index]).collect());
        let gaps = outline.iter().map(|&corner| polygon.nearest_on_outline(corner).distance(corner));
        match gaps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, gap)) if gap > tolerance || kept.len() < 3 => {
                kept.insert(kept.partition_point(|&other| other < index), index)
            }
            _ => break,
        }
    }
    kept.into_iter().map(|index| outline[index]).collect()
}
