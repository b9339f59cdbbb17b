//! The corners that can be seen from a place, by carrying a narrowing cone from triangle to triangle.

use ghostrun_world::geometry::Vec2;

use super::mesh::{Mesh, NONE, Spot, side, split};

/// A side to enter by, and points on the right and the left edge of what is seen through it.
type Cone = (u32, Vec2, Vec2);

/// Keeps its memory from one look to the next.
#[derive(Clone, Default)]
pub struct Viewer {
    cones: Vec<Cone>,
}

impl Viewer {
    /// Calls `found` for each corner at which a way from `eye` could bend, and gives the work done.
    pub fn look_from(&mut self, mesh: &Mesh, eye: Spot, mut found: impl FnMut(u32)) -> u64 {
        let triangle = &mesh.triangles[eye.triangle as usize];
        self.cones.extend((0..3).map(|it| (triangle.across[it], triangle.at[it], triangle.at[(it + 1) % 3])));
        triangle.corners.iter().for_each(|&it| offer(mesh, eye.at, it, &mut found));
        self.spread(mesh, eye.at, &mut found)
    }

    /// The same from a corner, for ways that bend at it too.
    pub fn look_from_corner(&mut self, mesh: &Mesh, corner: u32, mut found: impl FnMut(u32)) -> u64 {
        let eye = &mesh.corners[corner as usize];
        let mut found = |other: u32| {
            if eye.is_tangent_to(mesh.corners[other as usize].at) {
                found(other);
            }
        };
        for (count, (triangle, first)) in mesh.fan(eye.side).enumerate() {
            let (triangle, [right, left]) = (&mesh.triangles[triangle], [(first + 1) % 3, (first + 2) % 3]);
            self.cones.push((triangle.across[right], triangle.at[right], triangle.at[left]));
            [right, left][usize::from(count > 0)..]
                .iter()
                .for_each(|&it| offer(mesh, eye.at, triangle.corners[it], &mut found));
        }
        self.spread(mesh, eye.at, &mut found)
    }

    /// What is exactly in line behind a corner is not seen, since a way gets there by that corner.
    fn spread(&mut self, mesh: &Mesh, eye: Vec2, found: &mut impl FnMut(u32)) -> u64 {
        let mut work = 1;
        while let Some((mut entry, mut right, left)) = self.cones.pop() {
            while entry != NONE {
                work += 1;
                let (triangle, first) = split(entry);
                let (triangle, [on_the_right, tip]) =
                    (&mesh.triangles[triangle], [(first + 1) % 3, (first + 2) % 3]);
                let at = triangle.at[tip];
                if side(eye, right, at) <= 0.0 {
                    entry = triangle.across[tip];
                } else if side(eye, left, at) >= 0.0 {
                    entry = triangle.across[on_the_right];
                } else {
                    offer(mesh, eye, triangle.corners[tip], found);
                    self.cones.push((triangle.across[on_the_right], right, at));
                    (entry, right) = (triangle.across[tip], at);
                }
            }
        }
        work
    }
}

#[inline]
fn offer(mesh: &Mesh, eye: Vec2, corner: u32, found: &mut impl FnMut(u32)) {
    if corner != NONE && mesh.corners[corner as usize].is_tangent_to(eye) {
        found(corner);
    }
}
