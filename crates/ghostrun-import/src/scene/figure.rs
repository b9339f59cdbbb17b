use std::f64::consts::TAU;

use ghostrun_world::geometry::{Vec2, direction};

use super::{Pose, Vec3};

/// The sides of a circle. They keep within 0.5% of its radius.
const SIDES: i32 = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// A filled outline, which may cross itself.
    Area(Vec<Vec3>),
    /// It is closed if it ends where it began. `bends` are the indices of points that only follow a curve.
    Line { points: Vec<Vec3>, bends: Vec<usize> },
    /// The convex hull of these points in space.
    Solid(Vec<Vec3>),
}

impl Figure {
    pub fn area(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::Area(corners.into_iter().map(|it| it.extend(0.0)).collect())
    }

    pub fn line(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::Line { points: points.into_iter().map(|it| it.extend(0.0)).collect(), bends: Vec::new() }
    }

    pub fn rect(from: Vec2, to: Vec2) -> Self {
        Self::area([from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y)])
    }

    /// This and those that follow are centred on the origin.
    pub fn ellipse(size: Vec2) -> Self {
        Self::area(circle().map(|it| it * size / 2.0))
    }

    /// A rectangle whose corners are quarter circles.
    pub fn rounded(size: Vec2, radius: f64) -> Self {
        let core = (size / 2.0 - radius).max(Vec2::ZERO);
        let quarter = |index: i32| {
            let centre = core * spoke(index * SIDES / 4 + SIDES / 8).signum();
            (0..=SIDES / 4).map(move |step| centre + spoke(index * SIDES / 4 + step) * radius)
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
        Self::Solid((0..8).map(|bits| corner(bits) * size).collect())
    }

    /// This and the next stand along y.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self::of_rings([(radius, -height / 2.0), (radius, height / 2.0)])
    }

    /// With no height, a sphere.
    pub fn pill(radius: f64, height: f64) -> Self {
        let core = (height / 2.0 - radius).max(0.0);
        let cap = (0..=SIDES / 4).step_by(2).map(|step| spoke(step) * radius);
        Self::of_rings(cap.flat_map(|it| [(it.x, core + it.y), (it.x, -core - it.y)]))
    }

    fn of_rings(rings: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let ring =
            |(radius, y): (f64, f64)| circle().map(move |it| Vec3::new(it.x * radius, y, it.y * radius));
        Self::Solid(rings.into_iter().flat_map(ring).collect())
    }

    pub fn points(&self) -> &[Vec3] {
        let (Self::Area(points) | Self::Line { points, .. } | Self::Solid(points)) = self;
        points
    }

    pub fn placed(mut self, pose: Pose) -> Self {
        let (Self::Area(points) | Self::Line { points, .. } | Self::Solid(points)) = &mut self;
        points.iter_mut().for_each(|point| *point = pose.transform_point3(*point));
        self
    }

    /// The least and the greatest y.
    pub fn heights(&self) -> [f64; 2] {
        let heights = || self.points().iter().map(|point| point.y);
        [heights().fold(f64::INFINITY, f64::min), heights().fold(f64::NEG_INFINITY, f64::max)]
    }
}

fn circle() -> impl Iterator<Item = Vec2> {
    (0..SIDES).map(spoke)
}

/// Exact on the axes.
fn spoke(step: i32) -> Vec2 {
    let spoke = direction(f64::from(step % SIDES) * TAU / f64::from(SIDES));
    if step % (SIDES / 4) == 0 { spoke.round() } else { spoke }
}
