//! Where a guard is at any time, and which way he faces.

use glam::DVec2;

use crate::format::FOREVER;
use crate::geometry::{Segment, Span, overlap};
use crate::level::{Guard, RandomPatrol, Router, Step, Turning};

/// A lap that ends within this many degrees of an earlier heading repeats it.
const SAME_HEADING: f64 = 4e-12;
/// The most laps that are tried for one that repeats.
const MAX_LAPS_TRIED: usize = 300;
/// The most legs of one routine that are followed.
const MAX_LEGS: usize = 1_000_000;

/// A piece of a routine in which position and heading change at a steady rate. Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Leg {
    pub time: Span,
    /// It is in the level's coordinates.
    pub path: Segment,
    pub heading: f64,
    pub turn: f64,
    /// Whether this is a laser that is off.
    pub is_blind: bool,
}

/// The legs of a routine, timed from before its `phase`.
#[derive(Clone, Default)]
pub struct Timeline {
    pub legs: Vec<Leg>,
    /// The time of the last legs, if they repeat for ever.
    pub cycle: Option<Span>,
    /// How far into the legs the guard is at t = 0.
    pub phase: f64,
}

impl Timeline {
    /// The time of one pass of the cycle, as the level counts time.
    pub fn first_cycle(&self) -> Option<Span> {
        self.cycle.map(|[from, to]| [0.0, to - from].map(|it| (from - self.phase).max(0.0) + it))
    }

    /// The time from which the guard stands for ever, if he does.
    pub fn rests_from(&self) -> Option<f64> {
        self.legs.last().filter(|leg| leg.time[1] >= FOREVER).map(|leg| (leg.time[0] - self.phase).max(0.0))
    }

    /// Legs that hold every pose in `time`, each with the part of its own time in which it does. Returns `None` if the
    /// routine is not known for that long.
    pub fn during(&self, time: Span) -> Option<Vec<(Leg, Span)>> {
        let [from, mut to] = time.map(|it| it + self.phase);
        let mut windows = vec![[from, to]];
        if let Some([start, end]) = self.cycle {
            to = to.min(from.max(start) + (end - start));
            let back = ((from - start) / (end - start)).floor().max(0.0) * (end - start);
            windows = vec![
                [from - back, to - back],
                [start.max(from - back - (end - start)), to - back - (end - start)],
            ];
        } else if to * (1.0 - 1e-13) > self.legs.last()?.time[1] {
            return None;
        }
        let legs = windows.into_iter().filter(|window| window[0] <= window[1]).flat_map(|window| {
            let first = self.legs.partition_point(|leg| leg.time[1] < window[0]);
            self.legs[first..].iter().map_while(move |&leg| Some((leg, overlap(leg.time, window)?)))
        });
        Some(legs.collect())
    }
}

/// Walks a guard through his steps, and records the legs.
#[derive(Clone)]
pub struct Walker<'a> {
    guard: &'a Guard,
    /// A move of this length or less does nothing.
    epsilon: f64,
    router: Router<'a>,
    pub at: DVec2,
    pub heading: f64,
    now: f64,
    legs: Vec<Leg>,
}

impl<'a> Walker<'a> {
    /// `guard` in the pose (`at`, `heading`) at time 0.
    pub fn new(guard: &'a Guard, (at, heading): (DVec2, f64), epsilon: f64, router: Router<'a>) -> Self {
        let first = Leg { time: [0.0; 2], path: [at; 2], heading, turn: 0.0, is_blind: false };
        Self { guard, epsilon, router, at, heading: heading.rem_euclid(360.0), now: 0.0, legs: vec![first] }
    }

    /// Does `steps`, with each move going round the obstacles if the guard's do.
    pub fn follow(&mut self, steps: &[Step]) {
        for step in steps {
            let turns = step
                .to
                .filter(|_| self.guard.around_walls)
                .and_then(|to| (self.router)(self.at.into(), to.into()));
            for turn in turns.into_iter().flatten() {
                self.step(&Step { to: Some(turn.into()), ..step.clone() }, self.guard.turning);
            }
            self.step(step, self.guard.turning);
        }
    }

