//! Turns a list of patrol steps into legs. This file defines what `move`, `face`, `turn` and `wait` do.

use std::f64::consts::FRAC_PI_2;

use super::Leg;
use crate::format::{Guard, PatrolStep, Turning};
use crate::geometry::{Rect, Segment, Span, Vec2, bearing, direction, quick_direction};

/// A turn within this many degrees of 180 counts as a half turn.
const HALF_TURN_SLACK: f64 = 1e-6;
/// A turn of no more than this many degrees is only rounding error.
const NO_TURN: f64 = 1e-9;
/// A turn of no more than this many degrees takes none of a `turn_time`. Waypoints on one line differ by that much once
/// an editor has rounded them.
const UNTIMED_TURN: f64 = 0.01;

/// What decides how long a turn takes.
#[derive(Clone, Copy)]
enum TurnRate {
    /// Degrees per second. It is infinite for instant turns.
    Speed(f64),
    /// The seconds that every turn takes.
    Time(f64),
}

impl TurnRate {
    /// The rate that `step` states, or else the guard's own.
    fn of(guard: &Guard, step: &PatrolStep) -> Self {
        let stated = |speed: Option<f64>, time: Option<f64>| speed.map(Self::Speed).or(time.map(Self::Time));
        let rate = stated(step.turn_speed, step.turn_time).or(stated(guard.turn_speed, guard.turn_time));
        rate.unwrap_or(Self::Speed(f64::INFINITY))
    }

    /// The seconds that a `turn` in degrees takes.
    fn duration(self, turn: f64) -> f64 {
        match self {
            Self::Speed(speed) => turn.abs() / speed,
            Self::Time(time) if turn.abs() > UNTIMED_TURN => time,
            Self::Time(_) => 0.0,
        }
    }
}

/// A guard's position, and his heading in degrees from 0 to 360.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub at: Vec2,
    pub heading: f64,
}

impl Pose {
    pub fn new(at: Vec2, heading: f64) -> Self {
        Self { at, heading: heading.rem_euclid(360.0) }
    }

    /// Whether the two poses are equal, apart from the rounding error of a few turns.
    pub fn matches(self, other: Self) -> bool {
        self.at == other.at && shortest_turn(self.heading, other.heading).abs() <= 1e-12
    }

    /// The leg on which `guard` holds this pose during `time`.
    pub fn held(self, guard: &Guard, time: Span) -> Leg {
        self.leg(guard, time, self.at, 0.0)
    }

    /// The leg from this pose that ends at `to`, after a `turn` in degrees.
    fn leg(self, guard: &Guard, time: Span, to: Vec2, turn: f64) -> Leg {
        let (path, heading, turn) = (Segment::new(self.at, to), self.heading.to_radians(), turn.to_radians());
        let sweep =
            Span::new(heading + turn.min(0.0), heading + turn.max(0.0)).grown(guard.fov.to_radians() / 2.0);
        let (sector, walked) = (sector_extent(sweep), path.extent());
        let view =
            Rect { min: walked.min + sector.min * guard.range, max: walked.max + sector.max * guard.range };
        Leg { time, path, heading, facing: direction(heading), turn, view }
    }
}

/// A box around the sector of the unit circle between two `angles`, in radians, with room for rounding error.
fn sector_extent(angles: Span) -> Rect {
    let quarters = (angles.from / FRAC_PI_2) as i64 - 1..=(angles.to / FRAC_PI_2) as i64;
    let passed = quarters
        .take(7)
        .map(|quarter| quarter as f64 * FRAC_PI_2)
        .filter(|it| (angles.from..=angles.to).contains(it));
    let rim = [angles.from, angles.to].into_iter().chain(passed).map(quick_direction);
    Rect::enclosing(rim.chain([Vec2::ZERO])).grown(1e-9)
}

/// The result of doing a list of steps once, timed from 0.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    pub legs: Vec<Leg>,
    pub duration: f64,
    /// The pose after the last step.
    pub end: Pose,
    pub turns_instantly: bool,
}

/// Simulates `guard` doing `steps` from the pose `start`. A move of `epsilon` or less does nothing.
pub(super) fn walk(guard: &Guard, steps: &[PatrolStep], start: Pose, epsilon: f64) -> Pass {
    walk_reusing(Vec::new(), guard, steps, start, epsilon)
}

