//! Tells a guard that is parented to another guard from a part of that guard, such as a sprite with the same name.

use std::collections::HashSet;

use ghostrun_world::DoubtKind;
use ghostrun_world::text::quoted;

use super::Builder;
use super::bounds::reference_length;
use super::entities::Entity;
use super::roles::{Roles, best_match};
use super::routes::Routes;
use crate::mapping::{Kind, Mapping};
use crate::names::without_copy_number;
use crate::scene::{NodeId, NodeType, Scene};

/// Marks each guard that is below another guard, and is not just a part of it, as standing alone.
pub fn separate_nested_guards(scene: &mut Scene, mapping: &Mapping) {
    let pairs = nested_pairs(scene, mapping);
    if pairs.is_empty() {
        return;
    }
    // A guard's waypoints may be named after it, as in "Guard-1".
    let roles = Roles::new(scene, mapping, &HashSet::new());
    let routes = Routes::new(scene, &roles);
    let guards = roles.entities().filter(|(_, rule)| rule.kind == Kind::Guard);
    let waypoints: HashSet<_> = guards
        .take(ghostrun_world::limits::GUARDS)
        .flat_map(|(id, rule)| routes.of(id, rule).nodes)
        .filter(|&id| !is_a_character(scene, id))
        .collect();
    let is_separate = |&(outer, inner): &(NodeId, NodeId)| {
        !waypoints.contains(&inner) && are_two_guards(scene, outer, inner)
    };
    for (_, inner) in Vec::from_iter(pairs.into_iter().filter(is_separate)) {
        scene.nodes[inner].stands_alone = true;
    }
}

/// Each object that a rule names as a guard and that is below another, after the nearest such other.
fn nested_pairs(scene: &Scene, mapping: &Mapping) -> Vec<(NodeId, NodeId)> {
    let is_named = |id: NodeId| {
        let mut rules = mapping.rules.iter().filter(|rule| rule.kind == Kind::Guard);
        scene.nodes[id].node_type == NodeType::Object
            && rules.any(|rule| best_match(rule, scene, id).is_some_and(|found| found.is_direct()))
    };
    let is_below_an_object = |&id: &NodeId| {
        scene.self_and_ancestors(id).skip(1).any(|above| scene.nodes[above].node_type == NodeType::Object)
    };
    let outer = |id: NodeId| {
        scene.self_and_ancestors(id).skip(1).find(|&above| above != Scene::ROOT && is_named(above))
    };
    let inner = (0..scene.nodes.len()).filter(is_below_an_object).filter(|&id| is_named(id));
    inner.filter_map(|id| Some((outer(id)?, id))).collect()
}

/// Whether `inner` is a guard of its own: it is built like `outer`, or is too far away to be a part of it.
fn are_two_guards(scene: &Scene, outer: NodeId, inner: NodeId) -> bool {
    let [a, b] = [outer, inner].map(|id| &scene.nodes[id]);
    let distance = scene.horizontal(a.at() - b.at()).length();
    let shares_a_prefab = a.prefabs.iter().any(|prefab| !prefab.is_empty() && b.prefabs.contains(prefab));
    let is_a_copy = distance > 0.0 && without_copy_number(&a.name) == without_copy_number(&b.name);
    let are_characters = is_a_character(scene, outer) && is_a_character(scene, inner);
    shares_a_prefab
        || a.classes == b.classes && (is_a_copy || are_characters)
        || distance > 2.0 * reference_length(scene) && is_a_character(scene, outer)
}

/// Whether a node has the makings of a guard, and is more than a marker or a holder of other nodes.
fn is_a_character(scene: &Scene, id: NodeId) -> bool {
    let node = &scene.nodes[id];
    node.prefabs.iter().any(|prefab| !prefab.is_empty())
        || ["fov", "range"].iter().any(|name| node.properties.get(name).is_some())
        || node.children.iter().any(|&child| scene.nodes[child].is_solid())
}

impl Builder<'_> {
    /// Doubts each guard below another, since an engine moves and turns a child with its parent.
    pub fn doubt_nested_guards(&mut self, entities: &[Entity<'_>]) {
        let scene = self.scene;
        for inner in entities.iter().filter(|entity| scene.nodes[entity.node].stands_alone) {
            let entity_at = |id: NodeId| entities.iter().find(|entity| entity.node == id);
            let Some(outer) = scene.self_and_ancestors(inner.node).skip(1).find_map(entity_at) else {
                continue;
            };
            let [name, parent] = [inner, outer].map(|entity| quoted(&entity.id));
            let message = format!(
                "guard {name} is a child of guard {parent}, so the game may move it with that guard, but here it moves alone"
            );
            let help = format!("in the editor, move {name} out from under {parent}");
            self.doubt_patrol(DoubtKind::Approximation, &inner.id, message, help);
        }
    }
}
