use std::ops::Range;

use ghostrun_world::Detection;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};

use crate::effort::Effort;
use crate::roadmap::{NodeId, PerNode, Tripwire};
use crate::sentry::Sentry;

/// What makes a node impassable at any time: the view of a sentry, or a search having got stuck there.
pub struct Hazards<'w> {
    world: &'w World,
    by_area: BoxTree<Sentry>,
    watchers_of: PerNode<Option<Range<u32>>>,
    /// For each node in turn, the facts that would take down the sentries who watch it.
    sensors: Vec<Fact>,
    shunned: PerNode<bool>,
    untouched: WorldState,
}

impl<'w> Hazards<'w> {
    pub fn new(world: &'w World) -> Self {
        let sentries = Sentry::all(world, Detection::Unseen);
        let by_area = BoxTree::new(sentries.map(|sentry| (world.sensor(sentry.guard).sense_bounds, sentry)));
        Self {
            world,
            by_area,
            watchers_of: PerNode::new(None),
            sensors: Vec::new(),
            shunned: PerNode::new(false),
            untouched: WorldState::new(0.0),
        }
    }

    /// For each sentry, rays across the ground that he always sees.
    pub async fn tripwires(&self, effort: &mut Effort<'_>) -> Vec<Tripwire> {
        let mut tripwires = Vec::new();
        for sentry in self.by_area.items() {
            let (mut lines, mut work) = (Vec::new(), 0);
            for ray in sentry.rays(self.world, &mut work) {
                lines.extend(effort.visibility.out_of_cover(ray).iter().map(|&exposed| ray.part(exposed)));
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

    pub fn sentries(&self) -> impl Iterator<Item = SensorId> {
        self.by_area.items().iter().map(|sentry| sentry.guard)
    }

    pub fn barriers(&self) -> impl Iterator<Item = Fact> {
        self.sentries().map(Fact::Down).chain(self.world.terrain().doors().ids().map(Fact::Used))
    }

    #[inline]
    pub fn watching(&mut self, node: NodeId, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> &[Fact] {
        if self.by_area.items().is_empty() {
            return &[];
        }
        let sensors =
            self.watchers_of[node].clone().unwrap_or_else(|| self.find_watchers(node, at, visibility));
        &self.sensors[sensors.start as usize..sensors.end as usize]
    }

    /// The sentries whose ground is within `reach` of `at`.
    pub fn sentries_near(&self, at: Vec2, reach: f64) -> impl Iterator<Item = SensorId> {
        self.by_area.near(Rect::around(at, reach)).map(|sentry| sentry.guard)
    }

    fn find_watchers(&mut self, node: NodeId, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> Range<u32> {
        let first = self.sensors.len();
        let at_first = Track::still(at, Span::new(0.0, 0.0));
        let nearby = self
            .by_area
            .near(Rect::around(at, 0.0))
            .filter(|sentry| sentry.always_faces(at))
            .map(|sentry| sentry.guard);
        for guard in nearby {
            visibility.look_for(Subject::player(self.world.player().can_crouch()), &self.untouched.sight);
            if !self.sensors[first..].contains(&Fact::Down(guard))
                && visibility.first_sighting(guard, at_first) != Ok(None)
            {
                self.sensors.push(Fact::Down(guard));
            }
        }
        if self.sensors.len() > first && visibility.out_of_cover(Segment::point(at)).is_empty() {
            self.sensors.truncate(first);
        }
        let sensors = first as u32..self.sensors.len() as u32;
        self.watchers_of[node] = Some(sensors.clone());
        sensors
    }
}
