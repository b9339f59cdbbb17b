//! Shortest paths around the obstacles, for guards with `around_walls` and guards who walk to a noise. Doors do not
//! stop guards.
//!
//! This is A* (Hart, Nilsson and Raphael, 1968, "A Formal Basis for the Heuristic Determination of Minimum Cost
//! Paths") on a visibility graph (Lozano-Pérez and Wesley, 1979, "An Algorithm for Planning Collision-Free Paths
//! Among Polyhedral Obstacles").

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use super::{Barriers, Region};
use crate::geometry::{Rect, Segment, Vec2, mitre_offsets};
use crate::input::InputError;
use crate::limits;

/// A visibility graph whose nodes lie just outside the obstacles' convex corners. A node's links are found when a
/// search first needs them.
#[derive(Debug)]
pub struct CornerGraph {
    solid: Barriers,
    clearance: f64,
    face_depth: f64,
    corners: Vec<Corner>,
}

/// A node of the graph.
#[derive(Debug)]
struct Corner {
    at: Vec2,
    /// The vectors from `at` to the obstacle's own corner, and to a point on each of that corner's sides.
    obstacle: [Vec2; 3],
    links: OnceLock<Vec<usize>>,
}

impl Corner {
    /// Whether the line to `other` has the obstacle wholly on one side. A shortest path uses no other line.
    fn is_tangent_to(&self, other: Vec2) -> bool {
        let sides = self.obstacle.map(|it| (other - self.at).perp_dot(it));
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }
}

impl CornerGraph {
    pub(super) fn new(
        obstacles: [&Region; 2],
        solid: Barriers,
        bounds: Rect,
        clearance: f64,
        face_depth: f64,
    ) -> Result<Self, InputError> {
        let is_within = |at: Vec2, gap: f64| obstacles.iter().any(|region| region.contains(at, gap));
        let mut corners = Vec::new();
        for (edge, next) in obstacles.iter().flat_map(|it| it.polygons()).flat_map(|it| it.edge_pairs()) {
            let (tip, [along, onward]) = (edge.to, [edge, next].map(|it| it.delta().normalize_or_zero()));
            // Where two tiles meet in a straight face, each has a corner that their union does not have.
            let is_a_seam = is_within(tip + along * clearance, face_depth)
                || is_within(tip - onward * clearance, face_depth);
            if along.perp_dot(onward) < -1e-9 || along.dot(onward) > 1.0 - 1e-12 || is_a_seam {
                continue;
            }
            for at in
                mitre_offsets(-along.perp(), -onward.perp(), true).map(|offset| tip + offset * clearance)
            {
                if bounds.contains(at) && !is_within(at, 0.9 * clearance) {
                    let obstacle = [tip, tip - along * clearance, tip + onward * clearance].map(|it| it - at);
                    corners.push(Corner { at, obstacle, links: OnceLock::new() });
                }
            }
        }
        if corners.len() > limits::PATHFINDING_CORNERS {
            let problem = format!(
                "guards must find their way around {} corners, and the limit is {}",
                corners.len(),
                limits::PATHFINDING_CORNERS
            );
            return Err(InputError::new(problem, "simplify the obstacles, or split the level"));
        }
        Ok(Self { solid, clearance, face_depth, corners })
    }

    /// The points at which the shortest path from `from` to `to` turns, or `None` if there is no path.
    pub(crate) fn turns_between(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let [start_gap, end_gap] = [from, to].map(|end| self.gap_at(end));
        if self.is_clear(from, to, start_gap.min(end_gap)) {
            return Some(Vec::new());
        }
        // An entry of the open list: the estimated total cost, the node, the previous node and the cost so far.
        // Costs are stored as bits, which sort in the same order as numbers that are not negative.
        let entry = |cost: f64, corner: usize, previous: Option<usize>| {
            Reverse((
                (cost + self.corners[corner].at.distance(to)).to_bits(),
                corner,
                previous,
                cost.to_bits(),
            ))
        };
        // Every node starts in the open list. Its link from `from` is tested only when it is taken out.
        let mut queue: BinaryHeap<_> = (self.corners.iter().enumerate())
            .map(|(index, it)| entry(from.distance(it.at), index, None))
            .collect();
        let mut came_from = vec![None; self.corners.len()];
        while let Some(Reverse((_, index, previous, cost))) = queue.pop() {
            let at = self.corners[index].at;
            if came_from[index].is_some() || previous.is_none() && !self.is_clear(from, at, start_gap) {
                continue;
            }
            came_from[index] = Some(previous);
            if self.is_clear(at, to, end_gap) {
                let back = std::iter::successors(Some(index), |&it| came_from[it].flatten());
                let mut turns: Vec<_> = back.map(|it| self.corners[it].at).collect();
                turns.reverse();
                return Some(turns);
            }
            let onward = self.links(index).iter().filter(|&&next| came_from[next].is_none());
            queue.extend(onward.map(|&next| {
                entry(f64::from_bits(cost) + at.distance(self.corners[next].at), next, Some(index))
            }));
        }
        None
    }

    /// The nodes that a shortest path can go to directly from the node `index`.
    fn links(&self, index: usize) -> &[usize] {
        let from = &self.corners[index];
        from.links.get_or_init(|| {
            let is_linked = |to: &Corner| {
                from.is_tangent_to(to.at)
                    && to.is_tangent_to(from.at)
                    && self.is_clear(from.at, to.at, 0.9 * self.clearance)
            };
            (0..self.corners.len()).filter(|&to| to != index && is_linked(&self.corners[to])).collect()
        })
    }

    /// The clearance that a path from or to `end` must keep. It is less than usual if `end` itself is near an
    /// obstacle.
    fn gap_at(&self, end: Vec2) -> f64 {
        let edges = self.solid.near(Rect::around(end, self.clearance));
        0.9 * edges.map(|edge| edge.segment.distance_squared(end).sqrt()).fold(self.clearance, f64::min)
    }

    /// Whether the straight line from `from` to `to` stays more than `gap` from every obstacle.
    fn is_clear(&self, from: Vec2, to: Vec2, gap: f64) -> bool {
        // Either end may be on the face of a wall.
        let inner = Segment::new(
            Segment::new(from, to).along(self.face_depth),
            Segment::new(to, from).along(self.face_depth),
        );
        from == to || !self.solid.is_met_by(inner, gap)
    }
}