    /// Walks to a noise at `source`, or only turns to it if there is no path. Then looks for `time`, and returns.
    pub fn investigate(&mut self, source: DVec2, time: f64) {
        let (post, heading) = (self.at, self.heading);
        let look = Step { wait: Some(time), ..Step::default() };
        let walk = |to| Step { to: Some(to), ..Step::default() };
        let face = |course| Step { face: Some(course), ..Step::default() };
        let steps: Vec<_> = match (self.router)(post.into(), source.into()) {
            Some(turns) => {
                let turns = turns.into_iter().map(DVec2::from);
                let (there, back) = (turns.clone().chain([source]), turns.rev().chain([post]));
                there.map(walk).chain([look]).chain(back.map(walk)).collect()
            }
            None => vec![face(bearing(source - post)), look],
        };
        let turning =
            if self.guard.turning == Turning::Never { Turning::InPlace } else { self.guard.turning };
        steps.iter().chain([&face(heading)]).for_each(|step| self.step(step, turning));
    }

    fn step(&mut self, step: &Step, turning: Turning) {
        let own = [(step.turn_speed, step.turn_time), (self.guard.turn_speed, self.guard.turn_time)];
        let time_to_turn = |turn: f64| match own.into_iter().find(|rate| *rate != (None, None)) {
            Some((Some(speed), _)) => turn.abs() / speed,
            Some((_, Some(time))) if turn.abs() > 0.01 => time,
            _ => 0.0,
        };
        let (at, heading) = (self.at, self.heading);
        if let Some(wait) = step.wait {
            self.advance(wait, at, 0.0, heading);
        } else if let Some(turn) = step.turn {
            self.advance(time_to_turn(turn), at, turn, heading + turn % 360.0);
        } else if let Some(course) = step.face {
            self.advance(time_to_turn(short_turn(heading, course)), at, short_turn(heading, course), course);
        } else if let Some(to) = step.to.filter(|to| to.distance(at) > self.epsilon) {
            let (walking, course) =
                (at.distance(to) / step.speed.or(self.guard.speed).unwrap_or(1.0), bearing(to - at));
            let turn = short_turn(heading, course);
            let turning_time = time_to_turn(turn);
            match turning {
                Turning::Never => self.advance(walking, to, 0.0, heading),
                Turning::InPlace => {
                    self.advance(turning_time, at, turn, course);
                    self.advance(walking, to, 0.0, course);
                }
                Turning::WhileWalking if turning_time < walking => {
                    self.advance(turning_time, at + (to - at) * (turning_time / walking), turn, course);
                    self.advance(walking - turning_time, to, 0.0, course);
                }
                Turning::WhileWalking => self.advance(
                    walking,
                    to,
                    turn * walking / turning_time,
                    heading + turn * walking / turning_time,
                ),
            }
        }
    }

    /// Adds a leg that takes `duration`, ends at `to` and turns by `turn` to `heading`. An instant turn sweeps nothing.
    fn advance(&mut self, duration: f64, to: DVec2, turn: f64, heading: f64) {
        if duration > 0.0 {
            let time = [self.now, self.now + duration];
            self.legs.push(Leg { time, path: [self.at, to], heading: self.heading, turn, is_blind: false });
        }
        (self.now, self.at, self.heading) = (self.now + duration, to, heading.rem_euclid(360.0));
    }

    /// The routine in which the guard now stands for ever.
    pub fn rest(mut self) -> Timeline {
        self.advance(FOREVER, self.at, 0.0, self.heading);
        Timeline { legs: self.legs, cycle: None, phase: 0.0 }
    }

    /// The routine in which the guard now repeats `patrol`. If no lap repeats a pose, it is known only until `until`.
    pub fn repeat(mut self, patrol: &[Step], until: f64) -> Timeline {
        let mut starts = Vec::new();
        while self.legs.len() < MAX_LEGS && (starts.len() < MAX_LAPS_TRIED || self.now <= until) {
            let before = (self.at, self.heading, self.now);
            starts.push(before);
            let first_leg = self.legs.len();
            self.follow(patrol);
            let is_same = |&(at, heading, _): &(DVec2, f64, f64)| {
                at == self.at && short_turn(heading, self.heading).abs() <= SAME_HEADING
            };
            let is_still =
                |leg: &Leg| leg.path[0] == leg.path[1] && leg.turn == 0.0 && leg.heading == before.1;
            if self.now == before.2 || is_same(&before) && self.legs[first_leg..].iter().all(is_still) {
                self.legs.truncate(first_leg);
                self.now = before.2;
                return self.rest();
            }
            if let Some(&(.., start)) = starts.iter().take(MAX_LAPS_TRIED).find(|start| is_same(start)) {
                return Timeline { legs: self.legs, cycle: Some([start, self.now]), phase: 0.0 };
            }
        }
        Timeline { legs: self.legs, cycle: None, phase: 0.0 }
    }

