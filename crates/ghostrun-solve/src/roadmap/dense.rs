//! The dense layout: a node at every lattice point, plus the landmarks, each joined to the nodes in the cells around
//! it.

use std::ops::Range;

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::{Fact, SensorKind, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::{Cell, Lattice};
use super::{Edge, NodeId, Resolution, landmarks, wall_gap};
use crate::effort::Effort;
use crate::tuning;

/// The nodes in one cell.
#[derive(Clone, Default)]
struct CellNodes {
    landmarks: Range<NodeId>,
    /// The node at the cell's centre. It is made on first use.
    lattice_node: Option<NodeId>,
}

/// Places the nodes of a dense roadmap, and finds their edges.
pub struct DenseLayout<'w> {
    world: &'w World,
    spacing: f64,
    pub lattice: Lattice,
    /// The nodes of each cell. If there is a corridor, only the cells in this map exist.
    cells: FxHashMap<Cell, CellNodes>,
    has_corridor: bool,
    /// Scratch space for `connect`.
    nearby_walls: Vec<Segment>,
}

impl<'w> DenseLayout<'w> {
    /// Returns the layout and the positions of its landmarks, or `None` if there would be too many cells or
    /// landmarks. Lattice nodes are added to those positions on first use.
    pub async fn new(
        world: &'w World,
        resolution: Resolution,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<(Self, Vec<Vec2>)> {
        let lattice = Lattice::new(world, resolution.spacing);
        let corridor = match route {
            Some(route) => Some(lattice.corridor(route, effort).await?),
            None => None,
        };
        let mut by_cell: FxHashMap<Cell, Vec<Vec2>> = FxHashMap::default();
        let mut filled = Vec::new();
        let is_wanted =
            |cell: &Cell| corridor.as_ref().is_none_or(|cells: &FxHashSet<Cell>| cells.contains(cell));
        let landmarks = landmarks::for_dense_roadmap(world, resolution, &lattice, effort).await?;
        for at in landmarks {
            effort.spend_and_yield(1).await;
            let cell = lattice.cell_of(at);
            if !is_wanted(&cell) {
                continue;
            }
            let in_cell = by_cell.entry(cell).or_insert_with(|| {
                filled.push(cell);
                Vec::new()
            });
            if in_cell.len() < tuning::MAX_LANDMARKS_PER_CELL
                && in_cell.iter().all(|other| other.distance(at) > world.touch())
            {
                in_cell.push(at);
            }
        }
        // Number the landmarks cell by cell, so that those of one cell are a range of ids.
        let mut cells: FxHashMap<Cell, CellNodes> =
            corridor.iter().flatten().map(|&cell| (cell, CellNodes::default())).collect();
        let mut positions = Vec::new();
        for cell in filled {
            effort.spend_and_yield(1).await;
            let first = positions.len() as NodeId;
            positions.extend(&by_cell[&cell]);
            cells.entry(cell).or_default().landmarks = first..positions.len() as NodeId;
        }
        let spacing = resolution.spacing;
        let has_corridor = corridor.is_some();
        Some((Self { world, spacing, lattice, cells, has_corridor, nearby_walls: Vec::new() }, positions))
    }

    /// The nodes in `cell`. If its lattice node is new, that is added to `positions`.
    pub fn nodes_in(
        &mut self,
        cell: Cell,
        positions: &mut Vec<Vec2>,
    ) -> impl Iterator<Item = NodeId> + use<> {
        let nodes = match self.has_corridor {
            true => self.cells.get_mut(&cell),
            false => Some(self.cells.entry(cell).or_default()),
        };
        let CellNodes { landmarks, lattice_node } = nodes.map_or_else(CellNodes::default, |nodes| {
            nodes.lattice_node.get_or_insert_with(|| {
                positions.push(self.lattice.centre_of(cell));
                positions.len() as NodeId - 1
            });
            nodes.clone()
        });
        landmarks.chain(lattice_node)
    }

    /// Appends the edges that leave `node` to `edges`, and returns the work done.
    pub fn connect(&mut self, node: NodeId, positions: &mut Vec<Vec2>, edges: &mut Vec<Edge>) -> usize {
        let at = positions[node as usize];
        let longest = self.lattice.longest_edge();
        let wall_gap = wall_gap(self.world);
        let reach = longest + wall_gap;
        let walls = self.world.terrain().solid().near(Rect::around(at, reach)).map(|edge| edge.segment);
        self.nearby_walls.clear();
        self.nearby_walls.extend(walls.filter(|edge| edge.distance_squared(at) <= reach * reach));
        let first = edges.len();
        for cell in self.lattice.cells_around(self.lattice.cell_of(at)) {
            for to in self.nodes_in(cell, positions) {
                let walk = Segment::new(at, positions[to as usize]);
                let length = walk.length();
                if to != node
                    && length <= longest
                    && !self.nearby_walls.iter().any(|&edge| walk.comes_within(edge, wall_gap))
                {
                    edges.push(Edge::new(to, (length / self.spacing) as f32));
                }
            }
        }
        if !self.world.occluders().is_plain {
            self.mark_barriers(at, positions, &mut edges[first..]);
        }
        10 + 2 * self.nearby_walls.len()
    }

    /// Marks the `edges` from `at` that cross a door, or a laser that is always on. Those are so thin that they may
    /// lie between two nodes.
    fn mark_barriers(&self, at: Vec2, positions: &[Vec2], edges: &mut [Edge]) {
        let world = self.world;
        let area = Rect::around(at, self.lattice.longest_edge() + world.terrain().door_clearance());
        let doors = world
            .terrain()
            .doors()
            .near(area)
            .map(|&(edge, door)| (edge.segment, world.terrain().door_clearance(), Fact::Used(door)));
        let beams = world.sensors().near(area).filter_map(|guard| {
            let SensorKind::Laser { beam, is_always_on: true } = world.sensor(guard).kind else {
                return None;
            };
            Some((beam, world.sensor(guard).main.player_radius + world.touch(), Fact::Down(guard)))
        });
        for (line, gap, barrier) in doors.chain(beams) {
            for edge in edges.iter_mut().filter(|edge| edge.barriers().all(|known| known != barrier)) {
                if Segment::new(at, positions[edge.to as usize]).comes_within(line, gap) {
                    edge.add_barrier(barrier);
                }
            }
        }
    }
}
