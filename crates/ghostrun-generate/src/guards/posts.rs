//! The guards that a level's structure suggests: at doorways, junctions and loot, along sight lines and round rooms.

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::rng::Rng;

use super::beat::{Beat, Halt, Role, SIGHT, degrees};
use super::cuts::Crossing;
use super::gates::lookout;
use super::survey::{ELBOW, RAYS, Survey, ray};

/// These are in paces.
const BETWEEN_SAMPLES: f64 = 4.5;
const SHORTEST_WALK: f64 = 7.0;
const LONGEST_HALF_WALK: f64 = 11.0;
/// He turns back this far short of a wall, and walks a round this far inside one.
const SHORT_OF_THE_WALL: f64 = 1.0;
const INSETS: [f64; 5] = [1.5, 1.0, 2.0, 2.75, 0.75];

/// A place that may suggest a guard.
#[derive(Clone, Copy)]
pub enum Site {
    Doorway(Segment),
    Loot(Vec2),
    Room(Rect),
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

pub fn sites(survey: &Survey<'_>) -> Vec<Site> {
    let (bounds, step) = (survey.world.bounds(), survey.paces(BETWEEN_SAMPLES).max(3.0 * survey.grid.side));
    let counts = (bounds.size() / step).round().max(Vec2::ONE);
    let lattice =
        (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| Vec2::new(x.into(), y.into())));
    let samples =
        lattice.map(|it| bounds.min + bounds.size() * (it + 0.5) / counts).filter(|&it| survey.is_open(it));
    let doorways = survey.doorways.iter().copied().map(Site::Doorway);
    let rooms = survey.rooms().into_iter().map(Site::Room);
    samples
        .map(Site::Open)
        .chain(doorways)
        .chain(rooms)
        .chain(survey.valuables().into_iter().map(Site::Loot))
        .collect()
}

/// Each leaves any one place alone for about `gap` seconds or more.
pub fn beats_at(survey: &Survey<'_>, site: Site, gap: f64, rng: &mut Rng) -> Vec<Beat> {
    let pause = |seconds: f64| (2.0 * seconds).round().max(1.0) / 2.0;
    let (dwell, gap) = (pause(rng.between(2.0, 4.5)), pause(gap * rng.between(1.0, 1.3)));
    let mut watch = |line: Segment, onward, role, site| {
        lookout(survey, Crossing { line, onward }, role, site, rng).map(|it| it.beat(dwell, gap))
    };
    let found = match site {
        Site::Doorway(line) => {
            let through = line.delta().perp().normalize_or_zero();
            // Straight across whatever it opens on to.
            let beyond = [through, -through].map(|way| {
                let depth = survey.run(line.at(0.5), way, SIGHT, 0.0);
                line.at(0.5) + way * survey.paces((depth - 1.5).max(depth / 2.0))
            });
            let mut beats = vec![
                watch(line, Some(through), Role::Sentry, "doorway"),
                walk(survey, line.at(0.5), through, gap),
            ];
            beats.extend(
                beyond
                    .into_iter()
                    .flat_map(|it| [junction(survey, it, gap), walk(survey, it, through.perp(), gap)]),
            );
            beats
        }
        Site::Loot(at) => {
            [Role::Sentry, Role::Camera].map(|role| watch(Segment::point(at), None, role, "loot")).into()
        }
        Site::Room(floor) => vec![round(survey, floor, gap)],
        Site::Open(at) => {
            let [right, up, left, down] =
                [0, 1, 2, 3].map(|it| survey.paces(survey.run(at, ray(it * RAYS / 4), 1.2 * SIGHT, 0.0)));
            let floor = Rect::spanning(at - Vec2::new(left, down), at + Vec2::new(right, up));
            let along = if floor.size().x > floor.size().y { Vec2::X } else { Vec2::Y };
            let role = if rng.bernoulli(0.5) { Role::Camera } else { Role::Sentry };
            vec![
                junction(survey, at, gap),
                walk(survey, at, along, gap),
                round(survey, floor, gap),
                sweep(survey, at, role, gap),
            ]
        }
    };
    let mut found = Vec::from_iter(found.into_iter().flatten());
    // So that they do not all move in step.
    found.iter_mut().for_each(|it| {
        let by = rng.index(it.halts.len());
        it.halts.rotate_left(by);
    });
    found
}

