//! What must be done on the way.
//!
//! One flood from the start pretends that a task is done as soon as it has come to where it can be, with no
//! need to walk back. The barriers that the cheapest way to the goal crosses must be lifted, and in turn those
//! on the way to the tasks that lift them. No subsets are tried.

use ghostrun_world::geometry::Rect;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, Fact, FactMap, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::field::Frontier;
use super::{Hazards, Tasks, is_a_lure};
use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Roadmap};

/// Lifting a barrier without a take-down is worth a detour of up to this many spacings.
const GENTLE_TOLL: f32 = 10.0;

/// What an agenda may rely on. The flood cannot tell that a lure is too short or a take-down one too many, so
/// when one agenda fails, another is drawn up with other means.
#[derive(Clone, Copy, PartialEq)]
pub enum Means {
    Any,
    NoLures,
    /// But for those that the level demands.
    NoTakedowns,
    /// Every switch and distraction that can be reached, for guards who bar the way without keeping a post.
    Everything,
}

impl Means {
    pub fn worth_trying(world: &World) -> &'static [Self] {
        match world.devices().is_empty() && world.player().noisemakers.is_empty() {
            true => &[Self::Any],
            false => &[Self::Any, Self::NoLures, Self::NoTakedowns, Self::Everything],
        }
    }
}

/// The tasks, each after those that open the way to it, or `None` if this roadmap has no way to the goal. A
/// take-down is worth a detour of `toll` spacings.
pub async fn agenda<'w>(
    tasks: Tasks<'w>,
    means: Means,
    toll: f32,
    roadmap: &mut Roadmap<'w>,
    hazards: &mut Hazards<'w>,
    effort: &mut Effort<'w>,
) -> Option<Vec<Fact>> {
    let (world, start) = (tasks.world, roadmap.start);
    let demands: Vec<_> = world.required_facts().collect();
    let is_wanted = |&guard: &SensorId| {
        world.sensor(guard).traits.must_be_down || world.devices().carried_by(guard).next().is_some()
    };
    let mut flood = Flood {
        tasks,
        means,
        toll,
        roadmap,
        hazards,
        effort,
        wanted: world.sensors().ids().filter(is_wanted).collect(),
        best: PerNode::new((f32::INFINITY, start, None)),
        frontier: Frontier::default(),
        reached: FactMap::new(world, None),
        facts_reached: 0,
        waiting: FxHashMap::default(),
        pending: FxHashMap::default(),
    };
    flood.best[start].0 = 0.0;
    flood.frontier.push(0.0, start);
    let mut goal = None;
    let is_enough = |flood: &Flood<'_, '_>| demands.iter().all(|fact| flood.reached[*fact].is_some());
    while let Some((cost, node)) = flood.frontier.pop() {
        flood.effort.breathe(3).await;
        if cost > flood.best[node].0 {
            continue;
        }
        goal = goal.or(world.is_at_goal(flood.roadmap.at(node)).then_some(node));
        if goal.is_some() && means != Means::Everything && is_enough(&flood) {
            break;
        }
        flood.spread_from(node);
    }
    let goal = goal.filter(|_| is_enough(&flood))?;
    let helps = world
        .devices()
        .iter()
        .filter(|it| means == Means::Everything && (it.is_a_distraction() || !it.grants.is_empty()));
    let helps = helps.map(|it| it.fact()).filter(|fact| flood.reached[*fact].is_some());
    let facts = demands.iter().copied().chain(helps).collect();
    Some(flood.needed_for(goal, facts).await)
}

