//! The three ways of steering a tree to within reach of a guard.

use std::f64::consts::PI;

use ghostrun_world::geometry::{Segment, Span, Vec2, bearing, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::visibility::Track;

use super::ground::Event;
use super::tree::{NodeId, Tree};

/// How far outside a cone's side a corrected sample lies, in radians.
const OUTSIDE_THE_CONE: f64 = 0.1;
/// A sighting that begins within this angle of a cone's side came in through that side.
const ON_THE_SIDE: f64 = 0.01;

impl Tree<'_, '_> {
    /// A spot behind where some guard truly is at the time of `sample`, and that guard.
    pub(super) fn biased(&mut self, parent: NodeId, sample: Event) -> Option<(Event, SensorId)> {
        self.ambush(parent, sample.time, |tree, guard| {
            tree.world.sensor(guard).timeline.pose(sample.time).ok()
        })
    }

    /// A spot behind where some guard will be, if he goes as far again as he has gone `since` then.
    pub(super) fn predicted(&mut self, node: NodeId, since: f64) -> Option<(Event, SensorId)> {
        let now = self.event(node).time;
        self.ambush(node, now + (now - since), |tree, guard| {
            let timeline = &tree.world.sensor(guard).timeline;
            let ((before, _), (at, heading)) = (timeline.pose(since).ok()?, timeline.pose(now).ok()?);
            Some((at + (at - before), heading))
        })
    }

    /// A spot just outside the side of the cone through which the walk to `sample` entered it at `time`.
    pub(super) fn corrected(
        &mut self,
        parent: NodeId,
        sample: Event,
        guard: SensorId,
        time: f64,
    ) -> Option<Event> {
        let (world, from) = (self.world, self.event(parent));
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
        let side = direction(heading + (half_angle + OUTSIDE_THE_CONE).copysign(angle));
        let at = eye + side * world.rules().takedown_radius * (0.5 + 0.5 * self.sampler.chance.fraction());
        (angle.abs() >= half_angle - ON_THE_SIDE).then_some(Event { at, time })
    }

    /// A blind spot to be at by `time`, from which the first guard who allows it can be taken down.
    fn ambush(
        &mut self,
        node: NodeId,
        time: f64,
        expected_pose: impl Fn(&Self, SensorId) -> Option<(Vec2, f64)>,
    ) -> Option<(Event, SensorId)> {
        let (from, reach) = (self.event(node), self.world.rules().takedown_radius);
        let distance = (time - from.time) * self.speed(node);
        self.prey_near(node, from, distance).into_iter().find_map(|guard| {
            let (position, heading) = expected_pose(self, guard)?;
            if position.distance(from.at) > distance + reach || !self.is_biased() {
                return None;
            }
            let spot = self.choose(node, |tree| {
                let spot =
                    Event { at: tree.sampler.chance.in_sector(position, reach, heading + PI, PI), time };
                tree.can_strike(node, spot, guard).then_some(spot)
            })?;
            Some((spot, guard))
        })
    }

    fn is_biased(&mut self) -> bool {
        self.sampler.chance.happens(self.sampler.settings.takedown_bias)
    }
}
