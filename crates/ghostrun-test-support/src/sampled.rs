//! A reference model of sight. It samples time densely, follows the manual directly, and uses none of the product's code.

use ghostrun_world::{Action, ConeShape, Guard, LevelDef, Plan, Point, Shape, Turning};

use crate::geometry::{bearing, between, distance};
use crate::transform::corners;

const SAMPLES_PER_PLAN: f64 = 4000.0;

/// Where a guard is at one time.
#[derive(Clone, Copy)]
struct Pose {
    time: f64,
    at: Point,
    /// In degrees.
    heading: f64,
}

/// Motion at a constant speed and turn rate between two poses.
struct Move {
    from: Pose,
    to: Pose,
}

/// The guard's motion from time 0 until at least `until`: the intro, then laps of the patrol, then standing still.
fn moves(guard: &Guard, until: f64) -> Vec<Move> {
    let mut now = Pose { time: 0.0, at: guard.at, heading: guard.facing };
    let mut moves = vec![Move { from: now, to: now }];
    let mut steps = &guard.intro;
    for lap in 0.. {
        let lap_start = now.time;
        for step in steps {
            let time_to = |turn: f64| match (step.turn_speed, step.turn_time.or(guard.turn_time)) {
                _ if turn.abs() < 1e-9 => 0.0,
                (None, Some(time)) => time,
                (speed, _) => turn.abs() / speed.or(guard.turn_speed).unwrap_or(f64::INFINITY),
            };
            let Pose { at, heading, .. } = now;
            let shortest_turn =
                |target: f64| 180.0 - (180.0 - (target - heading) + 1e-6).rem_euclid(360.0) + 1e-6;
            let mut go = |time: f64, to: Point, turn: f64| {
                moves.push(Move {
                    from: now,
                    to: Pose { time: now.time + time, at: to, heading: now.heading + turn },
                });
                now = moves[moves.len() - 1].to;
            };
            if let Some(to) = step.move_to.filter(|&to| to != at) {
                let walk = distance(at, to) / step.speed.unwrap_or(guard.speed);
                let turn = if guard.turning == Turning::Never { 0.0 } else { shortest_turn(bearing(at, to)) };
                let turning = time_to(turn);
                if guard.turning != Turning::WhileWalking {
                    go(turning, at, turn);
                    go(walk, to, 0.0);
                } else if turning < walk {
                    go(turning, between(at, to, turning / walk), turn);
                    go(walk - turning, to, 0.0);
                } else {
                    go(walk, to, turn * walk / turning);
                }
            } else if let Some(turn) = step.turn.or(step.face.map(shortest_turn)) {
                go(time_to(turn), at, turn);
            } else {
                go(step.wait.unwrap_or(0.0), at, 0.0);
            }
        }
        if now.time > until || lap > 0 && now.time == lap_start {
            break;
        }
        steps = &guard.patrol;
    }
    moves.push(Move { from: now, to: Pose { time: f64::MAX, ..now } });
    moves
}

/// Each position and heading that a guard has at `time`. There are several if the guard turns instantly at that time.
fn poses(moves: &[Move], time: f64) -> impl Iterator<Item = (Point, f64)> {
    let current = moves[moves.partition_point(|motion| motion.to.time < time)..]
        .iter()
        .take_while(move |motion| motion.from.time <= time);
    current.map(move |Move { from, to }| {
        let fraction = if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 1.0 };
        (between(from.at, to.at, fraction), from.heading + (to.heading - from.heading) * fraction)
    })
}

/// For each shape, how many of its edges the segment from `a` to `b` meets.
fn crosses(a: Point, b: Point, shapes: &[Vec<Point>]) -> impl Iterator<Item = usize> {
    let side = |p: Point, q: Point, r: Point| (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
    shapes.iter().map(move |shape| {
        let edges = shape.iter().zip(shape.iter().cycle().skip(1));
        edges
            .filter(|&(&c, &d)| side(a, b, c) * side(a, b, d) <= 0.0 && side(c, d, a) * side(c, d, b) <= 0.0)
            .count()
    })
}

/// The corners of each shape.
fn outlines(shapes: &[Shape]) -> Vec<Vec<Point>> {
    shapes.iter().map(corners).collect()
}

/// A level's shapes, and its guards' motion up to a given time.
pub struct Model<'a> {
    def: &'a LevelDef,
    walls: Vec<Vec<Point>>,
    cover: Vec<Vec<Point>>,
    hiding_spots: Vec<Vec<Point>>,
    moves: Vec<Vec<Move>>,
}

