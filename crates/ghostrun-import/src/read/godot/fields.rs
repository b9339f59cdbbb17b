//! Reads the variables that Godot scripts export into nodes' properties, and resolves their `NodePath`s.

use std::collections::HashMap;

use ghostrun_world::InputError;

use super::Reader;
use super::script::CODE;
use super::shapes::{points_2d, points_3d};
use super::tree::Entry;
use super::variant::{Entries, Variant};
use crate::scene::{NodeId, Properties, Value, Vec3};
use crate::source::stem;

/// Godot's own properties, which are read elsewhere or say nothing about the game's rules.
const BUILT_IN: [&str; 14] = [
    "position",
    "rotation",
    "scale",
    "skew",
    "transform",
    "script",
    "collision_layer",
    "collision_mask",
    "motion_mode",
    "unique_name_in_owner",
    "z_index",
    "visible",
    "polygon",
    "tile_map_data",
];

impl Reader<'_> {
    /// Gives each node its properties and its script's class names. `ids` holds the scene's node for each of
    /// `entries`.
    pub fn add_fields(&mut self, entries: &[Entry], ids: &[NodeId]) -> Result<(), InputError> {
        let paths = Paths::new(entries);
        for (index, entry) in entries.iter().enumerate() {
            let mut links = Vec::new();
            let mut link = |path: &str| {
                let target = paths.follow(index, path).map(|found| ids[found]);
                let key = target.map_or(path.into(), |id| format!("#{id}"));
                links.extend(target.map(|id| (key.clone(), id)));
                Value::Link(key)
            };
            let mut fields = self.fields(&entry.properties, &mut link)?;
            for (name, resource) in
                entry.properties.iter().filter_map(|(name, value)| Some((name, value.resource()?)))
            {
                // A custom resource holds the game's own settings, such as a guard's `stats.speed`.
                if resource.class == "Resource"
                    && let Ok(Ok(settings)) = self.project.open(resource)
                {
                    fields.set(name, Value::Record(self.fields(&settings.properties, &mut link)?));
                }
            }
            if let Some(file) =
                entry.properties.get("script").resource().and_then(|script| script.file.as_ref())
            {
                self.scene.nodes[ids[index]]
                    .classes
                    .extend([stem(&file.path), self.project.script(&file.path)?.class.clone()]);
            }
            self.scene.count_values(&fields)?;
            self.scene.nodes[ids[index]].properties = fields;
            let metadata = entry.properties.iter().filter_map(|(name, _)| name.strip_prefix("metadata/"));
            self.scene.nodes[ids[index]].metadata = metadata.map(Into::into).collect();
            self.scene.links.extend(links);
        }
        Ok(())
    }

    /// The script's defaults, overridden by the `stated` values. `link` turns a `NodePath` into a value.
    fn fields(
        &mut self,
        stated: &Entries,
        link: &mut dyn FnMut(&str) -> Value,
    ) -> Result<Properties, InputError> {
        let file = stated.get("script").resource().and_then(|script| script.file.as_ref());
        let script = file.map(|script| self.project.script(&script.path)).transpose()?.unwrap_or_default();
        let mut fields = Properties::default();
        for (name, variant) in script.defaults.iter().chain(stated.iter()) {
            let name = name.strip_prefix("metadata/").unwrap_or(name);
            if !BUILT_IN.contains(&name) && !name.starts_with('_') && !name.contains('/') {
                fields.set(name, value(variant, link));
            }
        }
        Ok(fields)
    }
}

/// Converts a value that is on no node, so that a `NodePath` in it means nothing.
pub fn plain_value(variant: &Variant) -> Value {
    value(variant, &mut |_| Value::Nothing)
}

fn value(variant: &Variant, link: &mut dyn FnMut(&str) -> Value) -> Value {
    let list = |items: &[Variant], link: &mut dyn FnMut(&str) -> Value| {
        Value::List(items.iter().map(|item| value(item, link)).collect())
    };
    match variant {
        Variant::Flag(flag) => Value::Flag(*flag),
        Variant::Number(number) => Value::Number(*number),
        Variant::Text(text) => Value::Text(text.clone()),
        Variant::Array(items) => list(items, link),
        Variant::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("NodePath", [Variant::Text(path)]) if !path.is_empty() => link(path),
            ("Vector2" | "Vector2i" | "Vector3" | "Vector3i", _) => {
                let numbers = variant.numbers();
                Value::Point(Vec3::from([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0))))
            }
            ("PackedVector2Array", _) => {
                Value::List(points_2d(variant).iter().map(|point| Value::Point(point.extend(0.0))).collect())
            }
            ("PackedVector3Array", _) => {
                Value::List(points_3d(variant).into_iter().map(Value::Point).collect())
            }
            (CODE, [code]) => Value::Code(code.text().into()),
            ("PackedStringArray", _) => list(arguments, link),
            _ => Value::Nothing,
        },
        _ => Value::Nothing,
    }
}

/// Resolves `NodePath`s among the entries of one tree.
struct Paths<'a> {
    entries: &'a [Entry],
    /// Each entry's index, by its parent's index and its name.
    children: HashMap<(usize, &'a str), usize>,
    /// The nodes that `%Name` can refer to, by the root of the scene in which the name is unique and by that
    /// name.
    unique: HashMap<(usize, &'a str), usize>,
}

impl<'a> Paths<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        let mut paths = Self { entries, children: HashMap::new(), unique: HashMap::new() };
        for (index, entry) in entries.iter().enumerate() {
            let Some(parent) = entry.parent else { continue };
            paths.children.insert((parent, &entry.name), index);
            if entry.properties.flag("unique_name_in_owner", false) {
                let owner = paths.scene_roots(parent).next().unwrap_or(0);
                paths.unique.insert((owner, &entry.name), index);
            }
        }
        paths
    }

    /// The roots of the scene instances that hold the entry `from`, innermost first.
    fn scene_roots(&self, from: usize) -> impl Iterator<Item = usize> {
        let self_and_ancestors = std::iter::successors(Some(from), |&index| self.entries[index].parent);
        self_and_ancestors.filter(|&index| index == 0 || !self.entries[index].scenes.is_empty())
    }

    /// The entry that `path` leads to from the entry `from`. A `:property` suffix is ignored.
    fn follow(&self, from: usize, path: &str) -> Option<usize> {
        let path = path.split(':').next()?;
        // In a running game the scene's root is `/root/Name`, so skip the three parts "", "root" and "Name".
        let (from, skipped) = if path.starts_with("/root/") { (0, 3) } else { (from, 0) };
        path.split('/').skip(skipped).try_fold(from, |at, name| match (name, name.strip_prefix('%')) {
            (_, Some(name)) => self.scene_roots(at).find_map(|root| self.unique.get(&(root, name))).copied(),
            (".", _) => Some(at),
            ("..", _) => self.entries[at].parent,
            _ => self.children.get(&(at, name)).copied(),
        })
    }
}
