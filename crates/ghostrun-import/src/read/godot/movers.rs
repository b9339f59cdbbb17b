//! Finds the nodes that Godot moves or switches with no script: the targets of an animation that plays by
//! itself, and those of a remote transform. Each gets a caveat, since it is read as it was saved.

use std::collections::BTreeMap;
use std::rc::Rc;

use ghostrun_world::text::quoted;

use super::Reader;
use super::paths::{Paths, path_in};
use super::tree::Entry;
use super::variant::{Entries, Resource, Variant};
use crate::scene::NodeId;

/// The properties that say where a node is, or whether it collides.
const PHYSICAL: [&str; 14] = [
    "position",
    "global_position",
    "rotation",
    "rotation_degrees",
    "global_rotation",
    "quaternion",
    "scale",
    "transform",
    "progress",
    "progress_ratio",
    "disabled",
    "collision_layer",
    "collision_enabled",
    "polygon",
];

impl Reader<'_> {
    /// `ids` holds the scene's node for each of `entries`.
    pub fn note_movers(&mut self, entries: &[Entry], ids: &[NodeId], paths: &Paths<'_>) {
        let mut caveats = BTreeMap::new();
        for (index, Entry { class, name, properties, .. }) in entries.iter().enumerate() {
            if class.starts_with("RemoteTransform") {
                let target =
                    path_in(properties.get("remote_path")).and_then(|path| paths.follow(index, path));
                let caveat =
                    || format!("the {class} {} moves it, but it is read as it was saved", quoted(name));
                caveats.extend(target.map(|target| (target, caveat())));
            } else if class == "AnimationPlayer"
                && let Some(animation) = self.autoplayed(properties)
                && let Some(root) = paths.follow(index, path_in(properties.get("root_node")).unwrap_or(".."))
            {
                let title = quoted(properties.get("autoplay").text());
                for (target, property) in
                    changes(&animation.properties, entries, |path| paths.follow(root, path))
                {
                    let part = quoted(&entries[target].name);
                    let caveat = format!(
                        "the animation {title} changes the {property} of {part}, which is read as it was saved"
                    );
                    caveats.insert(target, caveat);
                }
            }
        }
        for (target, caveat) in caveats {
            let nodes = &self.scene.nodes;
            let senses_or_blocks = |&id: &NodeId| {
                nodes[id].body.is_some() || nodes[id].classes.iter().any(|class| class.contains("Cast"))
            };
            // What only moves pictures does not matter.
            if !nodes[ids[target]].is_accessory && entries[target].properties.has("script")
                || entries[target].class.starts_with("PathFollow")
                || self.scene.subtree(ids[target]).iter().any(senses_or_blocks)
            {
                // A shape that starts out disabled is not in the level, so its body gets the caveat.
                let holder =
                    self.scene.self_and_ancestors(ids[target]).take(2).find(|&id| !nodes[id].is_disabled);
                if let Some(id) = holder {
                    self.scene.nodes[id].caveats.push(caveat);
                }
            }
        }
    }

    /// The animation that an `AnimationPlayer` plays when the scene starts, if it can be read.
    fn autoplayed(&mut self, player: &Entries) -> Option<Rc<Resource>> {
        let title = Some(player.get("autoplay").text()).filter(|title| !title.is_empty())?;
        let (library, name) = title.split_once('/').unwrap_or(("", title));
        // Godot 4.6 stores each library under a key of its own, and earlier versions store one dictionary.
        let library = player
            .get(&format!("libraries/{library}"))
            .resource()
            .or(player.get("libraries").member(library).resource());
        let library = self.project.open(library?).ok()?.ok()?;
        self.project.open(library.properties.get("_data").member(name).resource()?).ok()?.ok()
    }
}

/// The entries whose place or collision an animation changes, each with the name of the property. `follow` finds
/// the entry for a track's path.
fn changes<'a>(
    animation: &'a Entries,
    entries: &[Entry],
    follow: impl Fn(&str) -> Option<usize>,
) -> Vec<(usize, &'a str)> {
    let by_key: BTreeMap<_, _> = animation.iter().collect();
    let change = |(key, path): (&'a str, &'a Variant)| {
        let (track, path) = (key.strip_suffix("/path")?, path_in(path)?);
        let setting = |name: &str| by_key.get(format!("{track}/{name}").as_str()).copied();
        // A track such as `position_3d` has its property in its type. With a suffix it moves only a bone.
        let of_type = setting("type")?.text().strip_suffix("_3d");
        let property = path.split(':').nth(1).xor(of_type).filter(|property| PHYSICAL.contains(property))?;
        let target = follow(path)?;
        let values = setting("keys")?.member("values").items();
        let saved = entries[target].properties.stated(property);
        let is_still = !values.is_empty()
            && values.iter().all(|value| parts(value) == parts(&values[0]))
            && saved.map_or(is_neutral(property, &values[0]), |saved| parts(saved) == parts(&values[0]));
        (!is_still && !matches!(setting("enabled"), Some(Variant::Flag(false)))).then_some((target, property))
    };
    animation.iter().filter_map(change).collect()
}

/// Whether `value` is what `property` is when a scene leaves it out.
fn is_neutral(property: &str, value: &Variant) -> bool {
    let default = f64::from(["scale", "collision_layer", "collision_enabled"].contains(&property));
    parts(value).iter().all(|&part| part == default)
}

/// A flag, a number or a vector as numbers, for comparing.
fn parts(value: &Variant) -> Vec<f64> {
    match value {
        Variant::Flag(flag) => vec![f64::from(*flag)],
        Variant::Number(number) => vec![*number],
        _ => value.numbers(),
    }
}
