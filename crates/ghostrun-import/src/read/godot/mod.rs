//! Reads the text scenes (`.tscn`) of Godot 4.
//!
//! `text` parses a file, `project` finds the files and resources that it refers to, and `tree` expands
//! instanced scenes. This module then turns each entry of the tree into a node of the [`Scene`].

mod fields;
mod project;
mod script;
mod shapes;
mod text;
mod tiles;
mod tree;
mod variant;

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Vec2, direction};

use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, PhysicsBody, Pose, Scene, Unreadable, Vec3, translation};
use crate::source::{FileStack, Sources, stem};
use project::Project;
use tree::{Entry, Trees, Unread};
use variant::{Entries, File};

struct Reader<'a> {
    project: Project<'a>,
    trees: Trees,
    /// The scenes that are being placed as tiles, to detect a scene that is a tile of itself.
    tiles: FileStack,
    scene: Scene,
    /// The number of 3D colliders less the number of 2D ones. Its sign decides whether the scene is 3D.
    balance_of_3d: isize,
}

/// What a node inherits from its ancestors.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// The parent's node in the scene.
    id: NodeId,
    space: Option<Space>,
    pose: Pose,
    /// The physics of the parent, if it is a collision object. A collision shape belongs to its direct
    /// parent.
    body: Option<PhysicsBody>,
    is_in_a_body: bool,
    /// Whether the parent is a constructive solid geometry (CSG) node.
    is_csg: bool,
    /// Whether the parent is part of the user interface.
    is_interface: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    TwoD,
    ThreeD,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let mut project = Project::around(path, sources)?;
    let mut trees = Trees::default();
    let entries = trees.of(path, &project.parse(path, bytes)?, &mut project)?;
    let scene = Scene::new(Editor::Godot, Node::new(NodeType::Layer, stem(path)));
    let mut reader = Reader { project, trees, tiles: FileStack::default(), scene, balance_of_3d: 0 };
    reader.add_tree(Inherited::default(), &entries)?;
    let is_3d =
        reader.balance_of_3d > 0 || reader.balance_of_3d == 0 && space_of(&entries[0]) == Some(Space::ThreeD);
    reader.scene.is_3d = is_3d;
    Ok(reader.scene)
}

