//! What every reader makes of its editor's files: a tree of named things with shapes, in the editor's own
//! coordinates. Nothing here means anything yet. A mapping says what is a wall or a guard.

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

pub type NodeId = usize;

pub struct Scene {
    pub editor: Editor,
    /// The root is the first, and a parent comes before its children.
    pub nodes: Vec<Node>,
    /// What each [`Value::Link`] leads to.
    pub links: HashMap<String, NodeId>,
    /// The edges of the map, if it has any.
    pub extent: Option<Rect>,
    pub tile_size: Option<Vec2>,
    /// Whether the ground is the plane of x and z.
    pub is_3d: bool,
    pub warnings: Vec<String>,
    /// The heights of floors that have no edge.
    pub endless_floors: Vec<f64>,
    points: usize,
    values: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Object,
    /// The root, a layer or a group of layers, which only holds things.
    Layer,
    /// All the cells of a layer that show one tile. Its figure is the cell.
    Tile,
    /// A collider of an object or a tile, with no name of its own in the editor.
    Part,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub sort: Sort,
    pub name: String,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub depth: usize,
    pub classes: Vec<String>,
    /// The files of the templates, scenes or prefabs that it is an instance of.
    pub prefabs: Vec<String>,
    pub tags: Vec<String>,
    /// Each by its number, and by its name if it has one.
    pub physics_layers: Vec<String>,
    /// For a tile, each way of naming it.
    pub tile_ids: Vec<String>,
    pub properties: Properties,
    /// Its place and its turn, with all its parents' worked in.
    pub pose: Pose,
    /// With its pose worked in.
    pub figures: Vec<Figure>,
    /// Whether its figure is a path or a polygon, whose points can be a route's.
    pub is_drawn_by_points: bool,
    /// If it is repeated, the cells. Its pose and figures are then those in the cell (0, 0).
    pub stamp: Option<Rc<Stamp>>,
    pub body: Option<Body>,
    /// Switched off in the editor, with all that it holds.
    pub is_off: bool,
    pub gap: Option<Gap>,
    /// A timer, a sprite or the like, which is no waypoint even among waypoints.
    pub is_a_fitting: bool,
    /// Made up by the reader, for a format that has no such thing.
    pub is_a_guess: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    /// False for a trigger.
    pub is_solid: bool,
    /// Bits for the layers that it is on, and those that stop it.
    pub layers: u32,
    pub stopped_by: u32,
}

impl Body {
    pub const fn plain(is_solid: bool) -> Self {
        Self { is_solid, layers: u32::MAX, stopped_by: u32::MAX }
    }
}

/// Something that could not be read, and why. It is an error only if the level depends on it.
#[derive(Clone, Debug)]
pub enum Gap {
    Shape(String),
    /// It may hold anything.
    Contents(String),
}

#[derive(Debug)]
pub struct Stamp {
    /// From a column and a row to the corner of that cell.
    pub grid: Pose,
    pub cells: Vec<[i32; 2]>,
}

impl Stamp {
    /// From the cell (0, 0) to each of the cells.
    pub fn shifts(&self) -> impl Iterator<Item = Vec3> {
        self.cells.iter().map(|&[x, y]| self.grid.transform_vector3(Vec3::new(x.into(), y.into(), 0.0)))
    }

    pub fn cell(&self) -> Figure {
        Figure::rect(Vec2::ZERO, Vec2::ONE).placed(self.grid)
    }
}

impl Node {
    pub fn new(sort: Sort, name: impl Into<String>) -> Self {
        Self { sort, name: name.into(), ..Self::default() }
    }

    /// A tile that stands in all of `cells`.
    pub fn tile(name: String, grid: Pose, cells: Vec<[i32; 2]>) -> Self {
        let stamp = Stamp { grid, cells };
        Self {
            pose: Pose::from_translation(grid.transform_point3(Vec3::new(0.5, 0.5, 0.0))),
            figures: vec![stamp.cell()],
            stamp: Some(Rc::new(stamp)),
            ..Self::new(Sort::Tile, name)
        }
    }

    pub fn at(&self) -> Vec3 {
        self.pose.translation
    }

