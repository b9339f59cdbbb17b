//! Reads Unity's text scenes and prefabs.
//!
//! `yaml` parses a file into objects, `project` finds assets by their GUIDs, and `prefabs` expands prefab
//! instances. This module then walks the transforms, and turns each game object into a node of the [`Scene`].
//! `fields` gives the node its values, `physics` its colliders and `tilemap` its tiles.

mod animations;
mod auto_tiling;
mod colliders;
mod composite;
mod contacts;
mod csharp;
mod fields;
mod grid;
mod hierarchy;
mod models;
mod overrides;
mod physics;
mod prefabs;
mod project;
mod script;
mod sprites;
mod tilemap;
mod transform;
mod yaml;

use std::collections::HashMap;
use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use super::json::Fields;
use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, Scene, Unreadable};
use crate::source::{Sources, malformed, stem};
use animations::Animations;
use composite::{Composite, Part};
use contacts::Filters;
use hierarchy::Hierarchy;
use prefabs::Prefabs;
use project::Project;
use sprites::Sprites;
use transform::WorldTransform;
use yaml::{Object, Unknown, id_in};

struct Reader<'a> {
    project: Project<'a>,
    hierarchy: Hierarchy<'a>,
    /// The components that are not in the scene yet, by the id of their game object.
    components: HashMap<i64, Vec<&'a Object>>,
    /// The transforms that are not in the scene yet, by the id of their parent transform.
    children: HashMap<i64, Vec<&'a Object>>,
    scene: Scene,
    sprites: Sprites,
    animations: Animations,
    filters: Filters,
    composites: Vec<Composite<'a>>,
    /// The parts of each composite collider, by the composite's id.
    parts: HashMap<i64, Vec<Part>>,
    /// The shapes of the `NavMeshObstacle`s that have no collider beside them.
    navigation_obstacles: Vec<NodeId>,
    /// The number of enabled 3D colliders less the number of 2D ones. Its sign decides whether the scene is 3D.
    balance_of_3d: isize,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let mut project = Project::around(path, sources);
    let objects = Prefabs::default().expand(path, bytes, &mut project)?;
    let (mut components, mut children) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for object in &objects {
        components.entry(object.owner()).or_default().push(object);
        if object.is_a_transform() {
            children.entry(id_in(&object.fields["m_Father"])).or_default().push(object);
        }
    }
    let mut root = Node::new(NodeType::Layer, stem(path));
    root.caveats.extend(project.unread_settings.iter().map(|file| {
        format!("{file} cannot be read as text, so its names of layers or its collision matrix are left out")
    }));
    let mut reader = Reader {
        project,
        hierarchy: Hierarchy::new(&objects),
        components,
        children,
        scene: Scene::new(Editor::Unity, root),
        sprites: Sprites::default(),
        animations: Animations::default(),
        filters: Filters::default(),
        composites: Vec::new(),
        parts: HashMap::new(),
        navigation_obstacles: Vec::new(),
        balance_of_3d: 0,
    };
    reader.add_children(Scene::ROOT, 0, WorldTransform::ORIGIN)?;
    reader.check_none_is_lost(&objects)?;
    reader.finish_physics()?;
    reader.scene.is_3d = reader.balance_of_3d > 0;
    Ok(reader.scene)
}

impl<'a> Reader<'a> {
    /// Adds the subtrees under the transform with the id `transform`, in the order of Unity's hierarchy. The
    /// id 0 is the root.
    fn add_children(
        &mut self,
        parent: NodeId,
        transform: i64,
        place: WorldTransform,
    ) -> Result<(), InputError> {
        let mut children = self.children.remove(&transform).unwrap_or_default();
        let listed = self.hierarchy.get(transform).map_or(&[][..], |parent| parent.fields.list("m_Children"));
        let order: HashMap<_, _> = listed.iter().map(id_in).zip(0..).collect();
        children.sort_by_key(|child| {
            (
                order.get(&child.id).copied().unwrap_or(usize::MAX),
                child.fields.text("m_RootOrder").parse::<usize>().ok(),
            )
        });
        for child in children {
            if self.hierarchy.game_object(child)?.is_removed {
                self.discard(child);
                continue;
            }
            let place = place.of_child(&child.fields)?;
            let id = self.add_game_object(parent, child, place)?;
            self.add_children(id, child.id, place)?;
            let players = ["Animator", "Animation"].map(|class| self.hierarchy.beside(child, class));
            for player in players.into_iter().flatten().filter(|player| player.is_enabled()) {
                self.animations.note_movers(&mut self.scene, id, player, &mut self.project);
            }
        }
        Ok(())
    }

