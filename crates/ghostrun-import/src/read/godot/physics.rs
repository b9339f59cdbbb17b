//! Decides whether and how a Godot node collides, from its own properties and those of its ancestors.

use std::collections::{BTreeSet, HashMap};

use super::classes::{is_a_body, is_a_shape, is_an_area, is_csg};
use super::csg::is_inside_out;
use super::shapes::is_tangled;
use super::tree::Entry;
use super::variant::Entries;
use crate::scene::{Node, NodeId, PhysicsBody, Pose, Scene};

/// The caveat for a shape with one-way collision.
pub const ONE_WAY: &str = "its collision is one-way, but is read as blocking in both directions";

/// The values of `process_mode` that matter here, and the default of `disable_mode`.
const PROCESS_MODE_INHERIT: f64 = 0.0;
const PROCESS_MODE_DISABLED: f64 = 4.0;
const DISABLE_MODE_REMOVE: f64 = 0.0;

/// The part that one node plays in physics.
#[derive(Clone, Default)]
pub struct Physics {
    /// Where physics has the node's shape. A shape or a CSG child moves with its parent even if it is
    /// `top_level`.
    pub pose: Pose,
    /// Whether the node's own shape is left out of physics.
    pub is_switched_off: bool,
    pub is_a_csg_root: bool,
    /// Whether the node or one of its ancestors collides.
    pub is_in_a_body: bool,
    /// Whether the node's process mode, or the one that it inherits, is Disabled.
    is_paused: bool,
    owner: Owner,
}

/// What a node is to the shapes that are its direct children.
#[derive(Clone, Copy, Default)]
enum Owner {
    #[default]
    Nothing,
    /// A body or an area, which `is_removed` from physics while it is paused.
    Object { body: PhysicsBody, is_removed: bool, is_loose: bool },
    /// A node of a CSG tree. The tree has the `body` of its root, if that has collision.
    Csg { body: Option<PhysicsBody> },
}

impl Physics {
    /// The physics of a child, whose transform is `local` to its parent and `global` in the scene. Also sets the
    /// body and the caveats of the child's `node`.
    pub fn of_child(&self, entry: &Entry, local: Pose, global: Pose, node: &mut Node) -> Self {
        let (class, properties) = (entry.class.as_str(), &entry.properties);
        let mode = properties.number("process_mode", PROCESS_MODE_INHERIT);
        let is_paused =
            if mode == PROCESS_MODE_INHERIT { self.is_paused } else { mode == PROCESS_MODE_DISABLED };
        let mut child = Self { pose: global, is_paused, is_in_a_body: self.is_in_a_body, ..Self::default() };
        match self.owner {
            Owner::Object { body, is_removed, is_loose } if is_a_shape(class) => {
                (node.body, child.pose) = (Some(body), self.pose * local);
                child.is_switched_off = is_removed || properties.flag("disabled", false);
                node.caveats.extend(shape_caveats(entry, body, is_loose).map(Into::into));
            }
            _ if is_a_shape(class) => child.is_switched_off = properties.flag("disabled", false),
            Owner::Csg { body } if is_csg(class) => {
                (node.body, child.pose, child.owner) = (body, self.pose * local, self.owner);
                child.is_switched_off = self.is_switched_off || !properties.flag("visible", true);
            }
            _ if is_csg(class) => {
                node.body = properties.flag("use_collision", false).then(|| body_of(properties, true));
                (child.owner, child.is_a_csg_root) = (Owner::Csg { body: node.body }, true);
            }
            _ if class == "GridMap" => node.body = Some(body_of(properties, true)),
            _ if is_a_body(class) || is_an_area(class) => {
                let disable_mode = properties.number("disable_mode", DISABLE_MODE_REMOVE);
                child.is_in_a_body = true;
                child.owner = Owner::Object {
                    body: body_of(properties, is_a_body(class)),
                    is_removed: is_paused && disable_mode == DISABLE_MODE_REMOVE,
                    is_loose: class.starts_with("Rigid") && !is_paused && !properties.flag("freeze", false),
                };
            }
            // If a node's class is unknown, take the shapes under it for solid, as most shapes are.
            _ if class.is_empty() => {
                let body = PhysicsBody::on_all_layers(true);
                child.owner = Owner::Object { body, is_removed: is_paused, is_loose: false };
            }
            _ => {}
        }
        child.is_in_a_body |= node.body.is_some() && !is_a_shape(class);
        let is_an_actor = properties.has("script") && (!node.is_accessory || is_a_body(class));
        let is_a_scene = entry.parent.is_none() && mode == PROCESS_MODE_DISABLED;
        if is_paused && (is_an_actor || is_a_scene || class.starts_with("CharacterBody")) {
            node.caveats.push(
                "its process mode is Disabled, so it neither acts nor collides until a script changes that"
                    .into(),
            );
        }
        child
    }
}

