use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Distraction, Guard, Intent, Point, VERSION, current_version, is_default, is_one, one};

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
    /// Things that lure guards away. They are read and kept, but plans cannot use them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distractions: Vec<Distraction>,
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
            player: Player { start, speed: 1.0, carry_speed: None, radius: 0.0, meta: None },
            goal: Goal { at: goal, radius: 0.0, meta: None },
            walls: Vec::new(),
            fences: Vec::new(),
            cover: Vec::new(),
            hiding_spots: Vec::new(),
            guards: Vec::new(),
            distractions: Vec::new(),
            rules: Rules::default(),
            intent: Intent::default(),
            meta: None,
        }
    }

    /// The text of a level file, with defaults left out.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// Takes out the guards whose ids `is_removed` picks, and every mention of them.
    pub fn remove_guards(&mut self, is_removed: impl Fn(&str) -> bool) {
        self.guards.retain(|guard| !is_removed(&guard.id));
        self.distractions.iter_mut().for_each(|it| it.responses.retain(|id, _| !is_removed(id)));
        self.intent.required_takedowns.retain(|id| !is_removed(id));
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
    /// Clearance from walls, fences and bounds. Sight tests the centre.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub radius: f64,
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
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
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
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Shape {
    /// A rectangle from two opposite corners, `[x0, y0, x1, y1]`.
    pub fn rect(corners: [f64; 4]) -> Self {
        Self { rect: Some(corners), polygon: None, meta: None }
    }

    /// A polygon from its corners.
    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Self {
        Self { rect: None, polygon: Some(corners.into_iter().collect()), meta: None }
    }
}

/// What the player may and must do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// How near the player must be to take a guard down. 0 forbids take-downs.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub takedown_radius: f64,
    /// What becomes of a guard who is taken down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bodies: Bodies,
    /// Whether every guard who is not invulnerable must be taken down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clear_all: bool,
    /// The time by which a plan must end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub time_limit: Option<f64>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

/// What becomes of a guard who is taken down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bodies {
    /// The body disappears.
    #[default]
    Vanish,
    /// The player carries the body and must drop it in a hiding spot.
    HidingSpots,
    /// The player may drop the body anywhere, but outside a hiding spot it must stay unseen.
    Anywhere,
}
