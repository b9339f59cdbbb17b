//! The places in a shape where the player can stand: those that are in the bounds and clear of walls and fences.
//!
//! The shape is cut into convex parts, and a band along each edge of an obstacle is cut out of them. No edge passes
//! through a part that is left, so each lies wholly inside an obstacle or wholly outside. The bands' round ends are
//! cut as polygons, so the parts hold a little too much beside the corners of obstacles, and never too little.

use std::f64::consts::{FRAC_PI_8, PI};

use ghostrun_world::geometry::{Convex, HalfPlane, Polygon, Segment, Vec2, direction};
use ghostrun_world::terrain::Terrain;

use crate::inquiry::Inquiry;

/// A cell that more edges than this come near is halved before any band is cut out of it.
const MANY_EDGES: usize = 16;
/// The most cells that are looked at for one shape.
const MAX_CELLS: usize = 500_000;

/// The places in one shape where the player can stand, with every door open.
pub struct StandingRoom<'a> {
    terrain: &'a Terrain,
    /// How far the player's centre keeps from obstacles.
    clearance: f64,
    /// The whole shape.
    pub shape: &'a Polygon,
    /// Convex polygons that together hold every such place.
    pub parts: Vec<Polygon>,
}

impl<'a> StandingRoom<'a> {
    /// `None` if the shape holds too many obstacles, or the time runs out.
    pub fn new(terrain: &'a Terrain, shape: &'a Polygon, inquiry: &Inquiry<'_>) -> Option<Self> {
        let clearance = terrain.clearance().max(terrain.epsilon() / 2.0);
        let mut room = Self { terrain, clearance, shape, parts: Vec::new() };
        let bounds = terrain.walkable_bounds().grown(terrain.touch());
        let sides =
            [(bounds.min, Vec2::X), (bounds.min, Vec2::Y), (bounds.max, -Vec2::X), (bounds.max, -Vec2::Y)];
        let in_bounds = |part: &Polygon| {
            sides.iter().fold(convex(part), |cell, &(on, inward)| cell.clipped(|at| inward.dot(at - on)))
        };
        let edges =
            Vec::from_iter(terrain.solid().near(shape.extent().grown(clearance)).map(|it| it.segment));
        let mut stack =
            Vec::from_iter(shape.convex_parts().iter().map(|part| (in_bounds(part), edges.clone())));
        for count in 1..MAX_CELLS {
            let Some((cell, mut edges)) = stack.pop() else { return Some(room) };
            if count % 1_024 == 0 && !inquiry.has_time() {
                break;
            }
            if cell.0.is_empty() {
                continue;
            }
            edges.retain(|&edge| cell.may_meet(edge, clearance));
            let is_large =
                cell.extent().size().max_element() > 4.0 * clearance + 1e-3 * bounds.size().length();
            let pieces = if edges.len() > MANY_EDGES && is_large {
                halves(&cell).to_vec()
            } else if let Some(edge) = edges.pop() {
                room.outside_band(cell, edge)
            } else {
                room.keep_if_free(cell);
                continue;
            };
            stack.extend(pieces.into_iter().map(|piece| (piece, edges.clone())));
        }
        None
    }

    /// Whether the player can stand anywhere in the shape. `None` if that was not decided.
    pub fn has_a_place(&self) -> Option<bool> {
        let mut cells = std::collections::VecDeque::from(self.parts.clone());
        for _ in 0..MAX_CELLS {
            let Some(cell) = cells.pop_front() else { return Some(false) };
            if self.fits(middle(cell.corners())) {
                return Some(true);
            }
            if !self.excludes(&cell) && cell.extent().size().max_element() > self.terrain.epsilon() {
                cells.extend(split_cell(&cell));
            }
        }
        None
    }

