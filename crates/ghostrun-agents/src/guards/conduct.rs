//! What a guard who is off his routine does in each state, and when he leaves it.

use ghostrun_world::geometry::{Segment, Vec2, bearing};
use ghostrun_world::ids::{Id, SensorId};

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Hunt, Lead, Urgency};
use crate::{AgentError, Duty, EventKind, GuardState};

impl Guards {
    pub(super) fn act(&mut self, env: &Environment, time: f64) -> Result<(), AgentError> {
        let mut hunts = std::mem::take(&mut self.memory.hunts);
        let outcome = hunts.iter_mut().try_for_each(|hunt| {
            (0..hunt.members.len()).try_for_each(|index| self.act_in(env, hunt, index, time))
        });
        for over in hunts.extract_if(.., {
            let now = self.memory.now;
            move |it| it.is_over(&env.tuning, now)
        }) {
            for member in over.members {
                self.take_duty(member.guard, None);
                self.memory.set_state(member.guard, GuardState::Return);
            }
        }
        self.memory.hunts = hunts;
        for guard in self.memory.minds.ids() {
            if self.memory.minds[guard].state == GuardState::Return {
                self.go_back(env, guard, time)?;
            }
        }
        outcome
    }

    fn act_in(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        index: usize,
        time: f64,
    ) -> Result<(), AgentError> {
        let guard = hunt.members[index].guard;
        let (mind, now) = (&self.memory.minds[guard], self.memory.now);
        let is_sensing = mind.senses().is_some() && hunt.lead.time == now;
        match mind.state {
            GuardState::Suspicious
                if now - mind.since < env.tuning.suspicious_time || mind.senses().is_some() =>
            {
                self.face(env, guard, hunt.lead.at, time);
                self.halt(guard)
            }
            GuardState::Chase | GuardState::Attack => {
                hunt.members[index].task = None;
                self.take_duty(guard, None);
                self.pursue(env, hunt, guard, time)
            }
            _ => {
                let state =
                    if hunt.checked_at.is_some() { GuardState::Hunt } else { GuardState::Investigate };
                self.memory.set_state(guard, state);
                if !is_sensing {
                    return self.do_task(env, hunt, index, time);
                }
                // He stops for a better look.
                self.face(env, guard, hunt.lead.at, time);
                self.halt(guard)
            }
        }
    }

    fn pursue(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        guard: SensorId,
        time: f64,
    ) -> Result<(), AgentError> {
        let (mind, now, lead, tuning) = (&self.memory.minds[guard], self.memory.now, hunt.lead, &env.tuning);
        let (at, senses) = (mind.at, mind.senses());
        // A comrade may be after the other intruder.
        let lead = if senses.is_some() { Lead { at: mind.sensed_at, ..lead } } else { lead };
        // He does not break off an attack for half a step.
        let reach = env.lengths.attack_range * if mind.state == GuardState::Attack { 1.0 } else { 0.8 };
        if let Some(who) = senses.filter(|_| at.distance(lead.at) <= reach) {
            self.memory.set_state(guard, GuardState::Attack);
            let last = self.memory.minds[guard].away.as_mut().map(|it| &mut it.attacked_at);
            if let Some(last) = last.filter(|last| last.is_none_or(|it| now - it >= tuning.attack_time)) {
                *last = Some(now);
                self.memory.tell(guard, EventKind::Attacked(who));
            }
            self.face(env, guard, lead.at, time);
            let is_close = at.distance(lead.at) <= 0.7 * reach;
            return if is_close {
                self.halt(guard)
            } else {
                self.go(env, guard, lead.at, tuning.chase_pace, reach / 4.0).map(drop)
            };
        }
        let has_arrived = self.go(env, guard, lead.at, tuning.chase_pace, env.lengths.spacing / 2.0)?;
        if senses.is_none() && lead.time < now && (has_arrived || now - lead.time >= tuning.chase_time) {
            hunt.spread_out(now);
            self.memory.set_state(guard, GuardState::Hunt);
            return Ok(());
        }
        self.memory.set_state(guard, GuardState::Chase);
        // Where he lost sight of him, he looks the way that he ran.
        let onward = lead.at + lead.heading * if senses.is_some() { 0.0 } else { env.lengths.sight / 3.0 };
        let target = if env.is_in_view(at, lead.at) { Some(onward) } else { self.ahead(env, guard) };
        self.face(env, guard, target.unwrap_or(onward), time);
        Ok(())
    }

