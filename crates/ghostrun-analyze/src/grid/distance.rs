//! Rough walking distances between a guard and the player, from small distance fields that are cached.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use rustc_hash::FxHashMap;

use super::cells::Grid;

/// A path round walls is followed for this many cells. A guard who is farther away adds almost no risk.
const FIELD_RADIUS: usize = 20;
/// The number of cells along each side of a distance field.
const FIELD_SIDE: usize = 2 * FIELD_RADIUS + 1;
/// The cache is emptied when it holds this many fields, which bounds its memory.
const MAX_FIELDS: usize = 8_000;

/// A cache of walking distances.
pub struct WalkingDistances<'a> {
    world: &'a World,
    grid: &'a Grid,
    /// For each cell that the player has been in, the distance to every cell in a square around it. A distance is
    /// stored as a share of the longest that is followed, so that an `f32` holds it in any unit.
    fields: FxHashMap<usize, Vec<f32>>,
}

impl<'a> WalkingDistances<'a> {
    pub fn new(world: &'a World, grid: &'a Grid) -> Self {
        Self { world, grid, fields: FxHashMap::default() }
    }

    /// How far a guard at `guard` would have to walk to a player at `player`. A detour that is longer than
    /// [`FIELD_RADIUS`] cells counts as that long.
    pub fn between(&mut self, guard: Vec2, player: Vec2) -> f64 {
        let (world, grid) = (self.world, self.grid);
        let straight = guard.distance(player);
        let max_distance = FIELD_RADIUS as f64 * grid.cell_size.min_element();
        if straight >= max_distance || !world.terrain().is_shielded(player, guard) {
            return straight;
        }
        let (Some(player_cell), Some(guard_cell)) =
            (grid.floor_at(world, player), grid.floor_at(world, guard))
        else {
            return max_distance;
        };
        if self.fields.len() >= MAX_FIELDS {
            self.fields.clear();
        }
        let field =
            self.fields.entry(player_cell).or_insert_with(|| distance_field(grid, player_cell, max_distance));
        let share =
            index_in_field(grid, player_cell, guard_cell).map_or(1.0, |index| f64::from(field[index]));
        (share * max_distance).clamp(straight, max_distance)
    }
}

/// The walking distance from `centre` to each cell around it, as a share of `max_distance`. It is infinite for a cell
/// that is farther than that.
fn distance_field(grid: &Grid, centre: usize, max_distance: f64) -> Vec<f32> {
    let mut field = vec![f32::INFINITY; FIELD_SIDE * FIELD_SIDE];
    let record = |cell, distance: f64| match index_in_field(grid, centre, cell) {
        Some(index) if field[index].is_infinite() && distance < max_distance => {
            field[index] = (distance / max_distance) as f32;
            true
        }
        _ => false,
    };
    grid.dijkstra(centre, |_, length| length, record);
    field
}

/// The position of `cell` in the field around `centre`, or `None` if it lies outside that field.
fn index_in_field(grid: &Grid, centre: usize, cell: usize) -> Option<usize> {
    let column = (cell % grid.columns + FIELD_RADIUS).checked_sub(centre % grid.columns)?;
    let row = (cell / grid.columns + FIELD_RADIUS).checked_sub(centre / grid.columns)?;
    (column < FIELD_SIDE && row < FIELD_SIDE).then(|| row * FIELD_SIDE + column)
}
