//! What makes a node impassable at all times: a sentry's view, or the portfolio's decision to avoid it.

use std::ops::Range;

use ghostrun_world::Detection;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};

use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, SentryRays};
use crate::sentry::Sentry;

/// The sentries who watch each node of one roadmap, and the nodes to avoid.
pub struct Hazards<'w> {
    world: &'w World,
    by_area: BoxTree<Sentry>,
    /// For each node, its range of `barrier_pool`. It is computed on first use.
    sentries_of: PerNode<Option<Range<u32>>>,
    /// For one node after another, the facts that would take down the sentries who watch it.
    barrier_pool: Vec<Fact>,
    /// The nodes at which earlier searches got stuck.
    avoided: PerNode<bool>,
    initial_state: WorldState,
}

impl<'w> Hazards<'w> {
    pub fn new(world: &'w World) -> Self {
        let sentries = Sentry::all(world, Detection::Unseen);
        let by_area = BoxTree::new(sentries.map(|sentry| (world.sensor(sentry.guard).sense_bounds, sentry)));
        Self {
            world,
            by_area,
            sentries_of: PerNode::new(None),
            barrier_pool: Vec::new(),
            avoided: PerNode::new(false),
            initial_state: WorldState::new(0.0),
        }
    }

    /// For each sentry, rays across the area that he always sees, without the parts that lie in cover.
    pub async fn sentry_rays(&self, effort: &mut Effort<'_>) -> Vec<SentryRays> {
        let mut sentry_rays = Vec::new();
        for sentry in self.by_area.items() {
            let mut lines = Vec::new();
            let mut work = 0;
            for ray in sentry.rays(self.world, &mut work) {
                lines.extend(effort.visibility.out_of_cover(ray).iter().map(|&exposed| ray.part(exposed)));
            }
            effort.spend_and_yield(work as usize + 3 * lines.len()).await;
            sentry_rays.extend((!lines.is_empty()).then_some(SentryRays { guard: sentry.guard, lines }));
        }
        sentry_rays
    }

    /// Makes the heuristic treat `nodes` as walls, so that it leads along another route.
    pub fn avoid(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.avoided[node] = true);
    }

    pub fn stop_avoiding(&mut self) {
        self.avoided = PerNode::new(false);
    }

    #[inline]
    pub fn is_avoided(&self, node: NodeId) -> bool {
        self.avoided[node]
    }

    pub fn sentries(&self) -> impl Iterator<Item = SensorId> {
        self.by_area.items().iter().map(|sentry| sentry.guard)
    }

    /// Every barrier in the level, as the fact that removes it.
    pub fn barriers(&self) -> impl Iterator<Item = Fact> {
        self.sentries().map(Fact::Down).chain(self.world.terrain().doors().ids().map(Fact::Used))
    }

    /// The sentries who always watch `node`, which lies at `at`. Each is given as the fact that he is down.
    #[inline]
    pub fn sentries_watching(
        &mut self,
        node: NodeId,
        at: Vec2,
        visibility: &mut VisibilityQuery<'_>,
    ) -> &[Fact] {
        if self.by_area.items().is_empty() {
            return &[];
        }
        let range =
            self.sentries_of[node].clone().unwrap_or_else(|| self.find_sentries(node, at, visibility));
        &self.barrier_pool[range.start as usize..range.end as usize]
    }

    /// The sentries who may sense some place within `reach` of `at`.
    pub fn sentries_near(&self, at: Vec2, reach: f64) -> impl Iterator<Item = SensorId> {
        self.by_area.near(Rect::around(at, reach)).map(|sentry| sentry.guard)
    }

    /// Computes and stores the sentries who watch `node`. A sentry never moves, so if he always faces the node and
    /// sees it at time 0, he always sees it.
    fn find_sentries(&mut self, node: NodeId, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> Range<u32> {
        let first = self.barrier_pool.len();
        let at_time_zero = Track::still(at, Span::new(0.0, 0.0));
        let nearby = self
            .by_area
            .near(Rect::around(at, 0.0))
            .filter(|sentry| sentry.always_faces(at))
            .map(|sentry| sentry.guard);
        for guard in nearby {
            visibility.look_for(Subject::player(self.world.player().can_crouch()), &self.initial_state.sight);
            if !self.barrier_pool[first..].contains(&Fact::Down(guard))
                && visibility.first_sighting(guard, at_time_zero) != Ok(None)
            {
                self.barrier_pool.push(Fact::Down(guard));
            }
        }
        if self.barrier_pool.len() > first && visibility.out_of_cover(Segment::point(at)).is_empty() {
            self.barrier_pool.truncate(first);
        }
        let range = first as u32..self.barrier_pool.len() as u32;
        self.sentries_of[node] = Some(range.clone());
        range
    }
}