struct Flood<'a, 'w> {
    tasks: Tasks<'w>,
    means: Means,
    toll: f32,
    roadmap: &'a mut Roadmap<'w>,
    hazards: &'a mut Hazards<'w>,
    effort: &'a mut Effort<'w>,
    /// The guards who must go down, or who carry something.
    wanted: Vec<SensorId>,
    /// The least cost of each node, the node before it, and the link between unless that is a passage.
    best: PerNode<(f32, NodeId, Option<u32>)>,
    frontier: Frontier,
    reached: FactMap<Option<Reached>>,
    facts_reached: usize,
    /// Links that cross a barrier which has not been lifted.
    waiting: FxHashMap<Fact, Vec<(NodeId, u32)>>,
    /// Tasks, with their places, that need a fact which has not been reached.
    pending: FxHashMap<Fact, Vec<(Fact, NodeId)>>,
}

/// How a fact was first brought about.
#[derive(Clone, Copy)]
struct Reached {
    /// How many were before it.
    order: usize,
    fact: Fact,
    task: Fact,
    node: NodeId,
}

impl Flood<'_, '_> {
    fn spread_from(&mut self, node: NodeId) {
        for task in self.tasks_at(node) {
            self.carry_out(task, node);
        }
        let cost = self.best[node].0;
        for index in self.roadmap.links(node, self.effort) {
            let link = self.roadmap.link(index);
            if cost + link.length < self.best[link.to].0 {
                self.offer(node, index);
            }
        }
        for &(end, length) in self.roadmap.passages.leaving(node) {
            let cost = self.best[node].0 + length;
            if cost < self.best[end].0 {
                self.best[end] = (cost, node, None);
                self.frontier.push(cost, end);
            }
        }
    }

    fn tasks_at(&mut self, node: NodeId) -> SmallVec<[Fact; 2]> {
        let (tasks, world, at) = (self.tasks, self.tasks.world, self.roadmap.at(node));
        let is_new = |task: &Fact| self.reached[*task].is_none();
        let prey = world
            .sensors()
            .vulnerable_in(Rect::around(at, world.sensors().longest_reach() + world.epsilon()));
        let sentries =
            prey.filter(|&guard| self.means != Means::NoTakedowns && world.sensor(guard).is_stationary());
        let is_in_reach = |&guard: &SensorId| {
            let sensor = world.sensor(guard);
            sensor.patrol_bounds.distance(at) <= tasks.reach(guard) + world.epsilon()
                && sensor.timeline.lasting_legs().iter().any(|leg| tasks.can_fell(guard, leg, at))
        };
        let mut found: SmallVec<_> = sentries
            .chain(self.wanted.iter().copied())
            .filter(|&guard| is_new(&Fact::Down(guard)))
            .filter(is_in_reach)
            .map(Fact::Down)
            .collect();
        if !world.is_basic() {
            let devices = world
                .devices()
                .iter()
                .filter(|it| is_new(&it.fact()) && !matches!(it.effect, Effect::Convey { .. }));
            found.extend(devices.filter(|it| tasks.can_use(it, at)).map(|it| it.fact()));
            let hearers = self
                .hazards
                .sentries_near(at, tasks.luring_distance())
                .filter(|&guard| is_new(&Fact::Lured(guard)));
            found.extend(hearers.filter(|&guard| tasks.can_lure(guard, at)).map(Fact::Lured));
            found.retain(|task| self.means != Means::NoLures || !is_a_lure(world, *task));
        }
        self.effort.spend((world.devices().len() + self.wanted.len()) / 4);
        found
    }

    fn carry_out(&mut self, task: Fact, node: NodeId) {
        let world = self.tasks.world;
        if let Some(need) = world
            .device_of(task)
            .and_then(|device| device.key.map(Fact::Used))
            .filter(|it| self.reached[*it].is_none())
        {
            return self.pending.entry(need).or_default().push((task, node));
        }
        for fact in self.tasks.outcomes(task) {
            self.reached[fact].get_or_insert(Reached { order: self.facts_reached, fact, task, node });
            self.facts_reached += 1;
            for (from, link) in
                self.waiting.remove(&fact.lured().map_or(fact, Fact::Down)).unwrap_or_default()
            {
                self.offer(from, link);
            }
            for (task, node) in self.pending.remove(&fact).unwrap_or_default() {
                self.carry_out(task, node);
            }
        }
    }

