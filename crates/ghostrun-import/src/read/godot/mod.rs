//! Text scenes of Godot 4.

mod fields;
mod resource;
mod script;
mod shapes;
mod text;
mod tiles;
mod tree;

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Vec2, direction};

use crate::Editor;
use crate::scene::{Body, Gap, Node, NodeId, Pose, Scene, Sort, Vec3, shift};
use crate::source::{Chain, Sources, stem};
use resource::{File, Project};
use text::Entries;
use tree::{Entry, Trees, Unread};

struct Reader<'a> {
    project: Project<'a>,
    trees: Trees,
    /// The scenes that are being placed as tiles.
    tiles: Chain,
    scene: Scene,
    /// How many more shapes are 3D than 2D.
    lead_of_3d: isize,
}

/// What a node takes from those above it.
#[derive(Clone, Copy, Default)]
struct Above {
    id: NodeId,
    space: Option<Space>,
    pose: Pose,
    /// The collision object that a shape right below belongs to.
    body: Option<Body>,
    is_in_a_body: bool,
    is_csg: bool,
    is_interface: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Flat,
    Deep,
}

pub fn read(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<Scene, InputError> {
    let (mut project, mut trees) = (Project::around(path, sources)?, Trees::default());
    let entries = trees.of(path, &project.parse(path, bytes)?, &mut project)?;
    let scene = Scene::new(Editor::Godot, Node::new(Sort::Layer, stem(path)));
    let mut reader = Reader { project, trees, tiles: Chain::default(), scene, lead_of_3d: 0 };
    reader.add_tree(Above::default(), &entries)?;
    let is_3d = reader.lead_of_3d > 0 || reader.lead_of_3d == 0 && space_of(&entries[0]) == Some(Space::Deep);
    reader.scene.is_3d = is_3d;
    Ok(reader.scene)
}

impl Reader<'_> {
    fn add_scene(&mut self, id: NodeId, file: &File, pose: Pose) -> Result<(), InputError> {
        self.tiles.enter(&file.path)?;
        let mut entries = self.trees.of_file(file, &mut self.project)?.to_vec();
        entries[0].scenes.push(crate::source::file_name(&file.path));
        self.add_tree(Above { id, space: Some(Space::Flat), pose, ..Above::default() }, &entries)?;
        self.tiles.leave();
        Ok(())
    }

    fn add_tree(&mut self, top: Above, entries: &[Entry]) -> Result<(), InputError> {
        let mut added = Vec::<Above>::new();
        for entry in entries {
            added.push(self.add(entry.parent.map_or(top, |parent| added[parent]), entry)?);
        }
        // Only now can a path lead to a node that comes later.
        let ids: Vec<_> = added.iter().map(|it| it.id).collect();
        self.add_fields(entries, &ids)
    }

    fn add(&mut self, above: Above, entry: &Entry) -> Result<Above, InputError> {
        let (class, it) = (entry.class.as_str(), &entry.properties);
        let space = space_of(entry).or(above.space.filter(|_| class.is_empty()));
        // A node that has no place, or is of the other space, cuts its children loose.
        let follows = space.is_some() && space == above.space && !it.flag("top_level", false);
        let pose = if follows { above.pose } else { Pose::IDENTITY } * own_pose(it);
        let is_a_layer = matches!(class, "TileMapLayer" | "TileMap");
        // So that neither a scene nor a button that is called "Start" is taken for one.
        let only_holds =
            is_a_layer || is_a_control(class) || above.id == Scene::ROOT && !class.starts_with("CSG");
        let mut node =
            Node { pose, ..Node::new(if only_holds { Sort::Layer } else { Sort::Object }, &entry.name) };
        (node.prefabs, node.tags, node.classes) =
            (entry.scenes.clone(), entry.groups.clone(), vec![class.into()]);
        node.is_a_fitting = !["", "Node2D", "Node3D", "Marker2D", "Marker3D", "Area2D", "Area3D"]
            .contains(&class)
            && !class.starts_with("Path");
        node.is_off = class.starts_with("Collision") && it.flag("disabled", false);
        node.is_drawn_by_points = matches!(class, "Path2D" | "Path3D" | "Line2D" | "Polygon2D");

        let own_body = body_of(class, it, above);
        node.body = match class {
            "CollisionShape2D" | "CollisionShape3D" | "CollisionPolygon2D" | "CollisionPolygon3D" => {
                above.body
            }
            _ => own_body.filter(|_| class.starts_with("CSG") || class == "GridMap"),
        };
        let resource = ["shape", "curve"].iter().find_map(|key| it.get(key).resource());
        let figures =
            match resource.filter(|_| class.starts_with("CollisionShape") || class.starts_with("Path")) {
                Some(resource) => self.project.open(resource)?.and_then(|it| shapes::of_resource(&it)),
                None => shapes::of_node(class, it),
            };
        let is_tilted = pose.matrix3.y_axis.normalize_or_zero().y < 0.999;
        let is_endless = resource.is_some_and(|it| it.class == "WorldBoundaryShape3D");
        match if is_endless && is_tilted {
            Err("its WorldBoundaryShape3D is no floor, and cannot be read".into())
        } else {
            figures
        } {
            Ok(figures) => node.figures = figures.into_iter().map(|it| it.placed(pose)).collect(),
            Err(cause) => node.gap = Some(Gap::Shape(cause)),
        }
        if let Some(body) = node.body {
            node.physics_layers =
                self.project.layers(if space == Some(Space::Deep) { "3d" } else { "2d" }, body.layers);
            self.lead_of_3d += if space == Some(Space::Deep) { 1 } else { -1 };
        }
        let is_interface = above.is_interface || class == "CanvasLayer" || is_a_control(class);
        node.gap = node.gap.or(gap_of(entry, above.is_in_a_body).filter(|_| !is_interface));

        let id = self.scene.add(above.id, node)?;
        if let Some(index) = entry.index {
            let siblings = &mut self.scene.nodes[above.id].children;
            let first = index.min(siblings.len() - 1);
            siblings[first..].rotate_right(1);
        }
        if let Some(plane) = resource.filter(|it| {
            it.class == "WorldBoundaryShape3D"
                && self.scene.nodes[id].is_solid()
                && !self.scene.nodes[id].is_off
        }) {
            let height = plane.properties.vector("plane", [0.0; 4])[3];
            self.scene.endless_floors.push(pose.transform_point3(Vec3::Y * height).y);
        }
        if is_a_layer {
            self.add_tile_map(id, it)?;
        }
        // A shape under a node that cannot be read is taken for solid, as most are.
        let body = own_body.or(class.is_empty().then_some(Body::plain(true)));
        Ok(Above {
            id,
            space,
            pose,
            body,
            is_in_a_body: above.is_in_a_body || own_body.is_some(),
            is_csg: class.starts_with("CSG"),
            is_interface,
        })
    }
}