/// A sentry who looks down each of three or more ways in turn.
fn junction(survey: &Survey<'_>, at: Vec2, gap: f64) -> Option<Beat> {
    let runs = Vec::from_iter((0..RAYS).map(|it| survey.run(at, ray(it), SIGHT, 0.0)));
    let is_an_arm = |&it: &usize| {
        let beside = [RAYS - 2, 2].map(|turn| runs[(it + turn) % RAYS]);
        runs[it] >= 0.8 * SIGHT && beside.iter().all(|&run| run < 0.55 * SIGHT)
    };
    let arms = Vec::from_iter((0..RAYS).step_by(2).filter(is_an_arm));
    let halts = arms.iter().map(|&it| Halt { at, look: Some(degrees(ray(it))), wait: (gap / 2.0).max(2.0) });
    (arms.len() >= 3 && survey.is_open(at)).then(|| Beat::new(Role::Sentry, "junction", halts.collect()))
}

/// A patrol up and down a long clear line through `at`, who looks to the more open side at each end.
fn walk(survey: &Survey<'_>, at: Vec2, way: Vec2, gap: f64) -> Option<Beat> {
    let ends = [way, -way].map(|way| {
        let run = survey.run(at, way, LONGEST_HALF_WALK, ELBOW);
        at + way * survey.paces((run + ELBOW - SHORT_OF_THE_WALL).max(0.0))
    });
    let halts = ends.map(|at| {
        let side =
            [way.perp(), -way.perp()].into_iter().max_by_key(|&it| survey.run(at, it, SIGHT, 0.0).to_bits());
        Halt { at, look: side.map(degrees), wait: (gap / 2.0).max(1.5) }
    });
    let is_long = ends[0].distance(ends[1]) >= survey.paces(SHORTEST_WALK);
    (is_long && survey.is_open(at)).then(|| Beat::new(Role::Patrol, "sight line", halts.into()))
}

/// A patrol round `floor`, who looks across it from two corners.
fn round(survey: &Survey<'_>, floor: Rect, gap: f64) -> Option<Beat> {
    let is_walkable = |ring: &Rect| {
        ring.size().min_element() >= survey.paces(3.0)
            && survey.is_open(ring.min)
            && ring.sides().iter().all(|it| survey.is_clear(it.from, it.to, ELBOW))
    };
    let insets =
        INSETS.iter().map(|&it| survey.paces(it)).filter(|&it| 2.0 * it < floor.size().min_element());
    let ring = insets.map(|it| floor.grown(-it)).find(is_walkable)?;
    let halt = |(index, at): (usize, Vec2)| match index % 2 {
        0 => Halt { at, look: Some(degrees(ring.centre() - at)), wait: (gap / 2.0).max(1.5) },
        _ => Halt { at, look: None, wait: 0.0 },
    };
    Some(Beat::new(Role::Patrol, "room", ring.corners().into_iter().enumerate().map(halt).collect()))
}

/// One with his back to the nearest wall, who looks from side to side.
fn sweep(survey: &Survey<'_>, near: Vec2, role: Role, gap: f64) -> Option<Beat> {
    let off_the_wall = if role == Role::Camera { 0.25 } else { 0.6 };
    let ways =
        (0..4).map(|it| ray(it * RAYS / 4)).map(|way| (way, survey.run(near, way, SIGHT, off_the_wall)));
    let (back, run) = ways.min_by_key(|it| it.1.to_bits())?;
    let at = near + back * survey.paces(run);
    let halts = [-50.0, 50.0].map(|it| Halt { at, look: Some(degrees(-back) + it), wait: gap });
    let has_a_view =
        (1..4).all(|it| survey.run(at, (-back).rotate(ray(RAYS + 2 * it - 4)), SIGHT, 0.0) > 0.45 * SIGHT);
    (has_a_view && run < SIGHT).then(|| Beat::new(role, "room", halts.into()))
}
