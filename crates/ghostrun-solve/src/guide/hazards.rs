use std::ops::Range;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::sight::{Lookout, Track};

use crate::roadmap::{NodeId, PerNode};

/// What makes a node impassable at any time: the view of a sentry, or a search having got stuck there.
pub struct Hazards<'w> {
    world: &'w World,
    by_area: BoxTree<usize>,
    watchers_of: PerNode<Option<Range<u32>>>,
    watchers: Vec<usize>,
    shunned: PerNode<bool>,
}

impl<'w> Hazards<'w> {
    pub fn new(world: &'w World) -> Self {
        let sentries =
            world.guards.iter().enumerate().filter(|(_, guard)| guard.timeline.fixed_pose().is_some());
        let by_area = BoxTree::new(sentries.map(|(index, guard)| (guard.area, index)));
        Self {
            world,
            by_area,
            watchers_of: PerNode::new(None),
            watchers: Vec::new(),
            shunned: PerNode::new(false),
        }
    }

    pub fn shun(&mut self, nodes: Vec<NodeId>) {
        nodes.into_iter().for_each(|node| self.shunned[node] = true);
    }

    pub fn forgive(&mut self) {
        self.shunned = PerNode::new(false);
    }

    #[inline]
    pub fn is_shunned(&self, node: NodeId) -> bool {
        self.shunned[node]
    }

    pub fn sentries(&self) -> impl Iterator<Item = usize> {
        self.by_area.items().copied()
    }

    #[inline]
    pub fn watching(&mut self, node: NodeId, at: Vec2, lookout: &mut Lookout<'_>) -> &[usize] {
        if self.by_area.items().len() == 0 {
            return &[];
        }
        let watchers =
            self.watchers_of[node].clone().unwrap_or_else(|| self.find_watchers(node, at, lookout));
        &self.watchers[watchers.start as usize..watchers.end as usize]
    }

    /// The sentries whom a player at `at` can take down.
    pub fn in_reach_of(&self, at: Vec2) -> impl Iterator<Item = usize> {
        let world = self.world;
        self.by_area.near(Rect::around(at, world.def.rules.takedown_radius)).copied().filter(move |&guard| {
            let post = world.guards[guard].beat.min;
            world.can_take_down(guard) && world.is_in_reach(at, post) && !world.is_shielded(at, post)
        })
    }

    fn find_watchers(&mut self, node: NodeId, at: Vec2, lookout: &mut Lookout<'_>) -> Range<u32> {
        let first = self.watchers.len();
        let later = Track::still(at, Span::new(1.0, 1.0));
        let nearby = self.by_area.near(Rect::around(at, 0.0)).copied();
        self.watchers.extend(nearby.filter(|&guard| lookout.first_sighting(guard, later) != Ok(None)));
        if self.watchers.len() > first && lookout.out_of_cover(Segment::point(at)).is_empty() {
            self.watchers.truncate(first);
        }
        let watchers = first as u32..self.watchers.len() as u32;
        self.watchers_of[node] = Some(watchers.clone());
        watchers
    }
}
