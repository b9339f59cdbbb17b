//! The state machine of a guard who is off his routine: what he does in each state, and when he leaves that state.
//!
//! In this file `time` is the length of the tick, in seconds.

use ghostrun_world::geometry::{Segment, Vec2, bearing};
use ghostrun_world::ids::{Id, SensorId};

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Hunt, Lead, Urgency};
use crate::{AgentError, Duty, EventKind, GuardState};

/// A guard begins to attack at this fraction of the attack range, and goes on up to the whole range. The difference
/// keeps him from breaking off an attack for half a step.
const ATTACK_HYSTERESIS: f64 = 0.8;

/// An attacking guard stops walking at this fraction of his reach.
const STANDOFF: f64 = 0.7;

/// A walking guard looks aside but never back. This is the cosine of the widest angle, which is about 110 degrees.
const MIN_GAZE_COSINE: f64 = -0.35;

/// A guard who looks all round keeps turning towards a heading this many radians away. It is just under half a turn, so
/// that its sign decides the direction.
const SCAN_ANGLE: f64 = 3.0;

impl Guards {
    /// Lets every guard who is off his routine act for one tick, and ends the hunts that are over.
    pub(super) fn act(&mut self, env: &Environment, time: f64) -> Result<(), AgentError> {
        // The hunts are taken out so that a guard can change his hunt and the blackboard at once. They must be put back
        // even after an error.
        let mut hunts = std::mem::take(&mut self.blackboard.hunts);
        let outcome = hunts.iter_mut().try_for_each(|hunt| {
            (0..hunt.members.len()).try_for_each(|index| self.act_in_hunt(env, hunt, index, time))
        });
        let now = self.blackboard.now;
        for ended in hunts.extract_if(.., |hunt| hunt.is_over(&env.tuning, now)) {
            for member in ended.members {
                self.set_duty(member.guard, None);
                self.blackboard.set_state(member.guard, GuardState::Return);
            }
        }
        self.blackboard.hunts = hunts;
        for guard in self.blackboard.agents.ids() {
            if self.blackboard.agents[guard].state == GuardState::Return {
                self.return_to_routine(env, guard, time)?;
            }
        }
        outcome
    }

    /// One tick of the member of `hunt` at `index`.
    fn act_in_hunt(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        index: usize,
        time: f64,
    ) -> Result<(), AgentError> {
        let guard = hunt.members[index].guard;
        let (agent, now) = (&self.blackboard.agents[guard], self.blackboard.now);
        let senses_intruder = agent.sensed_intruder().is_some();
        match agent.state {
            GuardState::Suspicious
                if now - agent.state_since < env.tuning.suspicious_time || senses_intruder =>
            {
                self.face(env, guard, hunt.lead.at, time);
                self.halt(guard)
            }
            GuardState::Chase | GuardState::Attack => {
                hunt.members[index].task = None;
                self.set_duty(guard, None);
                self.pursue(env, hunt, guard, time)
            }
            _ => {
                let state =
                    if hunt.search_began.is_some() { GuardState::Hunt } else { GuardState::Investigate };
                self.blackboard.set_state(guard, state);
                if senses_intruder && hunt.lead.time == now {
                    // The guard has a glimpse of someone, and stops for a better look.
                    self.face(env, guard, hunt.lead.at, time);
                    self.halt(guard)
                } else {
                    self.do_task(env, hunt, index, time)
                }
            }
        }
    }

    /// One tick of the states `Chase` and `Attack`.
    fn pursue(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        guard: SensorId,
        time: f64,
    ) -> Result<(), AgentError> {
        let (agent, now) = (&self.blackboard.agents[guard], self.blackboard.now);
        let (at, sensed) = (agent.at, agent.sensed_intruder());
        // The guard trusts his own senses first, because the hunt's lead may be about the other intruder.
        let lead = if sensed.is_some() { Lead { at: agent.sensed_at, ..hunt.lead } } else { hunt.lead };
        let reach = env.lengths.attack_range
            * if agent.state == GuardState::Attack { 1.0 } else { ATTACK_HYSTERESIS };
        if let Some(intruder) = sensed.filter(|_| at.distance(lead.at) <= reach) {
            self.blackboard.set_state(guard, GuardState::Attack);
            if let Some(off_routine) = &mut self.blackboard.agents[guard].off_routine
                && off_routine.attacked_at.is_none_or(|last| now - last >= env.tuning.attack_time)
            {
                off_routine.attacked_at = Some(now);
                self.blackboard.emit(guard, EventKind::Attacked(intruder));
            }
            self.face(env, guard, lead.at, time);
            return if at.distance(lead.at) <= STANDOFF * reach {
                self.halt(guard)
            } else {
                self.walk_to(env, guard, lead.at, env.tuning.chase_pace, reach / 4.0).map(drop)
            };
        }
        let has_arrived =
            self.walk_to(env, guard, lead.at, env.tuning.chase_pace, env.lengths.spacing / 2.0)?;
        let is_lost = sensed.is_none() && lead.time < now;
        if is_lost && (has_arrived || now - lead.time >= env.tuning.chase_time) {
            hunt.begin_search(now);
            self.blackboard.set_state(guard, GuardState::Hunt);
            return Ok(());
        }
        self.blackboard.set_state(guard, GuardState::Chase);
        // A guard who has lost sight of the intruder looks in the direction in which the intruder ran.
        let onward = lead.at + lead.heading * if sensed.is_some() { 0.0 } else { env.lengths.sight / 3.0 };
        let target =
            if env.is_in_view(at, lead.at) { Some(onward) } else { self.look_ahead_point(env, guard) };
        self.face(env, guard, target.unwrap_or(onward), time);
        Ok(())
    }

