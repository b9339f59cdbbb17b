use crate::geometry::{BoxTree, Rect, Segment, Vec2};
use crate::input::InputError;
use crate::limits;

/// One straight piece of an outline.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub segment: Segment,
    /// The unit vector to its left.
    pub normal: Vec2,
}

/// The edges that stop one thing, sight or movement, with every gap narrower than ε closed.
#[derive(Debug)]
pub struct Barriers {
    edges: BoxTree<Edge>,
}

/// Bounds the time that preparing a level can take.
pub(super) struct Comparisons(u64);

impl Comparisons {
    pub fn new() -> Self {
        Self(limits::OUTLINE_COMPARISONS)
    }

    pub fn spend(&mut self) -> Result<(), InputError> {
        self.0 = self.0.checked_sub(1).ok_or_else(tangled)?;
        Ok(())
    }
}

fn tangled() -> InputError {
    InputError::new(
        "too many outlines lie on top of each other",
        "merge overlapping shapes, or remove copies",
    )
}

impl Barriers {
    /// Gaps between the outlines and `frame` are closed too, though `frame` itself stops nothing.
    pub(super) fn new(
        outlines: impl Iterator<Item = Segment>,
        frame: &[Segment],
        epsilon: f64,
        touch: f64,
        comparisons: &mut Comparisons,
    ) -> Result<Self, InputError> {
        let mut segments: Vec<_> = outlines.collect();
        let open = Self::of(&segments);
        let mut plugs = Vec::new();
        // The narrowest place between two outlines is always at a corner of one of them.
        for corner in segments.iter().map(|segment| segment.from) {
            let nearby = open.near(Rect::around(corner, epsilon)).map(|edge| &edge.segment);
            for other in nearby.chain(frame) {
                comparisons.spend()?;
                let gap = other.gap_from(corner);
                if gap.length_squared() > touch * touch / 4.0 && gap.length_squared() < epsilon * epsilon {
                    let overlap = gap.normalize() * touch;
                    plugs.push(Segment::new(corner - overlap, corner + gap + overlap));
                }
            }
            if plugs.len() > 4 * limits::CORNERS {
                return Err(tangled());
            }
        }
        if plugs.is_empty() {
            return Ok(open);
        }
        segments.extend(plugs);
        Ok(Self::of(&segments))
    }

    fn of(segments: &[Segment]) -> Self {
        let edge = |&segment: &Segment| Edge { segment, normal: segment.delta().normalize_or_zero().perp() };
        Self { edges: BoxTree::new(segments.iter().map(|segment| (segment.extent(), edge(segment)))) }
    }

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
