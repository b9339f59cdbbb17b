//! Measures drift: how far the patrols in a level are from what the game recorded.

use std::path::Path;

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{InputError, Level};
use serde::Serialize;

use super::samples::{Trace, read, shortest_turn};

/// How far one guard's patrol in the level is from that guard's trace.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// The guard's id.
    pub guard: String,
    /// The number of recorded samples that were compared.
    pub samples: usize,
    /// The distance between the patrol and the trace, in the editor's units.
    pub position: Deviation,
    /// The angle between the two facings, in degrees. It is `None` if the trace has no facing.
    pub facing: Option<Deviation>,
}

/// Statistics of one difference, in distance or in angle, over a whole trace.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Deviation {
    /// The mean over all samples.
    pub mean: f64,
    /// The largest difference.
    #[serde(rename = "most")]
    pub max: f64,
    /// The time at which the largest difference first occurs, in seconds.
    #[serde(rename = "most_at")]
    pub max_at: f64,
    /// The difference at the last sample. A value near `max` suggests a wrong speed or wait.
    pub last: f64,
}

/// Compares each guard in a trace file with the same guard's patrol in `level`.
///
/// `bytes` is CSV or JSON with `t`, `x` and `y`, and optionally `facing` and `guard`, in the coordinates of
/// the editor that the level came from. `path` is not opened. If no column names the guard and the level has
/// several, the file's name does.
///
/// # Errors
///
/// The trace is malformed, names a guard that the level lacks, or has times that go backwards or are too far
/// from the level's start.
pub fn drift(level: &Level, path: &Path, bytes: &[u8]) -> Result<Vec<Drift>, InputError> {
    read(path, bytes, level.def())?.iter().map(|trace| compare(level, trace)).collect()
}

/// Compares one guard with a trace that has been read already.
pub fn compare(level: &Level, trace: &Trace) -> Result<Drift, InputError> {
    let guard = level.def().guards[trace.guard].id.clone();
    let frame = Frame::of(level.def()).unwrap_or(Frame::PLAIN);
    let mut distances = Vec::new();
    let mut angles = Vec::new();
    let timeline = &World::of(level).sensor(SensorId::from_index(trace.guard)).timeline;
    for keyframe in &trace.keyframes {
        let (at, heading) = timeline.pose(keyframe.time).map_err(|_| {
            InputError::new(
                format!("guard {} cannot be followed for so long", quoted(&guard)),
                "count time in seconds from the level's start",
            )
        })?;
        distances.push((keyframe.time, ((at - keyframe.at) * Vec2::from(frame.scale)).length()));
        angles.extend(
            keyframe.facing.map(|facing| (keyframe.time, shortest_turn(heading.to_degrees(), facing).abs())),
        );
    }
    Ok(Drift {
        guard,
        samples: distances.len(),
        position: deviation(&distances),
        facing: (!angles.is_empty()).then(|| deviation(&angles)),
    })
}

/// Summarises pairs of a time and the difference at that time.
fn deviation(differences: &[(f64, f64)]) -> Deviation {
    let larger = |first @ (_, a): (f64, f64), second @ (_, b): (f64, f64)| if b > a { second } else { first };
    let (max_at, max) = differences.iter().copied().reduce(larger).unwrap_or_default();
    let mean = differences.iter().map(|(_, difference)| difference).sum::<f64>() / differences.len() as f64;
    Deviation { mean, max, max_at, last: differences.last().map_or(0.0, |&(_, difference)| difference) }
}
