//! The roadmap: a graph of the places that hunters and the companion reason about.
//!
//! Its nodes are the centres of a grid's cells, and more points along the outline of the navigation mesh, so that no
//! narrow doorway is missed. A save holds positions and never nodes, so the roadmap may change between releases.

mod flood;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;

pub use flood::Flood;

use crate::navigation::mesh::{Mesh, NONE};
use crate::openings::Opening;

/// The longest link, as a multiple of the spacing.
const MAX_LINK_LENGTH: f64 = 1.5;

/// The index of a node.
pub type Node = u32;

/// A directed edge. Every link has a twin in the other direction.
#[derive(Clone, Copy)]
pub struct Link {
    pub to: Node,
    /// The length as a multiple of the spacing, which fits an `f32` at any scale of level.
    length: f32,
    /// The index of the opening that the link passes through, or [`NONE`].
    pub opening: u32,
    /// Whether an agent on the link touches a door, open or shut.
    pub touches_a_door: bool,
}

pub struct Roadmap {
    /// The position of each node. The nodes are sorted by their grid cells, row by row.
    positions: Vec<Vec2>,
    /// The first node of each cell, followed by the number of nodes.
    first_in_cell: Vec<Node>,
    /// The links, sorted by the node that they leave.
    links: Vec<Link>,
    /// The first link of each node, followed by the number of links.
    first_link: Vec<u32>,
    bounds: Rect,
    columns: usize,
    /// The side of a grid cell.
    spacing: f64,
    /// An agent's centre keeps farther than this from obstacles.
    clearance: f64,
}

impl Roadmap {
    /// `mesh` must be for agents of this `radius`, with every door open.
    pub fn new(world: &World, mesh: &Mesh, radius: f64, spacing: f64, openings: &[Opening]) -> Self {
        let [columns, rows] = (world.bounds().size() / spacing).ceil().to_array().map(|count| count as usize);
        let mut roadmap = Self {
            positions: Vec::new(),
            first_in_cell: Vec::new(),
            links: Vec::new(),
            first_link: Vec::new(),
            bounds: world.bounds(),
            columns,
            spacing,
            clearance: (radius - world.epsilon()).max(world.touch()),
        };
        let centre = |cell: usize| Vec2::new((cell % columns) as f64, (cell / columns) as f64) + 0.5;
        let centres = (0..rows * columns).map(|cell| world.bounds().min + centre(cell) * spacing);
        let on_outline = mesh.outline().flat_map(|side| {
            let pieces = (side.length() / spacing).ceil();
            (0..pieces as u32).map(move |piece| side.at(f64::from(piece) / pieces))
        });
        let mut positions: Vec<_> =
            centres.filter(|&at| mesh.locate(at).is_some()).chain(on_outline).collect();
        positions.sort_by_cached_key(|&at| roadmap.cell(at));
        roadmap.first_in_cell = group_starts(rows * columns, positions.iter().map(|&at| roadmap.cell(at)));
        roadmap.positions = positions;
        roadmap.add_links(world, openings);
        roadmap
    }

