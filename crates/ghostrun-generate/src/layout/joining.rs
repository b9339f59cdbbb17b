//! Prefab rooms joined at doors. A doorway is cut only once the room beyond it has found space.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;
use rustc_hash::FxHashMap;

use super::{Block, Floorplan, Link, Prefab, Space, SpaceKind};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// Rooms that are tried against one side of a room before it is given up.
const TRIES_AT_A_SIDE: usize = 24;
const LONGEST_CORRIDOR: i32 = 4;
const LONGEST_LOOP: i32 = 7;
/// How many units nearer to the middle chance can make a side seem. More gives a more ragged outline.
const RAGGEDNESS: f64 = 14.0;
const BUCKET: i32 = 16;

fn area(prefab: &Prefab) -> i64 {
    prefab.size.iter().map(|&it| i64::from(it) + 1).product()
}

pub fn check(dungeon: &Dungeon, prefabs: &[Prefab]) -> Result<(), GenerateError> {
    let [width, height] = dungeon.size_limit();
    let fitting = prefabs.iter().filter(|it| it.size[0] + 2 <= width && it.size[1] + 2 <= height);
    let most =
        fitting.map(area).min().map_or(0, |it| i64::from(width - 1) * i64::from(height - 1) / it) as usize;
    if most < dungeon.rooms {
        let (most, rooms) = (count(most, "room"), dungeon.rooms);
        let problem = format!("{width} × {height} holds at most {most} of the smallest prefab, not {rooms}");
        return Err(GenerateError::new(problem, "allow a larger level, or ask for fewer rooms"));
    }
    Ok(())
}

/// The greater the `crowding`, from 0 to 1, the more it keeps to small rooms and short corridors.
pub fn join(dungeon: &Dungeon, prefabs: &[Prefab], crowding: f64, rng: &mut Rng) -> Option<Floorplan> {
    let mut deck = Vec::from_iter(0..prefabs.len() / 4);
    deck.sort_by_key(|&it| area(&prefabs[4 * it]));
    deck.truncate(((1.0 - crowding) * deck.len() as f64).ceil().max(1.0) as usize);
    rng.shuffle(&mut deck);
    let first = 4 * deck[0] + rng.index(4);
    let hull = Block::of_size(prefabs[first].size);
    let mut site = Site {
        dungeon,
        prefabs,
        plan: Floorplan::default(),
        taken: FxHashMap::default(),
        hull,
        sides: BinaryHeap::new(),
    };
    site.is_within_limits(hull).then(|| site.add(first, hull, rng))?;
    let longest = if crowding < 0.3 { LONGEST_CORRIDOR } else { 1 };
    while site.plan.spaces.len() < dungeon.rooms {
        let Reverse((_, room, axis, end)) = site.sides.pop()?;
        // Dealing in turn keeps any room from coming up much more than another.
        let dealt = site.plan.spaces.len();
        (0..TRIES_AT_A_SIDE).any(|attempt| {
            let prefab = 4 * deck[(dealt + attempt / 4) % deck.len()] + rng.index(4);
            let length = if rng.bernoulli(0.6) { 1 } else { rng.integer(1, longest) };
            site.attach(room, (axis, end), prefab, length, rng).is_some()
        });
    }
    (0..dungeon.rooms).for_each(|room| site.note_spare_ways(room, rng));
    Some(site.plan)
}

struct Site<'a> {
    dungeon: &'a Dungeon,
    prefabs: &'a [Prefab],
    plan: Floorplan,
    /// By bucket, the rooms with their numbers, and the ways.
    taken: FxHashMap<[i32; 2], Vec<(Block, Option<usize>)>>,
    hull: Block,
    /// Those yet to be built on, nearest to the first room first: a room, an axis and an end.
    sides: BinaryHeap<Reverse<(i64, usize, usize, usize)>>,
}

fn buckets(block: Block) -> impl Iterator<Item = [i32; 2]> {
    let range = move |axis: usize| block.min[axis].div_euclid(BUCKET)..=block.max[axis].div_euclid(BUCKET);
    range(0).flat_map(move |x| range(1).map(move |y| [x, y]))
}

