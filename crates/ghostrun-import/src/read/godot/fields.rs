//! The variables that scripts export, and the nodes that their paths lead to.

use std::collections::HashMap;

use ghostrun_world::InputError;

use super::Reader;
use super::script::CODE;
use super::shapes::{points_2d, points_3d};
use super::text::{Entries, Variant};
use super::tree::Entry;
use crate::scene::{NodeId, Properties, Value, Vec3};
use crate::source::stem;

/// Godot's own, which have been read already or say nothing about the game.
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
    /// `ids` has the node of each entry.
    pub fn add_fields(&mut self, entries: &[Entry], ids: &[NodeId]) -> Result<(), InputError> {
        let paths = Paths::new(entries);
        for (index, entry) in entries.iter().enumerate() {
            let mut links = Vec::new();
            let mut link = |path: &str| {
                let target = paths.follow(index, path).map(|it| ids[it]);
                let key = target.map_or(path.into(), |id| format!("#{id}"));
                links.extend(target.map(|id| (key.clone(), id)));
                Value::Link(key)
            };
            let mut fields = self.fields(&entry.properties, &mut link)?;
            for (name, resource) in
                entry.properties.iter().filter_map(|(name, it)| Some((name, it.resource()?)))
            {
                // A game's own settings, such as a guard's `stats.speed`.
                if resource.class == "Resource"
                    && let Ok(Ok(settings)) = self.project.open(resource)
                {
                    fields.set(name, Value::Record(self.fields(&settings.properties, &mut link)?));
                }
            }
            if let Some(file) = entry.properties.get("script").resource().and_then(|it| it.file.as_ref()) {
                self.scene.nodes[ids[index]]
                    .classes
                    .extend([stem(&file.path), self.project.script(&file.path)?.class.clone()]);
            }
            self.scene.count_values(&fields)?;
            self.scene.nodes[ids[index]].properties = fields;
            self.scene.links.extend(links);
        }
        Ok(())
    }

    fn fields(
        &mut self,
        stated: &Entries,
        link: &mut dyn FnMut(&str) -> Value,
    ) -> Result<Properties, InputError> {
        let file = stated.get("script").resource().and_then(|it| it.file.as_ref());
        let script = file.map(|it| self.project.script(&it.path)).transpose()?.unwrap_or_default();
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

pub fn plain_value(variant: &Variant) -> Value {
    value(variant, &mut |_| Value::Nothing)
}

fn value(variant: &Variant, link: &mut dyn FnMut(&str) -> Value) -> Value {
    let list = |items: &[Variant], link: &mut dyn FnMut(&str) -> Value| {
        Value::List(items.iter().map(|it| value(it, link)).collect())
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
                Value::List(points_2d(variant).iter().map(|it| Value::Point(it.extend(0.0))).collect())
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

struct Paths<'a> {
    entries: &'a [Entry],
    children: HashMap<(usize, &'a str), usize>,
    /// By the root of the scene that they are unique in.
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

    fn scene_roots(&self, from: usize) -> impl Iterator<Item = usize> {
        let upwards = std::iter::successors(Some(from), |&it| self.entries[it].parent);
        upwards.filter(|&it| it == 0 || !self.entries[it].scenes.is_empty())
    }

    fn follow(&self, from: usize, path: &str) -> Option<usize> {
        let path = path.split(':').next()?;
        // A running game has the scene's root under `/root`.
        let (from, skipped) = if path.starts_with("/root/") { (0, 3) } else { (from, 0) };
        path.split('/').skip(skipped).try_fold(from, |at, name| match (name, name.strip_prefix('%')) {
            (_, Some(name)) => self.scene_roots(at).find_map(|root| self.unique.get(&(root, name))).copied(),
            (".", _) => Some(at),
            ("..", _) => self.entries[at].parent,
            _ => self.children.get(&(at, name)).copied(),
        })
    }
}
