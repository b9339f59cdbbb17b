//! Rooms and the ways between them, on a grid.

mod block;
pub mod bsp;
mod flow;
pub mod joining;
mod prefab;
mod stock;

use ghostrun_world::Shape;
use ghostrun_world::rng::Rng;

pub use block::Block;
pub use flow::Flow;
pub use prefab::{Prefab, prefabs_for};

/// Of the spare ways that stay shut and are no longer than `DEEPEST_WINDOW`.
const WINDOW_SHARE: f64 = 0.6;
const DEEPEST_WINDOW: i32 = 2;

#[derive(Clone, Copy)]
pub struct Space {
    pub block: Block,
    pub kind: SpaceKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SpaceKind {
    /// A long corridor that rooms open on to.
    Hall,
    Bare,
    /// With its index.
    Prefab(usize),
}

/// A straight way between two spaces, as wide as a door.
#[derive(Clone, Copy)]
pub struct Link {
    pub ends: [usize; 2],
    pub block: Block,
    /// That of going through it.
    pub axis: usize,
}

#[derive(Default)]
pub struct Floorplan {
    pub spaces: Vec<Space>,
    /// A tree that joins all the spaces, and after `finish` the loops too.
    pub links: Vec<Link>,
    /// Where else a way could be. None meets another, or a third space.
    pub spare: Vec<Link>,
    pub windows: Vec<Link>,
}

impl Floorplan {
    pub fn rooms(&self) -> impl Iterator<Item = (usize, &Space)> + Clone {
        self.spaces.iter().enumerate().filter(|(_, it)| it.kind != SpaceKind::Hall)
    }

    /// Opens loops and windows, and moves the whole to the origin.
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
        let meets_both = |link: &Link| {
            let [a, b] = link.ends.map(|it| self.spaces[it].block.widened(link.axis, 1));
            [a, b].iter().all(|it| {
                it.overlaps(link.block) && it.hull(link.block).side(1 - link.axis) == it.side(1 - link.axis)
            })
        };
        spare.retain(|it| {
            it.block.side(it.axis) <= DEEPEST_WINDOW && meets_both(it) && rng.bernoulli(WINDOW_SHARE)
        });
        self.windows = spare;

        let by = self.hull().min.map(|it| -it);
        let ways = self.links.iter_mut().chain(&mut self.windows).map(|it| &mut it.block);
        ways.chain(self.spaces.iter_mut().map(|it| &mut it.block)).for_each(|it| *it = it.shifted(by));
    }

    /// Ends each hall at its last doors, so that none leads nowhere.
    fn trim_halls(&mut self) {
        let mut used = vec![None::<Block>; self.spaces.len()];
        for (link, end) in self.links.iter().flat_map(|it| it.ends.map(|end| (it, end))) {
            let mouth = link.block.widened(link.axis, link.block.side(1 - link.axis));
            used[end] = Some(used[end].map_or(mouth, |it| it.hull(mouth)));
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

    /// With the outer wall.
    fn hull(&self) -> Block {
        self.spaces.iter().fold(self.spaces[0].block, |hull, it| hull.hull(it.block)).grown(1)
    }

    pub fn size(&self) -> [i32; 2] {
        [0, 1].map(|it| self.hull().side(it))
    }

    /// All that is not floor.
    pub fn rock(&self) -> Vec<Shape> {
        let ways = self.links.iter().chain(&self.windows).map(|it| it.block);
        let floor = ways.chain(self.spaces.iter().map(|it| it.block));
        block::around(self.hull(), floor).into_iter().map(Block::shape).collect()
    }
}
