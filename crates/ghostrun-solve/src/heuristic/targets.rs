//! The nodes at which each kind of errand ends.

use ghostrun_world::geometry::Segment;
use ghostrun_world::model::{Fact, Site, World};

use super::Tasks;
use crate::effort::Effort;
use crate::roadmap::{NodeId, Roadmap};

pub async fn goal_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for &target in world.exits() {
        let near =
            roadmap.nodes_near(Segment::point(target.at), target.radius + world.epsilon(), effort).await;
        nodes.extend(near.into_iter().filter(|&node| world.terrain().can_reach(roadmap.at(node), target)));
    }
    nodes
}

/// Nodes just inside the outlines of the hiding spots.
pub async fn hiding_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for spot in world.terrain().hiding_spots().polygons() {
        for edge in spot.edges() {
            for node in roadmap.nodes_near(edge, roadmap.grain.spacing, effort).await {
                effort.breathe(spot.corners().len() / 4).await;
                nodes.extend(spot.contains(roadmap.at(node), world.epsilon()).then_some(node));
            }
        }
    }
    nodes
}

/// Nodes at which `task` can be done, again and again if it is done to a guard.
pub async fn nodes_for(
    tasks: Tasks<'_>,
    task: Fact,
    roadmap: &mut Roadmap<'_>,
    effort: &mut Effort<'_>,
) -> Vec<NodeId> {
    let (world, mut nodes) = (tasks.world, Vec::new());
    if let Fact::Down(guard) = task {
        for leg in world.sensor(guard).timeline.lasting_legs() {
            for node in roadmap.nodes_near(leg.path, tasks.reach(guard), effort).await {
                effort.breathe(2).await;
                nodes.extend(tasks.can_fell(guard, leg, roadmap.at(node)).then_some(node));
            }
        }
        return nodes;
    }
    let (device, guard) = (world.device_of(task), task.lured());
    let surroundings: Vec<_> =
        match (device.map(|device| (device, device.site, device.radius + world.epsilon())), guard) {
            (Some((_, Site::Spot(at), radius)), _) => vec![(Segment::point(at), radius)],
            (Some((device, Site::Door, radius)), _) => {
                world.terrain().doors().area_of(device.id).edges().map(|it| (it, radius)).collect()
            }
            (Some((device, Site::Area, _)), _) => {
                world.trigger_area(device.id).edges().map(|it| (it, tasks.spacing)).collect()
            }
            (_, Some(guard)) => {
                vec![(Segment::point(world.sensor(guard).patrol_bounds.centre()), tasks.luring_distance())]
            }
            _ => Vec::new(),
        };
    for (path, radius) in surroundings {
        for node in roadmap.nodes_near(path, radius, effort).await {
            effort.breathe(4).await;
            let at = roadmap.at(node);
            let is_site = device.is_some_and(|it| tasks.can_use(it, at))
                || guard.is_some_and(|it| tasks.can_lure(it, at));
            nodes.extend(is_site.then_some(node));
        }
    }
    nodes
}
