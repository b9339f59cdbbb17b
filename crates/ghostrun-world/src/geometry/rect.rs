use super::{Segment, Span, Vec2};

/// An axis-aligned box, outline included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// From `[x0, y0, x1, y1]`, any two opposite corners.
    pub fn from_corners([x0, y0, x1, y1]: [f64; 4]) -> Self {
        Self::spanning(Vec2::new(x0, y0), Vec2::new(x1, y1))
    }

    #[inline]
    pub fn around(centre: Vec2, reach: f64) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn enclosing(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, point| rect.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    #[inline]
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    pub fn distance(&self, point: Vec2) -> f64 {
        self.nearest(point).distance(point)
    }

    pub fn shifted(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Counter-clockwise from `min`.
    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    pub fn sides(&self) -> [Segment; 4] {
        let corners = self.corners();
        [0, 1, 2, 3].map(|index| Segment::new(corners[index], corners[(index + 1) % 4]))
    }

    /// The fractions of `segment` that lie inside.
    pub fn clip(&self, Segment { from, to }: Segment) -> Option<Span> {
        Span::WHOLE
            .where_not_negative(from.x - self.min.x, to.x - self.min.x)?
            .where_not_negative(self.max.x - from.x, self.max.x - to.x)?
            .where_not_negative(from.y - self.min.y, to.y - self.min.y)?
            .where_not_negative(self.max.y - from.y, self.max.y - to.y)
    }
}
