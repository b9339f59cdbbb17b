//! A roadmap of corners and a few other places, each linked to all that are in sight nearby.
//!
//! Links are worked out in single precision and with the obstacles' corners mitred, so a search checks the
//! ones that it takes. A sketch misses narrow ways, but most levels can be solved on one in a fraction of the
//! time that a mesh needs.

mod shading;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use rustc_hash::FxHashSet;

use super::lattice::{Cell, Lattice};
use super::outlines::Outlines;
use super::{Grain, Link, NodeId, landmarks};
use crate::effort::Effort;
use shading::{Edges, LANES, Point, Points, Shader};

/// A level with more edges, or a tile with more nodes and edges around it, is not sketched.
const MOST_EDGES: usize = 20_000;
const MOST_IN_A_DISTRICT: usize = 1_500;
/// With no more nodes than this, the whole level is one tile.
const FEW_NODES: usize = 100;

/// How sparse a sketch is, in spacings.
#[derive(Clone, Copy, Debug)]
pub struct Sparseness {
    /// The distance between places on open ground.
    pub stride: f64,
    /// The longest link.
    pub reach: f64,
    /// The distance between places in a patch, and how far a patch extends.
    pub patch_stride: f64,
    pub patch_radius: f64,
}

/// Lines that a sentry always watches. They show which links cross his view.
pub struct Tripwire {
    pub guard: SensorId,
    pub lines: Vec<Segment>,
}

/// All that the links from one tile may meet, in the form that a `Shader` takes.
#[derive(Default)]
struct District {
    nodes: Vec<NodeId>,
    points: Points,
    edges: Edges,
    tripwires: Vec<(SensorId, Rect, Edges)>,
}

pub struct Sketch {
    pub tiles: Lattice,
    nodes_by_tile: Vec<Vec<NodeId>>,
    /// Nodes from this one on were added in patches.
    pub first_patched: NodeId,
    patch_lattice: Lattice,
    patch_radius: f64,
    patched: FxHashSet<Cell>,
    districts: Vec<Option<District>>,
    edges: BoxTree<Segment>,
    tripwires: BoxTree<(Rect, Tripwire)>,
    spacing: f64,
    reach: f64,
    shader: Shader,
}

impl Sketch {
    /// The sketch and the places of its nodes.
    pub async fn new(
        world: &World,
        grain: Grain,
        sparseness: Sparseness,
        tripwires: Vec<Tripwire>,
        effort: &mut Effort<'_>,
    ) -> Option<(Self, Vec<Vec2>)> {
        if world.terrain().solid().edge_count() > MOST_EDGES {
            return None;
        }
        let Outlines { edges, mut corners } = Outlines::of(world, grain.slack);
        effort.breathe(edges.len()).await;
        let stride = sparseness.stride * grain.spacing;
        corners.extend(Lattice::new(world, stride).inner_corners());
        let mut places = landmarks::for_sketch(world, grain.slack, stride, effort).await?;
        for at in corners {
            effort.breathe(1 + world.terrain().walls().work_at(at) / 4).await;
            places.extend(world.terrain().has_room_at(at).then_some(at));
        }

        let reach = sparseness.reach * grain.spacing;
        let tiles =
            if places.len() <= FEW_NODES { Lattice::whole(world) } else { Lattice::at_least(world, reach) };
        let mut nodes_by_tile = vec![Vec::new(); tiles.cells()];
        for (node, &at) in (0..).zip(&places) {
            nodes_by_tile[tiles.index_of(tiles.cell_of(at))].push(node);
        }
        let extent =
            |wire: &Tripwire| Rect::enclosing(wire.lines.iter().flat_map(|line| [line.from, line.to]));
        let sketch = Self {
            tiles,
            nodes_by_tile,
            first_patched: places.len() as NodeId,
            patch_lattice: Lattice::new(world, sparseness.patch_stride * grain.spacing),
            patch_radius: sparseness.patch_radius * grain.spacing,
            patched: FxHashSet::default(),
            districts: (0..tiles.cells()).map(|_| None).collect(),
            edges: BoxTree::new(edges.into_iter().map(|edge| (edge.extent(), edge))),
            tripwires: BoxTree::new(tripwires.into_iter().map(|wire| (extent(&wire), (extent(&wire), wire)))),
            spacing: grain.spacing,
            reach,
            shader: Shader::new(),
        };
        Some((sketch, places))
    }

    pub fn nodes_in(&self, tile: Cell) -> &[NodeId] {
        &self.nodes_by_tile[self.tiles.index_of(tile)]
    }

