//! The comments that end a draft: what cannot be read, and the names that a `match` can use.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::Survey;
use super::table::{Table, literal, one_or_list};
use crate::names::without_copy_number;
use crate::scene::{NodeType, Unreadable};

/// The most names that are listed under one key.
const MAX_NAMES: usize = 30;

/// An `[[ignore]]` rule, as a comment, for the things whose contents cannot be read.
pub fn unreadable(survey: Survey<'_>) -> String {
    let ids = survey.ids().filter(|&id| matches!(survey.node(id).unreadable, Some(Unreadable::Contents(_))));
    let names: BTreeSet<_> = ids.map(|id| literal(without_copy_number(&survey.scene.label(id)))).collect();
    let selector =
        (!names.is_empty()).then(|| format!("name = {}", one_or_list(names.into_iter().collect())));
    let reason = "These cannot be read. If they have no bearing on stealth, take the # off these lines.";
    Table::default().offered("ignore", selector.as_slice(), reason)
}

/// The commonest names under each key of a `match`, with how many things have each.
pub fn names(survey: Survey<'_>) -> String {
    let mut counts = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for id in survey.ids().filter(|&id| !survey.node(id).is_synthetic) {
        let node = survey.node(id);
        let mut names = Vec::new();
        names.extend(
            node.physics_layers
                .iter()
                .filter(|_| node.body.is_some())
                .map(|name| ("physics_layer", &name[..])),
        );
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
    let mut text = String::from("\n# The names in the file, each with how many things have it:\n");
    for (key, names) in counts {
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let shown = names.iter().take(MAX_NAMES).map(|(name, count)| format!("{} ({count})", literal(name)));
        let more = if names.len() > MAX_NAMES { ", …" } else { "" };
        text += &format!("#   {key}: {}{more}\n", Vec::from_iter(shown).join(", "));
    }
    text
}
