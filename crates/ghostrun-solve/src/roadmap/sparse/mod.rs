//! The sparse layout: obstacle corners and a few other places, each joined to all the nearby nodes in sight.
//!
//! A sparse roadmap misses narrow routes, but most levels can be solved on one in a fraction of the time that a dense
//! one needs. Where a search gets stuck, it can add a *patch* of closer nodes.
//!
//! The level is divided into *tiles* that are as wide as the longest edge, so a node's edges all end in its own tile
//! or in a neighbour. Edges are computed in single precision and against mitred outlines, so the search tests again
//! each one that it takes.

mod occlusion;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use rustc_hash::FxHashSet;

use super::lattice::{Cell, Lattice};
use super::outlines::Outlines;
use super::{Edge, NodeId, Resolution, landmarks};
use crate::effort::Effort;
use crate::tuning;
use occlusion::{Blockers, LANES, OcclusionTester, Point, Points};

/// Lines that a sentry always watches. An edge that crosses one crosses his view.
pub struct SentryRays {
    pub guard: SensorId,
    pub lines: Vec<Segment>,
}

/// All that the edges from one tile may meet, in the tile's local coordinates and packed for the occlusion tester.
#[derive(Default)]
struct Neighbourhood {
    nodes: Vec<NodeId>,
    /// The position of each of `nodes`.
    points: Points,
    walls: Blockers,
    /// For each sentry nearby: his id, a box around his rays, and the rays.
    sentry_rays: Vec<(SensorId, Rect, Blockers)>,
}

/// Places the nodes of a sparse roadmap, and finds their edges.
pub struct SparseLayout {
    pub tiles: Lattice,
    nodes_by_tile: Vec<Vec<NodeId>>,
    /// The nodes with this id or a higher one were added in patches.
    pub first_patched: NodeId,
    /// Every patch takes its nodes from this one lattice, so that overlapping patches share them.
    patch_lattice: Lattice,
    patch_radius: f64,
    /// The cells of `patch_lattice` that some patch has covered.
    patched: FxHashSet<Cell>,
    /// The neighbourhood of each tile. It is made on first use.
    neighbourhoods: Vec<Option<Neighbourhood>>,
    walls: BoxTree<Segment>,
    sentry_rays: BoxTree<(Rect, SentryRays)>,
    spacing: f64,
    max_edge_length: f64,
    occlusion: OcclusionTester,
}

impl SparseLayout {
    /// Returns the layout and the positions of its nodes, or `None` if the level is too intricate.
    pub async fn new(
        world: &World,
        resolution: Resolution,
        sentry_rays: Vec<SentryRays>,
        effort: &mut Effort<'_>,
    ) -> Option<(Self, Vec<Vec2>)> {
        if world.terrain().solid().edge_count() > tuning::SPARSE_MAX_OBSTACLE_EDGES {
            return None;
        }
        let Outlines { edges, mut corners } = Outlines::of(world, resolution.slack);
        effort.spend_and_yield(edges.len()).await;
        let stride = tuning::SPARSE_STRIDE * resolution.spacing;
        corners.extend(Lattice::new(world, stride).inner_corners());
        let mut positions = landmarks::for_sparse_roadmap(world, resolution.slack, stride, effort).await?;
        for at in corners {
            effort.spend_and_yield(1 + world.terrain().walls().work_at(at) / 4).await;
            positions.extend(world.terrain().has_room_at(at).then_some(at));
        }

        let max_edge_length = tuning::SPARSE_MAX_EDGE_LENGTH * resolution.spacing;
        let tiles = if positions.len() <= tuning::MAX_NODES_IN_ONE_TILE {
            Lattice::whole(world)
        } else {
            Lattice::at_least(world, max_edge_length)
        };
        let mut nodes_by_tile = vec![Vec::new(); tiles.cells()];
        for (node, &at) in (0..).zip(&positions) {
            nodes_by_tile[tiles.index_of(tiles.cell_of(at))].push(node);
        }
        let extent =
            |rays: &SentryRays| Rect::enclosing(rays.lines.iter().flat_map(|line| [line.from, line.to]));
        let sparse = Self {
            tiles,
            nodes_by_tile,
            first_patched: positions.len() as NodeId,
            patch_lattice: Lattice::new(world, tuning::PATCH_STRIDE * resolution.spacing),
            patch_radius: tuning::PATCH_RADIUS * resolution.spacing,
            patched: FxHashSet::default(),
            neighbourhoods: (0..tiles.cells()).map(|_| None).collect(),
            walls: BoxTree::new(edges.into_iter().map(|edge| (edge.extent(), edge))),
            sentry_rays: BoxTree::new(
                sentry_rays.into_iter().map(|rays| (extent(&rays), (extent(&rays), rays))),
            ),
            spacing: resolution.spacing,
            max_edge_length,
            occlusion: OcclusionTester::new(),
        };
        Some((sparse, positions))
    }

    pub fn nodes_in(&self, tile: Cell) -> &[NodeId] {
        &self.nodes_by_tile[self.tiles.index_of(tile)]
    }

