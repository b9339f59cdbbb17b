//! Mazes of guarded rooms that are solvable by construction.
//!
//! The plan is made first. A pillar or a guard is then kept only if the plan stays valid with a margin.

use ghostrun_world::{
    Action, Bodies, Guard, Level, LevelDef, PatrolStep, Plan, PlanStep, Point, Shape, Turning, verify,
};

use crate::random::Rng;
use crate::transform::Transform;
use crate::{bearing, distance, toward};

const ROOM_SIZE: f64 = 14.0;
const DOOR_WIDTH: f64 = 2.6;
/// How far a guard can be moved in any direction and still miss the plan.
const MARGIN: f64 = 0.45;
const GUARDS_PER_ROOM: usize = 3;

/// A maze of `size` × `size` rooms, and a valid plan for it. With `bodies`, sentries watch some doorways, and the
/// plan takes them down.
pub fn level(seed: u64, size: usize, bodies: Option<Bodies>) -> (Level, Plan) {
    let mut rng = Rng::new(seed);
    let side = ROOM_SIZE * size as f64;
    let mut def = LevelDef::new([0.0, 0.0, side, side], [1.2, 1.2], [side - 1.2, side - 1.2]);
    def.player.speed = 3.0;
    def.player.radius = 0.3;
    def.rules.takedown_radius = if bodies.is_some() { 1.5 } else { 0.0 };
    def.rules.bodies = bodies.unwrap_or_default();
    let route = build_maze(&mut rng, size, &mut def);
    let mut builder = Builder { rng, def, steps: vec![PlanStep::new(0.0, [1.2, 1.2])] };
    for (room, exit) in route {
        builder.cross(room, exit);
    }
    for room in (0..size * size).map(|room| interior(room, size)) {
        builder.add_pillars(room);
    }
    for room in (0..size * size * GUARDS_PER_ROOM).map(|guard| interior(guard / GUARDS_PER_ROOM, size)) {
        builder.add_patrolling_guard(room);
    }
    let Builder { mut def, steps, .. } = builder;
    let plan = Plan::new(steps);
    def.rules.time_limit = Some(1.5 * plan.duration());
    (Level::new(def).unwrap(), plan)
}

/// The rectangle inside a room that keeps clear of its walls. Rooms are numbered row by row.
fn interior(room: usize, size: usize) -> [f64; 4] {
    let (x, y) = (ROOM_SIZE * (room % size) as f64, ROOM_SIZE * (room / size) as f64);
    [x + 1.2, y + 1.2, x + ROOM_SIZE - 1.2, y + ROOM_SIZE - 1.2]
}

/// Adds the walls of a maze that is made by randomised depth-first search, with a few extra doorways.
///
/// Returns the rooms on the route to the goal: the interior of each, and the points before and after its exit.
fn build_maze(rng: &mut Rng, size: usize, def: &mut LevelDef) -> Vec<([f64; 4], [Point; 2])> {
    let mut came_from = vec![None; size * size];
    came_from[0] = Some(0);
    let mut stack = vec![0];
    while let Some(&room) = stack.last() {
        let is_beside =
            |other: usize| (other % size).abs_diff(room % size) + (other / size).abs_diff(room / size) == 1;
        let unvisited: Vec<_> =
            (0..size * size).filter(|&other| is_beside(other) && came_from[other].is_none()).collect();
        if unvisited.is_empty() {
            stack.pop();
        } else {
            let next = rng.pick(&unvisited);
            came_from[next] = Some(room);
            stack.push(next);
        }
    }
    let mut entrances = vec![[def.goal.at; 2]; size * size];
    for (room, axis) in (0..size * size).flat_map(|room| [(room, 0), (room, 1)]) {
        let cell = [room % size, room / size];
        if cell[axis] + 1 == size {
            continue;
        }
        let next = room + [1, size][axis];
        let (line, low) = (ROOM_SIZE * (cell[axis] + 1) as f64, ROOM_SIZE * cell[1 - axis] as f64);
        let at =
            |across: f64, along: f64| if axis == 0 { [line + across, along] } else { [along, line + across] };
        let wall =
            |from: f64, to: f64| Shape::rect([at(-0.25, from), at(0.25, to)].concat().try_into().unwrap());
        let door = rng.between(low + 3.0, low + ROOM_SIZE - 3.0);
        if came_from[next] == Some(room) {
            entrances[next] = [at(-1.2, door), at(1.2, door)];
        } else if came_from[room] == Some(next) {
            entrances[room] = [at(1.2, door), at(-1.2, door)];
        } else if !rng.chance(0.1) {
            def.walls.push(wall(low, low + ROOM_SIZE));
            continue;
        }
        def.walls
            .extend([wall(low, door - DOOR_WIDTH / 2.0), wall(door + DOOR_WIDTH / 2.0, low + ROOM_SIZE)]);
    }
    let mut room = size * size - 1;
    let mut route = vec![(interior(room, size), [def.goal.at; 2])];
    while room != 0 {
        let exit = entrances[room];
        room = came_from[room].unwrap();
        route.insert(0, (interior(room, size), exit));
    }
    route
}

