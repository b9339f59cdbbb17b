//! Rectangles and polygons, as a level file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Point;
use crate::geometry::{Rect, Vec2};

/// An area, outline included: either a `rect` or a `polygon`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(extend("oneOf" = [{"required": ["rect"]}, {"required": ["polygon"]}]))]
pub struct Shape {
    /// Two opposite corners, `[x0, y0, x1, y1]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<[f64; 4]>,
    /// Corners in either winding, convex or not. The outline must not cross itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 3))]
    pub polygon: Option<Vec<Point>>,
    /// For a hiding spot only: the most bodies that it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity: Option<u32>,
    /// Free-form data of your own. Messages call the shape by a `name` in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Shape {
    /// A rectangle from two opposite corners, `[x0, y0, x1, y1]`.
    pub fn rect(corners: [f64; 4]) -> Self {
        Self { rect: Some(corners), polygon: None, capacity: None, meta: None }
    }

    /// The four corners of the rectangle, counter-clockwise from the one with the least x and y, or else the
    /// corners of the polygon as they were given.
    pub fn corners(&self) -> Vec<Point> {
        shape_corners(self).into_iter().map(Point::from).collect()
    }

    /// The shape's `meta.name`, by which messages call it.
    pub(crate) fn label(&self) -> Option<&str> {
        self.meta.as_ref()?.get("name")?.as_str()
    }

    /// A polygon from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Self {
        Self { rect: None, polygon: Some(corners.into_iter().collect()), capacity: None, meta: None }
    }
}

/// [`Shape::corners`] as vectors. It is not a method, so that the vector type stays out of the public API.
pub fn shape_corners(shape: &Shape) -> Vec<Vec2> {
    match shape.rect {
        Some(corners) => Rect::from_corners(corners).corners().into(),
        None => shape.polygon.iter().flatten().copied().map(Vec2::from).collect(),
    }
}

/// The `meta.name` of `shape`. It is not a public method, so that it stays out of the stable API.
pub fn shape_label(shape: &Shape) -> Option<&str> {
    shape.label()
}

/// What messages call `shape`: its `meta.name` after `noun`, or else its `index` in the list under `key`.
pub fn describe_shape(shape: &Shape, noun: &str, key: &str, index: usize) -> String {
    shape_name(shape.label(), noun, key, index)
}

/// What messages call a shape: its `label` after `noun`, or else its place in the list under `key`.
pub(crate) fn shape_name(label: Option<&str>, noun: &str, key: &str, index: usize) -> String {
    match label {
        Some(label) => format!("{noun} {}", crate::text::quoted(label)),
        None => format!("{key}[{index}]"),
    }
}
