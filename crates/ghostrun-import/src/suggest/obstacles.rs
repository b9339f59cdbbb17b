//! Drafts the walls, fences, screens and cover: from the physics in an engine, and from names in a map.

use std::collections::BTreeSet;

use super::cast::Cast;
use super::fields::{Fields, best};
use super::matches::{Condition, picked, selectors};
use super::survey::Survey;
use super::table::{Table, comment, literal, one_or_list, some_of};
use super::vocabulary::{COVER, ENOUGH, FENCE, SIGHT_MASK, WALL};
use super::words::Meaning;
use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, PhysicsBody};

/// A mask with at most this many layers is drafted whole, so that it holds for the game's other levels.
const MAX_LAYERS: u32 = 8;

/// The rules for an engine's colliders. A layer is a wall if it stops both the player and the guards' rays, a fence if
/// it stops only the player, and a screen if it stops only the rays.
pub fn of_an_engine(
    survey: Survey<'_>,
    cast: &Cast<'_>,
    player: Option<NodeId>,
    guards: &[NodeId],
) -> String {
    let nodes = || survey.ids().filter(|&id| !cast.is_taken(id)).map(|id| survey.node(id));
    let scenery: Vec<_> = nodes().filter_map(|node| on_its_layers(survey, node)).collect();
    let solids = || scenery.iter().filter(|body| body.is_solid);
    let solid_layers = solids().fold(0, |layers, body| layers | body.layers);
    let stops = stopping_layers(survey, player, nodes());
    let mut table = Table::default();
    let sight = sight_mask(survey, guards);
    if sight.is_none() && !guards.is_empty() {
        table.unsure(
            "sight",
            "nothing shows what stops the guards' sight; what they see through is a [[fence]]",
        );
    }
    let hides = sight.unwrap_or(stops);
    let sees_areas = |&part: &NodeId| {
        survey.node(part).properties.get("collide_with_areas").and_then(|value| value.flag()) == Some(true)
    };
    let hits_triggers = guards.first().is_some_and(|&guard| survey.parts(guard).iter().any(sees_areas));
    let can_hide = |body: &&PhysicsBody| body.is_solid || hits_triggers;
    let hiding_layers = scenery.iter().filter(can_hide).fold(0, |layers, body| layers | body.layers);
    let layers = |mask: u32, present: u32, condition: &str| {
        let shown = if mask.count_ones() <= MAX_LAYERS { mask } else { mask & present };
        let names = (0..32).filter(|bit| shown >> bit & 1 == 1).map(|bit| layer_name(survey, bit));
        Vec::from_iter(
            (mask & present != 0)
                .then(|| format!("physics_layer = {}{condition}", one_or_list(names.collect()))),
        )
    };
    let only_solids = if hits_triggers { "" } else { ", solid = true" };
    let optional = Table::optional();
    let is_all_wall = solids().all(|body| body.layers & stops == 0 || body.layers & hides & stops != 0);
    let mut text = if is_all_wall
        && stops & solid_layers != 0
        && (stops & !hides == 0 || hides.count_ones() > MAX_LAYERS)
    {
        table.written("wall", &["solid = true".into()])
    } else {
        table.written("wall", &layers(stops & hides, solid_layers, ""))
            + &optional.written("fence", &layers(stops & !hides, solid_layers, ""))
    };
    text += &optional.written("screen", &layers(hides & !stops, hiding_layers, only_solids));
    let mut cover = cast.called(&COVER);
    cover.retain(|&id| survey.has_part(id, Node::is_trigger) && !survey.has_part(id, Node::is_solid));
    text + &optional.written("cover", &selectors(survey, &cover, &[]))
}

/// The node's body, with a bit for each of the layers that the editor shows. A Unity body's own bits stand for the
/// ways in which the scene's colliders are filtered, and so cannot be compared with a script's mask.
fn on_its_layers(survey: Survey<'_>, node: &Node) -> Option<PhysicsBody> {
    let body = node.body?;
    let layer = node.physics_layers.first().filter(|_| survey.scene.editor == Editor::Unity);
    let bit = layer.and_then(|layer| 1u32.checked_shl(layer.parse().ok()?));
    Some(PhysicsBody { layers: bit.unwrap_or(body.layers), ..body })
}

/// The physics layers that stop the player. In Unity, those are all but the ones whose `scenery` lets the player by.
fn stopping_layers<'a>(
    survey: Survey<'a>,
    player: Option<NodeId>,
    scenery: impl Iterator<Item = &'a Node>,
) -> u32 {
    let own = player.into_iter().flat_map(|id| survey.parts(id)).filter_map(|id| survey.node(id).body);
    let mask =
        own.filter(|body| body.is_solid).map(|body| body.mask).reduce(|a, b| a | b).unwrap_or(u32::MAX);
    if survey.scene.editor != Editor::Unity {
        return mask;
    }
    let (mut stopping, mut passed) = (0, 0);
    for node in scenery.filter(|node| node.is_solid()) {
        let layers = on_its_layers(survey, node).map_or(0, |body| body.layers);
        match node.body.is_some_and(|body| body.layers & mask != 0) {
            true => stopping |= layers,
            false => passed |= layers,
        }
    }
    stopping | !passed
}

