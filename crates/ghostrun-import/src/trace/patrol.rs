//! Turns a trace into a guard's routine. The guard plays the whole trace once, and then repeats its last lap.
//!
//! The lap is found by comparing the trace with itself at a time shift, and keeping the shortest shift at
//! which the two agree.

use ghostrun_world::geometry::{Rect, bearing};
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{Doubt, DoubtKind, LevelDef};

use super::routine::{Tolerance, interpolate, set_routine};
use super::samples::{Keyframe, Trace, shortest_turn};
use crate::Report;

/// The number of times at which two laps are compared.
const LAP_PROBES: u32 = 200;
/// Two poses are the same if their [`Recording::difference`] is at most this.
const SAME_POSE: f64 = 0.03;
/// Two poses are clearly different if their difference is more than this.
const DIFFERENT_POSE: f64 = 0.1;
/// The routine may stray from the trace by this fraction of its size, and of its range of facings.
const SIMPLIFY_TOLERANCE: f64 = 1e-3;

/// Replaces the place, the facing and the routine of the trace's guard.
pub fn replace_patrol(trace: &Trace, def: &mut LevelDef, report: &mut Report) {
    let diagonal = Rect::from_corners(def.bounds).size().length();
    let guard = &mut def.guards[trace.guard];
    let size = Rect::enclosing(trace.keyframes.iter().map(|keyframe| keyframe.at))
        .size()
        .length()
        .max(diagonal * 1e-3);
    let facings = || trace.keyframes.iter().filter_map(|keyframe| keyframe.facing);
    let facing_range =
        (facings().fold(f64::MIN, f64::max) - facings().fold(f64::MAX, f64::min)).clamp(5.0, 180.0);
    let recorded = Recording {
        keyframes: trace.keyframes.clone(),
        size,
        facing_range: if facings().next().is_some() { facing_range } else { 180.0 },
    };
    let facing_known = Recording { keyframes: with_facings(&trace.keyframes, guard.facing), ..recorded };
    let first = facing_known.keyframes[0];
    let last = facing_known.keyframes[facing_known.keyframes.len() - 1];
    // Look for the lap in what was recorded, without the facings that were made up.
    let lap_of_whole_trace = recorded.start_of_last_lap(f64::INFINITY);
    let lap_of_the_end = || recorded.start_of_last_lap(1.0);
    let lap = lap_of_whole_trace.or_else(lap_of_the_end).map(|index| {
        facing_known.keyframes.partition_point(|keyframe| keyframe.time < recorded.keyframes[index].time)
    });
    let (prefix, cycle) = facing_known.keyframes.split_at(lap.unwrap_or(facing_known.keyframes.len() - 1));
    let tolerance =
        Tolerance { distance: SIMPLIFY_TOLERANCE * size, angle: SIMPLIFY_TOLERANCE * recorded.facing_range };
    set_routine(guard, prefix, cycle, tolerance);
    let begin = cycle[0];

    let name = quoted(&guard.id);
    report.patrol_doubts.retain(|doubt| doubt.name != guard.id);
    let mut doubt = |message: String, help: &str| {
        report.patrol_doubts.push(Doubt::new(DoubtKind::Approximation, &guard.id, message, help));
    };
    match lap {
        Some(_) => report.used.add(
            format!("guard patrol from a trace, with a lap of {} s", rough(last.time - begin.time)),
            &guard.id,
        ),
        None => report.used.add("guard patrol from a trace, played once", &guard.id),
    }
    if lap.is_none()
        && facing_known
            .keyframes
            .iter()
            .any(|keyframe| facing_known.difference(keyframe, &last) > DIFFERENT_POSE)
    {
        let message =
            format!("the trace of guard {name} has no whole lap, so the guard stands still after it");
        doubt(message, "record for longer");
    }
    if lap.is_some() && lap_of_whole_trace.is_none() {
        let since = rough(begin.time);
        let message = format!(
            "only the end of the trace of guard {name} repeats, so the guard repeats for ever what it did from {since} s on"
        );
        doubt(message, "record for longer");
    }
    if first.time > 0.5 {
        let message = format!(
            "the trace of guard {name} begins at {} s, so the guard stands still until then",
            rough(first.time)
        );
        doubt(message, "record from the start of the level, with times that begin at 0");
    }
}