impl Site<'_> {
    fn within(&self, area: Block) -> impl Iterator<Item = &(Block, Option<usize>)> {
        buckets(area).filter_map(|it| self.taken.get(&it)).flatten().filter(move |it| it.0.overlaps(area))
    }

    fn take(&mut self, block: Block, room: Option<usize>) {
        buckets(block).for_each(|it| self.taken.entry(it).or_default().push((block, room)));
    }

    fn is_within_limits(&self, block: Block) -> bool {
        (0..2).all(|axis| self.hull.hull(block).side(axis) + 2 <= self.dungeon.size_limit()[axis])
    }

    /// Whether it would have walls of its own on both sides.
    fn is_free(&self, way: &Link) -> bool {
        self.within(way.block.widened(1 - way.axis, 1)).next().is_none()
    }

    fn add(&mut self, prefab: usize, block: Block, rng: &mut Rng) {
        let room = self.plan.spaces.len();
        self.plan.spaces.push(Space { block, kind: SpaceKind::Prefab(prefab) });
        self.take(block, Some(room));
        self.hull = self.hull.hull(block);
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut beyond = block.rect().centre() - self.plan.spaces[0].block.rect().centre();
            beyond[axis] += f64::from(block.side(axis)) * (2.0 * end as f64 - 1.0);
            // Squares pack better than discs, and a screen is wider than it is high.
            let far = (0.75 * beyond.x.abs()).max(beyond.y.abs()) + RAGGEDNESS * rng.fraction();
            self.sides.push(Reverse(((1e3 * far) as i64, room, axis, end)));
        }
    }

    /// Twice the coordinate of the middle of each place for a door.
    fn sockets(&self, room: usize, axis: usize, end: usize) -> Vec<i32> {
        let Space { block, kind: SpaceKind::Prefab(prefab) } = self.plan.spaces[room] else {
            return Vec::new();
        };
        self.prefabs[prefab].sockets[axis][end].iter().map(|it| it + 2 * block.min[1 - axis]).collect()
    }

    /// `blocks` are those of the `ends`, the lower one first.
    fn way(&self, ends: [usize; 2], blocks: [Block; 2], axis: usize, socket: i32) -> Link {
        let door = self.dungeon.door_width();
        let block =
            blocks[0].gap_to(blocks[1], axis).spanning(1 - axis, (socket - door) / 2, (socket + door) / 2);
        Link { ends, block, axis }
    }

    fn attach(
        &mut self,
        room: usize,
        (axis, end): (usize, usize),
        prefab: usize,
        length: i32,
        rng: &mut Rng,
    ) -> Option<()> {
        let (old, new, size) =
            (self.plan.spaces[room].block, self.plan.spaces.len(), self.prefabs[prefab].size);
        let socket = *rng.pick(&self.sockets(room, axis, end))?;
        let mut corner = [(socket - rng.pick(&self.prefabs[prefab].sockets[axis][1 - end])?) / 2; 2];
        corner[axis] = [old.min[axis] - length - size[axis], old.max[axis] + length][end];
        let block = Block::of_size(size).shifted(corner);
        let way = self.way([room, new], [[block, old], [old, block]][end], axis, socket);
        (self.is_within_limits(block) && self.within(block.grown(1)).next().is_none() && self.is_free(&way))
            .then(|| {
                self.take(way.block, None);
                self.plan.links.push(way);
                self.add(prefab, block, rng);
            })
    }

    fn note_spare_ways(&mut self, room: usize, rng: &mut Rng) {
        let block = self.plan.spaces[room].block;
        for axis in 0..2 {
            let ahead = block.spanning(axis, block.max[axis], block.max[axis] + LONGEST_LOOP + 1);
            let mut others = Vec::from_iter(self.within(ahead).filter_map(|it| it.1));
            others.sort_unstable();
            others.dedup();
            // The link that a room came with has the number before its own.
            others.retain(|&other| self.plan.links[room.max(other) - 1].ends[0] != room.min(other));
            for other in others {
                let (facing, blocks) = (self.sockets(other, axis, 0), [block, self.plan.spaces[other].block]);
                let shared = self.sockets(room, axis, 1).into_iter().filter(|it| facing.contains(it));
                let ways = Vec::from_iter(
                    shared.map(|it| self.way([room, other], blocks, axis, it)).filter(|it| self.is_free(it)),
                );
                if let Some(&way) = rng.pick(&ways) {
                    self.take(way.block, None);
                    self.plan.spare.push(way);
                }
            }
        }
    }
}
