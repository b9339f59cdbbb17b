use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use ghostrun_world::model::World;
use rustc_hash::FxHashSet;

use crate::effort::Effort;

/// Column and row.
pub type Cell = (i32, i32);

/// Cells across a level with no fine detail.
const CELLS_ACROSS: f64 = 22.0;
/// Cells along a typical cone.
const CELLS_PER_RANGE: f64 = 6.0;
/// The most cells at the natural spacing.
const MOST_CELLS: f64 = 250_000.0;
/// Cells from the middle of a corridor to its side.
const CORRIDOR_HALF_WIDTH: f64 = 4.0;
const MOST_CORRIDOR_CELLS: usize = 1_000_000;

/// The spacing at which a level's cones and walls just show. It scales with the level.
pub fn natural_spacing(world: &World) -> f64 {
    let area = world.bounds().size().element_product();
    let mut ranges: Vec<f64> =
        world.sensors().guards().map(|guard| guard.main.cone.range).filter(|&range| range > 0.0).collect();
    ranges.sort_by(f64::total_cmp);
    let for_cones = ranges.get(ranges.len() / 2).map_or(f64::INFINITY, |range| range / CELLS_PER_RANGE);
    let for_walls = (area / world.terrain().solid().near(world.bounds()).count() as f64).sqrt();
    let finest = (area / MOST_CELLS).sqrt().max(world.bounds().size().max_element() / MOST_CELLS);
    (area.sqrt() / CELLS_ACROSS).min(for_cones).min(for_walls).max(finest)
}

/// About how many cells cover the level.
pub fn cell_count(world: &World, spacing: f64) -> f64 {
    (world.bounds().size() / spacing + 1.0).element_product()
}

/// Evenly spaced points, each in the middle of its cell. The outermost are as near the bounds as the player gets.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub ground: Rect,
    step: Vec2,
    last: Cell,
}

impl Lattice {
    pub fn new(world: &World, spacing: f64) -> Self {
        // The nudge keeps rounding from changing the count when a level is moved or rescaled.
        Self::with_steps(world, (world.terrain().walkable_bounds().size() / spacing - 1e-6).ceil(), spacing)
    }

    /// A lattice whose spacing is no less than `spacing`.
    pub fn at_least(world: &World, spacing: f64) -> Self {
        Self::with_steps(world, (world.terrain().walkable_bounds().size() / spacing + 1e-6).floor(), spacing)
    }

    /// One cell for the whole level.
    pub fn whole(world: &World) -> Self {
        Self::with_steps(world, Vec2::ZERO, world.bounds().size().length())
    }

    fn with_steps(world: &World, steps: Vec2, spacing: f64) -> Self {
        let (ground, steps) = (world.terrain().walkable_bounds(), steps.max(Vec2::ZERO));
        let step = Vec2::select(steps.cmpgt(Vec2::ZERO), ground.size() / steps, Vec2::splat(spacing));
        Self { ground, step, last: (steps.x as i32, steps.y as i32) }
    }

    pub fn cells(&self) -> usize {
        self.index_of(self.last) + 1
    }

    #[inline]
    pub fn index_of(&self, (column, row): Cell) -> usize {
        row as usize * (self.last.0 as usize + 1) + column as usize
    }

    /// The points at which four cells meet.
    pub fn inner_corners(self) -> impl Iterator<Item = Vec2> {
        block((0, 0), (self.last.0 - 1, self.last.1 - 1))
            .map(move |cell| self.centre_of(cell) + self.step / 2.0)
    }

    #[inline]
    pub fn cell_of(&self, point: Vec2) -> Cell {
        let place = (point - self.ground.min) / self.step + 0.5;
        ((place.x as i32).clamp(0, self.last.0), (place.y as i32).clamp(0, self.last.1))
    }

    pub fn centre_of(&self, (column, row): Cell) -> Vec2 {
        self.ground.nearest(self.ground.min + self.step * Vec2::new(column.into(), row.into()))
    }

    /// Two points this near each other are in neighbouring cells, and within the longest link.
    pub fn stride(&self) -> f64 {
        match self.last {
            (2.., 2..) => self.step.min_element(),
            (2.., _) => self.step.x,
            (_, 2..) => self.step.y,
            _ => self.step.max_element(),
        }
    }

    pub fn longest_link(&self) -> f64 {
        1.01 * self.step.length()
    }

    pub fn cells_around(&self, (column, row): Cell) -> impl Iterator<Item = Cell> + use<> {
        block(
            ((column - 1).max(0), (row - 1).max(0)),
            ((column + 1).min(self.last.0), (row + 1).min(self.last.1)),
        )
    }

    /// Every cell with a point within `radius` of `path`, and a few more. Some come twice.
    pub fn cells_near(&self, path: Segment, radius: f64) -> impl Iterator<Item = Cell> + use<> {
        let lattice = *self;
        let piece_length = (2.0 * radius).max(self.stride());
        self.ground.grown(radius).clip(path).into_iter().flat_map(move |inside| {
            let path = path.part(inside);
            let pieces = (path.length() / piece_length).ceil().max(1.0);
            (0..pieces as usize).flat_map(move |piece| {
                let area = path
                    .part(Span::new(piece as f64 / pieces, (piece + 1) as f64 / pieces))
                    .extent()
                    .grown(radius);
                block(lattice.cell_of(area.min), lattice.cell_of(area.max))
            })
        })
    }

    /// The cells along `route`, unless there are too many.
    pub async fn corridor(&self, route: &[Vec2], effort: &mut Effort<'_>) -> Option<FxHashSet<Cell>> {
        let radius = CORRIDOR_HALF_WIDTH * self.stride();
        let mut cells = FxHashSet::default();
        for (index, &to) in route.iter().enumerate() {
            let walk = Segment::new(route[index.saturating_sub(1)], to);
            for cell in self.cells_near(walk, radius) {
                effort.breathe(1).await;
                if walk.distance_squared(self.centre_of(cell)) <= radius * radius {
                    cells.insert(cell);
                }
                if cells.len() > MOST_CORRIDOR_CELLS {
                    return None;
                }
            }
        }
        Some(cells)
    }
}

fn block(first: Cell, last: Cell) -> impl Iterator<Item = Cell> {
    (first.1..last.1 + 1).flat_map(move |row| (first.0..last.0 + 1).map(move |column| (column, row)))
}
