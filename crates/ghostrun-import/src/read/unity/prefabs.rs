//! Expands the prefab instances in a Unity file into ordinary objects, with their overrides applied.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::models::{hidden_colliders, placeholder};
use super::overrides::{self, ValueCount};
use super::project::Project;
use super::yaml::{self, Object, id_in};
use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::{FileStack, file_name};

/// Expands prefabs, and caches each by its path.
#[derive(Default)]
pub struct Prefabs {
    stack: FileStack,
    known: HashMap<PathBuf, Rc<[Object]>>,
    values: ValueCount,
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
        let objects = yaml::parse(bytes)?;
        let instance_of = |object: &Object| {
            id_in(field_or_old_name(&object.fields, "m_PrefabInstance", "m_PrefabInternal"))
        };
        let source_of = |object: &Object| {
            id_in(field_or_old_name(&object.fields, "m_CorrespondingSourceObject", "m_PrefabParentObject"))
        };
        // A stripped object is this file's alias for an object inside an instance. Unity 4 does not mark it.
        let (stripped, objects): (Vec<_>, Vec<_>) = objects
            .into_iter()
            .partition(|object| object.is_stripped || instance_of(object) != 0 && source_of(object) != 0);
        // For each instance's id, list the aliases with the ids that they have in the prefab.
        let mut aliases = HashMap::<i64, Vec<(i64, &Object)>>::new();
        for object in &stripped {
            aliases.entry(instance_of(object)).or_default().push((source_of(object), object));
        }
        let mut all = Vec::new();
        for mut object in objects {
            match &*object.class {
                "PrefabInstance" | "Prefab" => all.extend(self.instance(
                    &object,
                    aliases.get(&object.id).map_or(&[], Vec::as_slice),
                    project,
                )?),
                _ => {
                    project.script(&object.fields).load(&mut object.fields);
                    all.push(object);
                }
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
        let asset = project.asset(source).map(Path::to_owned);
        let name = asset.as_deref().map_or(source.text("guid").into(), file_name);
        let mut objects = match asset {
            Some(path) if !name.to_lowercase().ends_with(".prefab") => {
                placeholder(changes, aliases, &name, hidden_colliders(&name, &project.meta(&path)))
            }
            Some(path) if path.is_file() => self.prefab(&path, project)?.to_vec(),
            Some(_) => placeholder(changes, aliases, &name, Some(format!("its prefab {name} is missing"))),
            None => placeholder(
                changes,
                aliases,
                &name,
                Some(format!("its prefab is missing: no .meta file has the guid {name}")),
            ),
        };
        objects.iter().try_for_each(|object| self.values.add(1, &object.fields))?;
        let removed =
            ["m_RemovedComponents", "m_RemovedGameObjects"].iter().flat_map(|key| changes.list(key));
        let removed: HashSet<_> = removed.map(id_in).collect();
        let root =
            objects.iter().find(|object| object.is_a_transform() && id_in(&object.fields["m_Father"]) == 0);
        let (root, root_object) =
            root.map_or((0, 0), |object| (object.id, id_in(&object.fields["m_GameObject"])));
        let mut by_target = HashMap::<i64, Vec<&Json>>::new();
        for change in changes.list("m_Modifications") {
            // Unity keeps the overrides of a prefab that the instance once had, and does not apply them.
            if ["", source.text("guid")].contains(&change["target"].text("guid")) {
                by_target.entry(id_in(&change["target"])).or_default().push(change);
            }
        }
        // An object with no alias gets the id that Unity gives it: the XOR of its id in the prefab and the
        // instance's id.
        let aliases: HashMap<_, _> = aliases.iter().map(|(source, alias)| (*source, alias.id)).collect();
        let renumbered = |id: i64| aliases.get(&id).copied().unwrap_or((id ^ instance.id) & i64::MAX);

        objects.retain(|object| !removed.contains(&object.id) || &*object.class == "GameObject");
        for object in &mut objects {
            renumber(&mut object.fields, &renumbered);
            if let Some(changes) = by_target.get(&object.id) {
                let script = project.script(&object.fields);
                overrides::apply(changes, &script, object, &mut self.values)?;
            }
            add_children(object, changes.list("m_AddedGameObjects"));
            object.is_removed |= removed.contains(&object.id);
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
