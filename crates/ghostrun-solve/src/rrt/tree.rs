//! One random tree: choosing parents, checking walks, and reaching the goal.

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::Track;

use super::Sampler;
use super::ground::Event;
use super::nearest::{Nearest, Place};
use crate::roadmap::is_walkable;
use crate::timing::later_by;

pub type NodeId = u32;

#[derive(Clone, Copy)]
pub struct Node {
    pub event: Event,
    parent: NodeId,
    world_state: u32,
    resolved: Option<ResolvedAction>,
    /// How many of the nodes that follow it are the same event after further actions.
    twins: u32,
}

/// A walk from a node to its child.
pub struct Branch {
    /// From above.
    pub path: Segment,
    /// Whether it is with a body.
    pub is_carrying: bool,
}

/// Why a walk cannot be added.
pub enum Refusal {
    Blocked,
    /// A guard sees it at this time.
    Seen(SensorId, f64),
}

pub struct Tree<'a, 'w> {
    pub world: &'w World,
    pub sampler: &'a mut Sampler<'w>,
    nodes: Vec<Node>,
    world_states: Vec<WorldState>,
    /// Whether the body that is first to be found in each situation has been learned from.
    is_lesson_learned: Vec<bool>,
    nearest: Nearest,
    /// The node at the goal, once there is one.
    pub finish: Option<NodeId>,
}

impl<'a, 'w> Tree<'a, 'w> {
    pub fn new(sampler: &'a mut Sampler<'w>) -> Self {
        let (world, horizon) = (sampler.world, sampler.ground.horizon);
        let mut tree = Self {
            world,
            sampler,
            nodes: Vec::new(),
            world_states: vec![WorldState::new(horizon)],
            is_lesson_learned: vec![false],
            nearest: Nearest::new(),
            finish: None,
        };
        let event = Event { at: world.start(), time: 0.0 };
        tree.nodes.push(Node { event, parent: 0, world_state: 0, resolved: None, twins: 0 });
        tree.open(0);
        tree
    }

    pub fn branches(&self) -> Vec<Branch> {
        let branch = |node: &Node| Branch {
            path: Segment::new(self.event(node.parent).at, node.event.at),
            is_carrying: self.world_state(node.parent).player.carrying.is_some(),
        };
        self.nodes.iter().map(branch).filter(|it| !it.path.is_point()).collect()
    }

    pub fn event(&self, node: NodeId) -> Event {
        self.nodes[node as usize].event
    }

    pub fn world_state(&self, node: NodeId) -> &WorldState {
        &self.world_states[self.nodes[node as usize].world_state as usize]
    }

    /// The nearest earlier node among the few nearest, or the one of those with the fewest guards up.
    pub fn parent_for(&mut self, event: Event) -> Option<NodeId> {
        let (settings, place) = (&self.sampler.settings, self.place(event));
        let near = self.nearest.around(place, settings.neighbours as usize, !settings.prefers_fewer_guards);
        self.sampler.effort.spend(8 + near.len());
        let (nodes, chance) = (&self.nodes, &mut self.sampler.chance);
        let earlier = near.iter().filter(|it| it.is_earlier).map(|it| match nodes[it.id as usize].twins {
            0 => it.id,
            twins => it.id + chance.index(twins as usize + 1) as NodeId,
        });
        let down =
            |&node: &NodeId| self.world_states[nodes[node as usize].world_state as usize].facts.count();
        earlier.min_by_key(|node| std::cmp::Reverse(down(node)))
    }

    /// The earliest that the player can be at `at`, going straight from `node`.
    pub fn dash(&self, node: NodeId, at: Vec2) -> Event {
        let from = self.event(node);
        Event { at, time: later_by(from.time, from.at.distance(at) / self.speed(node)) }
    }

    pub fn speed(&self, node: NodeId) -> f64 {
        self.world.player().top_speed(self.world_state(node).player.carrying.is_some())
    }

    /// Whether the player can get from `node` to `to` in time, whatever the guards see.
    pub fn can_walk(&mut self, node: NodeId, to: Event) -> bool {
        self.sampler.effort.spend(4);
        (self.dash(node, to.at).time..=self.sampler.ground.horizon).contains(&to.time)
            && self.sampler.ground.floor.contains(to.at)
            && is_walkable(self.world, Segment::new(self.event(node).at, to.at))
    }

