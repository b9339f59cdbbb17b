//! Turns recorded poses into the steps of a guard's routine.

use ghostrun_world::geometry::bearing;
use ghostrun_world::{Guard, PatrolStep, Turning};

use super::samples::{Keyframe, shortest_turn};

/// A step can turn while it walks only towards its course. Any other turn is made in jumps of at most this many
/// degrees.
const MAX_TURN_JUMP: f64 = 2.0;
/// A walk with this turning speed keeps its facing, for all practical purposes.
const NO_TURN: f64 = 1e-6;

/// How far a routine may stray from the poses that it is made from.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub distance: f64,
    /// In degrees.
    pub angle: f64,
}

/// Replaces all of the guard's motion. The guard goes through the poses of `prefix` once, and then repeats those of
/// `cycle`. Each pose has a facing. `cycle` is not empty, follows on from `prefix`, and ends about where it begins.
pub fn set_routine(guard: &mut Guard, prefix: &[Keyframe], cycle: &[Keyframe], tolerance: Tolerance) {
    let begin = cycle[0];
    let first = prefix.first().unwrap_or(&begin);
    let mut intro = simplified(&[prefix, &[begin]].concat(), tolerance);
    // Close the lap exactly, so that the guard ends each lap in the pose that began it.
    let mut cycle = cycle.to_vec();
    if let Some(end) = cycle.last_mut() {
        end.at = begin.at;
        end.facing = Some(facing(end) + shortest_turn(facing(end), facing(&begin)));
    }
    let mut cycle = simplified(&cycle, tolerance);
    for keyframes in [&mut intro, &mut cycle] {
        hold_still(keyframes, tolerance.distance);
    }
    guard.at = intro[0].at.into();
    guard.facing = facing(first).rem_euclid(360.0);
    guard.turning = Turning::WhileWalking;
    guard.turn_speed = None;
    guard.turn_time = None;
    guard.around_walls = false;
    guard.back_and_forth = false;
    guard.random_patrol = None;
    guard.phase = 0.0;
    guard.intro = Vec::from_iter((first.time > 0.0).then(|| PatrolStep::wait(first.time)));
    guard.intro.extend(steps(&intro, tolerance.angle));
    guard.patrol = steps(&cycle, tolerance.angle);
    if !guard.patrol.is_empty() {
        // Small errors in the facing must not add up from lap to lap.
        guard.patrol.insert(0, PatrolStep::face(facing(&begin).rem_euclid(360.0)));
    }
}

fn facing(keyframe: &Keyframe) -> f64 {
    keyframe.facing.unwrap_or_default()
}

pub fn interpolate(a: &Keyframe, b: &Keyframe, time: f64) -> Keyframe {
    let fraction = if b.time > a.time { ((time - a.time) / (b.time - a.time)).clamp(0.0, 1.0) } else { 1.0 };
    Keyframe {
        time,
        at: a.at.lerp(b.at, fraction),
        facing: a.facing.zip(b.facing).map(|(a, b)| a + (b - a) * fraction),
    }
}

