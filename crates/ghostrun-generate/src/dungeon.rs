//! The settings for a dungeon's rooms and their contents.

#[cfg(feature = "clap")]
use ghostrun_solve::option_values as values;
use ghostrun_world::text::count;
use ghostrun_world::{Bodies, InputError, Level, LevelDef, limits, read_as, to_json};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::{GenerateError, check_range};

pub const MAX_ROOMS: usize = 10_000;
const MAX_ROOM_SIDE: f64 = 100.0;
const MAX_PLAYER_RADIUS: f64 = 3.0;
/// The player's speed, in units a second. A unit is about a metre.
pub const PLAYER_SPEED: f64 = 2.5;
/// How far the player reaches beyond his own radius.
const ARM_LENGTH: f64 = 0.7;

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

    /// The width of every doorway and corridor, which leaves the player at least one unit to spare.
    pub(crate) fn door_width(&self) -> i32 {
        (2.0 * self.player_radius + 1.0).ceil().max(2.0) as i32
    }

    /// How far from his centre the player can take a guard down or use something.
    pub(crate) fn reach(&self) -> f64 {
        ((self.player_radius + ARM_LENGTH) * 100.0).round() / 100.0
    }

    /// The minimum and the maximum side of a room.
    pub(crate) fn room_sides(&self) -> [i32; 2] {
        let usual = if self.prefabs.is_empty() { [6, 14] } else { [1, MAX_ROOM_SIDE as i32] };
        self.room_size.map_or(usual, |sides| sides.map(|side| side as i32))
    }

    /// The maximum width and height of the level.
    pub(crate) fn size_limit(&self) -> [i32; 2] {
        self.max_size.unwrap_or([u32::MAX; 2]).map(|side| side.min(1 << 24) as i32)
    }

    /// Refuses settings that are out of range or contradict each other.
    pub(crate) fn check(&self) -> Result<(), GenerateError> {
        check_range("the number of rooms", self.rooms as f64, 1.0, MAX_ROOMS as f64)?;
        check_range("the share of loops", self.loops, 0.0, 1.0)?;
        check_range("the player's radius", self.player_radius, 0.0, MAX_PLAYER_RADIUS)?;
        if let Some([min, max]) = self.room_size {
            check_range("the least side of a room", min.into(), 4.0, MAX_ROOM_SIDE)?;
            check_range("the greatest side of a room", max.into(), min.into(), MAX_ROOM_SIDE)?;
        }
        if !self.prefabs.is_empty() && self.layout != Layout::Prefabs {
            return Err(GenerateError::new(
                "only the prefab layout uses prefabs",
                "choose that, or give none",
            ));
        }
        let max_objects = limits::OBJECTS / 2;
        for (what, asked, max) in [
            ("locked door", self.locked_doors, (self.rooms - 1).min(max_objects)),
            ("required piece of loot", self.required_loot, self.rooms.min(max_objects)),
        ] {
            if asked > max {
                let problem = format!(
                    "a level of {} has no place for {what} number {asked}",
                    count(self.rooms, "room")
                );
                return Err(GenerateError::new(problem, format!("ask for at most {max}")));
            }
        }
        Ok(())
    }
}
