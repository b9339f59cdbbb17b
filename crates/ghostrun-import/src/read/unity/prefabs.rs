//! Expands the prefab instances in a Unity file into ordinary objects, with their overrides applied.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;
use serde_json::json;

use super::project::Project;
use super::yaml::{self, Object, Unknown, id_in};
use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::{FileStack, file_name, malformed};

/// The ids that Unity gives to the game object and to the transform at the root of every model.
const MODEL_ROOTS: [i64; 2] = [919132149155446097, -8679921383154817045];
/// The longest array that an override may ask for.
const MAX_ARRAY_ITEMS: usize = 200_000;

/// Expands prefabs, and caches each by its path.
#[derive(Default)]
pub struct Prefabs {
    stack: FileStack,
    known: HashMap<PathBuf, Rc<[Object]>>,
    /// The running total of the values that instances and overrides have copied, which is limited.
    values: usize,
}

impl Prefabs {
    /// Parses a scene or a prefab, and returns its objects with every instance expanded.
    pub fn expand(
        &mut self,
        path: &Path,
        bytes: &[u8],
        project: &mut Project<'_>,
    ) -> Result<Vec<Object>, InputError> {
        self.stack.enter(path)?;
        let (stripped, objects): (Vec<_>, Vec<_>) =
            yaml::parse(bytes)?.into_iter().partition(|object| object.is_stripped);
        // A stripped object is this file's alias for an object inside an instance. For each instance's id,
        // list the aliases with the ids that they have in the prefab.
        let mut aliases = HashMap::<i64, Vec<(i64, &Object)>>::new();
        for object in &stripped {
            let instance = id_in(field_or_old_name(&object.fields, "m_PrefabInstance", "m_PrefabInternal"));
            let source = id_in(field_or_old_name(
                &object.fields,
                "m_CorrespondingSourceObject",
                "m_PrefabParentObject",
            ));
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
            limits::check(all.len(), limits::MAX_NODES, "objects")?;
        }
        self.stack.leave();
        Ok(all)
    }

    /// The objects of one prefab instance, with the ids that they have in the file that holds the instance.
    fn instance(
        &mut self,
        instance: &Object,
        aliases: &[(i64, &Object)],
        project: &mut Project<'_>,
    ) -> Result<Vec<Object>, InputError> {
        let source = field_or_old_name(&instance.fields, "m_SourcePrefab", "m_ParentPrefab");
        let changes = &instance.fields["m_Modification"];
        if source.text("guid").is_empty() {
            return Ok(Vec::new());
        }
        let asset = project.asset(source).cloned();
        let name = asset.as_ref().map_or(source.text("guid").into(), |asset| file_name(&asset.path));
        let mut objects = match asset {
            Some(asset) if !name.ends_with(".prefab") => {
                let unread =
                    asset.has_colliders.then(|| format!("the colliders of its model {name} cannot be read"));
                placeholder(changes, aliases, &name, unread)
            }
            Some(asset) if asset.path.is_file() => self.prefab(&asset.path, project)?.to_vec(),
            Some(_) => placeholder(changes, aliases, &name, Some(format!("its prefab {name} is missing"))),
            None => placeholder(
                changes,
                aliases,
                &name,
                Some(format!("its prefab is missing: no .meta file has the guid {name}")),
            ),
        };
        self.count(objects.iter().map(|object| weight(&object.fields)).sum())?;
        let removed =
            ["m_RemovedComponents", "m_RemovedGameObjects"].iter().flat_map(|key| changes.list(key));
        let removed: HashSet<_> = removed.map(id_in).collect();
        let root =
            objects.iter().find(|object| object.is_a_transform() && id_in(&object.fields["m_Father"]) == 0);
        let (root, root_object) =
            root.map_or((0, 0), |object| (object.id, id_in(&object.fields["m_GameObject"])));
        let mut overrides = HashMap::<i64, Vec<&Json>>::new();
        changes
            .list("m_Modifications")
            .iter()
            .for_each(|change| overrides.entry(id_in(&change["target"])).or_default().push(change));
        // Resize an array before setting its items, and an outer array before an inner one.
        let rank = |change: &&Json| {
            (
                !change.text("propertyPath").ends_with(".size"),
                change.text("propertyPath").matches("Array").count(),
            )
        };
        overrides.values_mut().for_each(|list| list.sort_by_key(rank));
        // An object with no alias gets the id that Unity gives it: the XOR of its id in the prefab and the
        // instance's id.
        let aliases: HashMap<_, _> = aliases.iter().map(|(source, alias)| (*source, alias.id)).collect();
        let renumbered = |id: i64| aliases.get(&id).copied().unwrap_or((id ^ instance.id) & i64::MAX);

        objects.retain(|object| !removed.contains(&object.id) || &*object.class == "GameObject");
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
            let objects = self.expand(path, &bytes, project).map_err(|error| error.in_file(path))?;
            self.known.insert(path.into(), objects.into());
        }
        Ok(self.known[path].clone())
    }

    fn count(&mut self, values: usize) -> Result<(), InputError> {
        self.values = self.values.saturating_add(values);
        limits::check(self.values, limits::MAX_VALUES, "values in its properties")
    }

    /// Applies one override to `fields`. Its path is such as `m_Points.m_Paths.Array.data[0].Array.size`.
    fn apply(&mut self, change: &Json, fields: &mut Json) -> Result<(), InputError> {
        let path = change.text("propertyPath");
        limits::check(path.split('.').count(), limits::MAX_DEPTH, "levels of nesting")?;
        let mut steps = path.split('.');
        let mut at = fields;
        while let Some(step) = steps.next() {
            if step != "Array" {
                if !at.is_object() {
                    *at = json!({});
                }
                at = &mut at[step];
                continue;
            }
            // Unity packs an array of integers into one text. Nothing here reads those, so the override is
            // skipped.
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
                    change.text("value").parse().map_err(|_| malformed(format!("{path} is not a size")))?;
                // Unity pads a longer array with copies of its last item.
                let last = items.last().cloned().unwrap_or_default();
                self.count(size.saturating_sub(items.len()).saturating_mul(weight(&last)))?;
                limits::check(size, MAX_ARRAY_ITEMS, "items in an array")?;
                items.resize(size, last);
                return Ok(());
            }
            let index =
                step.strip_prefix("data[").and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
            // Unity keeps an override after its item has been removed.
            let Some(item) = index.and_then(|index| items.get_mut(index)) else { return Ok(()) };
            at = item;
        }
        let is_a_reference =
            change.text("value").is_empty() && (at.is_object() || id_in(&change["objectReference"]) != 0);
        *at = change[if is_a_reference { "objectReference" } else { "value" }].clone();
        Ok(())
    }
}

