//! Many different routes, standing in for many players.

mod groups;

use ghostrun_solve::{Approach, Options, Sampling, Solver};
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan, Shape, verify};

use crate::ground::Grid;
use crate::inquiry::Inquiry;
use crate::pace::fastest_in;
pub use groups::groups;

const WANTED: usize = 40;
const SAMPLES: u32 = 3_000;
/// At 1, nearly every route would go for the first guard in the list. So that is kept for after a failure.
const TAKEDOWN_BIAS: f64 = 0.15;
/// A sampled route takes at most this many times as long as the fastest, and a lap of the guards.
const LOITERING: f64 = 6.0;
/// Trees are given up once this many more have failed than twice those that have succeeded.
const MOST_FAILURES: usize = 24;
const WORK_FOR_A_TREE: f64 = 100.0;
const WORK_FOR_A_DETOUR: f64 = 30.0;
const MOST_DETOURS: usize = 60;
/// Half the side of a fence that is put on a known route, in natural spacings.
const FENCE: f64 = 1.2;

#[derive(Default)]
pub struct Variety {
    pub plans: Vec<Plan>,
    /// The rest are detours of the main solver's.
    pub sampled: usize,
}

impl Variety {
    /// `known` has at least one plan.
    pub fn gather(level: &Level, known: &[Plan], seed: u64, inquiry: &Inquiry<'_>) -> Self {
        let (mut plans, mut tries) = (Vec::new(), 0);
        let mut sampling = Sampling::new(Approach::Bias);
        (sampling.samples, sampling.restarts, sampling.takedown_bias) = (SAMPLES, Some(0), TAKEDOWN_BIAS);
        // Samples that are spread over a long time limit would be too thin.
        let lap = World::of(level).sensors().first_laps_end();
        sampling.horizon =
            fastest_in(known).map(|plan| LOITERING * plan.duration() + lap).filter(|&it| it > 0.0);
        while plans.len() < WANTED && tries < MOST_FAILURES + 3 * plans.len() && inquiry.has_time() {
            let seed = seed.wrapping_mul(1 << 20).wrapping_add(tries as u64);
            let options = Options::default().with_solver(Solver::Sampling(sampling.clone())).with_seed(seed);
            let plan = inquiry.seek(level, options, WORK_FOR_A_TREE);
            sampling.takedown_bias = if plan.is_some() { TAKEDOWN_BIAS } else { 1.0 };
            plans.extend(plan);
            tries += 1;
        }
        let sampled = plans.len();
        for detour in (0..MOST_DETOURS).take_while(|_| sampled < WANTED / 2 && inquiry.has_time()) {
            let source = known.iter().chain(&plans).cycle().nth(detour).unwrap_or(&known[0]);
            // The golden ratio spreads the fences evenly, whatever the seed.
            let spread = |index: u64| ((seed % 1_000 + index) as f64 * 0.618_033_988_75).fract();
            let fences = [0, 1].map(|it| fence(level, point_along(source, spread(2 * detour as u64 + it))));
            let plan = inquiry.seek_if(level, WORK_FOR_A_DETOUR, |def| def.fences.extend(fences));
            plans.extend(plan.filter(|plan| verify(level, plan).is_ok() && !plans.contains(plan)));
            if plans.len() == WANTED {
                break;
            }
        }
        if plans.is_empty() {
            plans.push(known[0].clone());
        }
        Self { plans, sampled }
    }

    /// For each cell, how many routes pass through it.
    pub fn heat(&self, world: &World, grid: &Grid) -> Vec<u32> {
        let (mut heat, mut last_route) = (vec![0; grid.len()], vec![usize::MAX; grid.len()]);
        for (route, plan) in self.plans.iter().enumerate() {
            let on_foot =
                walks(plan).zip(&plan.steps).filter(|(_, from)| !world.devices().enters_passage(from));
            for cell in on_foot.flat_map(|(walk, _)| grid.cells_along(walk)) {
                heat[cell] += u32::from(std::mem::replace(&mut last_route[cell], route) != route);
            }
        }
        heat
    }
}

fn fence(level: &Level, centre: Vec2) -> Shape {
    let square = Rect::around(centre, FENCE * ghostrun_solve::natural_spacing(World::of(level)));
    Shape::rect([square.min.x, square.min.y, square.max.x, square.max.y])
}

fn walks(plan: &Plan) -> impl Iterator<Item = Segment> + Clone {
    plan.steps.windows(2).map(|pair| Segment::new(pair[0].at.into(), pair[1].at.into()))
}

/// The point after this `share` of the distance that `plan` walks.
fn point_along(plan: &Plan, share: f64) -> Vec2 {
    let mut left = share * walks(plan).map(Segment::length).sum::<f64>();
    for walk in walks(plan) {
        if left <= walk.length() {
            return walk.along(left);
        }
        left -= walk.length();
    }
    plan.steps[plan.steps.len() - 1].at.into()
}
