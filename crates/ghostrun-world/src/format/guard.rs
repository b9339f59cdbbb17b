//! Guards and their patrols, as a level file states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ConeShape, ExtraCone, Meter, Point, is_default, is_one, one};

/// A guard or a camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Guard {
    /// A name that no other guard has.
    #[schemars(length(min = 1))]
    pub id: String,
    /// Where the guard is at t = 0.
    pub at: Point,
    /// The direction in which the guard looks at t = 0, in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: f64,
    /// The full angle of the guard's cone, in degrees.
    #[schemars(range(min = 0, max = 360))]
    pub fov: f64,
    /// The length of the guard's cone.
    #[schemars(range(min = 0))]
    pub range: f64,
    /// The shape of the guard's cone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cone: ConeShape,
    /// The guard's walking speed.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub speed: f64,
    /// The turning speed, in degrees per unit of time. Without it or `turn_time`, the guard turns instantly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub turn_speed: Option<f64>,
    /// The time that every turn takes, whatever its angle, in place of `turn_speed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub turn_time: Option<f64>,
    /// How a `move` step changes the guard's facing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turning: Turning,
    /// Whether the guard cannot be taken down, like a camera.
    #[serde(default, skip_serializing_if = "is_default")]
    pub invulnerable: bool,
    /// Steps done once, before the patrol.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub intro: Vec<PatrolStep>,
    /// Steps repeated for ever.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patrol: Vec<PatrolStep>,
    /// More cones, such as a far one or a peripheral one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cones: Vec<ExtraCone>,
    /// The guard sees in every direction as far as this.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub sense_radius: f64,
    /// The guard smells the player as far as this, even in cover.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub smell_radius: f64,
    /// The radius of the guard's own body, which the player must not touch.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub body_radius: f64,
    /// Whether the guard hears noises and noisy floors. By default he does, unless he is invulnerable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hears: Option<bool>,
    /// Replaces `rules.meter` for this guard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meter: Option<Meter>,
    /// Replaces `rules.takedown_radius` for this guard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub takedown_radius: Option<f64>,
    /// Whether the guard must be down before the player leaves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: bool,
    /// Replaces `rules.combat.guard_health` for this guard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub health: Option<f64>,
    /// Replaces `rules.combat.guard_attack` for this guard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub attack: Option<f64>,
    /// Whether the guard walks the patrol backwards after each time forwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub back_and_forth: bool,
    /// Whether a `move` takes the shortest path around obstacles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub around_walls: bool,
    /// How much of the routine's time has already passed at t = 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0))]
    pub phase: f64,
    /// A patrol between stops in random order, in place of `patrol`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub random_patrol: Option<RandomPatrol>,
    /// See [`spare_guard`].
    #[serde(skip)]
    pub(crate) is_spared: bool,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl Guard {
    /// A guard who stands at `at` and faces +x, with every other default.
    pub fn new(id: impl Into<String>, at: Point, fov: f64, range: f64) -> Self {
        Self {
            id: id.into(),
            at,
            facing: 0.0,
            fov,
            range,
            cone: ConeShape::default(),
            speed: 1.0,
            turn_speed: None,
            turn_time: None,
            turning: Turning::default(),
            invulnerable: false,
            intro: Vec::new(),
            patrol: Vec::new(),
            cones: Vec::new(),
            sense_radius: 0.0,
            smell_radius: 0.0,
            body_radius: 0.0,
            hears: None,
            meter: None,
            takedown_radius: None,
            target: false,
            health: None,
            attack: None,
            back_and_forth: false,
            around_walls: false,
            phase: 0.0,
            random_patrol: None,
            is_spared: false,
            meta: None,
        }
    }

    pub(crate) fn can_hear(&self) -> bool {
        self.hears.unwrap_or(!self.invulnerable)
    }
}

/// Forbids taking `guard` down, and changes nothing else about him. An analysis uses this to find out which
/// take-downs a level needs. No level file can state it, so it is not part of the public API.
pub fn spare_guard(guard: &mut Guard) {
    guard.is_spared = true;
}

/// How a `move` step changes a guard's facing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Turning {
    /// The guard turns, and then walks.
    #[default]
    InPlace,
    /// The guard turns while walking. The step ends on arrival, even if the turn has not ended.
    WhileWalking,
    /// The guard keeps the same facing.
    Never,
}

/// One step of a guard's routine: exactly one of `move`, `face`, `turn` and `wait`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(extend("oneOf" = [
    {"required": ["move"]}, {"required": ["face"]}, {"required": ["turn"]}, {"required": ["wait"]}
]))]
pub struct PatrolStep {
    /// Walk to this place in a straight line.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub move_to: Option<Point>,
    /// Turn the short way to face this angle. A half turn goes counter-clockwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub face: Option<f64>,
    /// Turn by this many degrees, counter-clockwise if positive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<f64>,
    /// Stand for this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub wait: Option<f64>,
    /// Replaces the guard's `speed` for this step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub speed: Option<f64>,
    /// Replaces the guard's `turn_speed` or `turn_time` for this step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub turn_speed: Option<f64>,
    /// The time that this step's turn takes. It replaces the guard's `turn_speed` or `turn_time`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub turn_time: Option<f64>,
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl PatrolStep {
    const BLANK: Self = Self {
        move_to: None,
        face: None,
        turn: None,
        wait: None,
        speed: None,
        turn_speed: None,
        turn_time: None,
        meta: None,
    };

    /// Walk to `place` in a straight line.
    pub fn move_to(place: Point) -> Self {
        Self { move_to: Some(place), ..Self::BLANK }
    }

    /// Turn the short way to face `degrees`.
    pub fn face(degrees: f64) -> Self {
        Self { face: Some(degrees), ..Self::BLANK }
    }

    /// Turn by `degrees`, counter-clockwise if positive.
    pub fn turn(degrees: f64) -> Self {
        Self { turn: Some(degrees), ..Self::BLANK }
    }

    /// Stand for `time`.
    pub fn wait(time: f64) -> Self {
        Self { wait: Some(time), ..Self::BLANK }
    }
}

/// A patrol that visits stops in a random order, which `rules.patrol_seed` decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RandomPatrol {
    /// The places that the guard picks from. The same one is never picked twice in a row.
    pub stops: Vec<Point>,
    /// The shortest and the longest time that the guard waits at a stop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait: [f64; 2],
    /// Free-form data of your own, kept but never read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
}

impl RandomPatrol {
    /// A random patrol between `stops`, with no waiting.
    pub fn new(stops: Vec<Point>) -> Self {
        Self { stops, wait: [0.0; 2], meta: None }
    }
}
