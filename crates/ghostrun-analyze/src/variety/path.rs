//! A plan as a polyline, without its times.

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Segment, Vec2};

/// The straight line from each step of `plan` to the next. A wait is a line of no length.
pub fn segments(plan: &Plan) -> impl Iterator<Item = Segment> + Clone {
    plan.steps.windows(2).map(|pair| Segment::new(pair[0].at.into(), pair[1].at.into()))
}

/// The point that the player reaches after this `share`, from 0 to 1, of the distance that `plan` covers.
pub fn point_along(plan: &Plan, share: f64) -> Vec2 {
    let mut remaining = share * segments(plan).map(Segment::length).sum::<f64>();
    for segment in segments(plan) {
        if remaining <= segment.length() {
            return segment.along(remaining);
        }
        remaining -= segment.length();
    }
    plan.steps[plan.steps.len() - 1].at.into()
}
