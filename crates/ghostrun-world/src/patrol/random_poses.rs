//! Every pose that a guard with a random patrol can take, under any seed.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use super::steps::{Pose, walk};
use super::{Leg, routed};
use crate::format::{Guard, PatrolStep};
use crate::geometry::{Segment, Span, Vec2};
use crate::terrain::Terrain;

/// The most walks from one stop to another that are followed. A guard with 27 stops has about this many.
const MAX_WALKS: usize = 20_000;

/// Legs that together hold every pose of `guard` under every `patrol_seed`. Their times mean nothing. Returns
/// `None` if the guard has no random patrol, or too many stops to list the paths between them.
///
/// The bool is true if the guard can arrive at the stops with too many different headings to follow. Each leg then
/// turns a full circle, and stands for a guard who may face any direction at any point of it.
pub fn legs_of_every_seed(guard: &Guard, terrain: &Terrain) -> Option<(Vec<Leg>, bool)> {
    let stops = &guard.random_patrol.as_ref().filter(|it| it.stops.len().pow(2) <= MAX_WALKS)?.stops;
    let route =
        |from: Vec2, intro: Vec<PatrolStep>| match terrain.corner_graph().filter(|_| guard.around_walls) {
            Some(graph) => routed(&Guard { intro, ..Guard::new("", from.into(), 0.0, 0.0) }, graph).0.intro,
            None => intro,
        };
    let start = Pose::new(guard.at.into(), guard.facing);
    let intro = walk(guard, &route(start.at, guard.intro.clone()), start, terrain.epsilon());

    // Search the graph of poses: from each pose in which the guard can stand, walk to every stop.
    let key = |pose: Pose| [pose.at.x, pose.at.y, pose.heading].map(f64::to_bits);
    let mut legs = intro.legs;
    let mut poses = vec![intro.end];
    let mut known_poses = HashSet::from([key(intro.end)]);
    let mut routes = HashMap::new();
    let mut walks = 0;
    let mut faces_any_direction = false;
    while let Some(pose) = poses.pop() {
        legs.push(pose.held(guard, Span::new(0.0, 1.0)));
        for (index, &stop) in stops.iter().enumerate() {
            let place = pose.at.to_array().map(f64::to_bits);
            if walks > MAX_WALKS && routes.contains_key(&(place, index)) {
                faces_any_direction = true;
                continue;
            }
            let steps = routes
                .entry((place, index))
                .or_insert_with(|| route(pose.at, vec![PatrolStep::move_to(stop)]));
            let walked = walk(guard, steps, pose, terrain.epsilon());
            walks += 1;
            legs.extend(walked.legs);
            poses.extend(known_poses.insert(key(walked.end)).then_some(walked.end));
        }
    }
    if faces_any_direction {
        legs.iter_mut().for_each(|leg| *leg = Leg { heading: 0.0, facing: Vec2::X, turn: TAU, ..*leg });
    }
    let mut distinct = HashSet::new();
    legs.retain(|&Leg { path: Segment { from, to }, heading, turn, .. }| {
        distinct.insert([from.x, from.y, to.x, to.y, heading, turn].map(f64::to_bits))
    });
    Some((legs, faces_any_direction))
}
