//! Builds a whole level from a dungeon's settings: it lays the rooms out and furnishes them, but adds no guards.

#[cfg(test)]
mod tests;

use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;
use ghostrun_world::{Level, LevelDef};
use serde_json::json;

use crate::dungeon::{Dungeon, Layout, PLAYER_SPEED};
use crate::error::GenerateError;
use crate::furnish::furnish;
use crate::layout::{Floorplan, Flow, Prefab, bsp, joining, prefabs_for};

/// The player's speed while he carries a body.
const CARRY_SPEED: f64 = 1.6;
/// Layouts are tried until they come to this many rooms in all, but at least `MIN_TRIES` times.
const ROOMS_TRIED: usize = 3_000;
const MIN_TRIES: usize = 3;

/// A furnished dungeon with no guards except those of its prefabs. The same settings and `seed` give the same level.
///
/// # Errors
///
/// [`GenerateError::Settings`] if the settings are out of range, or if no layout was found that meets them.
pub fn lay_out(dungeon: &Dungeon, seed: u64) -> Result<Level, GenerateError> {
    DungeonBuilder::new(dungeon)?.build(0, seed, &mut Rng::new(seed))
}

/// Builds dungeons from settings that have been checked.
pub struct DungeonBuilder<'a> {
    dungeon: &'a Dungeon,
    prefabs: Vec<Prefab>,
}

impl<'a> DungeonBuilder<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Result<Self, GenerateError> {
        dungeon.check()?;
        let prefabs = if dungeon.layout == Layout::Prefabs { prefabs_for(dungeon)? } else { Vec::new() };
        match dungeon.layout {
            Layout::Bsp => bsp::check(dungeon)?,
            Layout::Prefabs => joining::check(dungeon, &prefabs)?,
        }
        Ok(Self { dungeon, prefabs })
    }

    /// Lays out and furnishes one dungeon. The route to the exit has up to this many `chokepoints`, which are doorways
    /// that no loop goes around. The `seed` is only recorded in the level.
    pub fn build(&self, chokepoints: usize, seed: u64, rng: &mut Rng) -> Result<Level, GenerateError> {
        let dungeon = self.dungeon;
        let (floorplan, flow) = self.find_floorplan(chokepoints, rng)?;
        let [width, height] = floorplan.size().map(f64::from);
        let mut def = LevelDef::new([0.0, 0.0, width, height], [0.0; 2], [0.0; 2]);
        def.name = Some(format!("Dungeon {seed}"));
        def.player.speed = PLAYER_SPEED;
        def.player.carry_speed = Some(CARRY_SPEED);
        def.player.radius = dungeon.player_radius;
        def.rules.takedown_radius = dungeon.reach();
        def.rules.bodies = dungeon.bodies;
        def.walls = floorplan.walls();
        let loot = furnish(&mut def, dungeon, &floorplan, &flow, &self.prefabs, rng);
        let rooms = Vec::from_iter(floorplan.rooms().map(|(_, room)| room.block.corners()));
        def.meta = Some(json!({"seed": seed, "rooms": rooms, "loot": loot}));
        Level::new(def).map_err(|error| {
            let problem = format!("the dungeon is more than a level may hold: {}", error.problem());
            GenerateError::new(problem, "ask for fewer rooms")
        })
    }

    /// Tries layouts until one has enough doorways to lock on the route to the exit.
    fn find_floorplan(&self, chokepoints: usize, rng: &mut Rng) -> Result<(Floorplan, Flow), GenerateError> {
        let dungeon = self.dungeon;
        let mut most_locks = None;
        let tries = (ROOMS_TRIED / dungeon.rooms).clamp(MIN_TRIES, 200);
        for attempt in 0..tries {
            let floorplan = match dungeon.layout {
                Layout::Bsp => bsp::partition(dungeon, rng),
                Layout::Prefabs => {
                    joining::join(dungeon, &self.prefabs, attempt as f64 / (tries - 1) as f64, rng)
                }
            };
            let Some(mut floorplan) = floorplan else { continue };
            let flow = Flow::through(&floorplan, dungeon.locked_doors, chokepoints, rng);
            if flow.locks.len() == dungeon.locked_doors {
                floorplan.finish(&flow, dungeon.loops, rng);
                return Ok((floorplan, flow));
            }
            most_locks = most_locks.max(Some(flow.locks.len()));
        }
        let rooms = count(dungeon.rooms, "room");
        Err(match most_locks {
            Some(doors) => GenerateError::new(
                format!(
                    "in {tries} layouts of {rooms}, the way to the exit had at most {} to lock",
                    count(doors, "door")
                ),
                "ask for fewer locked doors, or more rooms",
            ),
            None => GenerateError::new(
                format!("{rooms} could not be joined within the size limits, in {tries} tries"),
                "allow a larger level or smaller rooms, or give prefabs doors on more sides",
            ),
        })
    }
}
