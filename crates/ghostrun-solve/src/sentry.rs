use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::{Segment, Span, Vec2, direction};
use ghostrun_world::level::{Watcher, World};
use ghostrun_world::sight::{Cone, unblocked};

/// The widest angle between two rays, in radians.
const BETWEEN_RAYS: f64 = 0.7;
/// The outermost rays keep off the cone's outline, where a player gets the benefit of the doubt.
const JUST_INSIDE: f64 = 1.0 - 1e-6;

/// A guard who never leaves his post, and turns so little that some ground is always in his cone.
pub struct Sentry {
    pub guard: usize,
    pub post: Vec2,
    heading: f64,
    facing: Vec2,
    core: Cone,
}

impl Sentry {
    pub fn of(world: &World, guard: usize) -> Option<Self> {
        let Watcher { cone, timeline, beat, .. } = &world.guards[guard];
        if !world.guards[guard].keeps_his_post() {
            return None;
        }
        let first = timeline.all_legs().next()?.heading;
        let mut sway = Span::new(0.0, if timeline.drifts() { TAU } else { 0.0 });
        for leg in timeline.all_legs() {
            let from = (leg.heading - first + PI).rem_euclid(TAU) - PI;
            sway =
                Span::new(sway.from.min(from).min(from + leg.turn), sway.to.max(from).max(from + leg.turn));
        }
        Some(Self {
            guard,
            post: beat.min,
            heading: first + sway.middle(),
            facing: direction(first + sway.middle()),
            core: cone.core(sway.length())?,
        })
    }

    /// Lines from his post across the ground that he always sees, up to the first wall. Cover is ignored.
    pub fn rays(&self, world: &World, work: &mut u64) -> impl Iterator<Item = Segment> {
        let gaps = (2.0 * self.core.half_angle / BETWEEN_RAYS).ceil().max(1.0);
        (0..=gaps as usize).map(move |ray| {
            let angle = self.core.half_angle * (2.0 * ray as f64 / gaps - 1.0) * JUST_INSIDE;
            let length = self
                .core
                .range_at(angle)
                .min(world.bounds.distance(self.post) + world.bounds.size().length());
            unblocked(
                world,
                Segment::new(self.post, self.post + direction(self.heading + angle) * length),
                work,
            )
        })
    }

    pub fn always_faces(&self, point: Vec2) -> bool {
        self.core.holds_disc(self.facing, point - self.post, 0.0)
    }
}
