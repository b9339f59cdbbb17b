//! What the level's rules let a player do among running guards.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::{Refusal, ResolvedAction, WorldState};
use ghostrun_world::text::quoted;
use ghostrun_world::visibility::VisibilityQuery;

use super::actor::perform;
use super::{GuardId, Simulation};
use crate::AgentError;

/// What a player has and has done.
pub struct Hands {
    /// Has his facts, his stocks and the body that he carries. Where the guards are is the simulation's to say.
    pub world_state: WorldState,
}

impl Default for Hands {
    fn default() -> Self {
        Self { world_state: WorldState::new(0.0) }
    }
}

impl Hands {
    /// Whether he has done all that the level demands.
    pub fn may_leave(&self, world: &World) -> bool {
        self.world_state.player.carrying.is_none() && self.world_state.first_unmet(world).is_none()
    }

    /// What he must still bring about, in words.
    pub fn errand(&self, world: &World) -> Option<String> {
        let action = match self.world_state.first_unmet(world)? {
            Fact::Used(item) => ResolvedAction::Use(item),
            Fact::Down(guard) | Fact::Lured(guard) => ResolvedAction::Takedown(guard),
        };
        Some(Self::prompt(world, action, Vec2::ZERO))
    }

    /// A deed that is done `at` this place, in words.
    pub fn prompt(world: &World, action: ResolvedAction, at: Vec2) -> String {
        match (action, action.victim()) {
            (_, Some(guard)) => format!("take down {}", world.sensors().describe(guard)),
            (ResolvedAction::Use(device), _) => {
                format!("{} {}", world.device(device).verb, quoted(&world.device(device).name))
            }
            _ => {
                if world.terrain().is_in_hiding_spot(at) { "hide the body" } else { "leave the body" }.into()
            }
        }
    }

    /// What he can do `at` this place, beginning with a take-down of the nearest guard.
    pub fn deeds_at(&self, simulation: &Simulation, at: Vec2) -> impl Iterator<Item = ResolvedAction> {
        let world = simulation.stage.world();
        let mut guards = Vec::from_iter(simulation.guards());
        guards.sort_by_key(|it| at.distance(it.at.into()).to_bits());
        let strikes = guards.into_iter().map(|it| ResolvedAction::Takedown(it.id.0));
        let actions =
            strikes.chain(world.devices().ids().map(ResolvedAction::Use)).chain([ResolvedAction::Drop]);
        actions.filter(move |&it| self.permits(simulation, it, at).is_ok())
    }

    /// Whether he can do `action` there now. A take-down is by surprise, so not of a guard who has noticed him.
    pub fn permits(&self, simulation: &Simulation, action: ResolvedAction, at: Vec2) -> Result<(), Refusal> {
        let (world, now, world_state) = (simulation.stage.world(), simulation.time(), &self.world_state);
        world_state.player.is_free(world, now)?;
        let Some(guard) = action.victim() else { return world_state.permits(world, action, at, now) };
        let victim = simulation.guard(GuardId(guard)).map_err(|_| Refusal::AlreadyDone)?;
        if victim.has_noticed_the_player() {
            return Err(Refusal::NoticedBy(guard));
        }
        let places = [at, victim.at.into()];
        match action {
            ResolvedAction::Shoot { weapon, .. } => world_state.permits_a_shot(world, guard, weapon, places),
            _ => world_state.permits_a_strike(world, guard, places, || Ok([victim.facing.to_radians(); 2])),
        }
    }

    /// Does `action` at once, whether or not it is permitted.
    pub fn perform(
        &mut self,
        simulation: &mut Simulation,
        action: ResolvedAction,
        at: Vec2,
    ) -> Result<(), AgentError> {
        let (level, mut carries) =
            (simulation.stage.level.clone(), self.world_state.player.carrying.map(GuardId));
        perform(simulation, action, at, &mut carries)?;
        self.note(World::of(&level), action, at, simulation.time());
        Ok(())
    }

    /// Guards open doors too.
    pub fn note_open_doors(&mut self, simulation: &Simulation) {
        let world = simulation.stage.world();

        for door in simulation.stage.open_doors() {
            if !self.world_state.is_used(door) {
                self.note(world, ResolvedAction::Use(door), world.start(), simulation.time());
            }
        }
    }

    pub(super) fn note(&mut self, world: &World, action: ResolvedAction, at: Vec2, time: f64) {
        // It fails only in foreseeing the guards' routines, which are not used here.
        let _ = self.world_state.apply(&mut VisibilityQuery::exact(world), action, at, time);
    }
}
