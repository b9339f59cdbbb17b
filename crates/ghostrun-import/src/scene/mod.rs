//! The scene: what every reader makes of its editor's files.
//!
//! A scene is a tree of named nodes with shapes and properties, in the editor's own coordinates. No node has
//! a meaning yet. A mapping says which are walls, guards and so on.

mod figure;
mod value;

use std::collections::HashMap;
use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
pub use glam::{DAffine3 as Pose, DVec3 as Vec3};

pub use figure::Figure;
pub use value::{Properties, Value};

use crate::{Editor, limits};

/// An index into [`Scene::nodes`].
pub type NodeId = usize;

pub struct Scene {
    pub editor: Editor,
    /// Indexed by [`NodeId`]. The root is first, and a parent comes before its children.
    pub nodes: Vec<Node>,
    /// The node that each [`Value::Link`] refers to.
    pub links: HashMap<String, NodeId>,
    /// The edges of the map, if the format has any.
    pub extent: Option<Rect>,
    pub tile_size: Option<Vec2>,
    /// Whether the floor is the plane of x and z, with y up. Otherwise it is the plane of x and y.
    pub is_3d: bool,
    /// Whether the scene was surveyed in a running game, and not read from a file.
    pub is_live: bool,
    pub warnings: Vec<String>,
    /// The heights of infinite floor planes, such as Godot's `WorldBoundaryShape3D`.
    pub endless_floors: Vec<f64>,
    /// Running totals, to check against the limits.
    points: usize,
    values: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeType {
    #[default]
    Object,
    /// A node that only holds others: the root, a layer or a group of layers.
    Layer,
    /// All the cells of a layer that show the same tile. Its figure is one cell.
    Tile,
    /// A collider of an object or a tile, which the editor does not show as an object of its own.
    Collider,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub node_type: NodeType,
    pub name: String,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub depth: usize,
    /// The node's types: its class in the editor, and the names of its scripts or components.
    pub classes: Vec<String>,
    /// The file names of the templates, scenes or prefabs that the node is an instance of.
    pub prefabs: Vec<String>,
    pub tags: Vec<String>,
    /// The node's physics layers, each listed by its number and also by its name if it has one.
    pub physics_layers: Vec<String>,
    /// For a tile, each id by which a mapping may name it, such as `7` and `dungeon:7`.
    pub tile_ids: Vec<String>,
    pub properties: Properties,
    /// In Godot, the names of the properties that are the node's metadata, and not its script's variables.
    pub metadata: Vec<String>,
    /// In Unity, a record of the fields of each of the node's components, by the component's class.
    pub components: Properties,
    /// The node's global transform.
    pub pose: Pose,
    /// The node's shapes, in global coordinates.
    pub figures: Vec<Figure>,
    /// Whether the node's figure is a path or a polygon, whose points can be a patrol route.
    pub is_drawn_by_points: bool,
    /// The normalized names of the lists of points that the editor draws as loops.
    pub loops: Vec<String>,
    /// For a tile or its collider, the cells in which it is repeated. `pose` and `figures` are then those of
    /// the cell (0, 0).
    pub tiling: Option<Rc<Tiling>>,
    /// How the node's figures collide, if they do.
    pub body: Option<PhysicsBody>,
    /// Whether the node or one of its ancestors is switched off in the editor.
    pub is_disabled: bool,
    pub unreadable: Option<Unreadable>,
    /// Ways in which the reader's view of the node may differ from the engine's. Each becomes a doubt if the
    /// level uses the node.
    pub caveats: Vec<String>,
    /// The path of the node's script, if that cannot be read. The node then lacks the script's classes and defaults.
    pub unread_script: Option<String>,
    /// Whether the node is a timer, a sprite or the like. It is not a waypoint, even if its siblings are.
    /// A tile is one if it only decorates a grid of values, and no rule then takes it by its layer alone.
    pub is_accessory: bool,
    /// Whether the node is a guard of its own below another guard, and so is not in that guard's subtree.
    pub stands_alone: bool,
    /// Whether the reader made the node up, such as the start of a Moving AI grid.
    pub is_synthetic: bool,
    /// Whether the node stands for a rule of the mapping that states its own place.
    pub is_stated: bool,
}

/// The physics settings of a collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhysicsBody {
    /// False for a trigger, which detects the player without blocking.
    pub is_solid: bool,
    /// A bit for each physics layer that the collider is on.
    pub layers: u32,
    /// A bit for each physics layer whose colliders block this one.
    pub mask: u32,
}

impl PhysicsBody {
    /// A collider that is on every layer, and is blocked by every layer.
    pub const fn on_all_layers(is_solid: bool) -> Self {
        Self { is_solid, layers: u32::MAX, mask: u32::MAX }
    }
}

/// A part of a node that could not be read, with the reason. It is an error only if the level depends on that
/// node.
#[derive(Clone, Debug)]
pub enum Unreadable {
    /// The node's own shape is unknown.
    Shape(String),
    /// The node's children are unknown, so it may hold anything.
    Contents(String),
}

