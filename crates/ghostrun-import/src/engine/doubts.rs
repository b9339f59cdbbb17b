//! Doubts about what happened in a running game that a level cannot hold.

use std::collections::BTreeMap;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{Doubt, DoubtKind, ExtraCone, Guard};
use serde::Deserialize;

use super::game::ScriptError;
use super::tracks::Track;
use crate::Report;
use crate::build::GuardNodes;
use crate::names::normalized;

/// A number for each solid node that tells where it is, by the node's path.
pub type Layout = BTreeMap<String, u64>;

/// The first change to a solid node after the scene settled.
#[derive(Deserialize)]
pub struct SolidChange {
    path: String,
    /// "appears", "vanishes" or "changes".
    change: String,
    time: f64,
    layers: u32,
}

pub fn doubt_script(ScriptError { file, message }: &ScriptError, report: &mut Report) {
    let doubt = Doubt::new(
        DoubtKind::Approximation,
        file,
        format!("a script failed at {message}"),
        "mend the script",
    );
    report.doubts.extend((!report.doubts.contains(&doubt)).then_some(doubt));
}

/// A file that does not load may hold walls or guards.
pub fn doubt_missing_file(path: &str, report: &mut Report) {
    let help = "open the scene in Godot, and mend what it reports";
    report.doubts.push(Doubt::new(DoubtKind::Approximation, path, missing_file_warning(path), help));
}

pub fn missing_file_warning(path: &str) -> String {
    format!("Godot could not load {}, and ran the scene without it", quoted(path))
}

/// A level gives each guard one set of senses, so one that changes in the game is in doubt.
pub fn doubt_changed_senses(guard: &GuardNodes, track: &Track, report: &mut Report) {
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

/// The game runs faster than the computer's clock does, so a guard who reads that clock may not act as he should.
pub fn clock_warning(guard: &GuardNodes, track: &Track) -> Option<String> {
    Some(format!(
        "the script {} of guard {} reads the computer's clock, which falls behind while ghostrun runs the game",
        quoted(track.clock.as_ref()?),
        quoted(&guard.id)
    ))
}

/// Doubts what a recording of the guard's place and facing leaves out.
pub fn doubt_unrecorded(guard: &Guard, nodes: &GuardNodes, track: &Track, report: &mut Report) {
    let name = quoted(&guard.id);
    let mut doubt = |message: String, help: &str| {
        report.doubts.push(Doubt::new(DoubtKind::Approximation, &guard.id, message, help));
    };
    if let Some(message) = clock_warning(nodes, track) {
        doubt(message, "if that times his motion, make the script add up delta instead");
    }
    if let Some(part) = &track.loose_part {
        doubt(
            format!(
                "the part {} of guard {name} moves by itself, but the level keeps it in one place",
                quoted(part)
            ),
            "if it is what walks or sees, make [guard] in the mapping match that part",
        );
    }
    if track.sleeps {
        doubt(
            format!(
                "the game switches guard {name} off, perhaps because the player is far away or nothing is drawn"
            ),
            "keep him running with before under [engine] in the mapping",
        );
    }
    let is_along_the_eye = nodes.eye_offset.to_radians().sin().abs() < 0.01;
    if track.is_mirrored && !(is_along_the_eye && guard.cones.iter().all(is_symmetric)) {
        doubt(
            format!("the game mirrors the cone of guard {name}, but the level can only turn it"),
            "if the cone is drawn along another axis, give that as zero under [units] in the mapping",
        );
    }
}

/// Whether the cone is its own mirror image about its guard's facing.
fn is_symmetric(cone: &ExtraCone) -> bool {
    let corners = Vec::from_iter(cone.polygon.iter().flatten().copied().map(Vec2::from));
    let slack = 0.02 * corners.iter().map(|corner| corner.length()).fold(cone.range.unwrap_or(0.0), f64::max);
    let has_a_twin = |a: &Vec2| corners.iter().any(|b| Vec2::new(a.x, -a.y).distance(*b) <= slack);
    cone.aim.to_radians().sin().abs() < 0.01 && cone.pivot[1].abs() <= slack && corners.iter().all(has_a_twin)
}

/// The first run has the player in it and the second does not, so a guard who minds that differs between them.
pub fn doubt_guards_at_the_start(
    guards: &[GuardNodes],
    [surveyed, recorded]: [&Layout; 2],
    report: &mut Report,
) {
    let differs = |path: &String| surveyed.get(path) != recorded.get(path);
    for guard in guards.iter().filter(|guard| differs(&guard.node) || guard.eye.iter().any(differs)) {
        let message = format!(
            "guard {} does not start in the same way in every run, so he acts by chance or on where the player is",
            quoted(&guard.id)
        );
        let help = "if that is by chance, fix the game's seed with before under [engine] in the mapping";
        report.doubts.push(Doubt::new(DoubtKind::Approximation, &guard.id, message, help));
    }
}

pub fn doubt_moved_laser(path: &str, report: &mut Report) {
    let message = format!("the laser {} moves or turns, which a capture does not record", quoted(path));
    let help = "make it a guard with beam_width in the mapping, whose motion is then recorded";
    report.doubts.push(Doubt::new(DoubtKind::Approximation, path, message, help));
}

/// The guards are timed by the frame, but the player's speed comes from a value, which the scale does not change.
pub fn doubt_time_scale(scale: f64, report: &mut Report) {
    if scale != 1.0 {
        let message =
            format!("the game's time scale is {}, which the player's speed does not allow for", rough(scale));
        let help = "multiply speed under [start] in the mapping by it";
        report.doubts.push(Doubt::new(DoubtKind::Approximation, "time_scale", message, help));
    }
}

pub fn doubt_newcomer(path: &str, report: &mut Report) {
    let message = format!("{} is like a guard, but appears too late to be in the level", quoted(path));
    let help = "wait for it with warm_up under [engine] in the mapping";
    report.doubts.push(Doubt::new(DoubtKind::Approximation, path, message, help));
}

/// A level's obstacles are fixed, so a solid that changes by itself or from run to run is in doubt. `mask` has the
/// physics layers that stop the player.
pub fn doubt_changed_solids(
    changes: &[SolidChange],
    [surveyed, recorded]: [&Layout; 2],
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
    for SolidChange { path, change, time, layers } in changes {
        // A body that appears may be a guard, whatever layer it is on.
        if is_scenery(path) && (layers & mask != 0 || change == "appears") {
            doubt(path, format!("{change} after {} s, which the level does not show", rough(*time)));
        }
    }
    let is_reported = |path: &String| changes.iter().any(|change| change.path == *path);
    let paths = surveyed.keys().chain(recorded.keys().filter(|&path| !surveyed.contains_key(path)));
    for path in paths
        .filter(|&path| surveyed.get(path) != recorded.get(path) && is_scenery(path) && !is_reported(path))
    {
        doubt(path, "is not in the same place in every run".into());
    }
}

/// Whether the node at `path` is the one at `holder`, or is below it.
fn is_within(path: &str, holder: &str) -> bool {
    path.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
