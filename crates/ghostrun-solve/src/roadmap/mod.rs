//! Roadmaps: graphs of places where the player may stand, joined by straight walks.
//!
//! A navigation mesh has too few places for stealth, because where the player waits and which side of a room he
//! crosses both matter. So the search runs on a graph of points. Its input is the level's geometry and a
//! [`Resolution`]. A roadmap knows nothing about time. It uses the guards' routines only to place nodes and to mark
//! the edges that are always watched. There are two layouts:
//!
//! - A **sparse** roadmap is close to a visibility graph. Its nodes are the obstacles' corners and a few other
//!   places, and its edges are long. It is quick to search, and it solves most levels.
//! - A **dense** roadmap is a square lattice in which each node is joined to its neighbours. It covers all the floor,
//!   or only a corridor along a known plan.
//!
//! Both also have *landmarks*, which are nodes at the places that a lattice would miss, such as inside cover or
//! behind a guard. A node's edges are made on first use, so an area that no search visits costs little.

mod dense;
mod landmarks;
mod lattice;
mod outlines;
mod passages;
mod per_node;
mod sparse;

use std::ops::Range;

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use ghostrun_world::model::{Fact, World};

use crate::effort::Effort;
use dense::DenseLayout;
pub use lattice::{cell_count, natural_spacing};
pub use outlines::Outlines;
pub use passages::Passages;
pub use per_node::PerNode;
pub use sparse::SentryRays;
use sparse::SparseLayout;

/// The index of a node in its roadmap.
pub type NodeId = u32;

/// How fine a roadmap is.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// The distance between neighbouring lattice points of a dense roadmap. It is also a search's unit of length.
    pub spacing: f64,
    /// The distance by which landmarks keep clear of cones and of the edges of cover, and of walls if the player has
    /// no radius. Safe intervals are shortened by the time to walk it.
    pub slack: f64,
    /// The distance that the player keeps from the guards' cones of vision.
    pub cone_slack: f64,
}

impl Resolution {
    /// A resolution that keeps the distance `slack` from everything.
    pub fn new(spacing: f64, slack: f64) -> Self {
        Self { spacing, slack, cone_slack: slack }
    }
}

/// A straight walk from one node to the node `to`.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: NodeId,
    /// The length in spacings.
    pub length: f32,
    /// Up to two barriers that the edge is known to cross: doors, and the views of sentries. A roadmap has millions
    /// of edges, so each barrier is packed into 16 bits, of which the lowest is set for a door.
    barriers: [u16; 2],
}

impl Edge {
    const NO_BARRIER: u16 = u16::MAX;

    #[inline]
    fn new(to: NodeId, length: f32) -> Self {
        Self { to, length, barriers: [Self::NO_BARRIER; 2] }
    }

    /// Records that the edge crosses `barrier`. Only the last two are kept, which is safe because the search tests
    /// each walk that it takes.
    fn add_barrier(&mut self, barrier: Fact) {
        let packed = match barrier {
            Fact::Down(guard) | Fact::Lured(guard) => 2 * guard.index(),
            Fact::Used(door) => 2 * door.index() + 1,
        };
        self.barriers = [packed as u16, self.barriers[0]];
    }

    /// The barriers that the edge is known to cross, each as the fact that removes it.
    #[inline]
    pub fn barriers(self) -> impl Iterator<Item = Fact> {
        let unpack = |packed: u16| match (usize::from(packed / 2), packed % 2) {
            (index, 0) => Fact::Down(SensorId::from_index(index)),
            (index, _) => Fact::Used(DeviceId::from_index(index)),
        };
        self.barriers.into_iter().take_while(|&packed| packed != Self::NO_BARRIER).map(unpack)
    }
}

/// What places the nodes and finds their edges.
enum Layout<'w> {
    Sparse(Box<SparseLayout>),
    Dense(DenseLayout<'w>),
}

/// A graph whose nodes and edges are made as a search asks for them.
pub struct Roadmap<'w> {
    pub resolution: Resolution,
    /// The node at which the player starts.
    pub start: NodeId,
    pub passages: Passages,
    layout: Layout<'w>,
    positions: Vec<Vec2>,
    /// For each node, its range of `edges`, once they have been made.
    edges_of: PerNode<Option<Range<u32>>>,
    edges: Vec<Edge>,
    /// The time that the player takes to walk one spacing, when he carries no body.
    seconds_per_spacing: f64,
}

/// Whether `path` is clear of walls and fences, with a little more room than the verifier asks for.
pub fn is_walkable(world: &World, path: Segment) -> bool {
    !world.terrain().solid().is_met_by(path, wall_gap(world))
}

/// The distance that the player's centre must keep from walls and fences on a roadmap.
pub fn wall_gap(world: &World) -> f64 {
    (world.player().radius - world.epsilon() / 2.0).max(2.0 * world.touch())
}

