//! A guard's movement paired with a target's, over one piece of time.

use crate::geometry::{Rect, Segment, Span, Vec2};
use crate::patrol::Leg;

/// A guard's eye and a target, which both move linearly during the same time. A fraction from 0 to 1 picks a moment
/// of that time.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub leg: &'a Leg,
    /// The fractions of `leg` during which the look takes place.
    pub part: Span,
    /// The path of the eye.
    pub eye: Segment,
    /// The path of the target.
    pub target: Segment,
    /// The distance by which cones are grown.
    pub slack: f64,
}

impl Look<'_> {
    /// The path of the target relative to the eye.
    pub fn offset(self) -> Segment {
        Segment::new(self.target.from - self.eye.from, self.target.to - self.eye.to)
    }

    /// The part of the look between two `fractions` of it.
    pub fn during(self, fractions: Span) -> Self {
        let (eye, target) = (self.eye.part(fractions), self.target.part(fractions));
        Self { part: self.part.part(fractions), eye, target, ..self }
    }

    /// The box that holds every line from the eye to within `radius` of the target.
    pub fn sight_lines(self, radius: f64) -> Rect {
        self.eye.extent().union(self.target.extent().grown(radius))
    }

    /// The fractions at which the target is within `distance` of the eye, plus the slack.
    pub fn within(self, distance: f64) -> Option<Span> {
        self.offset().within_disc(Vec2::ZERO, distance + self.slack)
    }
}