    /// Links each node to the nearest node that it can walk to in each of eight directions, as in a Yao graph.
    fn add_links(&mut self, world: &World, openings: &[Opening]) {
        let (mut pairs, mut neighbours) = (Vec::new(), Vec::new());
        for (node, &at) in (0..).zip(&self.positions) {
            neighbours.clear();
            neighbours.extend(self.near(at, MAX_LINK_LENGTH * self.spacing).filter(|&other| other != node));
            neighbours.sort_unstable_by_key(|&other| (self.at(other).distance_squared(at).to_bits(), other));
            let area = Rect::around(at, MAX_LINK_LENGTH * self.spacing + self.clearance);
            let is_far_from_obstacles = world.terrain().solid().near(area).next().is_none();
            let mut has_link_in = [false; 9];
            for &other in &neighbours {
                let has_link = &mut has_link_in[octant(self.at(other) - at)];
                if !*has_link
                    && (is_far_from_obstacles || self.is_clear(world, Segment::new(at, self.at(other))))
                {
                    *has_link = true;
                    pairs.extend([[node, other], [other, node]]);
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        let openings = (0..).zip(openings.iter().map(Opening::line));
        let openings = BoxTree::new(openings.map(|(index, line)| (line.extent(), (index, line))));
        let link = |&[from, to]: &[Node; 2]| {
            let line = Segment::new(self.at(from), self.at(to));
            let separates = |a: Segment, b: Segment| (a.side(b.from) < 0.0) != (a.side(b.to) < 0.0);
            let crossed = openings
                .near(line.extent())
                .find(|&&(_, opening)| separates(opening, line) && separates(line, opening));
            Link {
                to,
                length: (line.length() / self.spacing) as f32,
                opening: crossed.map_or(NONE, |&(index, _)| index),
                touches_a_door: self.doors_on(world, line).next().is_some(),
            }
        };
        self.links = pairs.iter().map(link).collect();
        self.first_link = group_starts(self.positions.len(), pairs.iter().map(|&[from, _]| from as usize));
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// The position of `node`.
    #[inline]
    pub fn at(&self, node: Node) -> Vec2 {
        self.positions[node as usize]
    }

    /// The links that leave `node`.
    #[inline]
    pub fn links(&self, node: Node) -> &[Link] {
        &self.links[self.first_link[node as usize] as usize..self.first_link[node as usize + 1] as usize]
    }

    /// The length of `link`, in level units.
    #[inline]
    pub fn length(&self, link: &Link) -> f64 {
        f64::from(link.length) * self.spacing
    }

    /// Whether an agent can walk along `line`, if every door is open.
    pub fn is_clear(&self, world: &World, line: Segment) -> bool {
        !world.terrain().solid().is_met_by(line, self.clearance)
    }

    /// The doors that an agent on `line` would touch.
    pub fn doors_on(&self, world: &World, line: Segment) -> impl Iterator<Item = DeviceId> {
        let gap = self.clearance.max(world.epsilon());
        let near = world.terrain().doors().areas_near(line.extent().grown(gap));
        near.filter(move |(_, area)| !area.clip(line, gap).is_empty()).map(|(door, _)| door)
    }

    /// The nodes within `radius` of `at`, in a straight line.
    pub fn near(&self, at: Vec2, radius: f64) -> impl Iterator<Item = Node> {
        let [first, last] = [at - radius, at + radius].map(|corner| self.cell(corner));
        let width = last % self.columns - first % self.columns;
        // The nodes of neighbouring cells in one row are consecutive.
        (first..=last - width)
            .step_by(self.columns)
            .flat_map(move |cell| self.first_in_cell[cell]..self.first_in_cell[cell + width + 1])
            .filter(move |&node| self.at(node).distance_squared(at) <= radius * radius)
    }

    /// The node nearest to `at`. It searches in growing circles. In the first that holds any node, a node whose
    /// position `is_preferred` wins over a nearer one that is not.
    pub fn nearest(&self, at: Vec2, is_preferred: impl Fn(Vec2) -> bool) -> Option<Node> {
        let at = self.bounds.nearest(at);
        let distance = |node: &Node| self.at(*node).distance_squared(at).to_bits();
        let radii = std::iter::successors(Some(MAX_LINK_LENGTH * self.spacing + self.clearance), |radius| {
            Some(4.0 * radius)
        });
        radii.take(4).find_map(|radius| {
            let preferred = self.near(at, radius).filter(|&node| is_preferred(self.at(node)));
            preferred.min_by_key(distance).or_else(|| self.near(at, radius).min_by_key(distance))
        })
    }

    /// The index of the grid cell that holds `at`, or of the nearest cell.
    fn cell(&self, at: Vec2) -> usize {
        let last = (self.bounds.size() / self.spacing).ceil() - 1.0;
        let cell = ((at - self.bounds.min) / self.spacing).floor().clamp(Vec2::ZERO, last);
        cell.y as usize * self.columns + cell.x as usize
    }
}

/// Given the group of each item in a list that is sorted by group, returns where each of `count` groups starts,
/// followed by the list's length.
fn group_starts(count: usize, groups: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut starts = vec![0; count + 1];
    groups.for_each(|group| starts[group + 1] += 1);
    (1..=count).for_each(|group| starts[group] += starts[group - 1]);
    starts
}

/// A number from 0 to 8 for the nearest of the eight compass directions to `offset`. The zero vector gives 4.
fn octant(offset: Vec2) -> usize {
    // The factor is the tangent of 22.5 degrees.
    let threshold = (std::f64::consts::SQRT_2 - 1.0) * offset.abs().max_element();
    let [x, y] =
        offset.to_array().map(|value| usize::from(value >= -threshold) + usize::from(value > threshold));
    3 * y + x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_group_starts_where_the_next_one_does() {
        assert_eq!(group_starts(4, [0, 0, 2, 3].into_iter()), [0, 2, 2, 3, 4]);
    }

    #[test]
    fn an_offset_belongs_to_the_nearest_compass_direction() {
        let octants = [[1.0, 0.4], [1.0, 0.45], [-0.4, -1.0], [0.0, 0.0]].map(|offset| octant(offset.into()));
        assert_eq!(octants, [5, 8, 1, 4]);
    }
}