/// The cells of a grid in which a tile is repeated.
#[derive(Debug)]
pub struct Tiling {
    /// Transforms a column and a row to the corner of that cell, in the editor's coordinates.
    pub grid: Pose,
    pub cells: Vec<[i32; 2]>,
}

impl Tiling {
    /// The offset from the cell (0, 0) to each of the cells.
    pub fn offsets(&self) -> impl Iterator<Item = Vec3> {
        self.cells.iter().map(|&[x, y]| self.grid.transform_vector3(Vec3::new(x.into(), y.into(), 0.0)))
    }

    /// The outline of the cell (0, 0).
    pub fn cell(&self) -> Figure {
        Figure::rect(Vec2::ZERO, Vec2::ONE).placed(self.grid)
    }
}

impl Node {
    pub fn new(node_type: NodeType, name: impl Into<String>) -> Self {
        Self { node_type, name: name.into(), ..Self::default() }
    }

    /// A tile that is repeated in all of `cells`.
    pub fn tile(name: String, grid: Pose, cells: Vec<[i32; 2]>) -> Self {
        let tiling = Tiling { grid, cells };
        Self {
            pose: Pose::from_translation(grid.transform_point3(Vec3::new(0.5, 0.5, 0.0))),
            figures: vec![tiling.cell()],
            tiling: Some(Rc::new(tiling)),
            ..Self::new(NodeType::Tile, name)
        }
    }

    /// The value of the property `name`. A dotted name may also start with the class of a component.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.get(name).or_else(|| self.components.get(name).filter(|_| name.contains('.')))
    }

    /// The node's global position.
    pub fn at(&self) -> Vec3 {
        self.pose.translation
    }

    /// The offset from the node's pose to each of its copies. A node that is not tiled has one copy.
    pub fn offsets(&self) -> Vec<Vec3> {
        self.tiling.as_ref().map_or(vec![Vec3::ZERO], |tiling| tiling.offsets().collect())
    }

    pub fn is_solid(&self) -> bool {
        self.body.is_some_and(|body| body.is_solid)
    }

    pub fn is_trigger(&self) -> bool {
        self.body.is_some_and(|body| !body.is_solid)
    }
}

impl Scene {
    pub const ROOT: NodeId = 0;

    pub fn new(editor: Editor, root: Node) -> Self {
        let (links, warnings, endless_floors) = Default::default();
        Self {
            editor,
            nodes: vec![root],
            links,
            extent: None,
            tile_size: None,
            is_3d: false,
            is_live: false,
            warnings,
            endless_floors,
            points: 0,
            values: 0,
        }
    }

    /// Adds `node` as the last child of `parent`, and checks the scene against the limits. A collider is
    /// repeated in every cell of its parent.
    pub fn add(&mut self, parent: NodeId, mut node: Node) -> Result<NodeId, InputError> {
        let id = self.nodes.len();
        let holder = &self.nodes[parent];
        node.parent = Some(parent);
        node.depth = holder.depth + 1;
        node.is_disabled |= holder.is_disabled;
        if node.node_type == NodeType::Collider {
            node.tiling = holder.tiling.clone();
        }
        let points = || node.figures.iter().flat_map(Figure::points).copied().chain([node.at()]);
        if !points().all(|point| point.abs().cmplt(Vec3::splat(1e12)).all()) || !node.pose.is_finite() {
            let name = if node.name.is_empty() { self.label(parent) } else { node.name };
            return Err(crate::source::malformed(format!("the place or size of \"{name}\" is out of range")));
        }
        self.points += points().count();
        limits::check(self.points, limits::MAX_POINTS, "points in its shapes")?;
        self.count_values(&node.properties)?;
        self.count_values(&node.components)?;
        limits::check(id, limits::MAX_NODES, "objects")?;
        limits::check(node.depth, limits::MAX_DEPTH, "levels of nesting")?;
        self.nodes[parent].children.push(id);
        self.nodes.push(node);
        Ok(id)
    }

    /// Counts `properties` against the limit on values.
    pub fn count_values(&mut self, properties: &Properties) -> Result<(), InputError> {
        self.values += properties.weight();
        limits::check(self.values, limits::MAX_VALUES, "values in its properties")
    }

    /// Adds the nodes of `other` under this scene's root. Its links are dropped.
    pub fn absorb(&mut self, other: Self) -> Result<(), InputError> {
        let offset = self.nodes.len() - 1;
        other.nodes.into_iter().skip(1).try_for_each(|node| {
            let parent = node
                .parent
                .filter(|&parent| parent != Self::ROOT)
                .map_or(Self::ROOT, |parent| parent + offset);
            self.add(parent, Node { children: Vec::new(), ..node }).map(drop)
        })
    }

