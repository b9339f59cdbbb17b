//! Makes a level from a running scene.
//!
//! The scene runs twice. The first run surveys its nodes, and the mapping says which of them are guards. The second
//! takes the player away and records those guards, whose routines then replace whatever the scene's data suggests.

use std::collections::HashMap;

use ghostrun_world::InputError;
use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::Rect;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::GodotScene;
use super::doubts::{
    Layout, SolidChange, doubt_changed_senses, doubt_changed_solids, doubt_guards_at_the_start,
    doubt_missing_file, doubt_moved_laser, doubt_newcomer, doubt_script, doubt_time_scale, doubt_unrecorded,
};
use super::game::Reply;
use super::motion::{Motion, possible_eyes};
use super::tracks::{self, Track};
use crate::build::{self, Built, GuardNodes};
use crate::mapping::Engine;
use crate::read::{self, Survey, live_scene};
use crate::scene::Scene;
use crate::source::Sources;
use crate::suggest::suggest;
use crate::trace::Tolerance;
use crate::{Editor, EditorFile, Import, Options};

/// The guards are recorded for each of these times in turn, in seconds, until every guard has a lap.
const RECORDING_TIMES: [f64; 3] = [120.0, 360.0, 900.0];
/// The longest recording that may be asked for, in seconds.
const MAX_RECORDING_TIME: f64 = 3600.0;
/// The most poses that one recording may hold, over all guards.
const MAX_POSES: f64 = 3e6;
/// A routine keeps this close to the recording: as a fraction of the level's diagonal, and in degrees.
const FIT: Tolerance = Tolerance { distance: 1e-4, angle: 0.5 };

/// The reply of `capture.gd` to a request for a survey.
#[derive(Deserialize)]
struct Surveyed {
    #[serde(flatten)]
    survey: Survey,
    #[serde(flatten)]
    settled: Settled,
}

/// The reply of `capture.gd` to a request for a recording.
#[derive(Deserialize)]
struct Recorded {
    /// Physics frames in a second.
    rate: f64,
    tracks: Vec<Track>,
    #[serde(flatten)]
    settled: Settled,
    changes: Vec<SolidChange>,
    /// The path of a node that is like a guard, and that appeared after the scene settled.
    newcomer: Option<String>,
    /// The paths of the lasers that moved or turned.
    moved_lasers: Vec<String>,
    /// The game's `Engine.time_scale`.
    time_scale: f64,
}

/// Where things were when the scene settled.
#[derive(Deserialize)]
struct Settled {
    layout: Layout,
    /// Like the layout, for the place and the rotation of every node.
    poses: Layout,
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
        let Reply { content: Surveyed { survey, settled }, script_errors, missing_files } =
            self.survey(&mapping.engine)?;
        let mut scene = live_scene(&self.path, survey)?;
        build::fit(&mut scene, &mut mapping, &report)?;
        let mut built = Built::new(&scene, &mapping, options, report)?;
        script_errors.iter().for_each(|error| doubt_script(error, &mut built.report));
        missing_files.iter().for_each(|path| doubt_missing_file(path, &mut built.report));
        self.add_routines(&scene, &mapping.engine, &settled, &mut built)?;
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
        request["lasers"] = json!([]);
        request["seconds"] = Json::Null;
        request["warm_up"] = json!(engine.warm_up);
        self.run("capture", request, engine)
    }

    /// Records the guards, and gives each the routine that it kept to. `surveyed` is from the first run.
    fn add_routines(
        &self,
        scene: &Scene,
        engine: &Engine,
        surveyed: &Settled,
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
        request["lasers"] = def.lasers.iter().filter_map(|laser| cast.node_of(&laser.id)).cloned().collect();
        request["warm_up"] = json!(engine.warm_up);
        let diagonal = Rect::from_corners(def.bounds).size().length();
        let fit = Tolerance { distance: FIT.distance * diagonal, ..FIT };

        let longest = MAX_POSES / f64::from(self.frame_rate) / cast.guards.len() as f64;
        let times = self.options.record.map_or(RECORDING_TIMES.into(), |seconds| vec![seconds]);
        let mut times = times.into_iter().map(|seconds: f64| seconds.min(longest)).peekable();
        while let Some(seconds) = times.next() {
            let has_longer = times.peek().is_some_and(|&next| next > seconds);
            let may_be_rough = !has_longer || seconds > RECORDING_TIMES[0];
            request["seconds"] = json!(seconds);
            let Reply { content: recorded, script_errors, .. } =
                self.run::<Recorded>("capture", request.clone(), engine)?;
            let motion = |((nodes, track), eyes): ((&GuardNodes, &Track), &Vec<String>)| {
                let guard = def.guards.iter().find(|guard| guard.id == nodes.id);
                let motion = Motion::new(guard?, nodes, track, eyes, recorded.rate, &frame);
                Some(motion.with_laps(&nodes.id, seconds, fit, may_be_rough))
            };
            let motions = cast.guards.iter().zip(&recorded.tracks).zip(&eyes).filter_map(motion);
            let motions = match motions.collect::<Result<Vec<_>, _>>() {
                Err(_) if has_longer => continue,
                motions => motions?,
            };
            for ((nodes, track), (motion, laps)) in cast.guards.iter_mut().zip(&recorded.tracks).zip(motions)
            {
                let Some(guard) = def.guards.iter_mut().find(|guard| guard.id == nodes.id) else { continue };
                motion.apply(guard, &laps, fit, report);
                doubt_changed_senses(nodes, track, report);
                doubt_unrecorded(guard, nodes, track, report);
                nodes.eye = motion.eye;
            }
            script_errors.iter().for_each(|error| doubt_script(error, report));
            let mask = scene.collision_mask(cast.player.as_ref().map(|path| ids[path]));
            let characters = Vec::from_iter(cast.guards.iter().map(|guard| &guard.node).chain(&cast.player));
            doubt_changed_solids(
                &recorded.changes,
                [&surveyed.layout, &recorded.settled.layout],
                &characters,
                mask.unwrap_or(u32::MAX),
                report,
            );
            doubt_guards_at_the_start(&cast.guards, [&surveyed.poses, &recorded.settled.poses], report);
            recorded.newcomer.iter().for_each(|path| doubt_newcomer(path, report));
            recorded.moved_lasers.iter().for_each(|path| doubt_moved_laser(path, report));
            doubt_time_scale(recorded.time_scale, report);
            break;
        }
        Ok(())
    }
}
