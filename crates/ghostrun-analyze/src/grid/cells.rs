//! The cells of the grid, the links between neighbours, and shortest paths over those links.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;
use rustc_hash::FxHashMap;

/// The number of cells across a square level with few walls. It matches Tremblay's tool, so that risks can be compared.
const CELLS_ACROSS: f64 = 60.0;
/// A level with many walls gets smaller cells, but only up to about this many.
const MAX_CELLS: f64 = 60_000.0;
/// The greatest number of cells along one side, which matters for a long and thin level.
const MAX_CELLS_PER_SIDE: f64 = 4_000.0;
/// The steps in columns and rows to a cell's eight neighbours. Each is the opposite of the one four further on.
const DIRECTIONS: [(isize, isize); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// A grid over a level's bounds, in which each cell is linked to up to eight neighbours.
///
/// A cell is given by its index, counted row by row from the bottom left. The grid depends only on the bounds and the
/// obstacles, so changing a guard moves no cell.
pub struct Grid {
    /// The bottom left corner of the first cell.
    origin: Vec2,
    /// The exact width and height of a cell.
    pub(super) cell_size: Vec2,
    /// The side of a cell, before it is stretched so that a whole number of cells fills the bounds.
    pub side: f64,
    /// The number of cells along x.
    pub columns: usize,
    /// The number of cells along y.
    pub rows: usize,
    /// For each cell, whether its centre is outside every obstacle.
    is_floor: Vec<bool>,
    /// For each cell, one bit for each of the [`DIRECTIONS`] in which a step meets no obstacle.
    links: Vec<u8>,
}

impl Grid {
    /// Lays a grid over `world`, with smaller cells if it has many walls.
    pub fn new(world: &World) -> Self {
        let size = world.bounds().size();
        let area = size.element_product();
        let side_for_walls = (area / world.terrain().solid().edge_count() as f64).sqrt() / 3.0;
        let side = (area.sqrt() / CELLS_ACROSS)
            .min(side_for_walls)
            .max((area / MAX_CELLS).sqrt())
            .max(size.max_element() / MAX_CELLS_PER_SIDE);
        // The small addition keeps rounding from changing the number of cells when a level is rescaled.
        let counts = (size / side + 1e-6).round().max(Vec2::ONE);
        let (columns, rows) = (counts.x as usize, counts.y as usize);
        let mut grid = Self {
            origin: world.bounds().min,
            cell_size: size / counts,
            side,
            columns,
            rows,
            is_floor: Vec::new(),
            links: vec![0; columns * rows],
        };
        let is_floor = |cell| world.terrain().obstacle_near(grid.centre(cell), 0.0).is_none();
        grid.is_floor = (0..grid.len()).map(is_floor).collect();
        grid.link_neighbours(world);
        grid
    }

    fn link_neighbours(&mut self, world: &World) {
        for cell in 0..self.len() {
            // Each link is tested once, in one of the first four directions, and recorded at both ends.
            for direction in 0..4 {
                let Some(next) = self.step(cell, direction) else { continue };
                let line = || Segment::new(self.centre(cell), self.centre(next));
                if self.is_floor[cell]
                    && self.is_floor[next]
                    && !world.terrain().solid().is_met_by(line(), world.touch())
                {
                    self.links[cell] |= 1 << direction;
                    self.links[next] |= 1 << (direction + 4);
                }
            }
        }
    }

    /// The number of cells.
    #[expect(clippy::len_without_is_empty, reason = "a grid has at least one cell")]
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// The centre of `cell`, in the level's coordinates.
    pub fn centre(&self, cell: usize) -> Vec2 {
        let column_and_row = Vec2::new((cell % self.columns) as f64, (cell / self.columns) as f64);
        self.origin + (column_and_row + 0.5) * self.cell_size
    }

    /// The cell that contains `point`, or the nearest cell if the point is outside the bounds.
    pub fn cell_of(&self, point: Vec2) -> usize {
        let in_cells = (point - self.origin) / self.cell_size;
        (in_cells.y as usize).min(self.rows - 1) * self.columns + (in_cells.x as usize).min(self.columns - 1)
    }

    /// The cell of `point` or one of its neighbours: the first that is floor, with no obstacle between its centre and
    /// the point.
    pub fn floor_at(&self, world: &World, point: Vec2) -> Option<usize> {
        let own = self.cell_of(point);
        let mut cells = [own].into_iter().chain((0..8).filter_map(|direction| self.step(own, direction)));
        cells.find(|&cell| self.is_floor[cell] && !world.terrain().is_shielded(self.centre(cell), point))
    }

    /// Each cell that `cell` is linked to, with the distance between their centres.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f64)> {
        let is_linked = move |&(direction, _): &(usize, _)| self.links[cell] >> direction & 1 == 1;
        DIRECTIONS.into_iter().enumerate().filter(is_linked).map(move |(_, (across, up))| {
            let neighbour = cell.wrapping_add_signed(across + up * self.columns as isize);
            (neighbour, (self.cell_size * Vec2::new(across as f64, up as f64)).length())
        })
    }

    /// For each cell, whether the player can walk to it. It is a flood fill from the start, from the ends of passages
    /// and from the steps of `plans`, since a plan may lead through a gap that is too narrow for the grid.
    pub fn walkable(&self, world: &World, plans: &[Plan]) -> Vec<bool> {
        let steps = plans.iter().flat_map(|plan| &plan.steps).map(|step| step.at.into());
        let passage_ends = world.devices().passages().map(|(_, [_, to], _)| to);
        let sources = steps.chain([world.start()]).chain(passage_ends);
        let mut stack: Vec<_> = sources.filter_map(|point| self.floor_at(world, point)).collect();
        let mut is_reached = vec![false; self.len()];
        while let Some(cell) = stack.pop() {
            if !is_reached[cell] {
                is_reached[cell] = true;
                stack.extend(self.neighbours(cell).map(|(next, _)| next));
            }
        }
        is_reached
    }

    /// The floor cells that overlap `area`, in order.
    pub fn floor_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        let (first, last) = (self.cell_of(area.min), self.cell_of(area.max));
        let row_starts = (first / self.columns..=last / self.columns).map(|row| row * self.columns);
        row_starts
            .flat_map(move |start| start + first % self.columns..=start + last % self.columns)
            .filter(|&cell| self.is_floor[cell])
    }

    /// The cells that `path` passes through, sampled every half cell. A cell may be given more than once.
    pub fn cells_along(&self, path: Segment) -> impl Iterator<Item = usize> {
        let pieces = (2.0 * path.length() / self.cell_size.min_element()).ceil().clamp(1.0, 1e5);
        (0..=pieces as usize).map(move |piece| self.cell_of(path.at(piece as f64 / pieces)))
    }

    /// Dijkstra's algorithm from the cell `start`. Dijkstra (1959), "A note on two problems in connexion with graphs".
    ///
    /// `step_cost` is given the cell that a step enters and the step's length. `visit` is given each cell and its
    /// least cost, cheapest first, and returns whether the search should go on from that cell.
    pub fn dijkstra(
        &self,
        start: usize,
        step_cost: impl Fn(usize, f64) -> f64,
        mut visit: impl FnMut(usize, f64) -> bool,
    ) {
        // The queue holds the bits of each cost, because the bits of floats that are not negative sort as they do.
        let mut open = BinaryHeap::from([Reverse((0f64.to_bits(), start))]);
        let mut best_costs = FxHashMap::from_iter([(start, 0.0)]);
        while let Some(Reverse((bits, cell))) = open.pop() {
            let cost = f64::from_bits(bits);
            if cost > best_costs[&cell] || !visit(cell, cost) {
                continue;
            }
            for (next, length) in self.neighbours(cell) {
                let next_cost = cost + step_cost(next, length);
                let best = best_costs.entry(next).or_insert(f64::INFINITY);
                if next_cost < *best {
                    *best = next_cost;
                    open.push(Reverse((next_cost.to_bits(), next)));
                }
            }
        }
    }

    /// The cell beside `cell` in one of the [`DIRECTIONS`], or `None` at the edge of the grid.
    fn step(&self, cell: usize, direction: usize) -> Option<usize> {
        let (across, up) = DIRECTIONS[direction];
        let column = (cell % self.columns).checked_add_signed(across)?;
        let row = (cell / self.columns).checked_add_signed(up)?;
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }
}
