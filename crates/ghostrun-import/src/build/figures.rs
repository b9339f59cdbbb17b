//! From the editor's points and figures to the level's.

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2, bearing, direction};
use ghostrun_world::{InputError, LevelDef, Shape};
use serde_json::json;

use super::Builder;
use crate::limits;
use crate::outline::{MOST_CORNERS, Outline, area, cut, edges, filled, hull, thickened};
use crate::scene::{Figure, Pose, Vec3};

/// Half the thickness of a wall that is only a line, in diagonals of the level.
pub const HAIR: f64 = 1e-5;

impl Builder<'_> {
    pub fn place(&self, point: Vec3) -> Vec2 {
        self.tidy(self.frame.to_level(self.scene.flat(point).into()).into())
    }

    /// Without the last digits, which are only rounding.
    pub fn tidy(&self, point: Vec2) -> Vec2 {
        let digits = if self.scene.editor.is_an_engine() { 6 } else { 10 };
        let steps = 10f64.powi(digits - self.diagonal.log10().floor() as i32);
        (point * steps).round() / steps + 0.0
    }

    /// In degrees, from 0 to 360. `None` for a vector that does not go along the ground.
    pub fn bearing(&self, vector: Vec3) -> Option<f64> {
        let along = self.scene.flat(vector) / Vec2::from(self.frame.scale);
        (along.length() > 1e-9 * vector.length())
            .then(|| ((bearing(along).to_degrees() * 1e4).round().rem_euclid(360e4)) / 1e4 + 0.0)
    }

    /// Where a thing with this pose looks, if with no turn it looks along the mapping's zero.
    pub fn facing(&self, pose: Pose) -> f64 {
        let ahead = direction(self.frame.compass.zero.to_radians()) * Vec2::from(self.frame.scale);
        let ahead = if self.scene.is_3d { Vec3::new(ahead.x, 0.0, ahead.y) } else { ahead.extend(0.0) };
        self.bearing(pose.transform_vector3(ahead)).unwrap_or(self.frame.compass.zero)
    }

    /// Simple outlines that cover `figure`, or in a 3D scene its part within `band`. Lines count if it `is_an_obstacle`.
    pub fn outlines(
        &self,
        figure: &Figure,
        band: Option<[f64; 2]>,
        is_an_obstacle: bool,
    ) -> Result<Vec<Outline>, InputError> {
        let placed = |points: &[Vec3]| {
            let mut points: Vec<_> = points.iter().map(|&it| self.place(it)).collect();
            points.dedup();
            points
        };
        let corners = match figure {
            // An engine's 2D and 3D bodies never meet.
            Figure::Solid(_) if !self.scene.is_3d && self.mapping.space.is_3d.is_none() => {
                return Ok(Vec::new());
            }
            Figure::Solid(points) => {
                limits::check(points.len(), limits::POINTS_OF_A_BODY, "points in one convex body")?;
                let heights =
                    self.storey.as_ref().zip(band).map(|(storey, band)| band.map(|it| storey.floor + it));
                hull(
                    placed(&heights.map_or(points.clone(), |it| cut(points, it))),
                    self.diagonal * HAIR / 10.0,
                )
            }
            _ if self.scene.is_3d => return Ok(Vec::new()),
            Figure::Line { points, .. } if is_an_obstacle => {
                return Ok(placed(points)
                    .windows(2)
                    .map(|ends| self.hairline(Segment::new(ends[0], ends[1])))
                    .collect());
            }
            Figure::Line { points, .. } if points.first() != points.last() => return Ok(Vec::new()),
            Figure::Line { points, .. } | Figure::Area(points) => placed(points),
        };
        Ok(self.made_simple(corners, is_an_obstacle))
    }

    fn hairline(&self, line: Segment) -> Outline {
        thickened(line, self.diagonal * HAIR).into_iter().map(|it| self.tidy(it)).collect()
    }

    pub fn made_simple(&self, mut corners: Outline, is_an_obstacle: bool) -> Vec<Outline> {
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let crosses_itself =
            || edges(&corners).any(|edge| edges(&corners).any(|other| edge.crosses(other, 0.0)));
        if corners.len() > 2 && corners.len() <= MOST_CORNERS && area(&corners) != 0.0 && !crosses_itself() {
            return vec![corners];
        }
        let pieces = filled(std::slice::from_ref(&corners));
        if !pieces.is_empty() || !is_an_obstacle || corners.len() < 2 {
            return pieces;
        }
        // It has no area, but still stands in the way.
        let ends = hull(corners.clone(), self.diagonal * HAIR / 10.0);
        match ends[..] {
            [from, to] => vec![self.hairline(Segment::new(from, to))],
            _ => edges(&corners).map(|edge| self.hairline(edge)).collect(),
        }
    }
}

/// The middle of `outline`, and the radius of the largest circle around it that fits inside.
pub fn inner_circle(outline: &[Vec2]) -> (Vec2, f64) {
    let polygon = Polygon::new(outline.into());
    let middle = polygon.extent().centre();
    match polygon.contains(middle, 0.0) {
        true => (middle, polygon.nearest_on_outline(middle).distance(middle)),
        false => (polygon.nearest_on_outline(middle), 0.0),
    }
}

pub fn shape(outline: Outline, name: &str) -> Shape {
    let Rect { min, max } = Rect::enclosing(outline.iter().copied());
    let is_upright =
        outline.len() == 4 && edges(&outline).all(|edge| edge.delta().x == 0.0 || edge.delta().y == 0.0);
    let mut shape = match is_upright {
        true => Shape::rect([min.x, min.y, max.x, max.y]),
        false => Shape::polygon(outline.into_iter().map(Into::into)),
    };
    shape.meta = Some(json!({"name": name}));
    shape
}

/// All that stops movement while the doors are shut.
pub fn obstacles(def: &LevelDef) -> impl Iterator<Item = &Shape> {
    def.walls.iter().chain(&def.fences).chain(&def.low_walls).chain(def.doors.iter().map(|it| &it.area))
}
