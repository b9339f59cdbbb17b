//! What an interactive player has done, and what the level's rules let him do among running guards.

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::{Busy, Refusal, ResolvedAction, WorldState};
use ghostrun_world::visibility::VisibilityQuery;

use crate::wording::prompt;
use crate::{AgentError, GuardId, Simulation};

/// The player as he is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerStatus {
    /// The player's position.
    pub at: Point,
    /// The guard whose body the player carries.
    pub carried_body: Option<GuardId>,
    /// Whether a take-down or a passage is still in progress. The player cannot move or act until it ends.
    pub is_busy: bool,
    /// Whether the player is in one of the level's standing fights.
    pub is_fighting: bool,
    /// The player's health, if the level has combat.
    pub health: Option<f64>,
    /// The next thing that the player must do before he may leave, such as `take down guard "ann"`.
    pub objective: Option<String>,
}

/// What one player has and has done.
pub(super) struct Progress {
    /// The facts, the supplies and the carried body. Its guards' routines are not used, because guards may leave them:
    /// the simulation says where the guards are.
    pub state: WorldState,
}

impl Progress {
    pub fn new() -> Self {
        Self { state: WorldState::new(0.0) }
    }

    /// The status of a player who is at `at`.
    pub fn status(&self, simulation: &Simulation, at: Vec2) -> PlayerStatus {
        let world = simulation.world();
        let player = &self.state.player;
        let objective = self.state.first_unmet(world).map(|fact| match fact {
            Fact::Used(item) => ResolvedAction::Use(item),
            Fact::Down(guard) | Fact::Lured(guard) => ResolvedAction::Takedown(guard),
        });
        PlayerStatus {
            at: at.into(),
            carried_body: player.carrying.map(GuardId),
            is_busy: self.action_in_progress(simulation).is_some(),
            is_fighting: player.fight.is_some(),
            health: world.rules().combat.as_ref().map(|combat| combat.health - player.history().wounds),
            objective: objective.map(|action| prompt(world, action, at)),
        }
    }

    /// The guard whose body the player carries.
    pub fn carrying(&self) -> Option<SensorId> {
        self.state.player.carrying
    }

    /// The take-down or the passage that the player has not finished yet.
    pub fn action_in_progress(&self, simulation: &Simulation) -> Option<Busy> {
        let player = &self.state.player;
        player.busy.filter(|_| player.is_free(simulation.world(), simulation.time()).is_err())
    }

    /// Whether the player has done all that the level demands, and carries no body.
    pub fn may_leave(&self, world: &World) -> bool {
        self.carrying().is_none() && self.state.first_unmet(world).is_none()
    }

    /// What the player can do by hand at `at`: take-downs with the nearest guard first, then devices, then a drop.
    pub fn actions_at(&self, simulation: &Simulation, at: Vec2) -> impl Iterator<Item = ResolvedAction> {
        let mut guards = Vec::from_iter(simulation.guards());
        guards.sort_by_key(|guard| at.distance(guard.at.into()).to_bits());
        let takedowns = guards.into_iter().map(|guard| ResolvedAction::Takedown(guard.id.0));
        let uses = simulation.world().devices().ids().map(ResolvedAction::Use);
        let actions = takedowns.chain(uses).chain([ResolvedAction::Drop]);
        actions.filter(move |&action| self.permits(simulation, action, at).is_ok())
    }

    /// Whether the player can do `action` at `at` now. A take-down needs surprise, so it is refused if the victim has
    /// noticed the player.
    pub fn permits(&self, simulation: &Simulation, action: ResolvedAction, at: Vec2) -> Result<(), Refusal> {
        let (world, now) = (simulation.world(), simulation.time());
        self.state.player.is_free(world, now)?;
        let Some(guard) = action.victim() else { return self.state.permits(world, action, at, now) };
        let victim = simulation.guard(GuardId(guard)).map_err(|_| Refusal::AlreadyDone)?;
        if victim.has_noticed_the_player() {
            return Err(Refusal::NoticedBy(guard));
        }
        let places = [at, victim.at.into()];
        match action {
            ResolvedAction::Shoot { weapon, .. } => self.state.permits_shot(world, guard, weapon, places),
            _ => self.state.permits_strike(world, guard, places, || Ok([victim.facing.to_radians(); 2])),
        }
    }

    /// Records the doors that guards or the game have opened.
    pub fn record_open_doors(&mut self, simulation: &Simulation) {
        let world = simulation.world();
        for door in simulation.open_door_ids() {
            if !self.state.is_used(door) {
                self.record(world, ResolvedAction::Use(door), world.start(), simulation.time());
            }
        }
    }

    /// Records that the player did `action`. It does not tell the simulation.
    pub fn record(&mut self, world: &World, action: ResolvedAction, at: Vec2, time: f64) {
        // This can fail only while it predicts the guards' routines, which are not used here.
        let _ = self.state.apply(&mut VisibilityQuery::exact(world), action, at, time);
    }
}

/// Does to the simulation what `action` does to the guards and doors, whether or not the action is permitted. The
/// player is at `at`, and `carried` is the body that he holds, which a take-down or a drop changes.
pub(super) fn apply_to_simulation(
    simulation: &mut Simulation,
    action: ResolvedAction,
    at: Vec2,
    carried: &mut Option<SensorId>,
) -> Result<(), AgentError> {
    match action {
        ResolvedAction::Takedown(guard) => {
            *carried = Some(guard);
            simulation.move_body(GuardId(guard), None)
        }
        ResolvedAction::Drop => match carried.take() {
            Some(guard) => simulation.move_body(GuardId(guard), Some(at.into())),
            None => Ok(()),
        },
        ResolvedAction::Shoot { guard, .. } => simulation.take_down(GuardId(guard)),
        ResolvedAction::Use(device) => simulation.use_device(device),
        ResolvedAction::Throw { noisemaker, to } => simulation.use_noisemaker(noisemaker, to),
    }
}
