//! Lays out prefab rooms by attaching each new one to a free side of a room that is already placed.
//!
//! A doorway is cut only once the room beyond it has been placed, so no door leads nowhere. A *socket* is a place on a
//! prefab's side where a door can go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;
use rustc_hash::FxHashMap;

use super::{Block, Floorplan, Link, Prefab, Space, SpaceKind};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// The number of prefabs that are tried against one side of a room before the side is given up.
const TRIES_PER_SIDE: usize = 24;
const MAX_CORRIDOR: i32 = 4;
/// The maximum length of a spare link.
const MAX_LOOP: i32 = 7;
/// The most that is added at random to a side's distance from the first room. More gives a more ragged outline.
const RAGGEDNESS: f64 = 14.0;
/// The side of a cell of the spatial hash.
const BUCKET_SIZE: i32 = 16;

/// The area that a prefab takes, with its share of the walls.
fn area(prefab: &Prefab) -> i64 {
    prefab.size.iter().map(|&side| i64::from(side) + 1).product()
}

/// Refuses a size limit that cannot hold enough of even the smallest prefab.
pub fn check(dungeon: &Dungeon, prefabs: &[Prefab]) -> Result<(), GenerateError> {
    let [width, height] = dungeon.size_limit();
    let fitting = prefabs.iter().filter(|prefab| prefab.size[0] + 2 <= width && prefab.size[1] + 2 <= height);
    let max =
        fitting.map(area).min().map_or(0, |smallest| i64::from(width - 1) * i64::from(height - 1) / smallest)
            as usize;
    if max < dungeon.rooms {
        let max = count(max, "room");
        let rooms = dungeon.rooms;
        let problem = format!("{width} × {height} holds at most {max} of the smallest prefab, not {rooms}");
        return Err(GenerateError::new(problem, "allow a larger level, or ask for fewer rooms"));
    }
    Ok(())
}

/// Makes a floorplan, or `None` if no side is left to build on. A greater `crowding`, from 0 to 1, keeps to smaller
/// rooms and shorter corridors.
pub fn join(dungeon: &Dungeon, prefabs: &[Prefab], crowding: f64, rng: &mut Rng) -> Option<Floorplan> {
    // `prefabs` holds each room in four rotations, and the deck has one entry for each room.
    let mut deck = Vec::from_iter(0..prefabs.len() / 4);
    deck.sort_by_key(|&room| area(&prefabs[4 * room]));
    deck.truncate(((1.0 - crowding) * deck.len() as f64).ceil().max(1.0) as usize);
    rng.shuffle(&mut deck);
    let first = 4 * deck[0] + rng.index(4);
    let hull = Block::of_size(prefabs[first].size);
    let mut assembly = Assembly {
        dungeon,
        prefabs,
        floorplan: Floorplan::default(),
        taken: FxHashMap::default(),
        hull,
        sides: BinaryHeap::new(),
    };
    assembly.is_within_limits(hull).then(|| assembly.add(first, hull, rng))?;
    let longest = if crowding < 0.3 { MAX_CORRIDOR } else { 1 };
    while assembly.floorplan.spaces.len() < dungeon.rooms {
        let Reverse((_, room, axis, end)) = assembly.sides.pop()?;
        // Taking the rooms in turn keeps any of them from appearing much more often than another.
        let dealt = assembly.floorplan.spaces.len();
        (0..TRIES_PER_SIDE).any(|attempt| {
            let prefab = 4 * deck[(dealt + attempt / 4) % deck.len()] + rng.index(4);
            let length = if rng.bernoulli(0.6) { 1 } else { rng.integer(1, longest) };
            assembly.attach(room, (axis, end), prefab, length, rng).is_some()
        });
    }
    (0..dungeon.rooms).for_each(|room| assembly.find_spare_links(room, rng));
    Some(assembly.floorplan)
}

/// A floorplan under construction.
struct Assembly<'a> {
    dungeon: &'a Dungeon,
    prefabs: &'a [Prefab],
    floorplan: Floorplan,
    /// A spatial hash of the blocks that are in use. A room comes with its index, and a link with `None`.
    taken: FxHashMap<[i32; 2], Vec<(Block, Option<usize>)>>,
    hull: Block,
    /// The sides that are yet to be built on, nearest to the first room first. Each is a distance, a room, an axis, and
    /// 0 or 1 for the low or the high end of that axis.
    sides: BinaryHeap<Reverse<(i64, usize, usize, usize)>>,
}

fn buckets(block: Block) -> impl Iterator<Item = [i32; 2]> {
    let range =
        move |axis: usize| block.min[axis].div_euclid(BUCKET_SIZE)..=block.max[axis].div_euclid(BUCKET_SIZE);
    range(0).flat_map(move |x| range(1).map(move |y| [x, y]))
}

