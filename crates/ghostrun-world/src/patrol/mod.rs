//! Where each guard is and where he looks, at any time.

mod draws;
mod drift;
mod routine;
mod splice;
mod timeline;
mod walker;

pub use draws::legs_of_every_draw;
pub use routine::random_fraction;
pub(crate) use routine::{patrol_of, routed};
pub use timeline::{Periodicity, Timeline};

use crate::geometry::{Rect, Segment, Span, Vec2, direction};

/// Later than anything happens. It is finite so that arithmetic on spans needs no special case.
pub const FOREVER: f64 = 1e100;

/// The relative error of a time that is a sum of steps. Two times this close are the same instant.
pub const TIME_ROUNDING: f64 = 1e-14;

/// A stretch of a guard's routine over which his position and heading both change steadily.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// It has no length for a pose that is held for an instant only.
    pub time: Span,
    pub path: Segment,
    /// Radians, at the start.
    pub heading: f64,
    /// The unit vector of `heading`.
    pub facing: Vec2,
    /// Radians, over the whole leg.
    pub turn: f64,
    /// He sees nothing outside this during the leg.
    pub view: Rect,
}

impl Leg {
    /// One that is no part of a routine, with a heading that does not change.
    pub fn steady(time: Span, path: Segment, heading: f64) -> Self {
        let view = Rect::around(Vec2::ZERO, f64::MAX);
        Self { time, path, heading, facing: direction(heading), turn: 0.0, view }
    }

    pub fn part(&self, fractions: Span) -> Self {
        let heading = self.heading + self.turn * fractions.from;
        let (time, path, turn) =
            (self.time.part(fractions), self.path.part(fractions), self.turn * fractions.length());
        Self { time, path, heading, facing: direction(heading), turn, view: self.view }
    }

    pub fn during(&self, time: Span) -> Option<Self> {
        self.time.overlap(time).map(|time| Self { time, ..self.part(self.fractions(time)) })
    }

    pub fn later_by(&self, delay: f64) -> Self {
        Self { time: self.time.shifted(delay), ..*self }
    }

    /// The same, facing this many radians further counter-clockwise.
    pub fn aimed(&self, radians: f64) -> Self {
        if radians == 0.0 {
            *self
        } else {
            Self { heading: self.heading + radians, facing: direction(self.heading + radians), ..*self }
        }
    }

    /// His position and heading.
    #[inline]
    pub fn pose(&self, time: f64) -> (Vec2, f64) {
        let fraction = self.fractions(Span::instant(time)).from;
        (self.path.at(fraction), self.heading + self.turn * fraction)
    }

    /// Whether he senses nothing, as a laser that is off.
    pub fn is_blind(&self) -> bool {
        self.view == Rect::EMPTY
    }

    /// The fractions of this leg that pass during `time`.
    #[inline]
    pub fn fractions(&self, time: Span) -> Span {
        fractions_of(self.time, time)
    }
}

/// Where `part` lies in `whole`, from 0 to 1. All of an instant lies in any part of it.
#[inline]
pub fn fractions_of(whole: Span, part: Span) -> Span {
    if whole.length() <= 0.0 {
        return Span::WHOLE;
    }
    let fraction = |time: f64| ((time - whole.from) / whole.length()).clamp(0.0, 1.0);
    Span::new(fraction(part.from), fraction(part.to))
}

/// `time`, widened by its own rounding.
#[inline]
pub fn blurred(time: Span) -> Span {
    Span::new(time.from * (1.0 - TIME_ROUNDING), time.to * (1.0 + TIME_ROUNDING))
}

/// Whether `whole` is a whole number of `period`s, but for rounding.
pub fn is_multiple(whole: f64, period: f64) -> bool {
    let laps = (whole / period).round();
    laps >= 1.0 && (whole - laps * period).abs() <= 0.4 * TIME_ROUNDING * whole
}

/// The least time that is a multiple of all `periods`, unless that is many times the longest. It is 0 for none.
pub fn common_period(periods: &[f64]) -> Option<f64> {
    const MOST_LAPS: u32 = 60;
    let longest = periods.iter().copied().fold(0.0, f64::max);
    let mut multiples = (1..=MOST_LAPS).map(|laps| f64::from(laps) * longest);
    multiples.find(|&whole| periods.iter().all(|&period| period == 0.0 || is_multiple(whole, period)))
}