/// Inserts the objects that the instance adds under `transform` into that transform's list of children.
fn add_children(transform: &mut Object, added: &[Json]) {
    for added in
        added.iter().filter(|addition| id_in(&addition["targetCorrespondingSourceObject"]) == transform.id)
    {
        let mut children = transform.fields.list("m_Children").to_vec();
        children.insert(
            added
                .text("insertIndex")
                .parse()
                .map_or(children.len(), |index: usize| index.min(children.len())),
            added["addedObject"].clone(),
        );
        transform.fields["m_Children"] = children.into();
    }
}

/// A rough measure of the memory that `value` takes, in values.
fn weight(value: &Json) -> usize {
    1 + match value {
        Json::Array(items) => items.iter().map(weight).sum(),
        Json::Object(entries) => entries.values().map(weight).sum(),
        Json::String(text) => text.len() / 32,
        _ => 0,
    }
}

/// A field by its name since Unity 2018.3, or else by its earlier name.
fn field_or_old_name<'a>(fields: &'a Json, name: &str, old_name: &str) -> &'a Json {
    fields.get(name).unwrap_or(&fields[old_name])
}

/// Changes the id in every reference within `value`, except for references to other files.
fn renumber(value: &mut Json, renumbered: &impl Fn(i64) -> i64) {
    match (id_in(value), value) {
        (0, Json::Object(entries)) => entries.values_mut().for_each(|member| renumber(member, renumbered)),
        (0, Json::Array(items)) => items.iter_mut().for_each(|item| renumber(item, renumbered)),
        (id @ (..0 | 1..), reference) if reference.get("guid").is_none() => {
            reference["fileID"] = renumbered(id).to_string().into()
        }
        _ => {}
    }
}

/// Placeholder objects for a model or a prefab that cannot be read: its root, and each inner object that the
/// file refers to. The root's ids are inferred from the instance's overrides. `unread` is the reason to
/// report, if the contents could matter.
fn placeholder(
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
    pair(root, 0, (!is_scaled).then_some(Unknown::Scale))
        .into_iter()
        .chain(inner.flat_map(|ids| pair(ids, root[1], Some(Unknown::WorldTransform))))
        .collect()
}
