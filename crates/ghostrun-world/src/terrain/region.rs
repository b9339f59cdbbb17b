//! A list of shapes with a spatial index.

use crate::geometry::{BoxTree, Polygon, Rect, Segment, Spans, Vec2};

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

    /// The shapes, in the level file's order.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// The edges of all the shapes.
    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        self.polygons.iter().flat_map(Polygon::edges)
    }

    /// The shapes whose bounding boxes overlap `area`.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &Polygon> {
        self.tree.near(area).map(|&index| &self.polygons[index])
    }

    /// The shapes whose bounding boxes overlap `area`, each with its index in [`Region::polygons`].
    pub fn indexed_near(&self, area: Rect) -> impl Iterator<Item = (usize, &Polygon)> {
        self.tree.near(area).map(|&index| (index, &self.polygons[index]))
    }

    /// Whether the region has no shape.
    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The indices of the shapes that hold `point`, or come within `slack` of it.
    pub fn shapes_at(&self, point: Vec2, slack: f64) -> impl Iterator<Item = usize> {
        let nearby = self.tree.near(Rect::around(point, slack)).copied();
        nearby.filter(move |&index| self.polygons[index].contains(point, slack))
    }

    /// An estimate of the work of testing `point`. It is large only near outlines with very many corners.
    pub fn work_at(&self, point: Vec2) -> usize {
        self.near(Rect::around(point, 0.0)).map(|polygon| polygon.corners().len() / 4).sum()
    }

    /// Whether `point` is in the region, or within `slack` of it.
    pub fn contains(&self, point: Vec2, slack: f64) -> bool {
        self.shapes_at(point, slack).next().is_some()
    }

    /// Removes from `fractions` those at which `path` is in the region or within `slack` of it. Returns the number
    /// of edges tested.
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
