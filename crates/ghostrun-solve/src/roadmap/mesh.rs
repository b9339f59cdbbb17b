//! A square lattice over open ground, and landmarks for the places that a lattice would miss.

use std::ops::Range;

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::{Fact, SensorKind, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::{Cell, Lattice};
use super::{Grain, Link, NodeId, berth, landmarks};
use crate::effort::Effort;

/// The most landmarks in one cell. More would be clutter that makes linking slow.
const LANDMARKS_PER_CELL: usize = 24;

#[derive(Clone, Default)]
struct Occupants {
    landmarks: Range<NodeId>,
    lattice_node: Option<NodeId>,
}

pub struct Mesh<'w> {
    world: &'w World,
    spacing: f64,
    pub lattice: Lattice,
    /// When there is a corridor, only cells that are in this map exist.
    cells: FxHashMap<Cell, Occupants>,
    has_corridor: bool,
    nearby_edges: Vec<Segment>,
}

impl<'w> Mesh<'w> {
    /// The mesh and the places of its landmarks. Lattice nodes are added to those on first use.
    pub async fn new(
        world: &'w World,
        grain: Grain,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<(Self, Vec<Vec2>)> {
        let lattice = Lattice::new(world, grain.spacing);
        let corridor = match route {
            Some(route) => Some(lattice.corridor(route, effort).await?),
            None => None,
        };
        let mut by_cell: FxHashMap<Cell, Vec<Vec2>> = FxHashMap::default();
        let mut filled = Vec::new();
        let is_wanted =
            |cell: &Cell| corridor.as_ref().is_none_or(|cells: &FxHashSet<Cell>| cells.contains(cell));
        let landmarks = landmarks::for_mesh(world, grain, &lattice, effort).await?;
        for at in landmarks {
            effort.breathe(1).await;
            let cell = lattice.cell_of(at);
            if !is_wanted(&cell) {
                continue;
            }
            let held = by_cell.entry(cell).or_insert_with(|| {
                filled.push(cell);
                Vec::new()
            });
            if held.len() < LANDMARKS_PER_CELL && held.iter().all(|other| other.distance(at) > world.touch())
            {
                held.push(at);
            }
        }
        let mut cells: FxHashMap<Cell, Occupants> =
            corridor.iter().flatten().map(|&cell| (cell, Occupants::default())).collect();
        let mut places = Vec::new();
        for cell in filled {
            effort.breathe(1).await;
            let first = places.len() as NodeId;
            places.extend(&by_cell[&cell]);
            cells.entry(cell).or_default().landmarks = first..places.len() as NodeId;
        }
        let (spacing, has_corridor) = (grain.spacing, corridor.is_some());
        Some((Self { world, spacing, lattice, cells, has_corridor, nearby_edges: Vec::new() }, places))
    }

    pub fn nodes_in(&mut self, cell: Cell, places: &mut Vec<Vec2>) -> impl Iterator<Item = NodeId> + use<> {
        let occupants = match self.has_corridor {
            true => self.cells.get_mut(&cell),
            false => Some(self.cells.entry(cell).or_default()),
        };
        let Occupants { landmarks, lattice_node } = occupants.map_or_else(Occupants::default, |occupants| {
            occupants.lattice_node.get_or_insert_with(|| {
                places.push(self.lattice.centre_of(cell));
                places.len() as NodeId - 1
            });
            occupants.clone()
        });
        landmarks.chain(lattice_node)
    }

    /// Adds the links from `node`, and returns the work done.
    pub fn connect(&mut self, node: NodeId, places: &mut Vec<Vec2>, links: &mut Vec<Link>) -> usize {
        let (at, longest, berth) = (places[node as usize], self.lattice.longest_link(), berth(self.world));
        let reach = longest + berth;
        let edges = self.world.terrain().solid().near(Rect::around(at, reach)).map(|edge| edge.segment);
        self.nearby_edges.clear();
        self.nearby_edges.extend(edges.filter(|edge| edge.distance_squared(at) <= reach * reach));
        let first = links.len();
        for cell in self.lattice.cells_around(self.lattice.cell_of(at)) {
            for to in self.nodes_in(cell, places) {
                let walk = Segment::new(at, places[to as usize]);
                let length = walk.length();
                if to != node
                    && length <= longest
                    && !self.nearby_edges.iter().any(|&edge| walk.comes_within(edge, berth))
                {
                    links.push(Link::new(to, (length / self.spacing) as f32));
                }
            }
        }
        if !self.world.occluders().is_plain {
            self.mark_barriers(at, places, &mut links[first..]);
        }
        10 + 2 * self.nearby_edges.len()
    }

    /// Doors and steady beams are too thin for the nodes to show them.
    fn mark_barriers(&self, at: Vec2, places: &[Vec2], links: &mut [Link]) {
        let world = self.world;
        let area = Rect::around(at, self.lattice.longest_link() + world.terrain().door_clearance());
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
            for link in links.iter_mut().filter(|link| link.barriers().all(|known| known != barrier)) {
                if Segment::new(at, places[link.to as usize]).comes_within(line, gap) {
                    link.crosses(barrier);
                }
            }
        }
    }
}
