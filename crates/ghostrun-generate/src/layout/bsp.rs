//! Lays out rooms by binary space partitioning (BSP).
//!
//! A rectangle is cut in two recursively, each leaf gets a room, and the two halves of each cut are joined by a
//! corridor (Shaker, Togelius and Nelson, 2016, "Procedural Content Generation in Games", chapter 3). Here each cut
//! also divides the number of rooms between its halves, so that the count is exact.

use std::ops::Range;

use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;

use super::{Block, Floorplan, Link, Space, SpaceKind};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// The wall and spare space that a room of average size needs along each axis.
const ROOM_MARGIN: f64 = 1.8;
/// A cut may become a hall only in a part with at least this many rooms.
const MIN_ROOMS_FOR_HALL: usize = 5;
/// The probability that such a cut becomes a hall.
const HALL_PROBABILITY: f64 = 0.65;
/// A room takes at least this fraction of each side of its part.
const MIN_FILL: f64 = 0.72;
/// A room is at most this many times as long as it is wide.
const MAX_ASPECT_RATIO: i32 = 2;
const TRIES_PER_CUT: usize = 6;
/// A part is cut again if no rooms of its halves face each other. This many retries are allowed for each room of the
/// dungeon.
const RETRIES_PER_ROOM: usize = 30;

/// Refuses settings for which no partition exists.
pub fn check(dungeon: &Dungeon) -> Result<(), GenerateError> {
    let [min_side, _] = dungeon.room_sides();
    let [width, height] = dungeon.size_limit();
    let needed = 2 * dungeon.door_width();
    if min_side < needed {
        let problem = format!(
            "a player of radius {} needs rooms of at least {needed}, not {min_side}",
            dungeon.player_radius
        );
        return Err(GenerateError::new(problem, "ask for larger rooms, or a smaller player"));
    }
    let max = capacity(Block::of_size([width - 1, height - 1]), min_side);
    if max < dungeon.rooms {
        let max = count(max, "room");
        let rooms = dungeon.rooms;
        let problem = format!(
            "{width} × {height} holds at most {max} of {min_side} × {min_side} with walls between, not {rooms}"
        );
        return Err(GenerateError::new(problem, "allow a larger level or smaller rooms, or ask for fewer"));
    }
    Ok(())
}

/// Makes a floorplan, or `None` if the retries run out.
pub fn partition(dungeon: &Dungeon, rng: &mut Rng) -> Option<Floorplan> {
    let root_part = root_part(dungeon, rng);
    let floorplan = Floorplan::default();
    let parts = Vec::new();
    let retries = RETRIES_PER_ROOM * dungeon.rooms;
    let mut partitioner = Partitioner {
        sides: dungeon.room_sides(),
        door_width: dungeon.door_width(),
        rng,
        floorplan,
        parts,
        retries,
    };
    partitioner.fill(root_part, dungeon.rooms).map(|_| partitioner.floorplan)
}

/// How many of the smallest rooms fit in `part`. A part includes a wall along each of its two lower sides.
fn capacity(part: Block, min_side: i32) -> usize {
    (0..2).map(|axis| (part.side(axis) / (min_side + 1)).max(0) as usize).fold(1, usize::saturating_mul)
}

/// The rectangle to partition. It has a random aspect ratio, and enough area for the rooms.
fn root_part(dungeon: &Dungeon, rng: &mut Rng) -> Block {
    let [min_side, max_side] = dungeon.room_sides();
    let limit = dungeon.size_limit().map(|side| side - 1);
    let pitch = f64::from(min_side + max_side) / 2.0 + ROOM_MARGIN;
    let area = dungeon.rooms as f64 * pitch * pitch;
    let fit = |axis: usize, side: f64| (side.round() as i32).clamp(min_side + 1, limit[axis]);
    let height = fit(1, area / f64::from(fit(0, (area * rng.between(1.0, 1.8)).sqrt())));
    let mut size = [fit(0, area / f64::from(height)), height];
    while capacity(Block::of_size(size), min_side) < dungeon.rooms {
        size = [0, 1].map(|axis| limit[axis].min(size[axis] + 1));
    }
    Block::of_size(size)
}

/// The state of one partition.
struct Partitioner<'a> {
    /// The minimum and the maximum side of a room.
    sides: [i32; 2],
    door_width: i32,
    rng: &'a mut Rng,
    floorplan: Floorplan,
    /// For each space, the part of the partition that it is in.
    parts: Vec<Block>,
    retries: usize,
}

/// One division of a part.
struct Cut {
    axis: usize,
    /// The two halves. If they do not touch, there is a hall between them.
    halves: [Block; 2],
    /// The number of rooms in each half.
    rooms: [usize; 2],
}

