//! Finds a node's property, which a part of the node or its layer may hold for it.

use crate::Editor;
use crate::scene::{NodeId, NodeType, Scene, Value};

/// Looks up a property on a node. Failing that, it looks on the node's descendants if the mapping names the
/// property (`is_named`), and then on the ancestors that the node inherits from: its layers in Tiled, or a
/// collider's owner.
pub fn property<'s>(scene: &'s Scene, id: NodeId, name: &str, is_named: bool) -> Option<&'s Value> {
    let of = |id: NodeId| scene.nodes[id].property(name);
    let node = &scene.nodes[id];
    // In Godot a collider is a node of its own. The designer gives values to the body or the area above it.
    let is_a_collider = node.node_type == NodeType::Collider
        || scene.editor == Editor::Godot
            && node.classes.first().is_some_and(|class| class.starts_with("Collision"));
    let inherits = |&ancestor: &NodeId| {
        scene.editor == Editor::Tiled && ancestor != Scene::ROOT
            || is_a_collider && Some(ancestor) == node.parent
    };
    let of_a_part = || is_named.then(|| scene.subtree(id).into_iter().find_map(of)).flatten();
    of(id).or_else(of_a_part).or_else(|| scene.self_and_ancestors(id).filter(inherits).find_map(of))
}
