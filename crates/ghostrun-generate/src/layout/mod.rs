//! Rooms and the corridors between them, on a grid of whole units.
//!
//! There are two methods, both after Domínguez Jalle (2021, "The Cost of Lies"): binary space partitioning in `bsp`,
//! and prefab rooms joined at their doors in `joining`. Each gives a [`Floorplan`] whose links form a tree. `flow`
//! chooses the start, the exit and the locks on that tree, and then some spare links are opened as loops.

mod block;
pub mod bsp;
mod built_in;
mod flow;
pub mod joining;
mod prefab;

use ghostrun_world::Shape;
use ghostrun_world::rng::Rng;

pub use block::Block;
pub use flow::Flow;
pub use prefab::{Prefab, prefabs_for};

/// The probability that a spare link which stays shut becomes a window, if it is no longer than `MAX_WINDOW_DEPTH`.
const WINDOW_PROBABILITY: f64 = 0.6;
const MAX_WINDOW_DEPTH: i32 = 2;

/// A room or a hall.
#[derive(Clone, Copy)]
pub struct Space {
    pub block: Block,
    pub kind: SpaceKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SpaceKind {
    /// A long corridor that rooms open on to.
    Hall,
    /// An empty room, which is furnished later.
    Bare,
    /// A prefab room, with its index among the prefabs.
    Prefab(usize),
}

/// A straight corridor between two spaces, as wide as a door.
#[derive(Clone, Copy)]
pub struct Link {
    /// The indices of the two spaces.
    pub ends: [usize; 2],
    pub block: Block,
    /// The axis along which the player walks through it.
    pub axis: usize,
}

/// The spaces of a dungeon and the links between them.
#[derive(Default)]
pub struct Floorplan {
    pub spaces: Vec<Space>,
    /// A tree that joins all the spaces. After [`Floorplan::finish`], it also holds the loops.
    pub links: Vec<Link>,
    /// Other places where a link could be. None of them meets another, or a third space.
    pub spare: Vec<Link>,
    /// Links that can be seen through but not walked through.
    pub windows: Vec<Link>,
}

impl Floorplan {
    /// The spaces that are not halls, each with its index.
    pub fn rooms(&self) -> impl Iterator<Item = (usize, &Space)> + Clone {
        self.spaces.iter().enumerate().filter(|(_, space)| space.kind != SpaceKind::Hall)
    }

    /// Opens the fraction `loops` of the spare links, makes windows of some others, and moves the floorplan to the
    /// origin.
    pub fn finish(&mut self, flow: &Flow, loops: f64, rng: &mut Rng) {
        let mut spare = std::mem::take(&mut self.spare);
        rng.shuffle(&mut spare);
        let wanted = self.links.len() + (loops * spare.len() as f64).ceil() as usize;
        spare.retain(|link| {
            let opens = self.links.len() < wanted && !flow.is_bypassed_by(link);
            self.links.extend(opens.then_some(link));
            !opens
        });
        self.trim_halls();
        // Trimming a hall may have left a spare link with nothing at one end.
        let meets_both = |link: &Link| {
            let [a, b] = link.ends.map(|end| self.spaces[end].block.widened(link.axis, 1));
            [a, b].iter().all(|block| {
                block.overlaps(link.block)
                    && block.hull(link.block).side(1 - link.axis) == block.side(1 - link.axis)
            })
        };
        spare.retain(|link| {
            link.block.side(link.axis) <= MAX_WINDOW_DEPTH
                && meets_both(link)
                && rng.bernoulli(WINDOW_PROBABILITY)
        });
        self.windows = spare;

        let by = self.hull().min.map(|coordinate| -coordinate);
        let link_blocks = self.links.iter_mut().chain(&mut self.windows).map(|link| &mut link.block);
        link_blocks
            .chain(self.spaces.iter_mut().map(|space| &mut space.block))
            .for_each(|block| *block = block.shifted(by));
    }

    /// Shortens each hall to its outermost doors, so that no hall leads nowhere.
    fn trim_halls(&mut self) {
        let mut used = vec![None::<Block>; self.spaces.len()];
        for (link, end) in self.links.iter().flat_map(|link| link.ends.map(|end| (link, end))) {
            let mouth = link.block.widened(link.axis, link.block.side(1 - link.axis));
            used[end] = Some(used[end].map_or(mouth, |hull| hull.hull(mouth)));
        }
        for (Space { block, kind }, used) in self.spaces.iter_mut().zip(used) {
            if let (SpaceKind::Hall, Some(used), axis) = (kind, used, block.long_axis()) {
                *block = block.spanning(
                    axis,
                    used.min[axis].max(block.min[axis]),
                    used.max[axis].min(block.max[axis]),
                );
            }
        }
    }

    /// The bounding box of the floorplan, with its outer wall.
    fn hull(&self) -> Block {
        self.spaces.iter().fold(self.spaces[0].block, |hull, space| hull.hull(space.block)).grown(1)
    }

    pub fn size(&self) -> [i32; 2] {
        [0, 1].map(|axis| self.hull().side(axis))
    }

    /// The walls, which fill all that is not floor.
    pub fn walls(&self) -> Vec<Shape> {
        let link_blocks = self.links.iter().chain(&self.windows).map(|link| link.block);
        let floor = link_blocks.chain(self.spaces.iter().map(|space| space.block));
        block::around(self.hull(), floor).into_iter().map(Block::shape).collect()
    }
}
