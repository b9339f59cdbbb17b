//! Whether a guard certainly senses all of a convex area. Each answer may be a wrong no, but never a wrong yes.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use crate::geometry::{Segment, are_apart, contains, extent, hull, meets, nearest, normal, sides};
use crate::guard::{Sense, SenseKind};
use crate::level::{Cone, ConeShape};
use crate::terrain::Terrain;

/// A set of poses: the guard is somewhere on `path`, and faces within `swing` of `heading`. Angles are in radians.
#[derive(Clone, Copy)]
pub struct Poses {
    pub path: Segment,
    pub heading: f64,
    pub swing: f64,
}

/// What a guard looks at.
pub struct Subject<'a> {
    /// The convex area in which its centre is.
    pub area: &'a [DVec2],
    /// The offset from its centre to the point that is sensed.
    pub shift: DVec2,
    pub is_a_body: bool,
    /// Whether low walls may hide it.
    pub is_low: bool,
}

/// One sense as it acts on one subject, whatever the guard's pose.
pub struct Look<'a> {
    terrain: &'a Terrain,
    sense: &'a Sense,
    /// The area of the points that are to be sensed.
    points: Vec<DVec2>,
    range: f64,
    /// How far from those points the subject's disc can be sensed too.
    radius: f64,
    is_low: bool,
    is_shifted: bool,
    /// The last path of the guard's whose lines of sight were tested, and whether they were clear.
    last_path: std::cell::Cell<Option<(Segment, bool)>>,
}

impl<'a> Look<'a> {
    /// Returns `None` if `sense` may miss `subject` in any pose. With a `limit`, it must sense the subject's centre
    /// within that distance of the guard.
    pub fn new(
        terrain: &'a Terrain,
        sense: &'a Sense,
        subject: &Subject<'_>,
        limit: Option<f64>,
    ) -> Option<Self> {
        let (gap, cone) = (2.0 * terrain.epsilon, &sense.cone);
        let (around, is_sight) =
            (extent(subject.area, gap), matches!(sense.kind, SenseKind::Sight | SenseKind::FarSight));
        let is_covered = is_sight
            && !subject.is_a_body
            && terrain.cover.near(around).iter().any(|it| meets(subject.area, it, gap));
        let dark = terrain
            .dark
            .near(around)
            .into_iter()
            .filter(|(shape, _)| is_sight && meets(subject.area, shape, gap));
        let whole = cone
            .polygon
            .as_ref()
            .map_or(cone.range, |corners| corners.iter().map(|it| it.length()).fold(0.0, f64::max));
        let limit = dark
            .map(|(_, sight)| sight * whole)
            .chain(limit.map(|it| it - cone.pivot.length()))
            .reduce(f64::min);
        let radius = if limit.is_some() || subject.is_a_body { 0.0 } else { sense.radius };
        let is_missed = sense.kind == SenseKind::FarSight && subject.is_low
            || subject.is_a_body && sense.kind != SenseKind::Sight;
        let is_shifted = subject.shift != DVec2::ZERO;
        let is_within_the_disc =
            subject.shift.length() <= radius && !(is_shifted && sense.kind == SenseKind::Beam);
        (!is_covered && !is_missed && is_within_the_disc).then(|| Self {
            terrain,
            sense,
            points: subject.area.iter().map(|&corner| corner + subject.shift).collect(),
            range: whole.min(limit.unwrap_or(whole)),
            radius: if is_shifted { 0.0 } else { radius },
            is_low: subject.is_low,
            is_shifted,
            last_path: None.into(),
        })
    }

    /// Whether the sense holds all of the subject in each of `poses`.
    pub fn holds(&self, poses: Poses) -> bool {
        let (cone, growth) = (&self.sense.cone, self.terrain.epsilon / 8.0);
        let eye = (poses.path[0] + poses.path[1]) / 2.0;
        let facing = DVec2::from_angle(-(poses.heading + cone.aim.to_radians()));
        // In the cone's frame, each corner stays within a ball. Rounding makes the ball a little larger.
        let points = self.points.iter().map(|&point| facing.rotate(point - eye - cone.pivot));
        let slip = poses.path[0].distance(poses.path[1]) / 2.0 + 1e-15 * eye.length();
        let balls = points.map(|at| (at, slip + (poses.swing + 1e-14) * (at.length() + slip)));
        if self.sense.kind == SenseKind::Beam {
            let radius = (self.sense.radius - self.terrain.epsilon).max(growth);
            return balls.into_iter().all(|(at, error)| {
                nearest([DVec2::ZERO, DVec2::X * cone.range], at).distance(at) + error <= radius
            });
        }
        if cone.fov == 0.0 && cone.polygon.is_none() && self.touches_the_ray(poses) {
            return true;
        }
        balls.clone().all(|(at, _)| at.length() * (1.0 + 1e-15) + slip <= self.range + growth)
            && is_within_sides(cone, balls, growth)
            && (self.sense.kind == SenseKind::Proximity && self.shares_a_floor_with(poses.path)
                || self.is_in_view_from(poses.path))
    }

    /// Whether the subject's disc always touches a still cone of no width, at a point that the guard sees.
    fn touches_the_ray(&self, poses: Poses) -> bool {
        let (cone, apex) = (&self.sense.cone, poses.path[0] + self.sense.cone.pivot);
        let ray = [apex, apex + DVec2::from_angle(poses.heading + cone.aim.to_radians()) * self.range];
        let points: Vec<_> = self.points.iter().map(|&point| nearest(ray, point)).collect();
        let is_near = |(a, b): (&DVec2, &DVec2)| a.distance(*b) + self.terrain.epsilon <= self.radius;
        poses.swing == 0.0
            && poses.path[0] == poses.path[1]
            && points.iter().zip(&self.points).all(is_near)
            && Self { points, is_shifted: true, last_path: None.into(), ..*self }.is_in_view_from(poses.path)
    }

