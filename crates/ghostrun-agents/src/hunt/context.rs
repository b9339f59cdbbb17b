//! The queries that a hunt can make during one tick. Each is charged to the tick's work budget.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use ghostrun_world::rng::Rng;
use ghostrun_world::visibility::VisibilityQuery;

use crate::environment::{Environment, would_sense};
use crate::roadmap::{Flood, Link, Node};

/// The most nodes in one flood, which bounds the work of every job.
const MAX_FLOOD_NODES: usize = 6_000;

/// What the hunts share during one tick.
pub struct HuntContext<'a> {
    pub env: &'a Environment,
    /// Its `work` counts all the work of the tick, and not only that of sight.
    pub visibility: VisibilityQuery<'a>,
    /// The walking distances from the last call of `flood_from_lead`.
    pub from_lead: &'a mut Flood,
    /// The walking distances from the last call of `flood_from_guard`.
    pub from_guard: &'a mut Flood,
    /// How many random number generators have been made so far.
    pub rng_count: &'a mut u32,
    /// The simulation's time, in seconds.
    pub now: f64,
    /// No new job is begun once this much work has been done.
    pub budget: u64,
}

impl HuntContext<'_> {
    pub fn has_work_left(&self) -> bool {
        self.visibility.work < self.budget
    }

    /// A new generator, seeded from the tuning's seed and a counter. A save therefore needs only the counter.
    pub fn new_rng(&mut self) -> Rng {
        *self.rng_count = self.rng_count.wrapping_add(1);
        Rng::new(u64::from(self.env.tuning.seed) << 32 | u64::from(*self.rng_count))
    }

    /// Whether `guard` would sense something at `target` if he stood at `eye` and faced it.
    pub fn would_sense(&mut self, guard: SensorId, eye: Vec2, target: Vec2) -> bool {
        would_sense(&mut self.visibility, guard, eye, target)
    }

    /// Whether nothing opaque lies between two points, at any range.
    pub fn is_in_view(&mut self, from: Vec2, to: Vec2) -> bool {
        self.visibility.work += 12;
        self.env.is_in_view(from, to)
    }

    /// The nodes within a walk of `max_distance` from the lead at `at`, nearest first, along the links that `may_take`
    /// accepts.
    pub fn flood_from_lead(
        &mut self,
        at: Vec2,
        max_distance: f64,
        may_take: impl Fn(&Link) -> bool,
    ) -> Vec<Node> {
        let nodes = run_flood(self.env, self.from_lead, at, max_distance, may_take);
        self.visibility.work += Flood::WORK_PER_NODE * nodes.len() as u64;
        nodes
    }

    /// The nodes within a walk of `max_distance` from a guard at `at`, nearest first. The guard enters no node that
    /// `is_avoided`, which is also given the last flood from the lead.
    pub fn flood_from_guard(
        &mut self,
        at: Vec2,
        max_distance: f64,
        is_avoided: impl Fn(&Flood, Node) -> bool,
    ) -> Vec<Node> {
        let nodes = run_flood(self.env, self.from_guard, at, max_distance, |link| {
            !is_avoided(self.from_lead, link.to)
        });
        self.visibility.work += Flood::WORK_PER_NODE * nodes.len() as u64;
        nodes
    }
}

fn run_flood(
    env: &Environment,
    flood: &mut Flood,
    at: Vec2,
    max_distance: f64,
    may_take: impl Fn(&Link) -> bool,
) -> Vec<Node> {
    flood.begin(&env.roadmap, env.node_at(at));
    let next = || flood.next(&env.roadmap, |from, link| may_take(link) && env.is_passable(from, link));
    let in_reach = std::iter::from_fn(next).take_while(|&(_, distance)| distance <= max_distance);
    in_reach.take(MAX_FLOOD_NODES).map(|(node, _)| node).collect()
}
