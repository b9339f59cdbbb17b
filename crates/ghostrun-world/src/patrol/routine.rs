//! The shorter ways of writing a patrol, spelt out as plain steps.

use crate::format::{Guard, PatrolStep, Point, RandomPatrol};
use crate::geometry::Vec2;
use crate::terrain::CornerGraph;

/// A random patrol repeats after this many stops.
const RANDOM_STOPS: usize = 32;

/// The steps that `guard` repeats, with `back_and_forth` and `random_patrol` worked in.
pub(crate) fn patrol_of(guard: &Guard, seed: u32) -> Vec<PatrolStep> {
    let start = end_of(&guard.intro, guard.at);
    match &guard.random_patrol {
        Some(random) => drawn(random, start, Lots::new(seed, &guard.id)),
        None if guard.back_and_forth => there_and_back(&guard.patrol, start),
        None => guard.patrol.clone(),
    }
}

/// `guard` with each of his moves led around the obstacles, or else the ends of one that cannot be.
pub(crate) fn routed(guard: &Guard, ways: &CornerGraph) -> (Guard, Option<[Point; 2]>) {
    let (mut at, mut barred) = (guard.at, None);
    let mut route = |steps: &[PatrolStep]| {
        let mut led = Vec::with_capacity(steps.len());
        for step in steps {
            if let Some(to) = step.move_to {
                let turns = ways.turns_between(at.into(), to.into());
                barred = barred.or(turns.is_none().then_some([at, to]));
                let towards = |turn: Vec2| PatrolStep { move_to: Some(turn.into()), meta: None, ..*step };
                led.extend(turns.into_iter().flatten().map(towards));
                at = to;
            }
            led.push(step.clone());
        }
        led
    };
    let [mut intro, first_lap, patrol] =
        [&guard.intro, &guard.patrol, &guard.patrol].map(|steps| route(steps));
    if first_lap != patrol {
        intro.extend(first_lap);
    }
    (Guard { intro, patrol, ..guard.clone() }, barred)
}

fn end_of(steps: &[PatrolStep], start: Point) -> Point {
    steps.iter().rev().find_map(|step| step.move_to).unwrap_or(start)
}

/// Each stop keeps the steps that follow its `move`, and each stretch its speed.
fn there_and_back(patrol: &[PatrolStep], start: Point) -> Vec<PatrolStep> {
    let stops: Vec<_> =
        patrol.chunk_by(|_, next| next.move_to.is_none()).filter(|it| it[0].move_to.is_some()).collect();
    let mut steps = patrol.to_vec();
    for (index, stop) in stops.iter().enumerate().rev() {
        let before = index.checked_sub(1).map(|it| stops[it]);
        let to = before.map_or(start, |before| end_of(before, start));
        steps.push(PatrolStep { move_to: Some(to), ..stop[0].clone() });
        // A first stop that is where he starts is made once, by the next lap.
        if index == 1 && patrol[0].move_to == Some(start) {
            break;
        }
        steps.extend(before.iter().flat_map(|before| &before[1..]).cloned());
    }
    steps
}

fn drawn(
    RandomPatrol { stops, wait: [least, most], .. }: &RandomPatrol,
    start: Point,
    mut lots: Lots,
) -> Vec<PatrolStep> {
    let (mut at, mut steps) = (start, Vec::new());
    for _ in 0..RANDOM_STOPS {
        let others: Vec<_> = stops.iter().copied().filter(|&stop| stop != at).collect();
        at = others.get((lots.fraction() * others.len() as f64) as usize).copied().unwrap_or(at);
        steps.extend([PatrolStep::move_to(at), PatrolStep::wait(least + (most - least) * lots.fraction())]);
    }
    steps
}

/// SplitMix64. It is part of the level format, so it is written out here and not left to a library's choice.
struct Lots(u64);

impl Lots {
    /// Each guard draws his own, whoever else is in the level.
    fn new(seed: u32, id: &str) -> Self {
        id.bytes().fold(Self(seed.into()), |mut lots, byte| Self(lots.next() ^ u64::from(byte)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn fraction(&mut self) -> f64 {
        random_fraction(self.next())
    }
}

/// From 0 up to 1, given random `bits`.
#[inline]
pub fn random_fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}