    fn shares_a_floor_with(&self, path: Segment) -> bool {
        let (terrain, [min, max]) = (self.terrain, extent(&self.points, 0.0));
        let holds =
            |[low, high]: [DVec2; 2], point: DVec2, gap: f64| point.distance(point.clamp(low, high)) <= gap;
        let holds_both = |floor| {
            [min, max].iter().all(|&it| holds(floor, it, 2.0 * terrain.epsilon))
                && path.iter().all(|&it| holds(floor, it, 0.0))
        };
        terrain.floors.is_empty()
            || !self.is_shifted && terrain.floor_at((min + max) / 2.0).is_some_and(holds_both)
    }

    fn is_in_view_from(&self, path: Segment) -> bool {
        let known = self.last_path.get().filter(|(last, _)| *last == path);
        let is_clear = known.map_or_else(|| self.has_no_edge_before(path), |(_, is_clear)| is_clear);
        self.last_path.set(Some((path, is_clear)));
        is_clear
    }

    /// Whether no edge touches a line from `path` to the subject. All those lines lie in the convex hull of the two.
    fn has_no_edge_before(&self, path: Segment) -> bool {
        let (terrain, epsilon) = (self.terrain, self.terrain.epsilon);
        let all = [&self.points[..], &path].concat();
        let around = extent(&all, epsilon);
        let edges =
            terrain.hiding_edges.near(around).into_iter().filter(|(_, is_low)| self.is_low || !is_low);
        let edges: Vec<_> = edges.map(|&(edge, _)| edge).collect();
        let lines = path.into_iter().flat_map(|eye| self.points.iter().map(move |&point| [eye, point]));
        let axes =
            lines.chain(sides(&self.points)).chain([path]).filter_map(normal).chain([DVec2::X, DVec2::Y]);
        let heights =
            |(on, up): (DVec2, DVec2), points: &[DVec2]| hull(points.iter().map(|&it| up.dot(it - on)));
        // The subject never touches a wall. So if it is above some line, and the guard is well above that line, an edge
        // below the line hides nothing even if it touches the area.
        let height_of_eye = 9e-4 * around[0].distance(around[1]) + 9.0 * epsilon;
        let floors = sides(&self.points).chain(edges.iter().copied()).filter(|_| !self.is_shifted);
        let floors = floors
            .filter_map(|line| Some((nearest(line, self.points[0]), normal(line)?)))
            .flat_map(|(on, up)| [(on, up), (on, -up)]);
        let floors = floors.filter(|&line| {
            heights(line, &path)[0] > height_of_eye && heights(line, &self.points)[0] >= -terrain.touch
        });
        edges.iter().all(|&edge| {
            // A guard who stands on the face of a wall sees out from it.
            let height =
                |eye: DVec2| normal(edge).map_or(eye.distance(edge[0]), |up| up.dot(eye - edge[0]).abs());
            let is_stood_on = path.iter().all(|&eye| height(eye) < 9.5 * epsilon);
            is_stood_on
                || are_apart(&all, edge, epsilon / 2.0, normal(edge).into_iter().chain(axes.clone()))
                || floors.clone().any(|line| heights(line, &edge)[1] <= terrain.touch)
        })
    }
}

/// Whether the convex hull of `balls` is within the sides of `cone`, when each side is moved out by `growth`. A ball is
/// a centre in the cone's frame, and a radius.
fn is_within_sides(cone: &Cone, balls: impl Iterator<Item = (DVec2, f64)> + Clone, growth: f64) -> bool {
    let are_inside = |inward: DVec2, offset: f64| {
        balls.clone().all(|(at, radius)| inward.dot(at) + offset + growth >= radius)
    };
    if let Some(polygon) = &cone.polygon {
        let centres: Vec<_> = balls.clone().map(|(at, _)| at).collect();
        let square = |(at, radius): (DVec2, f64)| {
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|it| at + DVec2::from(it) * radius)
        };
        let points: Vec<_> = balls.flat_map(square).collect();
        let axes = |side| sides(&centres).chain(sides(polygon)).chain([side]).filter_map(normal);
        return centres.iter().all(|&at| contains(polygon, at, 2.0 * growth))
            && contains(polygon, centres.iter().sum::<DVec2>() / centres.len() as f64, 2.0 * growth)
            && sides(polygon).all(|side| are_apart(&points, side, -growth, axes(side)));
    }
    let half = cone.fov.to_radians() / 2.0;
    if half <= FRAC_PI_2 {
        let has_base = cone.cone == ConeShape::Triangle;
        let through_apex = [half - FRAC_PI_2, FRAC_PI_2 - half, 0.0].map(DVec2::from_angle);
        return through_apex.iter().all(|&inward| are_inside(inward, 0.0))
            && (!has_base || are_inside(DVec2::NEG_X, cone.range * half.cos()));
    }
    // A wider cone is a union of half-planes. Try the outermost two, and those that face between two of the corners.
    let units = balls.clone().map(|(at, _)| at.normalize_or_zero());
    let between = units.clone().flat_map(|a| units.clone().map(move |b| (a + b).to_angle()));
    let mut angles =
        [-PI, PI].into_iter().chain(between).map(|angle| angle.clamp(FRAC_PI_2 - half, half - FRAC_PI_2));
    half >= PI || angles.any(|angle| are_inside(DVec2::from_angle(angle), 0.0))
}
