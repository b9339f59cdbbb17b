//! The walkable area as triangles, with point location and ray casts.
//!
//! The triangles are a constrained Delaunay triangulation of the area's outline (Chew, 1989, "Constrained Delaunay
//! Triangulations"), so every vertex is on the outline. All tests of which side of a line a point is on are exact
//! (Shewchuk, 1997, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates").
//!
//! A *side id* names one side of one triangle. It is the triangle's index times four, plus the side's index from 0 to
//! 2.

use std::collections::HashMap;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2, direction};
use serde::{Deserialize, Serialize};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::config_space::{ConfigSpace, Ring};

/// Stands for a missing index, where an `Option` would double the size.
pub const NONE: u32 = u32::MAX;

/// A triangle with its vertices counter-clockwise. Side `i` runs from vertex `i` to the next.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub at: [Vec2; 3],
    /// For each side, the side id that the neighbouring triangle has for it, or [`NONE`] on the outline.
    pub across: [u32; 3],
    /// For each vertex, the index of its [`Corner`], or [`NONE`] if no shortest path can bend there.
    pub corners: [u32; 3],
    /// The number of the connected area that the triangle is in.
    pub island: u32,
}

/// A vertex where an obstacle juts into the walkable area. Shortest paths bend only at these.
#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec2,
    /// The previous and the next vertex on the outline.
    pub neighbours: [Vec2; 2],
    /// The side id of the piece of outline that starts here.
    pub side: u32,
}

/// A point that is strictly inside a triangle, with the index of that triangle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    pub at: Vec2,
    /// A save leaves this out, and a restore looks it up again.
    #[serde(skip)]
    pub triangle: u32,
}

/// A triangulated walkable area.
pub struct Mesh {
    pub triangles: Vec<Triangle>,
    pub corners: Vec<Corner>,
    /// The triangles' indices, by their bounding boxes.
    triangle_tree: BoxTree<u32>,
    /// The sides of the outline, each with its triangle.
    outline: BoxTree<(Segment, u32)>,
    extent: Rect,
    epsilon: f64,
}

/// Twice the signed area of the triangle, with an exact sign: positive if `point` is left of the line `from` to `to`.
#[inline]
pub fn side(from: Vec2, to: Vec2, point: Vec2) -> f64 {
    let [from, to, point] = [from, to, point].map(|vertex| robust::Coord { x: vertex.x, y: vertex.y });
    robust::orient2d(from, to, point)
}

/// Splits a side id into the triangle's index and the side's index.
#[inline]
pub fn split(side: u32) -> (usize, usize) {
    (side as usize / 4, side as usize % 4)
}

impl Triangle {
    pub fn edge(&self, index: usize) -> Segment {
        Segment::new(self.at[index], self.at[(index + 1) % 3])
    }

    /// Positive if `point` is inside the triangle, zero on its outline and negative outside.
    fn insideness(&self, point: Vec2) -> f64 {
        (0..3)
            .map(|index| side(self.at[index], self.at[(index + 1) % 3], point))
            .fold(f64::INFINITY, f64::min)
    }

    pub fn area(&self) -> f64 {
        side(self.at[0], self.at[1], self.at[2]) / 2.0
    }
}

impl Corner {
    /// Whether the line from `other` to this corner has the obstacle wholly on one side. A shortest path touches a
    /// corner only along such lines.
    #[inline]
    pub fn is_tangent_to(&self, other: Vec2) -> bool {
        let [a, b] = self.neighbours.map(|neighbour| side(other, self.at, neighbour));
        a == 0.0 || b == 0.0 || (a > 0.0) == (b > 0.0)
    }
}

impl Mesh {
    pub fn new(space: &ConfigSpace, rings: &[Ring]) -> Self {
        let triangles = triangulate(space, rings);
        let numbered = || (0..).zip(&triangles);
        let triangle_tree =
            BoxTree::new(numbered().map(|(index, triangle)| (Rect::enclosing(triangle.at), index)));
        let sides = numbered().flat_map(|(index, triangle)| {
            (0..3).filter(|&side| triangle.across[side] == NONE).map(move |side| (triangle.edge(side), index))
        });
        let outline = BoxTree::new(sides.map(|(edge, triangle)| (edge.extent(), (edge, triangle))));
        let extent = Rect::enclosing(triangles.iter().flat_map(|triangle| triangle.at));
        let mut mesh =
            Self { triangles, corners: Vec::new(), triangle_tree, outline, extent, epsilon: space.epsilon };
        mesh.find_corners();
        mesh
    }

