//! The free ground as triangles. Every corner of one is on the ground's outline, and all tests of sides are exact.

use std::collections::HashMap;

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2, direction};
use serde::{Deserialize, Serialize};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::space::{Ring, Space};

pub const NONE: u32 = u32::MAX;

/// Counter-clockwise. Side `i` runs from corner `i` to the next.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub at: [Vec2; 3],
    /// Across each side, that triangle's index times four plus its own number for the side.
    pub across: [u32; 3],
    /// At each corner, the index of the [`Corner`], if a way can bend there.
    pub corners: [u32; 3],
    /// Ground that is all of a piece.
    pub island: u32,
}

/// A place where the outline juts into the ground.
#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec2,
    /// Its neighbours on the outline.
    pub flanks: [Vec2; 2],
    /// The side of the outline that starts at it, numbered as `across` is.
    pub side: u32,
}

/// A place that is strictly inside a triangle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    pub at: Vec2,
    /// It is looked up again after a restore.
    #[serde(skip)]
    pub triangle: u32,
}

pub struct Mesh {
    pub triangles: Vec<Triangle>,
    pub corners: Vec<Corner>,
    by_place: BoxTree<u32>,
    /// The sides of the outline, each with its triangle.
    outline: BoxTree<(Segment, u32)>,
    extent: Rect,
    epsilon: f64,
}

/// Positive if `point` is to the left of the line through the others.
#[inline]
pub fn side(from: Vec2, to: Vec2, point: Vec2) -> f64 {
    let [from, to, point] = [from, to, point].map(|it| robust::Coord { x: it.x, y: it.y });
    robust::orient2d(from, to, point)
}

#[inline]
pub fn split(side: u32) -> (usize, usize) {
    (side as usize / 4, side as usize % 4)
}

impl Triangle {
    pub fn edge(&self, index: usize) -> Segment {
        Segment::new(self.at[index], self.at[(index + 1) % 3])
    }

    /// Positive inside, and zero on its outline.
    fn depth(&self, point: Vec2) -> f64 {
        (0..3).map(|it| side(self.at[it], self.at[(it + 1) % 3], point)).fold(f64::INFINITY, f64::min)
    }

    pub fn area(&self) -> f64 {
        side(self.at[0], self.at[1], self.at[2]) / 2.0
    }
}

impl Corner {
    /// A shortest way touches a corner only along a line that has the obstacle to one side.
    #[inline]
    pub fn is_tangent_to(&self, other: Vec2) -> bool {
        let [a, b] = self.flanks.map(|it| side(other, self.at, it));
        a == 0.0 || b == 0.0 || (a > 0.0) == (b > 0.0)
    }
}

impl Mesh {
    pub fn new(space: &Space, rings: &[Ring]) -> Self {
        let triangles = triangulate(space, rings);
        let numbered = || (0..).zip(&triangles);
        let by_place = BoxTree::new(numbered().map(|(index, it)| (Rect::enclosing(it.at), index)));
        let sides = numbered().flat_map(|(index, it)| {
            (0..3).filter(|&side| it.across[side] == NONE).map(move |side| (it.edge(side), index))
        });
        let outline = BoxTree::new(sides.map(|it| (it.0.extent(), it)));
        let extent = Rect::enclosing(triangles.iter().flat_map(|it| it.at));
        let mut mesh =
            Self { triangles, corners: Vec::new(), by_place, outline, extent, epsilon: space.epsilon };
        mesh.find_corners();
        mesh
    }

    /// The triangles around the start of a side of the outline, each as its own side that starts there.
    pub fn fan(&self, first: u32) -> impl Iterator<Item = (usize, usize)> {
        let next = |&(triangle, side): &(usize, usize)| {
            Some(self.triangles[triangle].across[(side + 2) % 3]).filter(|&it| it != NONE).map(split)
        };
        std::iter::successors(Some(split(first)), next)
    }

    fn find_corners(&mut self) {
        for first in (0..4 * self.triangles.len() as u32).filter(|it| it % 4 < 3) {
            let (triangle, index) = split(first);
            if self.triangles[triangle].across[index] != NONE {
                continue;
            }
            let (fan, Segment { from: at, to: next }) =
                (Vec::from_iter(self.fan(first)), self.triangles[triangle].edge(index));
            let before =
                fan.last().map_or(at, |&(triangle, index)| self.triangles[triangle].at[(index + 2) % 3]);
            if side(before, at, next) <= 0.0 {
                fan.iter().for_each(|&(triangle, index)| {
                    self.triangles[triangle].corners[index] = self.corners.len() as u32
                });
                self.corners.push(Corner { at, flanks: [before, next], side: first });
            }
        }
    }

    pub fn island(&self, spot: Spot) -> u32 {
        self.triangles[spot.triangle as usize].island
    }

    pub fn locate(&self, point: Vec2) -> Option<Spot> {
        let mut near = self.by_place.near(Rect::around(point, 0.0));
        near.find(|&&it| self.triangles[it as usize].depth(point) >= 0.0).map(|&it| self.inside(it, point))
    }

    /// `point`, which is in or next to the triangle, moved as little as will put it strictly inside.
    pub fn inside(&self, triangle: u32, point: Vec2) -> Spot {
        let shape = &self.triangles[triangle as usize];
        let centre = (shape.at[0] + shape.at[1] + shape.at[2]) / 3.0;
        let (mut at, mut gone) = (point, 1e-4 * self.epsilon / point.distance(centre));
        while shape.depth(at) <= 0.0 && at != centre {
            (at, gone) = (if gone < 1.0 { point.lerp(centre, gone) } else { centre }, 4.0 * gone);
        }
        // In a sliver, that may take it a long way, where a neighbour has room at hand.
        let beside =
            (at.distance(point) > self.epsilon / 4.0).then(|| self.beside(point, shape.island)).flatten();
        beside.unwrap_or(Spot { at, triangle })
    }

