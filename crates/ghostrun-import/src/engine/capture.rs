//! Makes a level from a running scene.
//!
//! The scene runs twice. The first run surveys its nodes, and the mapping says which of them are guards. The second
//! takes the player away and records those guards, whose routines then replace whatever the scene's data suggests.

use std::collections::{BTreeMap, HashMap};

use ghostrun_world::frame::Frame;
use ghostrun_world::text::{number, quoted, rough};
use ghostrun_world::{Doubt, DoubtKind, Guard, InputError, Turning};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::GodotScene;
use super::game::{Reply, ScriptError};
use super::laps::Laps;
use super::tracks::{self, Track};
use crate::build::{self, Built, GuardNodes};
use crate::mapping::{Engine, ValueType, converted};
use crate::names::normalized;
use crate::read::{self, Survey, live_scene};
use crate::scene::{NodeId, Scene, Value};
use crate::source::Sources;
use crate::suggest::suggest;
use crate::trace::{Keyframe, Tolerance, set_routine, shortest_turn, with_facings};
use crate::{Editor, EditorFile, Import, Options, Report};

/// The guards are recorded for each of these times in turn, in seconds, until every guard has a lap.
const RECORDING_TIMES: [f64; 2] = [180.0, 900.0];
/// The longest recording that may be asked for, in seconds.
const MAX_RECORDING_TIME: f64 = 3600.0;
/// The most poses that one recording may hold, over all guards and at 60 frames a second.
const MAX_POSES: f64 = 3e6;
/// At most this many parts of a guard are watched to see which of them turns.
const MAX_PARTS_WATCHED: usize = 4;
/// A part of one of these classes may be what a guard sees with.
const EYE_CLASSES: [&str; 6] = ["Area", "RayCast", "ShapeCast", "PointLight", "SpotLight", "Polygon2D"];
/// A routine keeps this close to the recording: as a fraction of the level's diagonal, and in degrees.
const FIT: Tolerance = Tolerance { distance: 1e-4, angle: 0.5 };
/// Laps whose durations differ by more than this many seconds are in doubt.
const MAX_LAP_SPREAD: f64 = 0.15;

/// A number for each solid node that tells where it is, by the node's path.
type Layout = BTreeMap<String, u64>;

/// The reply of `capture.gd` to a request for a survey.
#[derive(Deserialize)]
struct Surveyed {
    #[serde(flatten)]
    survey: Survey,
    layout: Layout,
}

/// The reply of `capture.gd` to a request for a recording.
#[derive(Deserialize)]
struct Recorded {
    /// Physics frames in a second.
    rate: f64,
    tracks: Vec<Track>,
    layout: Layout,
    changes: Vec<SolidChange>,
}

/// The first change to a solid node after the scene settled.
#[derive(Deserialize)]
struct SolidChange {
    path: String,
    /// "appears", "vanishes" or "changes".
    change: String,
    time: f64,
    layers: u32,
}

impl GodotScene {
    /// Runs the scene, and makes a level of what it holds and of what its guards do. The mapping applies as it does
    /// to [an import](EditorFile::import), except that guards need no route, speed or wait.
    ///
    /// # Errors
    ///
    /// - The scene does not load, keeps changing its walls, or does not end within the time limit.
    /// - A guard's motion does not repeat.
    /// - The mapping is bad, or the result is not a valid level.
    pub fn capture(&self, options: &Options) -> Result<Import, InputError> {
        if self.options.record.is_some_and(|seconds| !(1.0..=MAX_RECORDING_TIME).contains(&seconds)) {
            let problem = format!("a recording lasts from 1 to {MAX_RECORDING_TIME} s");
            return Err(InputError::new(problem, "change --record"));
        }
        let mut sources = Sources::default();
        let (mut mapping, report) = self.file().mapping(options, &mut sources)?;
        let Reply { content: Surveyed { survey, layout }, script_errors } = self.survey(&mapping.engine)?;
        let mut scene = live_scene(&self.path, survey)?;
        build::fit(&mut scene, &mut mapping, &report)?;
        let mut built = Built::new(&scene, &mapping, options, report)?;
        script_errors.iter().for_each(|error| doubt_script(error, &mut built.report));
        self.add_routines(&scene, &mapping.engine, &layout, &mut built)?;
        built.finish(&mapping, options, sources)
    }

    /// Like [`EditorFile::suggest_mapping`], but from the nodes and values of the running scene.
    ///
    /// # Errors
    ///
    /// The scene does not load, keeps changing its walls, or does not end within the time limit.
    pub fn suggest_mapping(&self) -> Result<String, InputError> {
        let scene = live_scene(&self.path, self.survey(&Engine::default())?.content.survey)?;
        // The scripts say what the values mean. They are found by reading the scene's file, if that is text.
        let mut sources = Sources::default();
        let bytes = sources.bytes("scene", &self.path)?;
        read::scene(Editor::Godot, &self.path, &bytes, None, &mut sources).ok();
        Ok(suggest(&scene, &self.path, &sources.read))
    }

