//! Reads the text scenes (`.tscn`) of Godot 4.
//!
//! `text` parses a file, `project` and `index` find the files and resources that it refers to, and `tree` expands
//! instanced scenes. This module then turns each entry of the tree into a node of the [`Scene`]. `physics` says
//! how it collides, and `fields` gives it the values that it and its `script` hold.
//!
//! `live` makes a scene of the same form from a running game.

mod builders;
mod classes;
mod csg;
mod fields;
mod grid_map;
mod index;
mod live;
mod models;
mod movers;
mod paths;
mod physics;
mod poses;
mod project;
mod script;
mod shapes;
mod text;
mod tile_layout;
mod tiles;
mod tree;
mod variant;

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use crate::Editor;
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Scene, Unreadable, Vec3};
use crate::source::{FileStack, Sources, file_name, stem};
use classes::{Space, is_a_body, is_a_control, is_a_path, is_a_shape, is_a_tile_map, is_csg, space_of};
pub use live::{Survey, live_scene};
use paths::Paths;
use physics::Physics;
use project::Project;
use script::Scripts;
use tree::{Entry, Trees, Unread};
use variant::File;

struct Reader<'a> {
    project: Project<'a>,
    trees: Trees,
    scripts: Scripts,
    /// The scenes that are being placed as tiles, to detect a scene that is a tile of itself.
    tiles: FileStack,
    scene: Scene,
    /// The number of 3D colliders less the number of 2D ones. Its sign decides whether the scene is 3D.
    balance_of_3d: isize,
}

/// What a node inherits from its ancestors.
#[derive(Clone, Default)]
struct Inherited {
    /// The parent's node in the scene.
    id: NodeId,
    space: Option<Space>,
    pose: Pose,
    physics: Physics,
    /// The parent's curve in its own coordinates, if the parent is a path.
    curve: Option<Rc<Figure>>,
    /// If the parent follows a path, the parent's transform relative to its place on that path.
    off_path: Option<Pose>,
    /// Whether the parent is part of the user interface.
    is_interface: bool,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let mut project = Project::around(path, sources)?;
    let mut trees = Trees::default();
    let entries = trees.of(path, &project.parse(path, bytes)?, &mut project)?;
    let scene = Scene::new(Editor::Godot, Node::new(NodeType::Layer, stem(path)));
    let (scripts, tiles) = Default::default();
    let mut reader = Reader { project, trees, scripts, tiles, scene, balance_of_3d: 0 };
    reader.add_tree(&Inherited::default(), &entries)?;
    let Reader { mut scene, balance_of_3d, .. } = reader;
    scene.is_3d = balance_of_3d > 0
        || balance_of_3d == 0 && space_of(&entries[0].class, &entries[0].properties) == Some(Space::ThreeD);
    physics::note_separate_worlds(&mut scene);
    Ok(scene)
}

