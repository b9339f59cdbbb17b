//! Ways to a lead: straight there, to a window, or round to another entrance.

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::SensorId;

use super::{Member, Task, Thinking};
use crate::Duty;
use crate::environment::Environment;
use crate::navigation::mesh::NONE;
use crate::roadmap::{Flood, Node};

/// In sights: the longest walk within a room, and how near to a lead in the open those who close in stop.
const ROOM: f64 = 2.0;
const RING: f64 = 0.6;

/// He peers at a place if that saves this share of the walk.
const SAVING: f64 = 0.4;

/// What a longer walk counts against a flanker's distance from his comrades.
const DETOUR: f64 = 0.1;

/// Whether a fence or a window lies between two places that are in view of each other.
pub fn is_barred(env: &Environment, from: Vec2, to: Vec2) -> bool {
    env.world().terrain().solid().is_met_by(Segment::new(from, to), env.world().touch())
}

/// The guard who has the least way to go before he sees the lead.
pub fn nearest(lead: Vec2, members: &[Member], mind: &mut Thinking<'_>) -> Option<SensorId> {
    let (env, reach) = (mind.env, mind.env.lengths.hunt_radius);
    if members.len() > 1 {
        mind.around_lead(lead, reach, |_| true);
    }
    let way = |member: &&Member| {
        let straight = member.at.distance(lead);
        let walk =
            env.node_at(member.at).and_then(|it| mind.from_lead.distance(it)).unwrap_or(reach + straight);
        if mind.is_in_view(member.at, lead) { straight / 2.0 } else { walk }.to_bits()
    };
    if let [only] = members { Some(only.guard) } else { members.iter().min_by_key(way).map(|it| it.guard) }
}

pub fn checking(lead: Vec2, member: &Member, mind: &mut Thinking<'_>) -> Task {
    let (env, walking_there) = (mind.env, Task::new(Duty::Check, lead, None));
    let range = env.world().sensor(member.guard).range.min(2.0 * env.lengths.sight);
    if env.world().terrain().fences().near(Segment::point(lead).extent().grown(range)).next().is_none() {
        return walking_there;
    }
    let places = mind.around_guard(member.at, 3.0 * member.at.distance(lead) + 2.0 * range, |_, _| false);
    let walk = env.node_at(lead).and_then(|it| mind.from_guard.distance(it)).unwrap_or(f64::INFINITY);
    let mut best = None;
    for node in places {
        let (at, gone) = (env.roadmap.at(node), mind.from_guard.distance(node).unwrap_or(walk));
        // He goes up to the window, rather than squint from where he is.
        let cost = gone + 2.0 * at.distance(lead);
        let is_better =
            gone + at.distance(lead) < (1.0 - SAVING) * walk && best.is_none_or(|(least, _)| cost < least);
        if is_better && mind.would_sense(member.guard, at, lead) && is_barred(env, at, lead) {
            best = Some((cost, at));
        }
    }
    best.map_or(walking_there, |(_, at)| Task::new(Duty::Peer, at, Some(lead)))
}

/// The places that no opening parts from the lead, or in the open those near it.
pub fn room(lead: Vec2, mind: &mut Thinking<'_>) -> Vec<Node> {
    let sight = mind.env.lengths.sight;
    let places = mind.around_lead(lead, ROOM * sight, |link| link.opening == NONE);
    if mind.from_lead.is_exhausted() {
        places
    } else {
        mind.around_lead(lead, RING * sight, |link| link.opening == NONE)
    }
}

fn is_in_the_room(from_lead: &Flood, node: Node) -> bool {
    from_lead.distance(node).is_some()
}

/// The middle of each opening of the lead's room.
pub fn exits(lead: Vec2, mind: &mut Thinking<'_>) -> Vec<Vec2> {
    let env = mind.env;
    let links = |node: Node| env.roadmap.links(node).iter().filter(move |it| env.is_passable(node, it));
    let mut openings: Vec<_> = room(lead, mind).into_iter().flat_map(links).map(|it| it.opening).collect();
    openings.sort_unstable();
    openings.dedup();
    openings.iter().filter_map(|&it| env.openings.get(it as usize)).map(|it| it.line().at(0.5)).collect()
}

/// To the edge of the lead's room without crossing it: as a flanker if he can come in away from `others`, and else by
/// the nearest way.
pub fn entrance(lead: Vec2, member: &Member, others: &[Vec2], mind: &mut Thinking<'_>) -> Task {
    let (env, stay) = (mind.env, Task::new(Duty::WaitForBackup, member.at, Some(lead)));
    room(lead, mind);
    if env.node_at(member.at).is_none_or(|it| is_in_the_room(mind.from_lead, it)) {
        return stay;
    }
    let reach = 2.0 * member.at.distance(lead) + 4.0 * env.lengths.sight;
    let mut edge = mind.around_guard(member.at, reach, is_in_the_room);
    let leads_in = |node: Node| {
        env.roadmap
            .links(node)
            .iter()
            .any(|it| is_in_the_room(mind.from_lead, it.to) && env.is_passable(node, it))
    };
    edge.retain(|&it| leads_in(it));
    let (ground, walk) = (&env.roadmap, |node: Node| mind.from_guard.distance(node).unwrap_or(reach));
    let nearest_to =
        |at: Vec2| edge.iter().map(|&it| ground.at(it)).min_by_key(|it| it.distance(at).to_bits());
    let taken: Vec<_> = others.iter().filter_map(|&it| nearest_to(it)).collect();
    let apart =
        |node: Node| taken.iter().map(|it| it.distance(ground.at(node))).reduce(f64::min).unwrap_or(0.0);
    let score = |node: Node| apart(node) - DETOUR * walk(node);
    let flanks = edge.iter().copied().filter(|&it| apart(it) > env.lengths.doorway_width);
    let (duty, node) = match (flanks.max_by(|&a, &b| score(a).total_cmp(&score(b))), edge.first()) {
        (Some(node), _) => (Duty::Flank, node),
        (None, Some(&node)) => (Duty::WaitForBackup, node),
        (None, None) => return stay,
    };
    // The stops are so near each other that the shortest way between two does not cut through the room.
    let stops = mind.from_guard.way_back(node).step_by(4).skip(1).map(|it| ground.at(it)).collect();
    Task { stops, ..Task::new(duty, ground.at(node), Some(lead)) }
}