    /// The routine in which the guard now repeats `patrol`, for when it does not matter which way he faces. Returns
    /// `None` if that bears on how long a lap takes.
    ///
    /// It also gives the degrees that he turns in each lap, if those are always the same.
    pub fn repeat_path(mut self, patrol: &[Step]) -> Option<(Timeline, Option<f64>)> {
        self.follow(patrol);
        let (start, first_leg) = (self.now, self.legs.len());
        self.follow(patrol);
        let walks = self.legs[first_leg..].iter().any(|leg| leg.path[0] != leg.path[1]);
        let steers = walks && self.guard.turning != Turning::Never;
        let is_free = patrol.iter().all(|step| step.face.is_none())
            && !(steers && self.guard.turning == Turning::InPlace);
        let turn = (!steers).then(|| patrol.iter().filter_map(|step| step.turn).sum());
        (is_free && self.now > start)
            .then_some((Timeline { legs: self.legs, cycle: Some([start, self.now]), phase: 0.0 }, turn))
    }
}

/// The direction of `vector`, in degrees.
fn bearing(vector: DVec2) -> f64 {
    vector.y.atan2(vector.x).to_degrees()
}

/// The shorter turn from `heading` to `course`. A half turn goes counter-clockwise.
fn short_turn(heading: f64, course: f64) -> f64 {
    let turn = (course - heading).rem_euclid(360.0);
    if turn > 180.0 + 1e-6 { turn - 360.0 } else { turn }
}

/// The steps that `guard` repeats, with `random_patrol` and `back_and_forth` written out.
pub fn patrol_of(guard: &Guard, seed: u32) -> Vec<Step> {
    let start = guard.intro.iter().rev().find_map(|step| step.to).unwrap_or(guard.at);
    if let Some(random) = &guard.random_patrol {
        return random_steps(random, start, seed, &guard.id);
    }
    let mut steps = guard.patrol.clone();
    // Each stop is a move with the steps that follow it.
    let stops: Vec<_> =
        guard.patrol.chunk_by(|_, next| next.to.is_none()).filter(|stop| stop[0].to.is_some()).collect();
    for index in (0..stops.len()).rev().filter(|_| guard.back_and_forth) {
        let before = index.checked_sub(1).map(|it| stops[it]);
        steps.push(Step { to: before.map_or(Some(start), |stop| stop[0].to), ..stops[index][0].clone() });
        // If the first stop is where the guard starts, the next lap makes that stop.
        if index == 1 && guard.patrol[0].to == Some(start) {
            break;
        }
        steps.extend(before.iter().flat_map(|stop| &stop[1..]).cloned());
    }
    steps
}

/// Thirty-two stops and waits, drawn by the SplitMix64 generator from the level's `seed` and the guard's `id`.
fn random_steps(random: &RandomPatrol, mut at: DVec2, seed: u32, id: &str) -> Vec<Step> {
    let next = |state: &mut u64| {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixers = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        mixers.into_iter().fold(*state, |bits, (shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor))
    };
    let mut state = id.bytes().fold(u64::from(seed), |mut state, byte| next(&mut state) ^ u64::from(byte));
    let mut fraction = || (next(&mut state) >> 11) as f64 / (1u64 << 53) as f64;
    let stops = (0..32).flat_map(|_| {
        let others: Vec<_> = random.stops.iter().copied().filter(|&stop| stop != at).collect();
        at = others.get((fraction() * others.len() as f64) as usize).copied().unwrap_or(at);
        let wait = random.wait[0] + (random.wait[1] - random.wait[0]) * fraction();
        [Step { to: Some(at), ..Step::default() }, Step { wait: Some(wait), ..Step::default() }]
    });
    stops.collect()
}
