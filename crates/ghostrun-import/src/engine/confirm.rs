//! Plays a plan in the game itself, and reports whether the game detects the player.

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Rect, Vec2, bearing};
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{Action, Guard, InputError, Level, LevelDef, Plan, PlanStep};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::GodotScene;
use super::doubts::{clock_warning, missing_file_warning};
use super::tracks::{self, Track};
use crate::Options;
use crate::build::{Cast, GuardNodes};
use crate::mapping::{Engine, Mapping};
use crate::source::Sources;
use crate::trace::{self, Drift, Trace};

/// The control test tries at most this many guards.
const MAX_GUARDS_PROBED: usize = 6;
/// It gives the game this many seconds at each place, besides the time that the guard's meter needs.
const PROBE_TIME: f64 = 3.0;
/// The player is at a place when he is no farther from it than he walks in this many seconds.
const ARRIVAL_TIME: f64 = 0.02;

/// What happened when a plan was played in the game. It serializes to the JSON of `ghostrun confirm`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Confirmation {
    /// How the run ended.
    #[serde(flatten)]
    pub ending: Ending,
    /// When it ended, in seconds from the scene's start.
    pub time: f64,
    /// Where the player was then, in the editor's coordinates: x and y, or x and z in a 3D scene.
    pub at: [f64; 2],
    /// The farthest that the player was from where the plan had him, in the editor's units.
    pub deviation: f64,
    /// Whether the game's own controls moved the player. Otherwise his body was moved through the game's physics.
    pub by_input: bool,
    /// How far each guard in the game was from that guard in the level, until the run ended.
    pub drift: Vec<Drift>,
    /// Sentences about what else may bear on the result, such as errors in the game's scripts.
    pub warnings: Vec<String>,
}

/// How a plan ended in the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "result", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The player reached the goal, and the game's detection did not fire. It did fire in a control test, in which
    /// the player stood in front of a guard.
    Undetected,
    /// The game's detection fired.
    Detected {
        /// The guard's id, or else the name of the node that has the sign.
        by: String,
        /// The name of the signal or the property.
        sign: String,
    },
    /// The player fell far behind the plan.
    Blocked {
        /// The path of the node that he last ran into, if there is one.
        by: Option<String>,
    },
    /// The game ended the run before the plan's end, with no sign of detection.
    Interrupted {
        /// What the game did, such as "the game quit".
        cause: String,
    },
    /// The player reached the goal, but the game's detection did not fire in the control test either. So its
    /// silence proves nothing.
    Untested,
    /// The player reached the plan's end with no sign of detection, but that is not at a goal of the level.
    Unfinished,
}

/// The reply of `confirm.gd`.
#[derive(Deserialize)]
struct Played {
    #[serde(flatten)]
    end: End,
    time: f64,
    at: [f64; 2],
    own_start: [f64; 2],
    deviation: f64,
    rate: f64,
    tracks: Vec<Track>,
}

#[derive(Deserialize)]
#[serde(tag = "ending", rename_all = "snake_case")]
enum End {
    Finished,
    Detected { by: String, sign: usize },
    Blocked { by: String },
    Interrupted { cause: String },
}

/// The reply of `control.gd`.
#[derive(Deserialize)]
struct Control {
    fired: bool,
}