/// Like [`walk`], but reuses the allocation of `legs`.
pub(super) fn walk_reusing(
    mut legs: Vec<Leg>,
    guard: &Guard,
    steps: &[PatrolStep],
    start: Pose,
    epsilon: f64,
) -> Pass {
    legs.clear();
    legs.reserve(2 * steps.len());
    let pass = Pass { legs, duration: 0.0, end: start, turns_instantly: false };
    let mut builder = PassBuilder { guard, pass, is_pose_recorded: false };
    for step in steps {
        let rate = TurnRate::of(guard, step);
        let Pose { at, heading } = builder.pass.end;
        if let Some(wait) = step.wait {
            builder.advance(wait, at, 0.0, heading);
        } else if let Some(turn) = step.turn {
            builder.advance(rate.duration(turn), at, turn, heading + turn % 360.0);
        } else if let Some(target) = step.face {
            builder.face(target, rate);
        } else if let Some(to) = step.move_to.map(Vec2::from).filter(|to| to.distance(at) > epsilon) {
            builder.move_to(to, step.speed.unwrap_or(guard.speed), rate, guard.turning);
        }
    }
    if builder.pass.turns_instantly {
        builder.record_pose();
    }
    builder.pass
}

/// The shorter turn from `heading` to `target`, in degrees from -180 to 180. A half turn goes counter-clockwise.
pub(super) fn shortest_turn(heading: f64, target: f64) -> f64 {
    let turn = (target - heading).rem_euclid(360.0);
    if turn > 180.0 + HALF_TURN_SLACK { turn - 360.0 } else { turn }
}

/// Builds a [`Pass`] one step at a time.
struct PassBuilder<'g> {
    guard: &'g Guard,
    pass: Pass,
    /// Whether some leg holds the current pose.
    is_pose_recorded: bool,
}

impl PassBuilder<'_> {
    fn face(&mut self, target: f64, rate: TurnRate) {
        let turn = shortest_turn(self.pass.end.heading, target);
        self.advance(rate.duration(turn), self.pass.end.at, turn, target);
    }

    fn move_to(&mut self, to: Vec2, speed: f64, rate: TurnRate, turning: Turning) {
        let Pose { at, heading } = self.pass.end;
        let walk_time = at.distance(to) / speed;
        let course = bearing(to - at).to_degrees();
        let turn = shortest_turn(heading, course);
        let turn_time = rate.duration(turn);
        match turning {
            Turning::Never => self.advance(walk_time, to, 0.0, heading),
            Turning::InPlace => {
                self.face(course, rate);
                self.advance(walk_time, to, 0.0, course);
            }
            Turning::WhileWalking if turn_time < walk_time => {
                self.advance(turn_time, Segment::new(at, to).at(turn_time / walk_time), turn, course);
                self.advance(walk_time - turn_time, to, 0.0, course);
            }
            Turning::WhileWalking => {
                let done = turn * walk_time / turn_time;
                self.advance(walk_time, to, done, heading + done);
            }
        }
    }

    /// Adds a leg that lasts `duration`, ends at `to` and turns by `turn` degrees. `heading` is the heading after
    /// the turn. It is passed in and not computed, so that a lap which repeats does so to the last bit.
    fn advance(&mut self, duration: f64, to: Vec2, turn: f64, heading: f64) {
        let (now, before, after) = (self.pass.duration, self.pass.end, Pose::new(to, heading));
        if duration > 0.0 {
            self.pass.legs.push(before.leg(self.guard, Span::new(now, now + duration), to, turn));
            self.is_pose_recorded = true;
        } else if shortest_turn(before.heading, after.heading).abs() > NO_TURN {
            // The poses on both sides of an instant turn count, even if neither is held.
            self.record_pose();
            self.is_pose_recorded = false;
            self.pass.turns_instantly = true;
        }
        self.pass.duration += duration;
        self.pass.end = after;
    }

    /// Adds a leg of no duration for the current pose, unless some leg already holds that pose.
    fn record_pose(&mut self) {
        if !std::mem::replace(&mut self.is_pose_recorded, true) {
            self.pass
                .legs
                .push(self.pass.end.held(self.guard, Span::new(self.pass.duration, self.pass.duration)));
        }
    }
}
