use std::f64::consts::{PI, TAU};

use super::shadow::shadow;
use crate::geometry::{Rect, Segment, Span, Vec2, bearing, direction};
use crate::model::{Facts, World};
use crate::senses::Cone;
use crate::terrain::Edge;

/// The most that the outline turns between two rays, in radians.
const RAY_STEP: f64 = PI / 90.0;
/// A ray goes this far to each side of a wall's corner.
const PAST_CORNER: f64 = 1e-6;
/// The most corners that get rays of their own, which bounds the work among thousands of walls.
const MOST_CORNERS: usize = 200;

/// The ground in `cone` that can be seen from `eye` with `heading`, as a polygon for drawing. Each door that is not among the
/// `facts` is shut. For a cone that is a polygon it is the sector around that. It adds the edges that it looks at to `work`.
pub fn visible_outline(
    world: &World,
    cone: &Cone,
    (eye, heading): (Vec2, f64),
    facts: &Facts,
    work: &mut u64,
) -> Vec<Vec2> {
    let half = cone.half_angle;
    // A range of thousands of levels would only cost accuracy.
    let range = cone.range.min(world.bounds().distance(eye) + 4.0 * world.bounds().size().length());
    let steps = (2.0 * half / RAY_STEP).ceil().max(1.0);
    let mut angles: Vec<f64> =
        (0..=steps as usize).map(|step| half * (2.0 * step as f64 / steps - 1.0)).collect();
    let shut_doors = |area| {
        world.terrain().doors().near(area).filter(|it| !facts.used().contains(it.1)).map(|(edge, _)| edge)
    };
    let edges_near = |area| world.occluders().opaque.near(area).chain(shut_doors(area));
    let corners = edges_near(Rect::around(eye, range)).map(|edge| edge.segment.from);
    let corner_angles = corners
        .inspect(|_| *work += 1)
        .map(|corner| (bearing(corner - eye) - heading + PI).rem_euclid(TAU) - PI);
    for angle in corner_angles.filter(|angle| angle.abs() + PAST_CORNER < half).take(MOST_CORNERS) {
        angles.extend([angle - PAST_CORNER, angle + PAST_CORNER]);
    }
    angles.sort_by(f64::total_cmp);

    let ray_end = |angle: f64| {
        let length = cone.range_at(angle).min(range);
        let ray = Segment::new(eye, eye + direction(heading + angle) * length);
        unblocked(world, edges_near(ray.extent()), ray, work).to
    };
    (half < PI).then_some(eye).into_iter().chain(angles.into_iter().map(ray_end)).collect()
}

/// A line of sight, up to the first of `edges`. It adds those that it looks at to `work`.
pub fn unblocked<'a>(
    world: &World,
    edges: impl Iterator<Item = &'a Edge>,
    ray: Segment,
    work: &mut u64,
) -> Segment {
    let mut clear = Span::WHOLE;
    for edge in edges {
        *work += 1;
        shadow(world, edge, Segment::point(ray.from), ray, clear, |blocked| {
            clear.to = clear.to.min(blocked.from)
        });
    }
    ray.part(clear)
}
