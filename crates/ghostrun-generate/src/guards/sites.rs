//! The guards that a level's structure suggests: at doorways, junctions and loot, along sight lines and around rooms.

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::rng::Rng;

use super::chokepoints::Crossing;
use super::crossing_guards::place_sweeper;
use super::routine::{Role, Routine, SIGHT_RANGE, Stop, degrees};
use super::structure::{GUARD_CLEARANCE, RAYS, Structure, ray};

/// The spacing of the lattice of open sites. This and the other lengths here are in paces.
const SAMPLE_SPACING: f64 = 4.5;
/// The shortest sight line that is patrolled.
const MIN_PATROL_LENGTH: f64 = 7.0;
/// The furthest that a patrol goes along a sight line to each side of its site.
const MAX_PATROL_HALF_LENGTH: f64 = 11.0;
/// A patrol turns back this far from a wall.
const TURN_BACK_DISTANCE: f64 = 1.0;
/// How far inside a room's walls a patrol may walk around it, in order of preference.
const INSETS: [f64; 5] = [1.5, 1.0, 2.0, 2.75, 0.75];

/// A place that may suggest a guard.
#[derive(Clone, Copy)]
pub enum Site {
    Doorway(Segment),
    Loot(Vec2),
    Room(Rect),
    /// A point of open floor.
    Open(Vec2),
}

impl Site {
    pub fn at(self) -> Vec2 {
        match self {
            Self::Doorway(line) => line.at(0.5),
            Self::Room(floor) => floor.centre(),
            Self::Loot(at) | Self::Open(at) => at,
        }
    }
}

/// All the sites of a level.
pub fn sites(structure: &Structure<'_>) -> Vec<Site> {
    let bounds = structure.world.bounds();
    let step = structure.paces(SAMPLE_SPACING).max(3.0 * structure.grid.side);
    let counts = (bounds.size() / step).round().max(Vec2::ONE);
    let lattice =
        (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| Vec2::new(x.into(), y.into())));
    let samples = lattice
        .map(|cell| bounds.min + bounds.size() * (cell + 0.5) / counts)
        .filter(|&at| structure.is_open(at));
    let doorways = structure.doorways.iter().copied().map(Site::Doorway);
    let rooms = structure.rooms().into_iter().map(Site::Room);
    samples
        .map(Site::Open)
        .chain(doorways)
        .chain(rooms)
        .chain(structure.valuables().into_iter().map(Site::Loot))
        .collect()
}

/// The routines that suit a site. Each leaves any one point unwatched for about `away_time` seconds or more.
pub fn routines_at(structure: &Structure<'_>, site: Site, away_time: f64, rng: &mut Rng) -> Vec<Routine> {
    let pause = |seconds: f64| (2.0 * seconds).round().max(1.0) / 2.0;
    let look_time = pause(rng.between(2.0, 4.5));
    let away_time = pause(away_time * rng.between(1.0, 1.3));
    let mut watch = |line: Segment, onward, role, site| {
        place_sweeper(structure, Crossing { line, onward }, role, site, rng)
            .map(|sweeper| sweeper.routine(look_time, away_time))
    };
    let found = match site {
        Site::Doorway(line) => {
            let through = line.delta().perp().normalize_or_zero();
            // On each side of the doorway, a point most of the way across the space that it opens on to.
            let beyond = [through, -through].map(|heading| {
                let depth = structure.free_distance(line.at(0.5), heading, SIGHT_RANGE, 0.0);
                line.at(0.5) + heading * structure.paces((depth - 1.5).max(depth / 2.0))
            });
            let mut routines = vec![
                watch(line, Some(through), Role::Sentry, "doorway"),
                line_patrol(structure, line.at(0.5), through, away_time),
            ];
            routines.extend(beyond.into_iter().flat_map(|at| {
                [
                    junction_sentry(structure, at, away_time),
                    line_patrol(structure, at, through.perp(), away_time),
                ]
            }));
            routines
        }
        Site::Loot(at) => {
            [Role::Sentry, Role::Camera].map(|role| watch(Segment::point(at), None, role, "loot")).into()
        }
        Site::Room(floor) => vec![room_patrol(structure, floor, away_time)],
        Site::Open(at) => {
            let [right, up, left, down] = [0, 1, 2, 3].map(|quarter| {
                structure.paces(structure.free_distance(at, ray(quarter * RAYS / 4), 1.2 * SIGHT_RANGE, 0.0))
            });
            let floor = Rect::spanning(at - Vec2::new(left, down), at + Vec2::new(right, up));
            let along = if floor.size().x > floor.size().y { Vec2::X } else { Vec2::Y };
            let role = if rng.bernoulli(0.5) { Role::Camera } else { Role::Sentry };
            vec![
                junction_sentry(structure, at, away_time),
                line_patrol(structure, at, along, away_time),
                room_patrol(structure, floor, away_time),
                wall_sweeper(structure, at, role, away_time),
            ]
        }
    };
    let mut found = Vec::from_iter(found.into_iter().flatten());
    // Start each routine at a random stop, so that the guards do not all move together.
    found.iter_mut().for_each(|routine| {
        let by = rng.index(routine.stops.len());
        routine.stops.rotate_left(by);
    });
    found
}

