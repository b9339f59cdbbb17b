//! Finds the game objects that an animation moves from the first frame. Each gets a caveat, since it is read as it
//! was saved.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use ghostrun_world::text::quoted;

use super::project::Project;
use super::yaml::{Object, id_in};
use crate::read::json::{Fields, Json};
use crate::scene::{Node, NodeId, Scene};

const CURVES: [&str; 4] = ["m_PositionCurves", "m_RotationCurves", "m_EulerCurves", "m_ScaleCurves"];

/// The paths of the objects that each controller or clip moves, by its GUID. A path starts at the animated object.
#[derive(Default)]
pub struct Animations(HashMap<String, BTreeSet<String>>);

impl Animations {
    /// Adds the caveat for the `Animator` or the `Animation` of the node `id`, whose descendants must be in the scene.
    pub fn note_movers(
        &mut self,
        scene: &mut Scene,
        id: NodeId,
        component: &Object,
        project: &mut Project<'_>,
    ) {
        let asset = match &*component.class {
            "Animator" => &component.fields["m_Controller"],
            "Animation" if component.fields.text("m_PlayAutomatically") != "0" => {
                &component.fields["m_Animation"]
            }
            _ => return,
        };
        let paths = self.0.entry(asset.text("guid").into()).or_insert_with(|| moved_paths(asset, project));
        let child = |parent: NodeId, name: &str| {
            scene.nodes[parent].children.iter().copied().find(|&child| scene.nodes[child].name == name)
        };
        let follow = |path: &String| path.split('/').filter(|name| !name.is_empty()).try_fold(id, child);
        let matters =
            |&target: &NodeId| scene.subtree(target).iter().any(|&part| senses_or_blocks(&scene.nodes[part]));
        if let Some(target) = paths.iter().filter_map(follow).find(matters) {
            let name = quoted(&scene.nodes[target].name);
            scene.nodes[id]
                .caveats
                .push(format!("its {} moves {name}, which is read as it was saved", component.class));
        }
    }
}

/// Whether the node has a collider, a light or a script, and so is more than a picture.
fn senses_or_blocks(node: &Node) -> bool {
    node.body.is_some() || node.components.iter().next().is_some()
}

/// What a clip moves, or what the default states of a controller do.
fn moved_paths(asset: &Json, project: &mut Project<'_>) -> BTreeSet<String> {
    let mut open = |reference: &Json| {
        let is_text = |path: &&Path| path.extension().is_some_and(|it| it == "controller" || it == "anim");
        let path = project.asset(reference).filter(is_text).map(ToOwned::to_owned);
        path.and_then(|path| project.objects(&path)).unwrap_or_default()
    };
    let objects = open(asset);
    let defaults: BTreeSet<_> =
        objects.iter().map(|object| id_in(&object.fields["m_DefaultState"])).collect();
    let states = objects.iter().filter(|object| defaults.contains(&object.id));
    let clips: Vec<_> = states.flat_map(|state| open(&state.fields["m_Motion"])).collect();
    let curves =
        objects.iter().chain(&clips).flat_map(|clip| CURVES.iter().flat_map(|key| clip.fields.list(key)));
    let changes = |curve: &&Json| {
        curve["curve"].list("m_Curve").windows(2).any(|keys| keys[0]["value"] != keys[1]["value"])
    };
    curves.filter(changes).map(|curve| curve.text("path").into()).collect()
}
