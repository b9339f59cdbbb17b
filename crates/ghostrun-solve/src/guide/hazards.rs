use std::ops::Range;

use ghostrun_world::Detection;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::sight::{Lookout, Subject, Track};
use ghostrun_world::situation::{Fact, Situation};

use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Tripwire};
use crate::sentry::Sentry;

/// What makes a node impassable at any time: the view of a sentry, or a search having got stuck there.
pub struct Hazards<'w> {
    world: &'w World,
    by_area: BoxTree<Sentry>,
    watchers_of: PerNode<Option<Range<u32>>>,
    watchers: Vec<usize>,
    shunned: PerNode<bool>,
    untouched: Situation,
}

impl<'w> Hazards<'w> {
    pub fn new(world: &'w World) -> Self {
        let sentries = Sentry::all(world, Detection::Unseen);
        let by_area = BoxTree::new(sentries.map(|sentry| (world.guards[sentry.guard].area, sentry)));
        Self {
            world,
            by_area,
            watchers_of: PerNode::new(None),
            watchers: Vec::new(),
            shunned: PerNode::new(false),
            untouched: Situation::new(0.0),
        }
    }

    /// For each sentry, rays across the ground that he always sees.
    pub async fn tripwires(&self, effort: &mut Effort<'_>) -> Vec<Tripwire> {
        let mut tripwires = Vec::new();
        for sentry in self.by_area.items() {
            let (mut lines, mut work) = (Vec::new(), 0);
            for ray in sentry.rays(self.world, &mut work) {
                lines.extend(effort.lookout.out_of_cover(ray).iter().map(|&exposed| ray.part(exposed)));
            }
            effort.breathe(work as usize + 3 * lines.len()).await;
            tripwires.extend((!lines.is_empty()).then_some(Tripwire { guard: sentry.guard, lines }));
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

    pub fn barriers(&self) -> impl Iterator<Item = Fact> {
        self.sentries().chain(self.world.devices[..self.world.def.doors.len()].iter().map(|door| door.fact))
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

    /// The sentries whose ground is within `reach` of `at`.
    pub fn sentries_near(&self, at: Vec2, reach: f64) -> impl Iterator<Item = usize> {
        self.by_area.near(Rect::around(at, reach)).map(|sentry| sentry.guard)
    }

    fn find_watchers(&mut self, node: NodeId, at: Vec2, lookout: &mut Lookout<'_>) -> Range<u32> {
        let first = self.watchers.len();
        let at_first = Track::still(at, Span::new(0.0, 0.0));
        let nearby = self
            .by_area
            .near(Rect::around(at, 0.0))
            .filter(|sentry| sentry.always_faces(at))
            .map(|sentry| sentry.guard);
        for guard in nearby {
            lookout.look_for(Subject::player(self.world.can_crouch()), &self.untouched);
            if !self.watchers[first..].contains(&guard) && lookout.first_sighting(guard, at_first) != Ok(None)
            {
                self.watchers.push(guard);
            }
        }
        if self.watchers.len() > first && lookout.out_of_cover(Segment::point(at)).is_empty() {
            self.watchers.truncate(first);
        }
        let watchers = first as u32..self.watchers.len() as u32;
        self.watchers_of[node] = Some(watchers.clone());
        watchers
    }
}
