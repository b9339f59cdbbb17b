//! Pushes apart walkers who overlap, by rules of priority that keep a crowd from jamming.
//!
//! Of two walkers, the one without the right of way is pushed. He inherits the other's right of way against those
//! behind him, so a whole queue backs out of a doorway. Nobody is pushed faster than he walks. If that limit or a wall
//! keeps him from giving way, the other walker is held up. A walker who has been held up for too long is *stalled*, and
//! squeezes past. So the walker with the best right of way always gets through, and then the next one does.

use ghostrun_world::geometry::{Vec2, direction};

use super::walker::{Priority, Walker};
use crate::navigation::mesh::Mesh;

/// The most passes over the overlapping pairs in one move.
const MAX_ROUNDS: usize = 24;
/// The least distance between two walkers' centres after a move, in radii, unless one of them is stalled.
const MIN_SPACING: f64 = 1.8;
/// The fraction of a push that is also applied sideways, so that the pushed walker leaves the pusher's path.
const SIDESTEP: f64 = 0.8;

/// Working memory, which is kept between moves to reuse its allocations.
#[derive(Default)]
pub struct Separation {
    /// Each walker's row and column on a uniform grid, with his index, in sorted order.
    cells: Vec<([i64; 2], usize)>,
    /// The indices of walkers who are near enough to each other to touch in this move.
    pairs: Vec<[usize; 2]>,
    /// Each walker's right of way.
    claims: Vec<Claim>,
    /// A union-find forest of the walkers. Two are in one group if a chain of `pairs` joins them.
    groups: Vec<usize>,
}

/// A walker's right of way for one move, which is his own or inherited from whoever has pushed him.
#[derive(Clone, Copy)]
struct Claim {
    /// The owner's priority, the owner's rank, and the number of pushes that the claim has been handed through. The
    /// least goes first.
    order: (Priority, u64, u32),
    /// The owner's heading.
    heading: Vec2,
    /// The owner's [`Walker::returns`].
    returns: u32,
}

impl Separation {
    /// Separates the walkers after a move. No walker has gone, or will be pushed, more than `longest_stride` from where
    /// he was before the move.
    pub fn separate(&mut self, walkers: &mut [Walker], mesh: &Mesh, radius: f64, longest_stride: f64) {
        let claim = |walker: &Walker| Claim {
            order: (walker.priority(), walker.rank(), 0),
            heading: walker.heading,
            returns: walker.returns(),
        };
        self.claims.clear();
        self.claims.extend(walkers.iter().map(claim));
        self.find_pairs(walkers, 2.0 * radius + 4.0 * longest_stride);
        // Resolve each group by itself, so that it takes only the rounds that it needs.
        let groups = &mut self.groups;
        groups.clear();
        groups.extend(0..walkers.len());
        for &pair in &self.pairs {
            let [a, b] = pair.map(|index| group_of(groups, index));
            groups[a] = b;
        }
        (0..groups.len()).for_each(|index| groups[index] = group_of(groups, index));
        self.pairs.sort_unstable_by_key(|pair| groups[pair[0]]);
        for pairs in self.pairs.chunk_by_mut(|a, b| groups[a[0]] == groups[b[0]]) {
            separate_group(pairs, walkers, &mut self.claims, mesh, radius);
        }
        self.undo_overlapping_moves(walkers, radius);
    }

    /// Undoes the move of any two walkers who are still too near each other, until no such pair is left.
    fn undo_overlapping_moves(&self, walkers: &mut [Walker], radius: f64) {
        loop {
            let is_too_near = |pair: &&[usize; 2]| {
                let [a, b] = pair.map(|index| &walkers[index]);
                let min_distance = (MIN_SPACING * radius).min(a.previous.at.distance(b.previous.at));
                a.spot.at.distance(b.spot.at) < min_distance && !a.is_stalled() && !b.is_stalled()
            };
            let Some(pair) = self.pairs.iter().find(is_too_near) else { return };
            pair.iter().for_each(|&index| walkers[index].undo_move());
        }
    }

    /// Fills `pairs` with all walkers who are within `reach` of each other.
    fn find_pairs(&mut self, walkers: &[Walker], reach: f64) {
        self.cells.clear();
        self.cells.extend(
            walkers
                .iter()
                .map(|walker| {
                    [walker.spot.at.y, walker.spot.at.x]
                        .map(|coordinate| (coordinate / reach).floor().clamp(-1e18, 1e18) as i64)
                })
                .zip(0..),
        );
        self.cells.sort_unstable();
        self.pairs.clear();
        for (place, &([row, column], index)) in self.cells.iter().enumerate() {
            // Look only forwards in the sorted cells, along this row and the next, so that each pair is found once.
            let above = self.cells.partition_point(|&(cell, _)| cell < [row + 1, column - 1]);
            let near = [(place + 1, row), (above, row + 1)].into_iter().flat_map(|(from, row)| {
                self.cells[from..].iter().take_while(move |&&(cell, _)| cell <= [row, column + 1])
            });
            for &(_, other) in
                near.filter(|&&(_, other)| walkers[other].spot.at.distance(walkers[index].spot.at) < reach)
            {
                self.pairs.push([index, other]);
            }
        }
    }
}

