//! The mapping from a level's coordinates, where y points up, to a picture's pixels, where y points down.

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::model::World;

/// Where one map lies in a picture, and how it is scaled.
pub struct View {
    /// The part of the level that the map shows, in the level's coordinates.
    pub shown: Rect,
    /// The map's top left pixel.
    top_left: Vec2,
    /// Pixels per unit of the level.
    pub scale: f64,
    /// Whether guards and objects are labelled with their ids.
    pub has_names: bool,
}

impl View {
    /// Fits the level into the square of `side` pixels that starts at `top_left`.
    pub fn new(world: &World, top_left: Vec2, side: f64) -> Self {
        // Guards may stand outside the bounds, but one who is far away must not shrink the level to a dot.
        let limit = world.bounds().grown(world.bounds().size().max_element() / 4.0);
        let patrol_corners =
            world.sensors().iter().flat_map(|sensor| [sensor.patrol_bounds.min, sensor.patrol_bounds.max]);
        let shown = Rect::enclosing(patrol_corners.map(|corner| limit.nearest(corner))).union(world.bounds());
        Self { shown, top_left, scale: side / shown.size().max_element(), has_names: true }
    }

    /// The pixel at which a point of the level is drawn.
    pub fn pixel(&self, point: impl Into<Vec2>) -> Vec2 {
        let point = point.into();
        self.top_left + Vec2::new(point.x - self.shown.min.x, self.shown.max.y - point.y) * self.scale
    }

    /// The pixels that a rectangle of the level covers.
    pub fn pixels(&self, rect: Rect) -> Rect {
        Rect::spanning(self.pixel(rect.min), self.pixel(rect.max))
    }

    /// The pixels that the whole map covers.
    pub fn area(&self) -> Rect {
        self.pixels(self.shown)
    }
}