/// Gives facings to a trace that has none, so that the guard looks in the direction of travel. `facing` holds
/// until the first move. A turn is instant: two keyframes at one time.
pub fn with_facings(keyframes: &[Keyframe], mut facing: f64) -> Vec<Keyframe> {
    if keyframes[0].facing.is_some() {
        return keyframes.into();
    }
    let mut faced = Vec::new();
    for (index, keyframe) in keyframes.iter().enumerate() {
        faced.extend((index > 0).then_some(Keyframe { facing: Some(facing), ..*keyframe }));
        if let Some(next) = keyframes.get(index + 1).filter(|next| next.at != keyframe.at) {
            facing += shortest_turn(facing, bearing(next.at - keyframe.at).to_degrees());
        }
        faced.push(Keyframe { facing: Some(facing), ..*keyframe });
    }
    faced
}

/// Keyframes, with the scales by which their poses are compared.
struct Recording {
    keyframes: Vec<Keyframe>,
    /// The diagonal of the box around the trace. Distances are measured as fractions of it.
    size: f64,
    /// The range of the recorded facings, from 5 to 180 degrees. Angles are measured as fractions of it.
    facing_range: f64,
}

impl Recording {
    /// How unlike two poses are: their relative distance plus their relative angle.
    fn difference(&self, a: &Keyframe, b: &Keyframe) -> f64 {
        a.at.distance(b.at) / self.size
            + a.facing.zip(b.facing).map_or(0.0, |(a, b)| shortest_turn(a, b).abs() / self.facing_range)
    }

    fn at(&self, time: f64) -> Keyframe {
        let next =
            self.keyframes.partition_point(|keyframe| keyframe.time < time).min(self.keyframes.len() - 1);
        interpolate(&self.keyframes[next.saturating_sub(1)], &self.keyframes[next], time)
    }

    /// The index of the keyframe at which the last lap starts, or `None` if the trace does not repeat.
    ///
    /// A candidate has the trace's final pose, and the guard leaves that pose after it. The candidate fits if
    /// the last `laps` laps, or as much as was recorded, match the motion one lap earlier.
    fn start_of_last_lap(&self, laps: f64) -> Option<usize> {
        let first = self.keyframes[0];
        let last = self.keyframes[self.keyframes.len() - 1];
        let last_away =
            self.keyframes.iter().rposition(|keyframe| self.difference(keyframe, &last) > DIFFERENT_POSE)?;
        let mean_error = |index: usize| {
            let begin = &self.keyframes[index];
            let lap = last.time - begin.time;
            let overlap = (begin.time - first.time).min(laps * (last.time - begin.time));
            let times =
                (0..LAP_PROBES).map(|probe| last.time - overlap * f64::from(probe) / f64::from(LAP_PROBES));
            times.map(|time| self.difference(&self.at(time), &self.at(time - lap))).sum::<f64>()
                / f64::from(LAP_PROBES)
        };
        // The first keyframe counts by position alone, since the guard may come back with another facing.
        let is_at_final_pose = |&index: &usize| {
            self.difference(&self.keyframes[index], &last) <= DIFFERENT_POSE
                || index == 0 && first.at.distance(last.at) <= SAME_POSE * self.size
        };
        let fits = (0..last_away)
            .rev()
            .filter(is_at_final_pose)
            .map(|index| (index, if index == 0 { SAME_POSE } else { mean_error(index) }));
        let fits: Vec<_> = fits.filter(|&(_, error)| error <= SAME_POSE).take(10_000).collect();
        // Multiples of the true lap fit too, so take the best fit among those near the shortest.
        let shortest = last.time - self.keyframes[fits.first()?.0].time;
        let alike =
            fits.into_iter().filter(|&(index, _)| last.time - self.keyframes[index].time < 1.5 * shortest);
        alike.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
    }
}