    /// One tick of the states `Investigate` and `Hunt`: the member at `index` walks to his task and looks around.
    fn do_task(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        index: usize,
        time: f64,
    ) -> Result<(), AgentError> {
        let member = &mut hunt.members[index];
        let guard = member.guard;
        let (at, spacing) = (self.blackboard.agents[guard].at, env.lengths.spacing);
        let Some(task) = &mut member.task else {
            if let Some(gaze) = member.gaze {
                self.face(env, guard, gaze, time);
            }
            return self.halt(guard);
        };
        self.set_duty(guard, Some(task.duty));

        // Walk through the task's waypoints to its destination.
        let is_urgent = hunt.lead.urgency > Urgency::Hint && hunt.search_began.is_none();
        let pace = if is_urgent { env.tuning.chase_pace } else { env.tuning.hunt_pace };
        let is_within = |place: Vec2, distance| {
            at.distance(place) <= distance && env.is_walkable(Segment::new(at, place))
        };
        while task.waypoints.pop_if(|next| is_within(*next, 2.0 * spacing)).is_some() {}
        if task.arrived_at.is_none() {
            let next = *task.waypoints.last().unwrap_or(&task.destination);
            let has_stopped = self.walk_to(env, guard, next, pace, 0.0)?;
            // A guard who checks a lead stops just short of it, so that he does not tread on what he has come to see.
            if has_stopped && task.waypoints.pop().is_none()
                || task.duty == Duty::Check && is_within(task.destination, spacing)
            {
                task.arrived_at = Some(self.blackboard.now);
                self.halt(guard)?;
            }
        }

        // Look at a guess if one is in view, or else along the path, or else at the task's target.
        let ahead = self.look_ahead_point(env, guard);
        let is_not_behind = |gaze: &Vec2| {
            ahead.is_none_or(|ahead| {
                (ahead - at).normalize_or_zero().dot((*gaze - at).normalize_or_zero()) > MIN_GAZE_COSINE
            })
        };
        let is_closing_in = hunt.search_began.is_none() && !task.is_for_guesses;
        let gaze = member.gaze.filter(is_not_behind).filter(|_| !is_closing_in || task.duty == Duty::Check);
        match gaze.or(ahead).or(task.look_at) {
            Some(target) => self.face(env, guard, target, time),
            None if task.arrived_at.is_some() => {
                let turns_left = (guard.index() as u32 ^ env.tuning.seed).is_multiple_of(2);
                let heading =
                    self.blackboard.agents[guard].heading + if turns_left { SCAN_ANGLE } else { -SCAN_ANGLE };
                self.turn(env, guard, heading, time);
            }
            None => _ = self.turn(env, guard, bearing(task.destination - at), time),
        }
        Ok(())
    }

    /// Sets the duty of `guard`, and emits an event if he begins a new one.
    fn set_duty(&mut self, guard: SensorId, duty: Option<Duty>) {
        let Some(off_routine) = &mut self.blackboard.agents[guard].off_routine else { return };
        if std::mem::replace(&mut off_routine.duty, duty) != duty
            && let Some(duty) = duty
        {
            self.blackboard.emit(guard, EventKind::Began(duty));
        }
    }

    /// One tick of the state `Return`. The guard goes back to the exact pose in which he left his routine, which then
    /// goes on from there.
    fn return_to_routine(&mut self, env: &Environment, guard: SensorId, time: f64) -> Result<(), AgentError> {
        let (world, agent) = (env.world(), &self.blackboard.agents[guard]);
        let Some(off_routine) = &agent.off_routine else { return Ok(()) };
        let (entry, left_at) = (off_routine.entry, off_routine.left_at);

        // First the guard walks in the crowd, to where he stepped onto the navigation mesh.
        if agent.walker().is_some() {
            let has_stopped = self.walk_to(env, guard, entry, 1.0, 0.0)?;
            if let Some(ahead) = self.look_ahead_point(env, guard) {
                self.face(env, guard, ahead, time);
            }
            return match (has_stopped, env.is_line_blocked(self.blackboard.agents[guard].at, entry)) {
                (true, false) => self.leave_crowd(guard),
                // Other walkers stopped him round a corner from the entry. Halting makes him set off again.
                (true, true) if !self.has_no_path(guard) => self.halt(guard),
                _ => Ok(()),
            };
        }

        // Then he goes in a straight line to his routine, through the entry if a wall is in between, and turns.
        let (post, heading) = self.routines.pose(world, guard, left_at).unwrap_or((agent.at, agent.heading));
        let stride = world.sensor(guard).traits.speed * time;
        let agent = &mut self.blackboard.agents[guard];
        let Some(off_routine) = &mut agent.off_routine else { return Ok(()) };
        off_routine.is_past_entry |= agent.at == entry || !env.is_line_blocked(agent.at, post);
        let rest = Segment::new(agent.at, if off_routine.is_past_entry { post } else { entry });
        agent.at = if rest.length() <= stride { rest.to } else { rest.along(stride) };
        let is_at_post = agent.at == post;
        if self.turn(env, guard, heading, time) && is_at_post {
            let agent = &mut self.blackboard.agents[guard];
            agent.lag = self.blackboard.now - left_at;
            agent.off_routine = None;
            self.blackboard.set_state(guard, self.routines.routine_state(world, guard, left_at));
        }
        Ok(())
    }
}