fn gap_of(entry: &Entry, is_in_a_body: bool) -> Option<Gap> {
    Some(Gap::Contents(match entry.unread.as_ref()? {
        Unread::Missing(scene) => format!("its scene {scene} is missing"),
        // A model in a body is only how that body looks.
        Unread::NotText(_) if is_in_a_body => return None,
        Unread::NotText(scene) => {
            format!("its scene {scene} is not text, so any collision in it cannot be read")
        }
    }))
}

fn body_of(class: &str, it: &Entries, above: Above) -> Option<Body> {
    let is_solid = match class {
        "Area2D" | "Area3D" => false,
        // Only the root of a CSG tree says whether it collides.
        _ if class.starts_with("CSG") && above.is_csg => return above.body,
        _ if class.starts_with("CSG") && !it.flag("use_collision", false) => return None,
        _ if class.ends_with("Body2D")
            || class.ends_with("Body3D")
            || class.starts_with("CSG")
            || class == "GridMap" =>
        {
            true
        }
        _ => return None,
    };
    let bits = |key| it.number(key, 1.0) as u32;
    Some(Body { is_solid, layers: bits("collision_layer"), stopped_by: bits("collision_mask") })
}

fn is_a_control(class: &str) -> bool {
    ["Control", "Container", "Rect", "Panel", "Label", "Button"].iter().any(|end| class.ends_with(end))
}

fn space_of(Entry { class, properties, .. }: &Entry) -> Option<Space> {
    match class.as_str() {
        "" if properties.has("transform") => Some(Space::Deep),
        "" if properties.has("position") => Some(Space::Flat),
        "GridMap" | "Decal" | "ReflectionProbe" | "VoxelGI" | "LightmapGI" => Some(Space::Deep),
        "TileMap" | "TileMapLayer" | "CanvasGroup" | "CanvasModulate" | "ParallaxLayer"
        | "BackBufferCopy" => Some(Space::Flat),
        _ if class.ends_with("3D") => Some(Space::Deep),
        _ => (class.ends_with("2D") || is_a_control(class)).then_some(Space::Flat),
    }
}

fn own_pose(it: &Entries) -> Pose {
    if it.get("transform").items().len() == 12 {
        // The basis is written row by row.
        let all = it.vector("transform", [0.0; 12]);
        let column = |index: usize| Vec3::new(all[index], all[index + 3], all[index + 6]);
        return Pose::from_cols(column(0), column(1), column(2), Vec3::from_slice(&all[9..]));
    }
    if ["position", "rotation", "scale"].iter().any(|key| it.get(key).items().len() == 3) {
        let [x, y, z] = it.vector("rotation", [0.0; 3]);
        let turn = glam::DQuat::from_euler(glam::EulerRot::YXZ, y, x, z);
        return Pose::from_scale_rotation_translation(
            it.vector("scale", [1.0; 3]).into(),
            turn,
            it.vector("position", [0.0; 3]).into(),
        );
    }
    let corner = [it.number("offset_left", 0.0), it.number("offset_top", 0.0)];
    let ([width, height], turn) = (it.vector("scale", [1.0; 2]), it.number("rotation", 0.0));
    let [x, y] = [direction(turn) * width, direction(turn + it.number("skew", 0.0)).perp() * height];
    shift(Vec2::from(it.vector("position", corner)))
        * Pose::from_cols(x.extend(0.0), y.extend(0.0), Vec3::Z, Vec3::ZERO)
}
