//! One figure for how hard a level is. `docs/reference/analysis.md` explains it to users.

use ghostrun_world::Level;
use ghostrun_world::model::World;
use serde::Serialize;

use crate::ground::{Grid, Watch};
use crate::margin::comfortable;

/// The exposure, in sides of a square as large as the level, that counts as half way to the worst.
const MUCH_EXPOSURE: f64 = 0.15;
const MANY_TAKEDOWNS: f64 = 2.0;

/// Each is from 0 to 1, and none falls when guards see more.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Parts {
    pub timing: f64,
    pub takedowns: f64,
    pub exposure: f64,
    pub coverage: f64,
}

fn saturated(value: f64, half: f64) -> f64 {
    value / (value + half)
}

impl Parts {
    /// The weight of timing.
    pub const TIMING: f64 = 0.35;

    pub fn of(level: &Level, margin: f64, fewest_takedowns: usize, grid: &Grid, watch: &Watch) -> Self {
        let way = least_exposed(World::of(level), grid, watch);
        Self {
            timing: Self::of_margin(level, margin),
            takedowns: Self::of_takedowns(fewest_takedowns),
            ..Self::of_ground(World::of(level), watch, way.as_ref())
        }
    }

    pub fn of_margin(level: &Level, margin: f64) -> f64 {
        saturated(comfortable(level), margin)
    }

    /// The inverse of `of_margin`.
    pub fn margin_for(level: &Level, timing: f64) -> f64 {
        comfortable(level) * (1.0 / timing - 1.0)
    }

    pub fn of_takedowns(count: usize) -> f64 {
        saturated(count as f64, MANY_TAKEDOWNS)
    }

    /// Exposure and coverage alone.
    pub fn of_ground(world: &World, watch: &Watch, way: Option<&ExposedWay>) -> Self {
        let (side, coverage) =
            (world.bounds().size().element_product().sqrt(), watch.mean(|spot| spot.watched));
        let exposure = way.map_or(coverage, |it| saturated(it.exposure / side, MUCH_EXPOSURE));
        Self { exposure, coverage, ..Self::default() }
    }

    pub fn total(self) -> f64 {
        Self::TIMING * self.timing + 0.25 * self.takedowns + 0.25 * self.exposure + 0.15 * self.coverage
    }
}

pub struct ExposedWay {
    /// Its length, with each piece counted by how much of the time it is watched.
    pub exposure: f64,
    /// From the goal back.
    pub cells: Vec<usize>,
}

/// The way to the goal with the least exposure. `None` if every way is too narrow for the grid.
pub fn least_exposed(world: &World, grid: &Grid, watch: &Watch) -> Option<ExposedWay> {
    let (goal, mut end) = (grid.floor_at(world, world.goal().at), None);
    // Of ways that are never watched, the hair picks the shortest.
    let toll =
        |cell: usize, length: f64| length * (watch.spots[cell].map_or(1.0, |spot| spot.watched) + 1e-9);
    let mut costs = vec![f64::INFINITY; grid.len()];
    grid.spread(grid.floor_at(world, world.start())?, toll, |cell, cost| {
        costs[cell] = cost;
        if Some(cell) == goal || world.is_at_goal(grid.centre(cell)) {
            end.get_or_insert(cell);
        }
        end.is_none()
    });
    let before = |&cell: &usize| {
        let cheaper = grid.neighbours(cell).filter(|it| costs[it.0] < costs[cell]);
        cheaper.min_by_key(|&(from, length)| (costs[from] + toll(cell, length)).to_bits()).map(|it| it.0)
    };
    Some(ExposedWay { exposure: costs[end?], cells: std::iter::successors(end, before).collect() })
}
