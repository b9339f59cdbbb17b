//! Finds the subgoals, and their order, by extracting a relaxed plan.
//!
//! Dijkstra's algorithm floods the roadmap from the start. An edge that crosses a barrier waits until the barrier is
//! removed. The relaxation is that a subgoal counts as achieved as soon as the flood reaches a place where it can be,
//! and that it then holds everywhere. So one flood is enough, and no subsets of the guards are tried.
//!
//! The subgoals are then read backwards from the goal. The barriers on the cheapest path to the goal must be removed.
//! So must the barriers on the paths to the places where those are removed, and so on.

use ghostrun_world::geometry::Rect;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, Fact, FactMap, Facts};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::distance_field::NodeQueue;
use super::{Hazards, SubgoalSites, is_lure};
use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Roadmap};
use crate::tuning::{self, AllowedMeans};

/// The subgoals, each after those that open the path to it. A take-down costs as much as a detour of `penalty`
/// spacings. Returns `None` if even the relaxed problem has no solution on this roadmap.
pub async fn subgoal_order<'w>(
    sites: SubgoalSites<'w>,
    means: AllowedMeans,
    penalty: f32,
    roadmap: &mut Roadmap<'w>,
    hazards: &mut Hazards<'w>,
    effort: &mut Effort<'w>,
) -> Option<Vec<Fact>> {
    let world = sites.world;
    let start = roadmap.start;
    let required: Vec<_> = world.required_facts().collect();
    let is_wanted = |&guard: &SensorId| {
        world.sensor(guard).traits.must_be_down || world.devices().carried_by(guard).next().is_some()
    };
    let mut flood = RelaxedFlood {
        sites,
        means,
        penalty,
        roadmap,
        hazards,
        effort,
        wanted: world.sensors().ids().filter(is_wanted).collect(),
        best: PerNode::new(BestPath { cost: f32::INFINITY, parent: start, edge: None }),
        frontier: NodeQueue::default(),
        reached: FactMap::new(world, None),
        facts_reached: 0,
        waiting: FxHashMap::default(),
        pending: FxHashMap::default(),
        risked: Facts::default(),
        spare_lures: Vec::new(),
    };
    flood.best[start].cost = 0.0;
    flood.frontier.push(0.0, start);
    let mut goal = None;
    let has_all_required =
        |flood: &RelaxedFlood<'_, '_>| required.iter().all(|fact| flood.reached[*fact].is_some());
    while let Some((cost, node)) = flood.next_node() {
        flood.effort.spend_and_yield(3).await;
        if cost > flood.best[node].cost {
            continue;
        }
        goal = goal.or(world.is_at_goal(flood.roadmap.at(node)).then_some(node));
        if goal.is_some() && means != AllowedMeans::Everything && has_all_required(&flood) {
            break;
        }
        flood.spread_from(node);
    }
    let goal = goal.filter(|_| has_all_required(&flood))?;
    let helpful = world.devices().iter().filter(|device| {
        let heals = matches!(device.effect, Effect::Heal(_));
        means == AllowedMeans::Everything && (device.is_a_distraction() || heals || !device.grants.is_empty())
    });
    let helpful = helpful.map(|device| device.fact()).filter(|fact| flood.reached[*fact].is_some());
    let facts = required.iter().copied().chain(helpful).collect();
    Some(flood.extract_subgoals(goal, facts).await)
}

/// Dijkstra's algorithm on the relaxed problem.
struct RelaxedFlood<'a, 'w> {
    sites: SubgoalSites<'w>,
    means: AllowedMeans,
    /// The cost of a take-down, in spacings.
    penalty: f32,
    roadmap: &'a mut Roadmap<'w>,
    hazards: &'a mut Hazards<'w>,
    effort: &'a mut Effort<'w>,
    /// The guards who must go down, or who carry something.
    wanted: Vec<SensorId>,
    /// The cheapest known path to each node.
    best: PerNode<BestPath>,
    frontier: NodeQueue,
    reached: FactMap<Option<Achievement>>,
    facts_reached: usize,
    /// For each barrier that is not yet removed, the edges that cross it. Each is its first node and its index.
    waiting: FxHashMap<Fact, Vec<(NodeId, u32)>>,
    /// For each key that is not yet reached, the subgoals that need it, each with the node where it can be achieved.
    pending: FxHashMap<Fact, Vec<(Fact, NodeId)>>,
    /// The sentries whose view a cautious flood has had to risk.
    risked: Facts,
    /// The lures that a cautious flood has reached and not used, each with the node where it first did.
    spare_lures: Vec<(Fact, NodeId)>,
}

/// The end of the cheapest known path to a node.
#[derive(Clone, Copy)]
struct BestPath {
    /// The path's length and penalties, in spacings.
    cost: f32,
    parent: NodeId,
    /// The index of the edge from `parent`, or `None` for a passage.
    edge: Option<u32>,
}

/// How a fact was first brought about.
#[derive(Clone, Copy)]
struct Achievement {
    /// How many facts were reached before this one.
    order: usize,
    fact: Fact,
    /// The subgoal that brought `fact` about. For example, a switch brings about an open door.
    subgoal: Fact,
    /// Where that subgoal was achieved.
    node: NodeId,
}

