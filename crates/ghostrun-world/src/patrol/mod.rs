//! Where each guard is and which way he faces, at any time.
//!
//! A guard's *routine* is all that he does: the `intro` steps once, and then the `patrol` steps for ever. It
//! compiles into a [`Timeline`], which is a *prefix* that happens once followed by a *cycle* that repeats. Both are
//! lists of [`Leg`]s, in which the position and the heading change linearly. That is what lets
//! [`crate::visibility`] solve for the times of a sighting exactly.

mod drift;
mod expand;
mod random_poses;
mod splice;
mod steps;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use expand::{patrol_of, routed};
pub use random_poses::legs_of_every_seed;
pub use timeline::{Periodicity, Timeline};

use crate::geometry::{Rect, Segment, Span, Vec2, direction};

/// A time, in seconds, later than anything happens. It is finite so that arithmetic on spans needs no special case.
pub const FOREVER: f64 = 1e100;

/// The relative rounding error of a time that is a sum of steps. Two times this close count as the same instant.
pub const TIME_ROUNDING: f64 = 1e-14;

/// A piece of a guard's routine during which his position and his heading both change at a constant rate.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// When the leg takes place, in seconds. It has no length for a pose that is held only for an instant.
    pub time: Span,
    /// Where the guard walks. Both ends are the same if he stands.
    pub path: Segment,
    /// The heading at the start of the leg, in radians counter-clockwise from +x.
    pub heading: f64,
    /// The unit vector of `heading`.
    pub facing: Vec2,
    /// The change in heading over the whole leg, in radians.
    pub turn: f64,
    /// A box around all that the guard can sense during the leg.
    pub view: Rect,
}

impl Leg {
    /// A leg with a constant `heading`, in radians, that belongs to no routine. Its `view` is the whole plane.
    pub fn steady(time: Span, path: Segment, heading: f64) -> Self {
        let view = Rect::around(Vec2::ZERO, f64::MAX);
        Self { time, path, heading, facing: direction(heading), turn: 0.0, view }
    }

    /// The part of the leg between two `fractions` of it, from 0 to 1.
    pub fn part(&self, fractions: Span) -> Self {
        let heading = self.heading + self.turn * fractions.from;
        let (time, path, turn) =
            (self.time.part(fractions), self.path.part(fractions), self.turn * fractions.length());
        Self { time, path, heading, facing: direction(heading), turn, view: self.view }
    }

    /// The part of the leg that takes place during `time`, if any does.
    pub fn during(&self, time: Span) -> Option<Self> {
        self.time.overlap(time).map(|time| Self { time, ..self.part(self.fractions(time)) })
    }

    /// The same leg, `delay` seconds later.
    pub fn later_by(&self, delay: f64) -> Self {
        Self { time: self.time.shifted(delay), ..*self }
    }

    /// The same leg, with the heading turned counter-clockwise by `radians`.
    pub fn aimed(&self, radians: f64) -> Self {
        if radians == 0.0 {
            *self
        } else {
            Self { heading: self.heading + radians, facing: direction(self.heading + radians), ..*self }
        }
    }

    /// The guard's position at `time`, and his heading in radians.
    #[inline]
    pub fn pose(&self, time: f64) -> (Vec2, f64) {
        let fraction = self.fractions(Span::instant(time)).from;
        (self.path.at(fraction), self.heading + self.turn * fraction)
    }

    /// Whether the sensor senses nothing during this leg, like a laser that is off.
    pub fn is_blind(&self) -> bool {
        self.view == Rect::EMPTY
    }

    /// The fractions of this leg that pass during `time`.
    #[inline]
    pub fn fractions(&self, time: Span) -> Span {
        fractions_of(self.time, time)
    }
}

/// The fractions of `whole`, from 0 to 1, at which `part` starts and ends. If `whole` is an instant, the result is
/// 0 to 1.
#[inline]
pub fn fractions_of(whole: Span, part: Span) -> Span {
    if whole.length() <= 0.0 {
        return Span::WHOLE;
    }
    let fraction = |time: f64| ((time - whole.from) / whole.length()).clamp(0.0, 1.0);
    Span::new(fraction(part.from), fraction(part.to))
}

/// `time`, widened at both ends by its possible rounding error.
#[inline]
pub fn widened_by_rounding(time: Span) -> Span {
    Span::new(time.from * (1.0 - TIME_ROUNDING), time.to * (1.0 + TIME_ROUNDING))
}

/// Whether `whole` is a positive whole number of `period`s, apart from rounding error.
pub fn is_multiple(whole: f64, period: f64) -> bool {
    let laps = (whole / period).round();
    laps >= 1.0 && (whole - laps * period).abs() <= 0.4 * TIME_ROUNDING * whole
}

/// The least common multiple of `periods`, or `None` if that is more than 60 times the longest of them. Periods of
/// 0 are ignored, and with no other period the result is 0.
pub fn common_period(periods: &[f64]) -> Option<f64> {
    const MAX_LAPS: u32 = 60;
    let longest = periods.iter().copied().fold(0.0, f64::max);
    let mut multiples = (1..=MAX_LAPS).map(|laps| f64::from(laps) * longest);
    multiples.find(|&whole| periods.iter().all(|&period| period == 0.0 || is_multiple(whole, period)))
}
