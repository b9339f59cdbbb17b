//! One straight movement or wait, which is the unit that visibility is tested on.

use crate::geometry::{Segment, Span, Vec2};
use crate::patrol::fractions_of;

/// A point that moves at constant speed along `path` during `time`.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// Where the point goes. For a wait, both ends are the same.
    pub path: Segment,
    /// When the point sets out and when it arrives, in seconds.
    pub time: Span,
}

impl Track {
    /// A point that stays at `at` during `time`.
    pub fn still(at: Vec2, time: Span) -> Self {
        Self { path: Segment::point(at), time }
    }

    /// The part of the track between two `fractions` of it, from 0 to 1.
    #[inline]
    pub fn part(self, fractions: Span) -> Self {
        Self { path: self.path.part(fractions), time: self.time.part(fractions) }
    }

    /// The part of the track that takes place during `time`.
    #[inline]
    pub fn during(self, time: Span) -> Self {
        Self { path: self.path.part(fractions_of(self.time, time)), time }
    }

    /// How far the point moves within the rounding error of its times. Late in a long plan this exceeds ε.
    #[inline]
    pub(super) fn rounding(self) -> f64 {
        let error = 2.0 * f64::EPSILON * self.time.to;
        if self.path.is_point() || error == 0.0 {
            0.0
        } else {
            self.path.length() * (error / self.time.length()).min(1.0)
        }
    }

    /// Where the point is at `time`. Before or after the track, it is at the nearer end.
    pub fn position(self, time: f64) -> Vec2 {
        self.during(Span::new(time, time)).path.from
    }
}
