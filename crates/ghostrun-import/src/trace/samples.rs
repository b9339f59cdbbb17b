//! Reads a trace file into one list of timed poses for each guard.

use std::path::Path;

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::samples::{Sample, Samples};
use ghostrun_world::text::{closest, quoted};
use ghostrun_world::{InputError, LevelDef};

const GUARD_COLUMNS: [&str; 3] = ["guard", "id", "name"];
const FACING_COLUMNS: [&str; 5] = ["facing", "angle", "rotation", "heading", "yaw"];

/// The recording of one guard, in the level's coordinates.
pub struct Trace {
    /// The guard's index in the level's list of guards.
    pub guard: usize,
    /// In order of time, and never empty.
    pub keyframes: Vec<Keyframe>,
}

/// A guard's pose at one time, in seconds from the level's start.
#[derive(Clone, Copy)]
pub struct Keyframe {
    pub time: f64,
    pub at: Vec2,
    /// In degrees, unwrapped so that it never jumps by a whole turn. A trace has a facing in all its
    /// keyframes or in none.
    pub facing: Option<f64>,
}

/// Reads one trace for each guard in a file. If no column names the guard, the trace is of the level's only
/// guard, or else of the guard that the file is named after.
pub fn read(path: &Path, bytes: &[u8], def: &LevelDef) -> Result<Vec<Trace>, InputError> {
    let samples = Samples::read(bytes)?;
    let frame = Frame::of(def).unwrap_or(Frame::PLAIN);
    let has_facing = FACING_COLUMNS.iter().any(|&column| samples.all[0].fields.contains_key(column));
    let mut traces = Vec::<Trace>::new();
    let stem = crate::source::stem(path);
    let mut add = |sample: &Sample| {
        let name = GUARD_COLUMNS.iter().find_map(|&column| sample.fields.get(column));
        let is_same_guard = |trace: &Trace| Some(&def.guards[trace.guard].id) == name;
        let guard = match (traces.iter().find(|trace| is_same_guard(trace)), name) {
            (Some(trace), _) => trace.guard,
            (None, None) if def.guards.len() == 1 => 0,
            (None, name) => guard_called(name.unwrap_or(&stem), def)?,
        };
        let index = traces.iter().position(|trace| trace.guard == guard).unwrap_or(traces.len());
        traces.extend((index == traces.len()).then(|| Trace { guard, keyframes: Vec::new() }));
        let previous = traces[index].keyframes.last().copied();
        traces[index].keyframes.push(keyframe(sample, previous, &frame, has_facing)?);
        Ok(())
    };
    samples.all.iter().try_for_each(|sample| add(sample).map_err(|error| samples.blame(sample, error)))?;
    Ok(traces)
}

fn guard_called(name: &str, def: &LevelDef) -> Result<usize, InputError> {
    def.guards.iter().position(|guard| guard.id == name).ok_or_else(|| {
        let help = closest(name, def.guards.iter().map(|guard| guard.id.as_str()))
            .map_or("put his name in a column \"guard\", or name the file after him".into(), |id| {
                format!("write {} if that is whom you meant", quoted(id))
            });
        InputError::new(format!("the level has no guard called {}", quoted(name)), help)
    })
}

/// Converts one row from the editor's coordinates. `previous` is the same guard's last keyframe.
fn keyframe(
    sample: &Sample,
    previous: Option<Keyframe>,
    frame: &Frame,
    has_facing: bool,
) -> Result<Keyframe, InputError> {
    let time = sample.time_after(previous.map_or(0.0, |last| last.time), "guard")?;
    let second_axis = if frame.floor.is_some() { ["z", "y"] } else { ["y", "z"] };
    let at = frame.to_level([sample.number(&["x"])?, sample.number(&second_axis)?]).into();
    let facing = has_facing
        .then(|| sample.number(&FACING_COLUMNS))
        .transpose()?
        .map(|angle| frame.compass.facing(angle));
    let unwrapped = |facing: f64| {
        previous.and_then(|last| last.facing).map_or(facing, |last| last + shortest_turn(last, facing))
    };
    Ok(Keyframe { time, at, facing: facing.map(unwrapped) })
}

/// The signed angle of the shorter turn from one facing to another, in degrees.
pub fn shortest_turn(from: f64, to: f64) -> f64 {
    180.0 - (180.0 - (to - from)).rem_euclid(360.0)
}
