//! Questions about a scene's things that every part of a draft asks: their names, parts, scripts and routes.

use super::project::Project;
use super::scripts::{Code, squeezed};
use super::vocabulary::{ENOUGH, ROUTE};
use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, Scene, Value};

/// The most parts of one thing that are looked at.
const MAX_PARTS: usize = 200;
/// How the names of Unity's own components end.
const UNITY_COMPONENTS: [&str; 15] = [
    "Collider",
    "Collider2D",
    "Renderer",
    "MeshFilter",
    "Rigidbody",
    "Rigidbody2D",
    "Animator",
    "Animation",
    "AudioSource",
    "AudioListener",
    "NavMeshAgent",
    "NavMeshObstacle",
    "CharacterController",
    "ParticleSystem",
    "Tilemap",
];

/// A scene with its project.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub scene: &'a Scene,
    pub project: &'a Project,
}

impl<'a> Survey<'a> {
    pub fn node(self, id: NodeId) -> &'a Node {
        &self.scene.nodes[id]
    }

    pub fn is_an_engine(self) -> bool {
        self.scene.editor.is_an_engine()
    }

    /// The nodes that are switched on, without the root.
    pub fn ids(self) -> impl Iterator<Item = NodeId> + use<'a> {
        (1..self.scene.nodes.len()).filter(move |&id| !self.node(id).is_disabled)
    }

    /// The node's classes that the game defines, and not the engine.
    pub fn own_classes(self, id: NodeId) -> impl Iterator<Item = &'a str> {
        let editor = self.scene.editor;
        let is_built_in = move |class: &str| {
            editor == Editor::Unity
                && (is_a_guid(class)
                    || ["Camera", "Light"].contains(&class)
                    || UNITY_COMPONENTS.iter().any(|end| class.ends_with(end)))
        };
        let classes = self.node(id).classes.iter().skip(usize::from(editor == Editor::Godot));
        classes.map(String::as_str).filter(move |class| !class.is_empty() && !is_built_in(class))
    }

    /// Whether the node has a script, even one whose file is missing.
    pub fn is_scripted(self, id: NodeId) -> bool {
        self.own_classes(id).next().is_some() || self.node(id).classes.iter().any(|class| is_a_guid(class))
    }

    /// Every name that the game gives the node. In a map, a tile's properties and a `type` are names too.
    pub fn labels(self, id: NodeId) -> Vec<&'a str> {
        let node = self.node(id);
        let prefabs =
            node.prefabs.iter().map(|file| file.rsplit_once('.').map_or(&file[..], |(stem, _)| stem));
        let mut labels: Vec<_> = prefabs.chain(self.own_classes(id)).collect();
        labels.extend(node.tags.iter().map(String::as_str));
        labels.extend(self.has_own_name(id).then_some(node.name.as_str()));
        labels.extend(self.marks(id).map(|(name, word)| word.unwrap_or(name)));
        labels.retain(|label| !label.is_empty());
        labels
    }

    /// Whether the designer named the node. A reader calls a map's nameless object after its layer or its class.
    pub fn has_own_name(self, id: NodeId) -> bool {
        let node = self.node(id);
        let is_made_up = || {
            self.own_classes(id).any(|class| node.name.starts_with(class))
                || node
                    .parent
                    .is_some_and(|layer| node.name.starts_with(&format!("{} #", self.node(layer).name)))
        };
        node.node_type == NodeType::Object && !node.name.is_empty() && (self.is_an_engine() || !is_made_up())
    }

    /// The properties that say what a thing is: any of a tile's, and a map object's `type` with its value.
    pub fn marks(self, id: NodeId) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let node = self.node(id);
        node.properties.iter().filter_map(move |(name, value)| match value {
            Value::Text(word)
                if !self.is_an_engine() && ["type", "kind"].contains(&&*name.to_lowercase()) =>
            {
                Some((name.as_str(), Some(word.as_str())))
            }
            _ => (node.node_type == NodeType::Tile && value.flag() != Some(false))
                .then_some((name.as_str(), None)),
        })
    }

    /// Whether one of the node's classes is among `classes`, with or without `2D` or `3D` at its end.
    pub fn is_a(self, id: NodeId, classes: &[&str]) -> bool {
        let is_listed =
            |class: &String| classes.contains(&class.trim_end_matches("2D").trim_end_matches("3D"));
        self.is_an_engine() && self.node(id).classes.iter().any(is_listed)
    }

    /// Whether the node belongs to a flat picture over a 3D scene in Godot, such as a minimap.
    pub fn is_an_overlay(self, id: NodeId) -> bool {
        let mut types =
            self.scene.self_and_ancestors(id).filter_map(|above| self.node(above).classes.first());
        self.scene.editor == Editor::Godot
            && self.scene.is_3d
            && types
                .find(|name| name.ends_with("2D") || name.ends_with("3D"))
                .is_some_and(|name| name.ends_with("2D"))
    }

    pub fn is_tagged_player(self, id: NodeId) -> bool {
        self.node(id).tags.iter().any(|tag| tag.eq_ignore_ascii_case("player"))
    }

    /// Whether the node steers the camera that draws the game, as those of Cinemachine and Phantom Camera do.
    pub fn is_a_virtual_camera(self, id: NodeId) -> bool {
        let node = self.node(id);
        let is_of_a_rig = |class: &String| {
            ["cinemachine", "phantomcamera"].iter().any(|rig| squeezed(class).starts_with(rig))
        };
        node.classes.iter().any(is_of_a_rig)
            || ["m_Lens.FieldOfView", "Lens.FieldOfView"]
                .iter()
                .any(|name| node.properties.get(name).is_some())
    }

    /// Whether the node is a body that moves.
    pub fn is_a_character(self, id: NodeId) -> bool {
        self.is_a(id, &["CharacterBody", "RigidBody", "Rigidbody", "CharacterController", "NavMeshAgent"])
    }

    /// Whether the node has no prefab, script or shape, as a folder or a marker in an engine has none.
    pub fn is_plain(self, id: NodeId) -> bool {
        let node = self.node(id);
        self.is_an_engine()
            && node.prefabs.concat().is_empty()
            && !self.is_scripted(id)
            && !self.is_a_character(id)
            && node.children.iter().all(|&child| self.node(child).body.is_none())
    }

    /// The node and its descendants in breadth-first order, without other characters that it holds. A node may wrap
    /// its own body, as its only child that is a character.
    pub fn parts(self, id: NodeId) -> Vec<NodeId> {
        let mut bodies = self.node(id).children.iter().copied().filter(|&child| self.is_a_character(child));
        let body = bodies.next().filter(|_| !self.is_a_character(id) && bodies.next().is_none());
        let is_own = |child: NodeId| !self.is_a_character(child) || Some(child) == body;
        let mut parts = vec![id];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            let children = self.node(part).children.iter().copied();
            let own = children.filter(|&child| !self.node(child).is_disabled && is_own(child));
            parts.extend(own.take(MAX_PARTS - parts.len()));
            next += 1;
        }
        parts
    }

    pub fn has_part(self, id: NodeId, is_wanted: impl Fn(&Node) -> bool) -> bool {
        self.parts(id).into_iter().any(|part| is_wanted(self.node(part)))
    }

    /// The scripts of these nodes.
    pub fn code(self, ids: &[NodeId]) -> Code<'a> {
        let mut code = Code(Vec::new());
        let classes = ids.iter().flat_map(|&id| self.own_classes(id));
        for script in classes.flat_map(|class| self.project.scripts.of_class(class)) {
            if code.0.iter().all(|known| known.file != script.file) {
                code.0.push(script);
            }
        }
        code
    }

    /// The node that a value refers to.
    pub fn linked(self, value: &Value) -> Option<NodeId> {
        if let Value::Link(key) = value { self.scene.links.get(key).copied() } else { None }
    }

    /// How much a property looks like a route, by its name and by what it holds. It is 0 if it cannot be one.
    pub fn route_score(self, name: &str, value: &Value) -> i32 {
        let is_a_place = |item: &Value| match item {
            Value::Link(_) => self.linked(item).is_none_or(|id| !self.is_a_character(id)),
            Value::Record(members) => {
                members.iter().any(|(_, member)| matches!(member, Value::Point(_) | Value::Link(_)))
            }
            other => matches!(other, Value::Point(_)),
        };
        let shape = match value {
            Value::List(items) if items.iter().any(is_a_place) => {
                let markers =
                    items.iter().filter_map(|item| self.linked(item)).filter(|&id| self.is_plain(id));
                let is_drawn = !self.is_an_engine() && matches!(items[0], Value::Point(_));
                if is_drawn { ENOUGH } else { 2 + i32::from(markers.count() > 1) }
            }
            Value::Link(_) if self.linked(value).is_some_and(|id| self.node(id).is_drawn_by_points) => 3,
            Value::Link(_) if is_a_place(value) => 0,
            Value::Point(_) if self.scene.editor == Editor::Ldtk => 0,
            Value::Text(text) if !text.is_empty() && !self.is_an_engine() => 0,
            _ => return 0,
        };
        shape + ROUTE.score(name).unwrap_or(0)
    }
}

/// Whether `class` is the GUID by which a Unity script goes when its file is missing.
fn is_a_guid(class: &str) -> bool {
    class.len() == 32 && class.chars().all(|digit| digit.is_ascii_hexdigit())
}