    /// The scene's file, for finding its mapping. It has no contents, because Godot reads those.
    pub(super) fn file(&self) -> EditorFile<'_> {
        EditorFile::new(Editor::Godot, &self.path, &[])
    }

    fn survey(&self, engine: &Engine) -> Result<Reply<Surveyed>, InputError> {
        let mut request = tracks::request([].into_iter(), &Frame::PLAIN);
        request["player"] = Json::Null;
        request["seconds"] = Json::Null;
        request["warm_up"] = json!(engine.warm_up);
        self.run("capture", request, engine)
    }

    /// Records the guards, and gives each the routine that it kept to. `layout` is that of the survey.
    fn add_routines(
        &self,
        scene: &Scene,
        engine: &Engine,
        layout: &Layout,
        built: &mut Built,
    ) -> Result<(), InputError> {
        let Built { def, report, cast } = built;
        let frame = Frame::of(def).unwrap_or(Frame::PLAIN);
        let ids: HashMap<_, _> =
            (0..scene.nodes.len()).filter_map(|id| Some((scene.node_path(id)?, id))).collect();
        let eyes =
            Vec::from_iter(cast.guards.iter().map(|guard| possible_eyes(scene, ids[&guard.node], guard)));
        let mut request = tracks::request(cast.guards.iter().zip(eyes.clone()), &frame);
        request["player"] = json!(cast.player);
        request["warm_up"] = json!(engine.warm_up);
        let diagonal = ghostrun_world::geometry::Rect::from_corners(def.bounds).size().length();
        let fit = Tolerance { distance: FIT.distance * diagonal, ..FIT };

        let longest = MAX_POSES / 60.0 / cast.guards.len() as f64;
        let times = self.options.record.map_or(RECORDING_TIMES.into(), |seconds| vec![seconds]);
        let mut times = times.into_iter().map(|seconds: f64| seconds.min(longest)).peekable();
        while let Some(seconds) = times.next() {
            request["seconds"] = json!(seconds);
            let Reply { content: recorded, script_errors } =
                self.run::<Recorded>("capture", request.clone(), engine)?;
            let motion = |((nodes, track), eyes): ((&GuardNodes, &Track), &Vec<String>)| {
                let guard = def.guards.iter().find(|guard| guard.id == nodes.id);
                let motion = Motion::new(guard?, nodes, track, eyes, recorded.rate, &frame);
                Some(motion.with_laps(&nodes.id, seconds, fit))
            };
            let motions = cast.guards.iter().zip(&recorded.tracks).zip(&eyes).filter_map(motion);
            let motions = match motions.collect::<Result<Vec<_>, _>>() {
                Err(_) if times.peek().is_some_and(|&next| next > seconds) => continue,
                motions => motions?,
            };
            for ((nodes, track), (motion, laps)) in cast.guards.iter_mut().zip(&recorded.tracks).zip(motions)
            {
                let Some(guard) = def.guards.iter_mut().find(|guard| guard.id == nodes.id) else { continue };
                motion.apply(guard, &laps, fit, report);
                doubt_changed_senses(nodes, track, report);
                nodes.eye = motion.eye;
            }
            script_errors.iter().for_each(|error| doubt_script(error, report));
            let player = cast.player.as_ref().map(|path| ids[path]);
            let mask =
                player.into_iter().flat_map(|id| scene.subtree(id)).filter_map(|id| scene.nodes[id].body);
            let mask = mask.filter(|body| body.is_solid).map(|body| body.mask).reduce(|a, b| a | b);
            let characters = Vec::from_iter(cast.guards.iter().map(|guard| &guard.node).chain(&cast.player));
            doubt_changed_solids(&recorded, layout, &characters, mask.unwrap_or(u32::MAX), report);
            let differs = |guard: &&GuardNodes| layout.get(&guard.node) != recorded.layout.get(&guard.node);
            for guard in cast.guards.iter().filter(differs) {
                let message =
                    format!("guard {} does not start in the same way in every run", quoted(&guard.id));
                let help =
                    "if that is by chance, fix the game's seed with before under [engine] in the mapping";
                report.doubts.push(Doubt::new(DoubtKind::Approximation, &guard.id, message, help));
            }
            break;
        }
        Ok(())
    }
}

/// The paths of the nodes whose rotation may be the guard's facing, with the likeliest first.
fn possible_eyes(scene: &Scene, id: NodeId, guard: &GuardNodes) -> Vec<String> {
    if let Some(eye) = &guard.eye {
        return vec![eye.clone()];
    }
    let may_see = |&part: &NodeId| {
        scene.nodes[part]
            .classes
            .first()
            .is_some_and(|class| EYE_CLASSES.iter().any(|eye| class.starts_with(eye)))
    };
    let parts = scene.subtree(id).into_iter().skip(1).filter(may_see).take(MAX_PARTS_WATCHED);
    [id].into_iter().chain(parts).filter_map(|id| scene.node_path(id)).collect()
}