impl GodotScene {
    /// Plays `plan` in the game, and listens for the detection that the mapping names under `[engine]`.
    ///
    /// `level` is the level that the plan is for. It must have been imported or captured from this scene. Of
    /// `options`, only those that find the mapping are used. The plan need not be valid.
    ///
    /// # Errors
    ///
    /// - The mapping names no detection, or does not say how the game does one of the plan's actions.
    /// - The level did not come from a Godot scene, or the plan is empty or goes back in time.
    /// - The scene does not load, lacks what the mapping names, or does not end within the time limit.
    pub fn confirm(&self, level: &Level, plan: &Plan, options: &Options) -> Result<Confirmation, InputError> {
        let (Mapping { engine, .. }, _) = self.file().mapping(options, &mut Sources::default())?;
        if engine.detection.is_empty() {
            return Err(InputError::new(
                "the mapping does not say how the game shows that the player is detected",
                "under [engine] in ghostrun.toml, write detection = { signal = \"NAME\" } or { property = \"NAME\" }",
            ));
        }
        let def = level.def();
        let known = Cast::of(def).zip(Frame::of(def));
        let (cast, frame) = known.filter(|(cast, _)| cast.player.is_some()).ok_or_else(|| {
            InputError::new(
                "the level does not say which node of a Godot scene is its player",
                "import or capture it from the scene, with a mapping whose [start] matches the player's node",
            )
        })?;
        let mut request = request(def, plan, &cast, &frame, &engine)?;
        let reply = self.run::<Played>("confirm", request.clone(), &engine)?;
        let Played { end, time, at, own_start, deviation, rate, tracks } = reply.content;
        let ends_at_a_goal =
            plan.steps.last().is_some_and(|last| World::of(level).is_at_goal(last.at.into()));
        let ending = match end {
            End::Finished if !ends_at_a_goal => Ending::Unfinished,
            End::Finished => {
                request["probes"] = json!(probes(def, &cast, &frame));
                let has_fired = self.run::<Control>("control", request, &engine)?.content.fired;
                if has_fired { Ending::Undetected } else { Ending::Untested }
            }
            End::Detected { by, sign } => {
                let sign = &engine.detection[sign];
                Ending::Detected { by, sign: sign.signal.iter().chain(&sign.property).cloned().collect() }
            }
            End::Blocked { by } => Ending::Blocked { by: Some(by).filter(|path| !path.is_empty()) },
            End::Interrupted { cause } => Ending::Interrupted { cause },
        };

        let errors = reply.script_errors.iter().map(|error| format!("a script failed at {}", error.message));
        let mut warnings = Vec::from_iter(errors);
        warnings.extend(reply.missing_files.iter().map(|path| missing_file_warning(path)));
        let start = Vec2::from(frame.to_level(own_start)).distance(plan.steps[0].at.into());
        if start > def.player.radius + ARRIVAL_TIME * def.player.speed {
            let place = ghostrun_world::text::point(own_start);
            warnings
                .push(format!("the game starts the player at {place}, so he was moved to the plan's start"));
        }
        let mut drift = Vec::new();
        for (nodes, track) in cast.guards.iter().zip(&tracks) {
            let Some(guard) = def.guards.iter().position(|guard| guard.id == nodes.id) else { continue };
            warnings.extend(clock_warning(nodes, track));
            if track.places.is_empty() {
                warnings.push(format!("the running scene has no guard {}", quoted(&nodes.node)));
            } else {
                let facings = if nodes.eye.is_some() { track.facings(0, nodes, &frame) } else { Vec::new() };
                drift.push(trace::compare(
                    level,
                    &Trace { guard, keyframes: track.keyframes(&facings, rate, &frame) },
                )?);
            }
        }
        Ok(Confirmation {
            ending,
            time,
            at,
            deviation,
            by_input: !engine.move_actions.is_empty(),
            drift,
            warnings,
        })
    }
}

