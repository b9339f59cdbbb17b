//! The ground that an agent's centre may be on: the bounds, less the obstacles grown by his radius.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Polygon, Rect, Vec2, bearing, direction};
use ghostrun_world::model::World;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

pub type Ring = Vec<IntPoint<i64>>;

/// Outlines are cut exactly, on a grid whose step is a power of two.
#[derive(Clone, Copy)]
pub struct Space {
    bounds: Rect,
    step: f64,
    /// How far obstacles are grown.
    growth: f64,
    /// The most that an outline turns at once, in radians, as it rounds a corner.
    bend: f64,
    pub epsilon: f64,
}

impl Space {
    /// A whole circle would have this many `sides`, each of which touches it from outside.
    pub fn new(world: &World, radius: f64, sides: u32) -> Self {
        let (epsilon, farthest) =
            (world.epsilon(), world.bounds().min.abs().max(world.bounds().max.abs()).max_element());
        // Half of the rules' slack leaves a corridor that just fits open, and closes a gap that is too narrow to count.
        let growth = (radius - epsilon / 2.0).max(epsilon / 2.0);
        let bend = if radius > 100.0 * epsilon { TAU / f64::from(sides) } else { PI / 2.0 };
        let step = libm::exp2(libm::log2((epsilon / 256.0).max(farthest * f64::EPSILON)).ceil());
        Self { bounds: world.bounds(), step, growth, bend, epsilon }
    }

    /// With outlines that lie inside the true ones, so that it holds all that an agent can reach.
    pub fn generous(self) -> Self {
        Self { growth: (self.growth * libm::cos(self.bend / 2.0)).max(self.epsilon / 2.0), ..self }
    }

    /// How far outside the mesh a place can be where an agent has room.
    pub fn slack(&self) -> f64 {
        self.growth * (1.0 / libm::cos(self.bend / 2.0) - 1.0) + 2.0 * self.epsilon
    }

    /// What the walls and fences leave.
    pub fn walkable(&self, world: &World) -> Vec<Ring> {
        self.free(world.terrain().walls().polygons().iter().chain(world.terrain().fences().polygons()))
    }

    /// What the bounds leave with these obstacles in them.
    pub fn free<'a>(&self, obstacles: impl Iterator<Item = &'a Polygon>) -> Vec<Ring> {
        let inset = self.bounds.grown(-self.growth);
        let frame =
            (inset.size().min_element() > 0.0).then(|| inset.corners().map(|it| self.snapped(it)).to_vec());
        self.without(&Vec::from_iter(frame), obstacles)
    }

    /// Each ring has the ground on its left.
    pub fn without<'a>(&self, free: &[Ring], obstacles: impl Iterator<Item = &'a Polygon>) -> Vec<Ring> {
        let grown: Vec<_> = obstacles.filter_map(|it| self.grown(it)).collect();
        Overlay::from_subj_and_clip(free, &grown)
            .overlay(OverlayRule::Difference, FillRule::NonZero)
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn place(&self, point: IntPoint<i64>) -> Vec2 {
        Vec2::new(point.x as f64, point.y as f64) * self.step
    }

    fn snapped(&self, point: Vec2) -> IntPoint<i64> {
        let steps = (point / self.step).round();
        IntPoint::new(steps.x as i64, steps.y as i64)
    }

    /// A ring that winds round all that is within the growth of `polygon`. It may cross itself.
    pub fn grown(&self, polygon: &Polygon) -> Option<Ring> {
        let window = self.bounds.grown(2.0 * self.growth + self.epsilon);
        let polygon =
            Some(clipped(polygon.corners(), window)).filter(|it| !it.is_empty()).map(Polygon::new)?;
        let mut ring = Vec::new();
        for (edge, next) in polygon.edge_pairs() {
            let [before, after] =
                [edge, next].map(|it| -it.delta().try_normalize().unwrap_or(Vec2::X).perp());
            let turn = match bearing(Vec2::new(before.dot(after), before.perp_dot(after))) {
                _ if edge.is_point() => TAU,
                // The tip of a wall with no thickness.
                turn if turn < 1e-9 - PI => PI,
                turn => turn,
            };
            if turn < 0.0 {
                ring.extend([before, Vec2::ZERO, after].map(|it| edge.to + it * self.growth));
                continue;
            }
            let pieces = (turn / self.bend - 1e-9).ceil().max(1.0);
            let reach = self.growth / libm::cos(turn / pieces / 2.0);
            ring.extend(
                (0..pieces as u32).map(|it| {
                    edge.to + before.rotate(direction((f64::from(it) + 0.5) * turn / pieces)) * reach
                }),
            );
        }
        Some(ring.into_iter().map(|it| self.snapped(it)).collect())
    }
}

/// By Sutherland and Hodgman's method, which keeps an obstacle that reaches very far within the grid's range.
fn clipped(corners: &[Vec2], window: Rect) -> Vec<Vec2> {
    let mut kept = corners.to_vec();
    for (axis, limit, sign) in
        [(0, window.min.x, -1.0), (0, window.max.x, 1.0), (1, window.min.y, -1.0), (1, window.max.y, 1.0)]
    {
        let is_out = |point: Vec2| (point[axis] - limit) * sign > 0.0;
        if !kept.iter().any(|&it| is_out(it)) {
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
