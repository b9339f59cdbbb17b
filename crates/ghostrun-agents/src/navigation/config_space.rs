//! The configuration space of a round agent: the area that his centre may be in.
//!
//! It is the bounds, less the obstacles grown by the agent's radius (Lozano-Pérez, 1983, "Spatial Planning: A
//! Configuration Space Approach"). The polygons are subtracted in integer coordinates, so that the result is exact.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Polygon, Rect, Vec2, bearing, direction};
use ghostrun_world::model::World;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

/// A closed outline in grid coordinates. [`ConfigSpace::to_world`] converts a corner to the level's units.
pub type Ring = Vec<IntPoint<i64>>;

/// How obstacles are grown for one radius, and the grid that their outlines are snapped to.
#[derive(Clone, Copy)]
pub struct ConfigSpace {
    bounds: Rect,
    /// The grid's spacing, in the level's units. It is a power of two, so that converting back is exact.
    grid_step: f64,
    /// How far obstacles are grown.
    growth: f64,
    /// The largest angle by which an outline turns at one vertex as it rounds a corner, in radians.
    max_turn: f64,
    /// The level's tolerance for lengths.
    pub epsilon: f64,
}

impl ConfigSpace {
    /// A corner is rounded with part of a polygon of this many `sides`, which encloses the true circle. Every path on
    /// the mesh therefore has room for the agent.
    pub fn new(world: &World, radius: f64, sides: u32) -> Self {
        let epsilon = world.epsilon();
        let farthest = world.bounds().min.abs().max(world.bounds().max.abs()).max_element();
        // Giving up half of the rules' tolerance leaves open a corridor that just fits. Growing by at least that much
        // closes a gap that is too narrow to count.
        let growth = (radius - epsilon / 2.0).max(epsilon / 2.0);
        let max_turn = if radius > 100.0 * epsilon { TAU / f64::from(sides) } else { PI / 2.0 };
        let grid_step = libm::exp2(libm::log2((epsilon / 256.0).max(farthest * f64::EPSILON)).ceil());
        Self { bounds: world.bounds(), grid_step, growth, max_turn, epsilon }
    }

    /// The same space with grown outlines that lie inside the true ones, so that it holds all that an agent can reach.
    pub fn generous(self) -> Self {
        Self { growth: (self.growth * libm::cos(self.max_turn / 2.0)).max(self.epsilon / 2.0), ..self }
    }

    /// The furthest that a point can be outside the mesh although the agent has room there.
    pub fn slack(&self) -> f64 {
        self.growth * (1.0 / libm::cos(self.max_turn / 2.0) - 1.0) + 2.0 * self.epsilon
    }

    /// The outline of the area that the level's walls and fences leave free.
    pub fn walkable(&self, world: &World) -> Vec<Ring> {
        self.free(world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()))
    }

    /// The outline of the area that these obstacles leave free within the bounds.
    pub fn free<'a>(&self, obstacles: impl Iterator<Item = &'a Polygon>) -> Vec<Ring> {
        let inset = self.bounds.grown(-self.growth);
        let frame = (inset.size().min_element() > 0.0)
            .then(|| inset.corners().map(|corner| self.snapped(corner)).to_vec());
        self.without(&Vec::from_iter(frame), obstacles)
    }

    /// Subtracts the grown `obstacles` from the `free` area. Each ring of the result has the free area on its left.
    pub fn without<'a>(&self, free: &[Ring], obstacles: impl Iterator<Item = &'a Polygon>) -> Vec<Ring> {
        let grown: Vec<_> = obstacles.filter_map(|obstacle| self.grown(obstacle)).collect();
        Overlay::from_subj_and_clip(free, &grown)
            .overlay(OverlayRule::Difference, FillRule::NonZero)
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn to_world(self, point: IntPoint<i64>) -> Vec2 {
        Vec2::new(point.x as f64, point.y as f64) * self.grid_step
    }

    fn snapped(&self, point: Vec2) -> IntPoint<i64> {
        let steps = (point / self.grid_step).round();
        IntPoint::new(steps.x as i64, steps.y as i64)
    }

    /// A ring around all that is within the growth of `polygon`, or `None` if the polygon is far outside the bounds.
    /// The ring may cross itself, which the non-zero fill rule allows.
    pub fn grown(&self, polygon: &Polygon) -> Option<Ring> {
        let window = self.bounds.grown(2.0 * self.growth + self.epsilon);
        let polygon = Some(clipped(polygon.corners(), window))
            .filter(|corners| !corners.is_empty())
            .map(Polygon::new)?;
        let mut ring = Vec::new();
        for (edge, next) in polygon.edge_pairs() {
            let [before, after] =
                [edge, next].map(|side| -side.delta().try_normalize().unwrap_or(Vec2::X).perp());
            let turn = match bearing(Vec2::new(before.dot(after), before.perp_dot(after))) {
                _ if edge.is_point() => TAU,
                // The tip of a wall with no thickness.
                turn if turn < 1e-9 - PI => PI,
                turn => turn,
            };
            // At a concave corner the grown sides overlap. Joining them through the corner itself leaves no hole.
            if turn < 0.0 {
                ring.extend([before, Vec2::ZERO, after].map(|normal| edge.to + normal * self.growth));
                continue;
            }
            let pieces = (turn / self.max_turn - 1e-9).ceil().max(1.0);
            let vertex_distance = self.growth / libm::cos(turn / pieces / 2.0);
            ring.extend((0..pieces as u32).map(|piece| {
                edge.to + before.rotate(direction((f64::from(piece) + 0.5) * turn / pieces)) * vertex_distance
            }));
        }
        Some(ring.into_iter().map(|corner| self.snapped(corner)).collect())
    }
}

/// Clips a polygon to `window` (Sutherland and Hodgman, 1974, "Reentrant Polygon Clipping"). This keeps an obstacle
/// that reaches very far within the range of the grid's integers.
fn clipped(corners: &[Vec2], window: Rect) -> Vec<Vec2> {
    let mut kept = corners.to_vec();
    for (axis, limit, sign) in
        [(0, window.min.x, -1.0), (0, window.max.x, 1.0), (1, window.min.y, -1.0), (1, window.max.y, 1.0)]
    {
        let is_out = |point: Vec2| (point[axis] - limit) * sign > 0.0;
        if !kept.iter().any(|&corner| is_out(corner)) {
            continue;
        }
        let all = std::mem::take(&mut kept);
        for (&from, &to) in all.iter().zip(all.iter().cycle().skip(1)) {
            if is_out(from) != is_out(to) {
                let mut crossing = from + (to - from) * ((limit - from[axis]) / (to[axis] - from[axis]));
                crossing[axis] = limit;
                kept.push(crossing);
            }
            kept.extend((!is_out(to)).then_some(to));
        }
    }
    kept
}
