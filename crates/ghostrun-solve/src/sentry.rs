//! Sentries: guards who stay at their posts and always watch some of the same area.
//!
//! The area that a sentry always watches is as good as a wall until he is taken down or lured away. So the heuristic
//! and the proof can both use it without reasoning about time.

use std::f64::consts::{PI, TAU};

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Segment, Span, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Cone;
use ghostrun_world::visibility::unblocked;

use crate::tuning;

/// The outermost rays lie at this share of the cone's half angle, because a player on the very outline is not seen.
const JUST_INSIDE: f64 = 1.0 - 1e-6;

/// One sense of a guard who never leaves his post, and who turns so little that some area is always within that
/// sense.
pub struct Sentry {
    pub guard: SensorId,
    pub post: Vec2,
    /// The middle of the directions that the sense takes, in radians.
    heading: f64,
    /// `heading` as a unit vector.
    facing: Vec2,
    /// The part of the cone that is covered however the guard turns.
    core: Cone,
}

impl Sentry {
    /// Every sentry's senses, except those that notice the player no more than is `allowed`.
    pub fn all(world: &World, allowed: Detection) -> impl Iterator<Item = Self> {
        let posts = world.sensors().ids().filter_map(|guard| Some((guard, heading_range(world, guard)?)));
        posts.flat_map(move |(guard, headings)| {
            let sensor = world.sensor(guard);
            sensor.certain_senses(world, allowed).filter_map(move |sense| {
                let heading = headings.middle() + sense.aim;
                let core = sense.cone.core(headings.length())?;
                Some(Self {
                    guard,
                    post: sensor.patrol_bounds.min,
                    heading,
                    facing: direction(heading),
                    core,
                })
            })
        })
    }

    /// Whether the sense covers every direction.
    pub fn sees_all_round(&self) -> bool {
        self.core.is_round()
    }

    /// Whether the area that is always watched is only a line.
    pub fn is_thin(&self) -> bool {
        self.core.half_angle == 0.0
    }

    /// A fan of lines from the post across the area that is always watched, each up to the first wall. Cover is
    /// ignored. A cone that is a polygon, or that has a pivot, has no rays.
    pub fn rays(&self, world: &World, work: &mut u64) -> impl Iterator<Item = Segment> {
        let gaps = (2.0 * self.core.half_angle / tuning::MAX_ANGLE_BETWEEN_RAYS).ceil().max(1.0);
        (0..=gaps as usize).filter(|_| self.core.polygon.is_none() && !self.core.has_pivot()).map(
            move |ray| {
                let angle = self.core.half_angle * (2.0 * ray as f64 / gaps - 1.0) * JUST_INSIDE;
                let length = self
                    .core
                    .range_at(angle)
                    .min(world.bounds().distance(self.post) + world.bounds().size().length());
                let ray = Segment::new(self.post, self.post + direction(self.heading + angle) * length);
                unblocked(world, world.occluders().ever_opaque.near(ray.extent()), ray, work)
            },
        )
    }

    /// Whether `point` is always inside the cone. Walls and cover are ignored.
    pub fn always_faces(&self, point: Vec2) -> bool {
        self.core.holds_disc(self.facing, point - self.post, 0.0)
    }
}

/// The range of all the headings that `guard` ever has, in radians. Returns `None` if he ever walks or is blind.
pub fn heading_range(world: &World, guard: SensorId) -> Option<Span> {
    let sensor = world.sensor(guard);
    let timeline = &world.sensor(guard).timeline;
    if !sensor.is_stationary() || timeline.all_legs().any(Leg::is_blind) {
        return None;
    }
    // A pose that lasts no time only adds to what he sees at that instant.
    let legs = || timeline.all_legs().filter(|leg| leg.time.length() > 0.0);
    let first = legs().next()?.heading;
    let mut headings = Span::new(0.0, if timeline.drifts() { TAU } else { 0.0 });
    for leg in legs() {
        let from = (leg.heading - first + PI).rem_euclid(TAU) - PI;
        headings = Span::new(
            headings.from.min(from).min(from + leg.turn),
            headings.to.max(from).max(from + leg.turn),
        );
    }
    Some(headings.shifted(first))
}
