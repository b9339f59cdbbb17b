//! What a dungeon is to be like, and one with no guards yet.

use ghostrun_agents::dice::Dice;
use ghostrun_world::text::count;
use ghostrun_world::{Bodies, Level, LevelDef, limits};
use serde_json::json;

use crate::error::{GenerateError, check_range};
use crate::furnish::furnish;
use crate::layout::{Floorplan, Flow, Prefab, bsp, joining, prefabs_for};

pub const MOST_ROOMS: usize = 10_000;
const LARGEST_ROOM: f64 = 100.0;
const LARGEST_RADIUS: f64 = 3.0;
/// A unit is about a metre, and these are in units a second.
pub const PLAYER_SPEED: f64 = 2.5;
const CARRY_SPEED: f64 = 1.6;
/// How far past his own radius the player reaches.
const ARM: f64 = 0.7;
/// Layouts are tried until they come to this many rooms in all, but at least `LEAST_TRIES` times.
const ROOMS_TRIED: usize = 3_000;
const LEAST_TRIES: usize = 3;

/// The rooms of a level and what is in them. Lengths are in whole units, of which a wall is one thick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dungeon {
    /// Exactly this many, from 1 to 10,000. Corridors do not count.
    pub rooms: usize,
    /// How they are put together.
    pub layout: Layout,
    /// For [`Layout::Prefabs`], rooms of your own in place of the built-in ones.
    pub prefabs: Vec<LevelDef>,
    /// The least and the most for each side of a room. Without it, 6 to 14, or any for rooms of your own.
    pub room_size: Option<[u32; 2]>,
    /// The most for the width and the height of the level.
    pub max_size: Option<[u32; 2]>,
    /// From 0 to 1: the share of the ways between neighbours that are opened though not needed.
    pub loops: f64,
    /// Doors on the way to the exit, each with a key that can be had first.
    pub locked_doors: usize,
    /// Pieces of loot that the player must have to leave.
    pub required_loot: usize,
    /// Doorways and aisles are made wide enough for it.
    pub player_radius: f64,
    /// The level's rule.
    pub bodies: Bodies,
}

/// How rooms are put together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// By binary space partitioning, with corridors between siblings.
    #[default]
    Bsp,
    /// From rooms that are drawn beforehand, joined at doors.
    Prefabs,
}

impl Default for Dungeon {
    /// Twelve rooms, with loops and no locks.
    fn default() -> Self {
        Self {
            rooms: 12,
            layout: Layout::default(),
            prefabs: Vec::new(),
            room_size: None,
            max_size: None,
            loops: 0.5,
            locked_doors: 0,
            required_loot: 0,
            player_radius: 0.3,
            bodies: Bodies::HidingSpots,
        }
    }
}

impl Dungeon {
    pub(crate) fn door_width(&self) -> i32 {
        (2.0 * self.player_radius + 1.0).ceil().max(2.0) as i32
    }

    pub(crate) fn reach(&self) -> f64 {
        ((self.player_radius + ARM) * 100.0).round() / 100.0
    }

    pub(crate) fn room_sides(&self) -> [i32; 2] {
        let usual = if self.prefabs.is_empty() { [6, 14] } else { [1, LARGEST_ROOM as i32] };
        self.room_size.map_or(usual, |it| it.map(|side| side as i32))
    }

    pub(crate) fn size_limit(&self) -> [i32; 2] {
        self.max_size.unwrap_or([u32::MAX; 2]).map(|it| it.min(1 << 24) as i32)
    }

