//! Mazes of guarded rooms that are solvable by construction: the plan comes first, and a guard is kept only
//! if he misses it with room to spare.

use ghostrun_world::{
    Action, Bodies, Guard, Level, LevelDef, PatrolStep, Plan, PlanStep, Point, Shape, Turning, verify,
};

use super::random::Rng;
use super::transform::Transform;
use super::{bearing, distance, toward};

const ROOM: f64 = 14.0;
const DOOR: f64 = 2.6;
const SPARE: f64 = 0.45;
const GUARDS_PER_ROOM: usize = 3;

/// A maze of `size` × `size` rooms. With `bodies`, sentries watch some doors and must be taken down.
pub fn level(seed: u64, size: usize, bodies: Option<Bodies>) -> (Level, Plan) {
    let mut rng = Rng::new(seed);
    let side = ROOM * size as f64;
    let mut def = LevelDef::new([0.0, 0.0, side, side], [1.2, 1.2], [side - 1.2, side - 1.2]);
    def.player.speed = 3.0;
    def.player.radius = 0.3;
    def.rules.takedown_radius = if bodies.is_some() { 1.5 } else { 0.0 };
    def.rules.bodies = bodies.unwrap_or_default();
    let way = dig(&mut rng, size, &mut def);
    let mut builder = Builder { rng, def, steps: vec![PlanStep::new(0.0, [1.2, 1.2])] };
    for (room, exit) in way {
        builder.cross(room, exit);
    }
    for room in (0..size * size).map(|room| interior(room, size)) {
        builder.furnish(room);
    }
    for room in (0..size * size * GUARDS_PER_ROOM).map(|guard| interior(guard / GUARDS_PER_ROOM, size)) {
        builder.post_guard(room);
    }
    let Builder { mut def, steps, .. } = builder;
    let plan = Plan::new(steps);
    def.rules.time_limit = Some(1.5 * plan.duration());
    (Level::new(def).unwrap(), plan)
}

fn interior(room: usize, size: usize) -> [f64; 4] {
    let (x, y) = (ROOM * (room % size) as f64, ROOM * (room / size) as f64);
    [x + 1.2, y + 1.2, x + ROOM - 1.2, y + ROOM - 1.2]
}

/// Builds the walls, and returns the rooms on the way to the goal, each with the points before and after its exit.
fn dig(rng: &mut Rng, size: usize, def: &mut LevelDef) -> Vec<([f64; 4], [Point; 2])> {
    let mut came_from = vec![None; size * size];
    came_from[0] = Some(0);
    let mut trail = vec![0];
    while let Some(&room) = trail.last() {
        let is_beside =
            |other: usize| (other % size).abs_diff(room % size) + (other / size).abs_diff(room / size) == 1;
        let fresh: Vec<_> =
            (0..size * size).filter(|&other| is_beside(other) && came_from[other].is_none()).collect();
        if fresh.is_empty() {
            trail.pop();
        } else {
            let next = rng.pick(&fresh);
            came_from[next] = Some(room);
            trail.push(next);
        }
    }
    let mut entrances = vec![[def.goal.at; 2]; size * size];
    for (room, axis) in (0..size * size).flat_map(|room| [(room, 0), (room, 1)]) {
        let cell = [room % size, room / size];
        if cell[axis] + 1 == size {
            continue;
        }
        let next = room + [1, size][axis];
        let (line, low) = (ROOM * (cell[axis] + 1) as f64, ROOM * cell[1 - axis] as f64);
        let at =
            |across: f64, along: f64| if axis == 0 { [line + across, along] } else { [along, line + across] };
        let wall =
            |from: f64, to: f64| Shape::rect([at(-0.25, from), at(0.25, to)].concat().try_into().unwrap());
        let door = rng.between(low + 3.0, low + ROOM - 3.0);
        if came_from[next] == Some(room) {
            entrances[next] = [at(-1.2, door), at(1.2, door)];
        } else if came_from[room] == Some(next) {
            entrances[room] = [at(1.2, door), at(-1.2, door)];
        } else if !rng.chance(0.1) {
            def.walls.push(wall(low, low + ROOM));
            continue;
        }
        def.walls.extend([wall(low, door - DOOR / 2.0), wall(door + DOOR / 2.0, low + ROOM)]);
    }
    let mut room = size * size - 1;
    let mut way = vec![(interior(room, size), [def.goal.at; 2])];
    while room != 0 {
        let exit = entrances[room];
        room = came_from[room].unwrap();
        way.insert(0, (interior(room, size), exit));
    }
    way
}

struct Builder {
    rng: Rng,
    def: LevelDef,
    steps: Vec<PlanStep>,
}

impl Builder {
    fn walk(&mut self, to: Point, action: Option<Action>) {
        let last = self.steps.last().unwrap();
        let mut step = PlanStep::new(last.t + distance(last.at, to) / (0.85 * self.def.player.speed), to);
        step.action = action;
        self.steps.push(step);
    }

    fn wander(&mut self, room: [f64; 4]) {
        for _ in 0..self.rng.u8(..3) {
            let stop = self.rng.point(room);
            self.walk(stop, None);
            let wait = self.rng.between(0.0, 6.0);
            self.steps.push(PlanStep::new(self.steps.last().unwrap().t + wait, stop));
        }
    }

    fn cross(&mut self, room: [f64; 4], exit: [Point; 2]) {
        self.wander(room);
        if self.def.rules.takedown_radius > 0.0 && self.rng.chance(0.7) {
            (0..30).any(|_| self.try_sentry(room, exit[0]));
        }
        self.wander(room);
        self.walk(exit[0], None);
        self.walk(exit[1], None);
    }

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

    fn furnish(&mut self, room: [f64; 4]) {
        for _ in 0..6 {
            let mut alone = self.bare_level();
            alone.walls =
                vec![self.rng.shape([room[0] + 1.5, room[1] + 1.5, room[2] - 3.0, room[3] - 3.0], 1.3)];
            alone.player.radius += SPARE + 0.4;
            let pillar = alone.walls[0].clone();
            if self.is_valid(alone, None) {
                self.def.walls.push(pillar);
            }
        }
    }

    fn post_guard(&mut self, room: [f64; 4]) {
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

    /// Whether `guard` misses the player and the bodies, even when moved by `SPARE`.
    fn misses_the_plan(&self, guard: &Guard) -> bool {
        (0..8).all(|eighth| {
            let mut alone = self.bare_level();
            let is_near = |wall: &&Shape| {
                super::transform::corners(wall).iter().any(|&it| distance(it, guard.at) < 1.5 * ROOM)
            };
            alone.walls = self.def.walls.iter().filter(is_near).cloned().collect();
            alone.guards = vec![guard.clone()];
            Transform { shift: toward([0.0, 0.0], 45.0 * f64::from(eighth), SPARE), ..Transform::NONE }
                .guard(&mut alone.guards[0]);
            self.is_valid(alone, Some(&guard.id))
        })
    }

    fn bare_level(&self) -> LevelDef {
        let mut bare = LevelDef::new(self.def.bounds, self.def.player.start, self.steps.last().unwrap().at);
        bare.player = self.def.player.clone();
        bare.rules = self.def.rules.clone();
        bare.hiding_spots = self.def.hiding_spots.clone();
        bare
    }

    /// Whether the plan so far works in `def`, whose only guard is `id`. Blind stand-ins give it its bodies.
    fn is_valid(&self, mut def: LevelDef, id: Option<&str>) -> bool {
        let mut steps = self.steps.clone();
        for sentry in self.def.guards.iter().filter(|it| it.id.starts_with('s') && Some(it.id.as_str()) != id)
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
