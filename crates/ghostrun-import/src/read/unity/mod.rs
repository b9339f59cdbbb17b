//! Reads Unity's text scenes and prefabs.
//!
//! `yaml` parses a file into objects, `project` finds assets by their GUIDs, and `prefabs` expands prefab
//! instances. This module then walks the transforms, and turns each game object into a node of the [`Scene`].

mod colliders;
mod prefabs;
mod project;
mod tilemap;
mod yaml;

use std::collections::HashMap;
use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::text::{listed, quoted};

use super::json::{Fields, Json};
use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, PhysicsBody, Properties, Scene, Unreadable, Value};
use crate::source::{Sources, malformed, stem};
use colliders::WorldTransform;
use prefabs::Prefabs;
use project::Project;
use yaml::{Object, Unknown, id_in};

/// The fields that Unity gives every script, and that say nothing about the game.
const BUILT_IN: [&str; 11] = [
    "m_ObjectHideFlags",
    "m_CorrespondingSourceObject",
    "m_PrefabInstance",
    "m_PrefabAsset",
    "m_PrefabParentObject",
    "m_PrefabInternal",
    "m_GameObject",
    "m_Enabled",
    "m_EditorHideFlags",
    "m_Script",
    "m_EditorClassIdentifier",
];

struct Reader<'a> {
    project: Project<'a>,
    by_id: HashMap<i64, &'a Object>,
    /// The components of each game object, by the game object's id.
    components: HashMap<i64, Vec<&'a Object>>,
    /// The fields of grids and composite colliders, by their class and their game object's id. They affect
    /// that game object's descendants.
    group_components: HashMap<(&'a str, i64), &'a Json>,
    /// The transforms that are not in the scene yet, by the id of their parent transform.
    children: HashMap<i64, Vec<&'a Object>>,
    scene: Scene,
    /// The number of 3D colliders less the number of 2D ones. Its sign decides whether the scene is 3D.
    balance_of_3d: isize,
    models_of_unknown_scale: Vec<String>,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let mut project = Project::around(path, sources);
    let objects = Prefabs::default().expand(path, bytes, &mut project)?;
    let by_id: HashMap<_, _> = objects.iter().map(|object| (object.id, object)).collect();
    let (mut components, mut children) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for object in &objects {
        components.entry(id_in(&object.fields["m_GameObject"])).or_default().push(object);
        if object.is_a_transform() {
            children.entry(id_in(&object.fields["m_Father"])).or_default().push(object);
        }
    }
    let scene = Scene::new(Editor::Unity, Node::new(NodeType::Layer, stem(path)));
    let group_components =
        objects.iter().filter(|object| ["Grid", "CompositeCollider2D"].contains(&&*object.class));
    let group_components = group_components
        .map(|object| ((&*object.class, id_in(&object.fields["m_GameObject"])), &object.fields))
        .collect();
    let mut reader = Reader {
        project,
        by_id,
        components,
        group_components,
        children,
        scene,
        balance_of_3d: 0,
        models_of_unknown_scale: Vec::new(),
    };
    reader.add_children(Scene::ROOT, 0, WorldTransform::ORIGIN)?;
    reader.check_none_is_lost(&objects)?;
    if !reader.models_of_unknown_scale.is_empty() {
        let names = listed(reader.models_of_unknown_scale);
        reader.scene.warnings.push(format!(
            "the scale of {names} is in a model's file, and is taken to be 1; check the picture"
        ));
    }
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
        let listed = self.by_id.get(&transform).map_or(&[][..], |parent| parent.fields.list("m_Children"));
        let order: HashMap<_, _> = listed.iter().map(id_in).zip(0..).collect();
        children.sort_by_key(|child| {
            (
                order.get(&child.id).copied().unwrap_or(usize::MAX),
                child.fields.text("m_RootOrder").parse::<usize>().ok(),
            )
        });
        for child in children {
            let place = place.of_child(&child.fields)?;
            let id = self.add_game_object(parent, child, place)?;
            self.add_children(id, child.id, place)?;
        }
        Ok(())
    }

    /// The game object that `component` is attached to.
    fn game_object(&self, component: &Object) -> Result<&'a Object, InputError> {
        let owner = self.by_id.get(&id_in(&component.fields["m_GameObject"])).copied();
        owner.ok_or_else(|| {
            malformed(format!("the {} &{} belongs to no game object", component.class, component.id))
        })
    }

    /// Refuses a file with a transform or a collider that the walk from the root did not reach. Such a
    /// transform has a missing parent, or is its own ancestor.
    fn check_none_is_lost(&self, objects: &[Object]) -> Result<(), InputError> {
        let is_lost = |object: &&Object| {
            object.is_a_transform() && self.children.contains_key(&id_in(&object.fields["m_Father"]))
        };
        if let Some(lost) = objects.iter().find(is_lost) {
            let name = quoted(self.game_object(lost)?.fields.text("m_Name"));
            return Err(malformed(format!("the parents of {name} form a cycle, or one of them is missing")));
        }
        let mut colliders = objects.iter().filter(|object| object.class.contains("Collider"));
        match colliders.find(|collider| !self.scene.links.contains_key(&collider.id.to_string())) {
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
        transform: &Object,
        place: WorldTransform,
    ) -> Result<NodeId, InputError> {
        let object = self.game_object(transform)?;
        let components = self.components.remove(&object.id).unwrap_or_default();
        let is_a_layer = components.iter().any(|component| &*component.class == "Tilemap");
        // A `RectTransform` is part of the user interface, where "Start" and "Exit" are buttons.
        let is_a_container = is_a_layer || &*transform.class == "RectTransform";
        let mut node = Node::new(
            if is_a_container { NodeType::Layer } else { NodeType::Object },
            object.fields.text("m_Name"),
        );
        node.pose = place.pose;
        node.prefabs = object.prefabs.clone();
        node.is_disabled = object.fields.text("m_IsActive") == "0";
        node.tags.extend(Some(object.fields.text("m_TagString").into()).filter(|tag| tag != "Untagged"));
        node.physics_layers = self.project.layer(object.fields.text("m_Layer"));
        let has_a_collider = components.iter().any(|component| component.class.contains("Collider"));
        let has_unknown_place = object.unknown == Some(Unknown::WorldTransform)
            && (has_a_collider || self.children.contains_key(&transform.id));
        node.unreadable = object
            .unread
            .clone()
            .or(has_unknown_place.then(|| "its place within its model cannot be read".into()))
            .map(Unreadable::Contents);
        if object.unknown == Some(Unknown::Scale) && has_a_collider && !node.is_disabled {
            self.models_of_unknown_scale.push(quoted(&node.name));
        }
        for component in components
            .iter()
            .filter(|component| !component.is_a_transform() && component.fields.text("m_Enabled") != "0")
        {
            if &*component.class != "MonoBehaviour" {
                node.classes.push(component.class.to_string());
                if ["Light", "NavMeshAgent"].contains(&&*component.class) {
                    let fields = self.fields(&component.fields, false);
                    let fields = fields
                        .iter()
                        .map(|(name, value)| (name.trim_start_matches("m_").into(), value.clone()));
                    node.properties.set(&*component.class, Value::Record(fields.collect()));
                }
                continue;
            }
            let script = &component.fields["m_Script"];
            node.classes.push(
                self.project.asset(script).map_or(script.text("guid").into(), |asset| stem(&asset.path)),
            );
            node.properties.overlay(self.fields(&component.fields, true));
        }
        let physics_layers = node.physics_layers.clone();
        let id = self.scene.add(parent, node)?;
        self.scene
            .links
            .extend(components.iter().chain([&object]).map(|component| (component.id.to_string(), id)));
        for collider in components.iter().filter(|component| {
            component.class.contains("Collider") || &*component.class == "CharacterController"
        }) {
            let mut part = Node {
                pose: place.pose,
                physics_layers: physics_layers.clone(),
                ..Node::new(NodeType::Collider, "")
            };
            part.body = Some(self.body(collider, transform));
            part.is_disabled = collider.fields.text("m_Enabled") == "0";
            match colliders::figures(&collider.class, &collider.fields, place)? {
                Ok(figures) => part.figures = figures,
                Err(cause) => part.unreadable = Some(Unreadable::Shape(cause)),
            }
            self.balance_of_3d += if collider.class.ends_with("2D") { -1 } else { 1 };
            self.scene.add(id, part)?;
        }
        if is_a_layer {
            self.add_tilemap(id, transform, &components)?;
        }
        Ok(id)
    }

    /// The fields of the nearest `Grid` or `CompositeCollider2D`, on `transform` or an ancestor. It is null
    /// if there is none.
    fn group_component(&self, class: &str, transform: &Object) -> &'a Json {
        let parent_of = |child: &&'a Object| self.by_id.get(&id_in(&child.fields["m_Father"])).copied();
        let owners = std::iter::successors(self.by_id.get(&transform.id).copied(), parent_of)
            .take(crate::limits::MAX_DEPTH);
        let mut found = owners.filter_map(|owner| {
            self.group_components.get(&(class, id_in(&owner.fields["m_GameObject"]))).copied()
        });
        found.next().unwrap_or(&Json::Null)
    }

    /// The physics settings of a collider. A part of a composite collider has the composite's settings.
    fn body(&self, collider: &Object, transform: &Object) -> PhysicsBody {
        let is_a_part =
            ["m_UsedByComposite", "m_CompositeOperation"].iter().any(|key| collider.fields.text(key) == "1");
        let composite = Some(self.group_component("CompositeCollider2D", transform))
            .filter(|fields| is_a_part && !fields.is_null());
        let fields = composite.unwrap_or(&collider.fields);
        let plain = PhysicsBody::on_all_layers(fields.text("m_IsTrigger") != "1");
        let owner = self.by_id.get(&id_in(&fields["m_GameObject"]));
        let layer = owner
            .and_then(|object| object.fields.text("m_Layer").parse().ok())
            .filter(|&layer: &u8| layer < 32);
        // A collider that includes layers beyond those of the collision matrix is taken to collide with
        // everything.
        let follows_the_matrix = ["", "0"].contains(&fields["m_IncludeLayers"].text("m_Bits"));
        layer.filter(|_| follows_the_matrix).map_or(plain, |layer| PhysicsBody {
            layers: 1 << layer,
            mask: self.project.layers_that_stop(layer, collider.class.ends_with("2D")),
            ..plain
        })
    }

    /// Converts a component's fields to properties. `opens_assets` is false within an asset, so that two
    /// assets that refer to each other are not followed for ever.
    fn fields(&mut self, script: &Json, opens_assets: bool) -> Properties {
        let own = script
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !BUILT_IN.contains(&key.as_str()) && *key != "m_Name");
        // C# stores an auto-property `Speed` in the field `<Speed>k__BackingField`.
        let name = |key: &str| {
            key.strip_suffix(">k__BackingField").map_or(key, |rest| rest.trim_start_matches('<')).to_owned()
        };
        own.map(|(key, value)| (name(key), self.value(value, opens_assets))).collect()
    }

    /// Converts one field. YAML gives only text, so a text becomes a number if that loses nothing.
    fn value(&mut self, json: &Json, opens_assets: bool) -> Value {
        match json {
            Json::String(text) => text
                .parse()
                .ok()
                .filter(|number: &f64| number.to_string() == *text)
                .map_or(Value::Text(text.clone()), Value::Number),
            Json::Array(items) => {
                Value::List(items.iter().map(|item| self.value(item, opens_assets)).collect())
            }
            Json::Object(_) if json.get("guid").is_some() && opens_assets => {
                let settings = self.project.settings(json);
                Value::Record(self.fields(&settings, false))
            }
            Json::Object(_) if json.get("fileID").is_some() => match id_in(json) {
                id if id != 0 && opens_assets => Value::Link(id.to_string()),
                _ => Value::Nothing,
            },
            Json::Object(entries) if entries.contains_key("x") && entries.len() <= 3 => {
                colliders::vector(json, 0.0).map_or(Value::Nothing, Value::Point)
            }
            Json::Object(_) => Value::Record(self.fields(json, opens_assets)),
            _ => Value::Nothing,
        }
    }
}
