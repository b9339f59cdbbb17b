//! A square lattice over the level, and the choice of its natural spacing.

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use ghostrun_world::model::World;
use rustc_hash::FxHashSet;

use crate::effort::Effort;
use crate::tuning;

/// The column and the row of a lattice cell.
pub type Cell = (i32, i32);

/// The coarsest spacing at which a lattice still resolves the level's cones and walls. It scales with the level, so
/// it is the unit of most tuned lengths.
pub fn natural_spacing(world: &World) -> f64 {
    let area = world.bounds().size().element_product();
    let mut ranges: Vec<f64> = world
        .sensors()
        .guards()
        .map(|guard| guard.typical_sight().cone.range)
        .filter(|&range| range > 0.0)
        .collect();
    ranges.sort_by(f64::total_cmp);
    let for_cones =
        ranges.get(ranges.len() / 2).map_or(f64::INFINITY, |range| range / tuning::CELLS_PER_RANGE);
    let for_walls = (area / world.terrain().solid().near(world.bounds()).count() as f64).sqrt();
    let finest = (area / tuning::MAX_NATURAL_CELLS)
        .sqrt()
        .max(world.bounds().size().max_element() / tuning::MAX_NATURAL_CELLS);
    (area.sqrt() / tuning::MIN_CELLS_ACROSS).min(for_cones).min(for_walls).max(finest)
}

/// About how many cells cover the level.
pub fn cell_count(world: &World, spacing: f64) -> f64 {
    (world.bounds().size() / spacing + 1.0).element_product()
}

/// Evenly spaced points, each in the middle of its cell. The outermost points are as near to the bounds as the player
/// can go.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// The rectangle in which the player's centre can be.
    pub walkable: Rect,
    /// The width and the height of a cell.
    step: Vec2,
    /// The cell with the greatest column and row.
    last: Cell,
}

impl Lattice {
    /// A lattice whose spacing is no more than `spacing`.
    pub fn new(world: &World, spacing: f64) -> Self {
        // The nudge keeps rounding from changing the count when a level is moved or rescaled.
        Self::with_steps(world, (world.terrain().walkable_bounds().size() / spacing - 1e-6).ceil(), spacing)
    }

    /// A lattice whose spacing is no less than `spacing`.
    pub fn at_least(world: &World, spacing: f64) -> Self {
        Self::with_steps(world, (world.terrain().walkable_bounds().size() / spacing + 1e-6).floor(), spacing)
    }

    /// A lattice with one cell for the whole level.
    pub fn whole(world: &World) -> Self {
        Self::with_steps(world, Vec2::ZERO, world.bounds().size().length())
    }

    fn with_steps(world: &World, steps: Vec2, spacing: f64) -> Self {
        let walkable = world.terrain().walkable_bounds();
        let steps = steps.max(Vec2::ZERO);
        let step = Vec2::select(steps.cmpgt(Vec2::ZERO), walkable.size() / steps, Vec2::splat(spacing));
        Self { walkable, step, last: (steps.x as i32, steps.y as i32) }
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.index_of(self.last) + 1
    }

    #[inline]
    pub fn index_of(&self, (column, row): Cell) -> usize {
        row as usize * (self.last.0 as usize + 1) + column as usize
    }

    /// The points at which four cells meet.
    pub fn inner_corners(self) -> impl Iterator<Item = Vec2> {
        cells_between((0, 0), (self.last.0 - 1, self.last.1 - 1))
            .map(move |cell| self.centre_of(cell) + self.step / 2.0)
    }

    /// The cell that holds `point`, or the nearest cell if `point` is outside the lattice.
    #[inline]
    pub fn cell_of(&self, point: Vec2) -> Cell {
        let scaled = (point - self.walkable.min) / self.step + 0.5;
        ((scaled.x as i32).clamp(0, self.last.0), (scaled.y as i32).clamp(0, self.last.1))
    }

    pub fn centre_of(&self, (column, row): Cell) -> Vec2 {
        self.walkable.nearest(self.walkable.min + self.step * Vec2::new(column.into(), row.into()))
    }

    /// A distance such that two points this near each other are in neighbouring cells, and can share an edge.
    pub fn stride(&self) -> f64 {
        match self.last {
            (2.., 2..) => self.step.min_element(),
            (2.., _) => self.step.x,
            (_, 2..) => self.step.y,
            _ => self.step.max_element(),
        }
    }

    /// The length of the longest edge: a cell's diagonal, and a little more for rounding.
    pub fn longest_edge(&self) -> f64 {
        1.01 * self.step.length()
    }

    /// A cell and its neighbours, which are up to eight.
    pub fn cells_around(&self, (column, row): Cell) -> impl Iterator<Item = Cell> + use<> {
        cells_between(
            ((column - 1).max(0), (row - 1).max(0)),
            ((column + 1).min(self.last.0), (row + 1).min(self.last.1)),
        )
    }

    /// Every cell that has a point within `radius` of `path`, and a few more. A cell may come twice.
    pub fn cells_near(&self, path: Segment, radius: f64) -> impl Iterator<Item = Cell> + use<> {
        let lattice = *self;
        let piece_length = (2.0 * radius).max(self.stride());
        self.walkable.grown(radius).clip(path).into_iter().flat_map(move |inside| {
            let path = path.part(inside);
            let pieces = (path.length() / piece_length).ceil().max(1.0);
            (0..pieces as usize).flat_map(move |piece| {
                let area = path
                    .part(Span::new(piece as f64 / pieces, (piece + 1) as f64 / pieces))
                    .extent()
                    .grown(radius);
                cells_between(lattice.cell_of(area.min), lattice.cell_of(area.max))
            })
        })
    }

    /// The cells of a corridor along `route`, or `None` if there are too many.
    pub async fn corridor(&self, route: &[Vec2], effort: &mut Effort<'_>) -> Option<FxHashSet<Cell>> {
        let radius = tuning::CORRIDOR_HALF_WIDTH * self.stride();
        let mut cells = FxHashSet::default();
        for (index, &to) in route.iter().enumerate() {
            let walk = Segment::new(route[index.saturating_sub(1)], to);
            for cell in self.cells_near(walk, radius) {
                effort.spend_and_yield(1).await;
                if walk.distance_squared(self.centre_of(cell)) <= radius * radius {
                    cells.insert(cell);
                }
                if cells.len() > tuning::MAX_CORRIDOR_CELLS {
                    return None;
                }
            }
        }
        Some(cells)
    }
}

/// The rectangle of cells from `first` to `last`, both included.
fn cells_between(first: Cell, last: Cell) -> impl Iterator<Item = Cell> {
    (first.1..last.1 + 1).flat_map(move |row| (first.0..last.0 + 1).map(move |column| (column, row)))
}
