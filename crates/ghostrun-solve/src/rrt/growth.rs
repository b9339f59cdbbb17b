//! What becomes of one sample: the node, its actions, and the way to a hiding zone.

use ghostrun_world::geometry::{Rect, Segment};
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use ghostrun_world::state::ResolvedAction;
use smallvec::SmallVec;

use super::Approach;
use super::ground::Event;
use super::tree::{NodeId, Refusal, Tree};

/// Candidates looked at in choosing a blind spot or a hiding zone that can be walked to.
const CANDIDATES: usize = 8;
/// The chance of making for a distraction from each new node.
const DISTRACTION_BIAS: f64 = 0.1;

impl Tree<'_, '_> {
    pub fn grow_towards(&mut self, sample: Event) -> Option<()> {
        let parent = self.parent_for(sample)?;
        match (self.check(parent, sample), self.sampler.settings.approach) {
            (Ok(()), _) => self.grow(parent, sample),
            (Err(Refusal::Seen(guard, time)), Approach::Correction) => {
                let corrected = self.corrected(parent, sample, guard, time)?;
                let parent = self.parent_for(corrected)?;
                self.check(parent, corrected).ok()?;
                self.grow(parent, corrected);
            }
            _ => {}
        }
        Some(())
    }

    /// Adds a walk that has been checked, or one that the approach puts in its place.
    fn grow(&mut self, parent: NodeId, sample: Event) {
        let approach = self.sampler.settings.approach;
        let action = self.deed_at(parent, sample);
        if action.is_none()
            && approach == Approach::Bias
            && let Some((spot, guard)) = self.biased(parent, sample)
        {
            self.settle(parent, spot, Some(ResolvedAction::Takedown(guard)));
            return;
        }
        let node = self.settle(parent, sample, action);
        if action.is_none()
            && approach == Approach::Prediction
            && let Some((spot, guard)) = self.predicted(node, self.event(parent).time)
        {
            self.settle(node, spot, Some(ResolvedAction::Takedown(guard)));
        }
    }

    /// Adds a node and does `action` there. Returns the node as it is after that.
    fn settle(&mut self, parent: NodeId, event: Event, action: Option<ResolvedAction>) -> NodeId {
        let arrival = self.add(parent, event);
        let node = action.and_then(|action| self.act(arrival, action)).unwrap_or(arrival);
        if self.sampler.settings.acts_anywhere && node != arrival {
            let mut last = node;
            while let Some(next) = self.deed_at(last, event).and_then(|action| self.act(last, action)) {
                last = next;
            }
            self.open(arrival);
        } else {
            self.open(node);
        }
        self.make_for_a_zone(node);
        self.make_for_a_distraction(node);
        node
    }

    /// What the player does on coming to `event`, with things as they are at `node`.
    fn deed_at(&mut self, node: NodeId, event: Event) -> Option<ResolvedAction> {
        if self.world_state(node).player.carrying.is_some() {
            let sampler = &mut *self.sampler;
            let drops = sampler.chance.happens(sampler.settings.drop_probability)
                && sampler.zones.admits(event.at, &mut sampler.effort.visibility);
            return drops.then_some(ResolvedAction::Drop);
        }
        let mut guards = self.prey_near(node, event, 0.0).into_iter();
        guards.find(|&guard| self.can_strike(node, event, guard)).map(ResolvedAction::Takedown)
    }

    fn make_for_a_zone(&mut self, node: NodeId) -> Option<NodeId> {
        self.world_state(node).player.carrying?;
        self.sampler.chance.happens(self.sampler.settings.hiding_bias).then_some(())?;
        let event = self.choose(node, |tree| {
            let sampler = &mut *tree.sampler;
            let at = sampler.zones.target(&mut sampler.chance)?;
            sampler.zones.admits(at, &mut sampler.effort.visibility).then(|| tree.dash(node, at))
        })?;
        let arrival = self.add(node, event);
        let dropped = self.act(arrival, ResolvedAction::Drop)?;
        self.open(dropped);
        Some(dropped)
    }

    /// Borodovski's bias: now and then, go straight to a distraction and set it off.
    fn make_for_a_distraction(&mut self, node: NodeId) -> Option<NodeId> {
        let (world, chance) = (self.world, &mut self.sampler.chance);
        (!world.devices().is_empty() && chance.happens(DISTRACTION_BIAS)).then_some(())?;
        let index = DeviceId::from_index(chance.index(world.devices().len()));
        let (device, from) = (world.device(index), self.event(node).at);
        let event = self.dash(
            node,
            Segment::new(self.world_state(node).place_of(world, device, from).ok()?, from)
                .along(device.radius),
        );
        self.world_state(node).permits(world, ResolvedAction::Use(index), event.at, event.time).ok()?;
        self.check(node, event).ok()?;
        let arrival = self.add(node, event);
        let done = self.act(arrival, ResolvedAction::Use(index))?;
        self.open(done);
        Some(done)
    }

    /// A `candidate` that the player gets to unseen from `node`. Only one is tried against the guards.
    pub(super) fn choose(
        &mut self,
        node: NodeId,
        mut candidate: impl FnMut(&mut Self) -> Option<Event>,
    ) -> Option<Event> {
        let event = match self.sampler.settings.chooses_reachable {
            true => (0..CANDIDATES).find_map(|_| candidate(self).filter(|&it| self.can_walk(node, it))),
            false => candidate(self),
        };
        event.filter(|&event| self.check(node, event).is_ok())
    }

    /// The guards whom the player considers taking down, within a walk of `distance` from `event`.
    pub(super) fn prey_near(&mut self, node: NodeId, event: Event, distance: f64) -> SmallVec<[SensorId; 8]> {
        let (world, world_state) = (self.world, self.world_state(node));
        let reach = distance + world.rules().takedown_radius;
        if world.rules().takedown_radius == 0.0 || world_state.player.carrying.is_some() {
            return SmallVec::new();
        }
        let is_prey = |&guard: &SensorId| {
            world_state.is_up(guard)
                && world.sensor(guard).is_vulnerable()
                && world_state.sensor(world, guard).patrol_bounds.distance(event.at) <= reach
        };
        let mut guards: SmallVec<_> =
            world.sensors().near(Rect::around(event.at, reach)).filter(is_prey).collect();
        guards.sort_unstable();
        guards.retain(|_| self.sampler.chance.happens(self.sampler.settings.takedown_probability));
        self.sampler.effort.spend(1 + guards.len());
        guards
    }

    pub(super) fn can_strike(&self, node: NodeId, event: Event, guard: SensorId) -> bool {
        let pose = self.world_state(node).sensor(self.world, guard).timeline.pose(event.time);
        pose.is_ok_and(|pose| self.world.can_strike(event.at, guard, pose))
    }
}