impl RelaxedFlood<'_, '_> {
    /// The cheapest node of the frontier. A cautious flood that has none goes on with a lure, or else with a risk.
    fn next_node(&mut self) -> Option<(f32, NodeId)> {
        loop {
            if let Some(next) = self.frontier.pop() {
                return Some(next);
            }
            self.use_spare_lure().or_else(|| self.take_risk())?;
        }
    }

    /// Uses a spare lure that draws away a sentry who is in the way. It prefers a sentry who cannot be taken down.
    fn use_spare_lure(&mut self) -> Option<()> {
        let sites = self.sites;
        self.effort.spend(self.spare_lures.len() * (1 + sites.world.sensors().len() / 4));
        let targets = self.spare_lures.iter().enumerate().flat_map(|(index, &(lure, _))| {
            sites.outcomes(lure).into_iter().filter_map(move |fact| Some((fact.lured()?, index)))
        });
        let (_, index) = targets
            .filter(|&(guard, _)| self.waiting.contains_key(&Fact::Down(guard)))
            .min_by_key(|&(guard, _)| sites.world.sensor(guard).is_vulnerable())?;
        let (lure, node) = self.spare_lures.remove(index);
        self.achieve(lure, node);
        Some(())
    }

    /// Risks the view of a sentry who is in the way. It prefers one who cannot be removed later.
    fn take_risk(&mut self) -> Option<()> {
        let riskable = self.waiting.keys().copied().filter(|&barrier| self.sites.may_risk(barrier));
        let barrier = riskable.min_by_key(|&barrier| (self.sites.is_removable(barrier), barrier))?;
        self.risked.insert(barrier);
        for (from, edge) in self.waiting.remove(&barrier)? {
            self.relax_edge(from, edge);
        }
        Some(())
    }

    /// Achieves the subgoals at `node`, and relaxes the edges and passages that leave it.
    fn spread_from(&mut self, node: NodeId) {
        for subgoal in self.subgoals_at(node) {
            match self.means == AllowedMeans::Cautious && is_lure(self.sites.world, subgoal) {
                true => self.spare_lures.push((subgoal, node)),
                false => self.achieve(subgoal, node),
            }
        }
        let cost = self.best[node].cost;
        for index in self.roadmap.edges(node, self.effort) {
            let edge = self.roadmap.edge(index);
            if cost + edge.length < self.best[edge.to].cost {
                self.relax_edge(node, index);
            }
        }
        for &(end, length) in self.roadmap.passages.leaving(node) {
            let cost = self.best[node].cost + length;
            if cost < self.best[end].cost {
                self.best[end] = BestPath { cost, parent: node, edge: None };
                self.frontier.push(cost, end);
            }
        }
    }

    /// The subgoals that can be achieved at `node`, and that have not been achieved yet.
    fn subgoals_at(&mut self, node: NodeId) -> SmallVec<[Fact; 2]> {
        let sites = self.sites;
        let world = self.sites.world;
        let at = self.roadmap.at(node);
        let is_new = |subgoal: &Fact| {
            self.reached[*subgoal].is_none() && self.spare_lures.iter().all(|(lure, _)| lure != subgoal)
        };
        let vulnerable = world
            .sensors()
            .vulnerable_in(Rect::around(at, world.sensors().longest_reach() + world.epsilon()));
        let sentries = vulnerable
            .filter(|&guard| self.means != AllowedMeans::NoTakedowns && world.sensor(guard).is_stationary());
        let is_in_reach = |&guard: &SensorId| {
            let sensor = world.sensor(guard);
            sensor.patrol_bounds.distance(at) <= sites.reach(guard) + world.epsilon()
                && sensor.timeline.repeating_legs().iter().any(|leg| sites.can_bring_down(guard, leg, at))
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
                .filter(|device| is_new(&device.fact()) && !matches!(device.effect, Effect::Passage { .. }));
            found.extend(devices.filter(|device| sites.can_use(device, at)).map(|device| device.fact()));
            let hearers = self
                .hazards
                .sentries_near(at, sites.luring_distance())
                .filter(|&guard| is_new(&Fact::Lured(guard)));
            found.extend(hearers.filter(|&guard| sites.can_lure(guard, at)).map(Fact::Lured));
            found.retain(|subgoal| self.means != AllowedMeans::NoLures || !is_lure(world, *subgoal));
        }
        self.effort.spend((world.devices().len() + self.wanted.len()) / 4);
        found
    }

