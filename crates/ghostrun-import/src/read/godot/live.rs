//! Reads the survey of a running Godot scene, as `survey.gd` writes it. The result is a [`Scene`] like that of the
//! scene's file, so one mapping serves for both.

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::physics::ONE_WAY;
use super::{fields, shapes};
use crate::Editor;
use crate::scene::{
    Figure, Node, NodeId, NodeType, PhysicsBody, Pose, Properties, Scene, Unreadable, Value, Vec3, flips,
    scaling, translation,
};
use crate::source::stem;

#[derive(Deserialize)]
pub struct Survey {
    /// A parent comes before its children.
    nodes: Vec<LiveNode>,
    /// The names of the 32 physics layers in 2D, and of those in 3D.
    layer_names: [Vec<String>; 2],
}

#[derive(Deserialize)]
struct LiveNode {
    name: String,
    parent: Option<usize>,
    class: String,
    scripts: Vec<String>,
    scenes: Vec<String>,
    groups: Vec<String>,
    values: Map<String, Json>,
    is_3d: bool,
    pose: Option<[f64; 12]>,
    /// The curve of a path, or the outline of a line or a polygon.
    drawing: Option<Shape>,
    colliders: Vec<Collider>,
    tiles: Option<Tiles>,
}

#[derive(Deserialize)]
struct Collider {
    physics: Physics,
    is_3d: bool,
    shapes: Vec<Shape>,
    #[serde(default)]
    is_disabled: bool,
    #[serde(default)]
    is_one_way: bool,
}

#[derive(Deserialize)]
struct Physics {
    is_solid: bool,
    layers: u32,
    mask: u32,
}

#[derive(Deserialize)]
struct Shape {
    r#type: String,
    data: Vec<f64>,
    pose: Option<[f64; 12]>,
}

#[derive(Deserialize)]
struct Tiles {
    size: [f64; 2],
    tiles: Vec<Tile>,
}

#[derive(Deserialize)]
struct Tile {
    /// The source, and the column and the row in its atlas.
    id: [i32; 3],
    /// Whether the tile is transposed, mirrored in x, and mirrored in y.
    flips: [bool; 3],
    values: Map<String, Json>,
    colliders: Vec<TileCollider>,
    cells: Vec<[i32; 2]>,
}

#[derive(Deserialize)]
struct TileCollider {
    layers: u32,
    polygons: Vec<Vec<f64>>,
    is_one_way: bool,
}

/// Makes the scene of the file at `path` from its `survey`.
pub fn live_scene(path: &Path, survey: Survey) -> Result<Scene, InputError> {
    let mut scene = Scene::new(Editor::Godot, Node::new(NodeType::Layer, stem(path)));
    scene.is_live = true;
    let mut ids = Vec::new();
    for live in &survey.nodes {
        let parent = live.parent.and_then(|index| ids.get(index).copied()).unwrap_or(Scene::ROOT);
        let id = survey.add(&mut scene, parent, live)?;
        scene.links.insert(link_key(ids.len()), id);
        ids.push(id);
    }
    let colliders = survey.nodes.iter().flat_map(|node| &node.colliders).map(|collider| collider.is_3d);
    let balance: isize = colliders.map(|is_3d| if is_3d { 1 } else { -1 }).sum();
    scene.is_3d = balance > 0 || balance == 0 && survey.nodes.first().is_some_and(|root| root.is_3d);
    Ok(scene)
}

impl Survey {
    fn add(&self, scene: &mut Scene, parent: NodeId, live: &LiveNode) -> Result<NodeId, InputError> {
        let mut node = super::node_of_class(&live.class, &live.name, parent);
        node.pose = pose(live.pose);
        node.classes.extend(live.scripts.iter().filter(|name| !name.is_empty()).cloned());
        node.prefabs = live.scenes.clone();
        node.tags = live.groups.clone();
        node.properties = properties(&live.values);
        node.figures.extend(
            live.drawing.iter().flat_map(Shape::figures).flatten().map(|figure| figure.placed(node.pose)),
        );
        // A node such as a `CollisionShape2D` is a collider itself. A node with several gets a child for each.
        let (own, children) = match &live.colliders[..] {
            [only] if node.node_type == NodeType::Object && node.figures.is_empty() => (Some(only), &[][..]),
            several => (None, several),
        };
        own.into_iter().for_each(|collider| self.make_collide(&mut node, collider, scene));
        let node_pose = node.pose;
        let id = scene.add(parent, node)?;
        for collider in children {
            let mut child = Node { pose: node_pose, ..Node::new(NodeType::Collider, "") };
            self.make_collide(&mut child, collider, scene);
            scene.add(id, child)?;
        }
        live.tiles.iter().try_for_each(|tiles| self.add_tiles(scene, id, tiles))?;
        Ok(id)
    }

    fn make_collide(&self, node: &mut Node, collider: &Collider, scene: &mut Scene) {
        let Physics { is_solid, layers, mask } = collider.physics;
        node.body = Some(PhysicsBody { is_solid, layers, mask });
        node.physics_layers = self.names_of_layers(layers, collider.is_3d);
        node.caveats.extend((collider.is_one_way && is_solid).then(|| ONE_WAY.into()));
        // The children of a disabled shape are not disabled, so such a node only loses its shape.
        for shape in collider.shapes.iter().filter(|_| !collider.is_disabled) {
            let pose = pose(shape.pose);
            match (shape.figures(), &shape.points()[..]) {
                (Some(figures), _) => {
                    node.figures.extend(figures.into_iter().map(|figure| figure.placed(pose)))
                }
                (None, &[normal, centre]) if pose.transform_vector3(normal).normalize_or_zero().y > 0.999 => {
                    scene.endless_floors.extend(is_solid.then_some(pose.transform_point3(centre).y));
                }
                _ => {
                    node.unreadable = Some(Unreadable::Shape(
                        "its shape is a boundary or a height map, which cannot be read".into(),
                    ))
                }
            }
        }
    }

