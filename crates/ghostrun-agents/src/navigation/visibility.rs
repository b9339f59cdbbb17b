//! Finds the corners that are visible from a point, by carrying a narrowing cone from triangle to triangle.
//!
//! This is triangular expansion (Bungiu, Hemmer, Hershberger, Huang and Kröller, 2014, "Efficient Computation of
//! Visibility Polygons").

use ghostrun_world::geometry::Vec2;

use super::mesh::{Mesh, NONE, Spot, side, split};

/// The side id by which a cone enters a triangle, a point on the cone's right edge and a point on its left edge.
type Cone = (u32, Vec2, Vec2);

/// The stack of cones that are yet to be expanded. It is kept between queries to reuse its allocation.
#[derive(Clone, Default)]
pub struct VisibilityFinder {
    cones: Vec<Cone>,
}

impl VisibilityFinder {
    /// Calls `found` with each visible corner at which a path from `eye` could bend. Returns the work done.
    pub fn corners_visible_from(&mut self, mesh: &Mesh, eye: Spot, mut found: impl FnMut(u32)) -> u64 {
        let triangle = &mesh.triangles[eye.triangle as usize];
        self.cones.extend(
            (0..3).map(|index| (triangle.across[index], triangle.at[index], triangle.at[(index + 1) % 3])),
        );
        triangle.corners.iter().for_each(|&corner| report_if_tangent(mesh, eye.at, corner, &mut found));
        self.expand(mesh, eye.at, &mut found)
    }

    /// Calls `found` with each visible corner that a path which bends at `corner` could bend at next. Returns the work
    /// done.
    pub fn corners_visible_from_corner(
        &mut self,
        mesh: &Mesh,
        corner: u32,
        mut found: impl FnMut(u32),
    ) -> u64 {
        let eye = &mesh.corners[corner as usize];
        let mut found = |other: u32| {
            if eye.is_tangent_to(mesh.corners[other as usize].at) {
                found(other);
            }
        };
        for (count, (triangle, first)) in mesh.fan(eye.side).enumerate() {
            let triangle = &mesh.triangles[triangle];
            let [right, left] = [(first + 1) % 3, (first + 2) % 3];
            self.cones.push((triangle.across[right], triangle.at[right], triangle.at[left]));
            [right, left][usize::from(count > 0)..]
                .iter()
                .for_each(|&vertex| report_if_tangent(mesh, eye.at, triangle.corners[vertex], &mut found));
        }
        self.expand(mesh, eye.at, &mut found)
    }

    /// Expands each cone until it meets the outline, and returns the work done. A corner exactly behind another is not
    /// reported, since a path gets there by the nearer one.
    fn expand(&mut self, mesh: &Mesh, eye: Vec2, found: &mut impl FnMut(u32)) -> u64 {
        let mut work = 1;
        while let Some((mut entry, mut right, left)) = self.cones.pop() {
            while entry != NONE {
                work += 1;
                let (triangle, first) = split(entry);
                let triangle = &mesh.triangles[triangle];
                let [on_the_right, tip] = [(first + 1) % 3, (first + 2) % 3];
                // `tip` is the vertex opposite the entry side. The cone passes left of it or right of it, or is split
                // by it.
                let at = triangle.at[tip];
                if side(eye, right, at) <= 0.0 {
                    entry = triangle.across[tip];
                } else if side(eye, left, at) >= 0.0 {
                    entry = triangle.across[on_the_right];
                } else {
                    report_if_tangent(mesh, eye, triangle.corners[tip], found);
                    self.cones.push((triangle.across[on_the_right], right, at));
                    entry = triangle.across[tip];
                    right = at;
                }
            }
        }
        work
    }
}

/// Calls `found` with `corner` if it is a corner, and the line from `eye` is tangent to it.
#[inline]
fn report_if_tangent(mesh: &Mesh, eye: Vec2, corner: u32, found: &mut impl FnMut(u32)) {
    if corner != NONE && mesh.corners[corner as usize].is_tangent_to(eye) {
        found(corner);
    }
}
