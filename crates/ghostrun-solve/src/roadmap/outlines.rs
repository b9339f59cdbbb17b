//! The obstacles' outlines, grown by the player's radius, with a place to stand at each outer corner.
//!
//! Corners are mitred and not rounded, so the outlines are slightly too large there.

use ghostrun_world::geometry::{Polygon, Segment, Vec2, mitre_offsets};
use ghostrun_world::model::World;

/// The grown outlines of some obstacles.
#[derive(Default)]
pub struct Outlines {
    /// The sides, counter-clockwise around each obstacle.
    pub edges: Vec<Segment>,
    /// The places to stand, just outside the outer corners.
    pub corners: Vec<Vec2>,
}

impl Outlines {
    /// The outlines of all walls and fences. The places to stand lie `slack` beyond them.
    pub fn of(world: &World, slack: f64) -> Self {
        let count = world.terrain().solid().edge_count();
        let mut outlines = Self { edges: Vec::with_capacity(count), corners: Vec::with_capacity(2 * count) };
        for obstacle in world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()) {
            outlines.add(world, obstacle, slack);
        }
        outlines
    }

    /// Adds the outline of one obstacle.
    pub fn add(&mut self, world: &World, obstacle: &Polygon, slack: f64) {
        let radius = world.player().radius;
        let walkable = world.terrain().walkable_bounds();
        let outward = |edge: Segment| -edge.delta().normalize_or_zero().perp();
        let mut before = obstacle.edges().last().map_or(Vec2::ZERO, outward);
        let mut first = None;
        let mut last = None;
        let mut draw_to = |to: Vec2| {
            first.get_or_insert(to);
            let edge = last.replace(to).map(|from| Segment::new(from, to));
            self.edges.extend(edge.filter(|edge| edge.extent().overlaps(&walkable)));
        };
        for edge in obstacle.edges() {
            let after = outward(edge);
            let is_outer = before.perp_dot(after) > -1e-9;
            for offset in mitre_offsets(before, after, is_outer) {
                draw_to(edge.from + offset * radius);
                let corner = edge.from + offset * (radius + slack);
                if is_outer && walkable.contains(corner) {
                    self.corners.push(corner);
                }
            }
            before = after;
        }
        if let (Some(from), Some(to)) = (last, first) {
            self.edges.push(Segment::new(from, to));
        }
    }
}
