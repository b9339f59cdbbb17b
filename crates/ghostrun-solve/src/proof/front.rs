//! Step 4 of the proof: a bound on where the player can be, and how soon, within one cell and one safe interval.
//!
//! Every time here is stored as the distance that the player could walk in it, which makes his top speed 1. Then for
//! any unit vector u, the quantity u·x − t never grows along his path. A front holds an upper bound on that quantity
//! for each of a fan of directions. At any one time, those bounds make a convex polygon that contains the player, and
//! the polygon grows at his top speed.
//!
//! The only error in speed is that between a circle and the polygon. Crossing into another cell never raises a bound,
//! so the error does not grow with the number of cells that he crosses.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use ghostrun_world::geometry::{Convex, Segment, Span, Vec2, direction};

use super::clock::ROUNDING;
use crate::tuning;

/// Unit vectors, evenly spaced round the circle.
static FAN: LazyLock<[Vec2; tuning::FRONT_DIRECTIONS]> = LazyLock::new(|| {
    std::array::from_fn(|index| direction(TAU * index as f64 / tuning::FRONT_DIRECTIONS as f64))
});

/// A convex set of pairs of a position and a time, which contains all that the player can be at.
#[derive(Clone)]
pub struct Front {
    /// The upper bound on u·x − t for each u of `FAN`.
    bounds: [f64; tuning::FRONT_DIRECTIONS],
    /// A lower bound on t.
    pub earliest: f64,
}

impl Front {
    /// The front of a player who is somewhere in the convex hull of `points` at `time`.
    pub fn from_points(points: &[Vec2], time: f64) -> Self {
        let bound =
            |unit: Vec2| points.iter().map(|&point| unit.dot(point)).fold(f64::NEG_INFINITY, f64::max) - time;
        Self { bounds: FAN.map(bound), earliest: time }
    }

    /// A lower bound on the time at which the player can be within `radius` of `point`.
    pub fn arrival_at(&self, point: Vec2, radius: f64) -> f64 {
        let arrivals = FAN.iter().zip(self.bounds).map(|(unit, bound)| unit.dot(point) - radius - bound);
        arrivals.fold(self.earliest, f64::max) * (1.0 - ROUNDING)
    }

    /// The front of a player who crosses `border` at some moment of `time`, or `None` if he cannot get there by then.
    /// He may miss the border by `slack`, which allows for rounding.
    pub fn through(&self, border: Segment, time: Span, slack: f64) -> Option<Self> {
        let slack = slack + ROUNDING * time.from.max(self.earliest);
        let soonest = time.from.max(self.earliest);
        // Each direction gives an earliest time at each end of the border, and a linear bound between the ends.
        let earliest_at_ends: [[f64; 2]; tuning::FRONT_DIRECTIONS] = std::array::from_fn(|index| {
            [border.from, border.to].map(|end| FAN[index].dot(end) - self.bounds[index] - slack)
        });
        // By this time he can be anywhere on the border, so a later crossing adds nothing.
        let latest = (earliest_at_ends.as_flattened().iter().copied().fold(soonest, f64::max) + slack)
            .min(time.to + slack);
        if latest < soonest {
            return None;
        }
        // The possible crossings are a convex polygon, in which x is the fraction of the border and y is the time
        // after `soonest`. Start from a rectangle, and clip it by each direction's bound.
        let spare = latest - soonest;
        let mut crossings =
            Convex([Vec2::ZERO, Vec2::X, Vec2::new(1.0, spare), Vec2::Y * spare].into_iter().collect());
        for [from, to] in earliest_at_ends
            .map(|line| line.map(|end| end - soonest))
            .into_iter()
            .filter(|ends| ends[0].max(ends[1]) > 0.0)
        {
            let height = |crossing: Vec2| crossing.y - from - (to - from) * crossing.x;
            if crossings.0.iter().any(|&crossing| height(crossing) < 0.0) {
                crossings = crossings.clipped(height);
            }
        }
        let earliest = soonest + crossings.0.iter().map(|crossing| crossing.y).reduce(f64::min)?;
        // u·x − t is linear, so its greatest value over the polygon is at a corner.
        let mut bounds = [f64::NEG_INFINITY; tuning::FRONT_DIRECTIONS];
        for crossing in crossings.0 {
            let at = border.at(crossing.x);
            let time = soonest + crossing.y;
            bounds.iter_mut().zip(&*FAN).for_each(|(bound, unit)| *bound = bound.max(unit.dot(at) - time));
        }
        for (bound, before) in bounds.iter_mut().zip(self.bounds) {
            *bound = (*bound + slack).min(before);
        }
        Some(Self { bounds, earliest: (earliest - slack).max(soonest) })
    }

    /// The same front with the clock put back `by`, and with `time` as its earliest time.
    pub fn rewound(&self, time: f64, by: f64) -> Self {
        Self { bounds: self.bounds.map(|bound| bound + by * (1.0 + ROUNDING)), earliest: time }
    }

    /// Lowers each bound to the greatest value that a player inside `outline` can have.
    pub fn confined_to(mut self, outline: &Convex) -> Self {
        let tightest = Self::from_points(&outline.0, self.earliest);
        self.bounds
            .iter_mut()
            .zip(tightest.bounds)
            .for_each(|(bound, tightest)| *bound = bound.min(tightest));
        self
    }

    /// Grows this front to cover `other`, unless `other` is nowhere ahead by more than `negligible_gain`. Returns
    /// whether it grew.
    pub fn merge(&mut self, other: &Self, negligible_gain: f64) -> bool {
        let is_higher = |(own, other): (&f64, &f64)| *other > own + negligible_gain;
        let is_ahead = other.earliest + negligible_gain < self.earliest
            || self.bounds.iter().zip(&other.bounds).any(is_higher);
        if is_ahead {
            self.earliest = self.earliest.min(other.earliest);
            self.bounds.iter_mut().zip(other.bounds).for_each(|(own, other)| *own = own.max(other));
        }
        is_ahead
    }
}
