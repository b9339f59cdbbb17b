//! Compiles the shapes of a level file into polygons and barriers.

use super::Region;
use super::barriers::{Barriers, ComparisonBudget, Edge};
use crate::format::{Shape, shape_corners};
use crate::geometry::{BoxTree, Polygon, Rect, Segment};
use crate::input::InputError;
use crate::text::point;

/// Turns a level's shapes into polygons and barriers, within a limit on the work.
pub(crate) struct ShapeCompiler {
    pub epsilon: f64,
    pub touch: f64,
    comparisons: ComparisonBudget,
}

impl ShapeCompiler {
    /// Sets the tolerances from the size of the level's `bounds`, and from how far those are from the origin.
    pub fn new(bounds: Rect) -> Self {
        let epsilon = 1e-8 * bounds.size().length();
        let rounding = 2.0 * f64::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
        Self { epsilon, touch: rounding.max(1e-4 * epsilon), comparisons: ComparisonBudget::new() }
    }

    /// Compiles a list of shapes. `key` is the list's key in the level file, for error messages.
    pub fn polygons(&mut self, key: &str, shapes: &[Shape]) -> Result<Vec<Polygon>, InputError> {
        let mut polygons = Vec::with_capacity(shapes.len());
        for (index, shape) in shapes.iter().enumerate() {
            polygons.push(self.polygon(shape).map_err(|error| error.in_item(index).in_key(key))?);
        }
        Ok(polygons)
    }

    /// Compiles the `area` of each of `items`. `key` is the list's key in the level file, for error messages.
    pub fn areas<T>(
        &mut self,
        key: &str,
        items: &[T],
        area: impl Fn(&T) -> &Shape,
    ) -> Result<Region, InputError> {
        let mut polygons = Vec::new();
        for (index, item) in items.iter().enumerate() {
            polygons.push(
                self.polygon(area(item)).map_err(|error| error.in_key("area").in_item(index).in_key(key))?,
            );
        }
        Ok(Region::of(polygons))
    }

    pub fn polygon(&mut self, shape: &Shape) -> Result<Polygon, InputError> {
        outline(shape, self.epsilon, &mut self.comparisons)
    }

    pub fn barriers(&mut self, outlines: impl Iterator<Item = Edge>) -> Result<Barriers, InputError> {
        Barriers::new(outlines, self.epsilon, self.touch, &mut self.comparisons)
    }

    /// The edges with which `polygons` block sight.
    pub fn occluding_edges(&self, polygons: &[Polygon]) -> Vec<Segment> {
        let mut edges = Vec::with_capacity(4 * polygons.len());
        edges.extend(polygons.iter().flat_map(Polygon::edges));
        // A wall with no thickness has no edge to block a look along it, so its tips are given tiny ones.
        edges.extend(polygons.iter().flat_map(|polygon| polygon.tips(self.touch)));
        edges
    }
}

/// The polygon of `shape`. Fails if it has too few corners or crosses itself.
fn outline(shape: &Shape, epsilon: f64, comparisons: &mut ComparisonBudget) -> Result<Polygon, InputError> {
    let corners = shape_corners(shape);
    if shape.rect.is_some() {
        return Ok(Polygon::new(corners));
    }
    let Some(polygon) =
        (!corners.is_empty()).then(|| Polygon::new(corners)).filter(|it| it.corners().len() >= 3)
    else {
        let problem = "a polygon needs at least 3 different corners";
        return Err(InputError::new(problem, "add corners, or use a \"rect\"").in_key("polygon"));
    };
    if polygon.is_plainly_convex() {
        return Ok(polygon);
    }
    let edges = BoxTree::new(polygon.edges().map(|edge| (edge.extent(), edge)));
    for edge in polygon.edges() {
        for &other in edges.near(edge.extent()) {
            comparisons.spend()?;
            if edge.crosses(other, epsilon) {
                let crossing = edge.at(other.side(edge.from) / (other.side(edge.from) - other.side(edge.to)));
                let problem = format!("the polygon crosses itself at {}", point(crossing.into()));
                let help = "list its corners in order around the outline, or split it into two shapes";
                return Err(InputError::new(problem, help).in_key("polygon"));
            }
        }
    }
    Ok(polygon)
}
