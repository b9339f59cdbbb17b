//! The level file, as the checker reads it. `docs/reference/level-format.md` gives the meaning of each key.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

/// The keys that cannot bear on whether a level has a plan, as far as a certificate goes.
const IGNORED_KEYS: [&str; 8] =
    ["meta", "name", "intent", "version", "$schema", "forget_time", "round_time", "guard_clearance"];

/// Gives the turns of a guard's shortest path between two points, or `None` if there is no path.
pub type Router<'a> = &'a dyn Fn([f64; 2], [f64; 2]) -> Option<Vec<[f64; 2]>>;

/// What the checker is told besides the level.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// A plan must keep off every spot that a guard sees within this time before or after.
    pub margin: f64,
    /// A plan must keep this much farther from obstacles and from all that guards sense.
    pub clearance: f64,
    /// The paths of guards who walk `around_walls` or to a noise. Finding one is a search, so the checker trusts this.
    pub router: Router<'a>,
}

/// Defines structs that are read from JSON. An unknown key is an error, and a missing one has its type's default.
macro_rules! keys {
    ($($name:ident { $($(#[$attribute:meta])? $field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$attribute])? pub $field: $type),* }
    )*};
}

keys! {
    Level {
        bounds: [f64; 4], player: Player, goal: Goal, exits: Vec<Goal>, rules: Rules, guards: Vec<Guard>,
        lasers: Vec<Laser>, walls: Vec<Shape>, fences: Vec<Shape>, low_walls: Vec<Shape>, screens: Vec<Shape>,
        cover: Vec<Shape>, hiding_spots: Vec<Shape>, dark: Vec<Darkness>, noisy_floors: Vec<NoisyFloor>,
        floors: Vec<Floor>, doors: Vec<Door>, items: Vec<Item>, switches: Vec<Switch>, health_packs: Vec<HealthPack>,
        passages: Vec<Passage>, distractions: Vec<Distraction>, triggers: Vec<Trigger>
    }
    Player {
        start: DVec2, speed: Option<f64>, carry_speed: Option<f64>, crouch_speed: Option<f64>, radius: f64,
        visible_radius: f64, weapons: Vec<Weapon>, noisemakers: Vec<Noisemaker>
    }
    Rules {
        takedown_radius: f64, takedown_time: f64, takedown_arc: Option<f64>, max_takedowns: Option<u32>, bodies: Bodies,
        clear_all: bool, time_limit: Option<f64>, meter: Option<Meter>, combat: Option<Combat>, patrol_seed: u32
    }
    Guard {
        id: String, at: DVec2, facing: f64, fov: f64, range: f64, cone: ConeShape, cones: Vec<Cone>, sense_radius: f64,
        smell_radius: f64, body_radius: f64, hears: Option<bool>, meter: Option<Meter>, speed: Option<f64>,
        turn_speed: Option<f64>, turn_time: Option<f64>, turning: Turning, intro: Vec<Step>, patrol: Vec<Step>,
        back_and_forth: bool, around_walls: bool, random_patrol: Option<RandomPatrol>, phase: f64, invulnerable: bool,
        takedown_radius: Option<f64>, target: bool, health: Option<f64>, attack: Option<f64>
    }
    Step {
        #[serde(rename = "move")] to: Option<DVec2>, face: Option<f64>, turn: Option<f64>, wait: Option<f64>,
        speed: Option<f64>, turn_speed: Option<f64>, turn_time: Option<f64>
    }
    Cone {
        fov: f64, range: f64, cone: ConeShape, polygon: Option<Vec<DVec2>>, aim: f64, pivot: DVec2, far: bool,
        proximity: bool
    }
    Shape { rect: Option<[f64; 4]>, polygon: Vec<DVec2>, capacity: Option<u32> }
    Goal { at: DVec2, radius: f64, through_walls: bool }
    RandomPatrol { stops: Vec<DVec2>, wait: [f64; 2] }
    Meter { notice_time: f64, instant_radius: f64 }
    Combat { health: f64, attack: f64, guard_health: f64, guard_attack: f64 }
    Weapon { id: String, range: f64, shots: Option<u32> }
    Noisemaker { id: String, count: u32, range: f64, noise: Noise }
    Noise { earshot: f64, look_time: f64, delay: f64 }
    Laser { id: String, from: DVec2, to: DVec2, on: Option<f64>, off: Option<f64>, phase: f64 }
    Darkness { area: Shape, sight: f64 }
    NoisyFloor { area: Shape, earshot: f64 }
    Floor { id: String, bounds: [f64; 4] }
    Door { id: String, area: Shape, radius: Option<f64>, key: Option<String> }
    Item { id: String, at: Option<DVec2>, carried_by: Option<String>, radius: f64, required: bool }
    Switch { id: String, at: DVec2, radius: f64, turns_off: Vec<String>, opens: Vec<String> }
    HealthPack { id: String, at: DVec2, radius: f64, health: f64 }
    Passage { id: String, kind: PassageKind, from: DVec2, to: DVec2, radius: f64, time: f64 }
    Distraction {
        id: String, at: DVec2, radius: f64, responses: BTreeMap<String, Vec<Step>>, noise: Option<Noise>,
        noise_at: Option<DVec2>
    }
    Trigger { id: String, area: Shape, patrols: BTreeMap<String, Vec<Step>> }
}

/// Defines enums that are read from JSON. The first variant is the default.
macro_rules! choices {
    ($($name:ident { $first:ident, $($other:ident),* })*) => {$(
        #[derive(Clone, Copy, Default, PartialEq, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { #[default] $first, $($other),* }
    )*};
}

choices! {
    Bodies { Vanish, HidingSpots, Anywhere }
    ConeShape { Sector, Triangle }
    Turning { InPlace, WhileWalking, Never }
    PassageKind { Stairs, Vent, Drop }
}

impl Level {
    /// Reads `file`. The player's radius then includes the clearance.
    pub fn read(mut file: Value, conditions: Conditions<'_>) -> Result<Self, String> {
        drop_ignored_keys(&mut file, false);
        let mut level =
            Self::deserialize(file).map_err(|error| format!("the checker cannot read the level: {error}"))?;
        level.player.radius += conditions.clearance;
        level.exits.insert(0, level.goal.clone());
        Ok(level)
    }
}

/// `has_ids` says that the keys of `value` are the ids of guards.
fn drop_ignored_keys(value: &mut Value, has_ids: bool) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|it| drop_ignored_keys(it, false)),
        Value::Object(object) => {
            object.retain(|key, _| has_ids || !IGNORED_KEYS.contains(&key.as_str()));
            object
                .iter_mut()
                .for_each(|(key, it)| drop_ignored_keys(it, key == "responses" || key == "patrols"));
        }
        _ => {}
    }
}
