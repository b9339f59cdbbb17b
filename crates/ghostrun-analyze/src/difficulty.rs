//! One figure for how hard a level is, as a weighted sum of four parts. `docs/reference/analysis.md` explains the
//! figure to users.

use ghostrun_world::Level;
use ghostrun_world::model::World;
use serde::Serialize;

use crate::grid::{Coverage, Grid};
use crate::margin::comfortable_margin;

/// The weight of the timing part in the difficulty.
pub const TIMING_WEIGHT: f64 = 0.35;
const TAKEDOWNS_WEIGHT: f64 = 0.25;
const EXPOSURE_WEIGHT: f64 = 0.25;
const COVERAGE_WEIGHT: f64 = 0.15;
/// The exposure that makes its part 0.5, as a share of the level's size (the square root of its area).
const HALFWAY_EXPOSURE: f64 = 0.15;
/// The number of take-downs that makes its part 0.5.
const HALFWAY_TAKEDOWNS: f64 = 2.0;
/// Added to the share of time in which a cell is watched, so that of two unwatched paths the shorter costs less.
const TIE_BREAKER: f64 = 1e-9;

/// The parts of a level's difficulty. Each is from 0 to 1, and none goes down when the guards see more.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DifficultyParts {
    /// How precise the player's timing must be. It is 1 with no margin, and 0 with an unbounded one.
    pub timing: f64,
    /// How many take-downs the player needs. It is 0 for none, and 0.5 for two.
    pub takedowns: f64,
    /// How much watched floor lies on the least watched path to the goal.
    pub exposure: f64,
    /// The share of the time in which the average walkable spot is watched.
    pub coverage: f64,
}

impl DifficultyParts {
    /// The weighted sum of the parts, from 0 to 1.
    pub fn total(self) -> f64 {
        TIMING_WEIGHT * self.timing
            + TAKEDOWNS_WEIGHT * self.takedowns
            + EXPOSURE_WEIGHT * self.exposure
            + COVERAGE_WEIGHT * self.coverage
    }

    /// The parts for a level whose greatest `margin`, in seconds, and fewest take-downs are known.
    pub(crate) fn of(
        level: &Level,
        margin: f64,
        fewest_takedowns: usize,
        grid: &Grid,
        coverage: &Coverage,
    ) -> Self {
        let world = World::of(level);
        let path = least_exposed_path(world, grid, coverage);
        Self {
            timing: timing_part(level, margin),
            takedowns: takedowns_part(fewest_takedowns),
            ..floor_parts(world, coverage, path.as_ref())
        }
    }
}

/// Maps a `value` from 0 upwards to the range from 0 to 1. A value of `halfway` gives 0.5.
fn saturate(value: f64, halfway: f64) -> f64 {
    value / (value + halfway)
}

/// The timing part for a level whose greatest margin is `margin` seconds.
pub fn timing_part(level: &Level, margin: f64) -> f64 {
    saturate(comfortable_margin(level), margin)
}

/// The margin, in seconds, that gives this timing part. It is the inverse of [`timing_part`].
pub fn margin_for_timing(level: &Level, timing: f64) -> f64 {
    comfortable_margin(level) * (1.0 / timing - 1.0)
}

/// The take-downs part for a level that needs `count` take-downs.
fn takedowns_part(count: usize) -> f64 {
    saturate(count as f64, HALFWAY_TAKEDOWNS)
}

/// What needing `count` take-downs adds to a level's difficulty.
pub fn difficulty_of_takedowns(count: usize) -> f64 {
    TAKEDOWNS_WEIGHT * takedowns_part(count)
}

/// An upper bound on the difficulty of a level that needs take-downs, or of one that needs none.
pub fn max_difficulty(needs_takedowns: bool) -> f64 {
    DifficultyParts { timing: 1.0, takedowns: needs_takedowns.into(), exposure: 1.0, coverage: 1.0 }.total()
}

/// The exposure and coverage parts, which need no plan. The other two parts are 0. With no `path`, the coverage
/// stands in for the exposure.
pub fn floor_parts(world: &World, coverage: &Coverage, path: Option<&ExposedPath>) -> DifficultyParts {
    let level_size = world.bounds().size().element_product().sqrt();
    let mean_watched = coverage.mean(|cell| cell.watched);
    let exposure = path.map_or(mean_watched, |path| saturate(path.exposure / level_size, HALFWAY_EXPOSURE));
    DifficultyParts { exposure, coverage: mean_watched, ..DifficultyParts::default() }
}

/// A path over the grid from the start to the goal.
pub struct ExposedPath {
    /// The path's length, with each step weighted by the share of the time in which it is watched.
    pub exposure: f64,
    /// The path's cells, from the goal back to the start.
    pub cells: Vec<usize>,
}

/// Finds the path to the goal with the least exposure, by Dijkstra's algorithm. `None` if every path is too narrow
/// for the grid.
pub fn least_exposed_path(world: &World, grid: &Grid, coverage: &Coverage) -> Option<ExposedPath> {
    let start = grid.floor_at(world, world.start())?;
    let goal = grid.floor_at(world, world.goal().at);
    let step_cost = |into: usize, length: f64| {
        length * (coverage.cells[into].map_or(1.0, |cell| cell.watched) + TIE_BREAKER)
    };
    let mut costs = vec![f64::INFINITY; grid.len()];
    let mut end = None;
    grid.dijkstra(start, step_cost, |cell, cost| {
        costs[cell] = cost;
        if Some(cell) == goal || world.is_at_goal(grid.centre(cell)) {
            end.get_or_insert(cell);
        }
        end.is_none()
    });
    // The search keeps no parents, so walk back through the neighbour from which each cell is cheapest to enter.
    let predecessor = |&cell: &usize| {
        let cheaper = grid.neighbours(cell).filter(|&(from, _)| costs[from] < costs[cell]);
        let best = cheaper.min_by_key(|&(from, length)| (costs[from] + step_cost(cell, length)).to_bits());
        best.map(|(from, _)| from)
    };
    Some(ExposedPath { exposure: costs[end?], cells: std::iter::successors(end, predecessor).collect() })
}
