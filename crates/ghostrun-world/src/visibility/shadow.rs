//! The exact times at which one edge blocks the sight line between a moving eye and a moving target.

use crate::geometry::{Segment, Span, Vec2};
use crate::model::World;
use crate::terrain::Edge;

/// Calls `blocked` with the fractions, among `within`, at which `edge` touches the line from an eye to a target.
/// The eye moves along `eye` while the target moves along `target`.
///
/// The line is blocked when two conditions hold. The eye and the target are on opposite sides of the edge, which is
/// linear in the fraction. The edge's ends are on opposite sides of the line, which is quadratic.
///
/// An edge does not block an eye that is on the edge's own line, so a guard who stands on the face of a wall sees
/// out from it. If that guard looks into the wall or along it, the wall's other edges block the view.
#[inline]
pub(super) fn shadow(
    world: &World,
    edge: &Edge,
    eye: Segment,
    target: Segment,
    within: Span,
    mut blocked: impl FnMut(Span),
) {
    let height = |point: Vec2| edge.normal.dot(point - edge.segment.from);
    let [eye_from, eye_to, target_from, target_to] = [eye.from, eye.to, target.from, target.to].map(height);
    let (depth, overlap) = (world.terrain().face_depth(), world.touch() - edge.depth);
    // The eye may be on either side of the edge.
    for side in [1.0, -1.0] {
        let Some(across) =
            within.where_not_negative(side * eye_from - depth, side * eye_to - depth).and_then(|span| {
                span.where_not_negative(overlap - side * target_from, overlap - side * target_to)
            })
        else {
            continue;
        };
        let line = Segment::new(target.from - eye.from, target.to - eye.to);
        let tolerance = world.touch() * line.part(across).distance_squared(Vec2::ZERO).sqrt();
        // Where `corner` is on the side `sign` of the sight line: sign × ((corner − eye(s)) × line(s)) ≥ 0,
        // expanded as a quadratic in the fraction s.
        let passes = |corner: Vec2, sign: f64, span: Span| {
            let (arm, drift) = (corner - eye.from, eye.delta());
            span.where_quadratic_not_negative(
                -sign * drift.perp_dot(line.delta()),
                sign * (arm.perp_dot(line.delta()) - drift.perp_dot(line.from)),
                sign * arm.perp_dot(line.from) + tolerance,
            )
        };
        for past_first in passes(edge.segment.from, side, across).into_iter().flatten() {
            passes(edge.segment.to, -side, past_first).into_iter().flatten().for_each(&mut blocked);
        }
    }
}