    /// Achieves `subgoal` at `node`, and resumes whatever was waiting for it. If it needs a key that the flood has
    /// not reached, it is put aside until then.
    fn achieve(&mut self, subgoal: Fact, node: NodeId) {
        let world = self.sites.world;
        if let Some(key) = world
            .device_of(subgoal)
            .and_then(|device| device.key.map(Fact::Used))
            .filter(|key| self.reached[*key].is_none())
        {
            return self.pending.entry(key).or_default().push((subgoal, node));
        }
        for fact in self.sites.outcomes(subgoal) {
            self.reached[fact].get_or_insert(Achievement { order: self.facts_reached, fact, subgoal, node });
            self.facts_reached += 1;
            for (from, edge) in
                self.waiting.remove(&fact.lured().map_or(fact, Fact::Down)).unwrap_or_default()
            {
                self.relax_edge(from, edge);
            }
            for (subgoal, node) in self.pending.remove(&fact).unwrap_or_default() {
                self.achieve(subgoal, node);
            }
        }
    }

    /// The first fact that removed `barrier`, if one has. A sentry is removed by a take-down or by a lure.
    #[inline]
    fn removal_of(&self, barrier: Fact) -> Option<Achievement> {
        match (self.reached[barrier], barrier.down().map(|guard| &self.reached[Fact::Lured(guard)])) {
            (Some(down), Some(&Some(lured))) if lured.order < down.order => Some(lured),
            (None, Some(&lured)) => lured,
            (down, _) => down,
        }
    }

    /// Lowers the cost of the node at the end of `edge`, if the path through `from` is cheaper. If a barrier is in
    /// the way, the edge waits for its removal.
    fn relax_edge(&mut self, from: NodeId, edge: u32) {
        let to = self.roadmap.edge(edge).to;
        let at = self.roadmap.at(to);
        let cost = self.best[from].cost + self.roadmap.edge(edge).length;
        if cost >= self.best[to].cost || self.hazards.is_avoided(to) {
            return;
        }
        let mut penalties = 0.0;
        let crossed = self.roadmap.edge(edge).barriers();
        let is_open = self.hazards.sentries_watching(to, at, &mut self.effort.visibility).is_empty()
            && crossed.count() == 0;
        for barrier in (!is_open).then(|| self.barriers(to, edge)).iter().flatten().copied() {
            let Some(Achievement { subgoal, .. }) = self.removal_of(barrier) else {
                return self.waiting.entry(barrier).or_default().push((from, edge));
            };
            // Pay for a barrier only on entering it.
            if !self
                .hazards
                .sentries_watching(from, self.roadmap.at(from), &mut self.effort.visibility)
                .contains(&barrier)
            {
                penalties += if subgoal.down().is_some() {
                    self.penalty
                } else {
                    self.penalty.min(tuning::MAX_BARRIER_PENALTY)
                };
            }
        }
        if cost + penalties < self.best[to].cost {
            self.best[to] = BestPath { cost: cost + penalties, parent: from, edge: Some(edge) };
            self.frontier.push(cost + penalties, to);
        }
    }

    /// The subgoals that are needed to reach the node `goal` and to bring about `facts`, in the order in which the
    /// flood achieved them.
    async fn extract_subgoals(&mut self, goal: NodeId, mut facts: Vec<Fact>) -> Vec<Fact> {
        let world = self.sites.world;
        let mut needed = Vec::new();
        let mut is_traced = PerNode::new(false);
        let mut to_trace = vec![goal];
        loop {
            while let Some(Achievement { fact, subgoal, node, .. }) =
                facts.pop().and_then(|fact| self.reached[fact])
            {
                // An item that a guard carries may have to be fetched from where he fell, so it is a subgoal too.
                let item = Some(fact).filter(|_| subgoal.down().is_some());
                needed.extend(
                    [subgoal]
                        .into_iter()
                        .chain(item)
                        .filter_map(|fact| Some((self.reached[fact]?.order, fact))),
                );
                facts.extend(world.device_of(subgoal).and_then(|device| device.key.map(Fact::Used)));
                to_trace.push(node);
            }
            let Some(node) = to_trace.pop() else { break };
            self.effort.spend_and_yield(1).await;
            if node != self.roadmap.start && !std::mem::replace(&mut is_traced[node], true) {
                to_trace.push(self.best[node].parent);
                let barriers = self.best[node].edge.map(|edge| self.barriers(node, edge)).unwrap_or_default();
                facts.extend(barriers.into_iter().filter_map(|barrier| Some(self.removal_of(barrier)?.fact)));
            }
        }
        needed.sort_unstable();
        needed.dedup();
        needed.into_iter().map(|(_, subgoal)| subgoal).collect()
    }

    /// The barriers at `node` and on the `edge` to it, except the sentries whose view the player may risk.
    #[inline]
    fn barriers(&mut self, node: NodeId, edge: u32) -> SmallVec<[Fact; 4]> {
        let mut barriers = SmallVec::from_slice(self.hazards.sentries_watching(
            node,
            self.roadmap.at(node),
            &mut self.effort.visibility,
        ));
        for barrier in self.roadmap.edge(edge).barriers() {
            if !barriers.contains(&barrier) {
                barriers.push(barrier);
            }
        }
        if !self.sites.world.is_basic() {
            barriers.retain(|&mut barrier| match self.means {
                AllowedMeans::Cautious => !self.risked.contains(barrier),
                _ => !self.sites.may_risk(barrier),
            });
        }
        barriers
    }
}