impl Assembly<'_> {
    /// The blocks in use that overlap `area`. One may be given more than once.
    fn within(&self, area: Block) -> impl Iterator<Item = &(Block, Option<usize>)> {
        buckets(area)
            .filter_map(|bucket| self.taken.get(&bucket))
            .flatten()
            .filter(move |(block, _)| block.overlaps(area))
    }

    fn take(&mut self, block: Block, room: Option<usize>) {
        buckets(block).for_each(|bucket| self.taken.entry(bucket).or_default().push((block, room)));
    }

    fn is_within_limits(&self, block: Block) -> bool {
        (0..2).all(|axis| self.hull.hull(block).side(axis) + 2 <= self.dungeon.size_limit()[axis])
    }

    /// Whether the link would have walls of its own on both sides.
    fn is_free(&self, link: &Link) -> bool {
        self.within(link.block.widened(1 - link.axis, 1)).next().is_none()
    }

    /// Places a room and queues its four sides.
    fn add(&mut self, prefab: usize, block: Block, rng: &mut Rng) {
        let room = self.floorplan.spaces.len();
        self.floorplan.spaces.push(Space { block, kind: SpaceKind::Prefab(prefab) });
        self.take(block, Some(room));
        self.hull = self.hull.hull(block);
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut beyond = block.rect().centre() - self.floorplan.spaces[0].block.rect().centre();
            beyond[axis] += f64::from(block.side(axis)) * (2.0 * end as f64 - 1.0);
            // Grow towards a wide rectangle: it packs better than a disc, and a screen is wider than it is high.
            let distance_from_first =
                (0.75 * beyond.x.abs()).max(beyond.y.abs()) + RAGGEDNESS * rng.fraction();
            self.sides.push(Reverse(((1e3 * distance_from_first) as i64, room, axis, end)));
        }
    }

    /// The sockets on one side of a placed room, each as twice the coordinate of its middle.
    fn sockets(&self, room: usize, axis: usize, end: usize) -> Vec<i32> {
        let Space { block, kind: SpaceKind::Prefab(prefab) } = self.floorplan.spaces[room] else {
            return Vec::new();
        };
        self.prefabs[prefab].sockets[axis][end]
            .iter()
            .map(|offset| offset + 2 * block.min[1 - axis])
            .collect()
    }

    /// The link between two rooms at a `socket`. `blocks` are the two rooms, with the lower one along `axis` first.
    fn link(&self, ends: [usize; 2], blocks: [Block; 2], axis: usize, socket: i32) -> Link {
        let door = self.dungeon.door_width();
        let block =
            blocks[0].gap_to(blocks[1], axis).spanning(1 - axis, (socket - door) / 2, (socket + door) / 2);
        Link { ends, block, axis }
    }

    /// Tries to join `prefab` to one side of `room` by a corridor of this `length`. `None` if it does not fit.
    fn attach(
        &mut self,
        room: usize,
        (axis, end): (usize, usize),
        prefab: usize,
        length: i32,
        rng: &mut Rng,
    ) -> Option<()> {
        let old = self.floorplan.spaces[room].block;
        let new = self.floorplan.spaces.len();
        let size = self.prefabs[prefab].size;
        let socket = *rng.pick(&self.sockets(room, axis, end))?;
        let mut corner = [(socket - rng.pick(&self.prefabs[prefab].sockets[axis][1 - end])?) / 2; 2];
        corner[axis] = [old.min[axis] - length - size[axis], old.max[axis] + length][end];
        let block = Block::of_size(size).shifted(corner);
        let link = self.link([room, new], [[block, old], [old, block]][end], axis, socket);
        (self.is_within_limits(block) && self.within(block.grown(1)).next().is_none() && self.is_free(&link))
            .then(|| {
                self.take(link.block, None);
                self.floorplan.links.push(link);
                self.add(prefab, block, rng);
            })
    }

    /// Records a spare link to each room that faces one of the two high sides of `room` and is not linked to it yet.
    fn find_spare_links(&mut self, room: usize, rng: &mut Rng) {
        let block = self.floorplan.spaces[room].block;
        for axis in 0..2 {
            let ahead = block.spanning(axis, block.max[axis], block.max[axis] + MAX_LOOP + 1);
            let mut others = Vec::from_iter(self.within(ahead).filter_map(|&(_, room)| room));
            others.sort_unstable();
            others.dedup();
            // Room `n` was attached by link `n - 1`.
            others.retain(|&other| self.floorplan.links[room.max(other) - 1].ends[0] != room.min(other));
            for other in others {
                let facing = self.sockets(other, axis, 0);
                let blocks = [block, self.floorplan.spaces[other].block];
                let shared = self.sockets(room, axis, 1).into_iter().filter(|socket| facing.contains(socket));
                let links = Vec::from_iter(
                    shared
                        .map(|socket| self.link([room, other], blocks, axis, socket))
                        .filter(|link| self.is_free(link)),
                );
                if let Some(&link) = rng.pick(&links) {
                    self.take(link.block, None);
                    self.floorplan.spare.push(link);
                }
            }
        }
    }
}