/// A level and its plan, which are built together.
struct Builder {
    rng: Rng,
    def: LevelDef,
    steps: Vec<PlanStep>,
}

impl Builder {
    /// Extends the plan to `to`, a little below the player's full speed.
    fn walk(&mut self, to: Point, action: Option<Action>) {
        let last = self.steps.last().unwrap();
        let mut step = PlanStep::new(last.t + distance(last.at, to) / (0.85 * self.def.player.speed), to);
        step.action = action;
        self.steps.push(step);
    }

    /// Extends the plan with up to two stops in `room`, and a wait at each.
    fn wander(&mut self, room: [f64; 4]) {
        for _ in 0..self.rng.u8(..3) {
            let stop = self.rng.point(room);
            self.walk(stop, None);
            let wait = self.rng.between(0.0, 6.0);
            self.steps.push(PlanStep::new(self.steps.last().unwrap().t + wait, stop));
        }
    }

    /// Extends the plan through `room` and out of its `exit`, perhaps with a take-down.
    fn cross(&mut self, room: [f64; 4], exit: [Point; 2]) {
        self.wander(room);
        if self.def.rules.takedown_radius > 0.0 && self.rng.chance(0.7) {
            (0..30).any(|_| self.try_sentry(room, exit[0]));
        }
        self.wander(room);
        self.walk(exit[0], None);
        self.walk(exit[1], None);
    }

    /// Tries to add a sentry who watches `door`, and the steps that take the sentry down. Returns whether it did.
    fn try_sentry(&mut self, room: [f64; 4], door: Point) -> bool {
        let post = toward(door, self.rng.between(0.0, 360.0), self.rng.between(3.5, 5.5));
        let back = toward(post, bearing(door, post), 0.9);
        if !(room[0]..room[2]).contains(&back[0]) || !(room[1]..room[3]).contains(&back[1]) {
            return false;
        }
        let mut sentry =
            Guard::new(format!("s{}", self.def.guards.len()), post, 80.0, distance(post, door) + 4.0);
        sentry.facing = bearing(post, door);
        self.walk(back, Some(Action::Takedown(sentry.id.clone())));
        if !self.misses_the_plan(&sentry) {
            self.steps.pop();
            return false;
        }
        self.def.guards.push(sentry);
        let [x, y] = self.rng.point(room);
        if self.def.rules.bodies == Bodies::HidingSpots {
            self.def.hiding_spots.push(Shape::rect([x - 0.7, y - 0.7, x + 0.7, y + 0.7]));
        }
        if self.def.rules.bodies != Bodies::Vanish {
            self.walk([x, y], Some(Action::Drop));
        }
        true
    }

