//! Converts points, directions and figures from the editor's coordinates to the level's.

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::{InputError, LevelDef, Shape};
use serde_json::json;

use super::Builder;
use crate::limits;
use crate::outline::{MAX_CORNERS, Outline, area, clip_to_heights, convex_hull, edges, filled, thickened};
use crate::scene::{Figure, Pose, Vec3};

/// A negligible length, as a fraction of the level's diagonal. It is half the thickness of a wall that is
/// drawn as a line.
pub const RELATIVE_EPSILON: f64 = 1e-5;

impl Builder<'_> {
    /// Converts a point of the editor to the level's coordinates.
    pub fn to_level(&self, point: Vec3) -> Vec2 {
        self.round_off(self.frame.to_level(self.scene.horizontal(point).into()).into())
    }

    /// Converts an offset in the scene, such as that of a tile's cell, to one in the level.
    pub fn offset_in_level(&self, offset: Vec3) -> Vec2 {
        self.scene.horizontal(offset) / Vec2::from(self.frame.scale)
    }

    /// Rounds away the digits that are only floating-point noise. An engine stores single precision, so fewer
    /// of its digits are kept. Adding zero turns -0 into 0.
    pub fn round_off(&self, point: Vec2) -> Vec2 {
        let digits = if self.scene.editor.is_an_engine() { 6 } else { 10 };
        let steps = 10f64.powi(digits - self.diagonal.log10().floor() as i32);
        (point * steps).round() / steps + 0.0
    }

    /// The direction of the editor's `vector`, in the level's degrees from 0 to 360. It is `None` for a
    /// vertical or zero vector.
    pub fn bearing(&self, vector: Vec3) -> Option<f64> {
        let along = self.scene.horizontal(vector) / Vec2::from(self.frame.scale);
        (along.length() > 1e-9 * vector.length())
            .then(|| ((bearing(along).to_degrees() * 1e4).round().rem_euclid(360e4)) / 1e4 + 0.0)
    }

    /// The facing of a node with this pose, in the level's degrees. An unrotated node looks along the
    /// mapping's `zero`.
    pub fn facing(&self, pose: Pose) -> f64 {
        let ahead = direction(self.frame.compass.zero.to_radians()) * Vec2::from(self.frame.scale);
        let ahead = if self.scene.is_3d { Vec3::new(ahead.x, 0.0, ahead.y) } else { ahead.extend(0.0) };
        self.bearing(pose.transform_vector3(ahead)).unwrap_or(self.frame.compass.zero)
    }

    /// Simple outlines that cover `figure`, or in a 3D scene the part of it within `band`. An open line gives
    /// thin outlines if it `is_an_obstacle`, and otherwise none.
    pub fn outlines(
        &self,
        figure: &Figure,
        band: Option<[f64; 2]>,
        is_an_obstacle: bool,
    ) -> Result<Vec<Outline>, InputError> {
        let placed = |points: &[Vec3]| {
            let mut points: Vec<_> = points.iter().map(|&point| self.to_level(point)).collect();
            points.dedup();
            points
        };
        let corners = match figure {
            // In an engine, a 3D collider never blocks a 2D player.
            Figure::Convex(_) if !self.scene.is_3d && self.mapping.space.is_3d.is_none() => {
                return Ok(Vec::new());
            }
            Figure::Convex(points) => {
                limits::check(points.len(), limits::MAX_CONVEX_POINTS, "points in one convex body")?;
                let heights = self
                    .floor
                    .as_ref()
                    .zip(band)
                    .map(|(floor, band)| band.map(|height| floor.height + height));
                convex_hull(
                    placed(&heights.map_or(points.clone(), |limits| clip_to_heights(points, limits))),
                    self.diagonal * RELATIVE_EPSILON / 10.0,
                )
            }
            // A flat figure counts in a 3D scene only if it lies on the floor, as one that the mapping states does.
            _ if self.scene.is_3d && figure.heights()[0] != figure.heights()[1] => return Ok(Vec::new()),
            Figure::Line { points, .. } if is_an_obstacle => {
                return Ok(placed(points)
                    .windows(2)
                    .map(|ends| self.thin_rectangle(Segment::new(ends[0], ends[1])))
                    .collect());
            }
            Figure::Line { points, .. } if points.first() != points.last() => return Ok(Vec::new()),
            Figure::Line { points, .. } | Figure::Area(points) => placed(points),
        };
        Ok(self.simple_outlines(corners, is_an_obstacle))
    }

    /// A very thin rectangle along `line`.
    fn thin_rectangle(&self, line: Segment) -> Outline {
        thickened(line, self.diagonal * RELATIVE_EPSILON)
            .into_iter()
            .map(|corner| self.round_off(corner))
            .collect()
    }

    /// Splits a polygon that crosses itself or has too many corners into simple ones.
    pub fn simple_outlines(&self, mut corners: Outline, is_an_obstacle: bool) -> Vec<Outline> {
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let crosses_itself =
            || edges(&corners).any(|edge| edges(&corners).any(|other| edge.crosses(other, 0.0)));
        if corners.len() > 2 && corners.len() <= MAX_CORNERS && area(&corners) != 0.0 && !crosses_itself() {
            return vec![corners];
        }
        let pieces = filled(std::slice::from_ref(&corners));
        if !pieces.is_empty() || !is_an_obstacle || corners.len() < 2 {
            return pieces;
        }
        // The polygon has no area, but an obstacle still blocks along its edges.
        let ends = convex_hull(corners.clone(), self.diagonal * RELATIVE_EPSILON / 10.0);
        match ends[..] {
            [from, to] => vec![self.thin_rectangle(Segment::new(from, to))],
            _ => edges(&corners).map(|edge| self.thin_rectangle(edge)).collect(),
        }
    }
}

/// The centre of the box around `outline`, and the radius of the largest circle there that fits inside the
/// outline. If that centre is outside, it gives the nearest point of the outline and 0.
pub fn inner_circle(outline: &[Vec2]) -> (Vec2, f64) {
    let polygon = Polygon::new(outline.into());
    let middle = polygon.extent().centre();
    match polygon.contains(middle, 0.0) {
        true => (middle, polygon.nearest_on_outline(middle).distance(middle)),
        false => (polygon.nearest_on_outline(middle), 0.0),
    }
}

/// The level's shape for `outline`: a rectangle if it is one. It carries the editor's `name`, for messages.
pub fn shape(outline: Outline, name: &str) -> Shape {
    let Rect { min, max } = Rect::enclosing(outline.iter().copied());
    let is_axis_aligned =
        outline.len() == 4 && edges(&outline).all(|edge| edge.delta().x == 0.0 || edge.delta().y == 0.0);
    let mut shape = match is_axis_aligned {
        true => Shape::rect([min.x, min.y, max.x, max.y]),
        false => Shape::polygon(outline.into_iter().map(Into::into)),
    };
    shape.meta = Some(json!({"name": name}));
    shape
}

/// Every shape that blocks movement while the doors are shut.
pub fn obstacles(def: &LevelDef) -> impl Iterator<Item = &Shape> {
    def.walls.iter().chain(&def.fences).chain(&def.low_walls).chain(def.doors.iter().map(|door| &door.area))
}
