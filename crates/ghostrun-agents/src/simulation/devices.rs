//! Doors, switches, distractions and triggers in a running level.

use ghostrun_world::geometry::Segment;
use ghostrun_world::level::Effect;

use super::Simulation;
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
        let level = self.stage.level.clone();
        let world = level.world();
        let index =
            world.devices.iter().position(|it| it.id == id).ok_or_else(|| AgentError::NoSuchId(id.into()))?;
        let device = &world.devices[index];
        for &fact in device.grants.iter().chain([&device.fact]) {
            if fact < world.guards.len() {
                self.guards.take_down(&self.stage, fact)?;
                self.guards.move_body(&self.stage, fact, None);
            } else if world.is_a_door(fact) {
                self.swing(fact - world.guards.len(), true)?;
            }
        }
        self.lure(index);
        Ok(())
    }

    fn lure(&mut self, device: usize) {
        let Effect::Lure { scripts, noise, for_good } = &self.stage.world().devices[device].effect else {
            return;
        };
        if *for_good {
            if self.party.sprung.contains(&device) {
                return;
            }
            self.party.sprung.push(device);
        }
        if !scripts.is_empty() {
            self.guards.run_scripts(&self.stage, device);
            self.party
                .companion
                .iter_mut()
                .for_each(|it| it.think_again(&self.stage, self.guards.memory.now));
        }
        noise.iter().for_each(|(at, noise)| self.guards.make_noise(*at, noise.earshot, noise.delay));
    }

    pub(super) fn spring_triggers(&mut self, path: Segment) {
        let world = self.stage.world();
        let (first, near) =
            (world.devices.len() - world.def.triggers.len(), path.extent().grown(world.epsilon));
        let entered =
            world.triggers.indexed_near(near).filter(|it| !it.1.clip(path, world.epsilon).is_empty());
        for device in
            entered.map(|it| first + it.0).filter(|it| !self.party.sprung.contains(it)).collect::<Vec<_>>()
        {
            self.lure(device);
        }
    }

    pub(super) fn open_doors_for_guards(&mut self) -> Result<(), AgentError> {
        while let Some((guard, door)) = self.guards.door_in_the_way(&self.stage) {
            self.swing(door, true)?;
            self.guards.memory.tell(guard, EventKind::OpenedDoor(door));
        }
        Ok(())
    }

    fn door(&self, id: &str) -> Result<usize, AgentError> {
        self.stage
            .world()
            .def
            .doors
            .iter()
            .position(|it| it.id == id)
            .ok_or_else(|| AgentError::NoSuchDoor(id.into()))
    }

    pub(super) fn swing(&mut self, door: usize, is_open: bool) -> Result<(), AgentError> {
        if self.stage.is_open(door) == is_open {
            return Ok(());
        }
        let others = self.stage.open_doors().filter(|&it| it != door);
        self.stage.set_open_doors(others.chain(is_open.then_some(door)).collect::<Vec<_>>().into_iter());
        self.party.companion.iter_mut().for_each(|it| it.think_again(&self.stage, self.guards.memory.now));
        if self.stage.is_locked(door) {
            self.guards.crowd.mesh().set_door(&self.stage.world().def.doors[door].id, is_open)?;
            self.guards.crowd.settle()?;
        }
        Ok(())
    }
}
