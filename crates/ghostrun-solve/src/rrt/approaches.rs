//! The thesis's three ways to steer a tree to within reach of a guard: bias, prediction and correction.
//!
//! The fourth variant, naive, does not steer.

use std::f64::consts::PI;

use ghostrun_world::geometry::{Segment, Span, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::visibility::Track;

use super::sample_space::Event;
use super::tree::{NodeId, Tree};
use crate::tuning;

impl Tree<'_, '_> {
    /// Bias: a spot behind where some guard really is at the time of `sample`. Returns the spot and the guard.
    pub(super) fn biased(&mut self, parent: NodeId, sample: Event) -> Option<(Event, SensorId)> {
        self.spot_behind_a_guard(parent, sample.time, |tree, guard| {
            tree.world.sensor(guard).timeline.pose(sample.time).ok()
        })
    }

    /// Prediction: a spot behind where some guard will be, if he moves as far again as he has moved from the time
    /// `since` to the time of `node`. Returns the spot and the guard.
    pub(super) fn predicted(&mut self, node: NodeId, since: f64) -> Option<(Event, SensorId)> {
        let now = self.event(node).time;
        self.spot_behind_a_guard(node, now + (now - since), |tree, guard| {
            let timeline = &tree.world.sensor(guard).timeline;
            let ((before, _), (at, heading)) = (timeline.pose(since).ok()?, timeline.pose(now).ok()?);
            Some((at + (at - before), heading))
        })
    }

    /// Correction: the walk to `sample` entered the cone of `guard` at `time`. If it came in through a side, this
    /// returns a spot just outside that side, and within reach of the guard.
    pub(super) fn corrected(
        &mut self,
        parent: NodeId,
        sample: Event,
        guard: SensorId,
        time: f64,
    ) -> Option<Event> {
        let world = self.world;
        let from = self.event(parent);
        let half_angle = world.sensor(guard).main.cone.half_angle;
        if !world.sensor(guard).is_vulnerable()
            || self.world_state(parent).player.carrying.is_some()
            || !self.is_biased()
        {
            return None;
        }
        let walk = Track { path: Segment::new(from.at, sample.at), time: Span::new(from.time, sample.time) };
        let (eye, heading) = world.sensor(guard).timeline.pose(time).ok()?;
        let angle = bearing(direction(-heading).rotate(walk.position(time) - eye));
        let side = direction(heading + (half_angle + tuning::RRT_CORRECTION_ANGLE).copysign(angle));
        let share_of_reach = Span::new(tuning::RRT_CORRECTION_MIN_DISTANCE, 1.0);
        let share = share_of_reach.from + share_of_reach.length() * self.sampler.rng.fraction();
        let at = eye + side * world.rules().takedown_radius * share;
        (angle.abs() >= half_angle - tuning::RRT_SIDE_TOLERANCE).then_some(Event { at, time })
    }

    /// A spot that the player can reach unseen from `node` at `time`, and from which he can take down a guard, with
    /// that guard. `expected_pose` says where each guard is thought to be then, and which way he faces.
    fn spot_behind_a_guard(
        &mut self,
        node: NodeId,
        time: f64,
        expected_pose: impl Fn(&Self, SensorId) -> Option<(Vec2, f64)>,
    ) -> Option<(Event, SensorId)> {
        let from = self.event(node);
        let reach = self.world.rules().takedown_radius;
        let distance = (time - from.time) * self.speed(node);
        self.targets_near(node, from, distance).into_iter().find_map(|guard| {
            let (position, heading) = expected_pose(self, guard)?;
            if position.distance(from.at) > distance + reach || !self.is_biased() {
                return None;
            }
            let spot = self.choose_event(node, |tree| {
                let spot = Event { at: tree.sampler.rng.in_sector(position, reach, heading + PI, PI), time };
                tree.can_strike(node, spot, guard).then_some(spot)
            })?;
            Some((spot, guard))
        })
    }

    /// Draws whether to steer towards a guard this time.
    fn is_biased(&mut self) -> bool {
        self.sampler.rng.bernoulli(self.sampler.settings.takedown_bias)
    }
}