    fn check(&self) -> Result<(), GenerateError> {
        check_range("the number of rooms", self.rooms as f64, 1.0, MOST_ROOMS as f64)?;
        check_range("the share of loops", self.loops, 0.0, 1.0)?;
        check_range("the player's radius", self.player_radius, 0.0, LARGEST_RADIUS)?;
        if let Some([least, most]) = self.room_size {
            check_range("the least side of a room", least.into(), 4.0, LARGEST_ROOM)?;
            check_range("the greatest side of a room", most.into(), least.into(), LARGEST_ROOM)?;
        }
        if !self.prefabs.is_empty() && self.layout != Layout::Prefabs {
            return Err(GenerateError::new(
                "only the prefab layout uses prefabs",
                "choose that, or give none",
            ));
        }
        let most_objects = limits::OBJECTS / 2;
        for (what, asked, most) in [
            ("locked door", self.locked_doors, (self.rooms - 1).min(most_objects)),
            ("required piece of loot", self.required_loot, self.rooms.min(most_objects)),
        ] {
            if asked > most {
                let problem = format!(
                    "a level of {} has no place for {what} number {asked}",
                    count(self.rooms, "room")
                );
                return Err(GenerateError::new(problem, format!("ask for at most {most}")));
            }
        }
        Ok(())
    }
}

/// A furnished dungeon with no guards but those of its prefabs. The same `seed` gives the same level.
pub fn lay_out(dungeon: &Dungeon, seed: u64) -> Result<Level, GenerateError> {
    Architect::new(dungeon)?.build(0, seed, &mut Dice::new(seed))
}

/// Builds dungeons to settings that have been checked.
pub struct Architect<'a> {
    dungeon: &'a Dungeon,
    prefabs: Vec<Prefab>,
}

impl<'a> Architect<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Result<Self, GenerateError> {
        dungeon.check()?;
        let prefabs = if dungeon.layout == Layout::Prefabs { prefabs_for(dungeon)? } else { Vec::new() };
        match dungeon.layout {
            Layout::Bsp => bsp::check(dungeon)?,
            Layout::Prefabs => joining::check(dungeon, &prefabs)?,
        }
        Ok(Self { dungeon, prefabs })
    }

    /// No loop goes round its first so many `chokepoints`. The `seed` is only noted in it.
    pub fn build(&self, chokepoints: usize, seed: u64, dice: &mut Dice) -> Result<Level, GenerateError> {
        let (dungeon, (plan, flow)) = (self.dungeon, self.plan(chokepoints, dice)?);
        let [width, height] = plan.size().map(f64::from);
        let mut def = LevelDef::new([0.0, 0.0, width, height], [0.0; 2], [0.0; 2]);
        def.name = Some(format!("Dungeon {seed}"));
        (def.player.speed, def.player.carry_speed) = (PLAYER_SPEED, Some(CARRY_SPEED));
        def.player.radius = dungeon.player_radius;
        (def.rules.takedown_radius, def.rules.bodies) = (dungeon.reach(), dungeon.bodies);
        def.walls = plan.rock();
        let loot = furnish(&mut def, dungeon, &plan, &flow, &self.prefabs, dice);
        let rooms = Vec::from_iter(plan.rooms().map(|(_, it)| it.block.corners()));
        def.meta = Some(json!({"seed": seed, "rooms": rooms, "loot": loot}));
        Level::new(def).map_err(|error| {
            let problem = format!("the dungeon is more than a level may hold: {}", error.problem());
            GenerateError::new(problem, "ask for fewer rooms")
        })
    }

    fn plan(&self, chokepoints: usize, dice: &mut Dice) -> Result<(Floorplan, Flow), GenerateError> {
        let (dungeon, mut longest) = (self.dungeon, None);
        let tries = (ROOMS_TRIED / dungeon.rooms).clamp(LEAST_TRIES, 200);
        for attempt in 0..tries {
            let plan = match dungeon.layout {
                Layout::Bsp => bsp::partition(dungeon, dice),
                Layout::Prefabs => {
                    joining::join(dungeon, &self.prefabs, attempt as f64 / (tries - 1) as f64, dice)
                }
            };
            let Some(mut plan) = plan else { continue };
            let flow = Flow::through(&plan, dungeon.locked_doors, chokepoints, dice);
            if flow.locks.len() == dungeon.locked_doors {
                plan.finish(&flow, dungeon.loops, dice);
                return Ok((plan, flow));
            }
            longest = longest.max(Some(flow.locks.len()));
        }
        let rooms = count(dungeon.rooms, "room");
        Err(match longest {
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
