//! The level as a grid, for maps and for rough walking distances. No verdict rests on it.

mod distance;
mod watch;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;

pub use distance::Distances;
pub use watch::{Footprint, Watch, footprint, is_never_seen, never_sees};

/// Cells across a level with few walls, as in Tremblay's tool.
const CELLS_ACROSS: f64 = 60.0;
const MOST_CELLS: f64 = 60_000.0;
/// The steps to a cell's neighbours. Each is the opposite of the one four further on.
const STEPS: [(isize, isize); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// It depends on the bounds and the obstacles alone, so that changing a guard moves no cell.
pub struct Grid {
    corner: Vec2,
    cell: Vec2,
    /// About the size of a cell.
    pub side: f64,
    pub columns: usize,
    pub rows: usize,
    /// Whether each cell's centre is outside every obstacle, row by row from the bottom.
    is_floor: Vec<bool>,
    /// For each cell, a bit for each of `STEPS` that meets no obstacle.
    links: Vec<u8>,
}

impl Grid {
    pub fn new(world: &World) -> Self {
        let (size, area) = (world.bounds().size(), world.bounds().size().element_product());
        let for_walls = (area / world.terrain().solid().edge_count() as f64).sqrt() / 3.0;
        let side = (area.sqrt() / CELLS_ACROSS)
            .min(for_walls)
            .max((area / MOST_CELLS).sqrt())
            .max(size.max_element() / 4_000.0);
        // The nudge keeps rounding from changing the count when a level is rescaled.
        let counts = (size / side + 1e-6).round().max(Vec2::ONE);
        let (columns, rows) = (counts.x as usize, counts.y as usize);
        let mut grid = Self {
            corner: world.bounds().min,
            cell: size / counts,
            side,
            columns,
            rows,
            is_floor: Vec::new(),
            links: vec![0; columns * rows],
        };
        grid.is_floor = (0..grid.len())
            .map(|cell| world.terrain().obstacle_near(grid.centre(cell), 0.0).is_none())
            .collect();
        for (cell, way) in (0..grid.len()).flat_map(|cell| (0..4).map(move |way| (cell, way))) {
            let next = grid.step(cell, way).filter(|&next| grid.is_floor[cell] && grid.is_floor[next]);
            if let Some(next) = next.filter(|&it| {
                !world
                    .terrain()
                    .solid()
                    .is_met_by(Segment::new(grid.centre(cell), grid.centre(it)), world.touch())
            }) {
                grid.links[cell] |= 1 << way;
                grid.links[next] |= 1 << (way + 4);
            }
        }
        grid
    }

    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn centre(&self, cell: usize) -> Vec2 {
        self.corner
            + (Vec2::new((cell % self.columns) as f64, (cell / self.columns) as f64) + 0.5) * self.cell
    }

    /// The nearest cell.
    pub fn cell_of(&self, point: Vec2) -> usize {
        let place = (point - self.corner) / self.cell;
        (place.y as usize).min(self.rows - 1) * self.columns + (place.x as usize).min(self.columns - 1)
    }

    /// A cell of floor beside `point`, with no obstacle between.
    pub fn floor_at(&self, world: &World, point: Vec2) -> Option<usize> {
        let own = self.cell_of(point);
        let mut cells = [own].into_iter().chain((0..8).filter_map(|way| self.step(own, way)));
        cells.find(|&cell| self.is_floor[cell] && !world.terrain().is_shielded(self.centre(cell), point))
    }

    /// The cells that `cell` is linked to, with how far each is.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f64)> {
        let ways = STEPS.into_iter().enumerate().filter(move |(way, _)| self.links[cell] >> way & 1 == 1);
        ways.map(move |(_, (across, up))| {
            (
                cell.wrapping_add_signed(across + up * self.columns as isize),
                (self.cell * Vec2::new(across as f64, up as f64)).length(),
            )
        })
    }

    /// Whether each cell can be walked to. One of the `plans` may lead through a gap that is too narrow for the grid.
    pub fn walkable(&self, world: &World, plans: &[Plan]) -> Vec<bool> {
        let places = plans.iter().flat_map(|plan| &plan.steps).map(|step| step.at.into());
        let points =
            places.chain([world.start()]).chain(world.devices().passages().map(|(_, [_, to], _)| to));
        let mut is_reached = vec![false; self.len()];
        let mut queue: Vec<_> = points.filter_map(|point| self.floor_at(world, point)).collect();
        while let Some(cell) = queue.pop() {
            if !std::mem::replace(&mut is_reached[cell], true) {
                queue.extend(self.neighbours(cell).map(|(next, _)| next));
            }
        }
        is_reached
    }

    /// The cells of floor that `area` meets, in order.
    pub fn floor_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        let [first, last] = [area.min, area.max].map(|it| self.cell_of(it));
        let rows = (first / self.columns..=last / self.columns).map(|row| row * self.columns);
        rows.flat_map(move |row| row + first % self.columns..=row + last % self.columns)
            .filter(|&it| self.is_floor[it])
    }

    /// The cells that `path` passes through, some more than once.
    pub fn cells_along(&self, path: Segment) -> impl Iterator<Item = usize> {
        let pieces = (2.0 * path.length() / self.cell.min_element()).ceil().clamp(1.0, 1e5);
        (0..=pieces as usize).map(move |piece| self.cell_of(path.at(piece as f64 / pieces)))
    }

    fn step(&self, cell: usize, way: usize) -> Option<usize> {
        let column =
            (cell % self.columns).checked_add_signed(STEPS[way].0).filter(|&it| it < self.columns)?;
        let row = (cell / self.columns).checked_add_signed(STEPS[way].1).filter(|&it| it < self.rows)?;
        Some(row * self.columns + column)
    }
}
