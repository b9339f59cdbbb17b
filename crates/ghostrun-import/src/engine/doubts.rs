//! Doubts about what happened in a running game that a level cannot hold.

use std::collections::BTreeMap;

use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{Doubt, DoubtKind};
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
