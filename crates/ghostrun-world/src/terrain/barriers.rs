//! Sets of edges that block sight or movement, with a spatial index.

use std::sync::Arc;

use crate::geometry::{BoxTree, Rect, Segment, Vec2};
use crate::input::InputError;
use crate::limits;

/// One straight piece of an obstacle's outline.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Where the edge is.
    pub segment: Segment,
    /// The unit normal, which points to the left of `segment`.
    pub normal: Vec2,
    /// The edge hides only what is at least this far behind it. This is 0 except for the edge of a screen: the
    /// player can stand on that, and would otherwise be hidden from both sides.
    pub depth: f64,
}

impl Edge {
    /// An edge with a `depth` of 0.
    pub fn new(segment: Segment) -> Self {
        Self { segment, normal: segment.delta().normalize_or_zero().perp(), depth: 0.0 }
    }
}

/// The edges that block one thing, such as sight or movement. Every gap between them that is narrower than ε is
/// closed with a tiny extra edge, a *plug*.
#[derive(Clone, Debug)]
pub struct Barriers {
    edges: Arc<BoxTree<Edge>>,
}

/// How many more pairs of edges may be compared. It bounds the time that compiling a level can take.
pub(super) struct ComparisonBudget(u64);

impl ComparisonBudget {
    pub fn new() -> Self {
        Self(limits::OUTLINE_COMPARISONS)
    }

    pub fn spend(&mut self) -> Result<(), InputError> {
        self.0 = self.0.checked_sub(1).ok_or_else(too_many_overlaps)?;
        Ok(())
    }
}

fn too_many_overlaps() -> InputError {
    InputError::new(
        "too many outlines lie on top of each other",
        "merge overlapping shapes, or remove copies",
    )
}

impl Barriers {
    /// The edges of `outlines`, with the gaps between them closed.
    pub(super) fn new(
        outlines: impl Iterator<Item = Edge>,
        epsilon: f64,
        touch: f64,
        comparisons: &mut ComparisonBudget,
    ) -> Result<Self, InputError> {
        let open = Self::of(outlines);
        let mut plugs = Vec::new();
        // The narrowest place between two outlines is always at a corner of one of them.
        for edge in open.edges.items() {
            let corner = edge.segment.from;
            for other in open.near(Rect::around(corner, epsilon)) {
                comparisons.spend()?;
                if other.segment.from != corner && other.segment.to != corner {
                    let plug = plug(corner, other.segment, epsilon, touch);
                    plugs.extend(plug.map(|it| Edge { depth: edge.depth.min(other.depth), ..it }));
                }
            }
            if plugs.len() > 4 * limits::CORNERS {
                return Err(too_many_overlaps());
            }
        }
        Ok(open.with(plugs))
    }

    /// These barriers, with plugs in the gaps between `corners` and the sides of `frame` too.
    pub(super) fn framed(
        self,
        corners: impl Iterator<Item = Vec2>,
        frame: Rect,
        epsilon: f64,
        touch: f64,
    ) -> Self {
        let (inner, outer) = (frame.grown(-2.0 * epsilon), frame.grown(2.0 * epsilon));
        let corners = corners.filter(|&at| outer.contains(at) && !inner.contains(at));
        let plugs = corners.flat_map(|at| frame.sides().map(|side| plug(at, side, epsilon, touch))).flatten();
        self.with(plugs.collect())
    }

    fn with(self, more: Vec<Edge>) -> Self {
        if more.is_empty() {
            return self;
        }
        Self::of(more.into_iter().chain(self.edges.items().iter().copied()))
    }

    fn of(edges: impl Iterator<Item = Edge>) -> Self {
        Self { edges: Arc::new(BoxTree::new(edges.map(|edge| (edge.segment.extent(), edge)))) }
    }

    /// The number of edges, including plugs.
    pub fn edge_count(&self) -> usize {
        self.edges.items().len()
    }

    /// The edges whose bounding boxes overlap `area`.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &Edge> {
        self.edges.near(area)
    }

    /// Whether `path` comes within `gap` of an edge.
    pub fn is_met_by(&self, path: Segment, gap: f64) -> bool {
        self.met_by(path, gap).next().is_some()
    }

    /// The edges that `path` comes within `gap` of.
    pub fn met_by(&self, path: Segment, gap: f64) -> impl Iterator<Item = Segment> {
        self.near(path.extent().grown(gap))
            .map(|edge| edge.segment)
            .filter(move |&edge| path.comes_within(edge, gap))
    }
}

/// A tiny edge that closes the gap between `corner` and `other`, if that is narrower than `epsilon`.
fn plug(corner: Vec2, other: Segment, epsilon: f64, touch: f64) -> Option<Edge> {
    let gap = other.gap_from(corner);
    (gap.length_squared() > touch * touch / 4.0 && gap.length_squared() < epsilon * epsilon).then(|| {
        let overlap = gap.normalize() * touch;
        Edge::new(Segment::new(corner - overlap, corner + gap + overlap))
    })
}
