//! Binary space partitioning. Each cut shares out a number of rooms as well as an area, so their count is exact.

use std::ops::Range;

use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;

use super::{Block, Floorplan, Link, Space, SpaceKind};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// What a room of middling size has around it, along each axis.
const SURROUND: f64 = 1.8;
/// A cut through at least this many rooms becomes a hall, this often.
const ROOMS_FOR_A_HALL: usize = 5;
const HALL_SHARE: f64 = 0.65;
/// A room takes at least this much of each side of its part, and is at most this many times as long as wide.
const LEAST_FILL: f64 = 0.72;
const MOST_STRETCH: i32 = 2;
const TRIES_AT_A_CUT: usize = 6;
/// For each room, how many times siblings who do not face each other are made again.
const RETRIES: usize = 30;

pub fn check(dungeon: &Dungeon) -> Result<(), GenerateError> {
    let ([least, _], [width, height]) = (dungeon.room_sides(), dungeon.size_limit());
    let needed = 2 * dungeon.door_width();
    if least < needed {
        let problem = format!(
            "a player of radius {} needs rooms of at least {needed}, not {least}",
            dungeon.player_radius
        );
        return Err(GenerateError::new(problem, "ask for larger rooms, or a smaller player"));
    }
    let most = capacity(Block::of_size([width - 1, height - 1]), least);
    if most < dungeon.rooms {
        let (most, rooms) = (count(most, "room"), dungeon.rooms);
        let problem = format!(
            "{width} × {height} holds at most {most} of {least} × {least} with walls between, not {rooms}"
        );
        return Err(GenerateError::new(problem, "allow a larger level or smaller rooms, or ask for fewer"));
    }
    Ok(())
}

pub fn partition(dungeon: &Dungeon, rng: &mut Rng) -> Option<Floorplan> {
    let site = site(dungeon, rng);
    let (plan, parts, retries) = (Floorplan::default(), Vec::new(), RETRIES * dungeon.rooms);
    let mut cutter =
        Cutter { sides: dungeon.room_sides(), door: dungeon.door_width(), rng, plan, parts, retries };
    cutter.fill(site, dungeon.rooms).map(|_| cutter.plan)
}

/// A part has its wall on its lower sides.
fn capacity(part: Block, least_side: i32) -> usize {
    (0..2).map(|axis| (part.side(axis) / (least_side + 1)).max(0) as usize).fold(1, usize::saturating_mul)
}

fn site(dungeon: &Dungeon, rng: &mut Rng) -> Block {
    let ([least, most], limit) = (dungeon.room_sides(), dungeon.size_limit().map(|it| it - 1));
    let pitch = f64::from(least + most) / 2.0 + SURROUND;
    let area = dungeon.rooms as f64 * pitch * pitch;
    let fit = |axis: usize, side: f64| (side.round() as i32).clamp(least + 1, limit[axis]);
    let height = fit(1, area / f64::from(fit(0, (area * rng.between(1.0, 1.8)).sqrt())));
    let mut size = [fit(0, area / f64::from(height)), height];
    while capacity(Block::of_size(size), least) < dungeon.rooms {
        size = [0, 1].map(|axis| limit[axis].min(size[axis] + 1));
    }
    Block::of_size(size)
}

struct Cutter<'a> {
    sides: [i32; 2],
    door: i32,
    rng: &'a mut Rng,
    plan: Floorplan,
    /// The part that each space is in.
    parts: Vec<Block>,
    retries: usize,
}

struct Cut {
    axis: usize,
    /// With a hall between them, unless they meet.
    halves: [Block; 2],
    rooms: [usize; 2],
}

