use super::barriers::{Barriers, Comparisons, Edge};
use crate::format::Shape;
use crate::geometry::{BoxTree, Polygon, Rect, Segment, Spans, Vec2};
use crate::input::InputError;
use crate::text::point;

/// The union of one of a level's lists of shapes.
#[derive(Debug, Default)]
pub struct Region {
    polygons: Vec<Polygon>,
    tree: BoxTree<usize>,
}

impl Region {
    pub(super) fn of(polygons: Vec<Polygon>) -> Self {
        if polygons.is_empty() {
            return Self::default();
        }
        let tree =
            BoxTree::new(polygons.iter().enumerate().map(|(index, polygon)| (polygon.extent(), index)));
        Self { polygons, tree }
    }

    /// In the level's order.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        self.polygons.iter().flat_map(Polygon::edges)
    }

    pub fn near(&self, area: Rect) -> impl Iterator<Item = &Polygon> {
        self.tree.near(area).map(|&index| &self.polygons[index])
    }

    /// As `near`, with each shape's index.
    pub fn indexed_near(&self, area: Rect) -> impl Iterator<Item = (usize, &Polygon)> {
        self.tree.near(area).map(|&index| (index, &self.polygons[index]))
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The indices of the shapes that hold `point`, or come within `slack` of it.
    pub fn shapes_at(&self, point: Vec2, slack: f64) -> impl Iterator<Item = usize> {
        let nearby = self.tree.near(Rect::around(point, slack)).copied();
        nearby.filter(move |&index| self.polygons[index].contains(point, slack))
    }

    /// The work of asking about `point`, which is great only among outlines of very many corners.
    pub fn work_at(&self, point: Vec2) -> usize {
        self.near(Rect::around(point, 0.0)).map(|polygon| polygon.corners().len() / 4).sum()
    }

    pub fn contains(&self, point: Vec2, slack: f64) -> bool {
        self.shapes_at(point, slack).next().is_some()
    }

    /// Takes the fractions of `path` that are within `slack` of the region out of `fractions`, and
    /// returns how many edges that took.
    pub fn remove_from(&self, fractions: &mut Spans, path: Segment, slack: f64) -> u64 {
        let mut edges = 0;
        for polygon in self.near(path.extent().grown(slack)) {
            edges += polygon.corners().len() as u64;
            polygon.clip(path, slack).iter().for_each(|&inside| fractions.remove(inside));
            if fractions.is_empty() {
                break;
            }
        }
        edges
    }
}

/// Turns a level's shapes into polygons and barriers, within a limit on the work.
pub(super) struct Draftsman {
    pub epsilon: f64,
    pub touch: f64,
    pub comparisons: Comparisons,
}

impl Draftsman {
    /// The list of shapes under `key`.
    pub fn polygons(&mut self, key: &str, shapes: &[Shape]) -> Result<Vec<Polygon>, InputError> {
        let mut polygons = Vec::with_capacity(shapes.len());
        for (index, shape) in shapes.iter().enumerate() {
            polygons.push(self.polygon(shape).map_err(|error| error.in_item(index).in_key(key))?);
        }
        Ok(polygons)
    }

    /// The `area` of each thing in the list under `key`.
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

    /// The edges with which `polygons` stop sight.
    pub fn blinds(&self, polygons: &[Polygon]) -> Vec<Segment> {
        let mut edges = Vec::with_capacity(4 * polygons.len());
        edges.extend(polygons.iter().flat_map(Polygon::edges));
        // A wall with no thickness has no edge to stop a look along it, so its tips are given some.
        edges.extend(polygons.iter().flat_map(|polygon| polygon.tips(self.touch)));
        edges
    }
}

fn outline(shape: &Shape, epsilon: f64, comparisons: &mut Comparisons) -> Result<Polygon, InputError> {
    let corners = shape.corners();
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
