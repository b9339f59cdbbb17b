//! A file's objects, with every prefab instance spelt out and its overrides applied.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;
use serde_json::json;

use super::project::Project;
use super::yaml::{self, Object, Unknown, id_in};
use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::{Chain, damaged, file_name};

/// The ids that Unity gives the game object and the transform at the root of every model.
const MODEL_ROOTS: [i64; 2] = [919132149155446097, -8679921383154817045];
/// Of one array.
const MOST_ITEMS: usize = 200_000;

#[derive(Default)]
pub struct Prefabs {
    chain: Chain,
    known: HashMap<PathBuf, Rc<[Object]>>,
    /// Those that instances and overrides have copied.
    values: usize,
}

impl Prefabs {
    pub fn spell_out(
        &mut self,
        path: &Path,
        bytes: &[u8],
        project: &mut Project<'_>,
    ) -> Result<Vec<Object>, InputError> {
        self.chain.enter(path)?;
        let (stripped, objects): (Vec<_>, Vec<_>) =
            yaml::parse(bytes)?.into_iter().partition(|it| it.is_stripped);
        // For each instance, the ids that this file gives to the objects of it that it refers to.
        let mut aliases = HashMap::<i64, Vec<(i64, &Object)>>::new();
        for object in &stripped {
            let instance = id_in(either(&object.fields, "m_PrefabInstance", "m_PrefabInternal"));
            let source = id_in(either(&object.fields, "m_CorrespondingSourceObject", "m_PrefabParentObject"));
            aliases.entry(instance).or_default().push((source, object));
        }
        let mut all = Vec::new();
        for object in objects {
            match &*object.class {
                "PrefabInstance" | "Prefab" => all.extend(self.instance(
                    &object,
                    aliases.get(&object.id).map_or(&[], Vec::as_slice),
                    project,
                )?),
                _ => all.push(object),
            }
            limits::check(all.len(), limits::NODES, "objects")?;
        }
        self.chain.leave();
        Ok(all)
    }

    fn instance(
        &mut self,
        instance: &Object,
        aliases: &[(i64, &Object)],
        project: &mut Project<'_>,
    ) -> Result<Vec<Object>, InputError> {
        let (source, changes) = (
            either(&instance.fields, "m_SourcePrefab", "m_ParentPrefab"),
            &instance.fields["m_Modification"],
        );
        if source.text("guid").is_empty() {
            return Ok(Vec::new());
        }
        let asset = project.asset(source).cloned();
        let name = asset.as_ref().map_or(source.text("guid").into(), |it| file_name(&it.path));
        let mut objects = match asset {
            Some(asset) if !name.ends_with(".prefab") => {
                let unread =
                    asset.has_colliders.then(|| format!("the colliders of its model {name} cannot be read"));
                stand_in(changes, aliases, &name, unread)
            }
            Some(asset) if asset.path.is_file() => self.prefab(&asset.path, project)?.to_vec(),
            Some(_) => stand_in(changes, aliases, &name, Some(format!("its prefab {name} is missing"))),
            None => stand_in(
                changes,
                aliases,
                &name,
                Some(format!("its prefab is missing: no .meta file has the guid {name}")),
            ),
        };
        self.count(objects.iter().map(|it| weight(&it.fields)).sum())?;
        let removed =
            ["m_RemovedComponents", "m_RemovedGameObjects"].iter().flat_map(|key| changes.list(key));
        let removed: HashSet<_> = removed.map(id_in).collect();
        let root = objects.iter().find(|it| it.is_a_transform() && id_in(&it.fields["m_Father"]) == 0);
        let (root, root_object) = root.map_or((0, 0), |it| (it.id, id_in(&it.fields["m_GameObject"])));
        let mut overrides = HashMap::<i64, Vec<&Json>>::new();
        changes
            .list("m_Modifications")
            .iter()
            .for_each(|it| overrides.entry(id_in(&it["target"])).or_default().push(it));
        // An array is given its size before its items, and an outer one before an inner.
        let rank = |it: &&Json| {
            (!it.text("propertyPath").ends_with(".size"), it.text("propertyPath").matches("Array").count())
        };
        overrides.values_mut().for_each(|it| it.sort_by_key(rank));
        // Unless the file says otherwise, an object's id is made from the instance's and its source's.
        let aliases: HashMap<_, _> = aliases.iter().map(|(source, it)| (*source, it.id)).collect();
        let renumbered = |id: i64| aliases.get(&id).copied().unwrap_or((id ^ instance.id) & i64::MAX);

        objects.retain(|it| !removed.contains(&it.id) || &*it.class == "GameObject");
        for object in &mut objects {
            renumber(&mut object.fields, &renumbered);
            for change in overrides.get(&object.id).into_iter().flatten() {
                self.apply(change, &mut object.fields)?;
            }
            add_children(object, changes.list("m_AddedGameObjects"));
            if removed.contains(&object.id) {
                object.fields["m_IsActive"] = "0".into();
            }
            if object.id == root {
                object.fields["m_Father"] = changes["m_TransformParent"].clone();
            } else if object.id == root_object {
                object.prefabs.push(name.clone());
            }
            object.id = renumbered(object.id);
        }
        Ok(objects)
    }

    fn prefab(&mut self, path: &Path, project: &mut Project<'_>) -> Result<Rc<[Object]>, InputError> {
        if !self.known.contains_key(path) {
            let bytes = project.sources.bytes("prefab", path)?;
            let objects = self.spell_out(path, &bytes, project).map_err(|error| error.in_file(path))?;
            self.known.insert(path.into(), objects.into());
        }
        Ok(self.known[path].clone())
    }