    /// The node, then its parent, and so on up to the root.
    pub fn self_and_ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&child| self.nodes[child].parent)
    }

    /// The node and its enabled descendants, in breadth-first order. It leaves out those that stand alone.
    pub fn subtree(&self, id: NodeId) -> Vec<NodeId> {
        let mut all = vec![id];
        let mut next = 0;
        while let Some(&id) = all.get(next) {
            let is_a_part =
                |child: &&NodeId| !self.nodes[**child].is_disabled && !self.nodes[**child].stands_alone;
            all.extend(self.nodes[id].children.iter().filter(is_a_part));
            next += 1;
        }
        all
    }

    /// The physics layers that stop any solid collider in or below the `owners`. It is `None` if they have none.
    pub fn collision_mask(&self, owners: impl IntoIterator<Item = NodeId>) -> Option<u32> {
        let bodies = owners.into_iter().flat_map(|id| self.subtree(id)).filter_map(|id| self.nodes[id].body);
        bodies.filter(|body| body.is_solid).map(|body| body.mask).reduce(|a, b| a | b)
    }

    /// The name by which the user would find a node in the editor. A collider goes by its owner's name, and a
    /// tile by its layer's.
    pub fn label(&self, id: NodeId) -> String {
        let is_named = |node: &&Node| {
            let has_default_name = ["CollisionShape", "CollisionPolygon", "StaticBody", "Area2D", "Area3D"]
                .iter()
                .any(|prefix| node.name.trim_start_matches('@').starts_with(prefix));
            let is_on_root = node.parent == Some(Self::ROOT);
            matches!(node.node_type, NodeType::Object | NodeType::Layer)
                && !node.name.is_empty()
                && (!has_default_name || is_on_root)
        };
        // A prefab's collider has the same name in every instance, so prefer the instance's name.
        let has_a_body = self.nodes[id].body.is_some();
        let is_an_instance = |node: &&Node| {
            has_a_body && node.node_type == NodeType::Object && !node.prefabs.concat().is_empty()
        };
        let instance = self
            .self_and_ancestors(id)
            .take(2)
            .map(|ancestor| &self.nodes[ancestor])
            .find(is_an_instance)
            .filter(|node| !node.name.is_empty());
        let named = self.self_and_ancestors(id).map(|ancestor| &self.nodes[ancestor]).find(is_named);
        instance.or(named).unwrap_or(&self.nodes[id]).name.clone()
    }

    /// The path from the root of a Godot scene to the node. It is `None` for a tile or the like, which is no node there.
    pub fn node_path(&self, id: NodeId) -> Option<String> {
        let node = &self.nodes[id];
        if id == Self::ROOT || node.is_stated || matches!(node.node_type, NodeType::Tile | NodeType::Collider)
        {
            return None;
        }
        // Godot's root is the child of `ROOT`, and is not part of a path.
        let below_the_root = self.self_and_ancestors(id).take(node.depth - 1);
        let mut names = Vec::from_iter(below_the_root.map(|id| self.nodes[id].name.as_str()));
        names.reverse();
        Some(if names.is_empty() { ".".into() } else { names.join("/") })
    }

    /// The candidate that has the nearest common ancestor with `to`. Distance breaks a tie.
    pub fn closest(&self, to: NodeId, candidates: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        let above: Vec<_> = self.self_and_ancestors(to).collect();
        let steps_to_common_ancestor = |id: NodeId| {
            self.self_and_ancestors(id)
                .find_map(|above_id| above.iter().position(|&ancestor| ancestor == above_id))
        };
        candidates.min_by_key(|&id| {
            (steps_to_common_ancestor(id), self.nodes[id].at().distance(self.nodes[to].at()).to_bits())
        })
    }

    /// Projects `point` onto the plane of the floor.
    pub fn horizontal(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.x, if self.is_3d { point.z } else { point.y })
    }
}

/// A translation in the plane of x and y.
pub fn translation(by: Vec2) -> Pose {
    Pose::from_translation(by.extend(0.0))
}

/// A scaling in the plane of x and y.
pub fn scaling(by: Vec2) -> Pose {
    Pose::from_scale(by.extend(1.0))
}

/// The transform of a flipped tile: it swaps the axes if `is_transposed`, and then mirrors them.
pub fn flips(is_transposed: bool, mirrors_x: bool, mirrors_y: bool) -> Pose {
    let swap =
        if is_transposed { Pose::from_cols(Vec3::Y, Vec3::X, Vec3::Z, Vec3::ZERO) } else { Pose::IDENTITY };
    scaling([mirrors_x, mirrors_y].map(|mirrors| if mirrors { -1.0 } else { 1.0 }).into()) * swap
}

/// Groups the cells of a layer by their tile. The groups are sorted, so their order does not depend on the
/// file's.
pub fn group_by_tile<K: Ord>(
    cells: impl IntoIterator<Item = (K, [i32; 2])>,
) -> impl Iterator<Item = (K, Vec<[i32; 2]>)> {
    let mut tiles = std::collections::BTreeMap::<K, Vec<_>>::new();
    cells.into_iter().for_each(|(tile, cell)| tiles.entry(tile).or_default().push(cell));
    tiles.into_iter()
}
