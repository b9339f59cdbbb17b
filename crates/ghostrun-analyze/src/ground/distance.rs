//! Walking distances over the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use rustc_hash::FxHashMap;

use super::Grid;

/// A way round walls is followed for this many cells.
const REACH: usize = 20;
const SIDE: usize = 2 * REACH + 1;
/// Bounds the memory of the fields that are kept.
const MOST_FIELDS: usize = 8_000;

pub struct Distances<'a> {
    world: &'a World,
    grid: &'a Grid,
    /// For a cell that the player has been in, the distance to each one in a square around it.
    fields: FxHashMap<usize, Vec<f32>>,
}

impl<'a> Distances<'a> {
    pub fn new(world: &'a World, grid: &'a Grid) -> Self {
        Self { world, grid, fields: FxHashMap::default() }
    }

    /// How far `guard` would have to walk to `player`. A long way round counts as no longer than is followed.
    pub fn between(&mut self, guard: Vec2, player: Vec2) -> f64 {
        let (world, grid) = (self.world, self.grid);
        let (straight, farthest) = (guard.distance(player), REACH as f64 * grid.cell.min_element());
        if straight >= farthest || !world.terrain().is_shielded(player, guard) {
            return straight;
        }
        let (Some(from), Some(to)) = (grid.floor_at(world, player), grid.floor_at(world, guard)) else {
            return farthest;
        };
        if self.fields.len() >= MOST_FIELDS {
            self.fields.clear();
        }
        let slot = |cell: usize| {
            let column =
                (cell % grid.columns + REACH).checked_sub(from % grid.columns).filter(|&it| it < SIDE)?;
            let row =
                (cell / grid.columns + REACH).checked_sub(from / grid.columns).filter(|&it| it < SIDE)?;
            Some(row * SIDE + column)
        };
        let field = self.fields.entry(from).or_insert_with(|| {
            let mut field = vec![f32::INFINITY; SIDE * SIDE];
            grid.spread(
                from,
                |_, length| length,
                |cell, cost| {
                    let known = slot(cell)
                        .map(|slot| &mut field[slot])
                        .filter(|known| known.is_infinite() && cost < farthest);
                    known.map(|known| *known = (cost / farthest) as f32).is_some()
                },
            );
            field
        });
        slot(to).map_or(farthest, |slot| f64::from(field[slot]) * farthest).clamp(straight, farthest)
    }
}

impl Grid {
    /// Offers cells to `settle` in the order of their cost from `start`, and goes on from those that it takes.
    /// `toll` is the cost of a step of some length into a cell.
    pub fn spread(
        &self,
        start: usize,
        toll: impl Fn(usize, f64) -> f64,
        mut settle: impl FnMut(usize, f64) -> bool,
    ) {
        // The bits of a number that is not negative are in the same order as it is.
        let mut queue = BinaryHeap::from([Reverse((0f64.to_bits(), start))]);
        let mut least = FxHashMap::from_iter([(start, 0.0)]);
        while let Some(Reverse((bits, cell))) = queue.pop() {
            let cost = f64::from_bits(bits);
            if cost > least[&cell] || !settle(cell, cost) {
                continue;
            }
            for (next, length) in self.neighbours(cell) {
                let (cost, known) = (cost + toll(next, length), least.entry(next).or_insert(f64::INFINITY));
                if cost < *known {
                    *known = cost;
                    queue.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
    }
}
