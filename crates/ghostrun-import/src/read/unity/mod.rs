//! Unity's text scenes and prefabs.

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
use crate::scene::{Body, Gap, Node, NodeId, Properties, Scene, Sort, Value};
use crate::source::{Sources, damaged, stem};
use colliders::Place;
use prefabs::Prefabs;
use project::Project;
use yaml::{Object, Unknown, id_in};

/// Unity's own fields of every script.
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
    /// By the id of their game object.
    components: HashMap<i64, Vec<&'a Object>>,
    /// Grids and composite colliders, which bear on what is below them.
    overseers: HashMap<(&'a str, i64), &'a Json>,
    /// Transforms, by the id of their parent's.
    children: HashMap<i64, Vec<&'a Object>>,
    scene: Scene,
    /// How many more colliders are 3D than 2D.
    lead_of_3d: isize,
    models_of_unknown_scale: Vec<String>,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let mut project = Project::around(path, sources);
    let objects = Prefabs::default().spell_out(path, bytes, &mut project)?;
    let by_id: HashMap<_, _> = objects.iter().map(|it| (it.id, it)).collect();
    let (mut components, mut children) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for object in &objects {
        components.entry(id_in(&object.fields["m_GameObject"])).or_default().push(object);
        if object.is_a_transform() {
            children.entry(id_in(&object.fields["m_Father"])).or_default().push(object);
        }
    }
    let scene = Scene::new(Editor::Unity, Node::new(Sort::Layer, stem(path)));
    let overseers = objects.iter().filter(|it| ["Grid", "CompositeCollider2D"].contains(&&*it.class));
    let overseers =
        overseers.map(|it| ((&*it.class, id_in(&it.fields["m_GameObject"])), &it.fields)).collect();
    let mut reader = Reader {
        project,
        by_id,
        components,
        overseers,
        children,
        scene,
        lead_of_3d: 0,
        models_of_unknown_scale: Vec::new(),
    };
    reader.add_children(Scene::ROOT, 0, Place::ORIGIN)?;
    reader.check_none_is_lost(&objects)?;
    if !reader.models_of_unknown_scale.is_empty() {
        let names = listed(reader.models_of_unknown_scale);
        reader.scene.warnings.push(format!(
            "the scale of {names} is in a model's file, and is taken to be 1; check the picture"
        ));
    }
    reader.scene.is_3d = reader.lead_of_3d > 0;
    Ok(reader.scene)
}

impl<'a> Reader<'a> {
    fn add_children(&mut self, parent: NodeId, transform: i64, place: Place) -> Result<(), InputError> {
        let mut children = self.children.remove(&transform).unwrap_or_default();
        let listed = self.by_id.get(&transform).map_or(&[][..], |it| it.fields.list("m_Children"));
        let order: HashMap<_, _> = listed.iter().map(id_in).zip(0..).collect();
        children.sort_by_key(|it| {
            (
                order.get(&it.id).copied().unwrap_or(usize::MAX),
                it.fields.text("m_RootOrder").parse::<usize>().ok(),
            )
        });
        for child in children {
            let place = place.of_child(&child.fields)?;
            let id = self.add_game_object(parent, child, place)?;
            self.add_children(id, child.id, place)?;
        }
        Ok(())
    }

