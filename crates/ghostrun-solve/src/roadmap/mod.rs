//! The places that a search may stand, and the straight walks between them.
//!
//! A square lattice covers open ground, and landmarks add the places that a lattice would miss. Lattice
//! nodes and all links are made on first use, so ground that no search visits costs nothing.

mod landmarks;
mod lattice;

use std::ops::Range;

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::level::World;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::Effort;
use lattice::{Cell, Lattice};
pub use lattice::{cell_count, natural_spacing};

pub type NodeId = u32;

/// The most landmarks in one cell. More would be clutter that makes linking slow.
const LANDMARKS_PER_CELL: usize = 24;

/// How fine a roadmap is.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// The distance between neighbouring nodes.
    pub spacing: f64,
    /// How far the player keeps from cones, and a player with no radius from walls.
    pub slack: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: NodeId,
    /// In units of the spacing.
    pub length: f32,
}

struct Node {
    at: Vec2,
    links: Option<Range<u32>>,
}

#[derive(Clone, Default)]
struct Occupants {
    landmarks: Range<NodeId>,
    lattice_node: Option<NodeId>,
}

pub struct Roadmap<'w> {
    world: &'w World,
    pub grain: Grain,
    pub start: NodeId,
    lattice: Lattice,
    /// When there is a corridor, only cells that are in this map exist.
    cells: FxHashMap<Cell, Occupants>,
    has_corridor: bool,
    nodes: Vec<Node>,
    links: Vec<Link>,
    nearby_edges: Vec<Segment>,
}

/// The player can walk `path`, with a little more room than the check asks for.
pub fn is_walkable(world: &World, path: Segment) -> bool {
    !world.solid.is_met_by(path, berth(world))
}

fn berth(world: &World) -> f64 {
    (world.def.player.radius - world.epsilon / 2.0).max(2.0 * world.touch)
}

impl<'w> Roadmap<'w> {
    /// A roadmap of the whole level, or of a narrow corridor along `route`, unless it would be too large.
    pub async fn new(
        world: &'w World,
        grain: Grain,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let lattice = Lattice::new(world, grain.spacing);
        let corridor = match route {
            Some(route) => Some(lattice.corridor(route, effort).await?),
            None => None,
        };
        let mut by_cell: FxHashMap<Cell, Vec<Vec2>> = FxHashMap::default();
        let mut filled = Vec::new();
        let is_wanted =
            |cell: &Cell| corridor.as_ref().is_none_or(|cells: &FxHashSet<Cell>| cells.contains(cell));
        let landmarks = landmarks::of(world, grain, &lattice, effort).await?;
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
            if held.len() < LANDMARKS_PER_CELL && held.iter().all(|other| other.distance(at) > world.touch) {
                held.push(at);
            }
        }
        let mut cells: FxHashMap<Cell, Occupants> =
            corridor.iter().flatten().map(|&cell| (cell, Occupants::default())).collect();
        let mut nodes = Vec::new();
        for cell in filled {
            effort.breathe(1).await;
            let first = nodes.len() as NodeId;
            nodes.extend(by_cell[&cell].iter().map(|&at| Node { at, links: None }));
            cells.entry(cell).or_default().landmarks = first..nodes.len() as NodeId;
        }
        // The start is the first landmark.
        let (start, has_corridor) = (0, corridor.is_some());
        Some(Self {
            world,
            grain,
            start,
            lattice,
            cells,
            has_corridor,
            nodes,
            links: Vec::new(),
            nearby_edges: Vec::new(),
        })
    }

    #[inline]
    pub fn at(&self, node: NodeId) -> Vec2 {
        self.nodes[node as usize].at
    }

    #[inline]
    pub fn link(&self, index: u32) -> Link {
        self.links[index as usize]
    }

    /// How long the player takes to walk this many spacings, with no body.
    #[inline]
    pub fn time_to_walk(&self, spacings: f64) -> f64 {
        spacings * self.grain.spacing / self.world.def.player.speed
    }

    /// The indices of the links from `node`. Every link has a twin that runs the other way.
    #[inline]
    pub fn links(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        self.nodes[node as usize].links.clone().unwrap_or_else(|| self.connect(node, effort))
    }

    /// The nodes within `radius` of `path`.
    pub async fn nodes_near(&mut self, path: Segment, radius: f64, effort: &mut Effort<'_>) -> Vec<NodeId> {
        let mut found = Vec::new();
        for cell in self.lattice.cells_near(path, radius) {
            effort.breathe(1).await;
            let nodes = self.nodes_in(cell);
            found.extend(nodes.filter(|&node| path.distance_squared(self.at(node)) <= radius * radius));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn nodes_in(&mut self, cell: Cell) -> impl Iterator<Item = NodeId> + use<> {
        let occupants = match self.has_corridor {
            true => self.cells.get_mut(&cell),
            false => Some(self.cells.entry(cell).or_default()),
        };
        let Occupants { landmarks, lattice_node } = occupants.map_or_else(Occupants::default, |occupants| {
            occupants.lattice_node.get_or_insert_with(|| {
                self.nodes.push(Node { at: self.lattice.centre_of(cell), links: None });
                self.nodes.len() as NodeId - 1
            });
            occupants.clone()
        });
        landmarks.chain(lattice_node)
    }

    fn connect(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        let (at, longest, berth) = (self.at(node), self.lattice.longest_link(), berth(self.world));
        let reach = longest + berth;
        let edges = self.world.solid.near(Rect::around(at, reach)).map(|edge| edge.segment);
        self.nearby_edges.clear();
        self.nearby_edges.extend(edges.filter(|edge| edge.distance_squared(at) <= reach * reach));

        let first = self.links.len() as u32;
        for cell in self.lattice.cells_around(self.lattice.cell_of(at)) {
            for to in self.nodes_in(cell) {
                let walk = Segment::new(at, self.at(to));
                let length = walk.length();
                if to != node
                    && length <= longest
                    && !self.nearby_edges.iter().any(|&edge| walk.comes_within(edge, berth))
                {
                    self.links.push(Link { to, length: (length / self.grain.spacing) as f32 });
                }
            }
        }
        effort.spend(10 + 2 * self.nearby_edges.len());
        let links = first..self.links.len() as u32;
        self.nodes[node as usize].links = Some(links.clone());
        links
    }
}

/// A value for each node, growing as the roadmap does.
pub struct PerNode<T> {
    values: Vec<T>,
    blank: T,
}

impl<T: Clone> PerNode<T> {
    pub fn new(blank: T) -> Self {
        Self { values: Vec::new(), blank }
    }
}

impl<T> std::ops::Index<NodeId> for PerNode<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: NodeId) -> &T {
        self.values.get(node as usize).unwrap_or(&self.blank)
    }
}

impl<T: Clone> std::ops::IndexMut<NodeId> for PerNode<T> {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        if self.values.len() <= node as usize {
            self.values.resize(node as usize + 64, self.blank.clone());
        }
        &mut self.values[node as usize]
    }
}