    /// From its pose to each place where it stands.
    pub fn shifts(&self) -> Vec<Vec3> {
        self.stamp.as_ref().map_or(vec![Vec3::ZERO], |stamp| stamp.shifts().collect())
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
            warnings,
            endless_floors,
            points: 0,
            values: 0,
        }
    }

    /// A part is repeated wherever its parent is.
    pub fn add(&mut self, parent: NodeId, mut node: Node) -> Result<NodeId, InputError> {
        let (id, above) = (self.nodes.len(), &self.nodes[parent]);
        (node.parent, node.depth) = (Some(parent), above.depth + 1);
        node.is_off |= above.is_off;
        if node.sort == Sort::Part {
            node.stamp = above.stamp.clone();
        }
        let points = || node.figures.iter().flat_map(Figure::points).copied().chain([node.at()]);
        if !points().all(|point| point.abs().cmplt(Vec3::splat(1e12)).all()) || !node.pose.is_finite() {
            let name = if node.name.is_empty() { self.label(parent) } else { node.name };
            return Err(crate::source::damaged(format!("the place or size of \"{name}\" is out of range")));
        }
        self.points += points().count();
        limits::check(self.points, limits::POINTS, "points in its shapes")?;
        self.count_values(&node.properties)?;
        limits::check(id, limits::NODES, "objects")?;
        limits::check(node.depth, limits::DEPTH, "levels of nesting")?;
        self.nodes[parent].children.push(id);
        self.nodes.push(node);
        Ok(id)
    }

    pub fn count_values(&mut self, properties: &Properties) -> Result<(), InputError> {
        self.values += properties.weight();
        limits::check(self.values, limits::VALUES, "values in its properties")
    }

    /// Adds all that is in `other`, but not its links.
    pub fn absorb(&mut self, other: Self) -> Result<(), InputError> {
        let offset = self.nodes.len() - 1;
        other.nodes.into_iter().skip(1).try_for_each(|node| {
            let parent = node.parent.filter(|&it| it != Self::ROOT).map_or(Self::ROOT, |it| it + offset);
            self.add(parent, Node { children: Vec::new(), ..node }).map(drop)
        })
    }

    /// The node and then those above it.
    pub fn upwards(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&it| self.nodes[it].parent)
    }

    /// The node and then all below it that is switched on, nearest first.
    pub fn downwards(&self, id: NodeId) -> Vec<NodeId> {
        let (mut all, mut next) = (vec![id], 0);
        while let Some(&id) = all.get(next) {
            all.extend(self.nodes[id].children.iter().filter(|&&it| !self.nodes[it].is_off));
            next += 1;
        }
        all
    }

    /// What the user would look for in the editor. A collider goes by what it belongs to, and a tile by its layer.
    pub fn label(&self, id: NodeId) -> String {
        let is_named = |node: &&Node| {
            let is_stock = ["CollisionShape", "CollisionPolygon", "StaticBody", "Area2D", "Area3D"]
                .iter()
                .any(|stock| node.name.starts_with(stock));
            let is_on_root = node.parent == Some(Self::ROOT);
            matches!(node.sort, Sort::Object | Sort::Layer)
                && !node.name.is_empty()
                && (!is_stock || is_on_root)
        };
        // The shape of an instance has the same name in all of them.
        let has_a_body = self.nodes[id].body.is_some();
        let is_an_instance =
            |node: &&Node| has_a_body && node.sort == Sort::Object && !node.prefabs.concat().is_empty();
        let instance = self
            .upwards(id)
            .take(2)
            .map(|it| &self.nodes[it])
            .find(is_an_instance)
            .filter(|it| !it.name.is_empty());
        let named = self.upwards(id).map(|it| &self.nodes[it]).find(is_named);
        instance.or(named).unwrap_or(&self.nodes[id]).name.clone()
    }

    /// Of several nodes, the one that is most closely related to `to`, and among those the nearest.
    pub fn closest(&self, to: NodeId, candidates: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        let above: Vec<_> = self.upwards(to).collect();
        let kinship = |id: NodeId| self.upwards(id).find_map(|it| above.iter().position(|&own| own == it));
        candidates
            .min_by_key(|&id| (kinship(id), self.nodes[id].at().distance(self.nodes[to].at()).to_bits()))
    }

    /// The coordinates along the ground.
    pub fn flat(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.x, if self.is_3d { point.z } else { point.y })
    }
}

/// A place in the plane of x and y.
pub fn shift(by: Vec2) -> Pose {
    Pose::from_translation(by.extend(0.0))
}

pub fn stretch(by: Vec2) -> Pose {
    Pose::from_scale(by.extend(1.0))
}

/// Swaps the axes if `is_transposed`, and then mirrors them.
pub fn flips(is_transposed: bool, mirrors_x: bool, mirrors_y: bool) -> Pose {
    let swap =
        if is_transposed { Pose::from_cols(Vec3::Y, Vec3::X, Vec3::Z, Vec3::ZERO) } else { Pose::IDENTITY };
    stretch([mirrors_x, mirrors_y].map(|mirrors| if mirrors { -1.0 } else { 1.0 }).into()) * swap
}

/// The cells of a layer, by what they show, in an order that does not depend on the file's.
pub fn by_tile<K: Ord>(
    cells: impl IntoIterator<Item = (K, [i32; 2])>,
) -> impl Iterator<Item = (K, Vec<[i32; 2]>)> {
    let mut tiles = std::collections::BTreeMap::<K, Vec<_>>::new();
    cells.into_iter().for_each(|(tile, cell)| tiles.entry(tile).or_default().push(cell));
    tiles.into_iter()
}
