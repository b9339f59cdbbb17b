//! The roadmap nodes at which each kind of destination is reached. A distance field spreads from them.

use ghostrun_world::geometry::Segment;
use ghostrun_world::model::{Fact, Site, World};

use super::SubgoalSites;
use crate::effort::Effort;
use crate::roadmap::{NodeId, Roadmap};

/// The nodes from which the player reaches an exit.
pub async fn goal_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for &target in world.exits() {
        let near =
            roadmap.nodes_near(Segment::point(target.at), target.radius + world.epsilon(), effort).await;
        nodes.extend(near.into_iter().filter(|&node| world.terrain().can_reach(roadmap.at(node), target)));
    }
    nodes
}

/// The nodes just inside the outlines of the hiding spots.
pub async fn hiding_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for spot in world.terrain().hiding_spots().polygons() {
        for edge in spot.edges() {
            for node in roadmap.nodes_near(edge, roadmap.resolution.spacing, effort).await {
                effort.spend_and_yield(spot.corners().len() / 4).await;
                nodes.extend(spot.contains(roadmap.at(node), world.epsilon()).then_some(node));
            }
        }
    }
    nodes
}

/// The nodes at which `subgoal` can be achieved. For a take-down, only the repeating part of the guard's routine
/// counts, since the player may arrive at any time.
pub async fn subgoal_nodes(
    sites: SubgoalSites<'_>,
    subgoal: Fact,
    roadmap: &mut Roadmap<'_>,
    effort: &mut Effort<'_>,
) -> Vec<NodeId> {
    let world = sites.world;
    let mut nodes = Vec::new();
    if let Fact::Down(guard) = subgoal {
        for leg in world.sensor(guard).timeline.repeating_legs() {
            for node in roadmap.nodes_near(leg.path, sites.reach(guard), effort).await {
                effort.spend_and_yield(2).await;
                nodes.extend(sites.can_bring_down(guard, leg, roadmap.at(node)).then_some(node));
            }
        }
        return nodes;
    }
    let device = world.device_of(subgoal);
    let guard = subgoal.lured();
    // Segments, each with a radius, that together cover all the places worth testing.
    let surroundings: Vec<_> =
        match (device.map(|device| (device, device.site, device.radius + world.epsilon())), guard) {
            (Some((_, Site::Spot(at), radius)), _) => vec![(Segment::point(at), radius)],
            (Some((device, Site::Door, radius)), _) => {
                world.terrain().doors().area_of(device.id).edges().map(|edge| (edge, radius)).collect()
            }
            (Some((device, Site::Area, _)), _) => {
                world.trigger_area(device.id).edges().map(|edge| (edge, sites.spacing)).collect()
            }
            (_, Some(guard)) => {
                vec![(Segment::point(world.sensor(guard).patrol_bounds.centre()), sites.luring_distance())]
            }
            _ => Vec::new(),
        };
    for (path, radius) in surroundings {
        for node in roadmap.nodes_near(path, radius, effort).await {
            effort.spend_and_yield(4).await;
            let at = roadmap.at(node);
            let is_site = device.is_some_and(|device| sites.can_use(device, at))
                || guard.is_some_and(|guard| sites.can_lure(guard, at));
            nodes.extend(is_site.then_some(node));
        }
    }
    nodes
}
