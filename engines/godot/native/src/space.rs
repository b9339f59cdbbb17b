//! How a level lies in a scene. Godot's side is always a `Vector2` on the floor plane: x and y in 2D, and x and z in
//! 3D.

use ghostrun::Point;
use ghostrun::level::Frame;
use godot::prelude::*;

/// Converts between the level's coordinates and the scene's.
#[derive(Clone, Copy)]
pub struct Space(pub Frame);

impl Space {
    /// A level unit is `scale` scene units. Godot's second axis points down the level's picture, so y is flipped.
    pub fn scaled(scale: f64) -> Self {
        Self(Frame { scale: [scale, -scale], ..Frame::PLAIN })
    }

    pub fn to_scene(self, point: Point) -> Vector2 {
        let [x, y] = self.0.to_editor(point);
        Vector2::new(x as real, y as real)
    }

    pub fn to_level(self, place: Vector2) -> Point {
        self.0.to_level([place.x.into(), place.y.into()])
    }

    pub fn outline(self, points: impl IntoIterator<Item = Point>) -> PackedVector2Array {
        points.into_iter().map(|point| self.to_scene(point)).collect()
    }

    pub fn rect(self, [x0, y0, x1, y1]: [f64; 4]) -> Rect2 {
        Rect2::new(self.to_scene([x0, y0]), Vector2::ZERO).expand(self.to_scene([x1, y1]))
    }

    /// The scene's units in one of the level's.
    pub fn scale(self) -> f64 {
        self.0.scale[0]
    }

    /// A facing in the level's degrees, as a unit vector in the scene.
    pub fn direction(facing: f64) -> Vector2 {
        Vector2::from_angle(-facing.to_radians() as real)
    }

    /// A direction in the scene, as a facing in the level's degrees.
    pub fn facing(direction: Vector2) -> f64 {
        -f64::from(direction.angle()).to_degrees()
    }
}
