//! The player's shortest way through a level, as if it had no guards and every door were open.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::{Level, PassageKind, Point};

use super::space::Space;
use super::{NavMesh, SIDES, Way};

/// Rounder corners are tried only where a gap between them is too close to call.
const SIDES_TRIED: [u32; 3] = [SIDES, 8 * SIDES, 64 * SIDES];
/// Corners of the rounded outlines, past which no rounder ones are tried.
const MOST_CORNERS: usize = 2_000_000;

/// Whether the goal can be walked to.
pub enum Passability {
    /// The stretches that he walks, between which he takes a passage.
    Open(Vec<Way>),
    /// There is certainly no way.
    Barred,
    /// It turns on a gap that is as wide as the player to within a few millionths.
    Undecided,
}

/// To the nearest of the goal and the exits.
pub fn shortest_way(level: &Level) -> Passability {
    let (world, radius) = (level.world(), level.def().player.radius);
    let is_affordable =
        |&sides: &u32| sides == SIDES || world.solid.edge_count() * sides as usize / 4 <= MOST_CORNERS;
    for sides in SIDES_TRIED.into_iter().filter(is_affordable) {
        let space = Space::new(world, radius, sides);
        if let Some(ways) = ways(level, space).filter(|ways| ways.iter().all(|it| is_clear(level, it))) {
            return Passability::Open(ways);
        } else if ways(level, space.generous()).is_none() {
            return Passability::Barred;
        }
    }
    Passability::Undecided
}

/// By Dijkstra's method over the start and the places where passages let him out.
fn ways(level: &Level, space: Space) -> Option<Vec<Way>> {
    let (def, mut mesh) = (level.def(), NavMesh::of(level, 0.0, space));
    mesh.doors.clear();
    let both_ways = def.passages.iter().flat_map(|it| {
        [(it.from, it.to, it.radius), (it.to, it.from, it.radius)]
            .into_iter()
            .take(if it.kind == PassageKind::Drop { 1 } else { 2 })
    });
    // Each with the best ways to its mouth so far, until it is taken.
    let mut passages: Vec<(_, Option<Vec<Way>>)> = both_ways.map(|it| (it, None)).collect();
    let (mut at, mut gone, mut best) = (def.player.start, Vec::new(), None);
    // A start that has room but no ground is in a pocket that the rounded corners have filled.
    let slack = 2.0 * space.slack();
    loop {
        let has_ground = mesh.spot(at).is_ok_and(|it| it.at.distance(at.into()) <= slack);
        let mut improve = |known: &mut Option<Vec<Way>>, to: Point, reach: f64| {
            let way = mesh.path_within(at, to, reach).ok().filter(|it| it.reaches_target && has_ground);
            let ways = way.map(|way| [gone.clone(), vec![way]].concat());
            *known = known.take().into_iter().chain(ways).min_by(|a, b| length(a).total_cmp(&length(b)));
        };
        level.world().exits().for_each(|exit| improve(&mut best, exit.at, exit.radius));
        for ((mouth, _, radius), known) in &mut passages {
            // Its radius could reach through a wall, so it counts only where the mouth itself has no room.
            improve(known, *mouth, if level.world().has_room_at((*mouth).into()) { 0.0 } else { *radius });
        }
        let lengths =
            passages.iter().enumerate().filter_map(|(index, it)| Some((index, length(it.1.as_ref()?))));
        let next = lengths
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|next| best.as_ref().is_none_or(|it| next.1 < length(it)));
        let Some((index, _)) = next else { return best };
        let ((_, end, _), ways) = passages.swap_remove(index);
        (at, gone) = (end, ways.unwrap_or_default());
    }
}

/// An end that is a hair off the mesh is let through by a search, but may be too near to a wall.
fn is_clear(level: &Level, way: &Way) -> bool {
    let (world, end) = (level.world(), Vec2::from(way.points[way.points.len() - 1]));
    let gap = level.def().player.radius - 2.0 * world.epsilon;
    gap <= 0.0
        || world.obstacle_near(end, gap).is_none() && world.confines().grown(world.epsilon).contains(end)
}

fn length(ways: &[Way]) -> f64 {
    ways.iter().map(|it| it.length).sum()
}