impl Cutter<'_> {
    /// Gives the spaces that it makes.
    fn fill(&mut self, part: Block, rooms: usize) -> Option<Range<usize>> {
        if rooms == 1 {
            let block = self.room_in(part);
            return Some(self.add(part, Space { block, kind: SpaceKind::Bare }));
        }
        let (first, links, spare) = (self.parts.len(), self.plan.links.len(), self.plan.spare.len());
        loop {
            let Cut { axis, halves, rooms } = self.cut(part, rooms);
            let [low, high] = [self.fill(halves[0], rooms[0])?, self.fill(halves[1], rooms[1])?];
            let strip = halves[0].gap_to(halves[1], axis);
            let is_joined = if strip.side(axis) == 0 {
                self.join(low, high, axis, strip.min[axis])
            } else {
                let block = Block { min: strip.min.map(|it| it + 1), max: strip.max };
                let hall = self.add(strip, Space { block, kind: SpaceKind::Hall });
                self.join(low, hall.clone(), axis, strip.min[axis])
                    && self.join(hall, high, axis, strip.max[axis])
            };
            if is_joined {
                return Some(first..self.parts.len());
            }
            self.retries = self.retries.checked_sub(1)?;
            self.parts.truncate(first);
            self.plan.spaces.truncate(first);
            self.plan.links.truncate(links);
            self.plan.spare.truncate(spare);
        }
    }

    fn add(&mut self, part: Block, space: Space) -> Range<usize> {
        self.parts.push(part);
        self.plan.spaces.push(space);
        self.parts.len() - 1..self.parts.len()
    }

    fn room_in(&mut self, part: Block) -> Block {
        let [least, most] = self.sides;
        let size = [0, 1].map(|axis| {
            let longest = most.min(part.side(axis) - 1);
            let filling = (LEAST_FILL * f64::from(part.side(axis) - 1)).ceil() as i32;
            self.rng.integer(filling.clamp(least, longest), longest)
        });
        (0..2).fold(part, |room, axis| {
            let side = size[axis].min(MOST_STRETCH * size[1 - axis]);
            let from = self.rng.integer(part.min[axis] + 1, part.max[axis] - side);
            room.spanning(axis, from, from + side)
        })
    }

    /// Each half has space for its rooms, if `part` has.
    fn cut(&mut self, part: Block, rooms: usize) -> Cut {
        let (axis, least) = (part.long_axis(), self.sides[0]);
        let halves = |length: i32, strip: i32| {
            let at = part.min[axis] + length;
            [part.spanning(axis, part.min[axis], at), part.spanning(axis, at + strip, part.max[axis])]
        };
        let may_have_a_hall = rooms >= ROOMS_FOR_A_HALL && part.side(1 - axis) > 3 * self.door + 3;
        let strip = if may_have_a_hall && self.rng.bernoulli(HALL_SHARE) { self.door + 2 } else { 0 };
        for _ in 0..TRIES_AT_A_CUT {
            let low = ((rooms as f64 * self.rng.between(0.33, 0.67)).round() as usize).clamp(1, rooms - 1);
            let share = low as f64 / rooms as f64 * self.rng.between(0.85, 1.15);
            let halves = halves((f64::from(part.side(axis) - strip) * share).round() as i32, strip);
            if capacity(halves[0], least) >= low && capacity(halves[1], least) >= rooms - low {
                return Cut { axis, halves, rooms: [low, rooms - low] };
            }
        }
        // It is crowded, so cut between whole columns of the smallest rooms.
        let columns = part.side(axis) / (least + 1);
        let halves =
            halves((i64::from(part.side(axis)) * i64::from(columns / 2) / i64::from(columns)) as i32, 0);
        let fair = rooms * (columns / 2) as usize / columns as usize;
        let low = fair.max(rooms.saturating_sub(capacity(halves[1], least))).max(1);
        Cut { axis, halves, rooms: [low, rooms - low] }
    }

    /// Links two spaces that face each other over the `line`, and notes the other pairs as spare.
    fn join(&mut self, low: Range<usize>, high: Range<usize>, axis: usize, line: i32) -> bool {
        let (across, parts, mut found) = (1 - axis, &self.parts, Vec::new());
        let mut low = Vec::from_iter(low.filter(|&it| parts[it].max[axis] == line));
        let mut high = Vec::from_iter(high.filter(|&it| parts[it].min[axis] == line));
        [&mut low, &mut high].into_iter().for_each(|side| side.sort_by_key(|&it| parts[it].min[across]));
        while let (Some(&a), Some(&b)) = (low.last(), high.last()) {
            let gap = self.plan.spaces[a].block.gap_to(self.plan.spaces[b].block, axis);
            if gap.side(across) >= self.door {
                let off_the_corners = i32::from(gap.side(across) >= self.door + 2);
                let from = self.rng.integer(
                    gap.min[across] + off_the_corners,
                    gap.max[across] - self.door - off_the_corners,
                );
                found.push(Link { ends: [a, b], block: gap.spanning(across, from, from + self.door), axis });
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
        // A hall is entered at one end and left at the other, so that it is walked along.
        let is_a_hall = |end: usize| self.plan.spaces[found[0].ends[end]].kind == SpaceKind::Hall;
        let entry = self.plan.links.last().filter(|it| is_a_hall(0) && it.ends[1] == found[0].ends[0]);
        let chosen = entry
            .and_then(|entry| {
                (0..found.len())
                    .max_by_key(|&it| (found[it].block.min[across] - entry.block.min[across]).abs())
            })
            .unwrap_or_else(|| self.rng.index(found.len()));
        self.plan.links.push(found.swap_remove(chosen));
        self.plan.spare.extend(found);
        true
    }
}