    /// Whether the player can stand at `at`.
    pub fn fits(&self, at: Vec2) -> bool {
        // The outline of a part lies at exactly the clearance, apart from rounding error.
        let gap = self.clearance - self.terrain.touch() / 2.0;
        self.terrain.allowed_bounds().contains(at)
            && !self.terrain.solid().is_met_by(Segment::point(at), gap)
            && self.is_on_open_floor(at)
    }

    /// Whether all of `cell` is certainly too near to an obstacle.
    pub fn excludes(&self, cell: &Polygon) -> bool {
        self.terrain.solid().near(cell.extent().grown(self.clearance)).any(|edge| {
            cell.corners().iter().all(|&corner| edge.segment.gap_from(corner).length() < self.clearance)
        })
    }

    /// Whether some of `cell`, which is within one of the parts, may be too near to an obstacle.
    pub fn excludes_some_of(&self, cell: &Polygon) -> bool {
        let gap = self.clearance - self.terrain.touch() / 2.0;
        cell.edges().any(|side| self.terrain.solid().is_met_by(side, gap))
    }

    /// Whether `at` is on a floor, and is inside no obstacle.
    fn is_on_open_floor(&self, at: Vec2) -> bool {
        let terrain = self.terrain;
        (terrain.floors().is_empty() || terrain.floor_at(at).is_some())
            && !terrain.walls().contains(at, 0.0)
            && !terrain.fences().contains(at, 0.0)
    }

    /// Makes a part of `cell`, through which no edge passes, unless it is inside an obstacle.
    fn keep_if_free(&mut self, cell: Convex) {
        if self.is_on_open_floor(middle(&cell.0)) {
            self.parts.push(Polygon::new(cell.0.to_vec()));
        }
    }

    /// The convex pieces of `cell` that are outside the band along `edge`. The band is rounded only at the start of the
    /// edge, because the next edge of the outline starts at its other end.
    fn outside_band(&self, cell: Convex, edge: Segment) -> Vec<Convex> {
        let (along, rounding) = (edge.delta().normalize_or(Vec2::X), self.terrain.touch() / 4.0);
        let side = |on: Vec2, inward: Vec2, distance: f64| HalfPlane { on, inward }.grown(distance);
        let straight = [along.perp(), -along.perp()].map(|inward| side(edge.from, inward, self.clearance));
        let chords = [-3.0, -1.0, 1.0, 3.0].map(|eighths| {
            side(
                edge.from,
                along.rotate(direction(eighths * PI / 8.0)),
                self.clearance * direction(FRAC_PI_8).x,
            )
        });
        let (mut pieces, mut inside) = (Vec::new(), cell.clone());
        for side in straight.into_iter().chain([side(edge.to, -along, 0.0)]).chain(chords) {
            let heights = side.heights(&inside.0);
            if heights.to <= rounding {
                return vec![cell];
            }
            if heights.from < -rounding {
                pieces.push(inside.clipped(|at| -side.height(at)));
                inside = inside.clipped(|at| side.height(at));
            }
        }
        pieces
    }
}

/// The mean of `corners`, which is inside a convex polygon.
pub fn middle(corners: &[Vec2]) -> Vec2 {
    corners[0] + corners.iter().map(|&corner| corner - corners[0]).sum::<Vec2>() / corners.len() as f64
}

/// Cuts each convex part of `cell` in half across its longer side.
pub fn split_cell(cell: &Polygon) -> Vec<Polygon> {
    let halves = cell.convex_parts().into_iter().flat_map(|part| halves(&convex(&part)));
    halves.filter(|half| !half.0.is_empty()).map(|half| Polygon::new(half.0.to_vec())).collect()
}

fn halves(cell: &Convex) -> [Convex; 2] {
    let extent = cell.extent();
    let axis = if extent.size().x >= extent.size().y { Vec2::X } else { Vec2::Y };
    [axis, -axis].map(|side| cell.clipped(|at| side.dot(at - extent.centre())))
}

fn convex(polygon: &Polygon) -> Convex {
    Convex(polygon.corners().iter().copied().collect())
}
