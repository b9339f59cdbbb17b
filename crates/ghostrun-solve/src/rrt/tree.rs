//! One random tree: its nodes, the choice of a parent, the test of a walk, and the run to the goal.

use std::cmp::Reverse;

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::Track;

use super::Sampler;
use super::nearest::{KdTree, Point3};
use super::sample_space::Event;
use crate::roadmap::is_walkable;
use crate::stuck::{Advance, Aim, Rank, Stage};
use crate::timing::later_by;

/// The index of a node in its tree. The root is 0.
pub type NodeId = u32;

/// The player at one event, in one world state.
#[derive(Clone, Copy)]
pub struct Node {
    pub event: Event,
    parent: NodeId,
    /// An index into `Tree::world_states`.
    world_state: u32,
    /// The action that leads here from the parent, which is then at the same event.
    action: Option<ResolvedAction>,
    /// How many of the nodes right after this one are the same event after further actions. They share one entry in
    /// the k-d tree.
    action_variants: u32,
}

/// A walk from a node to its child.
pub struct Branch {
    /// The walk as seen from above, without its times.
    pub path: Segment,
    /// Whether the player carries a body on this walk.
    pub is_carrying: bool,
}

/// Why a walk cannot be added.
pub enum WalkFailure {
    /// The walk is too fast or meets an obstacle, or a body is found before it ends.
    Blocked,
    /// This guard sees the walk at this time.
    Seen(SensorId, f64),
}

/// The tree of one try.
pub struct Tree<'a, 'w> {
    pub world: &'w World,
    pub sampler: &'a mut Sampler<'w>,
    nodes: Vec<Node>,
    world_states: Vec<WorldState>,
    /// For each world state, whether the hiding zones have been told about its first body to be found.
    is_discovery_noted: Vec<bool>,
    nearest: KdTree,
    /// The node at the goal, once there is one.
    pub finish: Option<NodeId>,
}

impl<'a, 'w> Tree<'a, 'w> {
    /// A tree with only its root, which is the start at time 0.
    pub fn new(sampler: &'a mut Sampler<'w>) -> Self {
        let world = sampler.world;
        let horizon = sampler.sample_space.horizon;
        let mut tree = Self {
            world,
            sampler,
            nodes: Vec::new(),
            world_states: vec![WorldState::new(horizon)],
            is_discovery_noted: vec![false],
            nearest: KdTree::new(),
            finish: None,
        };
        let event = Event { at: world.start(), time: 0.0 };
        tree.nodes.push(Node { event, parent: 0, world_state: 0, action: None, action_variants: 0 });
        tree.open(0);
        tree
    }

    /// Every walk in the tree, in the order in which they were added.
    pub fn branches(&self) -> Vec<Branch> {
        let branch = |node: &Node| Branch {
            path: Segment::new(self.event(node.parent).at, node.event.at),
            is_carrying: self.world_state(node.parent).player.carrying.is_some(),
        };
        self.nodes.iter().map(branch).filter(|branch| !branch.path.is_point()).collect()
    }

    /// The branch that ends nearest to the goal in a straight line, with its rank.
    pub fn farthest(&self) -> Option<(Rank, Advance)> {
        let distance = |node: NodeId| self.world.min_distance_to_exit(self.event(node).at);
        let node = (0..self.nodes.len() as NodeId).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        let world_state = self.world_state(node).clone();
        let stage = Stage::new(self.world, &world_state, &[], true);
        let aim = Aim::required(self.world, &world_state);
        let run = Segment::new(self.event(node).at, self.world.goal().at);
        let is_way_known = aim == Aim::Goal && is_walkable(self.world, run);
        let ahead = if is_way_known { vec![run.from, run.to] } else { Vec::new() };
        let advance = Advance { steps: self.steps_to(node), world_state, aim, ahead };
        Some((Rank { stage, distance: Reverse(distance(node)) }, advance))
    }

    pub fn event(&self, node: NodeId) -> Event {
        self.nodes[node as usize].event
    }

    pub fn world_state(&self, node: NodeId) -> &WorldState {
        &self.world_states[self.nodes[node as usize].world_state as usize]
    }

    /// The nearest earlier node among the few nearest to `event`. If the settings prefer fewer guards, it is the one
    /// of those with the most guards down.
    pub fn parent_for(&mut self, event: Event) -> Option<NodeId> {
        let settings = &self.sampler.settings;
        let point = self.point(event);
        let near =
            self.nearest.nearest_to(point, settings.neighbours as usize, !settings.prefers_fewer_guards);
        self.sampler.effort.spend(8 + near.len());
        let nodes = &self.nodes;
        let rng = &mut self.sampler.rng;
        let earlier = near.iter().filter(|neighbour| neighbour.is_earlier).map(|neighbour| {
            match nodes[neighbour.id as usize].action_variants {
                0 => neighbour.id,
                action_variants => neighbour.id + rng.index(action_variants as usize + 1) as NodeId,
            }
        });
        let fact_count =
            |&node: &NodeId| self.world_states[nodes[node as usize].world_state as usize].facts.count();
        earlier.min_by_key(|node| std::cmp::Reverse(fact_count(node)))
    }

    /// The event at which the player reaches `at`, if he runs straight there from `node`.
    pub fn earliest_arrival(&self, node: NodeId, at: Vec2) -> Event {
        let from = self.event(node);
        Event { at, time: later_by(from.time, from.at.distance(at) / self.speed(node)) }
    }

