//! One random tree: choosing parents, checking walks, and reaching the goal.

use ghostrun_world::PlanStep;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::sight::{Subject, Track};
use ghostrun_world::situation::{Deed, Situation};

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
    situation: u32,
    deed: Option<Deed>,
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
    Seen(usize, f64),
}

pub struct Tree<'a, 'w> {
    pub world: &'w World,
    pub sampler: &'a mut Sampler<'w>,
    nodes: Vec<Node>,
    situations: Vec<Situation>,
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
            situations: vec![Situation::new(horizon)],
            is_lesson_learned: vec![false],
            nearest: Nearest::new(),
            finish: None,
        };
        let event = Event { at: world.start(), time: 0.0 };
        tree.nodes.push(Node { event, parent: 0, situation: 0, deed: None, twins: 0 });
        tree.open(0);
        tree
    }

    pub fn branches(&self) -> Vec<Branch> {
        let branch = |node: &Node| Branch {
            path: Segment::new(self.event(node.parent).at, node.event.at),
            is_carrying: self.situation(node.parent).carrying.is_some(),
        };
        self.nodes.iter().map(branch).filter(|it| !it.path.is_point()).collect()
    }

    pub fn event(&self, node: NodeId) -> Event {
        self.nodes[node as usize].event
    }

    pub fn situation(&self, node: NodeId) -> &Situation {
        &self.situations[self.nodes[node as usize].situation as usize]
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
        let down = |&node: &NodeId| self.situations[nodes[node as usize].situation as usize].facts.count();
        earlier.min_by_key(|node| std::cmp::Reverse(down(node)))
    }

    /// The earliest that the player can be at `at`, going straight from `node`.
    pub fn dash(&self, node: NodeId, at: Vec2) -> Event {
        let from = self.event(node);
        Event { at, time: later_by(from.time, from.at.distance(at) / self.speed(node)) }
    }

    pub fn speed(&self, node: NodeId) -> f64 {
        self.world.top_speed(self.situation(node).carrying.is_some())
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
        let Node { event: from, situation: index, .. } = self.nodes[node as usize];
        let situation = &self.situations[index as usize];
        if let Some(found) = situation.discoveries.first().filter(|found| found.time <= to.time) {
            if !std::mem::replace(&mut self.is_lesson_learned[index as usize], true) {
                self.sampler.zones.note_found(found.at);
            }
            return Err(Refusal::Blocked);
        }
        let track = Track { path: Segment::new(from.at, to.at), time: Span::new(from.time, to.time) };
        let (lookout, is_up) = (&mut self.sampler.effort.lookout, |guard| situation.is_up(guard));
        lookout.look_for(Subject::Upright, situation);
        let sighting = match self.sampler.settings.approach {
            super::Approach::Correction => lookout.first_to_see(track, is_up),
            _ => lookout.any_to_see(track, is_up),
        };
        match sighting {
            Ok(None) => Ok(()),
            Ok(Some((guard, seen))) => Err(Refusal::Seen(guard, seen.from)),
            Err(_) => Err(Refusal::Blocked),
        }
    }

    /// Adds a node that nothing can grow from until it is opened.
    pub fn add(&mut self, parent: NodeId, event: Event) -> NodeId {
        let situation = self.nodes[parent as usize].situation;
        self.nodes.push(Node { event, parent, situation, deed: None, twins: 0 });
        self.nodes.len() as NodeId - 1
    }

    /// Adds the node that `deed` leads to from `node`, unless sight cannot tell what follows from it.
    pub fn act(&mut self, node: NodeId, deed: Deed) -> Option<NodeId> {
        let (mut situation, event) = (self.situation(node).clone(), self.event(node));
        situation.apply(&mut self.sampler.effort.lookout, deed, event.at, event.time).ok()?;
        self.situations.push(situation);
        self.is_lesson_learned.push(false);
        let situation = self.situations.len() as u32 - 1;
        self.nodes.push(Node { event, parent: node, situation, deed: Some(deed), twins: 0 });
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
        let (world, situation) = (self.world, self.situation(node));
        if self.finish.is_some() || situation.carrying.is_some() || situation.first_unmet(world).is_some() {
            return;
        }
        let rim = Segment::new(world.goal(), self.event(node).at).along(world.def.goal.radius);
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
            let Node { event, deed, .. } = self.nodes[node as usize];
            let step = PlanStep::new(event.time, event.at.into());
            // An action takes the place of the plain step that led to it.
            steps.pop_if(|last| *last == step);
            steps.push(deed.map_or(step.clone(), |deed| step.doing(deed.to_action(self.world))));
        }
        steps
    }

    /// Time counts as the distance that the player could walk in it.
    fn place(&self, Event { at, time }: Event) -> Place {
        [at.x, at.y, time * self.world.def.player.speed]
    }
}