    /// The triangles around the vertex where the outline's side `first` starts. Each item is a triangle's index, and
    /// the vertex's index in that triangle.
    pub fn fan(&self, first: u32) -> impl Iterator<Item = (usize, usize)> {
        let next = |&(triangle, side): &(usize, usize)| {
            Some(self.triangles[triangle].across[(side + 2) % 3]).filter(|&across| across != NONE).map(split)
        };
        std::iter::successors(Some(split(first)), next)
    }

    /// Makes a [`Corner`] of every vertex where the outline turns right or goes straight on.
    fn find_corners(&mut self) {
        for first in (0..4 * self.triangles.len() as u32).filter(|id| id % 4 < 3) {
            let (triangle, index) = split(first);
            if self.triangles[triangle].across[index] != NONE {
                continue;
            }
            let fan = Vec::from_iter(self.fan(first));
            let Segment { from: at, to: next } = self.triangles[triangle].edge(index);
            let before =
                fan.last().map_or(at, |&(triangle, index)| self.triangles[triangle].at[(index + 2) % 3]);
            if side(before, at, next) <= 0.0 {
                fan.iter().for_each(|&(triangle, index)| {
                    self.triangles[triangle].corners[index] = self.corners.len() as u32
                });
                self.corners.push(Corner { at, neighbours: [before, next], side: first });
            }
        }
    }

    pub fn island(&self, spot: Spot) -> u32 {
        self.triangles[spot.triangle as usize].island
    }

    /// The spot at `point`, or `None` if the point is off the mesh.
    pub fn locate(&self, point: Vec2) -> Option<Spot> {
        let mut near = self.triangle_tree.near(Rect::around(point, 0.0));
        near.find(|&&index| self.triangles[index as usize].insideness(point) >= 0.0)
            .map(|&index| self.inside(index, point))
    }

    /// Moves `point`, which is in or next to the triangle, just far enough to be strictly inside it.
    pub fn inside(&self, triangle: u32, point: Vec2) -> Spot {
        let shape = &self.triangles[triangle as usize];
        let centre = (shape.at[0] + shape.at[1] + shape.at[2]) / 3.0;
        let mut at = point;
        let mut fraction = 1e-4 * self.epsilon / point.distance(centre);
        while shape.insideness(at) <= 0.0 && at != centre {
            at = if fraction < 1.0 { point.lerp(centre, fraction) } else { centre };
            fraction *= 4.0;
        }
        // In a sliver that may be a long way, while a neighbouring triangle has room close by.
        let beside =
            (at.distance(point) > self.epsilon / 4.0).then(|| self.beside(point, shape.island)).flatten();

        beside.unwrap_or(Spot { at, triangle })
    }

    /// A spot on the `island` that is so near to `point` that no wall can be between them.
    fn beside(&self, point: Vec2, island: u32) -> Option<Spot> {
        (0..16).map(|step| point + direction(0.4 * f64::from(step) + 0.1) * self.epsilon / 4.0).find_map(
            |at| {
                let holds = |triangle: &Triangle| triangle.island == island && triangle.insideness(at) > 0.0;
                let mut near = self.triangle_tree.near(Rect::around(at, 0.0));
                near.find(|&&index| holds(&self.triangles[index as usize]))
                    .map(|&triangle| Spot { at, triangle })
            },
        )
    }

    /// The nearest spot to `point` on this `island`, or on any island. `None` if the mesh is empty.
    pub fn nearest(&self, point: Vec2, island: Option<u32>) -> Option<Spot> {
        let is_wanted =
            |triangle: u32| island.is_none_or(|wanted| wanted == self.triangles[triangle as usize].island);
        if let Some(spot) = self.locate(point).filter(|spot| is_wanted(spot.triangle)) {
            return Some(spot);
        }
        let outside = self.extent.distance(point);
        let size = self.extent.size().length();
        // Look for the outline within a radius that grows until it covers the whole mesh.
        let reaches = std::iter::successors(Some(size / 1024.0), |reach| Some(4.0 * reach)).take(7);
        reaches.filter(|_| !self.triangles.is_empty()).find_map(|reach| {
            let sides = self
                .outline_near(point, (outside + reach) * (1.0 + 1e-9))
                .filter(|&(_, triangle)| is_wanted(triangle));
            let (side, triangle) = sides.min_by_key(|(edge, _)| edge.distance_squared(point).to_bits())?;
            // Measuring along the side keeps the result on it even when the point is very far off.
            let fraction =
                ((point - side.from).dot(side.delta()) / side.delta().length_squared()).clamp(0.0, 1.0);
            Some(self.inside(triangle, side.at(fraction)))
        })
    }

