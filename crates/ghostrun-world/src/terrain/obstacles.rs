//! The shapes that always block movement, and the names by which messages tell them apart.

use std::collections::BTreeMap;

use super::Region;
use crate::format::{LevelDef, Shape, shape_name};
use crate::geometry::{Polygon, Rect, Segment, Vec2};

/// The walls and fences of a level, grouped by what they block.
#[derive(Debug)]
pub(super) struct Obstacles {
    /// The level's walls, followed by four sides for the rim of each floor.
    pub walls: Region,
    /// The level's fences, followed by its low walls.
    pub fences: Region,
    wall_count: usize,
    fence_count: usize,
    /// The `meta.name` of each shape that has one.
    labels: BTreeMap<ListedShape, String>,
}

/// Where an obstacle comes from in the level file.
pub(super) enum Obstacle {
    /// The rim of the floor at this position in `floors`.
    Rim {
        floor: usize,
    },
    Shape(ListedShape),
}

/// A position in one of the level file's lists of obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ListedShape {
    Wall(usize),
    Fence(usize),
    LowWall(usize),
}

impl Obstacles {
    /// `walls` and `fences` are in the order that the fields of the same names describe.
    pub fn new(def: &LevelDef, walls: Vec<Polygon>, fences: Vec<Polygon>) -> Self {
        let mut labels = BTreeMap::new();
        let mut add_labels = |shapes: &[Shape], place: fn(usize) -> ListedShape| {
            let labelled = shapes
                .iter()
                .enumerate()
                .filter_map(|(index, shape)| Some((place(index), shape.label()?.into())));
            labels.extend(labelled);
        };
        add_labels(&def.walls, ListedShape::Wall);
        add_labels(&def.fences, ListedShape::Fence);
        add_labels(&def.low_walls, ListedShape::LowWall);
        let (wall_count, fence_count) = (def.walls.len(), def.fences.len());
        Self { walls: Region::of(walls), fences: Region::of(fences), wall_count, fence_count, labels }
    }

    pub fn listed_walls(&self) -> &[Polygon] {
        &self.walls.polygons()[..self.wall_count]
    }

    pub fn listed_fences(&self) -> &[Polygon] {
        &self.fences.polygons()[..self.fence_count]
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        self.walls.edges().chain(self.fences.edges())
    }

    /// The walls, fences and low walls that may overlap `area`. The rims of floors are left out.
    pub fn shapes_near(&self, area: Rect) -> impl Iterator<Item = &Polygon> {
        let walls = self.walls.indexed_near(area).filter(|&(index, _)| index < self.wall_count);
        walls.map(|(_, wall)| wall).chain(self.fences.near(area))
    }

    /// The first obstacle that is within `gap` of `point`. Walls come before fences.
    pub fn first_near(&self, point: Vec2, gap: f64) -> Option<Obstacle> {
        if let Some(index) = self.walls.shapes_at(point, gap).min() {
            return Some(match index.checked_sub(self.wall_count) {
                None => Obstacle::Shape(ListedShape::Wall(index)),
                Some(side) => Obstacle::Rim { floor: side / 4 },
            });
        }
        let index = self.fences.shapes_at(point, gap).min()?;
        Some(Obstacle::Shape(
            index.checked_sub(self.fence_count).map_or(ListedShape::Fence(index), ListedShape::LowWall),
        ))
    }

    /// What a message calls `shape`, such as `walls[3]` or `wall "north"`.
    pub fn name(&self, shape: ListedShape) -> String {
        let (noun, key, index) = match shape {
            ListedShape::Wall(index) => ("wall", "walls", index),
            ListedShape::Fence(index) => ("fence", "fences", index),
            ListedShape::LowWall(index) => ("low wall", "low_walls", index),
        };
        shape_name(self.labels.get(&shape).map(String::as_str), noun, key, index)
    }
}