    /// Adds closer nodes around `centre`. Returns the older nodes whose edges must be made again.
    pub fn patch(&mut self, world: &World, centre: Vec2, positions: &mut Vec<Vec2>) -> Vec<NodeId> {
        let centre = Segment::point(centre);
        let older = positions.len() as NodeId;
        let is_within = |at: Vec2, radius: f64| at.distance(centre.from) <= radius;
        for cell in self.patch_lattice.cells_near(centre, self.patch_radius) {
            let at = self.patch_lattice.centre_of(cell);
            if is_within(at, self.patch_radius)
                && self.patched.insert(cell)
                && world.terrain().has_room_at(at)
            {
                self.nodes_by_tile[self.tiles.index_of(self.tiles.cell_of(at))]
                    .push(positions.len() as NodeId);
                positions.push(at);
            }
        }
        let radius = self.patch_radius + self.patch_lattice.longest_edge();
        let mut changed = Vec::new();
        for tile in self.tiles.cells_near(centre, radius).filter(|_| positions.len() as NodeId > older) {
            self.neighbourhoods[self.tiles.index_of(tile)] = None;
            changed.extend(
                self.nodes_in(tile)
                    .iter()
                    .filter(|&&node| node < older && is_within(positions[node as usize], radius)),
            );
        }
        changed
    }

    /// Appends the edges that leave `node` to `edges`, and returns the work done.
    pub fn connect(&mut self, node: NodeId, positions: &[Vec2], edges: &mut Vec<Edge>) -> usize {
        let at = positions[node as usize];
        let tile = self.tiles.cell_of(at);
        let slot = self.tiles.index_of(tile);
        if self.neighbourhoods[slot].is_none() {
            self.neighbourhoods[slot] = Some(self.neighbourhood_of(tile, positions));
        }
        let eye = self.local(tile, at);
        let max_edge_length = (self.max_edge_length / self.spacing) as f32;
        let Some(neighbourhood) = &self.neighbourhoods[slot] else { return 0 };
        let mut work =
            self.occlusion.find_clear(eye, max_edge_length, &neighbourhood.walls, &neighbourhood.points);

        let longest_to_a_patch = (self.patch_lattice.longest_edge() / self.spacing) as f32;
        // Add an edge to each node in sight. Until the last line, `to` is the node's index in the neighbourhood.
        let first = edges.len();
        for (group, mut lanes) in self.occlusion.clear.iter().copied().enumerate() {
            while lanes != 0 {
                let index = group * LANES + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let [x, y] = neighbourhood.points.get(index);
                let x = x - eye[0];
                let y = y - eye[1];
                let length = (x * x + y * y).sqrt();
                if neighbourhood.nodes[index] < self.first_patched || length <= longest_to_a_patch {
                    edges.push(Edge::new(index as NodeId, length));
                }
            }
        }
        // An edge crosses a sentry's view if one of his rays hides its far end.
        let edges = &mut edges[first..];
        for (guard, extent, lines) in &neighbourhood.sentry_rays {
            if extent.distance(at) < self.max_edge_length {
                work += self.occlusion.find_clear(eye, max_edge_length, lines, &neighbourhood.points);
                let crossing = edges.iter_mut().filter(|edge| !self.occlusion.is_clear(edge.to as usize));
                crossing.for_each(|edge| edge.add_barrier(Fact::Down(*guard)));
            }
        }
        edges.iter_mut().for_each(|edge| edge.to = neighbourhood.nodes[edge.to as usize]);
        2 + work + edges.len() / 4
    }

    /// Gathers the neighbourhood of `tile`. The result is empty if the area is too crowded.
    fn neighbourhood_of(&self, tile: Cell, positions: &[Vec2]) -> Neighbourhood {
        let tile_bounds = Rect::enclosing(self.nodes_in(tile).iter().map(|&node| positions[node as usize]));
        let mut nodes = Vec::with_capacity(tuning::MAX_NODES_IN_ONE_TILE);
        nodes.extend(self.tiles.cells_around(tile).flat_map(|tile| self.nodes_in(tile)));
        nodes.retain(|&node| tile_bounds.distance(positions[node as usize]) <= self.max_edge_length);
        let area = Rect::enclosing(nodes.iter().map(|&node| positions[node as usize]));
        let edge = |line: &Segment| [line.from, line.to].map(|end| self.local(tile, end));
        let mut walls = Vec::with_capacity(tuning::MAX_NODES_IN_ONE_TILE);
        walls.extend(self.walls.near(area).take(tuning::MAX_NEIGHBOURHOOD_SIZE).map(edge));
        if nodes.len() + walls.len() >= tuning::MAX_NEIGHBOURHOOD_SIZE {
            return Neighbourhood::default();
        }
        let points = Points::new(nodes.iter().map(|&node| self.local(tile, positions[node as usize])));
        let both_ways = |rays: &SentryRays| {
            Blockers::new(
                &rays.lines.iter().map(edge).flat_map(|[a, b]| [[a, b], [b, a]]).collect::<Vec<_>>(),
            )
        };
        let sentry_rays =
            self.sentry_rays.near(area).map(|(extent, rays)| (rays.guard, *extent, both_ways(rays)));
        Neighbourhood { nodes, points, walls: Blockers::new(&walls), sentry_rays: sentry_rays.collect() }
    }

    /// `at`, measured in spacings from the middle of `tile`. Such numbers suit single precision at any scale.
    fn local(&self, tile: Cell, at: Vec2) -> Point {
        ((at - self.tiles.centre_of(tile)) / self.spacing).to_array().map(|value| value as f32)
    }
}
