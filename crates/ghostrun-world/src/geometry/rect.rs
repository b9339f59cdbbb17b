//! Axis-aligned boxes.

use super::Vec2;

/// An axis-aligned box, including its outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Rect {
    /// The box that holds no point. Its union with another box is that box.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The box with opposite corners `a` and `b`.
    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box with the opposite corners `[x0, y0, x1, y1]`, in either order.
    pub fn from_corners([x0, y0, x1, y1]: [f64; 4]) -> Self {
        Self::spanning(Vec2::new(x0, y0), Vec2::new(x1, y1))
    }

    /// The square that extends `reach` from `centre` along each axis.
    #[inline]
    pub fn around(centre: Vec2, reach: f64) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    /// The bounding box of `points`.
    pub fn enclosing(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |rect, point| rect.union(Self { min: point, max: point }))
    }

    /// The bounding box of both boxes.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box with each side moved outwards by the distance `by`.
    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether the two boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Whether `point` is inside or on the outline.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    /// The distance from `point` to the box, which is 0 inside it.
    pub fn distance(&self, point: Vec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// This box, moved by the vector `by`.
    pub fn shifted(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The width and the height.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The point in the middle of the box.
    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// The corners, counter-clockwise from `min`.
    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }
}
