//! What a lead does to the guard who has it.

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Hunt, Lead, Urgency};
use crate::{AgentError, GuardState};
use ghostrun_world::ids::SensorId;

/// Seconds between the calls of one who goes on sensing someone.
const BETWEEN_CALLS: f64 = 3.0;

impl Guards {
    /// He perceived it himself.
    pub(super) fn alarm(&mut self, env: &Environment, guard: SensorId, lead: Lead) -> Result<(), AgentError> {
        let mind = &self.memory.minds[guard];
        let (state, is_out_of_breath) = (
            mind.state,
            mind.called_at
                .is_some_and(|it| self.memory.now - it < BETWEEN_CALLS || mind.state == GuardState::Attack),
        );
        if lead.urgency == Urgency::Grave || lead.urgency == Urgency::Hot && !is_out_of_breath {
            self.call_for_backup(env, guard, lead);
        }
        let is_after_someone = matches!(state, GuardState::Chase | GuardState::Attack);
        if env.is_camera_or_laser(guard) || is_after_someone && lead.urgency < Urgency::Hot {
            return Ok(());
        }
        if !self.step_on(env, guard)? {
            return Ok(());
        }
        self.take_up(env, guard, lead);
        match state {
            GuardState::Attack => {}
            _ if lead.urgency == Urgency::Hot => self.memory.set_state(guard, GuardState::Chase),
            GuardState::Idle | GuardState::Patrol | GuardState::Return => {
                self.memory.set_state(guard, GuardState::Suspicious)
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn answer_a_call(
        &mut self,
        env: &Environment,
        guard: SensorId,
        lead: Lead,
    ) -> Result<(), AgentError> {
        if !matches!(self.memory.minds[guard].state, GuardState::Chase | GuardState::Attack)
            && self.step_on(env, guard)?
        {
            self.take_up(env, guard, lead);
            self.memory.set_state(guard, GuardState::Investigate);
        }
        Ok(())
    }

    /// He joins the hunt that is nearest to `lead`, if one is near, and the hunt follows that.
    fn take_up(&mut self, env: &Environment, guard: SensorId, lead: Lead) {
        let (hunts, lengths) = (&mut self.memory.hunts, env.lengths);
        let own = hunts.iter().position(|it| it.member(guard).is_some());
        let gap = |index: usize| hunts[index].lead.at.distance(lead.at);
        let nearest =
            (0..hunts.len()).filter(|&it| gap(it) <= lengths.sight).min_by_key(|&it| gap(it).to_bits());
        let index = nearest.or(own.filter(|&it| gap(it) <= 2.0 * lengths.hunt_radius)).unwrap_or(hunts.len());
        own.filter(|&it| it != index).into_iter().for_each(|it| hunts[it].leave(guard));
        match hunts.get_mut(index) {
            None => hunts.push(Hunt::new(lead)),
            Some(hunt) => {
                // Nothing draws them off someone who has just been seen.
                let is_hot = hunt.lead.urgency == Urgency::Hot && hunt.checked_at.is_none();
                let is_news = (lead.time, lead.urgency) > (hunt.lead.time, hunt.lead.urgency);
                if is_news && (!is_hot || lead.urgency == Urgency::Hot) {
                    hunt.follow(lead, lengths.sight / 2.0);
                }
            }
        }
        hunts[index].join(guard, self.memory.minds[guard].at);
    }
}