/// The request for `confirm.gd`, in the editor's coordinates.
fn request(
    def: &LevelDef,
    plan: &Plan,
    cast: &Cast,
    frame: &Frame,
    engine: &Engine,
) -> Result<Json, InputError> {
    let is_in_order = plan.steps.windows(2).all(|pair| pair[0].t <= pair[1].t);
    if !is_in_order || plan.steps.first().is_none_or(|first| first.t != 0.0) {
        return Err(InputError::new(
            "the plan's times must start at 0 and never decrease",
            "use a plan that `ghostrun solve --json` printed",
        ));
    }
    let mut steps = Vec::new();
    for (index, step) in plan.steps.iter().enumerate() {
        let is_crouched = index > 0 && step.crouched;
        let next = plan.steps.get(index + 1).filter(|next| next.crouched != is_crouched);
        let stance = next.map(|next| (if next.crouched { "crouch" } else { "stand" }, None, step.at));
        let mut actions = Vec::new();
        for (key, target, place) in action_of(step).into_iter().chain(stance) {
            // Many games use a thing when the player touches it, and need to be told nothing.
            if key != "use" && !engine.actions.contains_key(key) {
                return Err(InputError::new(
                    format!(
                        "the plan has a {} action, and the mapping does not say how the game does that",
                        quoted(key)
                    ),
                    format!(
                        "under [engine] in the mapping, write {key} = 'press(\"ACTION\")', or other GDScript"
                    ),
                ));
            }
            let target = target.and_then(|id| cast.node_of(id));
            actions.push(json!({"key": key, "target": target, "at": frame.to_editor(place)}));
        }
        let is_a_passage = |id: &String| def.passages.iter().any(|passage| passage.id == *id);
        let previous = index.checked_sub(1).and_then(|index| plan.steps[index].action.as_ref());
        let is_carried = matches!(previous, Some(Action::Use(id)) if is_a_passage(id));
        steps.push(json!({"t": step.t, "at": frame.to_editor(step.at), "actions": actions, "is_carried": is_carried}));
    }
    let speed = def.player.speed * frame.scale[0].abs();
    let mut request =
        tracks::request(cast.guards.iter().map(|guard| (guard, Vec::from_iter(guard.eye.clone()))), frame);
    request["player"] = json!(cast.player);
    request["player_offset"] = json!(cast.player_offset);
    request["radius"] = json!(def.player.radius * frame.scale[0].abs());
    request["goals"] = json!(cast.goals);
    request["steps"] = json!(steps);
    request["speed"] = json!(speed);
    request["tolerance"] = json!(speed * ARRIVAL_TIME);
    request["signs"] = json!(engine.detection);
    request["move_actions"] = json!(engine.move_actions);
    request["actions"] = json!(engine.actions);
    Ok(request)
}

/// The key under `[engine]` for a step's action, the id of what it is done to, and the place where it happens.
fn action_of(step: &PlanStep) -> Option<(&'static str, Option<&String>, [f64; 2])> {
    Some(match step.action.as_ref()? {
        Action::Takedown(guard) => ("takedown", Some(guard), step.at),
        Action::Shoot { guard, .. } => ("shoot", Some(guard), step.at),
        Action::Distract(id) => ("distract", Some(id), step.at),
        Action::Use(id) => ("use", Some(id), step.at),
        Action::Throw { to, .. } => ("throw", None, *to),
        _ => ("drop", None, step.at),
    })
}

/// The places at which the control test holds the player, each relative to a guard's eye.
fn probes(def: &LevelDef, cast: &Cast, frame: &Frame) -> Vec<Json> {
    let guard_of = |nodes: &GuardNodes| def.guards.iter().find(|guard| guard.id == nodes.id);
    let mut probes = Vec::new();
    // The game's facing may not be any node's rotation, so the other sides of each guard are tried too.
    for (fraction, quarter) in
        [0.5, 0.2].into_iter().flat_map(|fraction| (0..4).map(move |quarter| (fraction, quarter)))
    {
        for (nodes, guard) in
            cast.guards.iter().filter_map(|nodes| Some((nodes, guard_of(nodes)?))).take(MAX_GUARDS_PROBED)
        {
            let seen = far_point(guard) * fraction * Vec2::from(frame.scale);
            let meter = guard.meter.as_ref().or(def.rules.meter.as_ref());
            probes.push(json!({
                "eye": nodes.eye.as_ref().unwrap_or(&nodes.node),
                "distance": seen.length(),
                "angle": bearing(seen) + f64::from(quarter) * std::f64::consts::FRAC_PI_2,
                "seconds": PROBE_TIME + meter.map_or(0.0, |meter| meter.notice_time),
            }));
        }
    }
    probes
}

/// The far end of the guard's longest sense, for a guard at the origin who faces along x.
fn far_point(guard: &Guard) -> Vec2 {
    let of_a_cone = |cone: &ghostrun_world::ExtraCone| match &cone.polygon {
        Some(corners) => 2.0 * Rect::enclosing(corners.iter().copied().map(Vec2::from)).centre(),
        None => Vec2::from_angle(cone.aim.to_radians()) * cone.range.unwrap_or(0.0),
    };
    let ahead = Vec2::X * guard.range.max(guard.sense_radius).max(guard.smell_radius);
    guard.cones.iter().map(of_a_cone).fold(ahead, |a, b| if b.length() > a.length() { b } else { a })
}
