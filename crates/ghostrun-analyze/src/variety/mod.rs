//! Finds many different routes through a level, to stand for many players.
//!
//! The routes come from rapidly-exploring random trees (RRTs), as in Tremblay, Torres, Rikovitch and Verbrugge (2013),
//! "An Exploration Tool for Predicting Stealthy Behaviour". Where the trees mostly fail, the main solver is forced into
//! detours instead, by fences that are put across the known routes.

mod groups;
mod path;

use ghostrun_solve::{Approach, Options, Sampling, Solver, natural_spacing};
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Plan, Shape, verify};

use crate::fastest::fastest_in;
use crate::grid::Grid;
use crate::inquiry::Inquiry;
pub use groups::group_routes;
use path::{point_along, segments};

const ROUTES_WANTED: usize = 40;
const SAMPLES_PER_TREE: u32 = 3_000;
/// How strongly a tree is drawn towards take-downs. At 1, nearly every route would go for the first guard in the list,
/// so 1 is used only after a tree has failed.
const TAKEDOWN_BIAS: f64 = 0.15;
/// A tree's route may take this many times as long as the fastest plan, plus the guards' first laps.
const MAX_SLOWDOWN: f64 = 6.0;
/// No more trees are grown once the failures outnumber twice the successes by this many.
const MAX_EXCESS_FAILURES: usize = 24;
/// The work for one tree, in slices.
const WORK_PER_TREE: f64 = 100.0;
/// The work for one detour, in slices.
const WORK_PER_DETOUR: f64 = 30.0;
const MAX_DETOURS: usize = 60;
/// Half the side of a square fence that is put on a known route, as a multiple of the level's resolution.
const FENCE_HALF_SIDE: f64 = 1.2;
/// The fractional part of the golden ratio. Its multiples, taken modulo 1, spread evenly wherever they start.
const GOLDEN_FRACTION: f64 = 0.618_033_988_75;

/// Valid plans that differ from each other.
pub struct VariedRoutes {
    /// The plans, of which there is at least one.
    pub plans: Vec<Plan>,
    /// How many of the plans came from random trees. The rest are detours by the main solver.
    pub from_random_trees: usize,
}

impl VariedRoutes {
    /// `known` must have at least one valid plan, which is the result if no other is found.
    pub fn sample(level: &Level, known: &[Plan], seed: u64, inquiry: &Inquiry<'_>) -> Self {
        let mut plans = grow_trees(level, known, seed, inquiry);
        let from_random_trees = plans.len();
        if from_random_trees < ROUTES_WANTED / 2 {
            add_detours(level, known, &mut plans, seed, inquiry);
        }
        if plans.is_empty() {
            plans.push(known[0].clone());
        }
        Self { plans, from_random_trees }
    }

    /// For each cell, how many of the routes pass through it on foot.
    pub fn heat_map(&self, world: &World, grid: &Grid) -> Vec<u32> {
        let mut heat = vec![0; grid.len()];
        // The latest route that was counted in each cell, so that a route counts only once there.
        let mut counted_route = vec![usize::MAX; grid.len()];
        for (route, plan) in self.plans.iter().enumerate() {
            let on_foot =
                segments(plan).zip(&plan.steps).filter(|(_, from)| !world.devices().enters_passage(from));
            for cell in on_foot.flat_map(|(segment, _)| grid.cells_along(segment)) {
                if counted_route[cell] != route {
                    counted_route[cell] = route;
                    heat[cell] += 1;
                }
            }
        }
        heat
    }
}

/// Grows random trees, each with its own seed, and returns the plans that they find.
fn grow_trees(level: &Level, known: &[Plan], seed: u64, inquiry: &Inquiry<'_>) -> Vec<Plan> {
    let mut sampling = Sampling::new(Approach::Bias);
    sampling.samples = SAMPLES_PER_TREE;
    sampling.restarts = Some(0);
    sampling.takedown_bias = TAKEDOWN_BIAS;
    // Samples that were spread over the whole of a long time limit would be too sparse.
    let first_laps = World::of(level).sensors().first_laps_end();
    let horizon = fastest_in(known).map(|plan| MAX_SLOWDOWN * plan.duration() + first_laps);
    sampling.horizon = horizon.filter(|&horizon| horizon > 0.0);

    let mut plans = Vec::new();
    let mut trees = 0;
    while plans.len() < ROUTES_WANTED && trees < MAX_EXCESS_FAILURES + 3 * plans.len() && inquiry.has_time() {
        let tree_seed = seed.wrapping_mul(1 << 20).wrapping_add(trees as u64);
        let options = Options::default().with_solver(Solver::Sampling(sampling.clone())).with_seed(tree_seed);
        let plan = inquiry.find_plan(level, options, WORK_PER_TREE);
        sampling.takedown_bias = if plan.is_some() { TAKEDOWN_BIAS } else { 1.0 };
        plans.extend(plan);
        trees += 1;
    }
    plans
}

/// Takes the `known` plans and `plans` in turn, blocks each with two fences, and adds the solver's detour to `plans`.
fn add_detours(level: &Level, known: &[Plan], plans: &mut Vec<Plan>, seed: u64, inquiry: &Inquiry<'_>) {
    let share_for_fence = |fence: u64| ((seed % 1_000 + fence) as f64 * GOLDEN_FRACTION).fract();
    for detour in (0..MAX_DETOURS).take_while(|_| inquiry.has_time()) {
        let blocked = known.iter().chain(plans.iter()).cycle().nth(detour).unwrap_or(&known[0]);
        let fences = [0, 1]
            .map(|side| square_fence(level, point_along(blocked, share_for_fence(2 * detour as u64 + side))));
        if let Some(plan) = inquiry.find_plan_edited(level, WORK_PER_DETOUR, |def| def.fences.extend(fences))
            && verify(level, &plan).is_ok()
            && !plans.contains(&plan)
        {
            plans.push(plan);
        }
        if plans.len() == ROUTES_WANTED {
            break;
        }
    }
}

fn square_fence(level: &Level, centre: Vec2) -> Shape {
    let square = Rect::around(centre, FENCE_HALF_SIDE * natural_spacing(World::of(level)));
    Shape::rect([square.min.x, square.min.y, square.max.x, square.max.y])
}
