//! Convex polygons and half-planes.

use smallvec::SmallVec;

use super::{Rect, Segment, Span, Vec2};

/// A convex polygon, as its corners in counter-clockwise order. It may be very thin, or empty.
#[derive(Clone, Debug, Default)]
pub struct Convex(pub SmallVec<[Vec2; 6]>);

/// The points on one side of a line, including the line.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane {
    /// Any point on the line.
    pub on: Vec2,
    /// The unit normal of the line, pointing into the half-plane.
    pub inward: Vec2,
}

impl HalfPlane {
    /// The half-plane to the left of `line`. It is `None` if `line` is too short to have a direction.
    pub fn left_of(line: Segment) -> Option<Self> {
        Some(Self { on: line.from, inward: line.delta().try_normalize()?.perp() })
    }

    /// The signed distance from the line to `point`, which is positive inside the half-plane.
    #[inline]
    pub fn height(self, point: Vec2) -> f64 {
        self.inward.dot(point - self.on)
    }

    /// The least and the greatest height among `points`.
    #[inline]
    pub fn heights(self, points: &[Vec2]) -> Span {
        points
            .iter()
            .map(|&point| self.height(point))
            .fold(Span::new(f64::INFINITY, f64::NEG_INFINITY), |all, it| {
                Span::new(all.from.min(it), all.to.max(it))
            })
    }

    /// This half-plane with its line moved outwards by the distance `by`.
    pub fn grown(self, by: f64) -> Self {
        Self { on: self.on - self.inward * by, ..self }
    }

    /// The half-plane on the other side of the line.
    pub fn flipped(self) -> Self {
        Self { inward: -self.inward, ..self }
    }
}

impl Convex {
    /// The bounding box.
    pub fn extent(&self) -> Rect {
        Rect::enclosing(self.0.iter().copied())
    }

    /// The sides, in counter-clockwise order.
    pub fn sides(&self) -> impl Iterator<Item = Segment> + Clone {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
    }

    /// Whether `point` is inside. For a point on the outline, either answer is possible.
    pub(crate) fn encloses(&self, point: Vec2) -> bool {
        self.sides().filter(|side| side.passes_right_of(point)).count() % 2 == 1
    }

    /// The part of the polygon where the linear function `height` is not negative. This is one step of Sutherland
    /// and Hodgman's algorithm (1974, "Reentrant Polygon Clipping").
    #[inline]
    pub fn clipped(&self, height: impl Fn(Vec2) -> f64) -> Self {
        let mut kept = SmallVec::new();
        for side in self.sides() {
            let (from, to) = (height(side.from), height(side.to));
            if from >= 0.0 {
                kept.push(side.from);
            }
            if from < 0.0 && to > 0.0 || from > 0.0 && to < 0.0 {
                kept.push(side.at(from / (from - to)));
            }
        }
        Self(kept)
    }

    /// The separating axis test. It is false only if some axis shows `other` to be more than `gap` away. With a
    /// negative `gap`, `other` must reach that deep into the polygon.
    ///
    /// Every corner is projected onto each axis, so a side that is too short to have an accurate direction does no
    /// harm.
    pub fn may_meet(&self, other: Segment, gap: f64) -> bool {
        let axes = [Vec2::X, Vec2::Y].map(|inward| HalfPlane { on: other.from, inward });
        self.sides().chain([other]).filter_map(HalfPlane::left_of).chain(axes).all(|line| {
            let (own, others) = (line.heights(&self.0), line.heights(&[other.from, other.to]));
            others.to >= own.from - gap && others.from <= own.to + gap
        })
    }

    /// Whether `other` overlaps the polygon or comes within `gap` of it.
    pub fn comes_within(&self, other: Segment, gap: f64) -> bool {
        self.may_meet(other, gap)
            && (self.may_meet(other, 0.0) || self.sides().any(|side| side.comes_within(other, gap)))
    }
}