impl Reader<'_> {
    /// Instances the scene in `file` as a tile. `cell` has the tile's layer and its pose.
    fn add_scene(&mut self, cell: &Inherited, file: &File) -> Result<(), InputError> {
        self.tiles.enter(&file.path)?;
        let mut entries = self.trees.of_file(file, &mut self.project)?.to_vec();
        entries[0].scenes.push(file_name(&file.path));
        self.add_tree(cell, &entries)?;
        self.tiles.leave();
        Ok(())
    }

    fn add_tree(&mut self, top: &Inherited, entries: &[Entry]) -> Result<(), InputError> {
        let parents: BTreeSet<_> = entries.iter().filter_map(|entry| entry.parent).collect();
        let worlds = worlds_among(entries);
        let mut added = Vec::<Inherited>::new();
        for (index, entry) in entries.iter().enumerate() {
            let parent = entry.parent.map_or(top, |index| &added[index]);
            added.push(self.add(parent, entry, parents.contains(&index), worlds[index])?);
        }
        // Properties come last, because a `NodePath` may lead to a later node.
        let ids: Vec<_> = added.iter().map(|inherited| inherited.id).collect();
        let paths = Paths::new(entries);
        self.add_fields(entries, &ids, &paths)?;
        self.note_movers(entries, &ids, &paths);
        physics::note_combined_rooms(&mut self.scene, entries, &ids);
        Ok(())
    }

    /// Adds the node for `entry`, and returns what its children inherit. See [`worlds_among`] for `is_a_world`.
    fn add(
        &mut self,
        parent: &Inherited,
        entry: &Entry,
        has_children: bool,
        is_a_world: bool,
    ) -> Result<Inherited, InputError> {
        let (class, properties) = (entry.class.as_str(), &entry.properties);
        let space = space_of(class, properties).or(parent.space.filter(|_| class.is_empty()));
        let curve = parent.curve.as_ref().filter(|_| class.starts_with("PathFollow"));
        let on_curve = curve.and_then(|curve| poses::on_curve(class, properties, curve));
        let local = on_curve.unwrap_or_else(|| poses::stated(properties));
        // A node does not inherit a transform across a plain `Node`, or between 2D and 3D.
        let inherits_pose = space.is_some() && space == parent.space && !properties.flag("top_level", false);
        let pose = if inherits_pose { parent.pose * local } else { local };
        let is_interface =
            !is_a_world && (parent.is_interface || class == "CanvasLayer" || is_a_control(class));

        let mut node = Node { pose, ..bare_node(entry, parent.id) };
        node.is_disabled |= self.scene.nodes[parent.id].is_disabled;
        let physics = parent.physics.of_child(entry, local, pose, &mut node);
        let figures = self.add_figures(entry, &physics, &mut node)?;
        if physics.is_switched_off {
            // Godot does not switch off the children with it.
            if has_children {
                (node.body, node.figures, node.unreadable) = (None, Vec::new(), None);
            }
            node.is_disabled |= !has_children;
        }
        if let Some(body) = node.body {
            let is_3d = space == Some(Space::ThreeD);
            node.physics_layers = self.project.layers(if is_3d { "3d" } else { "2d" }, body.layers);
            self.balance_of_3d += if is_3d { 1 } else { -1 };
        }
        if !is_interface && node.unreadable.is_none() {
            node.unreadable = unreadable_contents(entry, parent.physics.is_in_a_body);
        }
        if parent.off_path.is_some_and(|offset| inherits_pose && is_beside_the_path(offset * local, space)) {
            node.caveats.push("it is carried beside its path, but is read as walking on it".into());
        }

        let id = self.scene.add(parent.id, node)?;
        self.finish(id, entry, is_interface);
        let offset = Vec3::new(properties.number("h_offset", 0.0), properties.number("v_offset", 0.0), 0.0);
        let off_path = on_curve.map(|_| Pose::from_translation(offset));
        let curve = figures.into_iter().next().filter(|_| is_a_path(class)).map(Rc::new);
        let inherited = Inherited { id, space, pose, physics, curve, off_path, is_interface };
        if is_a_tile_map(class) {
            self.add_tile_map(&inherited, properties)?;
        } else if class == "GridMap" {
            self.add_grid_map(id, properties)?;
        }
        Ok(inherited)
    }

    /// Gives `node` its figures, or says why they cannot be read. Returns them in local coordinates.
    fn add_figures(
        &mut self,
        entry: &Entry,
        physics: &Physics,
        node: &mut Node,
    ) -> Result<Vec<Figure>, InputError> {
        let (class, properties) = (entry.class.as_str(), &entry.properties);
        let resource = properties.get(if is_a_path(class) { "curve" } else { "shape" }).resource();
        let is_tilted = physics.pose.matrix3.y_axis.normalize_or_zero().y < 0.999;
        let figures = match resource.filter(|_| is_a_shape(class) || is_a_path(class)) {
            Some(resource) => self.project.open(resource)?.and_then(|shape| {
                if shape.class == "WorldBoundaryShape3D" {
                    if is_tilted {
                        return Err("its WorldBoundaryShape3D is no floor, and cannot be read".into());
                    } else if node.is_solid() && !physics.is_switched_off && !node.is_disabled {
                        let height = shape.properties.vector("plane", [0.0; 4])[3];
                        self.scene.endless_floors.push(physics.pose.transform_point3(Vec3::Y * height).y);
                    }
                }
                shapes::of_resource(&shape)
            }),
            None if is_csg(class) => csg::figures(class, properties, physics.is_a_csg_root),
            None => shapes::of_node(class, properties),
        };
        let figures = figures.unwrap_or_else(|cause| {
            node.unreadable = Some(Unreadable::Shape(cause));
            Vec::new()
        });
        node.figures = figures.iter().map(|figure| figure.clone().placed(physics.pose)).collect();
        Ok(figures)
    }

    /// Does what a new node needs of its parent and its siblings.
    fn finish(&mut self, id: NodeId, entry: &Entry, is_interface: bool) {
        let parent = self.scene.nodes[id].parent.unwrap_or(Scene::ROOT);
        // Move a child that was added to an instance to its place among the instance's own children.
        if let Some(index) = entry.index {
            let siblings = &mut self.scene.nodes[parent].children;
            let first = index.min(siblings.len() - 1);
            siblings[first..].rotate_right(1);
        }
        // A placeholder is not in the level, so the caveat goes to the root, which always is.
        if entry.is_placeholder && !is_interface {
            self.scene.nodes[Scene::ROOT].caveats.push(format!(
                "{} is a placeholder, and is left out although a script may load it",
                quoted(&entry.name)
            ));
        }
    }
}

