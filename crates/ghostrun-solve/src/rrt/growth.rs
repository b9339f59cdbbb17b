//! Grows a tree by one sample: adds the node, does any action there, and heads on to a hiding zone or a distraction.

use ghostrun_world::geometry::{Rect, Segment};
use ghostrun_world::ids::{DeviceId, Id, SensorId};
use ghostrun_world::state::ResolvedAction;
use smallvec::SmallVec;

use super::Approach;
use super::sample_space::Event;
use super::tree::{NodeId, Tree, WalkFailure};
use crate::tuning;

impl Tree<'_, '_> {
    /// Tries to add `sample` to the tree. The result only lets the body use `?`, and has no meaning.
    pub fn grow_towards(&mut self, sample: Event) -> Option<()> {
        let parent = self.parent_for(sample)?;
        match (self.test_walk(parent, sample), self.sampler.settings.approach) {
            (Ok(()), _) => self.grow(parent, sample),
            (Err(WalkFailure::Seen(guard, time)), Approach::Correction) => {
                let corrected = self.corrected(parent, sample, guard, time)?;
                let parent = self.parent_for(corrected)?;
                self.test_walk(parent, corrected).ok()?;
                self.grow(parent, corrected);
            }
            _ => {}
        }
        Some(())
    }

    /// Adds the tested walk from `parent` to `sample`. The bias variant may add a take-down in its place, and the
    /// prediction variant may add one after it.
    fn grow(&mut self, parent: NodeId, sample: Event) {
        let approach = self.sampler.settings.approach;
        let action = self.action_at(parent, sample);
        if action.is_none()
            && approach == Approach::Bias
            && let Some((spot, guard)) = self.biased(parent, sample)
        {
            self.add_and_act(parent, spot, Some(ResolvedAction::Takedown(guard)));
            return;
        }
        let node = self.add_and_act(parent, sample, action);
        if action.is_none()
            && approach == Approach::Prediction
            && let Some((spot, guard)) = self.predicted(node, self.event(parent).time)
        {
            self.add_and_act(node, spot, Some(ResolvedAction::Takedown(guard)));
        }
    }

    /// Adds a node at `event`, does `action` there, and lets the tree grow on. Returns the node after the action.
    fn add_and_act(&mut self, parent: NodeId, event: Event, action: Option<ResolvedAction>) -> NodeId {
        let arrival = self.add(parent, event);
        let node = action.and_then(|action| self.act(arrival, action)).unwrap_or(arrival);
        if self.sampler.settings.acts_anywhere && node != arrival {
            let mut last = node;
            while let Some(next) = self.action_at(last, event).and_then(|action| self.act(last, action)) {
                last = next;
            }
            self.open(arrival);
        } else {
            self.open(node);
        }
        self.head_for_hiding_zone(node);
        self.head_for_distraction(node);
        node
    }

    /// The action, if any, that the player does at `event` in the world state of `node`.
    fn action_at(&mut self, node: NodeId, event: Event) -> Option<ResolvedAction> {
        if self.world_state(node).player.carrying.is_some() {
            let sampler = &mut *self.sampler;
            let drops = sampler.rng.bernoulli(sampler.settings.drop_probability)
                && sampler.zones.admits(event.at, &mut sampler.effort.visibility);
            return drops.then_some(ResolvedAction::Drop);
        }
        let mut guards = self.targets_near(node, event, 0.0).into_iter();
        guards.find(|&guard| self.can_strike(node, event, guard)).map(ResolvedAction::Takedown)
    }

    /// If the player carries a body at `node`, he may run straight to a hiding zone and drop it. Returns the node
    /// after the drop, if he does.
    fn head_for_hiding_zone(&mut self, node: NodeId) -> Option<NodeId> {
        self.world_state(node).player.carrying?;
        self.sampler.rng.bernoulli(self.sampler.settings.hiding_bias).then_some(())?;
        let event = self.choose_event(node, |tree| {
            let sampler = &mut *tree.sampler;
            let at = sampler.zones.target(&mut sampler.rng)?;
            sampler.zones.admits(at, &mut sampler.effort.visibility).then(|| tree.earliest_arrival(node, at))
        })?;
        let arrival = self.add(node, event);
        let dropped = self.act(arrival, ResolvedAction::Drop)?;
        self.open(dropped);
        Some(dropped)
    }

    /// Borodovski's bias: now and then the player runs straight to a distraction and sets it off. Returns the node
    /// after that, if he does.
    fn head_for_distraction(&mut self, node: NodeId) -> Option<NodeId> {
        let world = self.world;
        let rng = &mut self.sampler.rng;
        (!world.devices().is_empty() && rng.bernoulli(tuning::RRT_DISTRACTION_BIAS)).then_some(())?;
        let index = DeviceId::from_index(rng.index(world.devices().len()));
        let device = world.device(index);
        let from = self.event(node).at;
        let event = self.earliest_arrival(
            node,
            Segment::new(self.world_state(node).place_of(world, device, from).ok()?, from)
                .along(device.radius),
        );
        self.world_state(node).permits(world, ResolvedAction::Use(index), event.at, event.time).ok()?;
        self.test_walk(node, event).ok()?;
        let arrival = self.add(node, event);
        let done = self.act(arrival, ResolvedAction::Use(index))?;
        self.open(done);
        Some(done)
    }

    /// An event, drawn by `candidate`, that the player reaches unseen from `node`. Several may be drawn to find one
    /// that can be walked to, but only one is tested against the guards.
    pub(super) fn choose_event(
        &mut self,
        node: NodeId,
        mut candidate: impl FnMut(&mut Self) -> Option<Event>,
    ) -> Option<Event> {
        let event = match self.sampler.settings.chooses_reachable {
            true => (0..tuning::RRT_REACHABLE_CANDIDATES)
                .find_map(|_| candidate(self).filter(|&event| self.can_walk(node, event))),
            false => candidate(self),
        };
        event.filter(|&event| self.test_walk(node, event).is_ok())
    }

    /// The guards whom the player considers taking down, within a walk of `distance` from `event`. Each is considered
    /// with the take-down probability.
    pub(super) fn targets_near(
        &mut self,
        node: NodeId,
        event: Event,
        distance: f64,
    ) -> SmallVec<[SensorId; 8]> {
        let world = self.world;
        let world_state = self.world_state(node);
        let reach = distance + world.rules().takedown_radius;
        if world.rules().takedown_radius == 0.0 || world_state.player.carrying.is_some() {
            return SmallVec::new();
        }
        let is_target = |&guard: &SensorId| {
            world_state.is_up(guard)
                && world.sensor(guard).is_vulnerable()
                && world_state.sensor(world, guard).patrol_bounds.distance(event.at) <= reach
        };
        let mut guards: SmallVec<_> =
            world.sensors().near(Rect::around(event.at, reach)).filter(is_target).collect();
        guards.sort_unstable();
        guards.retain(|_| self.sampler.rng.bernoulli(self.sampler.settings.takedown_probability));
        self.sampler.effort.spend(1 + guards.len());
        guards
    }

    /// Whether a player at `event` can take `guard` down by hand, in the world state of `node`.
    pub(super) fn can_strike(&self, node: NodeId, event: Event, guard: SensorId) -> bool {
        let pose = self.world_state(node).sensor(self.world, guard).timeline.pose(event.time);
        pose.is_ok_and(|pose| self.world.can_strike(event.at, guard, pose))
    }
}
