//! A simulation as text, and back.

use ghostrun_world::Level;
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;
use serde::{Deserialize, Serialize};

use super::{Party, Simulation, Tuning};
use crate::crowd::Members;
use crate::guards::Memory;
use crate::{AgentError, save};

const KIND: &str = "simulation";

/// Generic so that it is written from borrowed parts.
#[derive(Serialize, Deserialize)]
struct Saved<Tuning, Guards, Crowd, Party> {
    /// Of the level's guards and devices, which the rest refers to by index.
    ids: Vec<String>,
    tuning: Tuning,
    open_doors: Vec<DeviceId>,
    guards: Guards,
    crowd: Crowd,
    party: Party,
}

impl Simulation {
    /// All of its state, as JSON text. The level is the game's to load again.
    pub fn save(&self) -> String {
        let saved = Saved {
            ids: ids(&self.stage.level),
            tuning: &self.stage.tuning,
            open_doors: self.stage.open_doors().collect(),
            guards: &self.guards.memory,
            crowd: self.guards.crowd.members(),
            party: &self.party,
        };
        save::write(KIND, &saved)
    }

    /// It goes on exactly as the saved one would have.
    pub fn restore(level: &Level, saved: impl AsRef<[u8]>) -> Result<Self, AgentError> {
        let saved: Saved<Tuning, Memory, Members, Party> = save::read(KIND, saved.as_ref())?;
        if saved.ids != ids(level) {
            return Err(AgentError::BadSave("it is of a level with other guards or objects".into()));
        }
        let (mut it, forged) =
            (Self::new(level, saved.tuning)?, || AgentError::BadSave("its parts do not fit".into()));
        if !saved.guards.is_sound(&it.stage)
            || saved.open_doors.iter().any(|&door| !World::of(level).devices().is_a_door(door))
        {
            return Err(forged());
        }
        saved.open_doors.into_iter().try_for_each(|door| it.swing(door, true))?;
        (it.guards.memory, it.party) = (saved.guards, saved.party);
        it.guards.crowd.take_back(saved.crowd)?;
        it.guards.recall_reactions(&it.stage);
        let is_whole =
            it.party.companion.as_mut().is_none_or(|companion| companion.recall(&it.stage, &it.guards));
        if is_whole { Ok(it) } else { Err(forged()) }
    }
}

fn ids(level: &Level) -> Vec<String> {
    let world = World::of(level);
    let guards = world.sensors().ids().map(|guard| world.sensors().name(guard).to_owned());
    guards.chain(world.devices().iter().map(|it| it.name.clone())).collect()
}