/// One guard's poses in each frame, and where their facings come from.
struct Motion {
    poses: Vec<Keyframe>,
    rate: f64,
    /// The node whose rotation gave the facings, if one did.
    eye: Option<String>,
    /// A phrase for the source of the facings.
    source: String,
    is_source_a_guess: bool,
}

impl Motion {
    /// The facing is the first of these that ever changes: a known eye, the mapping's property, the guard's own
    /// rotation, the rotation of one of its parts, and its direction of travel.
    fn new(
        guard: &Guard,
        nodes: &GuardNodes,
        track: &Track,
        eyes: &[String],
        rate: f64,
        frame: &Frame,
    ) -> Self {
        let changes =
            |facings: &Vec<f64>| facings.iter().any(|&facing| shortest_turn(facings[0], facing).abs() > 0.01);
        let with = |facings: &[f64], eye: Option<&String>, source: String, is_source_a_guess: bool| Self {
            poses: track.keyframes(facings, rate, frame),
            rate,
            eye: eye.cloned(),
            source,
            is_source_a_guess,
        };
        let of_eye = |index: usize| track.facings(index, nodes, frame);
        let rotation_of = |index: usize| match eyes[index].rsplit('/').next() {
            Some(part) if eyes[index] != nodes.node => format!("the rotation of its part {}", quoted(part)),
            _ => "its rotation".into(),
        };
        if nodes.eye.is_some() {
            return with(&of_eye(0), eyes.first(), rotation_of(0), false);
        }
        let held = track.held.iter().map(|value| held_facing(value, frame)).collect::<Option<Vec<_>>>();
        if let Some((facings, property)) = held.filter(changes).zip(nodes.facing_property.as_ref()) {
            return with(&facings, None, format!("its property {}", quoted(property)), false);
        }
        if let Some(index) = (0..eyes.len()).find(|&index| changes(&of_eye(index))) {
            return with(&of_eye(index), eyes.get(index), rotation_of(index), index > 0);
        }
        let does_move = track
            .places
            .iter()
            .any(|place| tracks::on_floor(*place, frame) != tracks::on_floor(track.places[0], frame));
        if !does_move || guard.turning == Turning::Never {
            return with(
                &vec![guard.facing; track.places.len()],
                None,
                "where it faces at the start".into(),
                false,
            );
        }
        let faced = with_facings(&track.keyframes(&[], rate, frame), guard.facing);
        let facings = faced.into_iter().step_by(2).filter_map(|keyframe| keyframe.facing);
        with(&Vec::from_iter(facings), None, "its direction of travel".into(), true)
    }

    /// Finds the laps in a recording that was to last for `seconds`.
    fn with_laps(self, id: &str, seconds: f64, fit: Tolerance) -> Result<(Self, Laps), InputError> {
        let leave_out = "leave the guard out with [[ignore]] in the mapping";
        let end = self.poses.last().map_or(0.0, |pose| pose.time);
        if end < seconds - 1.0 {
            let problem =
                format!("the scene never settles: guard {} is gone after {} s", quoted(id), rough(end));
            return Err(InputError::new(problem, leave_out));
        }
        // A script may stop anywhere within a frame's walk of a waypoint, on either side of it.
        let tolerance = Tolerance {
            distance: fit.distance + 2.0 * self.usual_speed() / self.rate,
            angle: 4.0 * fit.angle,
        };
        let laps = Laps::find(&self.poses, tolerance).ok_or_else(|| {
            InputError::new(
                format!(
                    "the scene never settles: guard {} does not repeat a lap within {} s",
                    quoted(id),
                    number(seconds)
                ),
                format!("give --record at least three laps' time; if the guard moves at random, {leave_out}"),
            )
        })?;
        Ok((self, laps))
    }

    /// The guard's median speed while it moves, or 0 if it never does.
    fn usual_speed(&self) -> f64 {
        let strides = self.poses.windows(2).map(|pair| pair[0].at.distance(pair[1].at));
        let mut strides = Vec::from_iter(strides.filter(|&stride| stride > 0.0));
        strides.sort_by(f64::total_cmp);
        strides.get(strides.len() / 2).map_or(0.0, |stride| stride * self.rate)
    }

