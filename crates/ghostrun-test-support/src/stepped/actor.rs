//! A guard who is moved along a little at a time. He turns in place, at a finite speed.

use std::collections::VecDeque;

use ghostrun_world::{Guard, LevelDef, PatrolStep, Point};

use super::shapes::way_round;
use crate::{bearing, distance, toward};

#[derive(Clone, Copy)]
enum Task {
    /// Around the obstacles, if he is one who does that.
    Go(Point),
    Walk(Point),
    Face(f64),
    Turn(f64),
    Wait(f64),
}

#[derive(Clone)]
pub struct Actor<'a> {
    def: &'a LevelDef,
    pub guard: &'a Guard,
    pub at: Point,
    pub heading: f64,
    pub is_up: bool,
    pub meter: f64,
    todo: VecDeque<Task>,
    patrol: Vec<Task>,
}

fn tasks(steps: &[PatrolStep]) -> Vec<Task> {
    let task = |step: &PatrolStep| {
        step.move_to
            .map(Task::Go)
            .or(step.face.map(Task::Face))
            .or(step.turn.map(Task::Turn))
            .or(step.wait.map(Task::Wait))
    };
    steps.iter().filter_map(task).collect()
}

/// Out through every stop and home again, with the steps at each stop on each visit.
fn there_and_back(guard: &Guard) -> Vec<Task> {
    let mut stops = vec![vec![Task::Go(guard.at)]];
    for task in tasks(&guard.patrol) {
        if matches!(task, Task::Go(_)) {
            stops.push(Vec::new());
        }
        stops.last_mut().unwrap().push(task);
    }
    let back = stops[..stops.len() - 1].iter().rev();
    stops[1..].iter().chain(back).flatten().copied().collect()
}

/// SplitMix64, seeded with the level's seed and then each byte of the guard's id.
fn by_lot(guard: &Guard, seed: u32) -> Option<Vec<Task>> {
    fn next(state: &mut u64) -> u64 {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        rounds.into_iter().fold(*state, |bits, (shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor))
    }
    let (random, mut at, mut patrol) = (guard.random_patrol.as_ref()?, guard.at, Vec::new());
    let mut state = guard.id.bytes().fold(seed.into(), |mut state, byte| next(&mut state) ^ u64::from(byte));
    let mut lot = || next(&mut state) as f64 / 2f64.powi(64);
    for _ in 0..32 {
        let others: Vec<_> = random.stops.iter().filter(|&&stop| stop != at).collect();
        at = *others[(lot() * others.len() as f64) as usize];
        patrol.extend([Task::Go(at), Task::Wait(random.wait[0] + lot() * (random.wait[1] - random.wait[0]))]);
    }
    Some(patrol)
}

impl<'a> Actor<'a> {
    pub fn new(def: &'a LevelDef, guard: &'a Guard) -> Self {
        let scripted = || if guard.back_and_forth { there_and_back(guard) } else { tasks(&guard.patrol) };
        let patrol = by_lot(guard, def.rules.patrol_seed).unwrap_or_else(scripted);
        let mut actor = Self {
            def,
            guard,
            at: guard.at,
            heading: guard.facing,
            is_up: true,
            meter: 0.0,
            todo: tasks(&guard.intro).into(),
            patrol,
        };
        actor.run(guard.phase);
        actor
    }

    pub fn hears(&self) -> bool {
        self.guard.hears.unwrap_or(!self.guard.invulnerable)
    }

    pub fn respond(&mut self, steps: &[PatrolStep]) {
        self.todo = tasks(steps).into();
    }

    pub fn change_patrol(&mut self, steps: &[PatrolStep]) {
        (self.todo, self.patrol) = (VecDeque::new(), tasks(steps));
    }

    pub fn investigate(&mut self, place: Point, look_time: f64) {
        let errand: Vec<_> = match way_round(self.def, self.at, place) {
            Some(way) => {
                let (there, back) =
                    (way[1..].iter().copied().map(Task::Walk), way.iter().rev().copied().map(Task::Walk));
                there.chain([Task::Wait(look_time)]).chain(back).collect()
            }
            None => vec![Task::Face(bearing(self.at, place)), Task::Wait(look_time)],
        };
        self.todo = errand.into_iter().chain([Task::Face(self.heading)]).chain(self.todo.drain(..)).collect();
    }

    pub fn run(&mut self, mut time: f64) {
        let (spin, mut time_at_lap) = (self.guard.turn_speed.unwrap(), f64::NAN);
        while time > 0.0 {
            if self.todo.is_empty() && std::mem::replace(&mut time_at_lap, time) != time {
                self.todo.extend(&self.patrol);
            }
            let Some(task) = self.todo.pop_front() else { return };
            let heading = self.heading;
            let short_way =
                |target: f64| 180.0 + 1e-6 - (180.0 + 1e-6 - (target - heading)).rem_euclid(360.0);
            let (needed, rest) = match task {
                Task::Go(to) => {
                    let way = way_round(self.def, self.at, to).filter(|_| self.guard.around_walls);
                    way.unwrap_or(vec![to])
                        .into_iter()
                        .rev()
                        .for_each(|stop| self.todo.push_front(Task::Walk(stop)));
                    continue;
                }
                Task::Walk(to) if distance(self.at, to) < 1e-9 => continue,
                Task::Walk(to) if short_way(bearing(self.at, to)).abs() > 1e-4 => {
                    [task, Task::Face(bearing(self.at, to))]
                        .into_iter()
                        .for_each(|it| self.todo.push_front(it));
                    continue;
                }
                Task::Face(target) => {
                    self.todo.push_front(Task::Turn(short_way(target)));
                    continue;
                }
                Task::Walk(to) => {
                    let needed = distance(self.at, to) / self.guard.speed;
                    self.at = if needed <= time {
                        to
                    } else {
                        toward(self.at, bearing(self.at, to), time * self.guard.speed)
                    };
                    (needed, task)
                }
                Task::Turn(turn) => {
                    let done = turn.clamp(-time * spin, time * spin);
                    self.heading += done;
                    (turn.abs() / spin, Task::Turn(turn - done))
                }
                Task::Wait(wait) => (wait, Task::Wait(wait - time)),
            };
            if needed > time {
                self.todo.push_front(rest);
            }
            time -= needed;
        }
    }
}