impl Reader<'_> {
    /// Instances the scene in `file` as a tile under the node `id`.
    fn add_scene(&mut self, id: NodeId, file: &File, pose: Pose) -> Result<(), InputError> {
        self.tiles.enter(&file.path)?;
        let mut entries = self.trees.of_file(file, &mut self.project)?.to_vec();
        entries[0].scenes.push(crate::source::file_name(&file.path));
        self.add_tree(Inherited { id, space: Some(Space::TwoD), pose, ..Inherited::default() }, &entries)?;
        self.tiles.leave();
        Ok(())
    }

    fn add_tree(&mut self, top: Inherited, entries: &[Entry]) -> Result<(), InputError> {
        let mut added = Vec::<Inherited>::new();
        for entry in entries {
            added.push(self.add(entry.parent.map_or(top, |index| added[index]), entry)?);
        }
        // Properties come last, because a `NodePath` may lead to a later node.
        let ids: Vec<_> = added.iter().map(|inherited| inherited.id).collect();
        self.add_fields(entries, &ids)
    }

    /// Adds the node for `entry`, and returns what its children inherit.
    fn add(&mut self, parent: Inherited, entry: &Entry) -> Result<Inherited, InputError> {
        let class = entry.class.as_str();
        let properties = &entry.properties;
        let space = space_of(entry).or(parent.space.filter(|_| class.is_empty()));
        // A node does not inherit a transform across a plain `Node`, or between 2D and 3D.
        let inherits_pose = space.is_some() && space == parent.space && !properties.flag("top_level", false);
        let pose = if inherits_pose { parent.pose } else { Pose::IDENTITY } * own_pose(properties);
        let is_a_layer = matches!(class, "TileMapLayer" | "TileMap");
        // The scene's root and UI controls are only containers, so that a scene or a button called "Start" is
        // not taken for the start.
        let is_a_container =
            is_a_layer || is_a_control(class) || parent.id == Scene::ROOT && !class.starts_with("CSG");
        let mut node = Node {
            pose,
            ..Node::new(if is_a_container { NodeType::Layer } else { NodeType::Object }, &entry.name)
        };
        node.prefabs = entry.scenes.clone();
        node.tags = entry.groups.clone();
        node.classes = vec![class.into()];
        node.is_accessory = !["", "Node2D", "Node3D", "Marker2D", "Marker3D", "Area2D", "Area3D"]
            .contains(&class)
            && !class.starts_with("Path");
        node.is_disabled = class.starts_with("Collision") && properties.flag("disabled", false);
        node.is_drawn_by_points = matches!(class, "Path2D" | "Path3D" | "Line2D" | "Polygon2D");

        let own_body = body_of(class, properties, parent);
        node.body = match class {
            "CollisionShape2D" | "CollisionShape3D" | "CollisionPolygon2D" | "CollisionPolygon3D" => {
                parent.body
            }
            _ => own_body.filter(|_| class.starts_with("CSG") || class == "GridMap"),
        };
        let resource = ["shape", "curve"].iter().find_map(|key| properties.get(key).resource());
        let figures =
            match resource.filter(|_| class.starts_with("CollisionShape") || class.starts_with("Path")) {
                Some(resource) => self.project.open(resource)?.and_then(|shape| shapes::of_resource(&shape)),
                None => shapes::of_node(class, properties),
            };
        let is_tilted = pose.matrix3.y_axis.normalize_or_zero().y < 0.999;
        let is_endless = resource.is_some_and(|shape| shape.class == "WorldBoundaryShape3D");
        let figures = if is_endless && is_tilted {
            Err("its WorldBoundaryShape3D is no floor, and cannot be read".into())
        } else {
            figures
        };
        match figures {
            Ok(figures) => node.figures = figures.into_iter().map(|figure| figure.placed(pose)).collect(),
            Err(cause) => node.unreadable = Some(Unreadable::Shape(cause)),
        }
        if let Some(body) = node.body {
            node.physics_layers =
                self.project.layers(if space == Some(Space::ThreeD) { "3d" } else { "2d" }, body.layers);
            self.balance_of_3d += if space == Some(Space::ThreeD) { 1 } else { -1 };
        }
        let is_interface = parent.is_interface || class == "CanvasLayer" || is_a_control(class);
        node.unreadable =
            node.unreadable.or(unreadable_contents(entry, parent.is_in_a_body).filter(|_| !is_interface));

        let id = self.scene.add(parent.id, node)?;
        // Move a child that was added to an instance to its place among the instance's own children.
        if let Some(index) = entry.index {
            let siblings = &mut self.scene.nodes[parent.id].children;
            let first = index.min(siblings.len() - 1);
            siblings[first..].rotate_right(1);
        }
        if let Some(plane) = resource.filter(|shape| {
            shape.class == "WorldBoundaryShape3D"
                && self.scene.nodes[id].is_solid()
                && !self.scene.nodes[id].is_disabled
        }) {
            let height = plane.properties.vector("plane", [0.0; 4])[3];
            self.scene.endless_floors.push(pose.transform_point3(Vec3::Y * height).y);
        }
        if is_a_layer {
            self.add_tile_map(id, properties)?;
        }
        // If a node's class is unknown, take the shapes under it for solid, as most shapes are.
        let body = own_body.or(class.is_empty().then_some(PhysicsBody::on_all_layers(true)));
        Ok(Inherited {
            id,
            space,
            pose,
            body,
            is_in_a_body: parent.is_in_a_body || own_body.is_some(),
            is_csg: class.starts_with("CSG"),
            is_interface,
        })
    }
}

