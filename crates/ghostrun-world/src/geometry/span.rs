//! Intervals of real numbers, and unions of them.

use smallvec::SmallVec;

/// A closed interval, usually of time or of fractions along a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The lower end.
    pub from: f64,
    /// The upper end.
    pub to: f64,
}

impl Span {
    /// All the fractions of a segment.
    pub const WHOLE: Self = Self::new(0.0, 1.0);

    /// The span from `from` to `to`.
    #[inline]
    pub const fn new(from: f64, to: f64) -> Self {
        Self { from, to }
    }

    /// The span that holds only `at`.
    #[inline]
    pub const fn instant(at: f64) -> Self {
        Self::new(at, at)
    }

    /// The upper end minus the lower end.
    #[inline]
    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// The value at `fraction` of the way through the span. From 1 upwards it is exactly the upper end.
    #[inline]
    pub fn at(self, fraction: f64) -> f64 {
        if fraction >= 1.0 { self.to } else { self.from + self.length() * fraction }
    }

    /// The value halfway between the ends.
    #[inline]
    pub fn middle(self) -> f64 {
        self.at(0.5)
    }

    /// The part of the span between two `fractions` of it.
    #[inline]
    pub fn part(self, fractions: Self) -> Self {
        Self::new(self.at(fractions.from), self.at(fractions.to))
    }

    /// This span with `by` added to both ends.
    #[inline]
    pub fn shifted(self, by: f64) -> Self {
        Self::new(self.from + by, self.to + by)
    }

    /// This span with each end moved outwards by `by`.
    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self::new(self.from - by, self.to + by)
    }

    /// The intersection of the two spans, or `None` if they share no value.
    #[inline]
    pub fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self::new(self.from.max(other.from), self.to.min(other.to));
        (shared.from <= shared.to).then_some(shared)
    }

    /// The part of `self`, a span of fractions, in which a linear function is at least zero. The function is given
    /// by its values at 0 and at 1.
    #[inline]
    pub fn where_not_negative(self, at_zero: f64, at_one: f64) -> Option<Self> {
        match (at_zero >= 0.0, at_one >= 0.0) {
            (true, true) => Some(self),
            (false, false) => None,
            (true, false) => self.overlap(Self::new(0.0, at_zero / (at_zero - at_one))),
            (false, true) => self.overlap(Self::new(at_zero / (at_zero - at_one), 1.0)),
        }
    }

    /// The parts of `self` in which a·s² + b·s + c is at least zero, in order.
    #[inline]
    pub(crate) fn where_quadratic_not_negative(self, a: f64, b: f64, c: f64) -> [Option<Self>; 2] {
        if a == 0.0 {
            return [self.where_not_negative(c, b + c), None];
        }
        let discriminant = b * b - 4.0 * a * c;
        if discriminant <= 0.0 {
            return [(a > 0.0).then_some(self), None];
        }
        // This form of the quadratic formula never subtracts nearly equal numbers.
        let q = -0.5 * (b + discriminant.sqrt().copysign(b));
        let (low, high) = ((q / a).min(c / q), (q / a).max(c / q));
        if a < 0.0 {
            [self.overlap(Self::new(low, high)), None]
        } else {
            [self.overlap(Self::new(f64::NEG_INFINITY, low)), self.overlap(Self::new(high, f64::INFINITY))]
        }
    }
}

/// A union of spans, stored as a sorted list of spans that do not touch. It dereferences to that list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans(SmallVec<[Span; 4]>);

impl Spans {
    /// Adds `span`, merging it with the spans that it overlaps or touches.
    pub fn add(&mut self, span: Span) {
        if self.0.last().is_none_or(|last| last.to < span.from) {
            return self.0.push(span);
        }
        let first = self.0.partition_point(|held| held.to < span.from);
        let end = self.0.partition_point(|held| held.from <= span.to);
        if first == end {
            return self.0.insert(first, span);
        }
        self.0[first] = Span::new(self.0[first].from.min(span.from), self.0[end - 1].to.max(span.to));
        self.0.drain(first + 1..end);
    }

    /// Removes `cut`. Spans are closed, so an end of `cut` stays in the set if some length is left beside it.
    pub fn remove(&mut self, cut: Span) {
        let first = self.0.partition_point(|held| held.to < cut.from);
        let end = self.0.partition_point(|held| held.from <= cut.to);
        if first == end {
            return;
        }
        let before = Span::new(self.0[first].from, cut.from);
        let after = Span::new(cut.to, self.0[end - 1].to);
        self.0.drain(first..end);
        for rest in [before, after] {
            if rest.length() > 0.0 {
                self.add(rest);
            }
        }
    }

    /// Keeps only what lies in `within`. With `None`, nothing is kept.
    pub fn keep(&mut self, within: Option<Span>) {
        self.0 = self.0.iter().filter_map(|span| span.overlap(within?)).collect();
    }

    /// Adds each of `spans`.
    pub fn add_all(&mut self, spans: &Self) {
        spans.iter().for_each(|&span| self.add(span));
    }

    /// The smallest span that holds the whole set, or `None` if the set is empty.
    pub fn hull(&self) -> Option<Span> {
        Some(Span::new(self.0.first()?.from, self.0.last()?.to))
    }
}

impl Extend<Span> for Spans {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.add(span));
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut all = Self::default();
        all.extend(spans);
        all
    }
}

impl From<Span> for Spans {
    fn from(span: Span) -> Self {
        Self(smallvec::smallvec![span])
    }
}

impl std::ops::Deref for Spans {
    type Target = [Span];

    fn deref(&self) -> &[Span] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_merge_and_split() {
        let mut spans = Spans::default();
        for (from, to) in [(6.0, 7.0), (0.0, 1.0), (3.0, 4.0), (1.0, 3.5)] {
            spans.add(Span::new(from, to));
        }
        assert_eq!(*spans, [Span::new(0.0, 4.0), Span::new(6.0, 7.0)]);
        spans.remove(Span::new(1.0, 2.0));
        spans.remove(Span::new(3.0, 7.0));
        assert_eq!(*spans, [Span::new(0.0, 1.0), Span::new(2.0, 3.0)]);
    }

    #[test]
    fn removing_an_instant_leaves_the_rest() {
        let mut spans = Spans::from(Span::WHOLE);
        spans.remove(Span::new(0.5, 0.5));
        assert_eq!(*spans, [Span::WHOLE]);
    }

    #[test]
    fn a_quadratic_is_split_at_its_roots() {
        let outside = Span::WHOLE.where_quadratic_not_negative(16.0, -16.0, 3.0);
        assert_eq!(outside, [Some(Span::new(0.0, 0.25)), Some(Span::new(0.75, 1.0))]);
        let between = Span::WHOLE.where_quadratic_not_negative(-16.0, 16.0, -3.0);
        assert_eq!(between, [Some(Span::new(0.25, 0.75)), None]);
    }
}