/// The physics layers that stop the guards' rays, if a field, a ray node or a script says which.
fn sight_mask(survey: Survey<'_>, guards: &[NodeId]) -> Option<u32> {
    let fields = Fields::of(survey, guards);
    if let Some(field) = best(&fields.numbers(&SIGHT_MASK)) {
        return Some(field.largest() as u32);
    }
    let parts = guards.iter().flat_map(|&guard| survey.parts(guard));
    let rays = parts.filter(|&part| survey.is_a(part, &["RayCast"]));
    let ray = rays.min_by_key(|&ray| -SIGHT_MASK.context(&survey.node(ray).name));
    if let Some(mask) = ray.and_then(|ray| survey.node(ray).properties.get("collision_mask")?.number()) {
        return Some(mask as u32);
    }
    let named: String =
        fields.code.lines().filter(|line| line.contains("GetMask(") && !line.contains('~')).collect();
    if !named.is_empty() {
        let is_named =
            |node: &&Node| node.physics_layers.iter().any(|layer| named.contains(&format!("\"{layer}\"")));
        let bodies =
            survey.scene.nodes.iter().filter(is_named).filter_map(|node| on_its_layers(survey, node));
        return Some(bodies.fold(0, |mask, body| mask | body.layers));
    }
    // A ray with no mask hits every layer, but for Unity's "Ignore Raycast".
    let all = if survey.scene.editor == Editor::Unity { !(1 << 2) } else { u32::MAX };
    (fields.code.has(&["raycast(", "linecast(", "intersectray("]) && !fields.code.has(&["mask"]))
        .then_some(all)
}

/// The physics layer of this bit as TOML: its name if it has one, or else its number.
fn layer_name(survey: Survey<'_>, bit: u32) -> String {
    let number = (bit + u32::from(survey.scene.editor == Editor::Godot)).to_string();
    let mut pairs = survey.scene.nodes.iter().flat_map(|node| node.physics_layers.windows(2));
    let named = pairs.find(|pair| pair[0] == number && pair[1].parse::<u32>().is_err());
    named.map_or(number, |pair| literal(&pair[1]))
}

/// The rules for a map's layers, classes and tiles.
pub fn of_a_map(survey: Survey<'_>, cast: &Cast<'_>) -> String {
    let mut text = String::new();
    for (kind, meaning) in [("wall", &WALL), ("fence", &FENCE), ("cover", &COVER)] {
        let mut selectors = named_areas(survey, cast, meaning);
        let is_a_wall = |id: NodeId| survey.node(id).is_solid() && !cast.is_taken(id);
        selectors.extend((kind == "wall" && survey.ids().any(is_a_wall)).then(|| "solid = true".into()));
        text += &if kind == "wall" { Table::default() } else { Table::optional() }.written(kind, &selectors);
        if kind == "wall" && selectors.is_empty() {
            let layers =
                survey.ids().map(|id| survey.node(id)).filter(|node| node.node_type == NodeType::Layer);
            let layers = some_of(layers.map(|layer| literal(&layer.name)));
            text += &format!(
                "\n{}",
                comment(&format!("Nothing here is clearly a wall. The layers are {layers}."))
            );
        }
    }
    text
}

/// The selectors of the classes, tags, properties and layers whose names have this meaning.
fn named_areas(survey: Survey<'_>, cast: &Cast<'_>, meaning: &Meaning) -> Vec<String> {
    let fits = |name: &&str| meaning.best([*name]) >= ENOUGH;
    let mut conditions = Vec::new();
    // A layer whose things say what they are may hold floor too, so it is not taken whole.
    let mut sorted_layers = BTreeSet::new();
    for id in survey.ids().filter(|&id| !cast.is_taken(id) && survey.node(id).node_type != NodeType::Layer) {
        let node = survey.node(id);
        let classes = survey.own_classes(id).filter(fits).map(Condition::Class);
        let tags = node.tags.iter().map(String::as_str).filter(fits).map(Condition::Tag);
        let marks =
            survey.marks(id).filter(|(name, word)| fits(&word.unwrap_or(name))).map(|(name, word)| {
                let is_a_flag = node
                    .properties
                    .get(name)
                    .and_then(|value| value.as_text())
                    .is_some_and(|text| text == "true");
                Condition::Where(name, word.unwrap_or(if is_a_flag { "true" } else { "*" }))
            });
        if let Some(condition) = classes.chain(tags).chain(marks).next() {
            sorted_layers.extend(node.parent.filter(|_| survey.scene.editor == Editor::Ldtk));
            if !conditions.contains(&condition) {
                conditions.push(condition);
            }
        }
    }
    let is_a_layer =
        |id: &NodeId| survey.node(*id).node_type == NodeType::Layer && !survey.node(*id).children.is_empty();
    let layers: Vec<_> = survey
        .ids()
        .filter(is_a_layer)
        .map(|id| (id, meaning.best([survey.node(id).name.as_str()])))
        .collect();
    // Beside a layer "walls", a layer "wall tiles" is only their artwork.
    let top = layers.iter().map(|&(_, score)| score).fold(ENOUGH, i32::max);
    for (id, _) in layers.into_iter().filter(|(id, score)| *score == top && !sorted_layers.contains(id)) {
        let condition = Condition::Layer(&survey.node(id).name);
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    conditions.retain(|&condition| !picked(survey, &[condition]).is_empty());
    conditions.into_iter().map(Condition::text).collect()
}
