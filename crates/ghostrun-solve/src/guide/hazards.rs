use std::f64::consts::{PI, TAU};
use std::ops::Range;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Vec2, direction};
use ghostrun_world::level::{Watcher, World};
use ghostrun_world::patrol::Rhythm;
use ghostrun_world::sight::{Cone, Lookout, Track, unblocked};

use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Tripwire};

/// The widest angle between two rays of a tripwire, in radians.
const BETWEEN_RAYS: f64 = 0.7;

/// A guard who never leaves his post, and turns so little that some ground is always in his cone.
struct Sentry {
    guard: usize,
    post: Vec2,
    heading: f64,
    facing: Vec2,
    core: Cone,
}

impl Sentry {
    fn of(world: &World, guard: usize) -> Option<Self> {
        let Watcher { cone, timeline, beat, .. } = &world.guards[guard];
        if !world.guards[guard].keeps_his_post() {
            return None;
        }
        let first = timeline.all_legs().next()?.heading;
        let mut sway = Span::new(0.0, if matches!(timeline.rhythm(), Rhythm::Drifts(_)) { TAU } else { 0.0 });
        for leg in timeline.all_legs() {
            let from = (leg.heading - first + PI).rem_euclid(TAU) - PI;
            sway =
                Span::new(sway.from.min(from).min(from + leg.turn), sway.to.max(from).max(from + leg.turn));
        }
        Some(Self {
            guard,
            post: beat.min,
            heading: first + sway.middle(),
            facing: direction(first + sway.middle()),
            core: cone.core(sway.length())?,
        })
    }

    fn always_faces(&self, point: Vec2) -> bool {
        self.core.holds_disc(self.facing, point - self.post, 0.0)
    }
}

/// What makes a node impassable at any time: the view of a sentry, or a search having got stuck there.
pub struct Hazards<'w> {
    world: &'w World,
    by_area: BoxTree<Sentry>,
    watchers_of: PerNode<Option<Range<u32>>>,
    watchers: Vec<usize>,
    shunned: PerNode<bool>,
}

impl<'w> Hazards<'w> {
    pub fn new(world: &'w World) -> Self {
        let sentries = (0..world.guards.len()).filter_map(|guard| Sentry::of(world, guard));
        let by_area = BoxTree::new(sentries.map(|sentry| (world.guards[sentry.guard].area, sentry)));
        Self {
            world,
            by_area,
            watchers_of: PerNode::new(None),
            watchers: Vec::new(),
            shunned: PerNode::new(false),
        }
    }

    /// For each sentry, rays across the ground that he always sees.
    pub async fn tripwires(&self, effort: &mut Effort<'_>) -> Vec<Tripwire> {
        let mut tripwires = Vec::new();
        for Sentry { guard, post, heading, core, .. } in self.by_area.items() {
            let gaps = (2.0 * core.half_angle / BETWEEN_RAYS).ceil().max(1.0);
            let mut lines = Vec::new();
            for ray in 0..=gaps as usize {
                let angle = core.half_angle * (2.0 * ray as f64 / gaps - 1.0);
                let length = core
                    .range_at(angle)
                    .min(self.world.bounds.distance(*post) + self.world.bounds.size().length());
                let ray = Segment::new(*post, *post + direction(heading + angle) * length);
                let ray = unblocked(self.world, ray, &mut effort.lookout.work);
                lines.extend(effort.lookout.out_of_cover(ray).iter().map(|&exposed| ray.part(exposed)));
                effort.breathe(3).await;
            }
            tripwires.extend((!lines.is_empty()).then_some(Tripwire { guard: *guard, lines }));
        }
        tripwires
    }

    pub fn shun(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.shunned[node] = true);
    }

    pub fn forgive(&mut self) {
        self.shunned = PerNode::new(false);
    }

    #[inline]
    pub fn is_shunned(&self, node: NodeId) -> bool {
        self.shunned[node]
    }

    pub fn sentries(&self) -> impl Iterator<Item = usize> {
        self.by_area.items().iter().map(|sentry| sentry.guard)
    }

    #[inline]
    pub fn watching(&mut self, node: NodeId, at: Vec2, lookout: &mut Lookout<'_>) -> &[usize] {
        if self.by_area.items().is_empty() {
            return &[];
        }
        let watchers =
            self.watchers_of[node].clone().unwrap_or_else(|| self.find_watchers(node, at, lookout));
        &self.watchers[watchers.start as usize..watchers.end as usize]
    }

    /// The sentries whom a player at `at` can take down.
    pub fn in_reach_of(&self, at: Vec2) -> impl Iterator<Item = usize> {
        let world = self.world;
        let nearby = self.by_area.near(Rect::around(at, world.def.rules.takedown_radius));
        nearby
            .filter(move |it| world.can_take_down(it.guard) && world.can_strike(at, it.post))
            .map(|it| it.guard)
    }

    fn find_watchers(&mut self, node: NodeId, at: Vec2, lookout: &mut Lookout<'_>) -> Range<u32> {
        let first = self.watchers.len();
        let at_first = Track::still(at, Span::new(0.0, 0.0));
        let nearby = self
            .by_area
            .near(Rect::around(at, 0.0))
            .filter(|sentry| sentry.always_faces(at))
            .map(|sentry| sentry.guard);
        self.watchers.extend(nearby.filter(|&guard| lookout.first_sighting(guard, at_first) != Ok(None)));
        if self.watchers.len() > first && lookout.out_of_cover(Segment::point(at)).is_empty() {
            self.watchers.truncate(first);
        }
        let watchers = first as u32..self.watchers.len() as u32;
        self.watchers_of[node] = Some(watchers.clone());
        watchers
    }
}
