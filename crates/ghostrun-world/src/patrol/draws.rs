//! All that a guard with a random patrol can do, whatever the lots.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use super::walker::{Pose, walk};
use super::{Leg, routed};
use crate::format::{Guard, PatrolStep};
use crate::geometry::{Segment, Span, Vec2};
use crate::terrain::Terrain;

/// The most walks from a stop to another that are followed. A guard with 27 stops has about this many.
const MAX_WALKS: usize = 20_000;

/// Legs that between them hold every pose of `guard` under every `patrol_seed`. Their times mean nothing.
/// `None` if he has no random patrol, or too many stops to list the ways between them.
///
/// Where the headings with which he can arrive at a stop are too many to follow, each leg turns full circle,
/// and the second value is true. He may then face any way at any point of it.
pub fn legs_of_every_draw(guard: &Guard, terrain: &Terrain) -> Option<(Vec<Leg>, bool)> {
    let stops = &guard.random_patrol.as_ref().filter(|it| it.stops.len().pow(2) <= MAX_WALKS)?.stops;
    let route =
        |from: Vec2, intro: Vec<PatrolStep>| match terrain.corner_graph().filter(|_| guard.around_walls) {
            Some(ways) => routed(&Guard { intro, ..Guard::new("", from.into(), 0.0, 0.0) }, ways).0.intro,
            None => intro,
        };
    let start = Pose::new(guard.at.into(), guard.facing);
    let intro = walk(guard, &route(start.at, guard.intro.clone()), start, terrain.epsilon());

    let key = |pose: Pose| [pose.at.x, pose.at.y, pose.heading].map(f64::to_bits);
    let (mut legs, mut poses, mut known) = (intro.legs, vec![intro.end], HashSet::from([key(intro.end)]));
    let (mut routes, mut walks, mut faces_any_way) = (HashMap::new(), 0, false);
    while let Some(pose) = poses.pop() {
        legs.push(pose.held(guard, Span::new(0.0, 1.0)));
        for (index, &stop) in stops.iter().enumerate() {
            let place = pose.at.to_array().map(f64::to_bits);
            if walks > MAX_WALKS && routes.contains_key(&(place, index)) {
                faces_any_way = true;
                continue;
            }
            let steps = routes
                .entry((place, index))
                .or_insert_with(|| route(pose.at, vec![PatrolStep::move_to(stop)]));
            let pass = walk(guard, steps, pose, terrain.epsilon());
            walks += 1;
            legs.extend(pass.legs);
            poses.extend(known.insert(key(pass.end)).then_some(pass.end));
        }
    }
    if faces_any_way {
        legs.iter_mut().for_each(|leg| *leg = Leg { heading: 0.0, facing: Vec2::X, turn: TAU, ..*leg });
    }
    let mut listed = HashSet::new();
    legs.retain(|&Leg { path: Segment { from, to }, heading, turn, .. }| {
        listed.insert([from.x, from.y, to.x, to.y, heading, turn].map(f64::to_bits))
    });
    Some((legs, faces_any_way))
}
