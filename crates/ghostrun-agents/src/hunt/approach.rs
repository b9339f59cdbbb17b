//! How guards close in on a lead: straight there, to a window, or round to another entrance of its room.

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::SensorId;

use super::context::HuntContext;
use super::member::{Member, Task};
use crate::Duty;
use crate::environment::Environment;
use crate::navigation::mesh::NONE;
use crate::roadmap::{Flood, Node};

/// The longest walk within a room, as a multiple of the level's sight range. A larger area counts as open space.
const MAX_ROOM_SIZE: f64 = 2.0;

/// In open space, the radius that stands in for the lead's room, as a multiple of the level's sight range.
const OPEN_SPACE_RADIUS: f64 = 0.6;

/// A guard peers at a lead through a window if that saves at least this fraction of the walk.
const MIN_PEER_SAVING: f64 = 0.4;

/// What a unit of walking costs a flanker, in units of distance from the other guards' entrances.
const DETOUR_PENALTY: f64 = 0.1;

/// Whether a fence or a window lies between two points that are in view of each other.
pub fn is_fenced_off(env: &Environment, from: Vec2, to: Vec2) -> bool {
    env.world().terrain().solid().is_met_by(Segment::new(from, to), env.world().touch())
}

/// The member with the shortest walk to the lead. For one who has it in view, half of the straight distance counts.
pub fn nearest_member(lead: Vec2, members: &[Member], context: &mut HuntContext<'_>) -> Option<SensorId> {
    if members.len() <= 1 {
        return members.first().map(|only| only.guard);
    }
    let (env, max_distance) = (context.env, context.env.lengths.hunt_radius);
    context.flood_from_lead(lead, max_distance, |_| true);
    let cost = |member: &&Member| {
        let straight = member.at.distance(lead);
        let walk = env.node_at(member.at).and_then(|node| context.from_lead.distance(node));
        let cost = if context.is_in_view(member.at, lead) {
            straight / 2.0
        } else {
            walk.unwrap_or(max_distance + straight)
        };
        cost.to_bits()
    };
    members.iter().min_by_key(cost).map(|member| member.guard)
}

/// A task to look at the lead: through a window or over a fence if that is much nearer, and otherwise by walking there.
pub fn check_task(lead: Vec2, member: &Member, context: &mut HuntContext<'_>) -> Task {
    let env = context.env;
    let walk_there = Task::new(Duty::Check, lead, None);
    let range = env.world().sensor(member.guard).range.min(2.0 * env.lengths.sight);
    if env.world().terrain().fences().near(Segment::point(lead).extent().grown(range)).next().is_none() {
        return walk_there;
    }
    let nodes =
        context.flood_from_guard(member.at, 3.0 * member.at.distance(lead) + 2.0 * range, |_, _| false);
    let full_walk =
        env.node_at(lead).and_then(|node| context.from_guard.distance(node)).unwrap_or(f64::INFINITY);
    let mut best = None;
    for node in nodes {
        let (at, walk) = (env.roadmap.at(node), context.from_guard.distance(node).unwrap_or(full_walk));
        // The distance to the lead counts double, so that the guard goes up to the window and does not look from afar.
        let cost = walk + 2.0 * at.distance(lead);
        let is_better = walk + at.distance(lead) < (1.0 - MIN_PEER_SAVING) * full_walk
            && best.is_none_or(|(best_cost, _)| cost < best_cost);
        if is_better && context.would_sense(member.guard, at, lead) && is_fenced_off(env, at, lead) {
            best = Some((cost, at));
        }
    }
    best.map_or(walk_there, |(_, at)| Task::new(Duty::Peer, at, Some(lead)))
}

/// The nodes of the lead's room: those that can be reached without passing an opening. In open space they are the
/// nodes near the lead. The flood from the lead is left holding the room.
pub fn flood_room(lead: Vec2, context: &mut HuntContext<'_>) -> Vec<Node> {
    let sight = context.env.lengths.sight;
    let nodes = context.flood_from_lead(lead, MAX_ROOM_SIZE * sight, |link| link.opening == NONE);
    if context.from_lead.is_exhausted() {
        nodes
    } else {
        context.flood_from_lead(lead, OPEN_SPACE_RADIUS * sight, |link| link.opening == NONE)
    }
}

/// Whether `node` is in the room that [`flood_room`] left in `from_lead`.
fn is_in_the_room(from_lead: &Flood, node: Node) -> bool {
    from_lead.distance(node).is_some()
}

/// The middle of each opening of the lead's room.
pub fn exits(lead: Vec2, context: &mut HuntContext<'_>) -> Vec<Vec2> {
    let env = context.env;
    let links = |node: Node| env.roadmap.links(node).iter().filter(move |link| env.is_passable(node, link));
    let mut indices: Vec<_> =
        flood_room(lead, context).into_iter().flat_map(links).map(|link| link.opening).collect();
    indices.sort_unstable();
    indices.dedup();
    // `NONE`, for a link that passes no opening, is past the end of the list.
    indices
        .iter()
        .filter_map(|&index| env.openings.get(index as usize))
        .map(|opening| opening.line().at(0.5))
        .collect()
}

/// A task to go to an entrance of the lead's room without crossing the room. The guard flanks if there is an entrance
/// away from those nearest to the positions `others`. Otherwise he waits for backup at the nearest entrance.
pub fn entrance_task(lead: Vec2, member: &Member, others: &[Vec2], context: &mut HuntContext<'_>) -> Task {
    let (env, roadmap) = (context.env, &context.env.roadmap);
    let wait_here = Task::new(Duty::WaitForBackup, member.at, Some(lead));
    flood_room(lead, context);
    if env.node_at(member.at).is_none_or(|node| is_in_the_room(context.from_lead, node)) {
        return wait_here;
    }

    // The entrances are the nodes just outside the room that the guard can reach, nearest first.
    let max_distance = 2.0 * member.at.distance(lead) + 4.0 * env.lengths.sight;
    let mut entrances = context.flood_from_guard(member.at, max_distance, is_in_the_room);
    entrances.retain(|&node| {
        roadmap
            .links(node)
            .iter()
            .any(|link| is_in_the_room(context.from_lead, link.to) && env.is_passable(node, link))
    });

    // Score each entrance by how far it is from the entrances that the other guards take.
    let entrance_nearest_to = |at: Vec2| {
        entrances.iter().map(|&node| roadmap.at(node)).min_by_key(|entrance| entrance.distance(at).to_bits())
    };
    let taken: Vec<_> = others.iter().filter_map(|&other| entrance_nearest_to(other)).collect();
    let separation = |node: Node| {
        taken.iter().map(|entrance| entrance.distance(roadmap.at(node))).reduce(f64::min).unwrap_or(0.0)
    };
    let walk = |node: Node| context.from_guard.distance(node).unwrap_or(max_distance);
    let score = |node: Node| separation(node) - DETOUR_PENALTY * walk(node);
    let flanks = entrances.iter().copied().filter(|&node| separation(node) > env.lengths.doorway_width);
    let (duty, node) = match (flanks.max_by(|&a, &b| score(a).total_cmp(&score(b))), entrances.first()) {
        (Some(node), _) => (Duty::Flank, node),
        (None, Some(&node)) => (Duty::WaitForBackup, node),
        (None, None) => return wait_here,
    };
    // Every fourth node is near enough to the next that the shortest path between them does not cut through the room.
    let waypoints =
        context.from_guard.path_back(node).step_by(4).skip(1).map(|node| roadmap.at(node)).collect();
    Task { waypoints, ..Task::new(duty, roadmap.at(node), Some(lead)) }
}