    /// Adds up to six pillars to `room`, clear of the plan.
    fn add_pillars(&mut self, room: [f64; 4]) {
        for _ in 0..6 {
            let mut trial = self.bare_level();
            trial.walls =
                vec![self.rng.shape([room[0] + 1.5, room[1] + 1.5, room[2] - 3.0, room[3] - 3.0], 1.3)];
            trial.player.radius += MARGIN + 0.4;
            let pillar = trial.walls[0].clone();
            if self.is_valid(trial, None) {
                self.def.walls.push(pillar);
            }
        }
    }

    /// Adds to `room` the first random guard who misses the plan, if one is found.
    fn add_patrolling_guard(&mut self, room: [f64; 4]) {
        for _ in 0..300 {
            let rng = &mut self.rng;
            let (at, fov, range) = (rng.point(room), rng.between(55.0, 100.0), rng.between(6.0, 10.0));
            let mut guard = Guard::new(format!("g{}", self.def.guards.len()), at, fov, range);
            guard.facing = rng.between(0.0, 360.0);
            guard.speed = rng.between(1.0, 2.2);
            guard.turn_speed = Some(rng.between(40.0, 140.0));
            guard.turning = rng.pick(&[Turning::InPlace, Turning::WhileWalking]);
            let (sweep, pause) = (rng.between(80.0, 170.0), PatrolStep::wait(rng.between(0.1, 3.0)));
            let [first, second, home] = [rng.point(room), rng.point(room), at].map(PatrolStep::move_to);
            guard.patrol = match rng.u8(..5) {
                0 => vec![PatrolStep::turn(360.0)],
                1 => vec![PatrolStep::turn(sweep), pause.clone(), PatrolStep::turn(-sweep), pause],
                _ => vec![first, pause, second, home],
            };
            guard.invulnerable = guard.patrol[0].turn.is_some();
            if self.misses_the_plan(&guard) {
                return self.def.guards.push(guard);
            }
        }
    }

    /// Whether `guard` misses the player and the bodies, even when moved by `MARGIN`.
    fn misses_the_plan(&self, guard: &Guard) -> bool {
        (0..8).all(|eighth| {
            let mut trial = self.bare_level();
            let is_near = |wall: &&Shape| {
                crate::transform::corners(wall)
                    .iter()
                    .any(|&corner| distance(corner, guard.at) < 1.5 * ROOM_SIZE)
            };
            trial.walls = self.def.walls.iter().filter(is_near).cloned().collect();
            trial.guards = vec![guard.clone()];
            Transform { shift: toward([0.0, 0.0], 45.0 * f64::from(eighth), MARGIN), ..Transform::NONE }
                .guard(&mut trial.guards[0]);
            self.is_valid(trial, Some(&guard.id))
        })
    }

    /// A copy of the level with no walls and no guards, whose goal is where the plan ends so far.
    fn bare_level(&self) -> LevelDef {
        let mut bare = LevelDef::new(self.def.bounds, self.def.player.start, self.steps.last().unwrap().at);
        bare.player = self.def.player.clone();
        bare.rules = self.def.rules.clone();
        bare.hiding_spots = self.def.hiding_spots.clone();
        bare
    }

    /// Whether the plan so far is valid in `def`, which has at most the guard `id`. The other sentries are added
    /// without sight, so that the plan can still take them down.
    fn is_valid(&self, mut def: LevelDef, id: Option<&str>) -> bool {
        let mut steps = self.steps.clone();
        for sentry in
            self.def.guards.iter().filter(|other| other.id.starts_with('s') && Some(other.id.as_str()) != id)
        {
            def.guards.push(Guard::new(sentry.id.clone(), sentry.at, 0.0, 0.0));
        }
        if def.rules.bodies != Bodies::Vanish
            && matches!(steps.last().unwrap().action, Some(Action::Takedown(_)))
        {
            def.rules.bodies = Bodies::Anywhere;
            def.hiding_spots = vec![Shape::rect(def.bounds)];
            steps.push(steps.last().unwrap().clone().doing(Action::Drop));
        }
        Level::new(def).is_ok_and(|level| verify(&level, &Plan::new(steps)).is_ok())
    }
}
