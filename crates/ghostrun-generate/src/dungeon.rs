//! What a dungeon is to be like, and one with no guards yet.

#[cfg(feature = "clap")]
use ghostrun_solve::option_values as values;
use ghostrun_world::rng::Rng;
use ghostrun_world::text::count;
use ghostrun_world::{Bodies, InputError, Level, LevelDef, limits, read_as, to_json};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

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
///
/// In JSON each key has its field's name and may be left out. With the `clap` feature the fields are also flags,
/// and the first paragraph of each field's comment is the flag's help.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "The dungeon"))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dungeon {
    /// Exactly this many.
    ///
    /// There may be from 1 to 10,000 rooms. Corridors do not count.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "N", default_value_t = Self::default().rooms, long_help = None)
    )]
    pub rooms: usize,
    /// How they are put together [default: bsp, or prefabs with --prefab]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_enum, default_value_t = Self::default().layout, hide_default_value = true)
    )]
    pub layout: Layout,
    /// For [`Layout::Prefabs`], rooms of your own in place of the built-in ones. In JSON each is a whole level.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(deserialize_with = "deserialize_prefabs")]
    pub prefabs: Vec<LevelDef>,
    /// For each side of a room, in units of about a metre [default: 6,14]
    ///
    /// The pair is the minimum and the maximum. With rooms of your own, `None` allows any size.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "LEAST,MOST", value_parser = values::parse_whole_pair, long_help = None)
    )]
    pub room_size: Option<[u32; 2]>,
    /// The most for the whole level.
    ///
    /// The pair is the width and the height.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "WIDTH,HEIGHT", value_parser = values::parse_whole_pair, long_help = None)
    )]
    pub max_size: Option<[u32; 2]>,
    /// The share of the spare ways between neighbours that are opened.
    #[cfg_attr(feature = "clap", arg(long, value_name = "0..1", default_value_t = Self::default().loops))]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_probability, allow_negative_numbers = true)
    )]
    pub loops: f64,
    /// Lock this many doors on the way, with keys that can be had first.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "N", default_value_t = Self::default().locked_doors, hide_default_value = true)
    )]
    pub locked_doors: usize,
    /// Make this many pieces of loot necessary.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "N", default_value_t = Self::default().required_loot, hide_default_value = true)
    )]
    pub required_loot: usize,
    /// Doorways and aisles are made wide enough.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "LENGTH", default_value_t = Self::default().player_radius)
    )]
    #[cfg_attr(
        feature = "clap",
        arg(value_parser = values::parse_non_negative, allow_negative_numbers = true)
    )]
    pub player_radius: f64,
    /// What becomes of bodies.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "MODE", value_enum, default_value_t = Self::default().bodies)
    )]
    pub bodies: Bodies,
}

/// How rooms are put together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layout {
    /// Binary space partitioning, with corridors.
    #[default]
    Bsp,
    /// Ready-made rooms, joined at doors.
    #[cfg_attr(feature = "clap", value(alias = "prefab"))]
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

/// A room of the user's own in JSON, which must be a valid level file.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct PrefabJson(LevelDef);

impl TryFrom<Value> for PrefabJson {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        Level::from_json(to_json(&json)).map(|level| Self(level.def().clone())).map_err(|error| {
            let element = error.element().map_or(String::new(), |element| format!("{element}: "));
            format!("{element}{}; {}", error.problem(), error.help())
        })
    }
}

fn deserialize_prefabs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<LevelDef>, D::Error> {
    let prefabs = Vec::<PrefabJson>::deserialize(deserializer)?;
    Ok(prefabs.into_iter().map(|PrefabJson(def)| def).collect())
}

impl Dungeon {
    /// Reads settings from JSON. Unlike plain deserialization, it chooses [`Layout::Prefabs`] when the JSON has
    /// prefabs and names no layout.
    ///
    /// # Errors
    ///
    /// Fails if a key is unknown, a value has the wrong type, or a prefab is not a valid level.
    pub fn from_json(text: &str) -> Result<Self, InputError> {
        let mut dungeon: Self = read_as(text)?;
        if read_as::<Value>(text)?["layout"].is_null() {
            dungeon.infer_layout();
        }
        Ok(dungeon)
    }

    /// Chooses [`Layout::Prefabs`] if there are prefabs. Call it when the user has not named a layout.
    pub fn infer_layout(&mut self) {
        if !self.prefabs.is_empty() {
            self.layout = Layout::Prefabs;
        }
    }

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
    Architect::new(dungeon)?.build(0, seed, &mut Rng::new(seed))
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
    pub fn build(&self, chokepoints: usize, seed: u64, rng: &mut Rng) -> Result<Level, GenerateError> {
        let (dungeon, (plan, flow)) = (self.dungeon, self.plan(chokepoints, rng)?);
        let [width, height] = plan.size().map(f64::from);
        let mut def = LevelDef::new([0.0, 0.0, width, height], [0.0; 2], [0.0; 2]);
        def.name = Some(format!("Dungeon {seed}"));
        (def.player.speed, def.player.carry_speed) = (PLAYER_SPEED, Some(CARRY_SPEED));
        def.player.radius = dungeon.player_radius;
        (def.rules.takedown_radius, def.rules.bodies) = (dungeon.reach(), dungeon.bodies);
        def.walls = plan.rock();
        let loot = furnish(&mut def, dungeon, &plan, &flow, &self.prefabs, rng);
        let rooms = Vec::from_iter(plan.rooms().map(|(_, it)| it.block.corners()));
        def.meta = Some(json!({"seed": seed, "rooms": rooms, "loot": loot}));
        Level::new(def).map_err(|error| {
            let problem = format!("the dungeon is more than a level may hold: {}", error.problem());
            GenerateError::new(problem, "ask for fewer rooms")
        })
    }

    fn plan(&self, chokepoints: usize, rng: &mut Rng) -> Result<(Floorplan, Flow), GenerateError> {
        let (dungeon, mut longest) = (self.dungeon, None);
        let tries = (ROOMS_TRIED / dungeon.rooms).clamp(LEAST_TRIES, 200);
        for attempt in 0..tries {
            let plan = match dungeon.layout {
                Layout::Bsp => bsp::partition(dungeon, rng),
                Layout::Prefabs => {
                    joining::join(dungeon, &self.prefabs, attempt as f64 / (tries - 1) as f64, rng)
                }
            };
            let Some(mut plan) = plan else { continue };
            let flow = Flow::through(&plan, dungeon.locked_doors, chokepoints, rng);
            if flow.locks.len() == dungeon.locked_doors {
                plan.finish(&flow, dungeon.loops, rng);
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
