//! Doors, switches, distractions, triggers and noisemakers in a running level.

use ghostrun_world::Point;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{DeviceId, Id, NoisemakerId};
use ghostrun_world::model::{Fact, Lure, Site, World};
use ghostrun_world::visibility::Track;

use super::Simulation;
use crate::error::place;
use crate::{AgentError, EventKind};

impl Simulation {
    /// Opens or shuts a door. A guard who is off his routine opens a door by himself if it needs no key and no switch.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchDoor`] if no door has this `id`.
    pub fn set_door(&mut self, id: &str, is_open: bool) -> Result<(), AgentError> {
        self.move_door(self.find_door(id)?, is_open)
    }

    /// Whether a door is open.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchDoor`] if no door has this `id`.
    pub fn is_door_open(&self, id: &str) -> Result<bool, AgentError> {
        self.find_door(id).map(|door| self.env.is_open(door))
    }

    /// The ids of the doors that are open, in the level's order.
    pub fn open_doors(&self) -> impl Iterator<Item = &str> {
        self.env.open_doors().map(|door| self.world().device(door).name.as_str())
    }

    /// Does what the door, switch, distraction or trigger with this id does in the level.
    ///
    /// The game decides whether the player is near enough and has the key. An item or a passage changes nothing.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchId`] if no such object has this `id`.
    pub fn set_off(&mut self, id: &str) -> Result<(), AgentError> {
        let device = self.world().devices().position(|device| device.name == id);
        self.use_device(device.ok_or_else(|| AgentError::NoSuchId(id.into()))?)
    }

    /// The player's noisemaker with this id lands at `to`. Guards react by the level's rule, as they do in a plan.
    ///
    /// The game decides whether the player has one left and can throw it there.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchId`] if the player has no such noisemaker, and [`AgentError::OutOfRange`] if a coordinate
    /// is not finite or is too large.
    pub fn throw(&mut self, noisemaker: &str, to: Point) -> Result<(), AgentError> {
        let id = self.world().player().noisemakers.position(|kind| kind.id == noisemaker);
        let id = id.ok_or_else(|| AgentError::NoSuchId(noisemaker.into()))?;
        self.use_noisemaker(id, place("the noise's position", to)?)
    }

    pub(crate) fn use_noisemaker(&mut self, noisemaker: NoisemakerId, to: Vec2) -> Result<(), AgentError> {
        self.guards.schedule_lure(Lure::of_throw(self.env.world(), noisemaker, to, self.time()));
        self.apply_due_lures()
    }

    pub(crate) fn use_device(&mut self, id: DeviceId) -> Result<(), AgentError> {
        let level = self.env.level.clone();
        let world = World::of(&level);
        let device = world.device(id);
        for &fact in device.grants.iter().chain([&device.fact()]) {
            match fact {
                // A guard or a laser that is switched off leaves no body.
                Fact::Down(guard) => {
                    self.guards.take_down(&self.env, guard)?;
                    self.guards.move_body(&self.env, guard, None);
                }
                Fact::Used(door) if world.devices().is_a_door(door) => self.move_door(door, true)?,
                Fact::Used(_) | Fact::Lured(_) => {}
            }
        }
        self.schedule_lures_of(id, self.time());
        self.apply_due_lures()
    }

    /// Schedules the lures that `device` makes when it is set off at `time`. A trigger goes off only once.
    fn schedule_lures_of(&mut self, device: DeviceId, time: f64) {
        let world = self.env.world();
        if let Site::Area = world.device(device).site {
            if self.party.fired_triggers.contains(&device) {
                return;
            }
            self.party.fired_triggers.push(device);
        }
        Lure::of_device(world, device, time).for_each(|lure| self.guards.schedule_lure(lure));
    }

    fn apply_due_lures(&mut self) -> Result<(), AgentError> {
        let has_routine_changed = self.guards.apply_due_lures(&self.env)?;
        if has_routine_changed {
            self.invalidate_companion_plan();
        }
        Ok(())
    }

    /// Sets off each trigger on the player's `track`, at the moment at which he enters it.
    pub(super) fn fire_triggers(&mut self, track: Track) {
        let entered = self.env.world().triggers_on(track.path);
        let mut entered =
            Vec::from_iter(entered.filter(|(trigger, _)| !self.party.fired_triggers.contains(trigger)));
        entered.sort_by_key(|&(trigger, _)| trigger);
        for (trigger, fraction) in entered {
            self.schedule_lures_of(trigger, track.time.at(fraction));
        }
    }

    /// Opens each unlocked door that a guard has walked up to.
    pub(super) fn open_doors_for_guards(&mut self) -> Result<(), AgentError> {
        while let Some((guard, door)) = self.guards.door_in_the_way(&self.env) {
            self.move_door(door, true)?;
            self.guards.blackboard.emit(guard, EventKind::OpenedDoor(door.index()));
        }
        Ok(())
    }

    fn find_door(&self, id: &str) -> Result<DeviceId, AgentError> {
        let door = self.world().devices().doors().find(|door| door.name == id);
        door.map(|door| door.id).ok_or_else(|| AgentError::NoSuchDoor(id.into()))
    }

    /// Opens or shuts `door`, and updates all that depends on it.
    pub(super) fn move_door(&mut self, door: DeviceId, is_open: bool) -> Result<(), AgentError> {
        if self.env.is_open(door) == is_open {
            return Ok(());
        }
        self.env.set_door(door, is_open);
        self.invalidate_companion_plan();
        // An unlocked door is always open in the guards' navigation mesh, because they can open it.
        if self.env.is_locked(door) {
            self.guards.crowd.mesh().set_door(&self.env.world().device(door).name, is_open)?;
            self.guards.crowd.sync_with_mesh()?;
        }
        Ok(())
    }
}
