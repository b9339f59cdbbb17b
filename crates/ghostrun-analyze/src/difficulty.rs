//! One figure for how hard a level is. `docs/analysis.md` explains it to users.

use ghostrun_world::Level;
use serde::Serialize;

use crate::ground::{Grid, Watch};
use crate::margin::comfortable;

/// The exposure, in sides of a square as large as the level, that counts as half way to the worst.
const MUCH_EXPOSURE: f64 = 0.15;
const MANY_TAKEDOWNS: f64 = 2.0;

/// Each is from 0 to 1, and none falls when guards see more.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Parts {
    pub timing: f64,
    pub takedowns: f64,
    pub exposure: f64,
    pub coverage: f64,
}

impl Parts {
    pub fn of(level: &Level, margin: f64, fewest_takedowns: usize, grid: &Grid, watch: &Watch) -> Self {
        let saturated = |value: f64, half: f64| value / (value + half);
        let side = level.world().bounds.size().element_product().sqrt();
        let coverage = watch.mean(|spot| spot.watched);
        Self {
            timing: saturated(comfortable(level), margin),
            takedowns: saturated(fewest_takedowns as f64, MANY_TAKEDOWNS),
            exposure: least_exposure(level, grid, watch)
                .map_or(coverage, |it| saturated(it / side, MUCH_EXPOSURE)),
            coverage,
        }
    }

    pub fn total(self) -> f64 {
        0.35 * self.timing + 0.25 * self.takedowns + 0.25 * self.exposure + 0.15 * self.coverage
    }
}

/// The least length of any way to the goal, with each piece counted by how much of the time it is watched.
/// `None` if the way is too narrow for the grid.
fn least_exposure(level: &Level, grid: &Grid, watch: &Watch) -> Option<f64> {
    let world = level.world();
    let (goal, mut least) = (grid.floor_at(world, world.goal()), None);
    let toll = |cell: usize, length: f64| length * watch.spots[cell].map_or(1.0, |spot| spot.watched);
    grid.spread(grid.floor_at(world, world.start())?, toll, |cell, cost| {
        if Some(cell) == goal || world.is_at_goal(grid.centre(cell)) {
            least.get_or_insert(cost);
        }
        least.is_none()
    });
    least
}
