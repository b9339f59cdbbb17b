//! A level's walkable area as square cells, with the steps between them.

use std::sync::Arc;

use ghostrun_world::Level;
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;

use crate::error::{AgentError, within};

/// The eight directions of a step, in cells, counter-clockwise from +x.
pub const HEADINGS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
const MAX_CELLS: f64 = 16e6;

/// The cells that a level's player has room in, for [socially aware paths](Self::path). Doors count as open.
#[derive(Clone)]
pub struct SocialGrid {
    pub(super) level: Level,
    /// The side of a cell, in the level's units.
    pub(super) cell: f64,
    /// The centre of each cell, by its number. Only the cells in which the player has room are numbered.
    pub(super) centres: Arc<[Vec2]>,
    /// For each cell and heading, the cell that a step leads to, or [`Self::NONE`].
    pub(super) steps: Arc<[[u32; 8]]>,
    /// The number of the cell at each row and column, or [`Self::NONE`].
    numbers: Arc<[u32]>,
    columns: usize,
}

impl SocialGrid {
    pub(super) const NONE: u32 = u32::MAX;

    /// Makes a grid of cells of side `cell`, starting from the bottom left corner of the bounds.
    ///
    /// # Errors
    ///
    /// [`AgentError::OutOfRange`] if `cell` is not a number, or would give more than 16 million cells.
    pub fn new(level: &Level, cell: f64) -> Result<Self, AgentError> {
        let world = World::of(level);
        let size = World::of(level).bounds().size();
        within(
            "the size of a cell",
            cell,
            (size.x * size.y / MAX_CELLS).sqrt().max(size.max_element() / MAX_CELLS),
            ghostrun_world::limits::LARGEST,
        )?;
        let [columns, rows] = (size / cell).ceil().to_array().map(|count| count as usize);
        let mut centres = Vec::new();
        let mut numbers = Vec::new();
        for index in 0..rows * columns {
            let centre = world.bounds().min
                + (Vec2::new((index % columns) as f64, (index / columns) as f64) + 0.5) * cell;
            let has_room = world.terrain().allowed_bounds().contains(centre)
                && !world.terrain().walls().contains(centre, world.terrain().clearance())
                && !world.terrain().fences().contains(centre, world.terrain().clearance());
            numbers.push(if has_room { centres.len() as u32 } else { Self::NONE });
            centres.extend(has_room.then_some(centre));
        }
        let mut grid = Self {
            level: level.clone(),
            cell,
            centres: centres.into(),
            steps: Arc::default(),
            numbers: numbers.into(),
            columns,
        };
        let steps = |&from: &Vec2| {
            let is_in_the_open = world
                .terrain()
                .solid()
                .near(Rect::around(from, cell + world.terrain().clearance()))
                .next()
                .is_none();
            let is_clear = |&to: &u32| {
                is_in_the_open
                    || world.terrain().first_contact(Segment::new(from, grid.centres[to as usize])).is_none()
            };
            HEADINGS.map(|[x, y]| {
                grid.cell_at(from + Vec2::new(x.into(), y.into()) * cell)
                    .filter(is_clear)
                    .unwrap_or(Self::NONE)
            })
        };
        grid.steps = grid.centres.iter().map(steps).collect();
        Ok(grid)
    }

    /// The number of the cell that holds `point`, if the player has room in it.
    pub(super) fn cell_at(&self, point: Vec2) -> Option<u32> {
        let place = ((point - World::of(&self.level).bounds().min) / self.cell).floor();
        let is_within = place.min_element() >= 0.0 && place.x < self.columns as f64 && place.y < MAX_CELLS;
        let index = is_within.then(|| place.y as usize * self.columns + place.x as usize)?;
        self.numbers.get(index).copied().filter(|&number| number != Self::NONE)
    }

    /// The nearest cell that the walker can go straight to from `point`, among the point's own and its neighbours.
    pub(super) fn cell_for(&self, point: Vec2) -> Option<u32> {
        let around = [[0, 0]]
            .into_iter()
            .chain(HEADINGS)
            .filter_map(|[x, y]| self.cell_at(point + Vec2::new(x.into(), y.into()) * self.cell));
        let lines = around.map(|number| (number, Segment::new(point, self.centres[number as usize])));
        lines
            .filter(|&(_, line)| World::of(&self.level).terrain().first_contact(line).is_none())
            .min_by_key(|(_, line)| line.length().to_bits())
            .map(|(cell, _)| cell)
    }

    pub(super) fn step_length(&self, heading: usize) -> f64 {
        if heading.is_multiple_of(2) { self.cell } else { self.cell * std::f64::consts::SQRT_2 }
    }
}
