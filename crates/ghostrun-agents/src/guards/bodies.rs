//! Taking guards down, and where their bodies lie.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{HidingSpotId, SensorId};
use serde::{Deserialize, Serialize};

use super::Guards;
use crate::environment::Environment;
use crate::{AgentError, GuardState};

/// The body of a guard who is down.
#[derive(Serialize, Deserialize)]
pub struct Body {
    pub guard: SensorId,
    pub at: Vec2,
    /// Whether another guard has found the body. It raises the alarm only once.
    pub is_found: bool,
    /// The hiding spot in which the body takes up room. No guard finds it there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_in: Option<HidingSpotId>,
}

impl Guards {
    /// Takes `guard` down where he stands. He leaves a body if the level has bodies and he is not a camera or a laser.
    pub fn take_down(&mut self, env: &Environment, guard: SensorId) -> Result<(), AgentError> {
        if self.blackboard.agents[guard].state == GuardState::Down {
            return Ok(());
        }
        self.blackboard.hunts.iter_mut().for_each(|hunt| hunt.leave(guard));
        self.leave_crowd(guard)?;
        self.blackboard.set_state(guard, GuardState::Down);
        let agent = &mut self.blackboard.agents[guard];
        agent.off_routine = None;
        agent.is_sensing = [false; 2];
        agent.meter = Default::default();
        let leaves_a_body =
            env.world().rules().leaves_bodies() && !env.world().sensor(guard).traits.is_invulnerable;
        let lies_at = leaves_a_body.then_some(agent.at);
        self.move_body(env, guard, lies_at);
        Ok(())
    }

    /// Lays the body of `guard` at `to`, hidden if a hiding spot there has room. `None` takes it out of the level.
    pub fn move_body(&mut self, env: &Environment, guard: SensorId, to: Option<Vec2>) {
        let bodies = &mut self.blackboard.bodies;
        bodies.retain(|body| body.guard != guard);
        let Some(at) = to else { return };
        self.blackboard.agents[guard].at = at;
        let bodies_in = |spot| bodies.iter().filter(|body| body.hidden_in == Some(spot)).count();
        let hidden_in = env.world().terrain().spot_with_room(at, bodies_in);
        bodies.push(Body { guard, at, is_found: false, hidden_in });
    }
}
