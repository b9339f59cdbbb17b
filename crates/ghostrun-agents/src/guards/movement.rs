//! The feet and the head of a guard who is off his routine.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Rect, Segment, Vec2, bearing};
use ghostrun_world::ids::{DeviceId, SensorId};

use super::Guards;
use super::mind::Away;
use crate::crowd::Walker;
use crate::environment::Environment;
use crate::{AgentError, GuardState, WalkerState};

/// How far along his way he looks, in sights. So he faces round a corner before he gets to it.
const LOOK_AHEAD: f64 = 0.4;

impl Guards {
    /// Makes him a walker, unless he is one. It is false for one who is walled in where no walker has room.
    pub(super) fn step_on(&mut self, env: &Environment, guard: SensorId) -> Result<bool, AgentError> {
        let mind = &mut self.memory.minds[guard];
        if mind.walker().is_none() {
            let walker = self.crowd.add(mind.at.into(), env.world().sensor(guard).traits.speed)?;
            let (spot, left_at) =
                (Vec2::from(self.crowd.position(walker)?), mind.routine_time(self.memory.now));
            let world = env.world();
            if world.terrain().is_shielded(spot, mind.at)
                && world.terrain().obstacle_near(mind.at, world.terrain().face_depth()).is_none()
            {
                return self.crowd.remove(walker).map(|()| false);
            }
            mind.away = Some(Box::new(Away {
                left_at,
                entry: mind.away.as_ref().map_or(spot, |it| it.entry),
                is_past_entry: false,
                offset: mind.at - spot,
                walker: Some(walker),
                sent_to: None,
                duty: None,
                attacked_at: None,
            }));
        }
        Ok(true)
    }

    pub(super) fn step_off(&mut self, guard: SensorId) -> Result<(), AgentError> {
        let walker = self.memory.minds[guard].away.as_mut().and_then(|it| it.walker.take());
        walker.map_or(Ok(()), |it| self.crowd.remove(it))
    }

    pub fn walker(&self, guard: SensorId) -> Option<&Walker> {
        self.crowd.walker(self.memory.minds[guard].walker()?)
    }

    pub(super) fn is_barred(&self, guard: SensorId) -> bool {
        self.walker(guard).is_some_and(|it| it.state == WalkerState::Barred)
    }

    /// Says whether he is there, or as near as he can get. He keeps a way that ends within `slack` of `to`.
    pub(super) fn go(
        &mut self,
        env: &Environment,
        guard: SensorId,
        to: Vec2,
        pace: f64,
        slack: f64,
    ) -> Result<bool, AgentError> {
        let mind = &mut self.memory.minds[guard];
        let pace = pace * mind.pace.filter(|_| mind.state != GuardState::Return).unwrap_or(1.0);
        let Some(away) = &mut mind.away else { return Ok(true) };
        let Some(walker) = away.walker else { return Ok(true) };
        // His walker waits until he has come up to it, or the two together could take him through a wall.
        let pace = if away.offset == Vec2::ZERO { pace } else { 0.0 };
        self.crowd.set_speed(
            walker,
            (env.world().sensor(guard).traits.speed * pace).min(ghostrun_world::limits::LARGEST),
        )?;
        let state = self.crowd.state(walker)?;
        if away.sent_to.is_none_or(|it| it.distance(to) > slack) {
            away.sent_to = Some(to);
            return self.crowd.send(walker, to.into()).map(|()| false);
        }
        Ok(matches!(state, WalkerState::Standing | WalkerState::Barred))
    }

    pub(super) fn halt(&mut self, guard: SensorId) -> Result<(), AgentError> {
        let Some(away) = &mut self.memory.minds[guard].away else { return Ok(()) };
        away.sent_to.take().and(away.walker).map_or(Ok(()), |it| self.crowd.halt(it))
    }

    pub(super) fn walk(&mut self, env: &Environment, time: f64) {
        if self.crowd.is_empty() {
            return;
        }
        self.crowd.walk(time);
        for guard in env.world().sensors().guard_ids() {
            let Some((id, at)) =
                self.memory.minds[guard].walker().zip(self.walker(guard).map(|it| it.spot.at))
            else {
                continue;
            };
            // One who keeps to his routine gives no way.
            for &other in self.beats.near(Rect::around(at, 2.0 * env.lengths.radius)) {
                if self.memory.minds[other].is_on_his_routine() {
                    self.crowd.dodge(id, self.memory.minds[other].at);
                }
            }
            let (at, mind) = (self.walker(guard).map_or(at, |it| it.spot.at), &mut self.memory.minds[guard]);
            let Some(away) = &mut mind.away else { continue };
            let left = (away.offset.length() - env.world().sensor(guard).traits.speed * time).max(0.0);
            away.offset = away.offset.normalize_or_zero() * left;
            mind.at = at + away.offset;
        }
    }

    /// The place on his way that he looks at, if he is walking.
    pub(super) fn ahead(&self, env: &Environment, guard: SensorId) -> Option<Vec2> {
        let walker = self.walker(guard)?;
        let (mut left, mut place) = (LOOK_AHEAD * env.lengths.sight, None);
        for bend in walker.ahead() {
            let line = Segment::new(place.unwrap_or(walker.spot.at), bend);
            if line.length() > left {
                return Some(line.along(left));
            }
            (left, place) = (left - line.length(), Some(bend));
        }
        place
    }

    pub(super) fn face(&mut self, env: &Environment, guard: SensorId, target: Vec2, time: f64) {
        let offset = target - self.memory.minds[guard].at;
        if offset.length() > env.world().epsilon() {
            self.turn(env, guard, bearing(offset), time);
        }
    }

    /// Says whether he now has that heading.
    pub(super) fn turn(&mut self, env: &Environment, guard: SensorId, heading: f64, time: f64) -> bool {
        let speed = env.world().sensor(guard).traits.turn_speed.unwrap_or(0.0).max(env.tuning.turn_speed);
        let (mind, most) = (&mut self.memory.minds[guard], speed.to_radians() * time);
        let angle = (heading - mind.heading + PI).rem_euclid(TAU) - PI;
        mind.heading = if angle.abs() <= most { heading } else { mind.heading + most.copysign(angle) };
        angle.abs() <= most
    }

    /// A shut door that a walker has come up to, and who he is.
    pub fn door_in_the_way(&self, env: &Environment) -> Option<(SensorId, DeviceId)> {
        let may_be_one = !self.crowd.is_empty() && !env.world().terrain().doors().is_empty();
        self.memory.minds.ids().take_while(|_| may_be_one).find_map(|guard| {
            let walker = self.walker(guard)?;
            let step = Segment::new(walker.spot.at, walker.ahead().next()?);
            let reach = Segment::new(step.from, step.along(env.lengths.radius.min(step.length())));
            let lines = [Segment::new(walker.was.at, walker.spot.at), reach];
            lines
                .into_iter()
                .flat_map(|it| env.shut_doors_on(it))
                .find(|&it| !env.is_locked(it))
                .map(|door| (guard, door))
        })
    }
}