/// Drops the keyframes that interpolation reproduces, by the Douglas–Peucker algorithm. Poses are compared at equal
/// times.
fn simplified(keyframes: &[Keyframe], tolerance: Tolerance) -> Vec<Keyframe> {
    let mut kept = vec![keyframes[0]];
    let mut from = 0;
    let mut ends = vec![keyframes.len() - 1];
    while let Some(&to) = ends.last().filter(|&&to| to > from) {
        let error = |index: usize| {
            let real = &keyframes[index];
            let line = interpolate(&keyframes[from], &keyframes[to], real.time);
            real.at.distance(line.at) / tolerance.distance
                + (facing(real) - facing(&line)).abs() / tolerance.angle
        };
        let worst = (from + 1..to).map(|index| (index, error(index))).max_by(|(_, a), (_, b)| a.total_cmp(b));
        match worst.filter(|&(_, error)| error > 1.0) {
            Some((index, _)) => ends.push(index),
            None => {
                kept.push(keyframes[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}

/// Turns each move that is shorter than `distance` into standing still. The last place stays as it is.
fn hold_still(keyframes: &mut [Keyframe], distance: f64) {
    for index in (1..keyframes.len()).rev() {
        if keyframes[index - 1].at.distance(keyframes[index].at) <= distance {
            keyframes[index - 1].at = keyframes[index].at;
        }
    }
}

/// The steps that lead through `keyframes`. A facing may be off by `slack` degrees.
fn steps(keyframes: &[Keyframe], slack: f64) -> Vec<PatrolStep> {
    let mut writer = StepWriter { steps: Vec::new(), heading: facing(&keyframes[0]), slack };
    keyframes.windows(2).for_each(|pair| writer.add_leg(&pair[0], &pair[1]));
    writer.steps
}

struct StepWriter {
    steps: Vec<PatrolStep>,
    /// The facing that the steps so far end with. Like those of the keyframes, it is not wrapped.
    heading: f64,
    slack: f64,
}

impl StepWriter {
    /// Adds an instant turn, a wait, a turn in place or a walk.
    fn add_leg(&mut self, from: &Keyframe, to: &Keyframe) {
        let time = to.time - from.time;
        let turn = facing(to) - self.heading;
        if time <= 0.0 {
            self.jump_to(facing(to));
        } else if from.at != to.at {
            self.add_walk(from, to);
        } else if turn.abs() > self.slack {
            let mut step = PatrolStep::turn(turn);
            step.turn_speed = Some(turn.abs() / time);
            self.steps.push(step);
            self.heading += turn;
        } else {
            self.steps.push(PatrolStep::wait(time));
        }
    }

    fn add_walk(&mut self, from: &Keyframe, to: &Keyframe) {
        let time = to.time - from.time;
        let walk = |until: &Keyframe, turn_speed: Option<f64>| {
            let mut step = PatrolStep::move_to(until.at.into());
            step.speed = Some(from.at.distance(to.at) / time);
            step.turn_speed = turn_speed;
            step
        };
        let course = bearing(to.at - from.at).to_degrees();
        let turn = facing(to) - self.heading;
        if shortest_turn(self.heading, course).abs() > 180.0 - MAX_TURN_JUMP / 2.0
            && turn.abs() > MAX_TURN_JUMP
        {
            // A half turn could go either way, so start it off in the way that was recorded.
            self.jump_to(self.heading + MAX_TURN_JUMP.copysign(turn));
        }
        let turn = facing(to) - self.heading;
        let to_course = shortest_turn(self.heading, course);
        if to_course.abs() <= self.slack && (turn - to_course).abs() <= self.slack {
            self.steps.push(walk(to, None));
            self.heading += to_course;
        } else if turn * to_course > 0.0 && turn.abs() <= to_course.abs() + self.slack {
            let done = turn.abs().min(to_course.abs());
            self.steps.push(walk(to, Some((done / time).max(NO_TURN))));
            self.heading += done.copysign(turn);
        } else {
            let pieces = (turn.abs() / MAX_TURN_JUMP).ceil().max(1.0) as u32;
            let at = |piece: f64| interpolate(from, to, from.time + time * piece / f64::from(pieces));
            for piece in 1..=pieces {
                self.jump_to(facing(&at(f64::from(piece) - 0.5)));
                self.steps.push(walk(&if piece == pieces { *to } else { at(piece.into()) }, Some(NO_TURN)));
            }
            self.jump_to(facing(to));
        }
    }

    /// Adds an instant turn, unless the facing is right already.
    fn jump_to(&mut self, heading: f64) {
        if (heading - self.heading).abs() > self.slack.min(MAX_TURN_JUMP / 2.0) {
            self.steps.push(PatrolStep::face(heading.rem_euclid(360.0)));
            self.heading = heading;
        }
    }
}