/// Why the contents of an instance cannot be read, if that could matter.
fn unreadable_contents(entry: &Entry, is_in_a_body: bool) -> Option<Unreadable> {
    Some(Unreadable::Contents(match entry.unread.as_ref()? {
        Unread::Missing(scene) => format!("its scene {scene} is missing"),
        // A model inside a physics body is only that body's artwork.
        Unread::NotText(_) if is_in_a_body => return None,
        Unread::NotText(scene) => {
            format!("its scene {scene} is not text, so any collision in it cannot be read")
        }
    }))
}

/// The physics settings of a node that is a body, an area or a CSG shape with collision.
fn body_of(class: &str, properties: &Entries, parent: Inherited) -> Option<PhysicsBody> {
    let is_solid = match class {
        "Area2D" | "Area3D" => false,
        // Only the root of a CSG tree says whether the tree collides.
        _ if class.starts_with("CSG") && parent.is_csg => return parent.body,
        _ if class.starts_with("CSG") && !properties.flag("use_collision", false) => return None,
        _ if class.ends_with("Body2D")
            || class.ends_with("Body3D")
            || class.starts_with("CSG")
            || class == "GridMap" =>
        {
            true
        }
        _ => return None,
    };
    let bits = |key| properties.number(key, 1.0) as u32;
    Some(PhysicsBody { is_solid, layers: bits("collision_layer"), mask: bits("collision_mask") })
}

/// Whether `class` is one of Godot's UI controls, judged by its name.
fn is_a_control(class: &str) -> bool {
    ["Control", "Container", "Rect", "Panel", "Label", "Button"].iter().any(|end| class.ends_with(end))
}

/// Whether a node is 2D or 3D. It is `None` for a node with no transform, such as a `Timer`.
fn space_of(Entry { class, properties, .. }: &Entry) -> Option<Space> {
    match class.as_str() {
        "" if properties.has("transform") => Some(Space::ThreeD),
        "" if properties.has("position") => Some(Space::TwoD),
        "GridMap" | "Decal" | "ReflectionProbe" | "VoxelGI" | "LightmapGI" => Some(Space::ThreeD),
        "TileMap" | "TileMapLayer" | "CanvasGroup" | "CanvasModulate" | "ParallaxLayer"
        | "BackBufferCopy" => Some(Space::TwoD),
        _ if class.ends_with("3D") => Some(Space::ThreeD),
        _ => (class.ends_with("2D") || is_a_control(class)).then_some(Space::TwoD),
    }
}

/// A node's transform relative to its parent: a `Transform3D`, separate 3D parts, or 2D parts.
fn own_pose(properties: &Entries) -> Pose {
    if properties.get("transform").items().len() == 12 {
        // Godot writes the basis row by row, and then the origin.
        let all = properties.vector("transform", [0.0; 12]);
        let column = |index: usize| Vec3::new(all[index], all[index + 3], all[index + 6]);
        return Pose::from_cols(column(0), column(1), column(2), Vec3::from_slice(&all[9..]));
    }
    if ["position", "rotation", "scale"].iter().any(|key| properties.get(key).items().len() == 3) {
        let [x, y, z] = properties.vector("rotation", [0.0; 3]);
        let turn = glam::DQuat::from_euler(glam::EulerRot::YXZ, y, x, z);
        return Pose::from_scale_rotation_translation(
            properties.vector("scale", [1.0; 3]).into(),
            turn,
            properties.vector("position", [0.0; 3]).into(),
        );
    }
    let corner = [properties.number("offset_left", 0.0), properties.number("offset_top", 0.0)];
    let [width, height] = properties.vector("scale", [1.0; 2]);
    let turn = properties.number("rotation", 0.0);
    let [x, y] = [direction(turn) * width, direction(turn + properties.number("skew", 0.0)).perp() * height];
    translation(Vec2::from(properties.vector("position", corner)))
        * Pose::from_cols(x.extend(0.0), y.extend(0.0), Vec3::Z, Vec3::ZERO)
}
