//! Guards' movements as a game has recorded them: to serve as a patrol, or to compare with one.

mod drift;
mod patrol;

use std::path::Path;

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::samples::{Sample, Samples};
use ghostrun_world::text::{closest, quoted};
use ghostrun_world::{InputError, LevelDef};

pub use drift::{Drift, Spread, drift};
pub use patrol::follow;

const GUARD_COLUMNS: [&str; 3] = ["guard", "id", "name"];
const FACING_COLUMNS: [&str; 5] = ["facing", "angle", "rotation", "heading", "yaw"];

/// One guard's, in the level's coordinates, with at least one moment.
pub struct Trace {
    /// His index in the level.
    guard: usize,
    moments: Vec<Moment>,
}

#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    at: Vec2,
    /// In degrees, without jumps of a whole turn. A trace has it at all moments or at none.
    facing: Option<f64>,
}

/// The traces in a file. With no column for the guard, it is the one that the file is named after, or the only one.
pub fn read(path: &Path, bytes: &[u8], def: &LevelDef) -> Result<Vec<Trace>, InputError> {
    let (samples, frame) = (Samples::read(bytes)?, Frame::of(def).unwrap_or(Frame::PLAIN));
    let has_facing = FACING_COLUMNS.iter().any(|&it| samples.all[0].fields.contains_key(it));
    let (mut traces, stem) = (Vec::<Trace>::new(), crate::source::stem(path));
    let mut add = |sample: &Sample| {
        let name = GUARD_COLUMNS.iter().find_map(|&it| sample.fields.get(it));
        let is_his = |it: &Trace| Some(&def.guards[it.guard].id) == name;
        let guard = match (traces.iter().find(|it| is_his(it)), name) {
            (Some(trace), _) => trace.guard,
            (None, None) if def.guards.len() == 1 => 0,
            (None, name) => guard_called(name.unwrap_or(&stem), def)?,
        };
        let index = traces.iter().position(|it| it.guard == guard).unwrap_or(traces.len());
        traces.extend((index == traces.len()).then(|| Trace { guard, moments: Vec::new() }));
        let before = traces[index].moments.last().copied();
        traces[index].moments.push(moment(sample, before, &frame, has_facing)?);
        Ok(())
    };
    samples.all.iter().try_for_each(|sample| add(sample).map_err(|error| samples.blame(sample, error)))?;
    Ok(traces)
}

fn guard_called(name: &str, def: &LevelDef) -> Result<usize, InputError> {
    def.guards.iter().position(|it| it.id == name).ok_or_else(|| {
        let help = closest(name, def.guards.iter().map(|it| it.id.as_str()))
            .map_or("put his name in a column \"guard\", or name the file after him".into(), |id| {
                format!("write {} if that is whom you meant", quoted(id))
            });
        InputError::new(format!("the level has no guard called {}", quoted(name)), help)
    })
}

fn moment(
    sample: &Sample,
    before: Option<Moment>,
    frame: &Frame,
    has_facing: bool,
) -> Result<Moment, InputError> {
    let time = sample.time_after(before.map_or(0.0, |it| it.time), "guard")?;
    let along = if frame.floor.is_some() { ["z", "y"] } else { ["y", "z"] };
    let at = frame.to_level([sample.number(&["x"])?, sample.number(&along)?]).into();
    let facing =
        has_facing.then(|| sample.number(&FACING_COLUMNS)).transpose()?.map(|it| frame.compass.facing(it));
    let unwound =
        |facing: f64| before.and_then(|it| it.facing).map_or(facing, |last| last + turn(last, facing));
    Ok(Moment { time, at, facing: facing.map(unwound) })
}

/// The short way from one facing to another, in degrees.
fn turn(from: f64, to: f64) -> f64 {
    180.0 - (180.0 - (to - from)).rem_euclid(360.0)
}