impl<'w> Roadmap<'w> {
    /// A dense roadmap of the whole level, or of a narrow corridor along `route`. Returns `None` if it would be too
    /// large.
    pub async fn dense(
        world: &'w World,
        resolution: Resolution,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let (dense, positions) = DenseLayout::new(world, resolution, route, effort).await?;
        let mut roadmap = Self::new(world, resolution, Layout::Dense(dense), positions);
        roadmap.passages = Passages::on(world, &mut roadmap, effort).await;
        Some(roadmap)
    }

    /// A sparse roadmap of the whole level. It has no passages. Returns `None` if the level is too intricate for one.
    pub async fn sparse(
        world: &'w World,
        resolution: Resolution,
        sentry_rays: Vec<SentryRays>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let (sparse, positions) = SparseLayout::new(world, resolution, sentry_rays, effort).await?;
        Some(Self::new(world, resolution, Layout::Sparse(sparse.into()), positions))
    }

    fn new(world: &World, resolution: Resolution, layout: Layout<'w>, positions: Vec<Vec2>) -> Self {
        let edges = Vec::with_capacity(512);
        let seconds_per_spacing = resolution.spacing / world.player().speed;
        // The start is the first landmark.
        Self {
            resolution,
            start: 0,
            passages: Passages::default(),
            layout,
            positions,
            edges_of: PerNode::new(None),
            edges,
            seconds_per_spacing,
        }
    }

    /// Whether the roadmap is sparse. If it is, an edge may on rare occasions touch an obstacle.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        matches!(self.layout, Layout::Sparse(_))
    }

    /// Whether `node` was added by [`Roadmap::patch`]. Such a node has edges to all the older nodes in sight, but
    /// only the nearest of those have edges back.
    #[inline]
    pub fn is_patched(&self, node: NodeId) -> bool {
        matches!(&self.layout, Layout::Sparse(sparse) if node >= sparse.first_patched)
    }

    /// Adds closer nodes to a sparse roadmap around `centre`, and does nothing to a dense one. Returns the id of the
    /// first new node, and the older nodes that may have gained edges.
    pub fn patch(&mut self, world: &World, centre: Vec2, effort: &mut Effort<'_>) -> (NodeId, Vec<NodeId>) {
        let first = self.positions.len() as NodeId;
        let Layout::Sparse(sparse) = &mut self.layout else { return (first, Vec::new()) };
        let changed = sparse.patch(world, centre, &mut self.positions);
        changed.iter().for_each(|&node| self.edges_of[node] = None);
        effort.spend(50 + 2 * (self.positions.len() - first as usize));
        (first, changed)
    }

    /// The memory of the roadmap and of a search's tables for its nodes, in entries of 32 bytes.
    #[inline]
    pub fn size(&self) -> usize {
        4 * self.positions.len() + 3 * self.edges.len() / 8
    }

    /// The position of `node`.
    #[inline]
    pub fn at(&self, node: NodeId) -> Vec2 {
        self.positions[node as usize]
    }

    #[inline]
    pub fn edge(&self, index: u32) -> Edge {
        self.edges[index as usize]
    }

    /// The seconds that the player takes to walk this many spacings, when he carries no body.
    #[inline]
    pub fn time_to_walk(&self, spacings: f64) -> f64 {
        spacings * self.seconds_per_spacing
    }

    /// The indices of the edges that leave `node`. In a dense roadmap, every edge has a twin that runs the other way.
    #[inline]
    pub fn edges(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        self.edges_of[node].clone().unwrap_or_else(|| self.connect(node, effort))
    }

    /// The nodes within `radius` of `path`, in order of id. Nodes in patches are left out.
    pub async fn nodes_near(&mut self, path: Segment, radius: f64, effort: &mut Effort<'_>) -> Vec<NodeId> {
        let mut found = Vec::new();
        let lattice = match &self.layout {
            Layout::Sparse(sparse) => sparse.tiles,
            Layout::Dense(dense) => dense.lattice,
        };
        for cell in lattice.cells_near(path, radius) {
            let before = found.len();
            match &mut self.layout {
                Layout::Sparse(sparse) => {
                    found.extend(sparse.nodes_in(cell).iter().filter(|&&node| node < sparse.first_patched))
                }
                Layout::Dense(dense) => found.extend(dense.nodes_in(cell, &mut self.positions)),
            }
            effort.spend_and_yield(1 + (found.len() - before) / 8).await;
            let is_far = |node: &mut NodeId| path.distance_squared(self.at(*node)) > radius * radius;
            found.extract_if(before.., is_far).for_each(drop);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Makes and stores the edges that leave `node`, and returns their indices.
    fn connect(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        let first = self.edges.len() as u32;
        effort.spend(match &mut self.layout {
            Layout::Sparse(sparse) => sparse.connect(node, &self.positions, &mut self.edges),
            Layout::Dense(dense) => dense.connect(node, &mut self.positions, &mut self.edges),
        });
        let edges = first..self.edges.len() as u32;
        self.edges_of[node] = Some(edges.clone());
        edges
    }
}
