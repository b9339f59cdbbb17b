//! Two ways to state a convex shape with discs, which is all that a level knows of the player's shape.

use std::f64::consts::SQRT_2;

use ghostrun_world::geometry::{Convex, HalfPlane, Polygon, Rect, Vec2};

use super::{Outline, convex_hull, edges};

/// The most discs that [`Rounded::inscribed_discs`] gives.
const MAX_DISCS: usize = 21;
/// About how many points of the outline [`Rounded::inscribed_discs`] tests.
const SAMPLES: f64 = 256.0;

#[derive(Clone, Copy)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f64,
}

/// The points within `radius` of the convex hull of `core`, which may be a segment or a single point.
pub struct Rounded {
    pub core: Outline,
    pub radius: f64,
}

impl Rounded {
    /// Fits the counter-clockwise convex `outline`, with a radius of at least `min_radius`. A disc, a capsule and a
    /// rectangle with round corners keep their own radius, if they fit to within `tolerance`.
    pub fn fit(outline: &[Vec2], min_radius: f64, tolerance: f64) -> Self {
        let rectangle = Self::fit_rectangle(outline, min_radius, tolerance);
        if rectangle.error(outline) <= tolerance {
            return rectangle;
        }
        let sides = edges(outline).filter_map(HalfPlane::left_of);
        let Convex(core) = sides.fold(Convex(outline.iter().copied().collect()), |core, side| {
            core.clipped(|point| side.height(point) - min_radius)
        });
        if core.is_empty() {
            rectangle
        } else {
            Self { core: convex_hull(core.to_vec(), 0.0), radius: min_radius }
        }
    }

    /// The rectangle with round corners that lies along the longest edge of `outline`, and is as wide, as high and
    /// as long on its diagonal.
    fn fit_rectangle(outline: &[Vec2], min_radius: f64, tolerance: f64) -> Self {
        let longest = edges(outline).max_by(|a, b| a.length().total_cmp(&b.length()));
        let axis = longest.and_then(|edge| edge.delta().try_normalize()).unwrap_or(Vec2::X);
        let local = outline.iter().map(|&corner| Vec2::new(axis.dot(corner), axis.perp_dot(corner)));
        let extent = Rect::enclosing(local.clone());
        let diagonal = local.map(Vec2::element_sum).fold(f64::MIN, f64::max);
        let widest = extent.size().min_element() / 2.0;
        let radius = ((extent.max.element_sum() - diagonal) / (2.0 - SQRT_2)).max(min_radius);
        let radius = if radius > widest - tolerance / 8.0 { widest } else { radius };
        let half = (extent.size() / 2.0 - radius).max(Vec2::ZERO);
        let corners =
            Rect::spanning(-half, half).corners().map(|corner| axis.rotate(extent.centre() + corner));
        Self { core: convex_hull(corners.into(), 0.0), radius }
    }

    /// About the greatest distance between the outline of this shape and the convex `outline`.
    pub fn error(&self, outline: &[Vec2]) -> f64 {
        let core = Polygon::new(self.core.clone());
        let gap = |point: Vec2| (core.nearest_on_outline(point).distance(point) - self.radius).abs();
        edges(outline).flat_map(|edge| [edge.from, edge.at(0.5)]).map(gap).fold(0.0, f64::max)
    }

    /// Discs that lie inside this shape and touch its outline, and the greatest distance from a point of the outline
    /// to the nearest disc. Discs are added where that distance is greatest, until it is within `tolerance`.
    pub fn inscribed_discs(&self, tolerance: f64) -> (Vec<Disc>, f64) {
        let mut discs = Vec::from_iter(self.core.iter().map(|&centre| Disc { centre, radius: self.radius }));
        let perimeter: f64 = edges(&self.core).map(|edge| edge.length()).sum();
        let sides = Vec::from_iter(edges(&self.core).filter_map(HalfPlane::left_of));
        // Each point of a straight side of the shape, with the largest disc that touches the side there.
        let mut samples = Vec::new();
        for (edge, side) in edges(&self.core).filter_map(|edge| Some((edge, HalfPlane::left_of(edge)?))) {
            let steps = 8 * (SAMPLES / 8.0 * edge.length() / perimeter).ceil() as u32;
            for on_core in (1..steps).map(|step| edge.at(f64::from(step) / f64::from(steps))) {
                let room = |other: &HalfPlane| {
                    let closing = 1.0 - side.inward.dot(other.inward);
                    (closing > 1e-9).then(|| other.height(on_core).max(0.0) / closing)
                };
                let depth = sides.iter().filter_map(room).reduce(f64::min).unwrap_or(0.0);
                let disc = Disc { centre: on_core + side.inward * depth, radius: self.radius + depth };
                samples.push((on_core - side.inward * self.radius, disc));
            }
        }
        loop {
            let gap = |point: Vec2| {
                discs.iter().map(|disc| disc.centre.distance(point) - disc.radius).fold(f64::MAX, f64::min)
            };
            match samples.iter().map(|&(point, disc)| (gap(point), disc)).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((gap, disc)) if gap > tolerance && discs.len() < MAX_DISCS => discs.push(disc),
                worst => return (discs, worst.map_or(0.0, |(gap, _)| gap)),
            }
        }
    }
}
