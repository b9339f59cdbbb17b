//! What can be told of a level from its shapes alone: doorways, open places and clear lines.

use ghostrun_agents::openings;
use ghostrun_analyze::grid::Grid;
use ghostrun_world::Level;
use ghostrun_world::geometry::{Rect, Segment, Vec2, direction};
use ghostrun_world::model::World;

use super::beat::Scale;

/// These are in paces.
const WIDEST_DOORWAY: f64 = 3.6;
/// What a guard keeps from obstacles as he walks.
pub const ELBOW: f64 = 0.45;
pub const RAYS: usize = 16;

pub struct Survey<'a> {
    level: &'a Level,
    pub world: &'a World,
    pub scale: Scale,
    pub grid: Grid,
    /// For each cell, whether the player can get there.
    pub is_reached: Vec<bool>,
    pub doorways: Vec<Segment>,
}

pub fn ray(index: usize) -> Vec2 {
    let way = direction(std::f64::consts::TAU * index as f64 / RAYS as f64);
    // Along an axis it is to be exact.
    if index.is_multiple_of(RAYS / 4) { way.round() } else { way }
}

pub fn doorways(world: &World, scale: Scale) -> Vec<Segment> {
    let found =
        openings(world, world.player().radius, WIDEST_DOORWAY * scale.pace + 2.0 * world.player().radius);
    found.into_iter().map(|it| Segment::new(it.ends[0].into(), it.ends[1].into())).collect()
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a Level, scale: Scale) -> Self {
        let world = World::of(level);
        let grid = Grid::new(world);
        let is_reached = grid.walkable(world, &[]);
        Self { level, world, scale, grid, is_reached, doorways: doorways(world, scale) }
    }

    pub fn paces(&self, count: f64) -> f64 {
        count * self.scale.pace
    }

    /// How many paces one can go from `from`, up to `most`, keeping `gap` paces from obstacles, doors and the bounds.
    pub fn run(&self, from: Vec2, way: Vec2, most: f64, gap: f64) -> f64 {
        let (world, gap) = (self.world, self.paces(gap).max(self.world.touch()));
        let line = Segment::new(from, from + way * self.paces(most));
        let doors = world.terrain().doors().near(line.extent().grown(gap)).map(|it| it.0.segment);
        let edges = world.terrain().solid().met_by(line, gap).chain(doors).chain(world.bounds().sides());
        most * edges.filter_map(|edge| line.within(edge, gap)).map(|it| it.from).fold(1.0, f64::min)
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2, gap: f64) -> bool {
        let length = from.distance(to) / self.scale.pace;
        self.run(from, (to - from).normalize_or_zero(), length, gap) >= length
    }

    /// Whether a guard can stand there.
    pub fn is_open(&self, at: Vec2) -> bool {
        let gap = self.paces(ELBOW);
        self.world.bounds().grown(-gap).contains(at)
            && self.world.terrain().obstacle_near(at, gap).is_none()
            && !self.world.terrain().doors().region().contains(at, gap)
            && self.grid.floor_at(self.world, at).is_some_and(|it| self.is_reached[it])
    }

    pub fn rooms(&self) -> Vec<Rect> {
        self.level.def().rooms().into_iter().map(Rect::from_corners).collect()
    }

    pub fn valuables(&self) -> Vec<Vec2> {
        let items = self.level.def().items.iter().filter_map(|it| it.at);
        self.level.def().loot().into_iter().chain(items).map(Vec2::from).collect()
    }
}
