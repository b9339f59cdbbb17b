//! How a guard reacts to a new lead: he may call for backup, leave his routine and join a hunt.

use ghostrun_world::ids::SensorId;

use super::Guards;
use crate::environment::Environment;
use crate::hunt::{Hunt, Lead, Urgency};
use crate::{AgentError, GuardState};

/// The seconds between the calls for backup of a guard who goes on sensing an intruder.
const CALL_INTERVAL: f64 = 3.0;

impl Guards {
    /// `guard` has perceived `lead` himself.
    pub(super) fn alarm(&mut self, env: &Environment, guard: SensorId, lead: Lead) -> Result<(), AgentError> {
        let agent = &self.blackboard.agents[guard];
        let state = agent.state;
        // A guard who has called once does not call again while he attacks.
        let has_just_called = agent
            .called_at
            .is_some_and(|time| self.blackboard.now - time < CALL_INTERVAL || state == GuardState::Attack);
        if lead.urgency == Urgency::Body || lead.urgency == Urgency::Contact && !has_just_called {
            self.call_for_backup(env, guard, lead);
        }
        if env.is_camera_or_laser(guard) || state.is_pursuing() && lead.urgency < Urgency::Contact {
            return Ok(());
        }
        if !self.join_crowd(env, guard)? {
            return Ok(());
        }
        self.join_hunt(env, guard, lead);
        match state {
            GuardState::Attack => {}
            _ if lead.urgency == Urgency::Contact => self.blackboard.set_state(guard, GuardState::Chase),
            GuardState::Idle | GuardState::Patrol | GuardState::Return => {
                self.blackboard.set_state(guard, GuardState::Suspicious)
            }
            _ => {}
        }
        Ok(())
    }

    /// `guard` has heard another guard call for backup about `lead`.
    pub(super) fn answer_call(
        &mut self,
        env: &Environment,
        guard: SensorId,
        lead: Lead,
    ) -> Result<(), AgentError> {
        if !self.blackboard.agents[guard].state.is_pursuing() && self.join_crowd(env, guard)? {
            self.join_hunt(env, guard, lead);
            self.blackboard.set_state(guard, GuardState::Investigate);
        }
        Ok(())
    }

    /// Puts `guard` in a hunt that follows `lead`. This is the nearest hunt within sight of the lead, or else his own
    /// hunt if that is not far off, or else a new one.
    fn join_hunt(&mut self, env: &Environment, guard: SensorId, lead: Lead) {
        let (hunts, lengths) = (&mut self.blackboard.hunts, env.lengths);
        let own = hunts.iter().position(|hunt| hunt.has_member(guard));
        let distance = |index: usize| hunts[index].lead.at.distance(lead.at);
        let within_sight = (0..hunts.len()).filter(|&index| distance(index) <= lengths.sight);
        let chosen = within_sight
            .min_by_key(|&index| distance(index).to_bits())
            .or(own.filter(|&index| distance(index) <= 2.0 * lengths.hunt_radius))
            .unwrap_or(hunts.len());
        if let Some(own) = own.filter(|&index| index != chosen) {
            hunts[own].leave(guard);
        }
        match hunts.get_mut(chosen) {
            None => hunts.push(Hunt::new(lead)),
            Some(hunt) => {
                // Only another sighting draws a hunt away from an intruder who has just been seen.
                let has_contact = hunt.lead.urgency == Urgency::Contact && hunt.search_began.is_none();
                let is_newer = (lead.time, lead.urgency) > (hunt.lead.time, hunt.lead.urgency);
                if is_newer && (!has_contact || lead.urgency == Urgency::Contact) {
                    hunt.follow(lead, lengths.sight / 2.0);
                }
            }
        }
        hunts[chosen].join(guard, self.blackboard.agents[guard].at);
    }
}