    fn count(&mut self, values: usize) -> Result<(), InputError> {
        self.values = self.values.saturating_add(values);
        limits::check(self.values, limits::VALUES, "values in its properties")
    }

    /// One override, whose path is such as `m_Points.m_Paths.Array.data[0].Array.size`.
    fn apply(&mut self, change: &Json, fields: &mut Json) -> Result<(), InputError> {
        let path = change.text("propertyPath");
        limits::check(path.split('.').count(), limits::DEPTH, "levels of nesting")?;
        let (mut steps, mut at) = (path.split('.'), fields);
        while let Some(step) = steps.next() {
            if step != "Array" {
                if !at.is_object() {
                    *at = json!({});
                }
                at = &mut at[step];
                continue;
            }
            // Arrays of whole numbers are packed into one text, and nothing here reads them.
            let Json::Array(items) = (if at.is_null() {
                *at = json!([]);
                at
            } else {
                at
            }) else {
                return Ok(());
            };
            let step = steps.next().unwrap_or_default();
            if step == "size" {
                let size: usize =
                    change.text("value").parse().map_err(|_| damaged(format!("{path} is not a size")))?;
                // Unity fills a longer array with copies of its last item.
                let last = items.last().cloned().unwrap_or_default();
                self.count(size.saturating_sub(items.len()).saturating_mul(weight(&last)))?;
                limits::check(size, MOST_ITEMS, "items in an array")?;
                items.resize(size, last);
                return Ok(());
            }
            let index = step.strip_prefix("data[").and_then(|it| it.strip_suffix(']')?.parse::<usize>().ok());
            // An override outlives the item that it was for.
            let Some(item) = index.and_then(|index| items.get_mut(index)) else { return Ok(()) };
            at = item;
        }
        let is_a_reference =
            change.text("value").is_empty() && (at.is_object() || id_in(&change["objectReference"]) != 0);
        *at = change[if is_a_reference { "objectReference" } else { "value" }].clone();
        Ok(())
    }
}

/// Lists, in their order, the objects that the instance's user has put under this transform.
fn add_children(transform: &mut Object, added: &[Json]) {
    for added in added.iter().filter(|it| id_in(&it["targetCorrespondingSourceObject"]) == transform.id) {
        let mut children = transform.fields.list("m_Children").to_vec();
        children.insert(
            added.text("insertIndex").parse().map_or(children.len(), |it: usize| it.min(children.len())),
            added["addedObject"].clone(),
        );
        transform.fields["m_Children"] = children.into();
    }
}

fn weight(value: &Json) -> usize {
    1 + match value {
        Json::Array(items) => items.iter().map(weight).sum(),
        Json::Object(entries) => entries.values().map(weight).sum(),
        Json::String(text) => text.len() / 32,
        _ => 0,
    }
}

/// A field by its name since Unity 2018.3, or its name before.
fn either<'a>(fields: &'a Json, name: &str, old_name: &str) -> &'a Json {
    fields.get(name).unwrap_or(&fields[old_name])
}

fn renumber(value: &mut Json, renumbered: &impl Fn(i64) -> i64) {
    match (id_in(value), value) {
        (0, Json::Object(entries)) => entries.values_mut().for_each(|it| renumber(it, renumbered)),
        (0, Json::Array(items)) => items.iter_mut().for_each(|it| renumber(it, renumbered)),
        (id @ (..0 | 1..), reference) if reference.get("guid").is_none() => {
            reference["fileID"] = renumbered(id).to_string().into()
        }
        _ => {}
    }
}

/// The root of a prefab that cannot be read, known by the overrides that every instance has.
fn stand_in(changes: &Json, aliases: &[(i64, &Object)], name: &str, unread: Option<String>) -> Vec<Object> {
    // Only the root has all of its transform overridden.
    let most_changed = |paths: &[&str], class: &str, otherwise: i64| {
        let mut counts = BTreeMap::<i64, usize>::new();
        let changed = changes
            .list("m_Modifications")
            .iter()
            .filter(|it| paths.iter().any(|path| it.text("propertyPath").starts_with(path)));
        changed.for_each(|it| *counts.entry(id_in(&it["target"])).or_default() += 1);
        let referred_to = aliases.iter().find(|it| &*it.1.class == class).map(|it| it.0);
        counts
            .into_iter()
            .max_by_key(|it| (MODEL_ROOTS.contains(&it.0), it.1))
            .map(|it| it.0)
            .or(referred_to)
            .unwrap_or(otherwise)
    };
    let root = [
        most_changed(&["m_Name"], "GameObject", 1),
        most_changed(&["m_Local", "m_RootOrder"], "Transform", 2),
    ];
    let is_scaled = changes
        .list("m_Modifications")
        .iter()
        .any(|it| it.text("propertyPath") == "m_LocalScale.x" && id_in(&it["target"]) == root[1]);
    let pair = |[object, transform]: [i64; 2], father: i64, unknown: Option<Unknown>| {
        let link = |id: i64| json!({"fileID": id.to_string()});
        let (unread, fields) = (
            unread.clone().filter(|_| father == 0),
            json!({"m_GameObject": link(object), "m_Father": link(father)}),
        );
        [
            Object { unread, unknown, ..Object::new(object, "GameObject", json!({"m_Name": name})) },
            Object::new(transform, "Transform", fields),
        ]
    };
    let inner = aliases.iter().filter(|it| !root.contains(&it.0)).filter_map(|&(id, it)| match &*it.class {
        "GameObject" => Some([id, !id]),
        _ => it.is_a_transform().then_some([!id, id]),
    });
    pair(root, 0, (!is_scaled).then_some(Unknown::Scale))
        .into_iter()
        .chain(inner.flat_map(|it| pair(it, root[1], Some(Unknown::Place))))
        .collect()
}