    /// The first fact that lifted `barrier`.
    #[inline]
    fn lifted(&self, barrier: Fact) -> Option<Reached> {
        match (self.reached[barrier], barrier.down().map(|guard| &self.reached[Fact::Lured(guard)])) {
            (Some(down), Some(&Some(lured))) if lured.order < down.order => Some(lured),
            (None, Some(&lured)) => lured,
            (down, _) => down,
        }
    }

    fn offer(&mut self, from: NodeId, link: u32) {
        let (to, at) = (self.roadmap.link(link).to, self.roadmap.at(self.roadmap.link(link).to));
        let mut cost = self.best[from].0 + self.roadmap.link(link).length;
        if cost >= self.best[to].0 || self.hazards.is_shunned(to) {
            return;
        }
        let mut tolls = 0.0;
        let crossed = self.roadmap.link(link).barriers();
        let is_open =
            self.hazards.watching(to, at, &mut self.effort.visibility).is_empty() && crossed.count() == 0;
        for barrier in (!is_open).then(|| self.barriers(to, link)).iter().flatten().copied() {
            let Some(Reached { task, node, .. }) = self.lifted(barrier) else {
                return self.waiting.entry(barrier).or_default().push((from, link));
            };
            if !self
                .hazards
                .watching(from, self.roadmap.at(from), &mut self.effort.visibility)
                .contains(&barrier)
            {
                let walk_back = (self.roadmap.at(node).distance(at) / self.roadmap.grain.spacing) as f32;
                cost = cost.max(self.best[node].0 + walk_back);
                tolls += if task.down().is_some() { self.toll } else { self.toll.min(GENTLE_TOLL) };
            }
        }
        if cost + tolls < self.best[to].0 {
            self.best[to] = (cost + tolls, from, Some(link));
            self.frontier.push(cost + tolls, to);
        }
    }

    async fn needed_for(&mut self, goal: NodeId, mut facts: Vec<Fact>) -> Vec<Fact> {
        let (world, mut needed) = (self.tasks.world, Vec::new());
        let mut is_traced = PerNode::new(false);
        let mut to_trace = vec![goal];
        loop {
            while let Some(Reached { fact, task, node, .. }) = facts.pop().and_then(|fact| self.reached[fact])
            {
                // An item that a guard carries may have to be fetched from where he fell.
                let item = Some(fact).filter(|_| task.down().is_some());
                needed.extend(
                    [task].into_iter().chain(item).filter_map(|it| Some((self.reached[it]?.order, it))),
                );
                facts.extend(world.device_of(task).and_then(|device| device.key.map(Fact::Used)));
                to_trace.push(node);
            }
            let Some(node) = to_trace.pop() else { break };
            self.effort.breathe(1).await;
            if node != self.roadmap.start && !std::mem::replace(&mut is_traced[node], true) {
                to_trace.push(self.best[node].1);
                let barriers = self.best[node].2.map(|link| self.barriers(node, link)).unwrap_or_default();
                facts.extend(barriers.into_iter().filter_map(|barrier| Some(self.lifted(barrier)?.fact)));
            }
        }
        needed.sort_unstable();
        needed.dedup();
        needed.into_iter().map(|(_, task)| task).collect()
    }

    /// The barriers at `node` and on the `link` to it, less the sentries who may be dared.
    #[inline]
    fn barriers(&mut self, node: NodeId, link: u32) -> SmallVec<[Fact; 4]> {
        let mut barriers = SmallVec::from_slice(self.hazards.watching(
            node,
            self.roadmap.at(node),
            &mut self.effort.visibility,
        ));
        for barrier in self.roadmap.link(link).barriers() {
            if !barriers.contains(&barrier) {
                barriers.push(barrier);
            }
        }
        if !self.tasks.world.is_basic() {
            barriers.retain(|barrier| !self.tasks.may_dare(*barrier));
        }
        barriers
    }
}
