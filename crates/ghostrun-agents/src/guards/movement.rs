//! Walking and turning, for a guard who is off his routine. Such a guard is one walker of a crowd.
//!
//! In this file `time` is the length of the tick, in seconds.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Rect, Segment, Vec2, bearing};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::limits::LARGEST;

use super::Guards;
use super::agent::OffRoutine;
use crate::crowd::Walker;
use crate::environment::Environment;
use crate::{AgentError, GuardState, WalkerState};

/// How far along his path a walking guard looks, as a fraction of the level's sight range. He therefore faces round a
/// corner before he gets to it.
const LOOK_AHEAD: f64 = 0.4;

impl Guards {
    /// Takes `guard` off his routine and gives him a walker, unless he has one. Returns false if he cannot leave,
    /// because he is walled into a space that is too small for a walker.
    pub(super) fn join_crowd(&mut self, env: &Environment, guard: SensorId) -> Result<bool, AgentError> {
        let agent = &mut self.blackboard.agents[guard];
        if agent.walker().is_some() {
            return Ok(true);
        }
        let walker = self.crowd.add(agent.at.into(), env.world().sensor(guard).traits.speed)?;
        let on_mesh = Vec2::from(self.crowd.position(walker)?);
        let terrain = env.world().terrain();
        // A guard who stands inside an obstacle may step out of it, but no guard may step through one.
        if terrain.is_shielded(on_mesh, agent.at)
            && terrain.obstacle_near(agent.at, terrain.face_depth()).is_none()
        {
            self.crowd.remove(walker)?;
            return Ok(false);
        }
        agent.off_routine = Some(Box::new(OffRoutine {
            left_at: agent.routine_time(self.blackboard.now),
            entry: agent.off_routine.as_ref().map_or(on_mesh, |earlier| earlier.entry),
            is_past_entry: false,
            offset: agent.at - on_mesh,
            walker: Some(walker),
            sent_to: None,
            duty: None,
            attacked_at: None,
        }));
        Ok(true)
    }

    /// Removes the walker of `guard`, if he has one.
    pub(super) fn leave_crowd(&mut self, guard: SensorId) -> Result<(), AgentError> {
        let Some(off_routine) = &mut self.blackboard.agents[guard].off_routine else { return Ok(()) };
        off_routine.walker.take().map_or(Ok(()), |walker| self.crowd.remove(walker))
    }

    pub fn walker(&self, guard: SensorId) -> Option<&Walker> {
        self.crowd.walker(self.blackboard.agents[guard].walker()?)
    }

    /// Whether `guard` has stopped because no path leads to his destination.
    pub(super) fn has_no_path(&self, guard: SensorId) -> bool {
        self.walker(guard).is_some_and(|walker| walker.state == WalkerState::Barred)
    }

    /// Sends `guard` to `destination`, at `pace` times his patrol speed. He keeps his present path if it ends within
    /// `tolerance` of there. Returns whether he has arrived, or is as near as he can get.
    pub(super) fn walk_to(
        &mut self,
        env: &Environment,
        guard: SensorId,
        destination: Vec2,
        pace: f64,
        tolerance: f64,
    ) -> Result<bool, AgentError> {
        let agent = &mut self.blackboard.agents[guard];
        let pace = pace * agent.pace.filter(|_| agent.state != GuardState::Return).unwrap_or(1.0);
        let Some(off_routine) = &mut agent.off_routine else { return Ok(true) };
        let Some(walker) = off_routine.walker else { return Ok(true) };
        // The walker waits until the guard has reached it. Otherwise the offset could carry the guard through a wall.
        let pace = if off_routine.offset == Vec2::ZERO { pace } else { 0.0 };
        self.crowd.set_speed(walker, (env.world().sensor(guard).traits.speed * pace).min(LARGEST))?;
        let state = self.crowd.state(walker)?;
        if off_routine.sent_to.is_none_or(|old| old.distance(destination) > tolerance) {
            off_routine.sent_to = Some(destination);
            self.crowd.send(walker, destination.into())?;
            return Ok(false);
        }
        Ok(matches!(state, WalkerState::Standing | WalkerState::Barred))
    }

