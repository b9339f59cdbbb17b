//! A bound on where the player can be, and how soon, within one cell and one window.
//!
//! Along any path at up to top speed, u·x − t never grows, for any unit vector u and with t counted as the
//! distance walked in it. A front holds a ceiling on that for each of a fan of directions. Crossing from
//! cell to cell only lowers ceilings, so no error builds up over a long way.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use ghostrun_world::geometry::{Convex, Segment, Span, Vec2, direction};

use super::clock::ROUNDING;

/// With this many, the player is allowed at most 0.5% over his speed.
const DIRECTIONS: usize = 32;

static FAN: LazyLock<[Vec2; DIRECTIONS]> =
    LazyLock::new(|| std::array::from_fn(|index| direction(TAU * index as f64 / DIRECTIONS as f64)));

/// Its times are distances.
#[derive(Clone)]
pub struct Front {
    ceilings: [f64; DIRECTIONS],
    pub earliest: f64,
}

impl Front {
    /// The player is somewhere among `points` at `time`.
    pub fn among(points: &[Vec2], time: f64) -> Self {
        let ceiling =
            |way: Vec2| points.iter().map(|&point| way.dot(point)).fold(f64::NEG_INFINITY, f64::max) - time;
        Self { ceilings: FAN.map(ceiling), earliest: time }
    }

    /// No sooner can he be within `radius` of `point`.
    pub fn arrival_at(&self, point: Vec2, radius: f64) -> f64 {
        let bounds = FAN.iter().zip(self.ceilings).map(|(way, ceiling)| way.dot(point) - radius - ceiling);
        bounds.fold(self.earliest, f64::max) * (1.0 - ROUNDING)
    }

    /// The front of those who are within `slack` of `border` at some `time`.
    pub fn through(&self, border: Segment, time: Span, slack: f64) -> Option<Self> {
        let slack = slack + ROUNDING * time.from.max(self.earliest);
        let soonest = time.from.max(self.earliest);
        let lines: [[f64; 2]; DIRECTIONS] = std::array::from_fn(|index| {
            [border.from, border.to].map(|end| FAN[index].dot(end) - self.ceilings[index] - slack)
        });
        let latest =
            (lines.as_flattened().iter().copied().fold(soonest, f64::max) + slack).min(time.to + slack);
        if latest < soonest {
            return None;
        }
        // x is the fraction of the border, and y the time after `soonest`.
        let spare = latest - soonest;
        let mut events =
            Convex([Vec2::ZERO, Vec2::X, Vec2::new(1.0, spare), Vec2::Y * spare].into_iter().collect());
        for [from, to] in
            lines.map(|line| line.map(|end| end - soonest)).into_iter().filter(|it| it[0].max(it[1]) > 0.0)
        {
            let height = |event: Vec2| event.y - from - (to - from) * event.x;
            if events.0.iter().any(|&event| height(event) < 0.0) {
                events = events.clipped(height);
            }
        }
        let earliest = soonest + events.0.iter().map(|event| event.y).reduce(f64::min)?;
        let mut ceilings = [f64::NEG_INFINITY; DIRECTIONS];
        for event in events.0 {
            let (at, time) = (border.at(event.x), soonest + event.y);
            ceilings
                .iter_mut()
                .zip(&*FAN)
                .for_each(|(ceiling, way)| *ceiling = ceiling.max(way.dot(at) - time));
        }
        for (ceiling, before) in ceilings.iter_mut().zip(self.ceilings) {
            *ceiling = (*ceiling + slack).min(before);
        }
        Some(Self { ceilings, earliest: (earliest - slack).max(soonest) })
    }

    /// The same places, at `time` and with the clock put back `by`.
    pub fn put_back(&self, time: f64, by: f64) -> Self {
        Self { ceilings: self.ceilings.map(|ceiling| ceiling + by * (1.0 + ROUNDING)), earliest: time }
    }

    /// Drops the slack in ceilings that no point of `outline` reaches.
    pub fn confined_to(mut self, outline: &Convex) -> Self {
        let most = Self::among(&outline.0, self.earliest);
        self.ceilings.iter_mut().zip(most.ceilings).for_each(|(ceiling, most)| *ceiling = ceiling.min(most));
        self
    }

    /// Takes in `other` if it is ahead anywhere by more than `negligible`, and returns whether it was.
    pub fn absorb(&mut self, other: &Self, negligible: f64) -> bool {
        let is_higher = |(own, other): (&f64, &f64)| *other > own + negligible;
        let is_ahead = other.earliest + negligible < self.earliest
            || self.ceilings.iter().zip(&other.ceilings).any(is_higher);
        if is_ahead {
            self.earliest = self.earliest.min(other.earliest);
            self.ceilings.iter_mut().zip(other.ceilings).for_each(|(own, other)| *own = own.max(other));
        }
        is_ahead
    }
}
