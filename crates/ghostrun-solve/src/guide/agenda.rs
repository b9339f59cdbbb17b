//! Which sentries stand in the way.
//!
//! One flood from the start pretends that a sentry is down as soon as it has come within reach of him, with
//! no need to walk back. Those whose view the cheapest way to the goal crosses are needed, and in turn those
//! whose view the way to them crosses. No subsets are tried.

use ghostrun_world::level::World;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Hazards;
use super::field::Frontier;
use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Roadmap};

/// The sentries to take down, each after those who guard the way to him, or `None` if this roadmap has no
/// way to the goal. A take-down is worth a detour of `toll` spacings.
pub async fn agenda(
    world: &World,
    toll: f32,
    roadmap: &mut Roadmap<'_>,
    hazards: &mut Hazards<'_>,
    effort: &mut Effort<'_>,
) -> Option<Vec<usize>> {
    let mut flood = Flood {
        toll,
        best: PerNode::new((f32::INFINITY, roadmap.start, 0)),
        frontier: Frontier::default(),
        reached: FxHashMap::default(),
        waiting: FxHashMap::default(),
    };
    flood.best[roadmap.start].0 = 0.0;
    flood.frontier.push(0.0, roadmap.start);
    loop {
        effort.breathe(3).await;
        let (cost, node) = flood.frontier.pop()?;
        if cost > flood.best[node].0 {
            continue;
        }
        if world.is_at_goal(roadmap.at(node)) {
            return Some(flood.needed_for(node, roadmap, hazards, effort).await);
        }
        let in_reach: SmallVec<[usize; 2]> = hazards.in_reach_of(roadmap.at(node)).collect();
        for guard in in_reach {
            let order = flood.reached.len();
            flood.reached.entry(guard).or_insert((order, node));
            for (from, link) in flood.waiting.remove(&guard).unwrap_or_default() {
                flood.offer(from, link, roadmap, hazards, effort);
            }
        }
        for link in roadmap.links(node, effort) {
            flood.offer(node, link, roadmap, hazards, effort);
        }
    }
}

struct Flood {
    toll: f32,
    /// The least cost of each node, and the node and link before it.
    best: PerNode<(f32, NodeId, u32)>,
    frontier: Frontier,
    /// For each sentry who has been reached, how many were reached before him, and from where.
    reached: FxHashMap<usize, (usize, NodeId)>,
    /// Links into the view of a sentry who has not been reached.
    waiting: FxHashMap<usize, Vec<(NodeId, u32)>>,
}

impl Flood {
    #[inline]
    fn offer(
        &mut self,
        from: NodeId,
        link: u32,
        roadmap: &Roadmap<'_>,
        hazards: &mut Hazards<'_>,
        effort: &mut Effort<'_>,
    ) {
        let (to, at) = (roadmap.link(link).to, roadmap.at(roadmap.link(link).to));
        let mut cost = self.best[from].0 + roadmap.link(link).length;
        if cost >= self.best[to].0 || hazards.is_shunned(to) {
            return;
        }

        let mut tolls = 0.0;
        for guard in watching(to, link, roadmap, hazards, effort) {
            let Some(&(_, behind_him)) = self.reached.get(&guard) else {
                return self.waiting.entry(guard).or_default().push((from, link));
            };
            if !hazards.watching(from, roadmap.at(from), &mut effort.lookout).contains(&guard) {
                let walk_back = (roadmap.at(behind_him).distance(at) / roadmap.grain.spacing) as f32;
                cost = cost.max(self.best[behind_him].0 + walk_back);
                tolls += self.toll;
            }
        }
        if cost + tolls < self.best[to].0 {
            self.best[to] = (cost + tolls, from, link);
            self.frontier.push(cost + tolls, to);
        }
    }

    async fn needed_for(
        &self,
        goal: NodeId,
        roadmap: &Roadmap<'_>,
        hazards: &mut Hazards<'_>,
        effort: &mut Effort<'_>,
    ) -> Vec<usize> {
        let mut needed = Vec::new();
        let mut is_traced = PerNode::new(false);
        let mut to_trace = vec![goal];
        while let Some(node) = to_trace.pop() {
            effort.breathe(1).await;
            if node == roadmap.start || std::mem::replace(&mut is_traced[node], true) {
                continue;
            }
            to_trace.push(self.best[node].1);
            for guard in watching(node, self.best[node].2, roadmap, hazards, effort) {
                let (order, behind_him) = self.reached[&guard];
                needed.push((order, guard));
                to_trace.push(behind_him);
            }
        }
        needed.sort_unstable();
        needed.dedup();
        needed.into_iter().map(|(_, guard)| guard).collect()
    }
}

/// The sentries who see `node`, or the `link` to it.
#[inline]
fn watching(
    node: NodeId,
    link: u32,
    roadmap: &Roadmap<'_>,
    hazards: &mut Hazards<'_>,
    effort: &mut Effort<'_>,
) -> SmallVec<[usize; 4]> {
    let mut watchers = SmallVec::from_slice(hazards.watching(node, roadmap.at(node), &mut effort.lookout));
    for guard in roadmap.link(link).sentries() {
        if !watchers.contains(&guard) {
            watchers.push(guard);
        }
    }
    watchers
}
