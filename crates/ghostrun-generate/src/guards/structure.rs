//! What the placing of guards needs to know about a level's geometry: doorways, open floor and clear lines.

use ghostrun_agents::openings;
use ghostrun_analyze::grid::Grid;
use ghostrun_world::Level;
use ghostrun_world::geometry::{Rect, Segment, Vec2, direction};
use ghostrun_world::model::World;

use super::routine::Scale;

/// The widest gap that counts as a doorway, in paces, besides the player's width.
const MAX_DOORWAY_WIDTH: f64 = 3.6;
/// The distance that a guard keeps from obstacles, in paces.
pub const GUARD_CLEARANCE: f64 = 0.45;
/// The number of directions in which rays are cast from a point.
pub const RAYS: usize = 16;

/// A level before any guards are added, with a grid over its floor.
pub struct Structure<'a> {
    level: &'a Level,
    pub world: &'a World,
    pub scale: Scale,
    pub grid: Grid,
    /// For each cell, whether the player can get there.
    pub is_reached: Vec<bool>,
    pub doorways: Vec<Segment>,
}

/// The unit direction of one of the [`RAYS`], counter-clockwise from +x.
pub fn ray(index: usize) -> Vec2 {
    let heading = direction(std::f64::consts::TAU * index as f64 / RAYS as f64);
    // A ray along an axis must be exact, so that patrols run parallel to the walls.
    if index.is_multiple_of(RAYS / 4) { heading.round() } else { heading }
}

/// A line across each doorway of the level.
pub fn doorways(world: &World, scale: Scale) -> Vec<Segment> {
    let found =
        openings(world, world.player().radius, MAX_DOORWAY_WIDTH * scale.pace + 2.0 * world.player().radius);
    found.into_iter().map(|opening| Segment::new(opening.ends[0].into(), opening.ends[1].into())).collect()
}

impl<'a> Structure<'a> {
    pub fn new(level: &'a Level, scale: Scale) -> Self {
        let world = World::of(level);
        let grid = Grid::new(world);
        let is_reached = grid.walkable(world, &[]);
        Self { level, world, scale, grid, is_reached, doorways: doorways(world, scale) }
    }

    /// Converts paces to the level's units.
    pub fn paces(&self, count: f64) -> f64 {
        count * self.scale.pace
    }

    /// How many paces one can go from `from` along `heading`, up to `max`, while keeping `clearance` paces from
    /// obstacles, doors and the bounds.
    pub fn free_distance(&self, from: Vec2, heading: Vec2, max: f64, clearance: f64) -> f64 {
        let world = self.world;
        let clearance = self.paces(clearance).max(self.world.touch());
        let line = Segment::new(from, from + heading * self.paces(max));
        let doors =
            world.terrain().doors().near(line.extent().grown(clearance)).map(|(edge, _)| edge.segment);
        let edges =
            world.terrain().solid().met_by(line, clearance).chain(doors).chain(world.bounds().sides());
        max * edges.filter_map(|edge| line.within(edge, clearance)).map(|span| span.from).fold(1.0, f64::min)
    }

    /// Whether the line between two points keeps `clearance` paces from obstacles, doors and the bounds.
    pub fn is_clear(&self, from: Vec2, to: Vec2, clearance: f64) -> bool {
        let length = from.distance(to) / self.scale.pace;
        self.free_distance(from, (to - from).normalize_or_zero(), length, clearance) >= length
    }

    /// Whether a guard can stand at a point, and the player can get there.
    pub fn is_open(&self, at: Vec2) -> bool {
        let clearance = self.paces(GUARD_CLEARANCE);
        self.world.bounds().grown(-clearance).contains(at)
            && self.world.terrain().obstacle_near(at, clearance).is_none()
            && !self.world.terrain().doors().region().contains(at, clearance)
            && self.grid.floor_at(self.world, at).is_some_and(|cell| self.is_reached[cell])
    }

    /// The rooms that the level's `meta` lists.
    pub fn rooms(&self) -> Vec<Rect> {
        self.level.def().rooms().into_iter().map(Rect::from_corners).collect()
    }

    /// The positions of the level's loot and items.
    pub fn valuables(&self) -> Vec<Vec2> {
        let items = self.level.def().items.iter().filter_map(|item| item.at);
        self.level.def().loot().into_iter().chain(items).map(Vec2::from).collect()
    }
}