    pub fn outline(&self) -> impl Iterator<Item = Segment> {
        self.outline.items().iter().map(|&(edge, _)| edge)
    }

    /// The sides of the outline that are within `reach` of `point`, each with its triangle.
    pub fn outline_near(&self, point: Vec2, reach: f64) -> impl Iterator<Item = (Segment, u32)> {
        self.outline
            .near(Rect::around(point, reach))
            .copied()
            .filter(move |(edge, _)| edge.distance_squared(point) <= reach * reach)
    }

    /// Casts a ray from triangle to triangle. Returns the triangle that holds `to`, or as the error the side id of the
    /// piece of outline that blocks the ray.
    pub fn raycast(&self, from: Spot, to: Vec2) -> Result<u32, u32> {
        let mut index = from.triangle as usize;
        let mut entry = 3;
        for _ in 0..self.triangles.len() {
            let Triangle { at, across, .. } = &self.triangles[index];
            let is_exit = |&index: &usize| {
                let right = at[index];
                let left = at[(index + 1) % 3];
                index != entry
                    && side(from.at, to, right) <= 0.0
                    && side(from.at, to, left) > 0.0
                    && side(right, left, to) < 0.0
            };
            match (0..3).find(is_exit) {
                None => return Ok(index as u32),
                Some(exit) if across[exit] == NONE => return Err((4 * index + exit) as u32),
                Some(exit) => (index, entry) = split(across[exit]),
            }
        }
        Err(4 * from.triangle)
    }
}

/// Triangulates the area to the left of the `rings`. The triangles come out sorted by island.
fn triangulate(space: &ConfigSpace, rings: &[Ring]) -> Vec<Triangle> {
    let mut points = Vec::new();
    let mut vertex_indices = HashMap::new();
    let mut sides = Vec::new();
    for ring in rings {
        let mut vertex_index = |point: &i_overlay::i_float::int::point::IntPoint<i64>| {
            *vertex_indices.entry((point.x, point.y)).or_insert_with(|| {
                points.push(Point2::from(space.to_world(*point).to_array()));
                points.len() - 1
            })
        };
        let ring: Vec<_> = ring.iter().map(&mut vertex_index).collect();
        sides.extend(ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
    }
    // The rings do not cross, and the level's limits keep their coordinates within the library's.
    let Ok(cdt) =
        ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points, sides.clone(), |_| {})
    else {
        return Vec::new();
    };
    // The triangulation also fills the obstacles. Flood from the left of each side of the outline, to keep only the
    // walkable faces and to number the islands.
    let mut triangle_of_face = vec![NONE; cdt.num_all_faces()];
    let mut faces = Vec::new();
    for (island, [from, to]) in
        (0..).zip(sides.into_iter().map(|ends| ends.map(FixedVertexHandle::from_index)))
    {
        let mut open =
            Vec::from_iter(cdt.get_edge_from_neighbors(from, to).and_then(|edge| edge.face().as_inner()));
        while let Some(face) = open.pop() {
            if triangle_of_face[face.index()] == NONE {
                triangle_of_face[face.index()] = faces.len() as u32;
                faces.push((face, island));
                open.extend(
                    face.adjacent_edges()
                        .iter()
                        .filter(|edge| !edge.is_constraint_edge())
                        .filter_map(|edge| edge.rev().face().as_inner()),
                );
            }
        }
    }
    let triangle =
        |(face, island): (spade::handles::FaceHandle<'_, spade::handles::InnerTag, _, _, _, _>, u32)| {
            let edges: [spade::handles::DirectedEdgeHandle<'_, Point2<f64>, (), spade::CdtEdge<()>, ()>; 3] =
                face.adjacent_edges();
            let across = edges.map(|edge| {
                let other = edge.rev().face().as_inner().filter(|_| !edge.is_constraint_edge())?;
                Some(
                    4 * triangle_of_face[other.index()]
                        + other.adjacent_edges().iter().position(|twin| *twin == edge.rev())? as u32,
                )
            });
            let at = edges.map(|edge| Vec2::from(<[f64; 2]>::from(edge.from().position())));
            Triangle { at, across: across.map(|id| id.unwrap_or(NONE)), corners: [NONE; 3], island }
        };
    faces.into_iter().map(triangle).collect()
}
