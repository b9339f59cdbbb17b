//! The nodes at which each kind of errand ends.

use ghostrun_world::geometry::Segment;
use ghostrun_world::level::World;

use crate::effort::Effort;
use crate::roadmap::{NodeId, Roadmap};

pub async fn goal_nodes(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Vec<NodeId> {
    roadmap.nodes_near(Segment::point(world.goal()), world.def.goal.radius + world.epsilon, effort).await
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

/// Nodes that `guard` comes within reach of, again and again.
pub async fn takedown_nodes(
    world: &World,
    guard: usize,
    roadmap: &mut Roadmap<'_>,
    effort: &mut Effort<'_>,
) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for leg in world.guards[guard].timeline.lasting_legs() {
        for node in roadmap.nodes_near(leg.path, world.def.rules.takedown_radius, effort).await {
            effort.breathe(2).await;
            let at = roadmap.at(node);
            nodes.extend((!world.is_shielded(at, at + leg.path.gap_from(at))).then_some(node));
        }
    }
    nodes
}