    /// Leaves out the subtree of a game object that a prefab instance has removed.
    fn discard(&mut self, transform: &'a Object) {
        let mut pending = vec![transform];
        while let Some(transform) = pending.pop() {
            self.components.remove(&transform.owner());
            pending.extend(self.children.remove(&transform.id).unwrap_or_default());
        }
    }

    /// Refuses a file with a transform or a collider that the walk from the root did not reach. Such a
    /// transform has a missing parent, or is its own ancestor.
    fn check_none_is_lost(&self, objects: &[Object]) -> Result<(), InputError> {
        let is_lost = |object: &&Object| {
            object.is_a_transform() && self.children.contains_key(&id_in(&object.fields["m_Father"]))
        };
        if let Some(lost) = objects.iter().find(is_lost) {
            let name = quoted(self.hierarchy.game_object(lost)?.fields.text("m_Name"));
            return Err(malformed(format!("the parents of {name} form a cycle, or one of them is missing")));
        }
        match objects
            .iter()
            .find(|object| object.is_a_collider() && self.components.contains_key(&object.owner()))
        {
            Some(lost) => {
                Err(malformed(format!("the {} &{} belongs to no game object", lost.class, lost.id)))
            }
            None => Ok(()),
        }
    }

    /// Adds the node for one game object. Its components become classes, properties and colliders.
    fn add_game_object(
        &mut self,
        parent: NodeId,
        transform: &'a Object,
        place: WorldTransform,
    ) -> Result<NodeId, InputError> {
        let object = self.hierarchy.game_object(transform)?;
        let components = self.components.remove(&object.id).unwrap_or_default();
        let tilemap = components.iter().find(|component| &*component.class == "Tilemap");
        // A `RectTransform` is part of the user interface, where "Start" and "Exit" are buttons.
        let is_a_container = tilemap.is_some() || &*transform.class == "RectTransform";
        let mut node = Node::new(
            if is_a_container { NodeType::Layer } else { NodeType::Object },
            object.fields.text("m_Name"),
        );
        node.pose = place.pose;
        node.prefabs = object.prefabs.clone();
        // Unity leaves an object with the tag EditorOnly out of the built game.
        node.is_disabled =
            object.fields.text("m_IsActive") == "0" || object.fields.text("m_TagString") == "EditorOnly";
        node.tags.extend(Some(object.fields.text("m_TagString").into()).filter(|tag| tag != "Untagged"));
        node.physics_layers = self.project.layer(object.fields.text("m_Layer"));
        let has_a_collider = components.iter().any(|component| component.is_a_collider());
        let has_unknown_place = object.unknown == Some(Unknown::WorldTransform)
            && (has_a_collider || self.children.contains_key(&transform.id));
        node.unreadable = object
            .unread
            .clone()
            .or(has_unknown_place.then(|| "its place within its model cannot be read".into()))
            .map(Unreadable::Contents);
        if object.unknown == Some(Unknown::Scale) && has_a_collider {
            node.caveats.push("its scale is in its model's file, and is taken to be 1".into());
        }
        fields::add_components(&mut node, &components, &mut self.project);
        let id = self.scene.add(parent, node)?;
        self.scene
            .links
            .extend(components.iter().chain([&object]).map(|component| (component.id.to_string(), id)));
        self.add_colliders(id, transform, &components, place)?;
        if let Some(tilemap) = tilemap {
            self.add_tilemap(id, transform, tilemap)?;
        }
        Ok(id)
    }
}
