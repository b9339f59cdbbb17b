//! The visible part of a cone as a polygon, found by ray casting. It is for pictures, and no verdict depends on it.

use std::f64::consts::{PI, TAU};

use super::shadow::shadow;
use crate::geometry::{Rect, Segment, Span, Vec2, bearing, direction};
use crate::model::{Facts, World};
use crate::senses::Cone;
use crate::terrain::Edge;

/// The greatest angle between two neighbouring rays, in radians.
const RAY_STEP: f64 = PI / 90.0;
/// Two extra rays pass each corner of a wall at this angle, in radians, one on each side.
const PAST_CORNER: f64 = 1e-6;
/// The most corners that get rays of their own, which bounds the work among thousands of walls.
const MAX_CORNERS: usize = 200;

/// The outline of the area in `cone` that is visible from `eye`. `heading` is in radians, and a door is open only
/// if `facts` says so. For a cone that is a polygon or has a pivot, the outline is that of the sector from `eye`
/// around the cone. The number of edges tested is added to `work`.
pub fn visible_outline(
    world: &World,
    cone: &Cone,
    (eye, heading): (Vec2, f64),
    facts: &Facts,
    work: &mut u64,
) -> Vec<Vec2> {
    let cone = cone.without_pivot(heading);
    let half = cone.half_angle;
    // A range that is far larger than the level would only cost accuracy.
    let range = cone.range.min(world.bounds().distance(eye) + 4.0 * world.bounds().size().length());
    let steps = (2.0 * half / RAY_STEP).ceil().max(1.0);
    let mut angles: Vec<f64> =
        (0..=steps as usize).map(|step| half * (2.0 * step as f64 / steps - 1.0)).collect();
    let shut_doors = |area| {
        let is_shut = move |door| !facts.used().contains(door);
        world.terrain().doors().near(area).filter(move |&&(_, door)| is_shut(door)).map(|(edge, _)| edge)
    };
    let edges_near = |area| world.occluders().opaque.near(area).chain(shut_doors(area));
    let corners = edges_near(Rect::around(eye, range)).map(|edge| edge.segment.from);
    let corner_angles = corners
        .inspect(|_| *work += 1)
        .map(|corner| (bearing(corner - eye) - heading + PI).rem_euclid(TAU) - PI);
    for angle in corner_angles.filter(|angle| angle.abs() + PAST_CORNER < half).take(MAX_CORNERS) {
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

/// The part of `ray` before the first of `edges` that blocks it. The number of edges tested is added to `work`.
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
