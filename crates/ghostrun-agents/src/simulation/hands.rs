//! What the level's rules let a player do among running guards.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::level::World;
use ghostrun_world::sight::Lookout;
use ghostrun_world::situation::{Deed, Refusal, Situation};
use ghostrun_world::text::quoted;

use super::actor::perform;
use super::{GuardId, Simulation};
use crate::AgentError;

/// What a player has and has done.
pub struct Hands {
    /// Has his facts, his stocks and the body that he carries. Where the guards are is the simulation's to say.
    pub situation: Situation,
}

impl Default for Hands {
    fn default() -> Self {
        Self { situation: Situation::new(0.0) }
    }
}

impl Hands {
    /// Whether he has done all that the level demands.
    pub fn may_leave(&self, world: &World) -> bool {
        self.situation.carrying.is_none() && self.situation.first_unmet(world).is_none()
    }

    /// What he must still bring about, in words.
    pub fn errand(&self, world: &World) -> Option<String> {
        let fact = self.situation.first_unmet(world)?;
        let device = world.devices.iter().position(|it| it.fact == fact);
        Some(Self::prompt(world, device.map_or(Deed::Takedown(fact), Deed::Use), Vec2::ZERO))
    }

    /// A deed that is done `at` this place, in words.
    pub fn prompt(world: &World, deed: Deed, at: Vec2) -> String {
        match (deed, deed.victim()) {
            (_, Some(guard)) => format!("take down {}", world.guard_name(guard)),
            (Deed::Use(device), _) => {
                format!("{} {}", world.devices[device].verb, quoted(&world.devices[device].id))
            }
            _ => if world.hides_a_body(at) { "hide the body" } else { "leave the body" }.into(),
        }
    }

    /// What he can do `at` this place, beginning with a take-down of the nearest guard.
    pub fn deeds_at(&self, simulation: &Simulation, at: Vec2) -> impl Iterator<Item = Deed> {
        let world = simulation.stage.world();
        let mut guards = Vec::from_iter(simulation.guards());
        guards.sort_by_key(|it| at.distance(it.at.into()).to_bits());
        let strikes = guards.into_iter().map(|it| Deed::Takedown(it.id.0));
        let deeds = strikes.chain((0..world.devices.len()).map(Deed::Use)).chain([Deed::Drop]);
        deeds.filter(move |&it| self.permits(simulation, it, at).is_ok())
    }

    /// Whether he can do `deed` there now. A take-down is by surprise, so not of a guard who has noticed him.
    pub fn permits(&self, simulation: &Simulation, deed: Deed, at: Vec2) -> Result<(), Refusal> {
        let (world, now, situation) = (simulation.stage.world(), simulation.time(), &self.situation);
        situation.is_free(world, now)?;
        let Some(guard) = deed.victim() else { return situation.permits(world, deed, at, now) };
        let victim = simulation.guard(GuardId(guard)).map_err(|_| Refusal::AlreadyDone)?;
        if victim.has_noticed_the_player() {
            return Err(Refusal::NoticedBy(guard));
        }
        let places = [at, victim.at.into()];
        match deed {
            Deed::Shoot { weapon, .. } => situation.permits_a_shot(world, guard, weapon, places),
            _ => situation.permits_a_strike(world, guard, places, || Ok([victim.facing.to_radians(); 2])),
        }
    }

    /// Does `deed` at once, whether or not it is permitted.
    pub fn perform(&mut self, simulation: &mut Simulation, deed: Deed, at: Vec2) -> Result<(), AgentError> {
        let (level, mut carries) = (simulation.stage.level.clone(), self.situation.carrying.map(GuardId));
        perform(simulation, deed, at, &mut carries)?;
        self.note(level.world(), deed, at, simulation.time());
        Ok(())
    }

    /// Guards open doors too.
    pub fn note_open_doors(&mut self, simulation: &Simulation) {
        let world = simulation.stage.world();
        // The doors are the first of the devices.
        for door in simulation.stage.open_doors() {
            if !self.situation.facts.contains(world.devices[door].fact) {
                self.note(world, Deed::Use(door), world.start(), simulation.time());
            }
        }
    }

    pub(super) fn note(&mut self, world: &World, deed: Deed, at: Vec2, time: f64) {
        // It fails only in foreseeing the guards' routines, which are not used here.
        let _ = self.situation.apply(&mut Lookout::exact(world), deed, at, time);
    }
}
