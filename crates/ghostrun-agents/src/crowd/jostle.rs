//! Parting walkers who overlap.
//!
//! Of two, the one of lower rank gives way, and takes on the other's rank against those behind him, so a whole file backs
//! off. Nobody is pushed faster than he walks. What that or a wall keeps him from giving holds up the other, who once out of
//! patience is not held up at all. So the first in rank always gets through, and then the next: nobody jams.

use ghostrun_world::geometry::{Vec2, direction};

use super::walker::{Priority, Walker};
use crate::navigation::mesh::Mesh;

const MOST_ROUNDS: usize = 24;
/// How near two may come, in radii.
const NEAREST: f64 = 1.8;
/// How much of a push is turned to the side of the other's path, so that he steps out of it.
const SIDESTEP: f64 = 0.8;

/// Keeps its memory from one step to the next.
#[derive(Default)]
pub struct Jostle {
    /// Each walker's row and column on a grid, with his index.
    cells: Vec<([i64; 2], usize)>,
    /// Those who are near each other.
    pairs: Vec<[usize; 2]>,
    claims: Vec<Claim>,
    /// For each walker, one who is linked to him through such pairs.
    knots: Vec<usize>,
}

/// A walker's right of way for one move, which is his own or that of whoever has pushed him.
#[derive(Clone, Copy)]
struct Claim {
    /// Its priority, its rank, and the walkers that it has passed through. The least goes first.
    order: (Priority, u64, u32),
    heading: Vec2,
    returns: u32,
}

impl Jostle {
    /// No walker has gone, or will be pushed, more than `longest_stride` from where he was before this move.
    pub fn part(&mut self, walkers: &mut [Walker], mesh: &Mesh, radius: f64, longest_stride: f64) {
        let claim = |it: &Walker| Claim {
            order: (it.priority(), it.rank(), 0),
            heading: it.heading,
            returns: it.returns(),
        };
        self.claims.clear();
        self.claims.extend(walkers.iter().map(claim));
        self.find_pairs(walkers, 2.0 * radius + 4.0 * longest_stride);
        // Each knot of walkers takes only the rounds that it needs.
        let knots = &mut self.knots;
        knots.clear();
        knots.extend(0..walkers.len());
        for &pair in &self.pairs {
            let [a, b] = pair.map(|it| knot_of(knots, it));
            knots[a] = b;
        }
        (0..knots.len()).for_each(|it| knots[it] = knot_of(knots, it));
        self.pairs.sort_unstable_by_key(|pair| knots[pair[0]]);
        for pairs in self.pairs.chunk_by_mut(|a, b| knots[a[0]] == knots[b[0]]) {
            untie(pairs, walkers, &mut self.claims, mesh, radius);
        }
        self.take_back(walkers, radius);
    }

    /// Puts back where they were those whom all that has left too near.
    fn take_back(&self, walkers: &mut [Walker], radius: f64) {
        loop {
            let is_too_near = |pair: &&[usize; 2]| {
                let [a, b] = pair.map(|it| &walkers[it]);
                let least = (NEAREST * radius).min(a.was.at.distance(b.was.at));
                a.spot.at.distance(b.spot.at) < least && !a.is_out_of_patience() && !b.is_out_of_patience()
            };
            let Some(pair) = self.pairs.iter().find(is_too_near) else { return };
            pair.iter().for_each(|&it| walkers[it].undo_move());
        }
    }

    fn find_pairs(&mut self, walkers: &[Walker], reach: f64) {
        self.cells.clear();
        self.cells.extend(
            walkers
                .iter()
                .map(|it| {
                    [it.spot.at.y, it.spot.at.x].map(|it| (it / reach).floor().clamp(-1e18, 1e18) as i64)
                })
                .zip(0..),
        );
        self.cells.sort_unstable();
        self.pairs.clear();
        for (place, &([row, column], index)) in self.cells.iter().enumerate() {
            let above = self.cells.partition_point(|it| it.0 < [row + 1, column - 1]);
            let near = [(place + 1, row), (above, row + 1)].into_iter().flat_map(|(from, row)| {
                self.cells[from..].iter().take_while(move |it| it.0 <= [row, column + 1])
            });
            for &(_, other) in
                near.filter(|it| walkers[it.1].spot.at.distance(walkers[index].spot.at) < reach)
            {
                self.pairs.push([index, other]);
            }
        }
    }
}

