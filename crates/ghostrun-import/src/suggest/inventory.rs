//! The comments that end a draft: the names that a `match` can use.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::Survey;
use super::table::literal;
use crate::names::{normalized, without_copy_number};
use crate::scene::NodeType;

/// The most names that are listed under one key.
const MAX_NAMES: usize = 12;
/// The width at which a list of names is wrapped.
const WIDTH: usize = 120;

/// The commonest names under each key of a `match`, with how many things have each.
pub fn names(survey: Survey<'_>) -> String {
    let mut counts = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for id in survey.ids().filter(|&id| !survey.node(id).is_synthetic) {
        let node = survey.node(id);
        let mut names = Vec::new();
        // A layer's number comes just before its name, if it has one.
        let layers = if node.body.is_some() { &node.physics_layers[..] } else { &[] };
        let is_a_name = |at: usize| layers.get(at).is_some_and(|layer| layer.parse::<u32>().is_err());
        let shown = (0..layers.len()).filter(|&at| is_a_name(at) || !is_a_name(at + 1));
        names.extend(shown.map(|at| ("physics_layer", &layers[at][..])));
        // A mapping should name the instances that the designer placed, and not their insides.
        let mut above = survey.scene.self_and_ancestors(id).skip(1).map(|holder| survey.node(holder));
        if !above.any(|holder| holder.node_type == NodeType::Object && !holder.prefabs.concat().is_empty()) {
            let is_a_layer = node.node_type == NodeType::Layer && !node.children.is_empty();
            names.extend(is_a_layer.then_some(("layer", &node.name[..])));
            names.extend(survey.has_own_name(id).then(|| ("name", without_copy_number(&node.name))));
            names.extend(survey.own_classes(id).map(|name| ("class", name)));
            names.extend(node.prefabs.iter().map(|name| ("prefab", &name[..])));
            names.extend(node.tags.iter().map(|name| ("tag", &name[..])));
            names.extend(survey.marks(id).map(|(name, _)| ("where", name)));
            names.extend(
                node.tile_ids
                    .first()
                    .filter(|_| node.name.starts_with("value "))
                    .map(|name| ("tile", &name[..])),
            );
        }
        for (key, name) in names.into_iter().filter(|(_, name)| !name.is_empty()) {
            *counts.entry(key).or_default().entry(name).or_default() += 1;
        }
    }
    let mut text =
        String::from("\n# The commonest names that a match can use, each with how many things have it:\n");
    for (key, names) in counts {
        let mut names = Vec::from_iter(names);
        // A match takes a script's file and its class for one name.
        let mut seen = BTreeSet::new();
        names.retain(|(name, _)| seen.insert(normalized(name)));
        names.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let shown = names.iter().take(MAX_NAMES).map(|(name, count)| format!("{} ({count})", literal(name)));
        let more = (names.len() > MAX_NAMES).then(|| format!("and {} more", names.len() - MAX_NAMES));
        let mut line = format!("#   {key}:");
        for item in shown.chain(more) {
            if line.len() + item.len() + 2 > WIDTH {
                text += &(std::mem::replace(&mut line, "#    ".into()) + "\n");
            }
            line += &format!(" {item},");
        }
        text += &format!("{}\n", line.trim_end_matches(','));
    }
    text
}