    fn add_tiles(
        &self,
        scene: &mut Scene,
        layer: NodeId,
        Tiles { size, tiles }: &Tiles,
    ) -> Result<(), InputError> {
        let size = Vec2::from(*size);
        let layer_pose = scene.nodes[layer].pose;
        scene.tile_size.get_or_insert(size * layer_pose.matrix3.x_axis.length());
        for Tile { id, flips: [is_transposed, mirrors_x, mirrors_y], values, colliders, cells } in tiles {
            let mut tile = super::tiles::tile_node(*id, layer_pose * scaling(size), cells.clone());
            tile.pose = layer_pose * translation(size / 2.0) * flips(*is_transposed, *mirrors_x, *mirrors_y);
            tile.properties = properties(values);
            let pose = tile.pose;
            let tile = scene.add(layer, tile)?;
            for TileCollider { layers, polygons, is_one_way } in colliders {
                let mut collider = Node { pose, ..Node::new(NodeType::Collider, "") };
                collider.figures =
                    polygons.iter().map(|corners| Figure::Area(points(corners)).placed(pose)).collect();
                collider.body = Some(PhysicsBody { layers: *layers, ..PhysicsBody::on_all_layers(true) });
                collider.physics_layers = self.names_of_layers(*layers, false);
                collider.caveats.extend(is_one_way.then(|| ONE_WAY.into()));
                scene.add(tile, collider)?;
            }
        }
        Ok(())
    }

    /// The number and the name of each layer that has its bit set in `layers`.
    fn names_of_layers(&self, layers: u32, is_3d: bool) -> Vec<String> {
        let named =
            self.layer_names[usize::from(is_3d)].iter().zip(0..32).filter(|(_, bit)| layers >> bit & 1 == 1);
        named.flat_map(|(name, bit)| [(bit + 1).to_string(), name.clone()]).collect()
    }
}

impl Shape {
    fn points(&self) -> Vec<Vec3> {
        points(&self.data)
    }

    /// The shape's figures in its own coordinates, or `None` for an infinite or unknown shape.
    fn figures(&self) -> Option<Vec<Figure>> {
        let line = |points: &[Vec3]| Figure::line(points.iter().map(|point| point.truncate()));
        let figure = match (self.r#type.as_str(), &self.data[..]) {
            ("nothing", _) => return Some(Vec::new()),
            ("segments", _) => return Some(self.points().chunks(2).map(line).collect()),
            ("triangles", _) => {
                return Some(self.points().chunks(3).map(|corners| Figure::Convex(corners.into())).collect());
            }
            ("line", _) => line(&self.points()),
            ("curve", _) => shapes::curve(self.points(), false),
            ("polygon", _) => Figure::Area(self.points()),
            ("convex", _) => Figure::Convex(self.points()),
            ("capsule", &[radius, height]) if height <= 2.0 * radius => {
                Figure::ellipse(Vec2::splat(2.0 * radius))
            }
            ("capsule", &[radius, height]) => Figure::capsule(Vec2::new(2.0 * radius, height)),
            ("rectangle", &[width, height]) => {
                Figure::rect(Vec2::new(width, height) / -2.0, Vec2::new(width, height) / 2.0)
            }
            ("box", &[x, y, z]) => Figure::cuboid(Vec3::new(x, y, z)),
            ("capsule_3d", &[radius, height]) => Figure::capsule_3d(radius, height),
            ("cylinder", &[radius, height]) => Figure::cylinder(radius, height),
            _ => return None,
        };
        Some(vec![figure])
    }
}

fn points(numbers: &[f64]) -> Vec<Vec3> {
    numbers.as_chunks().0.iter().map(|&point| point.into()).collect()
}

fn pose(columns: Option<[f64; 12]>) -> Pose {
    columns.as_ref().map_or(Pose::IDENTITY, Pose::from_cols_array)
}

/// The key in [`Scene::links`] of the surveyed node with this `index`.
fn link_key(index: usize) -> String {
    format!("#{index}")
}

/// A private variable such as `_speed` counts, unless a public one has the same name.
fn properties(values: &Map<String, Json>) -> Properties {
    let mut named =
        Vec::from_iter(values.iter().filter(|(name, _)| !fields::BUILT_IN.contains(&name.as_str())));
    named.sort_by_key(|(name, _)| !name.starts_with('_'));
    named.into_iter().map(|(name, json)| (name.clone(), value(json))).collect()
}

fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nothing,
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(number) => number.as_f64().map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(value).collect()),
        Json::Object(_) => {
            let link = || Some(Value::Link(link_key(json["link"].as_u64()? as usize)));
            let record = || Some(Value::Record(properties(json["record"].as_object()?)));
            let point = <[f64; 3]>::deserialize(&json["point"]).ok().map(|point| Value::Point(point.into()));
            point.or_else(link).or_else(record).unwrap_or_default()
        }
    }
}