fn knot_of(knots: &mut [usize], mut walker: usize) -> usize {
    while knots[walker] != walker {
        knots[walker] = knots[knots[walker]];
        walker = knots[walker];
    }
    walker
}

fn untie(pairs: &mut [[usize; 2]], walkers: &mut [Walker], claims: &mut [Claim], mesh: &Mesh, radius: f64) {
    for round in 0..MOST_ROUNDS {
        // Only at first, or each push down a file would be greater than the one before.
        let (sidestep, mut has_moved) = (if round == 0 { SIDESTEP } else { 0.0 }, false);
        pairs.iter_mut().for_each(|pair| pair.sort_unstable_by_key(|&it| (claims[it].order, it)));
        pairs.sort_unstable_by_key(|pair| (pair.map(|it| claims[it].order), *pair));
        for &pair in &*pairs {
            if let (Ok(walkers), Ok(claims)) = (walkers.get_disjoint_mut(pair), claims.get_disjoint_mut(pair))
            {
                has_moved |= part(walkers, claims, mesh, radius, sidestep);
            }
        }
        if !has_moved {
            return;
        }
    }
}

/// The way from the first to the second, and how much too near they are.
fn overlap(first: &Walker, second: &Walker, radius: f64) -> Option<(Vec2, f64)> {
    let gap = second.spot.at - first.spot.at;
    let depth = 2.0 * radius - gap.length();
    // Two on one spot part in a direction of their own.
    (depth > 2e-3 * radius)
        .then(|| (gap.try_normalize().unwrap_or_else(|| direction(second.id as f64)), depth))
}

/// `away`, turned out of the path of someone with this `heading`. Head on, each keeps to his right.
fn aside(away: Vec2, heading: Vec2, sidestep: f64) -> Vec2 {
    let side = if heading.perp_dot(away) < -1e-9 { -1.0 } else { 1.0 };
    away + heading.perp() * side * sidestep * away.dot(heading).max(0.0)
}

/// Whether they overlapped.
fn part(
    [first, second]: [&mut Walker; 2],
    [claim, other]: [&mut Claim; 2],
    mesh: &Mesh,
    radius: f64,
    sidestep: f64,
) -> bool {
    let Some((away, depth)) = overlap(first, second, radius) else { return false };
    let (priority, rank, pushes) = claim.order;
    let is_taken = first.finds_his_place_taken_by(second, radius);
    let is_held_off = first.is_held_off_by(second, claim.returns);
    if is_taken || is_held_off {
        // He goes round the other. When that gets him no nearer he stops if his place is taken, and else squeezes past.
        if !is_taken && first.is_out_of_patience() {
            first.is_squeezing = true;
            return false;
        }
        first.shift(mesh, -aside(away, first.heading, sidestep) * depth);
        if is_taken {
            first.stop_if_in_vain();
        }
        return true;
    } else if priority == Priority::Standing {
        second.shift(mesh, away * depth / 2.0);
    } else {
        second.shift(mesh, aside(away, claim.heading, sidestep) * depth);
        if (priority, rank, pushes + 1) < other.order {
            *other = Claim { order: (priority, rank, pushes + 1), ..*claim };
            second.has_given_way();
        }
        second.note_a_push(claim.returns);
    }
    match overlap(first, second, radius) {
        Some(_) if pushes == 0 && first.is_out_of_patience() => first.is_squeezing = true,
        Some((away, depth)) => {
            // He steps round a slower walker, who cannot get out of his way in time.
            let sidestep = if second.speed < first.speed { sidestep } else { 0.0 };
            first.shift(mesh, -aside(away, claim.heading, sidestep) * depth);
        }
        None => {}
    }
    true
}

/// The push that takes a walker round someone at `other`. Once out of patience he squeezes past, as he must where a sentry
/// fills a doorway.
pub fn dodge(walker: &mut Walker, other: Vec2, radius: f64) -> Option<Vec2> {
    let gap = walker.spot.at - other;
    let depth = Some(2.0 * radius - gap.length()).filter(|&it| it > 0.0)?;
    if walker.is_out_of_patience() {
        walker.is_squeezing = true;
        return None;
    } else if walker.priority() == Priority::Returning && walker.is_bound_for(other, radius) {
        walker.stop_if_in_vain();
    }
    Some(aside(gap.try_normalize().unwrap_or(Vec2::X), -walker.heading, SIDESTEP) * depth)
}
