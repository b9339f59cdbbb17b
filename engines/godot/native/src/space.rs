//! How a level lies in a scene. Godot's side is always a `Vector2` along the ground: x and y in 2D, and x and z in 3D.

use ghostrun::Point;
use ghostrun_world::frame::Frame;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct Space(pub Frame);

impl Space {
    /// Godot's second axis points down the level's picture.
    pub fn scaled(scale: f64) -> Self {
        Self(Frame { scale: [scale, -scale], ..Frame::PLAIN })
    }

    pub fn outward(self, point: impl Into<Point>) -> Vector2 {
        let [x, y] = self.0.to_editor(point.into());
        Vector2::new(x as real, y as real)
    }

    pub fn inward(self, place: Vector2) -> Point {
        self.0.to_level([place.x.into(), place.y.into()])
    }

    pub fn outline(self, points: impl IntoIterator<Item = impl Into<Point>>) -> PackedVector2Array {
        points.into_iter().map(|it| self.outward(it)).collect()
    }

    pub fn rect(self, [x0, y0, x1, y1]: [f64; 4]) -> Rect2 {
        Rect2::new(self.outward([x0, y0]), Vector2::ZERO).expand(self.outward([x1, y1]))
    }

    /// The scene's units in one of the level's.
    pub fn scale(self) -> f64 {
        self.0.scale[0]
    }

    pub fn direction(facing: f64) -> Vector2 {
        Vector2::from_angle(-facing.to_radians() as real)
    }

    pub fn facing(direction: Vector2) -> f64 {
        -f64::from(direction.angle()).to_degrees()
    }
}