    fn game_object(&self, component: &Object) -> Result<&'a Object, InputError> {
        let owner = self.by_id.get(&id_in(&component.fields["m_GameObject"])).copied();
        owner.ok_or_else(|| {
            damaged(format!("the {} &{} belongs to no game object", component.class, component.id))
        })
    }

    /// What is left over has a parent that is not there, or is its own ancestor.
    fn check_none_is_lost(&self, objects: &[Object]) -> Result<(), InputError> {
        let is_lost =
            |it: &&Object| it.is_a_transform() && self.children.contains_key(&id_in(&it.fields["m_Father"]));
        if let Some(lost) = objects.iter().find(is_lost) {
            let name = quoted(self.game_object(lost)?.fields.text("m_Name"));
            return Err(damaged(format!("the parents of {name} form a cycle, or one of them is missing")));
        }
        let mut colliders = objects.iter().filter(|it| it.class.contains("Collider"));
        match colliders.find(|it| !self.scene.links.contains_key(&it.id.to_string())) {
            Some(lost) => Err(damaged(format!("the {} &{} belongs to no game object", lost.class, lost.id))),
            None => Ok(()),
        }
    }

    fn add_game_object(
        &mut self,
        parent: NodeId,
        transform: &Object,
        place: Place,
    ) -> Result<NodeId, InputError> {
        let object = self.game_object(transform)?;
        let components = self.components.remove(&object.id).unwrap_or_default();
        let is_a_layer = components.iter().any(|it| &*it.class == "Tilemap");
        // A RectTransform is part of a menu, where "Start" and "Exit" are buttons.
        let only_holds = is_a_layer || &*transform.class == "RectTransform";
        let mut node =
            Node::new(if only_holds { Sort::Layer } else { Sort::Object }, object.fields.text("m_Name"));
        (node.pose, node.prefabs, node.is_off) =
            (place.pose, object.prefabs.clone(), object.fields.text("m_IsActive") == "0");
        node.tags.extend(Some(object.fields.text("m_TagString").into()).filter(|it| it != "Untagged"));
        node.physics_layers = self.project.layer(object.fields.text("m_Layer"));
        let has_a_collider = components.iter().any(|it| it.class.contains("Collider"));
        let is_adrift = object.unknown == Some(Unknown::Place)
            && (has_a_collider || self.children.contains_key(&transform.id));
        node.gap = object
            .unread
            .clone()
            .or(is_adrift.then(|| "its place within its model cannot be read".into()))
            .map(Gap::Contents);
        if object.unknown == Some(Unknown::Scale) && has_a_collider && !node.is_off {
            self.models_of_unknown_scale.push(quoted(&node.name));
        }
        for component in
            components.iter().filter(|it| !it.is_a_transform() && it.fields.text("m_Enabled") != "0")
        {
            if &*component.class != "MonoBehaviour" {
                node.classes.push(component.class.to_string());
                if ["Light", "NavMeshAgent"].contains(&&*component.class) {
                    let fields = self.fields(&component.fields, false);
                    let fields =
                        fields.iter().map(|(name, it)| (name.trim_start_matches("m_").into(), it.clone()));
                    node.properties.set(&*component.class, Value::Record(fields.collect()));
                }
                continue;
            }
            let script = &component.fields["m_Script"];
            node.classes
                .push(self.project.asset(script).map_or(script.text("guid").into(), |it| stem(&it.path)));
            node.properties.overlay(self.fields(&component.fields, true));
        }
        let (physics_layers, id) = (node.physics_layers.clone(), self.scene.add(parent, node)?);
        self.scene.links.extend(components.iter().chain([&object]).map(|it| (it.id.to_string(), id)));
        for collider in components
            .iter()
            .filter(|it| it.class.contains("Collider") || &*it.class == "CharacterController")
        {
            let mut part = Node {
                pose: place.pose,
                physics_layers: physics_layers.clone(),
                ..Node::new(Sort::Part, "")
            };
            part.body = Some(self.body(collider, transform));
            part.is_off = collider.fields.text("m_Enabled") == "0";
            match colliders::figures(&collider.class, &collider.fields, place)? {
                Ok(figures) => part.figures = figures,
                Err(cause) => part.gap = Some(Gap::Shape(cause)),
            }
            self.lead_of_3d += if collider.class.ends_with("2D") { -1 } else { 1 };
            self.scene.add(id, part)?;
        }
        if is_a_layer {
            self.add_tilemap(id, transform, &components)?;
        }
        Ok(id)
    }

    /// The nearest component of one of the overseers' classes, on `transform` or above it.
    fn overseer(&self, class: &str, transform: &Object) -> &'a Json {
        let father = |it: &&'a Object| self.by_id.get(&id_in(&it.fields["m_Father"])).copied();
        let owners =
            std::iter::successors(self.by_id.get(&transform.id).copied(), father).take(crate::limits::DEPTH);
        let mut found =
            owners.filter_map(|it| self.overseers.get(&(class, id_in(&it.fields["m_GameObject"]))).copied());
        found.next().unwrap_or(&Json::Null)
    }

    /// A composite says for all of its parts whether they are triggers.
    fn body(&self, collider: &Object, transform: &Object) -> Body {
        let is_a_part =
            ["m_UsedByComposite", "m_CompositeOperation"].iter().any(|key| collider.fields.text(key) == "1");
        let composite =
            Some(self.overseer("CompositeCollider2D", transform)).filter(|it| is_a_part && !it.is_null());
        let fields = composite.unwrap_or(&collider.fields);
        let plain = Body::plain(fields.text("m_IsTrigger") != "1");
        let owner = self.by_id.get(&id_in(&fields["m_GameObject"]));
        let layer = owner.and_then(|it| it.fields.text("m_Layer").parse().ok()).filter(|&it: &u8| it < 32);
        // One that includes layers beyond those of the matrix is taken to collide with everything.
        let follows_the_matrix = ["", "0"].contains(&fields["m_IncludeLayers"].text("m_Bits"));
        layer.filter(|_| follows_the_matrix).map_or(plain, |layer| Body {
            layers: 1 << layer,
            stopped_by: self.project.layers_that_stop(layer, collider.class.ends_with("2D")),
            ..plain
        })
    }

    /// `opens_assets` is false within an asset, so that two that refer to each other are not followed for ever.
    fn fields(&mut self, script: &Json, opens_assets: bool) -> Properties {
        let own = script
            .as_object()
            .into_iter()
            .flatten()
            .filter(|it| !BUILT_IN.contains(&it.0.as_str()) && it.0 != "m_Name");
        let name = |key: &str| {
            key.strip_suffix(">k__BackingField").map_or(key, |it| it.trim_start_matches('<')).to_owned()
        };
        own.map(|(key, it)| (name(key), self.value(it, opens_assets))).collect()
    }

    fn value(&mut self, json: &Json, opens_assets: bool) -> Value {
        match json {
            Json::String(text) => text
                .parse()
                .ok()
                .filter(|it: &f64| it.to_string() == *text)
                .map_or(Value::Text(text.clone()), Value::Number),
            Json::Array(items) => Value::List(items.iter().map(|it| self.value(it, opens_assets)).collect()),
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