impl<'a> Model<'a> {
    /// Follows every patrol from time 0 to `until` seconds.
    pub fn new(def: &'a LevelDef, until: f64) -> Self {
        let moves = def.guards.iter().map(|guard| moves(guard, until)).collect();
        Self {
            def,
            walls: outlines(&def.walls),
            cover: outlines(&def.cover),
            hiding_spots: outlines(&def.hiding_spots),
            moves,
        }
    }

    /// Whether the guard at index `guard` sees `target`, with a cone that is grown by the distance `slack`. Cover is ignored.
    pub fn sees(&self, guard: usize, target: Point, time: f64, slack: f64) -> bool {
        let Guard { fov, range, cone, .. } = self.def.guards[guard];
        poses(&self.moves[guard], time).any(|(eye, heading)| {
            let eye_distance = distance(eye, target);
            if eye_distance > range + slack {
                return false;
            }
            let off_axis = ((bearing(eye, target) - heading + 180.0).rem_euclid(360.0) - 180.0).abs();
            let past_base =
                eye_distance * off_axis.to_radians().cos() - range * (fov / 2.0).to_radians().cos();
            eye_distance * (off_axis - fov / 2.0).to_radians() <= slack
                && (cone != ConeShape::Triangle || past_base <= slack)
                && crosses(between(eye, target, 1e-6), target, &self.walls).all(|count| count == 0)
        })
    }

    /// Whether `point` is in one of the level's areas of cover.
    pub fn is_in_cover(&self, point: Point) -> bool {
        self.is_inside(point, &self.cover)
    }

    /// Whether a point is in any of `shapes`, by the even-odd rule. The point is nudged in four directions, so that
    /// a point on an outline counts as inside.
    fn is_inside(&self, [x, y]: Point, shapes: &[Vec<Point>]) -> bool {
        let size = self.def.bounds[2] - self.def.bounds[0];
        [[1.0, 0.3], [-0.3, 1.0], [-1.0, -0.3], [0.3, -1.0]].into_iter().any(|[dx, dy]| {
            let nudged = [x + dx * 2e-8 * size, y + dy * 2e-8 * size];
            crosses(nudged, [x + 31.7 * size, y + 17.3 * size], shapes).any(|count| count % 2 == 1)
        })
    }
}

/// Where the player who follows `plan` is at `time`.
pub fn position(plan: &Plan, time: f64) -> Point {
    let next = plan.steps.partition_point(|step| step.t < time).min(plan.steps.len() - 1);
    let (before, after) = (&plan.steps[next.saturating_sub(1)], &plan.steps[next]);
    if after.t > before.t {
        between(before.at, after.at, (time - before.t) / (after.t - before.t))
    } else {
        after.at
    }
}

/// The first sampled time at which a guard sees the player or a dropped body, with cones grown by `slack`.
pub fn first_sighting(def: &LevelDef, plan: &Plan, slack: f64) -> Option<f64> {
    let model = Model::new(def, plan.duration());
    let down_at = |guard: &Guard| {
        let takedown = plan.steps.iter().find(|step| step.action == Some(Action::Takedown(guard.id.clone())));
        takedown.map_or(f64::MAX, |step| step.t)
    };
    let down_at: Vec<_> = def.guards.iter().map(down_at).collect();
    let drops = plan.steps.iter().filter(|step| step.action == Some(Action::Drop));
    let bodies: Vec<_> = drops.filter(|drop| !model.is_inside(drop.at, &model.hiding_spots)).collect();
    let times =
        (0..=SAMPLES_PER_PLAN as u32).map(|sample| plan.duration() * (f64::from(sample) / SAMPLES_PER_PLAN));
    times.into_iter().find(|&time| {
        let player = position(plan, time);
        (0..def.guards.len()).filter(|&guard| time <= down_at[guard]).any(|guard| {
            model.sees(guard, player, time, slack) && !model.is_in_cover(player)
                || bodies.iter().any(|body| body.t < time && model.sees(guard, body.at, time, slack))
        })
    })
}
