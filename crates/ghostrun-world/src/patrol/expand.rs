//! Expands the shorthands of a patrol (`back_and_forth`, `random_patrol` and `around_walls`) into plain steps.

use crate::format::{Guard, PatrolStep, Point, RandomPatrol};
use crate::geometry::Vec2;
use crate::terrain::CornerGraph;

/// A random patrol repeats after this many stops.
const RANDOM_STOPS: usize = 32;

/// The steps that `guard` repeats, with `back_and_forth` and `random_patrol` expanded.
pub(crate) fn patrol_of(guard: &Guard, seed: u32) -> Vec<PatrolStep> {
    let start = end_of(&guard.intro, guard.at);
    match &guard.random_patrol {
        Some(random) => random_steps(random, start, SplitMix64::new(seed, &guard.id)),
        None if guard.back_and_forth => there_and_back(&guard.patrol, start),
        None => guard.patrol.clone(),
    }
}

/// A copy of `guard` in which each move follows the shortest path around the obstacles. The second value holds the
/// ends of the first move that has no such path, and that move is left straight.
pub(crate) fn routed(guard: &Guard, graph: &CornerGraph) -> (Guard, Option<[Point; 2]>) {
    let (mut at, mut blocked_move) = (guard.at, None);
    let mut route = |steps: &[PatrolStep]| {
        let mut routed_steps = Vec::with_capacity(steps.len());
        for step in steps {
            if let Some(to) = step.move_to {
                let turns = graph.turns_between(at.into(), to.into());
                blocked_move = blocked_move.or(turns.is_none().then_some([at, to]));
                let towards = |turn: Vec2| PatrolStep { move_to: Some(turn.into()), meta: None, ..*step };
                routed_steps.extend(turns.into_iter().flatten().map(towards));
                at = to;
            }
            routed_steps.push(step.clone());
        }
        routed_steps
    };
    // The first lap starts where the intro ends, so its paths can differ from those of later laps.
    let [mut intro, first_lap, patrol] =
        [&guard.intro, &guard.patrol, &guard.patrol].map(|steps| route(steps));
    if first_lap != patrol {
        intro.extend(first_lap);
    }
    (Guard { intro, patrol, ..guard.clone() }, blocked_move)
}

/// Where a guard who starts at `start` is after `steps`.
fn end_of(steps: &[PatrolStep], start: Point) -> Point {
    steps.iter().rev().find_map(|step| step.move_to).unwrap_or(start)
}

/// `patrol`, followed by the same stops in reverse. Each stop keeps the steps that follow its `move`, and each walk
/// keeps its speed.
fn there_and_back(patrol: &[PatrolStep], start: Point) -> Vec<PatrolStep> {
    let stops: Vec<_> =
        patrol.chunk_by(|_, next| next.move_to.is_none()).filter(|it| it[0].move_to.is_some()).collect();
    let mut steps = patrol.to_vec();
    for (index, stop) in stops.iter().enumerate().rev() {
        let before = index.checked_sub(1).map(|it| stops[it]);
        let to = before.map_or(start, |before| end_of(before, start));
        steps.push(PatrolStep { move_to: Some(to), ..stop[0].clone() });
        // If the first stop is where the guard starts, the next lap makes that stop, so it is not made twice.
        if index == 1 && patrol[0].move_to == Some(start) {
            break;
        }
        steps.extend(before.iter().flat_map(|before| &before[1..]).cloned());
    }
    steps
}

/// The steps of a random patrol: a move to another stop and a wait, repeated [`RANDOM_STOPS`] times.
fn random_steps(
    RandomPatrol { stops, wait: [min_wait, max_wait], .. }: &RandomPatrol,
    start: Point,
    mut rng: SplitMix64,
) -> Vec<PatrolStep> {
    let (mut at, mut steps) = (start, Vec::new());
    for _ in 0..RANDOM_STOPS {
        let others: Vec<_> = stops.iter().copied().filter(|&stop| stop != at).collect();
        at = others.get((rng.fraction() * others.len() as f64) as usize).copied().unwrap_or(at);
        steps.extend([
            PatrolStep::move_to(at),
            PatrolStep::wait(min_wait + (max_wait - min_wait) * rng.fraction()),
        ]);
    }
    steps
}

/// The SplitMix64 random number generator (Steele, Lea and Flood, 2014, "Fast Splittable Pseudorandom Number
/// Generators"). Its output is part of the level format, so it is written out here and not taken from a library.
struct SplitMix64(u64);

impl SplitMix64 {
    /// The generator for the guard `id`. Each guard has his own, so adding a guard does not change another's
    /// patrol.
    fn new(seed: u32, id: &str) -> Self {
        id.bytes().fold(Self(seed.into()), |mut rng, byte| Self(rng.next() ^ u64::from(byte)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn fraction(&mut self) -> f64 {
        crate::rng::fraction_from_bits(self.next())
    }
}
