//! The places that a search may stand, and the straight walks between them.
//!
//! A roadmap is a `sketch`, with few nodes and long links, or a `mesh`, which covers all the ground. Links
//! are made on first use, so ground that no search visits costs little.

mod landmarks;
mod lattice;
mod mesh;
mod outlines;
mod passages;
mod per_node;
mod sketch;

use std::ops::Range;

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use ghostrun_world::model::{Fact, World};

use crate::effort::Effort;
pub use lattice::{cell_count, natural_spacing};
use mesh::Mesh;
pub use outlines::Outlines;
pub use passages::Passages;
pub use per_node::PerNode;
use sketch::Sketch;
pub use sketch::{Sparseness, Tripwire};

pub type NodeId = u32;

/// How fine a roadmap is.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// The distance between neighbouring nodes of a mesh, and the unit of length in a search.
    pub spacing: f64,
    /// How far the player keeps from cones, and a player with no radius from walls.
    pub slack: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: NodeId,
    /// In units of the spacing.
    pub length: f32,
    /// Up to two barriers that it is known to cross: doors, and the views of sentries. Each is packed into 16 bits,
    /// with the lowest set for a door, because a roadmap has millions of links.
    barriers: [u16; 2],
}

impl Link {
    const NO_BARRIER: u16 = u16::MAX;

    #[inline]
    fn new(to: NodeId, length: f32) -> Self {
        Self { to, length, barriers: [Self::NO_BARRIER; 2] }
    }

    fn crosses(&mut self, barrier: Fact) {
        let packed = match barrier {
            Fact::Down(guard) | Fact::Lured(guard) => 2 * guard.index(),
            Fact::Used(door) => 2 * door.index() + 1,
        };
        self.barriers = [packed as u16, self.barriers[0]];
    }

    #[inline]
    pub fn barriers(self) -> impl Iterator<Item = Fact> {
        let unpack = |packed: u16| match (usize::from(packed / 2), packed % 2) {
            (index, 0) => Fact::Down(SensorId::from_index(index)),
            (index, _) => Fact::Used(DeviceId::from_index(index)),
        };
        self.barriers.into_iter().take_while(|&packed| packed != Self::NO_BARRIER).map(unpack)
    }
}

enum Layout<'w> {
    Sketch(Box<Sketch>),
    Mesh(Mesh<'w>),
}

pub struct Roadmap<'w> {
    pub grain: Grain,
    pub start: NodeId,
    pub passages: Passages,
    layout: Layout<'w>,
    places: Vec<Vec2>,
    links_of: PerNode<Option<Range<u32>>>,
    links: Vec<Link>,
    /// How long the player takes to walk one spacing, with no body.
    pace: f64,
}

/// The player can walk `path`, with a little more room than the check asks for.
pub fn is_walkable(world: &World, path: Segment) -> bool {
    !world.terrain().solid().is_met_by(path, berth(world))
}

pub fn berth(world: &World) -> f64 {
    (world.player().radius - world.epsilon() / 2.0).max(2.0 * world.touch())
}

impl<'w> Roadmap<'w> {
    /// A mesh of the whole level, or of a narrow corridor along `route`, unless it would be too large.
    pub async fn mesh(
        world: &'w World,
        grain: Grain,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let (mesh, places) = Mesh::new(world, grain, route, effort).await?;
        let mut roadmap = Self::new(world, grain, Layout::Mesh(mesh), places);
        roadmap.passages = Passages::on(world, &mut roadmap, effort).await;
        Some(roadmap)
    }

    /// `None` if the level is too intricate to sketch.
    pub async fn sketch(
        world: &'w World,
        grain: Grain,
        sparseness: Sparseness,
        tripwires: Vec<Tripwire>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        let (sketch, places) = Sketch::new(world, grain, sparseness, tripwires, effort).await?;
        Some(Self::new(world, grain, Layout::Sketch(sketch.into()), places))
    }

    fn new(world: &World, grain: Grain, layout: Layout<'w>, places: Vec<Vec2>) -> Self {
        let (links, pace) = (Vec::with_capacity(512), grain.spacing / world.player().speed);
        // The start is the first landmark.
        Self {
            grain,
            start: 0,
            passages: Passages::default(),
            layout,
            places,
            links_of: PerNode::new(None),
            links,
            pace,
        }
    }

    /// Whether a link may, rarely, touch an obstacle.
    #[inline]
    pub fn is_sketch(&self) -> bool {
        matches!(self.layout, Layout::Sketch(_))
    }

    /// Whether `node` was added by `patch`. Such a node links to all the older ones in sight, but only the
    /// nearest of those link back.
    #[inline]
    pub fn is_patched(&self, node: NodeId) -> bool {
        matches!(&self.layout, Layout::Sketch(sketch) if node >= sketch.first_patched)
    }

    /// Makes a sketch finer around `centre`. Returns the first new node, and the nodes that may link to new ones.
    pub fn patch(&mut self, world: &World, centre: Vec2, effort: &mut Effort<'_>) -> (NodeId, Vec<NodeId>) {
        let first = self.places.len() as NodeId;
        let Layout::Sketch(sketch) = &mut self.layout else { return (first, Vec::new()) };
        let changed = sketch.patch(world, centre, &mut self.places);
        changed.iter().for_each(|&node| self.links_of[node] = None);
        effort.spend(50 + 2 * (self.places.len() - first as usize));
        (first, changed)
    }

    #[inline]
    pub fn at(&self, node: NodeId) -> Vec2 {
        self.places[node as usize]
    }

    #[inline]
    pub fn link(&self, index: u32) -> Link {
        self.links[index as usize]
    }

    /// How long the player takes to walk this many spacings, with no body.
    #[inline]
    pub fn time_to_walk(&self, spacings: f64) -> f64 {
        spacings * self.pace
    }

    /// The indices of the links from `node`. In a mesh, every link has a twin that runs the other way.
    #[inline]
    pub fn links(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        self.links_of[node].clone().unwrap_or_else(|| self.connect(node, effort))
    }

    /// The nodes within `radius` of `path`, but for those in patches.
    pub async fn nodes_near(&mut self, path: Segment, radius: f64, effort: &mut Effort<'_>) -> Vec<NodeId> {
        let mut found = Vec::new();
        let lattice = match &self.layout {
            Layout::Sketch(sketch) => sketch.tiles,
            Layout::Mesh(mesh) => mesh.lattice,
        };
        for cell in lattice.cells_near(path, radius) {
            let before = found.len();
            match &mut self.layout {
                Layout::Sketch(sketch) => {
                    found.extend(sketch.nodes_in(cell).iter().filter(|&&node| node < sketch.first_patched))
                }
                Layout::Mesh(mesh) => found.extend(mesh.nodes_in(cell, &mut self.places)),
            }
            effort.breathe(1 + (found.len() - before) / 8).await;
            let is_far = |node: &mut NodeId| path.distance_squared(self.at(*node)) > radius * radius;
            found.extract_if(before.., is_far).for_each(drop);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn connect(&mut self, node: NodeId, effort: &mut Effort<'_>) -> Range<u32> {
        let first = self.links.len() as u32;
        effort.spend(match &mut self.layout {
            Layout::Sketch(sketch) => sketch.connect(node, &self.places, &mut self.links),
            Layout::Mesh(mesh) => mesh.connect(node, &mut self.places, &mut self.links),
        });
        let links = first..self.links.len() as u32;
        self.links_of[node] = Some(links.clone());
        links
    }
}