/// For each entry, whether it is or holds a physics body. Such a node is no part of the user interface, even inside
/// a control. Many games show their world in a `SubViewportContainer`.
fn worlds_among(entries: &[Entry]) -> Vec<bool> {
    let mut worlds = vec![false; entries.len()];
    for (index, entry) in entries.iter().enumerate().rev() {
        worlds[index] |= is_a_body(&entry.class);
        if let Some(parent) = entry.parent {
            worlds[parent] |= worlds[index];
        }
    }
    worlds
}

/// The node for `entry` with its names, but with no place, shape or values yet.
fn bare_node(entry: &Entry, parent: NodeId) -> Node {
    Node {
        prefabs: entry.scenes.clone(),
        tags: entry.groups.clone(),
        caveats: entry.caveats.clone(),
        is_disabled: entry.is_placeholder,
        ..node_of_class(&entry.class, &entry.name, parent)
    }
}

/// A node that has only what its `class` says about it.
fn node_of_class(class: &str, name: &str, parent: NodeId) -> Node {
    // The scene's root and UI controls are only containers, so that a scene or a button called "Start" is not
    // taken for the start.
    let is_a_container =
        is_a_tile_map(class) || is_a_control(class) || parent == Scene::ROOT && !is_csg(class);
    Node {
        classes: classes::with_base(class),
        is_accessory: classes::is_an_accessory(class),
        is_drawn_by_points: is_a_path(class) || matches!(class, "Line2D" | "Polygon2D"),
        ..Node::new(if is_a_container { NodeType::Layer } else { NodeType::Object }, name)
    }
}

/// Whether a node with this transform, relative to its place on a path, is noticeably off the path as seen from
/// above. That is more than a pixel in 2D, or 3 cm in 3D.
fn is_beside_the_path(offset: Pose, space: Option<Space>) -> bool {
    match space {
        Some(Space::ThreeD) => offset.translation.with_y(0.0).length() > 0.03,
        _ => offset.translation.length() > 1.0,
    }
}

/// Why the contents of an instance cannot be read, if that could matter.
fn unreadable_contents(entry: &Entry, is_in_a_body: bool) -> Option<Unreadable> {
    Some(Unreadable::Contents(match entry.unread.as_ref()? {
        Unread::Missing(scene) => format!("its scene {scene} is missing"),
        Unread::Solid(model) => {
            format!("its model {model} has collision, which only `ghostrun capture` can read")
        }
        Unread::Artwork => return None,
        // Inside a physics body, a model that may have no collision is taken for that body's artwork.
        Unread::NotText(_) | Unread::HoldsBodies if is_in_a_body => return None,
        Unread::HoldsBodies => "bodies are added to nodes of its model, whose places cannot be read".into(),
        Unread::NotText(scene) => {
            format!("its scene {scene} is not text, so any collision in it cannot be read")
        }
    }))
}
