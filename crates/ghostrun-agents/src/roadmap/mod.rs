//! The ground as a web of places: a lattice in the open, and more along every outline, so that no doorway is missed.

mod flood;

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;

pub use flood::Flood;

use crate::openings::Opening;

use crate::navigation::mesh::{Mesh, NONE};

/// The longest link, in spacings.
const REACH: f64 = 1.5;

pub type Node = u32;

#[derive(Clone, Copy)]
pub struct Link {
    pub to: Node,
    pub length: f32,
    /// The index of the opening that it goes through, or [`NONE`].
    pub opening: u32,
    pub touches_a_door: bool,
}

pub struct Roadmap {
    /// By row and column of the lattice.
    places: Vec<Vec2>,
    first_in_cell: Vec<Node>,
    links: Vec<Link>,
    first_link: Vec<u32>,
    bounds: Rect,
    columns: usize,
    pub spacing: f64,
    /// An agent's centre keeps farther than this from obstacles.
    pub clearance: f64,
}

impl Roadmap {
    /// `mesh` is for agents of this `radius`, with every door open.
    pub fn new(world: &World, mesh: &Mesh, radius: f64, spacing: f64, openings: &[Opening]) -> Self {
        let [columns, rows] = (world.bounds().size() / spacing).ceil().to_array().map(|it| it as usize);
        let mut ground = Self {
            places: Vec::new(),
            first_in_cell: Vec::new(),
            links: Vec::new(),
            first_link: Vec::new(),
            bounds: world.bounds(),
            columns,
            spacing,
            clearance: (radius - world.epsilon()).max(world.touch()),
        };
        let centre = |cell: usize| Vec2::new((cell % columns) as f64, (cell / columns) as f64) + 0.5;
        let lattice = (0..rows * columns).map(|it| world.bounds().min + centre(it) * spacing);
        let rim = mesh.outline().flat_map(|side| {
            let pieces = (side.length() / spacing).ceil();
            (0..pieces as u32).map(move |it| side.at(f64::from(it) / pieces))
        });
        let mut places: Vec<_> = lattice.filter(|&it| mesh.locate(it).is_some()).chain(rim).collect();
        places.sort_by_cached_key(|&it| ground.cell(it));
        ground.first_in_cell = starts(rows * columns, places.iter().map(|&it| ground.cell(it)));
        ground.places = places;
        ground.join(world, openings);
        ground
    }

    /// Each place is linked to the nearest that it can walk to in each of eight directions, which joins all that can be.
    fn join(&mut self, world: &World, openings: &[Opening]) {
        let (mut pairs, mut around) = (Vec::new(), Vec::new());
        for (node, &at) in (0..).zip(&self.places) {
            around.clear();
            around.extend(self.near(at, REACH * self.spacing).filter(|&it| it != node));
            around.sort_unstable_by_key(|&it| (self.at(it).distance_squared(at).to_bits(), it));
            let area = Rect::around(at, REACH * self.spacing + self.clearance);
            let (is_in_the_open, mut is_linked) =
                (world.terrain().solid().near(area).next().is_none(), [false; 9]);
            for &other in &around {
                let (line, slot) =
                    (Segment::new(at, self.at(other)), &mut is_linked[octant(self.at(other) - at)]);
                if !*slot && (is_in_the_open || self.is_clear(world, line)) {
                    *slot = true;
                    pairs.extend([[node, other], [other, node]]);
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        let gates = ghostrun_world::geometry::BoxTree::new(
            (0..).zip(openings).map(|(index, it)| (it.line().extent(), (index, it.line()))),
        );
        let link = |&[from, to]: &[Node; 2]| {
            let line = Segment::new(self.at(from), self.at(to));
            let parts = |a: Segment, b: Segment| (a.side(b.from) < 0.0) != (a.side(b.to) < 0.0);
            let opening = gates.near(line.extent()).find(|it| parts(it.1, line) && parts(line, it.1));
            Link {
                to,
                length: (line.length() / self.spacing) as f32,
                opening: opening.map_or(NONE, |it| it.0),
                touches_a_door: self.doors_on(world, line).next().is_some(),
            }
        };
        self.links = pairs.iter().map(link).collect();
        self.first_link = starts(self.places.len(), pairs.iter().map(|it| it[0] as usize));
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub fn at(&self, node: Node) -> Vec2 {
        self.places[node as usize]
    }

    #[inline]
    pub fn links(&self, node: Node) -> &[Link] {
        &self.links[self.first_link[node as usize] as usize..self.first_link[node as usize + 1] as usize]
    }

    #[inline]
    pub fn length(&self, link: &Link) -> f64 {
        f64::from(link.length) * self.spacing
    }

    /// Whether an agent can walk along `line`, but for doors.
    pub fn is_clear(&self, world: &World, line: Segment) -> bool {
        !world.terrain().solid().is_met_by(line, self.clearance)
    }

    /// The doors that an agent on `line` would touch.
    pub fn doors_on(&self, world: &World, line: Segment) -> impl Iterator<Item = DeviceId> {
        let (gap, doors) = (self.clearance.max(world.epsilon()), world.terrain().doors());
        doors
            .areas_near(line.extent().grown(gap))
            .filter(move |it| !it.1.clip(line, gap).is_empty())
            .map(|it| it.0)
    }

    pub fn near(&self, at: Vec2, reach: f64) -> impl Iterator<Item = Node> {
        let [first, last] = [at - reach, at + reach].map(|it| self.cell(it));
        let width = last % self.columns - first % self.columns;
        (first..=last - width)
            .step_by(self.columns)
            .flat_map(move |cell| self.first_in_cell[cell]..self.first_in_cell[cell + width + 1])
            .filter(move |&it| self.at(it).distance_squared(at) <= reach * reach)
    }

    /// The nearest place, and if it can be one that `is_on_his_side`.
    pub fn nearest(&self, at: Vec2, is_on_his_side: impl Fn(Vec2) -> bool) -> Option<Node> {
        let at = self.bounds.nearest(at);
        let gap = |node: &Node| self.at(*node).distance_squared(at).to_bits();
        let reaches = std::iter::successors(Some(REACH * self.spacing + self.clearance), |it| Some(4.0 * it));
        reaches.take(4).find_map(|reach| {
            let in_view = self.near(at, reach).filter(|&it| is_on_his_side(self.at(it)));
            in_view.min_by_key(gap).or_else(|| self.near(at, reach).min_by_key(gap))
        })
    }

    fn cell(&self, at: Vec2) -> usize {
        let last = (self.bounds.size() / self.spacing).ceil() - 1.0;
        let place = ((at - self.bounds.min) / self.spacing).floor().clamp(Vec2::ZERO, last);
        place.y as usize * self.columns + place.x as usize
    }
}

/// Where each of `count` groups starts in a sorted list, and where the last ends.
fn starts(count: usize, groups: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut starts = vec![0; count + 1];
    groups.for_each(|it| starts[it + 1] += 1);
    (1..=count).for_each(|it| starts[it] += starts[it - 1]);
    starts
}

/// A number for each of the eight directions, and one for none.
fn octant(offset: Vec2) -> usize {
    let least = (std::f64::consts::SQRT_2 - 1.0) * offset.abs().max_element();
    let [x, y] = offset.to_array().map(|it| usize::from(it >= -least) + usize::from(it > least));
    3 * y + x
}