    /// The player's top speed at `node`.
    pub fn speed(&self, node: NodeId) -> f64 {
        self.world.player().top_speed(self.world_state(node).player.carrying.is_some())
    }

    /// Whether the player can get from `node` to `to` in time, whatever the guards see.
    pub fn can_walk(&mut self, node: NodeId, to: Event) -> bool {
        self.sampler.effort.spend(4);
        (self.earliest_arrival(node, to.at).time..=self.sampler.sample_space.horizon).contains(&to.time)
            && self.sampler.sample_space.floor.contains(to.at)
            && is_walkable(self.world, Segment::new(self.event(node).at, to.at))
    }

    /// Tests the straight walk from `node` to `to` against the player's speed, the walls and the guards.
    pub fn test_walk(&mut self, node: NodeId, to: Event) -> Result<(), WalkFailure> {
        if !self.can_walk(node, to) {
            return Err(WalkFailure::Blocked);
        }
        let Node { event: from, world_state: index, .. } = self.nodes[node as usize];
        let world_state = &self.world_states[index as usize];
        if let Some(found) = world_state.discoveries.first().filter(|found| found.time <= to.time) {
            if !std::mem::replace(&mut self.is_discovery_noted[index as usize], true) {
                self.sampler.zones.note_found(found.at);
            }
            return Err(WalkFailure::Blocked);
        }
        let track = Track { path: Segment::new(from.at, to.at), time: Span::new(from.time, to.time) };
        let visibility = &mut self.sampler.effort.visibility;
        let is_up = |guard| world_state.is_up(guard);
        visibility.look_for(Subject::Upright, &world_state.sight);
        // Only the correction variant needs the first sighting. Any sighting is cheaper to find.
        let sighting = match self.sampler.settings.approach {
            super::Approach::Correction => visibility.first_to_see(track, is_up),
            _ => visibility.any_to_see(track, is_up),
        };
        match sighting {
            Ok(None) => Ok(()),
            Ok(Some((guard, seen))) => Err(WalkFailure::Seen(guard, seen.from)),
            Err(_) => Err(WalkFailure::Blocked),
        }
    }

    /// Adds a node. Nothing can grow from it until [`Tree::open`] is called.
    pub fn add(&mut self, parent: NodeId, event: Event) -> NodeId {
        let world_state = self.nodes[parent as usize].world_state;
        self.nodes.push(Node { event, parent, world_state, action: None, action_variants: 0 });
        self.nodes.len() as NodeId - 1
    }

    /// Adds the node that `action` leads to from `node`. Returns `None` if the action fails.
    pub fn act(&mut self, node: NodeId, action: ResolvedAction) -> Option<NodeId> {
        let mut world_state = self.world_state(node).clone();
        let event = self.event(node);
        world_state.apply(&mut self.sampler.effort.visibility, action, event.at, event.time).ok()?;
        self.world_states.push(world_state);
        self.is_discovery_noted.push(false);
        let world_state = self.world_states.len() as u32 - 1;
        self.nodes.push(Node { event, parent: node, world_state, action: Some(action), action_variants: 0 });
        Some(self.nodes.len() as NodeId - 1)
    }

    /// Lets the tree grow from `first` and from the nodes added after it, which must be at the same event. It also
    /// tries the goal from each.
    pub fn open(&mut self, first: NodeId) {
        let last = self.nodes.len() as NodeId - 1;
        self.nodes[first as usize].action_variants = last - first;
        self.nearest.insert(self.point(self.event(first)), first);
        for node in first..=last {
            self.try_the_goal(node);
        }
    }

    /// Sets `finish` if the player can run straight from `node` to the goal, and may end the plan there.
    fn try_the_goal(&mut self, node: NodeId) {
        let world = self.world;
        let world_state = self.world_state(node);
        if self.finish.is_some()
            || world_state.player.carrying.is_some()
            || world_state.first_unmet(world).is_some()
        {
            return;
        }
        let rim = Segment::new(world.goal().at, self.event(node).at).along(world.goal().radius);
        let arrival = self.earliest_arrival(node, self.sampler.sample_space.floor.nearest(rim));
        if world.is_at_goal(arrival.at) && self.test_walk(node, arrival).is_ok() {
            self.finish = Some(self.add(node, arrival));
        }
    }

    /// The steps of the plan from the root to `last`.
    pub fn steps_to(&self, last: NodeId) -> Vec<PlanStep> {
        let ancestors =
            std::iter::successors(Some(last), |&node| (node != 0).then(|| self.nodes[node as usize].parent));
        let mut steps: Vec<PlanStep> = Vec::new();
        for node in ancestors.collect::<Vec<_>>().into_iter().rev() {
            let Node { event, action, .. } = self.nodes[node as usize];
            let step = PlanStep::new(event.time, event.at.into());
            // An action takes the place of the plain step that led to it.
            steps.pop_if(|last| *last == step);
            steps.push(action.map_or(step.clone(), |action| step.doing(action.to_action(self.world))));
        }
        steps
    }

    /// The event as a point of the k-d tree. Its time counts as the distance that the player could walk in it.
    fn point(&self, Event { at, time }: Event) -> Point3 {
        [at.x, at.y, time * self.world.player().speed]
    }
}
