//! The shapes that a scene's nodes have: areas, lines and convex solids.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Vec2, direction};

use super::{Pose, Vec3};

/// A circle becomes an inscribed polygon with this many sides, which stays within 0.5% of the radius.
const CIRCLE_SIDES: i32 = 32;

/// A shape in the editor's coordinates. The flat ones lie in the plane of x and y until they are transformed.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// A filled outline, which may cross itself.
    Area(Vec<Vec3>),
    /// A polyline, which is closed if it ends where it began. `bends` holds the sorted indices of the points
    /// that only approximate a curve, and that the designer did not place.
    Line { points: Vec<Vec3>, curve_points: Vec<usize> },
    /// The convex hull of these points in 3D.
    Convex(Vec<Vec3>),
}

impl Figure {
    pub fn area(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::Area(corners.into_iter().map(|corner| corner.extend(0.0)).collect())
    }

    pub fn line(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::Line {
            points: points.into_iter().map(|point| point.extend(0.0)).collect(),
            curve_points: Vec::new(),
        }
    }

    pub fn rect(from: Vec2, to: Vec2) -> Self {
        Self::area([from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y)])
    }

    /// An ellipse that is centred on the origin, as are all the shapes below that take a size.
    pub fn ellipse(size: Vec2) -> Self {
        Self::area(circle().map(|corner| corner * size / 2.0))
    }

    /// A rectangle whose corners are quarter circles.
    pub fn rounded(size: Vec2, radius: f64) -> Self {
        let core = (size / 2.0 - radius).max(Vec2::ZERO);
        let quarter = |index: i32| {
            let centre = core * unit_vector(index * CIRCLE_SIDES / 4 + CIRCLE_SIDES / 8).signum();
            (0..=CIRCLE_SIDES / 4)
                .map(move |step| centre + unit_vector(index * CIRCLE_SIDES / 4 + step) * radius)
        };
        let mut corners: Vec<_> = (0..4).flat_map(quarter).collect();
        corners.dedup();
        Self::area(corners)
    }

    pub fn capsule(size: Vec2) -> Self {
        Self::rounded(size, size.min_element() / 2.0)
    }

    pub fn cuboid(size: Vec3) -> Self {
        let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        Self::Convex((0..8).map(|bits| corner(bits) * size).collect())
    }

    /// A cylinder whose axis is y.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self::of_rings([(radius, -height / 2.0), (radius, height / 2.0)])
    }

    /// A capsule whose axis is y. `height` includes the caps, and a height of 0 gives a sphere.
    pub fn capsule_3d(radius: f64, height: f64) -> Self {
        let core = (height / 2.0 - radius).max(0.0);
        let cap = (0..=CIRCLE_SIDES / 4).step_by(2).map(|step| unit_vector(step) * radius);
        Self::of_rings(cap.flat_map(|corner| [(corner.x, core + corner.y), (corner.x, -core - corner.y)]))
    }

    /// The hull of horizontal circles, each given as its radius and its y.
    fn of_rings(rings: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let ring = |(radius, y): (f64, f64)| {
            circle().map(move |corner| Vec3::new(corner.x * radius, y, corner.y * radius))
        };
        Self::Convex(rings.into_iter().flat_map(ring).collect())
    }

    pub fn points(&self) -> &[Vec3] {
        let (Self::Area(points) | Self::Line { points, .. } | Self::Convex(points)) = self;
        points
    }

    pub fn placed(mut self, pose: Pose) -> Self {
        let (Self::Area(points) | Self::Line { points, .. } | Self::Convex(points)) = &mut self;
        points.iter_mut().for_each(|point| *point = pose.transform_point3(*point));
        self
    }

    /// The lowest and the highest y.
    pub fn heights(&self) -> [f64; 2] {
        let heights = || self.points().iter().map(|point| point.y);
        [heights().fold(f64::INFINITY, f64::min), heights().fold(f64::NEG_INFINITY, f64::max)]
    }
}

/// The corners of the unit circle.
fn circle() -> impl Iterator<Item = Vec2> {
    (0..CIRCLE_SIDES).map(unit_vector)
}

/// The unit vector to corner `step` of a circle. It is exact on the axes.
fn unit_vector(step: i32) -> Vec2 {
    let unit_vector = direction(f64::from(step % CIRCLE_SIDES) * TAU / f64::from(CIRCLE_SIDES));
    if step % (CIRCLE_SIDES / 4) == 0 { unit_vector.round() } else { unit_vector }
}