impl Partitioner<'_> {
    /// Fills `part` with this many joined `rooms`. Returns the indices of the new spaces, or `None` if the retries run
    /// out.
    fn fill(&mut self, part: Block, rooms: usize) -> Option<Range<usize>> {
        if rooms == 1 {
            let block = self.room_in(part);
            return Some(self.add(part, Space { block, kind: SpaceKind::Bare }));
        }
        let first = self.parts.len();
        let links = self.floorplan.links.len();
        let spare = self.floorplan.spare.len();
        loop {
            let Cut { axis, halves, rooms } = self.cut(part, rooms);
            let [low, high] = [self.fill(halves[0], rooms[0])?, self.fill(halves[1], rooms[1])?];
            let strip = halves[0].gap_to(halves[1], axis);
            let is_joined = if strip.side(axis) == 0 {
                self.join(low, high, axis, strip.min[axis])
            } else {
                let block = Block { min: strip.min.map(|coordinate| coordinate + 1), max: strip.max };
                let hall = self.add(strip, Space { block, kind: SpaceKind::Hall });
                self.join(low, hall.clone(), axis, strip.min[axis])
                    && self.join(hall, high, axis, strip.max[axis])
            };
            if is_joined {
                return Some(first..self.parts.len());
            }
            // The halves could not be joined, so undo them and cut again.
            self.retries = self.retries.checked_sub(1)?;
            self.parts.truncate(first);
            self.floorplan.spaces.truncate(first);
            self.floorplan.links.truncate(links);
            self.floorplan.spare.truncate(spare);
        }
    }

    fn add(&mut self, part: Block, space: Space) -> Range<usize> {
        self.parts.push(part);
        self.floorplan.spaces.push(space);
        self.parts.len() - 1..self.parts.len()
    }

    /// A room of random size at a random position in `part`.
    fn room_in(&mut self, part: Block) -> Block {
        let [min_side, max_side] = self.sides;
        let size = [0, 1].map(|axis| {
            let longest = max_side.min(part.side(axis) - 1);
            let filling = (MIN_FILL * f64::from(part.side(axis) - 1)).ceil() as i32;
            self.rng.integer(filling.clamp(min_side, longest), longest)
        });
        (0..2).fold(part, |room, axis| {
            let side = size[axis].min(MAX_ASPECT_RATIO * size[1 - axis]);
            let from = self.rng.integer(part.min[axis] + 1, part.max[axis] - side);
            room.spanning(axis, from, from + side)
        })
    }

    /// Cuts `part` across its longer side. If `part` has space for its rooms, then so does each half.
    fn cut(&mut self, part: Block, rooms: usize) -> Cut {
        let axis = part.long_axis();
        let min_side = self.sides[0];
        let halves = |length: i32, strip: i32| {
            let at = part.min[axis] + length;
            [part.spanning(axis, part.min[axis], at), part.spanning(axis, at + strip, part.max[axis])]
        };
        let may_have_a_hall = rooms >= MIN_ROOMS_FOR_HALL && part.side(1 - axis) > 3 * self.door_width + 3;
        let strip =
            if may_have_a_hall && self.rng.bernoulli(HALL_PROBABILITY) { self.door_width + 2 } else { 0 };
        for _ in 0..TRIES_PER_CUT {
            let low = ((rooms as f64 * self.rng.between(0.33, 0.67)).round() as usize).clamp(1, rooms - 1);
            let share = low as f64 / rooms as f64 * self.rng.between(0.85, 1.15);
            let halves = halves((f64::from(part.side(axis) - strip) * share).round() as i32, strip);
            if capacity(halves[0], min_side) >= low && capacity(halves[1], min_side) >= rooms - low {
                return Cut { axis, halves, rooms: [low, rooms - low] };
            }
        }
        // The part is crowded, so cut between whole columns of the smallest rooms.
        let columns = part.side(axis) / (min_side + 1);
        let halves =
            halves((i64::from(part.side(axis)) * i64::from(columns / 2) / i64::from(columns)) as i32, 0);
        let fair = rooms * (columns / 2) as usize / columns as usize;
        let low = fair.max(rooms.saturating_sub(capacity(halves[1], min_side))).max(1);
        Cut { axis, halves, rooms: [low, rooms - low] }
    }

    /// Links one pair of spaces that face each other across `line`, and records the other such pairs as spare links.
    /// Returns false if there is no pair.
    fn join(&mut self, low: Range<usize>, high: Range<usize>, axis: usize, line: i32) -> bool {
        let across = 1 - axis;
        let parts = &self.parts;
        let mut found = Vec::new();
        let mut low = Vec::from_iter(low.filter(|&space| parts[space].max[axis] == line));
        let mut high = Vec::from_iter(high.filter(|&space| parts[space].min[axis] == line));
        [&mut low, &mut high]
            .into_iter()
            .for_each(|side| side.sort_by_key(|&space| parts[space].min[across]));
        // Walk down both sides of the line together, as in a merge.
        while let (Some(&a), Some(&b)) = (low.last(), high.last()) {
            let gap = self.floorplan.spaces[a].block.gap_to(self.floorplan.spaces[b].block, axis);
            if gap.side(across) >= self.door_width {
                let off_the_corners = i32::from(gap.side(across) >= self.door_width + 2);
                let from = self.rng.integer(
                    gap.min[across] + off_the_corners,
                    gap.max[across] - self.door_width - off_the_corners,
                );
                found.push(Link {
                    ends: [a, b],
                    block: gap.spanning(across, from, from + self.door_width),
                    axis,
                });
            }
            if parts[a].min[across] > parts[b].min[across] {
                low.pop()
            } else {
                high.pop()
            };
        }
        if found.is_empty() {
            return false;
        }
        // A hall is left as far as possible from where it is entered, so that the player walks along it.
        let is_a_hall = |end: usize| self.floorplan.spaces[found[0].ends[end]].kind == SpaceKind::Hall;
        let entry =
            self.floorplan.links.last().filter(|link| is_a_hall(0) && link.ends[1] == found[0].ends[0]);
        let chosen = entry
            .and_then(|entry| {
                (0..found.len())
                    .max_by_key(|&index| (found[index].block.min[across] - entry.block.min[across]).abs())
            })
            .unwrap_or_else(|| self.rng.index(found.len()));
        self.floorplan.links.push(found.swap_remove(chosen));
        self.floorplan.spare.extend(found);
        true
    }
}
