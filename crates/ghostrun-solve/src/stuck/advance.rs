//! A route that a search has made without finishing, and how such routes are compared.
//!
//! The heuristics of two searches cannot be compared, because each follows its own subgoals. So an advance has a
//! [`Rank`], which counts what is left to do and means the same in every search.

use std::cmp::Reverse;

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::WorldState;

use crate::effort::Effort;
use crate::heuristic::{DistanceField, Hazards};
use crate::roadmap::{NodeId, Roadmap};

/// A route from the start, and where the search wanted to go from its end.
pub struct Advance {
    pub steps: Vec<PlanStep>,
    /// The world state at the end of the steps.
    pub world_state: WorldState,
    pub aim: Aim,
    /// The corners of a walk towards the aim that the search has not made. It is empty if none is known.
    pub ahead: Vec<Vec2>,
}

impl Advance {
    /// The advance of a search that has not left the start.
    pub fn none(world: &World) -> Self {
        let world_state = WorldState::new(0.0);
        let steps = vec![PlanStep::new(0.0, world.start().into())];
        Self { steps, aim: Aim::required(world, &world_state), world_state, ahead: Vec::new() }
    }
}

/// What a search is trying to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Goal,
    HideBody,
    Fact(Fact),
}

impl Aim {
    /// The first thing that the level itself still demands in `world_state`.
    pub fn required(world: &World, world_state: &WorldState) -> Self {
        world_state.first_unmet(world).map_or(Self::Goal, Self::Fact)
    }
}

/// How much of a level is done in one world state. A greater stage is farther on, and the fields count in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    /// The number of facts that the level requires and that are true.
    requirements_met: usize,
    /// Whether the search is heading for what must come next, along a way that no shut door or sentry blocks.
    is_on_course: bool,
    subgoals_left: Reverse<usize>,
    has_no_body_to_hide: bool,
}

impl Stage {
    /// The stage of a search that follows `subgoals` and has reached `world_state`.
    pub fn new(world: &World, world_state: &WorldState, subgoals: &[Fact], is_on_course: bool) -> Self {
        let is_true = |&fact: &Fact| world_state.facts.contains(fact);
        let player = &world_state.player;
        Self {
            requirements_met: world.required_facts().filter(is_true).count(),
            is_on_course,
            subgoals_left: Reverse(subgoals.iter().filter(|fact| !is_true(fact)).count()),
            has_no_body_to_hide: player.carrying.is_none(),
        }
    }
}

/// How far an advance has come. A greater rank is farther on.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Rank {
    pub stage: Stage,
    /// The walking distance to the aim.
    pub distance: Reverse<f64>,
}

/// The nodes of the shortest walk from `node` to a source of `field`. It ends early where it would take a passage.
pub async fn way_down(
    field: &mut DistanceField,
    mut node: NodeId,
    roadmap: &mut Roadmap<'_>,
    hazards: &mut Hazards<'_>,
    effort: &mut Effort<'_>,
) -> Vec<NodeId> {
    let mut nodes = vec![node];
    let mut distance = field.distance(node, roadmap, hazards, effort).await;
    loop {
        // The best edge so far: the whole length through it, the distance that it leaves, and its end.
        let mut best: Option<(f32, f32, NodeId)> = None;
        for index in roadmap.edges(node, effort) {
            let edge = roadmap.edge(index);
            let rest = field.distance(edge.to, roadmap, hazards, effort).await;
            if rest < distance && best.is_none_or(|(least, ..)| edge.length + rest < least) {
                best = Some((edge.length + rest, rest, edge.to));
            }
        }
        let Some((_, rest, next)) = best else { return nodes };
        (node, distance) = (next, rest);
        nodes.push(node);
    }
}
