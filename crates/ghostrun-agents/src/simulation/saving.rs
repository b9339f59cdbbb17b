//! Saving a simulation as text, and restoring it.

use ghostrun_world::Level;
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;
use serde::{Deserialize, Serialize};

use super::{Party, Simulation};
use crate::crowd::Members;
use crate::guards::Blackboard;
use crate::{AgentError, Tuning, save};

const KIND: &str = "simulation";

/// The contents of a save. It is generic so that it can be written from borrowed parts and read into owned ones.
#[derive(Serialize, Deserialize)]
struct Saved<Tuning, Guards, Crowd, Party> {
    /// The ids of the level's guards and devices. The other fields refer to them by index, so they must not change.
    ids: Vec<String>,
    tuning: Tuning,
    open_doors: Vec<DeviceId>,
    guards: Guards,
    crowd: Crowd,
    party: Party,
}

impl Simulation {
    /// The simulation's whole state, as JSON text. It does not hold the level, which the game loads again.
    pub fn save(&self) -> String {
        let saved = Saved {
            ids: ids(&self.env.level),
            tuning: &self.env.tuning,
            open_doors: self.env.open_doors().collect(),
            guards: &self.guards.blackboard,
            crowd: self.guards.crowd.members(),
            party: &self.party,
        };
        save::write(KIND, &saved)
    }

    /// Restores a save of `level`. The result goes on exactly as the saved simulation would have.
    ///
    /// # Errors
    ///
    /// [`AgentError::BadSave`] if the save is damaged, is from a newer ghostrun, or is of a level with other guards or
    /// objects.
    pub fn restore(level: &Level, saved: impl AsRef<[u8]>) -> Result<Self, AgentError> {
        let saved: Saved<Tuning, Blackboard, Members, Party> = save::read(KIND, saved.as_ref())?;
        if saved.ids != ids(level) {
            return Err(AgentError::BadSave("it is of a level with other guards or objects".into()));
        }
        let mut restored = Self::new(level, saved.tuning)?;
        let inconsistent = || AgentError::BadSave("its parts do not fit".into());
        if !saved.guards.is_consistent(World::of(level))
            || saved.open_doors.iter().any(|&door| !World::of(level).devices().is_a_door(door))
        {
            return Err(inconsistent());
        }
        saved.open_doors.into_iter().try_for_each(|door| restored.move_door(door, true))?;
        restored.guards.blackboard = saved.guards;
        restored.party = saved.party;
        // Rebuild what a save leaves out: the walkers' paths, the lured routines and the companion's search.
        restored.guards.crowd.restore_members(saved.crowd)?;
        restored.guards.reapply_reactions(&restored.env);
        if let Some(companion) = &mut restored.party.companion
            && !companion.resume_plan(&restored.env, &restored.guards)
        {
            return Err(inconsistent());
        }
        Ok(restored)
    }
}

/// The ids of the guards and lasers, and then of the devices.
fn ids(level: &Level) -> Vec<String> {
    let world = World::of(level);
    let guards = world.sensors().ids().map(|guard| world.sensors().name(guard).to_owned());
    guards.chain(world.devices().iter().map(|device| device.name.clone())).collect()
}
