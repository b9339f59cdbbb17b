//! Helpers that make the shapes of furniture.

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::{Point, Shape};
use serde_json::json;

/// `shape` with a name in its `meta`, from which a game can choose how to draw it.
pub fn named(name: &str, mut shape: Shape) -> Shape {
    shape.meta = Some(json!({"name": name}));
    shape
}

/// `point` rounded to two decimals, so that a person can read the file.
pub fn rounded_point(point: Vec2) -> Point {
    ((point * 100.0).round() / 100.0).into()
}

/// A rectangular shape with rounded coordinates.
pub fn rect(Rect { min, max }: Rect) -> Shape {
    let [[x0, y0], [x1, y1]] = [min, max].map(rounded_point);
    Shape::rect([x0, y0, x1, y1])
}

/// An octagon that touches all four sides of `within`.
pub fn octagon(within: Rect) -> Shape {
    let corners = [[3, 0], [7, 0], [10, 3], [10, 7], [7, 10], [3, 10], [0, 7], [0, 3]];
    Shape::polygon(
        corners.map(|tenths| {
            rounded_point(within.min + within.size() * Vec2::from(tenths.map(f64::from)) / 10.0)
        }),
    )
}
