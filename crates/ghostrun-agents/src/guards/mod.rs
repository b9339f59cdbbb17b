//! The guards of a running level: what they perceive, how they react, and how they move.
//!
//! Each guard is a finite-state machine whose states are [`GuardState`]. While he is undisturbed he follows the very
//! timeline that the solver analyses (`routine`). What he senses (`sight`) or hears (`hearing`) becomes a *lead*: a
//! place and a time that are worth a look. A lead takes him off his routine and into a hunt (`alarm`). He then does
//! what his state and his task in the hunt require (`behaviour`), as one walker of a crowd (`movement`).

mod agent;
mod alarm;
mod behaviour;
mod blackboard;
mod bodies;
mod hearing;
mod movement;
mod routine;
mod sight;

use ghostrun_world::geometry::BoxTree;
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::Leg;

pub use blackboard::Blackboard;
pub use routine::Routines;
pub use sight::IntruderMotion;

use crate::crowd::Crowd;
use crate::environment::Environment;
use crate::hunt::HuntContext;
use crate::roadmap::Flood;
use crate::{AgentError, EventKind, GuardId, GuardState, GuardStatus, Intruder, NavMesh};
use agent::GuardAgent;

/// All the guards and lasers. A save holds the blackboard and the crowd, and the other fields are rebuilt.
pub struct Guards {
    pub blackboard: Blackboard,
    pub routines: Routines,
    /// The walkers of this crowd are the guards who are off their routines.
    pub crowd: Crowd,
    /// The navigation mesh that sound travels through.
    sound_mesh: NavMesh,
    /// Memory that the hunts' searches reuse: one flood from a lead, and one from a guard.
    floods: [Flood; 2],
    /// Each guard, indexed by the bounds of his patrol.
    by_patrol_bounds: BoxTree<SensorId>,
    /// Room for one lap of a guard whose facing drifts, so that a frame allocates nothing.
    scratch_legs: Vec<Leg>,
}

impl Guards {
    /// Every guard at the start of his routine. Disturbed guards walk on `mesh`.
    pub fn new(env: &Environment, mesh: NavMesh) -> Result<Self, AgentError> {
        let world = env.world();
        let mut routines = Routines::new(world);
        let agents = world.sensors().ids().map(|guard| {
            let state = routines.routine_state(world, guard, 0.0);
            GuardAgent::new(state, routines.pose(world, guard, 0.0).unwrap_or_default())
        });
        let blackboard = Blackboard { agents: agents.collect(), ..Blackboard::default() };
        let mut sound_mesh = NavMesh::for_sound(&env.level);
        let mut crowd = Crowd::new(mesh)?;
        // Build both meshes here, so that the frame of the first noise is not slow.
        sound_mesh.version();
        crowd.sync_with_mesh()?;
        Ok(Self {
            blackboard,
            by_patrol_bounds: routines.index_by_patrol_bounds(world),
            routines,
            crowd,
            sound_mesh,
            floods: Default::default(),
            scratch_legs: Routines::scratch_legs(world),
        })
    }

    /// Lets a short `time` pass: the guards move, sense, decide and act. `intruders` are the player and the companion.
    /// Half of `work` is for hearing and hunting, and what that leaves is for finding paths.
    ///
    /// Returns whether a lure has changed any routine.
    pub fn tick(
        &mut self,
        env: &Environment,
        time: f64,
        intruders: [Option<IntruderMotion>; 2],
        work: u64,
    ) -> Result<bool, AgentError> {
        self.blackboard.now += time;
        let has_routine_changed = self.apply_due_lures(env)?;
        self.follow_routines(env);
        self.move_walkers(env, time);
        self.look(env, time, intruders)?;
        // A job cannot be cut in half, so it may overrun the budget. Later ticks pay that debt off.
        let budget = work.div_ceil(2);
        let spent = self.hear_and_plan_hunts(env, budget.saturating_sub(self.blackboard.work_debt))?;
        let owed = self.blackboard.work_debt.saturating_add(spent);
        self.blackboard.work_debt = owed.saturating_sub(budget);
        self.act(env, time)?;
        self.crowd.plan(&mut (work - owed.min(work / 2)))?;
        Ok(has_routine_changed)
    }

    /// Delivers sounds, and then lets each hunt give out tasks, until `budget` is spent. Returns the work done.
    fn hear_and_plan_hunts(&mut self, env: &Environment, budget: u64) -> Result<u64, AgentError> {
        let spent = self.deliver_sounds(env, budget)?;
        let Blackboard { hunts, agents, rng_count, now, first_hunt, .. } = &mut self.blackboard;
        let [from_lead, from_guard] = &mut self.floods;
        let visibility = env.visibility_of_a_hiding_player();
        let mut context =
            HuntContext { env, visibility, from_lead, from_guard, rng_count, now: *now, budget };
        context.visibility.work = spent;
        // Round robin: start after the last hunt that had any work to spend.
        let first = *first_hunt % hunts.len().max(1);
        for index in (first..hunts.len()).chain(0..first) {
            for member in &mut hunts[index].members {
                let agent = &agents[member.guard];
                member.at = agent.at;
                member.heading = agent.heading;
                member.is_busy = agent.state == GuardState::Suspicious || agent.state.is_pursuing();
            }
            if context.has_work_left() {
                *first_hunt = index + 1;
            }
            hunts[index].update(&mut context);
        }
        Ok(context.visibility.work)
    }

    pub fn status(&self, env: &Environment, guard: SensorId) -> GuardStatus {
        let agent = &self.blackboard.agents[guard];
        GuardStatus {
            id: GuardId(guard),
            at: agent.at.into(),
            facing: agent.heading.to_degrees().rem_euclid(360.0),
            state: agent.state,
            duty: agent.off_routine.as_ref().and_then(|off_routine| off_routine.duty),
            meter: agent.meter.level_at(env.meter(guard), self.blackboard.now),
            senses: agent.sensed_intruder(),
        }
    }

    /// Starts a *standing fight*, which is the level's rule for combat: `guard` notices the player, and stops where he
    /// is to fight him. A guard who is off his routine goes on as he was.
    pub fn begin_standing_fight(&mut self, guard: SensorId) {
        if self.blackboard.agents[guard].state.is_on_routine() {
            self.blackboard.emit(guard, EventKind::Noticed(Intruder::Player));
            self.blackboard.set_state(guard, GuardState::Attack);
        }
    }

    /// Returns each guard who is in a standing fight to his routine, from which he can give chase.
    pub fn break_off_standing_fights(&mut self, env: &Environment) {
        let now = self.blackboard.now;
        for guard in self.blackboard.agents.ids() {
            let agent = &mut self.blackboard.agents[guard];
            if agent.is_in_a_standing_fight() {
                agent.lag += now - agent.state_since;
                let state = self.routines.routine_state(env.world(), guard, agent.routine_time(now));
                self.blackboard.set_state(guard, state);
            }
        }
    }
}
