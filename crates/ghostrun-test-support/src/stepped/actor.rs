//! A guard of the stepped model, who works through a queue of tasks. The guard turns in place, at a finite speed.

use std::collections::VecDeque;

use ghostrun_world::{Guard, LevelDef, PatrolStep, Point};

use super::shapes::shortest_path;
use crate::{bearing, distance, toward};

/// One thing that a guard does. Angles are in degrees, and waits in seconds.
#[derive(Clone, Copy)]
enum Task {
    /// Walks to a point, around the obstacles if the guard has `around_walls`.
    Go(Point),
    /// Turns towards a point, then walks straight to it.
    Walk(Point),
    Face(f64),
    Turn(f64),
    Wait(f64),
}

/// The changing state of one guard.
#[derive(Clone)]
pub struct Actor<'a> {
    def: &'a LevelDef,
    pub guard: &'a Guard,
    pub at: Point,
    pub heading: f64,
    /// False once the guard is taken down, switched off or in a fight.
    pub is_active: bool,
    /// The detection meter. The guard notices the player when it reaches 1.
    pub meter: f64,
    /// The tasks that remain. When the queue is empty, it is refilled from `patrol`.
    queue: VecDeque<Task>,
    patrol: Vec<Task>,
}

/// The tasks for the steps of a level file.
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

/// A back-and-forth patrol: out through every stop and home again, with a stop's other steps done on each visit.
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

/// The guard's random patrol, or `None` if the guard has none.
///
/// The draws come from SplitMix64, seeded with the level's seed and then with each byte of the guard's id.
fn random_patrol(guard: &Guard, seed: u32) -> Option<Vec<Task>> {
    fn next(state: &mut u64) -> u64 {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        rounds.into_iter().fold(*state, |bits, (shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor))
    }
    let (random, mut at, mut patrol) = (guard.random_patrol.as_ref()?, guard.at, Vec::new());
    let mut state = guard.id.bytes().fold(seed.into(), |mut state, byte| next(&mut state) ^ u64::from(byte));
    let mut draw = || next(&mut state) as f64 / 2f64.powi(64);
    for _ in 0..32 {
        let others: Vec<_> = random.stops.iter().filter(|&&stop| stop != at).collect();
        at = *others[(draw() * others.len() as f64) as usize];
        patrol
            .extend([Task::Go(at), Task::Wait(random.wait[0] + draw() * (random.wait[1] - random.wait[0]))]);
    }
    Some(patrol)
}

impl<'a> Actor<'a> {
    /// The guard at time 0, which is `phase` seconds into the routine.
    pub fn new(def: &'a LevelDef, guard: &'a Guard) -> Self {
        let scripted = || if guard.back_and_forth { there_and_back(guard) } else { tasks(&guard.patrol) };
        let patrol = random_patrol(guard, def.rules.patrol_seed).unwrap_or_else(scripted);
        let mut actor = Self {
            def,
            guard,
            at: guard.at,
            heading: guard.facing,
            is_active: true,
            meter: 0.0,
            queue: tasks(&guard.intro).into(),
            patrol,
        };
        actor.run(guard.phase);
        actor
    }

    /// Whether the guard reacts to noises.
    pub fn hears(&self) -> bool {
        self.guard.hears.unwrap_or(!self.guard.invulnerable)
    }

    /// Replaces the remaining tasks with the response to a distraction. The patrol follows it.
    pub fn respond(&mut self, steps: &[PatrolStep]) {
        self.queue = tasks(steps).into();
    }

    /// Starts another patrol at once, as a trigger demands.
    pub fn change_patrol(&mut self, steps: &[PatrolStep]) {
        (self.queue, self.patrol) = (VecDeque::new(), tasks(steps));
    }

    /// Sends the guard to a noise and back. A guard who cannot reach `place` only turns to look at it.
    pub fn investigate(&mut self, place: Point, look_time: f64) {
        let detour: Vec<_> = match shortest_path(self.def, self.at, place) {
            Some(path) => {
                let (there, back) =
                    (path[1..].iter().copied().map(Task::Walk), path.iter().rev().copied().map(Task::Walk));
                there.chain([Task::Wait(look_time)]).chain(back).collect()
            }
            None => vec![Task::Face(bearing(self.at, place)), Task::Wait(look_time)],
        };
        self.queue =
            detour.into_iter().chain([Task::Face(self.heading)]).chain(self.queue.drain(..)).collect();
    }

    /// Advances the guard by `time` seconds.
    pub fn run(&mut self, mut time: f64) {
        let (turn_speed, mut time_at_lap) = (self.guard.turn_speed.unwrap(), f64::NAN);
        while time > 0.0 {
            if self.queue.is_empty() && std::mem::replace(&mut time_at_lap, time) != time {
                self.queue.extend(&self.patrol);
            }
            let Some(task) = self.queue.pop_front() else { return };
            let heading = self.heading;
            let shortest_turn =
                |target: f64| 180.0 + 1e-6 - (180.0 + 1e-6 - (target - heading)).rem_euclid(360.0);
            let (needed, rest) = match task {
                Task::Go(to) => {
                    let path = shortest_path(self.def, self.at, to).filter(|_| self.guard.around_walls);
                    path.unwrap_or(vec![to])
                        .into_iter()
                        .rev()
                        .for_each(|stop| self.queue.push_front(Task::Walk(stop)));
                    continue;
                }
                Task::Walk(to) if distance(self.at, to) < 1e-9 => continue,
                Task::Walk(to) if shortest_turn(bearing(self.at, to)).abs() > 1e-4 => {
                    [task, Task::Face(bearing(self.at, to))]
                        .into_iter()
                        .for_each(|next| self.queue.push_front(next));
                    continue;
                }
                Task::Face(target) => {
                    self.queue.push_front(Task::Turn(shortest_turn(target)));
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
                    let done = turn.clamp(-time * turn_speed, time * turn_speed);
                    self.heading += done;
                    (turn.abs() / turn_speed, Task::Turn(turn - done))
                }
                Task::Wait(wait) => (wait, Task::Wait(wait - time)),
            };
            if needed > time {
                self.queue.push_front(rest);
            }
            time -= needed;
        }
    }
}
