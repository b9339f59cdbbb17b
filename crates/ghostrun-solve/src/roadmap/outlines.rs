//! The obstacles, roughly grown by the player's radius, with a place at each outer corner.

use ghostrun_world::geometry::{Polygon, Segment, Vec2};
use ghostrun_world::model::World;

/// A corner whose sides' normals have a lesser dot product is cut square, as its mitre would be too long.
const SHARP: f64 = -0.3;

#[derive(Default)]
pub struct Outlines {
    /// Counter-clockwise around each obstacle.
    pub edges: Vec<Segment>,
    pub corners: Vec<Vec2>,
}

impl Outlines {
    /// The corners lie `slack` beyond the edges.
    pub fn of(world: &World, slack: f64) -> Self {
        let count = world.terrain().solid().edge_count();
        let mut outlines = Self { edges: Vec::with_capacity(count), corners: Vec::with_capacity(2 * count) };
        for obstacle in world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()) {
            outlines.add(world, obstacle, slack);
        }
        outlines
    }

    pub fn add(&mut self, world: &World, obstacle: &Polygon, slack: f64) {
        let (radius, floor) = (world.player().radius, world.terrain().walkable_bounds());
        let outward = |edge: Segment| -edge.delta().normalize_or_zero().perp();
        let mut before = obstacle.edges().last().map_or(Vec2::ZERO, outward);
        let (mut first, mut last) = (None, None);
        let mut draw_to = |to: Vec2| {
            first.get_or_insert(to);
            let edge = last.replace(to).map(|from| Segment::new(from, to));
            self.edges.extend(edge.filter(|edge| edge.extent().overlaps(&floor)));
        };
        for edge in obstacle.edges() {
            let after = outward(edge);
            let (cosine, is_outer) = (before.dot(after), before.perp_dot(after) > -1e-9);
            let ways = match cosine > SHARP {
                true => [Some((before + after) / (1.0 + cosine)), None],
                false if is_outer => [Some(before + before.perp()), Some(after - after.perp())],
                false => [Some(before), Some(after)],
            };
            for way in ways.into_iter().flatten() {
                draw_to(edge.from + way * radius);
                let corner = edge.from + way * (radius + slack);
                if is_outer && floor.contains(corner) {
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
