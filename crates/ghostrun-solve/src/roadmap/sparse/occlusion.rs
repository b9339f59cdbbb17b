//! Finds which of many points are hidden from an eye by line segments, eight points at a time.
//!
//! The SIMD instructions are chosen at run time. They only add, subtract, multiply and compare, which every
//! instruction set and the portable fallback do alike. So the answer is the same on every machine.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

/// The number of points that are tested together.
pub const LANES: usize = 8;

pub type Point = [f32; 2];

/// The x of eight points, and their y. An empty lane holds NaN, so that every comparison with it fails.
type Group = [[f32; LANES]; 2];

/// A list of points, packed in groups for SIMD.
#[derive(Default)]
pub struct Points(Vec<Group>);

impl Points {
    pub fn new(points: impl ExactSizeIterator<Item = Point>) -> Self {
        let mut groups = vec![[[f32::NAN; LANES]; 2]; points.len().div_ceil(LANES)];
        for (index, [x, y]) in points.enumerate() {
            let group = &mut groups[index / LANES];
            (group[0][index % LANES], group[1][index % LANES]) = (x, y);
        }
        Self(groups)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Point {
        self.0[index / LANES].map(|row| row[index % LANES])
    }
}

/// Segments, stored as their starts and their ends. A segment hides things only from an eye on its right.
#[derive(Default)]
pub struct Blockers([Points; 2]);

impl Blockers {
    pub fn new(edges: &[[Point; 2]]) -> Self {
        Self([0, 1].map(|end| Points::new(edges.iter().map(|edge| edge[end]))))
    }
}

/// A segment that faces the eye. `a` and `b` are its ends, measured from the eye, and `area` is twice the area of the
/// triangle that they make with the eye.
struct Shadow {
    a: Point,
    b: Point,
    area: f32,
}

/// Holds the choice of instructions, and scratch space.
pub struct OcclusionTester {
    level: Level,
    shadows: Vec<Shadow>,
    /// The last answer, with one byte for each group. A point's bit is set if the point is in range and not hidden.
    pub clear: Vec<u8>,
}

impl OcclusionTester {
    pub fn new() -> Self {
        Self { level: Level::new(), shadows: Vec::with_capacity(64), clear: Vec::new() }
    }

    /// Sets `clear` to the points within `reach` of `eye` that none of `edges` hides. Returns the work done.
    pub fn find_clear(&mut self, eye: Point, reach: f32, edges: &Blockers, points: &Points) -> usize {
        dispatch!(self.level, simd => self.find_clear_with(simd, eye, reach, edges, points));
        (edges.0[0].0.len() + points.0.len() * (2 + self.shadows.len())) / 32
    }

    /// Whether the point at `index` was clear in the last answer.
    #[inline]
    pub fn is_clear(&self, index: usize) -> bool {
        self.clear[index / LANES] >> (index % LANES) & 1 == 1
    }

    #[inline(always)]
    fn find_clear_with<S: Simd>(
        &mut self,
        simd: S,
        eye: Point,
        reach: f32,
        edges: &Blockers,
        points: &Points,
    ) {
        // First keep the segments that face the eye and are near enough to matter.
        self.shadows.clear();
        for (from, to) in edges.0[0].0.iter().zip(&edges.0[1].0) {
            let ([ax, ay], [bx, by]) = (relative_to(simd, eye, from), relative_to(simd, eye, to));
            let area = ay * bx - ax * by;
            let is_near = (ax.simd_lt(reach) | bx.simd_lt(reach))
                & (ay.simd_lt(reach) | by.simd_lt(reach))
                & (ax.simd_gt(-reach) | bx.simd_gt(-reach))
                & (ay.simd_gt(-reach) | by.simd_gt(-reach));
            let mut lanes = (area.simd_gt(0.0) & is_near).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                self.shadows.push(Shadow {
                    a: [ax[lane], ay[lane]],
                    b: [bx[lane], by[lane]],
                    area: area[lane],
                });
            }
        }
        // Then test each group of points against each of those segments.
        self.clear.clear();
        for group in &points.0 {
            let [x, y] = relative_to(simd, eye, group);
            let mut is_clear = (x * x + y * y).simd_lt(reach * reach);
            if is_clear.any_true() {
                for &Shadow { a, b, area } in &self.shadows {
                    // The point is (u·b + v·a) / area. It is hidden if neither u nor v is negative, and their sum is
                    // at least `area`.
                    let u = x * a[1] - y * a[0];
                    let v = y * b[0] - x * b[1];
                    is_clear &= u.simd_lt(0.0) | v.simd_lt(0.0) | (u + v).simd_lt(area);
                }
            }
            self.clear.push(is_clear.to_bitmask() as u8);
        }
    }
}

#[inline(always)]
fn relative_to<S: Simd>(simd: S, eye: Point, [x, y]: &Group) -> [f32x8<S>; 2] {
    [f32x8::from_slice(simd, x) - eye[0], f32x8::from_slice(simd, y) - eye[1]]
}

#[cfg(test)]
mod tests {
    use ghostrun_world::geometry::{Segment, Vec2};

    use super::*;

    #[test]
    fn the_chosen_instructions_and_the_portable_ones_agree_with_plain_geometry() {
        // Scattered, since a line through a corner may be counted either way.
        let place = |index: usize| [1.3, 2.9].map(|rate| ((index * index) as f64 * rate).sin() as f32 * 50.0);
        let edges: Vec<_> = (0..5).map(|index| [place(200 + 2 * index), place(201 + 2 * index)]).collect();
        let exact = |[x, y]: Point| Vec2::new(x.into(), y.into());
        for (eye, level) in
            (100..140).flat_map(|index| [(place(index), Level::new()), (place(index), Level::baseline())])
        {
            let mut occlusion = OcclusionTester { level, ..OcclusionTester::new() };
            occlusion.find_clear(eye, 70.0, &Blockers::new(&edges), &Points::new((0..60).map(place)));
            for index in 0..64 {
                let walk = Segment::new(exact(eye), exact(place(index)));
                let hides = |edge: Segment| edge.side(walk.from) < 0.0 && edge.crosses(walk, 0.0);
                let is_hidden = edges.iter().any(|&[from, to]| hides(Segment::new(exact(from), exact(to))));
                assert_eq!(
                    occlusion.is_clear(index),
                    index < 60 && walk.length() < 70.0 && !is_hidden,
                    "{eye:?}"
                );
            }
        }
    }
}
