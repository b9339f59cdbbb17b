//! Parting walkers who overlap.
//!
//! Of two, the one of lower rank gives way, and takes on the other's rank against those behind him, so a whole file backs
//! off. Only what a wall keeps him from giving holds up the other, who once out of patience is not held up at all. So the
//! first in rank always gets through, and then the next: nobody jams.

use ghostrun_world::geometry::{Vec2, direction};

use super::walker::Walker;
use crate::navigation::mesh::Mesh;

const MOST_ROUNDS: usize = 24;
/// In radii: how near two may come, and how far one may go in a move.
const NEAREST: f64 = 1.8;
const FARTHEST_PUSH: f64 = 1.25;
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
    /// Whether it is of no errand, its rank, and the walkers that it has passed through. The least goes first.
    order: (bool, u64, u32),
    heading: Vec2,
}

impl Jostle {
    pub fn part(&mut self, walkers: &mut [Walker], mesh: &Mesh, radius: f64) {
        let claim = |it: &Walker| Claim {
            order: (!it.is_on_an_errand(), it.errand.map_or(it.id, |it| it.rank), 0),
            heading: it.heading,
        };
        self.claims.clear();
        self.claims.extend(walkers.iter().map(claim));
        self.find_pairs(walkers, 3.5 * radius);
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

    /// Puts back where they were those whom all that has left too near, or has pushed too far.
    fn take_back(&mut self, walkers: &mut [Walker], radius: f64) {
        walkers
            .iter_mut()
            .filter(|it| it.spot.at.distance(it.was.at) > FARTHEST_PUSH * radius)
            .for_each(|it| it.spot = it.was);
        self.find_pairs(walkers, (2.0 + 2.0 * FARTHEST_PUSH) * radius);
        loop {
            let is_too_near = |pair: &&[usize; 2]| {
                let [a, b] = pair.map(|it| &walkers[it]);
                let least = (NEAREST * radius).min(a.was.at.distance(b.was.at));
                a.spot.at.distance(b.spot.at) < least && !a.is_out_of_patience() && !b.is_out_of_patience()
            };
            let Some(pair) = self.pairs.iter().find(is_too_near) else { return };
            pair.iter().for_each(|&it| walkers[it].spot = walkers[it].was);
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
    let (is_idle, rank, pushes) = claim.order;
    let shares_his_end = first.end().zip(second.end()).is_some_and(|(a, b)| a.distance(b) < 2.0 * radius);
    if first.is_near_his_end() && !second.is_on_an_errand() && shares_his_end {
        // He goes round those who got there first, until that gets him no nearer.
        first.shift(mesh, -aside(away, first.heading, sidestep) * depth);
        first.stop_if_in_vain();
    } else if is_idle {
        second.shift(mesh, away * depth / 2.0);
    } else {
        second.shift(mesh, aside(away, claim.heading, sidestep) * depth);
        if (is_idle, rank, pushes + 1) < other.order {
            *other = Claim { order: (is_idle, rank, pushes + 1), ..*claim };
            second.has_given_way();
        }
    }
    if let Some((away, depth)) =
        overlap(first, second, radius).filter(|_| pushes > 0 || !first.is_out_of_patience())
    {
        first.shift(mesh, -away * depth);
    }
    true
}

/// Once out of patience he squeezes past, as he must where a sentry fills a doorway.
pub fn dodge(walker: &mut Walker, other: Vec2, mesh: &Mesh, radius: f64) {
    let gap = walker.spot.at - other;
    if gap.length() < 2.0 * radius && !walker.is_out_of_patience() {
        let away = aside(gap.try_normalize().unwrap_or(Vec2::X), -walker.heading, SIDESTEP);
        walker.shift(mesh, away * (2.0 * radius - gap.length()).min(radius / 2.0));
    }
}
