//! The nodes at which each kind of errand ends.

use ghostrun_world::geometry::Segment;
use ghostrun_world::level::{Site, Target, World};
use ghostrun_world::situation::Fact;

use super::Tasks;
use crate::effort::Effort;
use crate::roadmap::{NodeId, Roadmap};

pub async fn goal_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for exit in world.exits() {
        let target = Target::exit(exit);
        let near = roadmap.nodes_near(Segment::point(target.at), target.radius + world.epsilon, effort).await;
        nodes.extend(near.into_iter().filter(|&node| world.can_reach(roadmap.at(node), target)));
    }
    nodes
}

/// Nodes just inside the outlines of the hiding spots.
pub async fn hiding_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for spot in world.hiding_spots.polygons() {
        for edge in spot.edges() {
            for node in roadmap.nodes_near(edge, roadmap.grain.spacing, effort).await {
                effort.breathe(spot.corners().len() / 4).await;
                nodes.extend(spot.contains(roadmap.at(node), world.epsilon).then_some(node));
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
    if let Some(watcher) = world.guards.get(task) {
        for leg in watcher.timeline.lasting_legs() {
            for node in roadmap.nodes_near(leg.path, tasks.reach(task), effort).await {
                effort.breathe(2).await;
                nodes.extend(tasks.can_fell(task, leg, roadmap.at(node)).then_some(node));
            }
        }
        return nodes;
    }
    let (device, guard) = (world.device_of(task), world.disturbed_by(task));
    let surroundings: Vec<_> = match (device.map(|it| (it.site, it.radius + world.epsilon)), guard) {
        (Some((Site::Spot(at), radius)), _) => vec![(Segment::point(at), radius)],
        (Some((Site::Door(door), radius)), _) => {
            world.doors.region.polygons()[door].edges().map(|it| (it, radius)).collect()
        }
        (Some((Site::Area(area), _)), _) => {
            world.triggers.polygons()[area].edges().map(|it| (it, tasks.spacing)).collect()
        }
        (_, Some(guard)) => {
            vec![(Segment::point(world.guards[guard].beat.centre()), tasks.luring_distance())]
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
