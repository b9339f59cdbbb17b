use super::{Rect, Span, Vec2};

/// A straight line between two points, which may be the same point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: Vec2,
    pub to: Vec2,
}

impl Segment {
    #[inline]
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to }
    }

    #[inline]
    pub const fn point(at: Vec2) -> Self {
        Self::new(at, at)
    }

    #[inline]
    pub fn delta(self) -> Vec2 {
        self.to - self.from
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.delta().length()
    }

    #[inline]
    pub fn is_point(self) -> bool {
        self.from == self.to
    }

    #[inline]
    pub fn at(self, fraction: f64) -> Vec2 {
        if fraction >= 1.0 { self.to } else { self.from + self.delta() * fraction }
    }

    /// The point this far from `from`, or `to` if that is nearer.
    #[inline]
    pub fn along(self, distance: f64) -> Vec2 {
        let length = self.length();
        if length <= distance { self.to } else { self.at(distance / length) }
    }

    #[inline]
    pub fn part(self, fractions: Span) -> Self {
        Self::new(self.at(fractions.from), self.at(fractions.to))
    }

    #[inline]
    pub fn shifted(self, by: Vec2) -> Self {
        Self::new(self.from + by, self.to + by)
    }

    #[inline]
    pub fn extent(self) -> Rect {
        Rect::spanning(self.from, self.to)
    }

    /// Positive when `point` is to the left: its distance from the line, times the segment's length.
    #[inline]
    pub fn side(self, point: Vec2) -> f64 {
        self.delta().perp_dot(point - self.from)
    }

    /// Whether it crosses the ray from `point` towards +x, as the even-odd rule counts crossings.
    #[inline]
    pub fn passes_right_of(self, point: Vec2) -> bool {
        (self.from.y > point.y) != (self.to.y > point.y) && (self.side(point) > 0.0) == (self.to.y > point.y)
    }

    /// The way from `point` to the nearest place on the segment.
    ///
    /// It is worked out across the segment and not along it, so it stays accurate when the ends are far away.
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

    #[inline]
    pub fn distance_squared(self, point: Vec2) -> f64 {
        self.gap_from(point).length_squared()
    }

    /// Whether each passes from one side of the other to the other side, by more than `margin`.
    #[inline]
    pub fn crosses(self, other: Self, margin: f64) -> bool {
        let splits = |line: Self, ends: Self| {
            let (a, b) = (line.side(ends.from), line.side(ends.to));
            a * b < 0.0 && (a * a).min(b * b) > margin * margin * line.delta().length_squared()
        };
        splits(self, other) && splits(other, self)
    }

    /// Whether the two cross, or one ends on the other. A point is on the same side of a segment however it
    /// is asked, so no chain of segments slips across by rounding.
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
        let full = delta.length_squared();
        if full == 0.0 {
            return (offset.length_squared() <= radius * radius).then_some(Span::WHOLE);
        }
        // Working from the closest approach stays accurate when the radius is tiny.
        let closest = -offset.dot(delta) / full;
        let spare = radius * radius - (offset + delta * closest).length_squared();
        if spare < 0.0 {
            return None;
        }
        Span::new(closest, closest).grown((spare / full).sqrt()).overlap(Span::WHOLE)
    }

    /// The fractions of `self` that lie within `gap` of `other`.
    pub fn within(self, other: Self, gap: f64) -> Option<Span> {
        let beside = other.delta().try_normalize().and_then(|along| {
            let past = |end: Vec2, axis: Vec2, span: Span, by: f64| {
                span.where_not_negative(axis.dot(self.from - end) + by, axis.dot(self.to - end) + by)
            };
            let between_ends = past(other.to, -along, past(other.from, along, Span::WHOLE, 0.0)?, 0.0)?;
            past(other.from, -along.perp(), past(other.from, along.perp(), between_ends, gap)?, gap)
        });
        // The three pieces make one convex shape, so their spans join up.
        [beside, self.within_disc(other.from, gap), self.within_disc(other.to, gap)]
            .into_iter()
            .flatten()
            .reduce(|a, b| Span::new(a.from.min(b.from), a.to.max(b.to)))
    }
}
