use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Darkness, Distraction, Door, Floor, Guard, HealthPack, Intent, Item, Laser, Noisemaker, NoisyFloor,
    Passage, Point, Rules, Switch, Trigger, VERSION, Weapon, current_version, is_default, is_one, one,
};
use crate::geometry::{Rect, Vec2};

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
    /// Where the player starts and how he moves.
    pub player: Player,
    /// Where a plan ends.
    pub goal: Goal,
    /// Shapes that block movement and sight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Shape>,
    /// Shapes that block movement only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fences: Vec<Shape>,
    /// Shapes in which the player is unseen. A dropped body is not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cover: Vec<Shape>,
    /// Shapes in which a dropped body is hidden for good. The player is not.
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
    /// Shapes that block movement, and the sight of a crouching player or a body.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub low_walls: Vec<Shape>,
    /// Ground on which sight is short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dark: Vec<Darkness>,
    /// Ground that must be crept over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noisy_floors: Vec<NoisyFloor>,
    /// Storeys, side by side.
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
    /// Ground that changes patrols.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    /// What the player may and must do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// What `ghostrun check` holds the level to.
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

    /// Takes out the guards whose ids `is_removed` picks, and every mention of them. What they carry lies at
    /// the start.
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

    /// The rects that the generator lists in `meta.rooms`.
    #[doc(hidden)]
    pub fn rooms(&self) -> Vec<[f64; 4]> {
        self.listed("rooms")
    }

    /// The places that it lists in `meta.loot`.
    #[doc(hidden)]
    pub fn loot(&self) -> Vec<Point> {
        self.listed("loot")
    }

    /// Nothing, if the user has data of another kind under that key.
    fn listed<T: serde::de::DeserializeOwned>(&self, key: &str) -> Vec<T> {
        self.meta.as_ref().and_then(|it| Vec::deserialize(it.get(key)?).ok()).unwrap_or_default()
    }

    /// The JSON Schema of a level file.
    pub fn json_schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }
}

/// The one who must not be seen.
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
    /// Top speed with a body, if it differs from `speed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub carry_speed: Option<f64>,
    /// Clearance from walls, fences and bounds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// He is seen as soon as any point this near to his centre is. At most `radius`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub visible_radius: f64,
    /// Top speed while crouching. Without it he cannot crouch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub crouch_speed: Option<f64>,
    /// What he shoots with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<Weapon>,
    /// What he throws or puts down to make a noise.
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
    /// Its centre.
    pub at: Point,
    /// How near to the centre is near enough.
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
    /// One with no radius.
    pub fn new(at: Point) -> Self {
        Self { at, radius: 0.0, through_walls: false, meta: None }
    }
}

/// An area, outline included: either a `rect` or a `polygon`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(extend("oneOf" = [{"required": ["rect"]}, {"required": ["polygon"]}]))]
pub struct Shape {
    /// Two opposite corners, `[x0, y0, x1, y1]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<[f64; 4]>,
    /// Corners in either winding, convex or not. The outline must not cross itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 3))]
    pub polygon: Option<Vec<Point>>,
    /// For a hiding spot alone: the most bodies that it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity: Option<u32>,
    /// Free-form data of your own. Messages call the shape by a `name` in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Shape {
    /// A rectangle from two opposite corners, `[x0, y0, x1, y1]`.
    pub fn rect(corners: [f64; 4]) -> Self {
        Self { rect: Some(corners), polygon: None, capacity: None, meta: None }
    }

    /// Those of its rect, or else of its polygon.
    #[doc(hidden)]
    pub fn corners(&self) -> Vec<Vec2> {
        match self.rect {
            Some(corners) => Rect::from_corners(corners).corners().into(),
            None => self.polygon.iter().flatten().copied().map(Vec2::from).collect(),
        }
    }

    /// The shape's `meta.name`, by which messages call it.
    pub(crate) fn label(&self) -> Option<&str> {
        self.meta.as_ref()?.get("name")?.as_str()
    }

    /// What messages call the shape: its `meta.name` after `noun`, or else its place in the list under `key`.
    #[doc(hidden)]
    pub fn name(&self, noun: &str, key: &str, index: usize) -> String {
        shape_name(self.label(), noun, key, index)
    }

    /// A polygon from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Self {
        Self { rect: None, polygon: Some(corners.into_iter().collect()), capacity: None, meta: None }
    }
}

/// What messages call a shape: its `label` after `noun`, or else its place in the list under `key`.
pub(crate) fn shape_name(label: Option<&str>, noun: &str, key: &str, index: usize) -> String {
    match label {
        Some(label) => format!("{noun} {}", crate::text::quoted(label)),
        None => format!("{key}[{index}]"),
    }
}
