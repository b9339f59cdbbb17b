//! The top level of a level file, with its player and its goal.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Darkness, Distraction, Door, Floor, Guard, HealthPack, Intent, Item, Laser, Noisemaker, NoisyFloor,
    Passage, Point, Rules, Shape, Switch, Trigger, VERSION, Weapon, current_version, is_default, is_one, one,
};

/// A stealth level as plain data, exactly as its file has it.
///
/// x points right and y up. Angles are degrees, counter-clockwise from +x. Lengths and times are in any
/// consistent units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(title = "ghostrun level")]
pub struct LevelDef {
    /// The version of the file format.
    #[serde(default = "current_version")]
    #[schemars(range(min = 1, max = VERSION))]
    pub version: u32,
    /// Where a text editor finds this format's JSON Schema.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// A title for reports and pictures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// `[xmin, ymin, xmax, ymax]`. Confines the player, but does not block sight.
    pub bounds: [f64; 4],
    /// Where the player starts, and how the player moves.
    pub player: Player,
    /// Where a plan ends.
    pub goal: Goal,
    /// Shapes that block movement and sight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Shape>,
    /// Shapes that block movement only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fences: Vec<Shape>,
    /// Shapes that hide the player, but not a dropped body.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cover: Vec<Shape>,
    /// Shapes that hide a dropped body permanently, but not the player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hiding_spots: Vec<Shape>,
    /// Guards and cameras.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
    /// Things that lure guards away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distractions: Vec<Distraction>,
    /// Shapes that block sight only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub screens: Vec<Shape>,
    /// Shapes that block movement, and hide a crouching player or a body.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub low_walls: Vec<Shape>,
    /// Areas in which guards see less far.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dark: Vec<Darkness>,
    /// Areas in which the player must crouch to move unheard.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noisy_floors: Vec<NoisyFloor>,
    /// The floors of a building, laid out side by side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub floors: Vec<Floor>,
    /// Stairs, vents and drops.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<Passage>,
    /// Doors, all shut at first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<Door>,
    /// Keys, and things to steal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// Switches for cameras, lasers and doors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub switches: Vec<Switch>,
    /// Things that heal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub health_packs: Vec<HealthPack>,
    /// Other places where a plan may end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exits: Vec<Goal>,
    /// Beams, steady or timed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lasers: Vec<Laser>,
    /// Areas that change patrols when the player enters them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    /// What the player may and must do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// The claims about the level that `ghostrun check` tests.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Intent,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl LevelDef {
    /// An empty level, with every default.
    pub fn new(bounds: [f64; 4], start: Point, goal: Point) -> Self {
        Self {
            version: VERSION,
            schema: None,
            name: None,
            bounds,
            player: Player {
                start,
                speed: 1.0,
                carry_speed: None,
                radius: 0.0,
                visible_radius: 0.0,
                crouch_speed: None,
                weapons: Vec::new(),
                noisemakers: Vec::new(),
                meta: None,
            },
            goal: Goal::new(goal),
            walls: Vec::new(),
            fences: Vec::new(),
            cover: Vec::new(),
            hiding_spots: Vec::new(),
            guards: Vec::new(),
            distractions: Vec::new(),
            screens: Vec::new(),
            low_walls: Vec::new(),
            dark: Vec::new(),
            noisy_floors: Vec::new(),
            floors: Vec::new(),
            passages: Vec::new(),
            doors: Vec::new(),
            items: Vec::new(),
            switches: Vec::new(),
            health_packs: Vec::new(),
            exits: Vec::new(),
            lasers: Vec::new(),
            triggers: Vec::new(),
            rules: Rules::default(),
            intent: Intent::default(),
            meta: None,
        }
    }

    /// The text of a level file, with defaults left out.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// Removes the guards for whose ids `is_removed` is true, and every reference to them. The items that they
    /// carried are placed at the player's start.
    pub fn remove_guards(&mut self, is_removed: impl Fn(&str) -> bool) {
        for guard in self.guards.iter().filter(|guard| is_removed(&guard.id)) {
            for item in self.items.iter_mut().filter(|item| item.carried_by.as_ref() == Some(&guard.id)) {
                (item.at, item.carried_by) = (Some(self.player.start), None);
            }
            self.switches.iter_mut().for_each(|it| it.turns_off.retain(|id| *id != guard.id));
        }
        self.triggers.iter_mut().for_each(|it| it.patrols.retain(|id, _| !is_removed(id)));
        self.guards.retain(|guard| !is_removed(&guard.id));
        self.distractions.iter_mut().for_each(|it| it.responses.retain(|id, _| !is_removed(id)));
        self.intent.required_takedowns.retain(|id| !is_removed(id));
    }

    /// The rooms of a generated level, each as `[xmin, ymin, xmax, ymax]`. They are read from `meta.rooms`, and the
    /// list is empty if that holds no such rectangles.
    pub fn rooms(&self) -> Vec<[f64; 4]> {
        self.listed("rooms")
    }

    /// The places of the loot in a generated level. They are read from `meta.loot`, and the list is empty if that
    /// holds no points.
    pub fn loot(&self) -> Vec<Point> {
        self.listed("loot")
    }

    /// The list under `key` in `meta`. It is empty if the key is missing or holds data of another kind.
    fn listed<T: serde::de::DeserializeOwned>(&self, key: &str) -> Vec<T> {
        self.meta.as_ref().and_then(|it| Vec::deserialize(it.get(key)?).ok()).unwrap_or_default()
    }

    /// The JSON Schema of a level file.
    pub fn json_schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }
}

/// The character who must not be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Player {
    /// Where the player is at t = 0.
    pub start: Point,
    /// Top speed.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub speed: f64,
    /// Top speed while carrying a body, if it differs from `speed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub carry_speed: Option<f64>,
    /// Clearance from walls, fences and bounds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// The player is seen as soon as any point this near to his centre is seen. At most `radius`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub visible_radius: f64,
    /// Top speed while crouching. Without it, the player cannot crouch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub crouch_speed: Option<f64>,
    /// What the player shoots with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<Weapon>,
    /// What the player throws or puts down to make a noise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noisemakers: Vec<Noisemaker>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// Where a plan ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Goal {
    /// The centre of the goal.
    pub at: Point,
    /// How near to the centre the player must be.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// Whether being near enough counts even with a wall, a fence or a shut door in between.
    #[serde(default, skip_serializing_if = "is_default")]
    pub through_walls: bool,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Goal {
    /// A goal at exactly this point, with a radius of 0.
    pub fn new(at: Point) -> Self {
        Self { at, radius: 0.0, through_walls: false, meta: None }
    }
}
