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
    /// Opens or shuts a door. A guard who is off his routine opens one that needs no key and no switch.
    pub fn set_door(&mut self, id: &str, is_open: bool) -> Result<(), AgentError> {
        self.door(id).and_then(|door| self.swing(door, is_open))
    }

    /// Whether a door is open.
    pub fn is_door_open(&self, id: &str) -> Result<bool, AgentError> {
        self.door(id).map(|door| self.stage.is_open(door))
    }

    /// Does what the door, switch, distraction or trigger with this id does in the level.
    ///
    /// Whether the player is near enough, or has the key, is the game's to say. An item or a passage changes nothing.
    pub fn set_off(&mut self, id: &str) -> Result<(), AgentError> {
        let device = self.stage.world().devices().position(|device| device.name == id);
        self.use_device(device.ok_or_else(|| AgentError::NoSuchId(id.into()))?)
    }

    /// The player's noisemaker with this id lands at `to`. Guards react by the level's rule, as they do in a plan.
    ///
    /// Whether he has one left, and can throw it there, is the game's to say.
    pub fn throw(&mut self, noisemaker: &str, to: Point) -> Result<(), AgentError> {
        let index = self.stage.world().player().noisemakers.position(|it| it.id == noisemaker);
        let index = index.ok_or_else(|| AgentError::NoSuchId(noisemaker.into()))?;
        self.use_noisemaker(index, place("the noise's position", to)?)
    }

    pub(super) fn use_noisemaker(&mut self, index: NoisemakerId, to: Vec2) -> Result<(), AgentError> {
        self.guards.expect(Lure::of_throw(self.stage.world(), index, to, self.time()));
        self.react()
    }

    pub(super) fn use_device(&mut self, index: DeviceId) -> Result<(), AgentError> {
        let level = self.stage.level.clone();
        let (world, device) = (World::of(&level), World::of(&level).device(index));
        for &fact in device.grants.iter().chain([&device.fact()]) {
            match fact {
                Fact::Down(guard) => {
                    self.guards.take_down(&self.stage, guard)?;
                    self.guards.move_body(&self.stage, guard, None);
                }
                Fact::Used(door) if world.devices().is_a_door(door) => self.swing(door, true)?,
                Fact::Used(_) | Fact::Lured(_) => {}
            }
        }
        self.expect_lures(index, self.time());
        self.react()
    }

    /// A trigger goes off only once.
    fn expect_lures(&mut self, device: DeviceId, time: f64) {
        let world = self.stage.world();
        if let Site::Area = world.device(device).site {
            if self.party.sprung.contains(&device) {
                return;
            }
            self.party.sprung.push(device);
        }
        Lure::of_device(world, device, time).for_each(|it| self.guards.expect(it));
    }

    fn react(&mut self) -> Result<(), AgentError> {
        if self.guards.react(&self.stage)? {
            self.warn_the_companion();
        }
        Ok(())
    }

    /// What he has planned for has changed.
    pub(super) fn warn_the_companion(&mut self) {
        self.party.companion.iter_mut().for_each(|it| it.think_again(&self.stage, self.guards.memory.now));
    }

    /// Each goes off at the moment at which the player, on `track`, enters it.
    pub(super) fn spring_triggers(&mut self, track: Track) {
        let entered =
            self.stage.world().triggers_on(track.path).filter(|it| !self.party.sprung.contains(&it.0));
        let mut entered = Vec::from_iter(entered);
        entered.sort_by_key(|it| it.0);
        entered.into_iter().for_each(|(device, fraction)| self.expect_lures(device, track.time.at(fraction)));
    }

    pub(super) fn open_doors_for_guards(&mut self) -> Result<(), AgentError> {
        while let Some((guard, door)) = self.guards.door_in_the_way(&self.stage) {
            self.swing(door, true)?;
            self.guards.memory.tell(guard, EventKind::OpenedDoor(door.index()));
        }
        Ok(())
    }

    fn door(&self, id: &str) -> Result<DeviceId, AgentError> {
        self.stage
            .world()
            .devices()
            .doors()
            .find(|door| door.name == id)
            .map(|door| door.id)
            .ok_or_else(|| AgentError::NoSuchDoor(id.into()))
    }

    pub(super) fn swing(&mut self, door: DeviceId, is_open: bool) -> Result<(), AgentError> {
        if self.stage.is_open(door) == is_open {
            return Ok(());
        }
        let others = self.stage.open_doors().filter(|&it| it != door);
        self.stage.set_open_doors(others.chain(is_open.then_some(door)).collect::<Vec<_>>().into_iter());
        self.warn_the_companion();
        if self.stage.is_locked(door) {
            self.guards.crowd.mesh().set_door(&self.stage.world().device(door).name, is_open)?;
            self.guards.crowd.settle()?;
        }
        Ok(())
    }
}
