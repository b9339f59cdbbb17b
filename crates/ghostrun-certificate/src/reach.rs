//! Whether a player who is somewhere in a convex cell might reach a thing. Each answer may be a wrong yes, but never a
//! wrong no.

use std::f64::consts::PI;

use glam::DVec2;

use crate::geometry::{
    Segment, Span, clipped, comes_within, contains, extent, nearest, normal, not_negative, overlap, sides,
    within, without,
};
use crate::guard::World;
use crate::sight::Poses;
use crate::terrain::{Terrain, polygon};

/// The kind of a thing, which decides what is in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    /// An exit or a distraction. An obstacle or a door that holds its centre is not in the way.
    Place,
    /// An exit that is reached through walls.
    Zone,
    /// An obstacle that holds its centre is not in the way, unless the centre is on that obstacle's face.
    Object,
    /// A guard who is struck or fought.
    Guard,
    /// A guard who is shot.
    Mark,
}

/// Whether the player might be within `radius` of a `thing` that is somewhere on `path`, with nothing in the way.
/// `is_shut` says whether the door with some index is certainly shut.
pub fn may_reach(
    world: &World<'_>,
    cell: &[DVec2],
    (thing, path, radius): (Thing, Segment, f64),
    is_shut: &dyn Fn(usize) -> bool,
) -> bool {
    let (terrain, epsilon) = (world.terrain, world.terrain.epsilon);
    let radius = radius + terrain.reach_slack();
    if !comes_within(cell, path, radius)
        || thing != Thing::Mark && path[0] == path[1] && !has_room_in(terrain, &path[..1], radius)
    {
        return false;
    }
    if comes_within(cell, path, 25.0 * epsilon) {
        return true;
    }
    let edges =
        edges_in_the_way(world, extent(cell.iter().chain(&path), 2.0 * epsilon), (thing, path[0]), is_shut);
    // A line from inside the cell leaves it through a side that faces the path.
    sides(cell).any(|side| {
        let (length, Some(inward)) = (side[0].distance(side[1]), normal(side)) else { return false };
        let near = within(side, path, radius)
            .filter(|_| path.iter().any(|&end| inward.dot(end - side[0]) <= epsilon / 2.0));
        let blocked = edges
            .iter()
            .flat_map(|&edge| [within(side, edge, terrain.touch), hidden_part(terrain, side, edge, path)]);
        let open = near.map(|near| {
            without(
                near,
                blocked
                    .flatten()
                    .map(|[from, to]| [from - terrain.touch / length, to + terrain.touch / length]),
            )
        });
        length > terrain.touch && open.is_some_and(|open| !open.is_empty())
    })
}

/// The edges within `area` that keep the player from a `thing` whose centre is `at`.
fn edges_in_the_way(
    world: &World<'_>,
    area: [DVec2; 2],
    (thing, at): (Thing, DVec2),
    is_shut: &dyn Fn(usize) -> bool,
) -> Vec<Segment> {
    let (terrain, epsilon) = (world.terrain, world.terrain.epsilon);
    let holds = |shape: &[DVec2]| match thing {
        Thing::Place => contains(shape, at, 0.999 * epsilon),
        Thing::Object => {
            contains(shape, at, 0.0)
                && sides(shape).all(|side| nearest(side, at).distance(at) > 9.99 * epsilon)
        }
        _ => false,
    };
    let holders: Vec<_> =
        terrain.obstacles.near(extent(&[at], epsilon)).into_iter().filter(|shape| holds(shape)).collect();
    let fixed = if thing == Thing::Mark { &terrain.opaque } else { &terrain.solid };
    let fixed = fixed
        .near(area)
        .into_iter()
        .copied()
        .filter(|&edge| !holders.iter().any(|shape| sides(shape).any(|own| own == edge)));
    let is_in_the_way = |door: usize| {
        is_shut(door)
            && !(thing == Thing::Place && holds(&polygon(&world.level.doors[door].area, terrain.origin)))
    };
    let doors =
        terrain.doors.near(area).into_iter().filter(|(_, door)| is_in_the_way(*door)).map(|&(edge, _)| edge);
    fixed.chain(doors).filter(|_| thing != Thing::Zone).collect()
}

/// The fractions of `side` from which the lines to all of `path` cross `edge`.
fn hidden_part(terrain: &Terrain, side: Segment, [a, b]: Segment, path: Segment) -> Option<Span> {
    let edge = if (b - a).perp_dot(path[0] - a) < 0.0 { [b, a] } else { [a, b] };
    let towards_path =
        normal(edge).filter(|up| path.iter().all(|&end| up.dot(end - a) > 15.0 * terrain.epsilon))?;
    let between_ends = path.into_iter().flat_map(|eye| [[eye, edge[0]], [edge[1], eye]]);
    let mut spans = between_ends.map(|line| {
        not_negative(side.map(|it| normal(line).unwrap_or_default().dot(it - line[0]) + terrain.touch))
    });
    spans.try_fold(not_negative(side.map(|it| towards_path.dot(a - it) + terrain.touch))?, |all, span| {
        overlap(all, span?)
    })
}

/// Whether the player might fit within `gap` of the convex hull of `points`.
fn has_room_in(terrain: &Terrain, points: &[DVec2], gap: f64) -> bool {
    let fills_it = |&edge: &Segment| {
        points
            .iter()
            .all(|&it| nearest(edge, it).distance(it) + gap < terrain.clearance - terrain.epsilon / 50.0)
    };
    !points.is_empty() && !terrain.solid.near(extent(points, terrain.clearance)).into_iter().any(fills_it)
}

/// Whether the player might be within `radius` of a guard in one of `poses`, and in the arc behind him.
pub fn may_be_behind(world: &World<'_>, cell: &[DVec2], poses: Poses, radius: f64) -> bool {
    let epsilon = world.terrain.epsilon;
    let half =
        world.level.rules.takedown_arc.map_or(PI, |arc| arc.to_radians() / 2.0 + 1e-6 + 1e-11) + poses.swing;
    let apex = (poses.path[0] + poses.path[1]) / 2.0;
    let slip = poses.path[0].distance(poses.path[1]) / 2.0 + epsilon;
    // Each half of the arc is a convex wedge. A player within 1,000ε of its tip is not behind the guard.
    half >= PI
        || [1.0, -1.0].into_iter().any(|side: f64| {
            let [axis, middle, rim] =
                [0.0, 0.5, 1.0].map(|share| DVec2::from_angle(poses.heading + PI + side * share * half));
            let limits = [
                (axis.perp() * side, 0.0),
                (-rim.perp() * side, 0.0),
                (middle, 1e3 * epsilon * (half / 2.0).cos()),
            ];
            let clip = |part: Vec<DVec2>, (inward, least): (DVec2, f64)| {
                clipped(&part, |it| inward.dot(it - apex) - least + slip)
            };
            let part = limits.into_iter().fold(cell.to_vec(), clip);
            has_room_in(world.terrain, &part, 0.0) && comes_within(&part, poses.path, radius + 1.5 * epsilon)
        })
}
