//! Drafts the lines without which an import would stop at an error. Each is a guess, and is marked as one.

use std::collections::BTreeSet;

use ghostrun_world::{InputError, Level};

use super::cast::Cast;
use super::matches::selectors;
use super::survey::Survey;
use super::table::{Table, literal, one_or_list, some_of};
use super::vocabulary::{STRUCTURE, WALL};
use super::words::has_word;
use crate::build::{Builder, Built};
use crate::mapping::Mapping;
use crate::names::without_copy_number;
use crate::scene::{NodeId, Scene, Unreadable};
use crate::{Editor, Options, Report};

/// The most guards who are let through the walls.
const MAX_STUCK: usize = 20;

/// The `[[ignore]]` rules for the things whose contents cannot be read. An instance of a missing file is left out,
/// unless it is named like a part of the building. For the others the rule is only a comment, because the level would
/// lack its walls.
pub fn unreadable(survey: Survey<'_>, cast: &Cast<'_>) -> String {
    let cause = |id: NodeId| match &survey.node(id).unreadable {
        Some(Unreadable::Contents(cause)) if !cast.is_taken(id) => Some(cause),
        _ => None,
    };
    let is_a_missing_prop = |&id: &NodeId| {
        let node = survey.node(id);
        let is_in_the_walls = node.parent.is_some_and(|parent| WALL.fits(&survey.node(parent).name));
        !node.prefabs.is_empty()
            && cause(id).is_some_and(|cause| cause.contains("is missing"))
            && !is_in_the_walls
            && !survey.labels(id).iter().any(|label| has_word(label, STRUCTURE))
    };
    let (props, others): (Vec<_>, Vec<_>) =
        survey.ids().filter(|&id| cause(id).is_some()).partition(is_a_missing_prop);
    let name = |&id: &NodeId| without_copy_number(&survey.scene.label(id)).to_owned();
    let mut table = Table::optional();
    let names = some_of(props.iter().map(name));
    table.unsure("match", format!("the files of {names} are missing, so whatever they block is left open"));

    let names: BTreeSet<_> = others.iter().map(|id| literal(&name(id))).collect();
    let selector = (!names.is_empty()).then(|| format!("name = {}", one_or_list(Vec::from_iter(names))));
    let reason = match survey.scene.editor {
        Editor::Godot => {
            "These cannot be read. Use `ghostrun capture`, or if they do not matter, take the # off."
        }
        _ => "These cannot be read. If they have no bearing on stealth, take the # off these lines.",
    };
    table.written("ignore", &selectors(survey, &props, &[]))
        + &Table::default().offered("ignore", selector.as_slice(), reason)
}

/// Tries an import with the `draft`, and adds what gets it past each error: the choice of a floor, and then the
/// `guards` who find no way round the walls, which `draft` is given.
pub fn mended(
    scene: &Scene,
    guards: &[NodeId],
    draft: impl Fn(&[NodeId]) -> String,
    unsure: &mut Table,
) -> String {
    let (mut text, mut space, mut stuck) = (draft(&[]), String::new(), Vec::new());
    let mut built = trial(scene, &text);
    if let Some(Err(error)) = &built
        && let Some(height) = floor_height(scene, &text)
    {
        let picked = format!("\n[space]\nfloor = {height}\n");
        if let again @ Some(Ok(_)) = trial(scene, &format!("{text}{picked}")) {
            let reason = format!("only the floor at y = {height} is taken, though {}", error.problem());
            unsure.set("floor", literal(&reason));
            (space, built) = (picked, again);
        }
    }
    if let Some(Ok(Built { mut def, .. })) = built {
        while stuck.len() < MAX_STUCK
            && def.guards.iter().any(|guard| guard.around_walls)
            && let Some(element) = Level::new(def.clone()).err().and_then(|error| error.element())
            && let Some(at) =
                (0..def.guards.len()).find(|at| element.starts_with(&format!("guards[{at}].around_walls")))
            && let Some(&guard) = guards.iter().find(|&&id| scene.label(id) == def.guards[at].id)
        {
            def.guards[at].around_walls = false;
            stuck.push(guard);
        }
    }
    if !stuck.is_empty() {
        text = draft(&stuck);
    }
    text + &space
}

/// The override for the `guards` who find no way round the walls.
pub fn straight_walkers<'g>(survey: Survey<'_>, guards: impl Iterator<Item = &'g NodeId>) -> String {
    let mut table = Table::optional();
    table.set("around_walls", false);
    table.unsure("around_walls", "no way round the walls joins their waypoints, so these walk through them");
    let names = guards.map(|&id| format!("name = {}", literal(&survey.node(id).name)));
    table.written("guard.override", &Vec::from_iter(names))
}

fn parsed(scene: &Scene, draft: &str) -> Option<Mapping> {
    Some(Mapping::parse(draft).ok()?.with_conventions(scene.editor))
}

/// The level that `draft` gives. Only an engine's scene has errors that a draft can mend.
fn trial(scene: &Scene, draft: &str) -> Option<Result<Built, InputError>> {
    let mapping = parsed(scene, draft).filter(|_| scene.editor.is_an_engine())?;
    Some(Built::new(scene, &mapping, &Options::default(), Report::new(scene.editor, None)))
}

/// In a 3D scene, the height of the floor on which the start stands.
fn floor_height(scene: &Scene, draft: &str) -> Option<String> {
    let mapping = parsed(scene, draft).filter(|_| scene.is_3d)?;
    let builder = Builder::new(scene, &mapping, &Options::default(), Report::new(scene.editor, None));
    Some(builder.ok()?.floor_height())
}