    fn do_task(
        &mut self,
        env: &Environment,
        hunt: &mut Hunt,
        index: usize,
        time: f64,
    ) -> Result<(), AgentError> {
        let (lead, member, now) = (hunt.lead, &mut hunt.members[index], self.memory.now);
        let (guard, at, spacing) = (member.guard, self.memory.minds[member.guard].at, env.lengths.spacing);
        let Some(task) = &mut member.task else {
            member.gaze.into_iter().for_each(|it| self.face(env, guard, it, time));
            return self.halt(guard);
        };
        self.take_duty(guard, Some(task.duty));
        let is_urgent = lead.urgency > Urgency::Odd && hunt.checked_at.is_none();
        let pace = if is_urgent { env.tuning.chase_pace } else { env.tuning.hunt_pace };
        let is_by = |place: Vec2, gap| at.distance(place) <= gap && env.is_walkable(Segment::new(at, place));
        while task.stops.pop_if(|it| is_by(*it, 2.0 * spacing)).is_some() {}
        if task.arrived_at.is_none() {
            let has_stopped = self.go(env, guard, *task.stops.last().unwrap_or(&task.stand), pace, 0.0)?;
            // He does not tread on what he has come to see.
            if has_stopped && task.stops.pop().is_none()
                || task.duty == Duty::Check && is_by(task.stand, spacing)
            {
                task.arrived_at = Some(now);
                self.halt(guard)?;
            }
        }
        let (ahead, is_checking) =
            (self.ahead(env, guard), hunt.checked_at.is_none() && !task.is_for_guesses);
        // He looks aside as he walks, but never back.
        let is_beside = |it: &Vec2| {
            ahead.is_none_or(|ahead| {
                (ahead - at).normalize_or_zero().dot((*it - at).normalize_or_zero()) > -0.35
            })
        };
        let gaze = member.gaze.filter(is_beside).filter(|_| !is_checking || task.duty == Duty::Check);
        match gaze.or(ahead).or(task.look_at) {
            Some(target) => self.face(env, guard, target, time),
            None if task.arrived_at.is_some() => {
                let mind = &self.memory.minds[guard];
                let side =
                    if (guard.index() as u32 ^ env.tuning.seed).is_multiple_of(2) { 3.0 } else { -3.0 };
                _ = self.turn(env, guard, mind.heading + side, time);
            }
            None => _ = self.turn(env, guard, bearing(task.stand - at), time),
        }
        Ok(())
    }

    fn take_duty(&mut self, guard: SensorId, duty: Option<Duty>) {
        let Some(away) = &mut self.memory.minds[guard].away else { return };
        if let Some(duty) = Some(duty).filter(|&it| std::mem::replace(&mut away.duty, it) != it).flatten() {
            self.memory.tell(guard, EventKind::Began(duty));
        }
    }

    /// To the very pose in which he left his routine, which then goes on from there.
    fn go_back(&mut self, env: &Environment, guard: SensorId, time: f64) -> Result<(), AgentError> {
        let (world, mind) = (env.world(), &self.memory.minds[guard]);
        let Some((entry, left_at)) = mind.away.as_ref().map(|it| (it.entry, it.left_at)) else {
            return Ok(());
        };
        if mind.walker().is_some() {
            let has_stopped = self.go(env, guard, entry, 1.0, 0.0)?;
            self.ahead(env, guard).into_iter().for_each(|it| self.face(env, guard, it, time));
            return match (has_stopped, env.is_line_blocked(self.memory.minds[guard].at, entry)) {
                (true, false) => self.step_off(guard),
                // Others stopped him round a corner from it, so he sets off again.
                (true, true) if !self.is_barred(guard) => self.halt(guard),
                _ => Ok(()),
            };
        }
        let (post, heading) = self.routines.pose(world, guard, left_at).unwrap_or((mind.at, mind.heading));
        let (stride, mind) = (world.sensor(guard).traits.speed * time, &mut self.memory.minds[guard]);
        let Some(away) = &mut mind.away else { return Ok(()) };
        away.is_past_entry |= mind.at == entry || !env.is_line_blocked(mind.at, post);
        let rest = Segment::new(mind.at, if away.is_past_entry { post } else { entry });
        mind.at = if rest.length() <= stride { rest.to } else { rest.along(stride) };
        let is_there = mind.at == post;
        if self.turn(env, guard, heading, time) && is_there {
            let mind = &mut self.memory.minds[guard];
            (mind.lag, mind.away) = (self.memory.now - left_at, None);
            self.memory.set_state(guard, self.routines.calm_state(world, guard, left_at));
        }
        Ok(())
    }
}
