//! Turns a guard's recorded track into his routine, once it is known what he looks with.

use ghostrun_world::frame::Frame;
use ghostrun_world::text::{number, quoted, rough};
use ghostrun_world::{Doubt, DoubtKind, Guard, InputError, Turning};
use serde::Deserialize;
use serde_json::Value as Json;

use super::laps::Laps;
use super::tracks::{self, Track};
use crate::Report;
use crate::build::GuardNodes;
use crate::mapping::{ValueType, converted};
use crate::scene::{NodeId, Scene, Value};
use crate::trace::{Keyframe, Tolerance, set_routine, shortest_turn, with_facings};

/// At most this many parts of a guard are watched to see which of them turns.
const MAX_PARTS_WATCHED: usize = 4;
/// A part of one of these classes may be what a guard sees with.
const EYE_CLASSES: [&str; 6] = ["Area", "RayCast", "ShapeCast", "PointLight", "SpotLight", "Polygon2D"];
/// A variable with one of these in its name may hold the facing of a guard whose nodes do not turn.
const FACING_WORDS: [&str; 8] = ["fac", "dir", "angle", "look", "rot", "aim", "head", "flip"];
/// In a rough lap, a guard comes back to within this many seconds' walk of each place.
const ROUGH_TIME: f64 = 0.15;
/// Laps whose durations differ by more than this many seconds are in doubt.
const MAX_LAP_SPREAD: f64 = 0.15;

/// The paths of the nodes whose rotation may be the guard's facing, with the likeliest first.
pub fn possible_eyes(scene: &Scene, id: NodeId, guard: &GuardNodes) -> Vec<String> {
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
pub struct Motion {
    poses: Vec<Keyframe>,
    rate: f64,
    /// The node whose rotation gave the facings, if one did.
    pub eye: Option<String>,
    /// A phrase for the source of the facings.
    source: String,
    is_source_a_guess: bool,
}

impl Motion {
    /// The facing is the first of these that ever changes: a known eye, the mapping's property, the guard's own
    /// rotation, the rotation of one of its parts, and its direction of travel.
    pub fn new(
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
        // A head that sweeps as the body turns may be what the guard sees with.
        let has_a_rival = |facings: &[f64]| {
            (1..eyes.len()).map(of_eye).filter(changes).any(|rival| {
                changes(&Vec::from_iter(rival.iter().zip(facings).map(|(rival, facing)| rival - facing)))
            })
        };
        let held = track.held.iter().map(|value| held_facing(value, frame)).collect::<Option<Vec<_>>>();
        if let Some((facings, property)) = held.filter(changes).zip(nodes.facing_property.as_ref()) {
            return with(&facings, None, format!("its property {}", quoted(property)), has_a_rival(&facings));
        }
        if let Some(index) = (0..eyes.len()).find(|&index| changes(&of_eye(index))) {
            let facings = of_eye(index);
            return with(&facings, eyes.get(index), rotation_of(index), index > 0 || has_a_rival(&facings));
        }
        let does_move = track
            .places
            .iter()
            .any(|place| tracks::on_floor(*place, frame) != tracks::on_floor(track.places[0], frame));
        if !does_move || guard.turning == Turning::Never {
            let mut variables =
                track.changed.iter().filter_map(|name| Some(name.strip_prefix('.')?.to_lowercase()));
            let may_turn = variables.any(|name| FACING_WORDS.iter().any(|word| name.contains(word)));
            return with(
                &vec![guard.facing; track.places.len()],
                None,
                "where it faces at the start".into(),
                may_turn && guard.turning != Turning::Never,
            );
        }
        let faced = with_facings(&track.keyframes(&[], rate, frame), guard.facing);
        let facings = faced.into_iter().step_by(2).filter_map(|keyframe| keyframe.facing);
        with(&Vec::from_iter(facings), None, "its direction of travel".into(), true)
    }

    /// Finds the laps in a recording that was to last for `seconds`.
    pub fn with_laps(
        self,
        id: &str,
        seconds: f64,
        fit: Tolerance,
        may_be_rough: bool,
    ) -> Result<(Self, Laps), InputError> {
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
        let roughly = || {
            let distance =
                Some(ROUGH_TIME * self.usual_speed()).filter(|&distance| may_be_rough && distance > 0.0)?;
            Laps::find_roughly(&self.poses, tolerance.distance + distance)
        };
        let laps = Laps::find(&self.poses, tolerance).or_else(roughly).ok_or_else(|| {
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

    pub fn apply(&self, guard: &mut Guard, laps: &Laps, fit: Tolerance, report: &mut Report) {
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
        if laps.is_rough {
            let message = format!(
                "the laps of guard {name} differ in small ways, such as in which way he turns round, so the level is exact only for the first {} s",
                number(self.poses[self.poses.len() - 1].time)
            );
            doubt(DoubtKind::Approximation, message, "make its routine regular in the game");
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