/// A sentry who looks down each of three or more corridors in turn.
fn junction_sentry(structure: &Structure<'_>, at: Vec2, away_time: f64) -> Option<Routine> {
    let free_distances =
        Vec::from_iter((0..RAYS).map(|index| structure.free_distance(at, ray(index), SIGHT_RANGE, 0.0)));
    let is_an_arm = |&index: &usize| {
        let beside = [RAYS - 2, 2].map(|turn| free_distances[(index + turn) % RAYS]);
        free_distances[index] >= 0.8 * SIGHT_RANGE
            && beside.iter().all(|&free_distance| free_distance < 0.55 * SIGHT_RANGE)
    };
    let arms = Vec::from_iter((0..RAYS).step_by(2).filter(is_an_arm));
    let stops = arms.iter().map(|&index| Stop {
        at,
        look: Some(degrees(ray(index))),
        wait: (away_time / 2.0).max(2.0),
    });
    (arms.len() >= 3 && structure.is_open(at))
        .then(|| Routine::new(Role::Sentry, "junction", stops.collect()))
}

/// A patrol up and down a long clear line through `at`. At each end he looks to the more open side.
fn line_patrol(structure: &Structure<'_>, at: Vec2, heading: Vec2, away_time: f64) -> Option<Routine> {
    let ends = [heading, -heading].map(|heading| {
        let free_distance = structure.free_distance(at, heading, MAX_PATROL_HALF_LENGTH, GUARD_CLEARANCE);
        at + heading * structure.paces((free_distance + GUARD_CLEARANCE - TURN_BACK_DISTANCE).max(0.0))
    });
    let stops = ends.map(|at| {
        let side = [heading.perp(), -heading.perp()]
            .into_iter()
            .max_by_key(|&side| structure.free_distance(at, side, SIGHT_RANGE, 0.0).to_bits());
        Stop { at, look: side.map(degrees), wait: (away_time / 2.0).max(1.5) }
    });
    let is_long = ends[0].distance(ends[1]) >= structure.paces(MIN_PATROL_LENGTH);
    (is_long && structure.is_open(at)).then(|| Routine::new(Role::Patrol, "sight line", stops.into()))
}

/// A patrol around the inside of `floor`. He looks across it from two corners.
fn room_patrol(structure: &Structure<'_>, floor: Rect, away_time: f64) -> Option<Routine> {
    let is_walkable = |ring: &Rect| {
        ring.size().min_element() >= structure.paces(3.0)
            && structure.is_open(ring.min)
            && ring.sides().iter().all(|side| structure.is_clear(side.from, side.to, GUARD_CLEARANCE))
    };
    let insets = INSETS
        .iter()
        .map(|&inset| structure.paces(inset))
        .filter(|&inset| 2.0 * inset < floor.size().min_element());
    let ring = insets.map(|inset| floor.grown(-inset)).find(is_walkable)?;
    let stop = |(index, at): (usize, Vec2)| match index % 2 {
        0 => Stop { at, look: Some(degrees(ring.centre() - at)), wait: (away_time / 2.0).max(1.5) },
        _ => Stop { at, look: None, wait: 0.0 },
    };
    Some(Routine::new(Role::Patrol, "room", ring.corners().into_iter().enumerate().map(stop).collect()))
}

/// A guard with his back to the nearest wall, who looks from side to side.
fn wall_sweeper(structure: &Structure<'_>, near: Vec2, role: Role, away_time: f64) -> Option<Routine> {
    let off_the_wall = if role == Role::Camera { 0.25 } else { 0.6 };
    let headings = (0..4)
        .map(|quarter| ray(quarter * RAYS / 4))
        .map(|heading| (heading, structure.free_distance(near, heading, SIGHT_RANGE, off_the_wall)));
    let (back, free_distance) = headings.min_by_key(|(_, free_distance)| free_distance.to_bits())?;
    let at = near + back * structure.paces(free_distance);
    let stops = [-50.0, 50.0].map(|turn| Stop { at, look: Some(degrees(-back) + turn), wait: away_time });
    let has_a_view = (1..4).all(|step| {
        structure.free_distance(at, (-back).rotate(ray(RAYS + 2 * step - 4)), SIGHT_RANGE, 0.0)
            > 0.45 * SIGHT_RANGE
    });
    (has_a_view && free_distance < SIGHT_RANGE).then(|| Routine::new(role, "room", stops.into()))
}