    /// A spot too near to `point` to be past any wall.
    fn beside(&self, point: Vec2, island: u32) -> Option<Spot> {
        (0..16).map(|it| point + direction(0.4 * f64::from(it) + 0.1) * self.epsilon / 4.0).find_map(|at| {
            let holds = |triangle: &Triangle| triangle.island == island && triangle.depth(at) > 0.0;
            let mut near = self.by_place.near(Rect::around(at, 0.0));
            near.find(|&&it| holds(&self.triangles[it as usize])).map(|&triangle| Spot { at, triangle })
        })
    }

    /// The nearest place to `point` on this `island`, or on any.
    pub fn nearest(&self, point: Vec2, island: Option<u32>) -> Option<Spot> {
        let is_wanted =
            |triangle: u32| island.is_none_or(|it| it == self.triangles[triangle as usize].island);
        if let Some(spot) = self.locate(point).filter(|it| is_wanted(it.triangle)) {
            return Some(spot);
        }
        let (outside, size) = (self.extent.distance(point), self.extent.size().length());
        let reaches = std::iter::successors(Some(size / 1024.0), |it| Some(4.0 * it)).take(7);
        reaches.filter(|_| !self.triangles.is_empty()).find_map(|reach| {
            let sides =
                self.outline_near(point, (outside + reach) * (1.0 + 1e-9)).filter(|it| is_wanted(it.1));
            let (side, triangle) = sides.min_by_key(|it| it.0.distance_squared(point).to_bits())?;
            // Along the side itself, which keeps it exact when the point is very far off.
            let gone =
                ((point - side.from).dot(side.delta()) / side.delta().length_squared()).clamp(0.0, 1.0);
            Some(self.inside(triangle, side.at(gone)))
        })
    }

    pub fn outline(&self) -> impl Iterator<Item = Segment> {
        self.outline.items().iter().map(|it| it.0)
    }

    pub fn outline_near(&self, point: Vec2, reach: f64) -> impl Iterator<Item = (Segment, u32)> {
        self.outline
            .near(Rect::around(point, reach))
            .copied()
            .filter(move |it| it.0.distance_squared(point) <= reach * reach)
    }

    /// Goes straight to `to`. It gives the triangle that holds it, or else the side of the outline that is in the way.
    pub fn walk(&self, from: Spot, to: Vec2) -> Result<u32, u32> {
        let (mut index, mut entry) = (from.triangle as usize, 3);
        for _ in 0..self.triangles.len() {
            let Triangle { at, across, .. } = &self.triangles[index];
            let is_the_way_out = |&it: &usize| {
                let (right, left) = (at[it], at[(it + 1) % 3]);
                it != entry
                    && side(from.at, to, right) <= 0.0
                    && side(from.at, to, left) > 0.0
                    && side(right, left, to) < 0.0
            };
            match (0..3).find(is_the_way_out) {
                None => return Ok(index as u32),
                Some(exit) if across[exit] == NONE => return Err((4 * index + exit) as u32),
                Some(exit) => (index, entry) = split(across[exit]),
            }
        }
        Err(4 * from.triangle)
    }
}

fn triangulate(space: &Space, rings: &[Ring]) -> Vec<Triangle> {
    let (mut points, mut numbers, mut sides) = (Vec::new(), HashMap::new(), Vec::new());
    for ring in rings {
        let mut number = |point: &i_overlay::i_float::int::point::IntPoint<i64>| {
            *numbers.entry((point.x, point.y)).or_insert_with(|| {
                points.push(Point2::from(space.place(*point).to_array()));
                points.len() - 1
            })
        };
        let ring: Vec<_> = ring.iter().map(&mut number).collect();
        sides.extend(ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
    }
    // The rings do not cross, and the level's limits keep their coordinates within the library's.
    let Ok(all) =
        ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points, sides.clone(), |_| {})
    else {
        return Vec::new();
    };
    let (mut kept, mut faces, mut islands) = (vec![NONE; all.num_all_faces()], Vec::new(), 0);
    for [from, to] in sides.into_iter().map(|ends| ends.map(FixedVertexHandle::from_index)) {
        let mut open =
            Vec::from_iter(all.get_edge_from_neighbors(from, to).and_then(|it| it.face().as_inner()));
        while let Some(face) = open.pop() {
            if kept[face.index()] == NONE {
                kept[face.index()] = faces.len() as u32;
                faces.push((face, islands));
                open.extend(
                    face.adjacent_edges()
                        .iter()
                        .filter(|it| !it.is_constraint_edge())
                        .filter_map(|it| it.rev().face().as_inner()),
                );
            }
        }
        islands += 1;
    }
    let triangle =
        |(face, island): (spade::handles::FaceHandle<'_, spade::handles::InnerTag, _, _, _, _>, u32)| {
            let edges: [spade::handles::DirectedEdgeHandle<'_, Point2<f64>, (), spade::CdtEdge<()>, ()>; 3] =
                face.adjacent_edges();
            let across = edges.map(|edge| {
                let other = edge.rev().face().as_inner().filter(|_| !edge.is_constraint_edge())?;
                Some(
                    4 * kept[other.index()]
                        + other.adjacent_edges().iter().position(|it| *it == edge.rev())? as u32,
                )
            });
            let at = edges.map(|it| Vec2::from(<[f64; 2]>::from(it.from().position())));
            Triangle { at, across: across.map(|it| it.unwrap_or(NONE)), corners: [NONE; 3], island }
        };
    faces.into_iter().map(triangle).collect()
}