/// The root of a walker's tree in the union-find forest, with path halving.
fn group_of(groups: &mut [usize], mut walker: usize) -> usize {
    while groups[walker] != walker {
        groups[walker] = groups[groups[walker]];
        walker = groups[walker];
    }
    walker
}

/// Pushes apart the `pairs` of one group, in order of right of way, until none overlaps or the rounds run out.
fn separate_group(
    pairs: &mut [[usize; 2]],
    walkers: &mut [Walker],
    claims: &mut [Claim],
    mesh: &Mesh,
    radius: f64,
) {
    for round in 0..MAX_ROUNDS {
        // Sidestep only in the first round, or each push down a queue would be greater than the one before.
        let sidestep = if round == 0 { SIDESTEP } else { 0.0 };
        let mut has_moved = false;
        pairs.iter_mut().for_each(|pair| pair.sort_unstable_by_key(|&index| (claims[index].order, index)));
        pairs.sort_unstable_by_key(|pair| (pair.map(|index| claims[index].order), *pair));
        for &pair in &*pairs {
            if let (Ok(walkers), Ok(claims)) = (walkers.get_disjoint_mut(pair), claims.get_disjoint_mut(pair))
            {
                has_moved |= separate_pair(walkers, claims, mesh, radius, sidestep);
            }
        }
        if !has_moved {
            return;
        }
    }
}

/// The direction from the first walker to the second and the depth of their overlap, or `None` if they do not overlap.
fn overlap(first: &Walker, second: &Walker, radius: f64) -> Option<(Vec2, f64)> {
    let gap = second.spot.at - first.spot.at;
    let depth = 2.0 * radius - gap.length();
    // Two walkers at the same point part in a direction that depends on an id.
    (depth > 2e-3 * radius)
        .then(|| (gap.try_normalize().unwrap_or_else(|| direction(second.id as f64)), depth))
}

/// The direction `away`, bent out of the path of someone with this `heading`. Head on, each walker keeps to his right.
fn aside(away: Vec2, heading: Vec2, sidestep: f64) -> Vec2 {
    let side = if heading.perp_dot(away) < -1e-9 { -1.0 } else { 1.0 };
    away + heading.perp() * side * sidestep * away.dot(heading).max(0.0)
}

/// Pushes apart two walkers, of whom `first` has the right of way. Returns whether either was pushed.
fn separate_pair(
    [first, second]: [&mut Walker; 2],
    [claim, other]: [&mut Claim; 2],
    mesh: &Mesh,
    radius: f64,
    sidestep: f64,
) -> bool {
    let Some((away, depth)) = overlap(first, second, radius) else { return false };
    let (priority, rank, pushes) = claim.order;
    let is_taken = first.is_place_taken_by(second, radius);
    let is_held_off = first.is_held_off_by(second, claim.returns);
    if is_taken || is_held_off {
        // The first walker may not push, so he goes around the second. If that gets him no nearer, he stops if his
        // place is taken, and otherwise squeezes past.
        if !is_taken && first.is_stalled() {
            first.is_squeezing = true;
            return false;
        }
        first.shift(mesh, -aside(away, first.heading, sidestep) * depth);
        if is_taken {
            first.stop_if_stalling();
        }
        return true;
    } else if priority == Priority::Standing {
        second.shift(mesh, away * depth / 2.0);
    } else {
        second.shift(mesh, aside(away, claim.heading, sidestep) * depth);
        if (priority, rank, pushes + 1) < other.order {
            *other = Claim { order: (priority, rank, pushes + 1), ..*claim };
            second.reset_progress();
        }
        second.note_push(claim.returns);
    }
    // The first walker takes up whatever overlap the second could not.
    match overlap(first, second, radius) {
        Some(_) if pushes == 0 && first.is_stalled() => first.is_squeezing = true,
        Some((away, depth)) => {
            // He steps around a slower walker, who cannot get out of his path in time.
            let sidestep = if second.speed < first.speed { sidestep } else { 0.0 };
            first.shift(mesh, -aside(away, claim.heading, sidestep) * depth);
        }
        None => {}
    }
    true
}

/// The push that takes a walker around someone at `other`, if one is needed. A stalled walker squeezes past, as he must
/// where a sentry fills a doorway.
pub fn dodge(walker: &mut Walker, other: Vec2, radius: f64) -> Option<Vec2> {
    let gap = walker.spot.at - other;
    let depth = Some(2.0 * radius - gap.length()).filter(|&depth| depth > 0.0)?;
    if walker.is_stalled() {
        walker.is_squeezing = true;
        return None;
    } else if walker.priority() == Priority::Returning && walker.is_bound_for(other, radius) {
        walker.stop_if_stalling();
    }
    Some(aside(gap.try_normalize().unwrap_or(Vec2::X), -walker.heading, SIDESTEP) * depth)
}
