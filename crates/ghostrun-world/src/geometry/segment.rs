//! Line segments, and their distances from points, from each other and from boxes.

use super::{Rect, Span, Vec2};

/// A directed line segment. Its ends may be the same point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// The start, at fraction 0.
    pub from: Vec2,
    /// The end, at fraction 1.
    pub to: Vec2,
}

impl Segment {
    /// The segment from `from` to `to`.
    #[inline]
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to }
    }

    /// The segment of no length at `at`.
    #[inline]
    pub const fn point(at: Vec2) -> Self {
        Self::new(at, at)
    }

    /// The vector from the start to the end.
    #[inline]
    pub fn delta(self) -> Vec2 {
        self.to - self.from
    }

    /// The distance between the ends.
    #[inline]
    pub fn length(self) -> f64 {
        self.delta().length()
    }

    /// Whether both ends are exactly the same point.
    #[inline]
    pub fn is_point(self) -> bool {
        self.from == self.to
    }

    /// The point at `fraction`. From 1 upwards it is exactly the end.
    #[inline]
    pub fn at(self, fraction: f64) -> Vec2 {
        if fraction >= 1.0 { self.to } else { self.from + self.delta() * fraction }
    }

    /// The point at `distance` from the start, or the end if the segment is shorter than that.
    #[inline]
    pub fn along(self, distance: f64) -> Vec2 {
        let length = self.length();
        if length <= distance { self.to } else { self.at(distance / length) }
    }

    /// The part of the segment between two `fractions`.
    #[inline]
    pub fn part(self, fractions: Span) -> Self {
        Self::new(self.at(fractions.from), self.at(fractions.to))
    }

    /// This segment, moved by the vector `by`.
    #[inline]
    pub fn shifted(self, by: Vec2) -> Self {
        Self::new(self.from + by, self.to + by)
    }

    /// The bounding box.
    #[inline]
    pub fn extent(self) -> Rect {
        Rect::spanning(self.from, self.to)
    }

    /// The signed distance from the segment's line to `point`, times the segment's length. It is positive on the
    /// left.
    #[inline]
    pub fn side(self, point: Vec2) -> f64 {
        self.delta().perp_dot(point - self.from)
    }

    /// Whether the segment crosses the ray from `point` towards +x, as the even-odd rule counts crossings.
    #[inline]
    pub(crate) fn passes_right_of(self, point: Vec2) -> bool {
        (self.from.y > point.y) != (self.to.y > point.y) && (self.side(point) > 0.0) == (self.to.y > point.y)
    }

    /// The vector from `point` to the nearest point of the segment.
    ///
    /// It is computed across the segment and not along it, so it stays accurate when the ends are far away.
    #[inline]
    pub fn gap_from(self, point: Vec2) -> Vec2 {
        let delta = self.delta();
        if delta.dot(point - self.from) <= 0.0 {
            self.from - point
        } else if delta.dot(point - self.to) >= 0.0 {
            self.to - point
        } else {
            delta.perp() * (-self.side(point) / delta.length_squared())
        }
    }

    /// The squared distance from `point` to the segment.
    #[inline]
    pub fn distance_squared(self, point: Vec2) -> f64 {
        self.gap_from(point).length_squared()
    }

    /// Whether the two segments properly cross: each has its ends on opposite sides of the other's line, by more
    /// than `margin`.
    #[inline]
    pub fn crosses(self, other: Self, margin: f64) -> bool {
        let splits = |line: Self, ends: Self| {
            let (a, b) = (line.side(ends.from), line.side(ends.to));
            a * b < 0.0 && (a * a).min(b * b) > margin * margin * line.delta().length_squared()
        };
        splits(self, other) && splits(other, self)
    }

    /// Whether the two segments cross, or one ends on the other. The side of a shared end is computed in the same
    /// way for both segments that share it, so rounding cannot let a chain of segments slip across.
    #[inline]
    fn meets(self, other: Self) -> bool {
        let straddles = |line: Self, ends: Self| {
            let (a, b) = (line.side(ends.from), line.side(ends.to));
            a * b <= 0.0 && a != b
        };
        straddles(self, other) && straddles(other, self)
    }

    /// Whether the two come within `gap` of each other.
    #[inline]
    pub fn comes_within(self, other: Self, gap: f64) -> bool {
        let near = |line: Self, point| line.distance_squared(point) <= gap * gap;
        self.extent().grown(gap).overlaps(&other.extent())
            && (self.meets(other)
                || near(self, other.from)
                || near(self, other.to)
                || near(other, self.from)
                || near(other, self.to))
    }

    /// The fractions of `self` that lie within `radius` of `centre`.
    #[inline]
    pub fn within_disc(self, centre: Vec2, radius: f64) -> Option<Span> {
        let (offset, delta) = (self.from - centre, self.delta());
        let length_squared = delta.length_squared();
        if length_squared == 0.0 {
            return (offset.length_squared() <= radius * radius).then_some(Span::WHOLE);
        }
        // Working from the closest approach stays accurate when the radius is tiny.
        let closest = -offset.dot(delta) / length_squared;
        let half_chord_squared = radius * radius - (offset + delta * closest).length_squared();
        if half_chord_squared < 0.0 {
            return None;
        }
        Span::new(closest, closest).grown((half_chord_squared / length_squared).sqrt()).overlap(Span::WHOLE)
    }

    /// The fractions of `self` that lie within `gap` of `other`, which is to say inside a capsule around `other`.
    pub fn within(self, other: Self, gap: f64) -> Option<Span> {
        let beside = other.delta().try_normalize().and_then(|along| {
            let past = |end: Vec2, axis: Vec2, span: Span, by: f64| {
                span.where_not_negative(axis.dot(self.from - end) + by, axis.dot(self.to - end) + by)
            };
            let between_ends = past(other.to, -along, past(other.from, along, Span::WHOLE, 0.0)?, 0.0)?;
            past(other.from, -along.perp(), past(other.from, along.perp(), between_ends, gap)?, gap)
        });
        // The rectangle and the two discs make one convex capsule, so their spans join up.
        [beside, self.within_disc(other.from, gap), self.within_disc(other.to, gap)]
            .into_iter()
            .flatten()
            .reduce(|a, b| Span::new(a.from.min(b.from), a.to.max(b.to)))
    }
}

impl Rect {
    /// The sides, counter-clockwise from `min`.
    pub fn sides(&self) -> [Segment; 4] {
        let corners = self.corners();
        [0, 1, 2, 3].map(|index| Segment::new(corners[index], corners[(index + 1) % 4]))
    }

    /// The fractions of a segment that lie inside the box. This is Liang and Barsky's line clipping (1984, "A New
    /// Concept and Method for Line Clipping").
    pub fn clip(&self, Segment { from, to }: Segment) -> Option<Span> {
        Span::WHOLE
            .where_not_negative(from.x - self.min.x, to.x - self.min.x)?
            .where_not_negative(self.max.x - from.x, self.max.x - to.x)?
            .where_not_negative(from.y - self.min.y, to.y - self.min.y)?
            .where_not_negative(self.max.y - from.y, self.max.y - to.y)
    }
}