fn body_of(properties: &Entries, is_solid: bool) -> PhysicsBody {
    let bits = |key| properties.number(key, 1.0) as u32;
    PhysicsBody { is_solid, layers: bits("collision_layer"), mask: bits("collision_mask") }
}

/// The ways in which a shape of `body` may collide differently in the game. A body `is_loose` if physics moves it.
fn shape_caveats(entry: &Entry, body: PhysicsBody, is_loose: bool) -> impl Iterator<Item = &'static str> {
    let caveats = [
        (body.is_solid && entry.properties.flag("one_way_collision", false), ONE_WAY),
        (is_loose, "it is a rigid body, which may fall or be pushed, but is read as fixed"),
        (
            entry.class == "CollisionPolygon2D" && is_tangled(&entry.properties),
            "its polygon crosses itself, so Godot gives it another shape or none",
        ),
    ];
    caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat))
}

/// Gives a caveat to each CSG shape with flipped faces that shares its tree with another shape. What Godot makes
/// of those depends on its version. `ids` holds the scene's node for each of `entries`.
pub fn note_combined_rooms(scene: &mut Scene, entries: &[Entry], ids: &[NodeId]) {
    let mut trees = HashMap::<usize, Vec<usize>>::new();
    for (index, entry) in entries.iter().enumerate() {
        let node = &scene.nodes[ids[index]];
        if is_csg(&entry.class) && node.body.is_some() && !node.is_disabled && !node.figures.is_empty() {
            let above = std::iter::successors(Some(index), |&child| entries[child].parent);
            let root = above.take_while(|&ancestor| is_csg(&entries[ancestor].class)).last();
            trees.entry(root.unwrap_or(index)).or_default().push(index);
        }
    }
    let combined = trees.into_values().filter(|shapes| shapes.len() > 1).flatten();
    for index in combined.filter(|&index| is_inside_out(&entries[index].properties)) {
        let caveat = "its faces are flipped, so Godot may drop the shapes that are combined with it";
        scene.nodes[ids[index]].caveats.push(caveat.into());
    }
}

/// Each `SubViewport` has a 2D physics world of its own. If several worlds hold solid shapes, as with a minimap,
/// then some of them cannot block the player.
pub fn note_separate_worlds(scene: &mut Scene) {
    let is_a_viewport =
        |&id: &NodeId| scene.nodes[id].classes.first().is_some_and(|class| class == "SubViewport");
    let solids =
        (0..scene.nodes.len()).filter(|&id| scene.nodes[id].is_solid() && !scene.nodes[id].is_disabled);
    let worlds: BTreeSet<_> = solids.map(|id| scene.self_and_ancestors(id).find(is_a_viewport)).collect();
    if worlds.len() > 1 && !scene.is_3d {
        for id in worlds.into_iter().flatten() {
            let caveat =
                "its bodies are in a physics world of their own, but are read as part of the one level";
            scene.nodes[id].caveats.push(caveat.into());
        }
    }
}