    fn apply(&self, guard: &mut Guard, laps: &Laps, fit: Tolerance, report: &mut Report) {
        set_routine(guard, &laps.prefix, &laps.cycle, fit);
        guard.speed = Some(self.usual_speed()).filter(|&speed| speed > fit.distance).unwrap_or(guard.speed);
        let name = quoted(&guard.id);
        let lap = laps.cycle[laps.cycle.len() - 1].time - laps.cycle[0].time;
        let routine =
            if lap > 0.0 { format!("a lap of {} s", rough(lap)) } else { "no lap, as it stands".into() };
        report.used.add(format!("guard motion from the game, with {routine}"), &guard.id);
        report.used.add(format!("guard facing from {}", self.source), &guard.id);
        report.patrol_doubts.retain(|doubt| doubt.name != guard.id);
        let mut doubt = |kind, message: String, help: &str| {
            report.doubts.push(Doubt::new(kind, &guard.id, message, help))
        };
        if self.is_source_a_guess {
            let help = "name what turns with eye under [engine], or with cone_from or facing under [guard], in the mapping";
            doubt(
                DoubtKind::Guess,
                format!("the facing of guard {name} is taken from {}, as a guess", self.source),
                help,
            );
        }
        if laps.spread > MAX_LAP_SPREAD {
            let message = format!("the laps of guard {name} differ by up to {} s", rough(laps.spread));
            doubt(DoubtKind::Approximation, message, "make its routine regular in the game");
        }
        if self.poses[0].time > 0.1 {
            let message = format!(
                "guard {name} appears after {} s, but the level has it from the start",
                rough(self.poses[0].time)
            );
            doubt(DoubtKind::Approximation, message, "make the game add it at once");
        }
    }
}

/// The level's facing for a property's value, which is an angle, a word or a vector.
fn held_facing(value: &Json, frame: &Frame) -> Option<f64> {
    if let Ok(point) = <[f64; 3]>::deserialize(&value["point"]) {
        return Some(tracks::facing_along(tracks::on_floor(point, frame), frame));
    }
    let value = value.as_f64().map(Value::Number).or_else(|| Some(Value::Text(value.as_str()?.into())))?;
    converted(&value, ValueType::Direction, &frame.compass, false).ok()?.number()
}

fn doubt_script(ScriptError { file, message }: &ScriptError, report: &mut Report) {
    let doubt = Doubt::new(
        DoubtKind::Approximation,
        file,
        format!("a script failed at {message}"),
        "mend the script",
    );
    report.doubts.extend((!report.doubts.contains(&doubt)).then_some(doubt));
}

/// A level gives each guard one set of senses, so one that changes in the game is in doubt.
fn doubt_changed_senses(guard: &GuardNodes, track: &Track, report: &mut Report) {
    for changed in &track.changed {
        let is_read =
            |name: &str| guard.sense_properties.iter().any(|read| normalized(read) == normalized(name));
        let is_the_eye = guard.eye.as_ref().is_some_and(|eye| is_within(changed, eye));
        let what = match changed.strip_prefix('.') {
            Some(name) if is_read(name) => format!("the property {}", quoted(name)),
            None if is_the_eye || guard.eye.is_none() => format!("the area {}", quoted(changed)),
            _ => continue,
        };
        let message = format!(
            "{what} of guard {} changes as the game runs, but the level keeps its first state",
            quoted(&guard.id)
        );
        report.doubts.push(Doubt::new(
            DoubtKind::Approximation,
            &guard.id,
            message,
            "give the largest size in the mapping",
        ));
    }
}

/// A level's obstacles are fixed, so a solid that changes by itself or from run to run is in doubt. `mask` has the
/// physics layers that stop the player.
fn doubt_changed_solids(
    recorded: &Recorded,
    surveyed: &Layout,
    characters: &[&String],
    mask: u32,
    report: &mut Report,
) {
    let is_scenery = |path: &str| !characters.iter().any(|character| is_within(path, character));
    let mut doubt = |path: &str, what: String| {
        let help =
            "keep it from doing so with before under [engine] in the mapping, or wait for it with warm_up";
        report.doubts.push(Doubt::new(
            DoubtKind::Approximation,
            path,
            format!("the solid {} {what}", quoted(path)),
            help,
        ));
    };
    for SolidChange { path, change, time, layers } in &recorded.changes {
        // A body that appears may be a guard, whatever layer it is on.
        if is_scenery(path) && (layers & mask != 0 || change == "appears") {
            doubt(path, format!("{change} after {} s, which the level does not show", rough(*time)));
        }
    }
    let is_reported = |path: &String| recorded.changes.iter().any(|change| change.path == *path);
    let paths = surveyed.keys().chain(recorded.layout.keys().filter(|&path| !surveyed.contains_key(path)));
    for path in paths.filter(|&path| {
        surveyed.get(path) != recorded.layout.get(path) && is_scenery(path) && !is_reported(path)
    }) {
        doubt(path, "is not in the same place in every run".into());
    }
}

/// Whether the node at `path` is the one at `holder`, or is below it.
fn is_within(path: &str, holder: &str) -> bool {
    path.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
