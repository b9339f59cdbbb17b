use std::f64::consts::{PI, TAU};

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Segment, Span, Spans, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::{Cone, SenseKind};
use ghostrun_world::visibility::unblocked;

/// The widest angle between two rays, in radians.
const BETWEEN_RAYS: f64 = 0.7;
/// The outermost rays keep off the cone's outline, where a player gets the benefit of the doubt.
const JUST_INSIDE: f64 = 1.0 - 1e-6;

/// One sense of a guard who never leaves his post, and turns so little that some ground is always in it.
pub struct Sentry {
    pub guard: SensorId,
    pub post: Vec2,
    /// A player whose centre is this near to a ray is sensed.
    pub radius: f64,
    kind: SenseKind,
    heading: f64,
    facing: Vec2,
    core: Cone,
}

impl Sentry {
    /// Those that end any plan which is noticed no further than is `allowed`.
    pub fn all(world: &World, allowed: Detection) -> impl Iterator<Item = Self> {
        let posts = world.sensors().ids().filter_map(|guard| Some((guard, sway(world, guard)?)));
        posts.flat_map(move |(guard, sway)| {
            let sensor = world.sensor(guard);
            sensor.sure_senses(world, allowed).filter_map(move |sense| {
                let (heading, core) = (sway.middle() + sense.aim, sense.cone.core(sway.length())?);
                Some(Self {
                    guard,
                    post: sensor.patrol_bounds.min,
                    radius: sense.sure_radius(world.epsilon()),
                    kind: sense.kind,
                    heading,
                    facing: direction(heading),
                    core,
                })
            })
        })
    }

    /// The fractions of `ray` that are at least `gap` from cover, the dark and screens, if those matter to this sense.
    pub fn unveiled(&self, world: &World, ray: Segment, gap: f64, work: &mut u64) -> Spans {
        let mut exposed = Spans::from(Span::WHOLE);
        for veil in [world.terrain().cover(), &world.occluders().dark, &world.occluders().screens]
            .into_iter()
            .filter(|_| self.kind.is_sight())
        {
            *work += veil.remove_from(&mut exposed, ray, gap);
        }
        exposed
    }

    /// Lines from his post across the ground that he always sees, up to the first wall. Cover is ignored.
    pub fn rays(&self, world: &World, work: &mut u64) -> impl Iterator<Item = Segment> {
        let gaps = (2.0 * self.core.half_angle / BETWEEN_RAYS).ceil().max(1.0);
        (0..=gaps as usize).filter(|_| self.core.polygon.is_none()).map(move |ray| {
            let angle = self.core.half_angle * (2.0 * ray as f64 / gaps - 1.0) * JUST_INSIDE;
            let length = self
                .core
                .range_at(angle)
                .min(world.bounds().distance(self.post) + world.bounds().size().length());
            let ray = Segment::new(self.post, self.post + direction(self.heading + angle) * length);
            unblocked(world, world.occluders().ever_opaque.near(ray.extent()), ray, work)
        })
    }

    pub fn always_faces(&self, point: Vec2) -> bool {
        self.core.holds_disc(self.facing, point - self.post, 0.0)
    }
}

/// The headings that `guard` ever has, unless he walks or blinks.
fn sway(world: &World, guard: SensorId) -> Option<Span> {
    let (sensor, timeline) = (world.sensor(guard), &world.sensor(guard).timeline);
    if !sensor.is_stationary() || timeline.all_legs().any(Leg::is_blind) {
        return None;
    }
    let first = timeline.all_legs().next()?.heading;
    let mut sway = Span::new(0.0, if timeline.drifts() { TAU } else { 0.0 });
    for leg in timeline.all_legs() {
        let from = (leg.heading - first + PI).rem_euclid(TAU) - PI;
        sway = Span::new(sway.from.min(from).min(from + leg.turn), sway.to.max(from).max(from + leg.turn));
    }
    Some(sway.shifted(first))
}