    /// Stops `guard`, and forgets his destination.
    pub(super) fn halt(&mut self, guard: SensorId) -> Result<(), AgentError> {
        let Some(off_routine) = &mut self.blackboard.agents[guard].off_routine else { return Ok(()) };
        off_routine.sent_to.take().and(off_routine.walker).map_or(Ok(()), |walker| self.crowd.halt(walker))
    }

    /// Moves the crowd, and puts each guard who has a walker where that walker is.
    pub(super) fn move_walkers(&mut self, env: &Environment, time: f64) {
        if self.crowd.is_empty() {
            return;
        }
        self.crowd.walk(time);
        for guard in env.world().sensors().guard_ids() {
            let Some(id) = self.blackboard.agents[guard].walker() else { continue };
            let Some(at) = self.walker(guard).map(|walker| walker.spot.at) else { continue };
            // A guard on his routine never makes way, so the walker steps aside for him.
            for &other in self.by_patrol_bounds.near(Rect::around(at, 2.0 * env.lengths.radius)) {
                if self.blackboard.agents[other].state.is_on_routine() {
                    self.crowd.dodge(id, self.blackboard.agents[other].at);
                }
            }
            let at = self.walker(guard).map_or(at, |walker| walker.spot.at);
            let agent = &mut self.blackboard.agents[guard];
            let Some(off_routine) = &mut agent.off_routine else { continue };
            let distance_left =
                (off_routine.offset.length() - env.world().sensor(guard).traits.speed * time).max(0.0);
            off_routine.offset = off_routine.offset.normalize_or_zero() * distance_left;
            agent.at = at + off_routine.offset;
        }
    }

    /// The point on his path that a walking guard looks at. It is `None` if he is not walking.
    pub(super) fn look_ahead_point(&self, env: &Environment, guard: SensorId) -> Option<Vec2> {
        let walker = self.walker(guard)?;
        let mut distance_left = LOOK_AHEAD * env.lengths.sight;
        let mut last_corner = None;
        for corner in walker.ahead() {
            let line = Segment::new(last_corner.unwrap_or(walker.spot.at), corner);
            if line.length() > distance_left {
                return Some(line.along(distance_left));
            }
            distance_left -= line.length();
            last_corner = Some(corner);
        }
        last_corner
    }

    /// Turns `guard` towards the point `target`, as far as he can in one tick.
    pub(super) fn face(&mut self, env: &Environment, guard: SensorId, target: Vec2, time: f64) {
        let offset = target - self.blackboard.agents[guard].at;
        if offset.length() > env.world().epsilon() {
            self.turn(env, guard, bearing(offset), time);
        }
    }

    /// Turns `guard` towards `heading`, in radians, as far as he can in one tick. Returns whether he has got there.
    pub(super) fn turn(&mut self, env: &Environment, guard: SensorId, heading: f64, time: f64) -> bool {
        let speed = env.world().sensor(guard).traits.turn_speed.unwrap_or(0.0).max(env.tuning.turn_speed);
        let max_angle = speed.to_radians() * time;
        let agent = &mut self.blackboard.agents[guard];
        let angle = (heading - agent.heading + PI).rem_euclid(TAU) - PI;
        agent.heading =
            if angle.abs() <= max_angle { heading } else { agent.heading + max_angle.copysign(angle) };
        angle.abs() <= max_angle
    }

    /// A guard who has walked up to a door that is shut but not locked, and that door.
    pub fn door_in_the_way(&self, env: &Environment) -> Option<(SensorId, DeviceId)> {
        if self.crowd.is_empty() || env.world().terrain().doors().is_empty() {
            return None;
        }
        self.blackboard.agents.ids().find_map(|guard| {
            let walker = self.walker(guard)?;
            let to_corner = Segment::new(walker.spot.at, walker.ahead().next()?);
            let last_step = Segment::new(walker.previous.at, walker.spot.at);
            let next_step =
                Segment::new(to_corner.from, to_corner.along(env.lengths.radius.min(to_corner.length())));
            let mut doors = [last_step, next_step].into_iter().flat_map(|step| env.shut_doors_on(step));
            doors.find(|&door| !env.is_locked(door)).map(|door| (guard, door))
        })
    }
}
