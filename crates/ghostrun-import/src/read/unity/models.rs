//! Stands in for the prefabs whose objects cannot be read: models, layered images and missing files.

use std::collections::BTreeMap;

use serde_json::json;

use super::yaml::{Object, Unknown, id_in};
use crate::read::json::{Fields, Json};

/// The ids that Unity gives to the game object and to the transform at the root of every model.
const MODEL_ROOTS: [i64; 2] = [919132149155446097, -8679921383154817045];
/// The extensions of models, which have colliders only if their import settings ask for them.
const MODELS: [&str; 13] =
    ["fbx", "obj", "blend", "dae", "glb", "gltf", "3ds", "dxf", "max", "ma", "mb", "c4d", "skp"];
/// The extensions of the images that Unity imports as prefabs of sprites.
const IMAGES: [&str; 5] = ["psd", "psb", "ase", "aseprite", "svg"];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extensions.contains(&extension.to_lowercase().as_str()))
}

/// Why an instance of the imported file `name` may hold colliders, if it may. `meta` is its `.meta` file.
pub fn hidden_colliders(name: &str, meta: &str) -> Option<String> {
    if has_extension(name, &MODELS) || has_extension(name, &IMAGES) {
        let asks_for_them = ["addColliders: 1", "generateColliders: 1"].iter().any(|key| meta.contains(key));
        asks_for_them.then(|| format!("the colliders of its model {name} cannot be read"))
    } else {
        Some(format!("its prefab is made from {name} by an importer, so its colliders cannot be read"))
    }
}

/// Placeholder objects for a model or a prefab that cannot be read: its root, and each inner object that the
/// file refers to. The root's ids are inferred from the instance's overrides. `unread` is the reason to
/// report, if the contents could matter.
pub fn placeholder(
    changes: &Json,
    aliases: &[(i64, &Object)],
    name: &str,
    unread: Option<String>,
) -> Vec<Object> {
    // Every instance overrides the name and the whole transform of its root, so the root is the most
    // overridden object.
    let most_changed = |paths: &[&str], class: &str, default: i64| {
        let mut counts = BTreeMap::<i64, usize>::new();
        let changed = changes
            .list("m_Modifications")
            .iter()
            .filter(|change| paths.iter().any(|path| change.text("propertyPath").starts_with(path)));
        changed.for_each(|change| *counts.entry(id_in(&change["target"])).or_default() += 1);
        let referred_to = aliases.iter().find(|(_, alias)| &*alias.class == class).map(|&(id, _)| id);
        counts
            .into_iter()
            .max_by_key(|&(id, count)| (MODEL_ROOTS.contains(&id), count))
            .map(|(id, _)| id)
            .or(referred_to)
            .unwrap_or(default)
    };
    let root = [
        most_changed(&["m_Name"], "GameObject", 1),
        most_changed(&["m_Local", "m_RootOrder"], "Transform", 2),
    ];
    let is_scaled = changes
        .list("m_Modifications")
        .iter()
        .any(|change| change.text("propertyPath") == "m_LocalScale.x" && id_in(&change["target"]) == root[1]);
    let pair = |[object, transform]: [i64; 2], parent: i64, unknown: Option<Unknown>| {
        let link = |id: i64| json!({"fileID": id.to_string()});
        let unread = unread.clone().filter(|_| parent == 0);
        let fields = json!({"m_GameObject": link(object), "m_Father": link(parent)});
        [
            Object { unread, unknown, ..Object::new(object, "GameObject", json!({"m_Name": name})) },
            Object::new(transform, "Transform", fields),
        ]
    };
    // An alias gives the id of a game object or of a transform. The other of the pair gets the complement of
    // that id.
    let inner =
        aliases.iter().filter(|(id, _)| !root.contains(id)).filter_map(|&(id, alias)| match &*alias.class {
            "GameObject" => Some([id, !id]),
            _ => alias.is_a_transform().then_some([!id, id]),
        });
    pair(root, 0, (!is_scaled && !has_extension(name, &IMAGES)).then_some(Unknown::Scale))
        .into_iter()
        .chain(inner.flat_map(|ids| pair(ids, root[1], Some(Unknown::WorldTransform))))
        .collect()
}