    /// Adds closer nodes around `centre`. Returns the older nodes whose links that changes.
    pub fn patch(&mut self, world: &World, centre: Vec2, places: &mut Vec<Vec2>) -> Vec<NodeId> {
        let (centre, older) = (Segment::point(centre), places.len() as NodeId);
        let is_within = |at: Vec2, radius: f64| at.distance(centre.from) <= radius;
        for cell in self.patch_lattice.cells_near(centre, self.patch_radius) {
            let at = self.patch_lattice.centre_of(cell);
            if is_within(at, self.patch_radius)
                && self.patched.insert(cell)
                && world.terrain().has_room_at(at)
            {
                self.nodes_by_tile[self.tiles.index_of(self.tiles.cell_of(at))].push(places.len() as NodeId);
                places.push(at);
            }
        }
        let (radius, mut changed) = (self.patch_radius + self.patch_lattice.longest_link(), Vec::new());
        for tile in self.tiles.cells_near(centre, radius).filter(|_| places.len() as NodeId > older) {
            self.districts[self.tiles.index_of(tile)] = None;
            changed.extend(
                self.nodes_in(tile)
                    .iter()
                    .filter(|&&node| node < older && is_within(places[node as usize], radius)),
            );
        }
        changed
    }

    /// Adds the links from `node`, and returns the work done.
    pub fn connect(&mut self, node: NodeId, places: &[Vec2], links: &mut Vec<Link>) -> usize {
        let at = places[node as usize];
        let tile = self.tiles.cell_of(at);
        let slot = self.tiles.index_of(tile);
        if self.districts[slot].is_none() {
            self.districts[slot] = Some(self.survey(tile, places));
        }
        let (eye, reach) = (self.local(tile, at), (self.reach / self.spacing) as f32);
        let Some(district) = &self.districts[slot] else { return 0 };
        let mut work = self.shader.find_clear(eye, reach, &district.edges, &district.points);

        let longest_to_a_patch = (self.patch_lattice.longest_link() / self.spacing) as f32;
        // Until the end, a link names its node's place in the district.
        let first = links.len();
        for (group, mut lanes) in self.shader.clear.iter().copied().enumerate() {
            while lanes != 0 {
                let index = group * LANES + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let [x, y] = district.points.get(index);
                let (x, y) = (x - eye[0], y - eye[1]);
                let length = (x * x + y * y).sqrt();
                if district.nodes[index] < self.first_patched || length <= longest_to_a_patch {
                    links.push(Link::new(index as NodeId, length));
                }
            }
        }
        let links = &mut links[first..];
        for (guard, extent, lines) in &district.tripwires {
            if extent.distance(at) < self.reach {
                work += self.shader.find_clear(eye, reach, lines, &district.points);
                let tripped = links.iter_mut().filter(|link| !self.shader.is_clear(link.to as usize));
                tripped.for_each(|link| link.crosses(Fact::Down(*guard)));
            }
        }
        links.iter_mut().for_each(|link| link.to = district.nodes[link.to as usize]);
        2 + work + links.len() / 4
    }

    fn survey(&self, tile: Cell, places: &[Vec2]) -> District {
        let own = Rect::enclosing(self.nodes_in(tile).iter().map(|&node| places[node as usize]));
        let mut nodes = Vec::with_capacity(FEW_NODES);
        nodes.extend(self.tiles.cells_around(tile).flat_map(|tile| self.nodes_in(tile)));
        nodes.retain(|&node| own.distance(places[node as usize]) <= self.reach);
        let area = Rect::enclosing(nodes.iter().map(|&node| places[node as usize]));
        let edge = |line: &Segment| [line.from, line.to].map(|end| self.local(tile, end));
        let mut edges = Vec::with_capacity(FEW_NODES);
        edges.extend(self.edges.near(area).take(MOST_IN_A_DISTRICT).map(edge));
        if nodes.len() + edges.len() >= MOST_IN_A_DISTRICT {
            return District::default();
        }
        let points = Points::new(nodes.iter().map(|&node| self.local(tile, places[node as usize])));
        let both_ways = |wire: &Tripwire| {
            Edges::new(&wire.lines.iter().map(edge).flat_map(|[a, b]| [[a, b], [b, a]]).collect::<Vec<_>>())
        };
        let tripwires =
            self.tripwires.near(area).map(|(extent, wire)| (wire.guard, *extent, both_ways(wire)));
        District { nodes, points, edges: Edges::new(&edges), tripwires: tripwires.collect() }
    }

    /// In spacings from the middle of `tile`, which suits single precision at any scale.
    fn local(&self, tile: Cell, at: Vec2) -> Point {
        ((at - self.tiles.centre_of(tile)) / self.spacing).to_array().map(|value| value as f32)
    }
}
