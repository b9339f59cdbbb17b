use smallvec::SmallVec;

use super::{Rect, Segment, Span, Vec2};

/// A convex outline, counter-clockwise, which may be very thin.
#[derive(Clone, Debug, Default)]
pub struct Convex(pub SmallVec<[Vec2; 6]>);

/// The points where `height` is not negative.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane {
    pub on: Vec2,
    /// A unit vector.
    pub inward: Vec2,
}

impl HalfPlane {
    pub fn left_of(line: Segment) -> Option<Self> {
        Some(Self { on: line.from, inward: line.delta().try_normalize()?.perp() })
    }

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

    /// The same, with its line moved outwards by this much.
    pub fn grown(self, by: f64) -> Self {
        Self { on: self.on - self.inward * by, ..self }
    }

    pub fn flipped(self) -> Self {
        Self { inward: -self.inward, ..self }
    }
}

impl Convex {
    pub fn extent(&self) -> Rect {
        Rect::enclosing(self.0.iter().copied())
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> + Clone {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
    }

    /// Whether `point` is inside. On the outline it may go either way.
    pub fn encloses(&self, point: Vec2) -> bool {
        self.sides().filter(|side| side.passes_right_of(point)).count() % 2 == 1
    }

    /// The part where `height`, which is linear, is not negative.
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

    /// False only if a line shows `other` to be more than `gap` away. With a negative gap, it must reach that deep.
    ///
    /// Each line is measured against every corner, so a side too short to have a direction does no harm.
    pub fn may_meet(&self, other: Segment, gap: f64) -> bool {
        let axes = [Vec2::X, Vec2::Y].map(|inward| HalfPlane { on: other.from, inward });
        self.sides().chain([other]).filter_map(HalfPlane::left_of).chain(axes).all(|line| {
            let (own, others) = (line.heights(&self.0), line.heights(&[other.from, other.to]));
            others.to >= own.from - gap && others.from <= own.to + gap
        })
    }

    pub fn comes_within(&self, other: Segment, gap: f64) -> bool {
        self.may_meet(other, gap)
            && (self.may_meet(other, 0.0) || self.sides().any(|side| side.comes_within(other, gap)))
    }
}
