use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{InputError, Level};
use serde::Serialize;

use super::{Trace, turn};

/// How far a guard in the level strays from his trace. Lengths are in the editor's units.
#[derive(Clone, Debug, Serialize)]
pub struct Drift {
    /// His id.
    pub guard: String,
    /// The moments compared.
    pub samples: usize,
    /// The distance between the two.
    pub position: Spread,
    /// The angle between the two in degrees, if the trace has a facing.
    pub facing: Option<Spread>,
}

/// One difference over the whole of a trace.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// Over all the moments.
    pub mean: f64,
    /// The greatest.
    pub most: f64,
    /// When the greatest first occurs.
    pub most_at: f64,
    /// At the last moment. One that is near the greatest suggests a wrong speed or wait.
    pub last: f64,
}

/// Compares a trace with the patrol that the level gives the same guard.
pub fn drift(level: &Level, trace: &Trace) -> Result<Drift, InputError> {
    let (guard, frame) =
        (level.def().guards[trace.guard].id.clone(), Frame::of(level.def()).unwrap_or(Frame::PLAIN));
    let (mut gaps, mut angles) = (Vec::new(), Vec::new());
    for moment in &trace.moments {
        let (at, heading) =
            World::of(level).sensor(SensorId::from_index(trace.guard)).timeline.pose(moment.time).map_err(
                |_| {
                    InputError::new(
                        format!("guard {} cannot be followed for so long", quoted(&guard)),
                        "count time in seconds from the level's start",
                    )
                },
            )?;
        gaps.push((moment.time, ((at - moment.at) * Vec2::from(frame.scale)).length()));
        angles.extend(moment.facing.map(|it| (moment.time, turn(heading.to_degrees(), it).abs())));
    }
    Ok(Drift {
        guard,
        samples: gaps.len(),
        position: spread(&gaps),
        facing: (!angles.is_empty()).then(|| spread(&angles)),
    })
}

fn spread(differences: &[(f64, f64)]) -> Spread {
    let (most_at, most) =
        differences.iter().copied().reduce(|a, b| if b.1 > a.1 { b } else { a }).unwrap_or_default();
    let mean = differences.iter().map(|it| it.1).sum::<f64>() / differences.len() as f64;
    Spread { mean, most, most_at, last: differences.last().map_or(0.0, |it| it.1) }
}