    pub fn check(&mut self, node: NodeId, to: Event) -> Result<(), Refusal> {
        if !self.can_walk(node, to) {
            return Err(Refusal::Blocked);
        }
        let Node { event: from, world_state: index, .. } = self.nodes[node as usize];
        let world_state = &self.world_states[index as usize];
        if let Some(found) = world_state.discoveries.first().filter(|found| found.time <= to.time) {
            if !std::mem::replace(&mut self.is_lesson_learned[index as usize], true) {
                self.sampler.zones.note_found(found.at);
            }
            return Err(Refusal::Blocked);
        }
        let track = Track { path: Segment::new(from.at, to.at), time: Span::new(from.time, to.time) };
        let (visibility, is_up) = (&mut self.sampler.effort.visibility, |guard| world_state.is_up(guard));
        visibility.look_for(Subject::Upright, &world_state.sight);
        let sighting = match self.sampler.settings.approach {
            super::Approach::Correction => visibility.first_to_see(track, is_up),
            _ => visibility.any_to_see(track, is_up),
        };
        match sighting {
            Ok(None) => Ok(()),
            Ok(Some((guard, seen))) => Err(Refusal::Seen(guard, seen.from)),
            Err(_) => Err(Refusal::Blocked),
        }
    }

    /// Adds a node that nothing can grow from until it is opened.
    pub fn add(&mut self, parent: NodeId, event: Event) -> NodeId {
        let world_state = self.nodes[parent as usize].world_state;
        self.nodes.push(Node { event, parent, world_state, resolved: None, twins: 0 });
        self.nodes.len() as NodeId - 1
    }

    /// Adds the node that `action` leads to from `node`, unless sight cannot tell what follows from it.
    pub fn act(&mut self, node: NodeId, resolved: ResolvedAction) -> Option<NodeId> {
        let (mut world_state, event) = (self.world_state(node).clone(), self.event(node));
        world_state.apply(&mut self.sampler.effort.visibility, resolved, event.at, event.time).ok()?;
        self.world_states.push(world_state);
        self.is_lesson_learned.push(false);
        let world_state = self.world_states.len() as u32 - 1;
        self.nodes.push(Node { event, parent: node, world_state, resolved: Some(resolved), twins: 0 });
        Some(self.nodes.len() as NodeId - 1)
    }

    /// Lets the tree grow from `first`, and from the nodes added after it, which are the same event.
    pub fn open(&mut self, first: NodeId) {
        let last = self.nodes.len() as NodeId - 1;
        self.nodes[first as usize].twins = last - first;
        self.nearest.insert(self.place(self.event(first)), first);
        for node in first..=last {
            self.try_the_goal(node);
        }
    }

    fn try_the_goal(&mut self, node: NodeId) {
        let (world, world_state) = (self.world, self.world_state(node));
        if self.finish.is_some()
            || world_state.player.carrying.is_some()
            || world_state.first_unmet(world).is_some()
        {
            return;
        }
        let rim = Segment::new(world.goal().at, self.event(node).at).along(world.goal().radius);
        let arrival = self.dash(node, self.sampler.ground.floor.nearest(rim));
        if world.is_at_goal(arrival.at) && self.check(node, arrival).is_ok() {
            self.finish = Some(self.add(node, arrival));
        }
    }

    pub fn steps_to(&self, last: NodeId) -> Vec<PlanStep> {
        let lineage =
            std::iter::successors(Some(last), |&node| (node != 0).then(|| self.nodes[node as usize].parent));
        let mut steps: Vec<PlanStep> = Vec::new();
        for node in lineage.collect::<Vec<_>>().into_iter().rev() {
            let Node { event, resolved, .. } = self.nodes[node as usize];
            let step = PlanStep::new(event.time, event.at.into());
            // An action takes the place of the plain step that led to it.
            steps.pop_if(|last| *last == step);
            steps.push(resolved.map_or(step.clone(), |resolved| step.doing(resolved.to_action(self.world))));
        }
        steps
    }

    /// Time counts as the distance that the player could walk in it.
    fn place(&self, Event { at, time }: Event) -> Place {
        [at.x, at.y, time * self.world.player().speed]
    }
}
