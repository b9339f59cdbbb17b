//! Where each task can be done, and what it brings about, with no regard to time.

use std::f64::consts::FRAC_PI_4;

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Effect, Fact, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::unblocked;
use ghostrun_world::{Detection, Noise};

/// To pick a fight, the player heads for within this many spacings of a guard.
const TAUNTING_DISTANCE: f64 = 1.5;

/// What a search can do, which decides where its tasks are.
#[derive(Clone, Copy)]
pub struct Tasks<'w> {
    pub world: &'w World,
    pub allowed: Detection,
    pub spacing: f64,
}

impl Tasks<'_> {
    /// Whether `barrier` is a guard whose view the search may cross as he stands.
    #[inline]
    pub fn may_dare(self, barrier: Fact) -> bool {
        self.allowed > Detection::Unseen
            && barrier.down().is_some_and(|guard| self.world.sensor(guard).traits.can_be_dared(self.allowed))
    }

    /// How far from `guard` the player can bring him down.
    pub fn reach(self, guard: SensorId) -> f64 {
        self.world.sensor(guard).traits.longest_reach().max(self.taunting_distance(guard))
    }

    fn taunting_distance(self, guard: SensorId) -> f64 {
        if self.world.sensor(guard).traits.can_be_beaten(self.allowed) {
            TAUNTING_DISTANCE * self.spacing
        } else {
            0.0
        }
    }

    /// Whether a player at `at` can bring `guard` down at some point of `leg`.
    #[inline]
    pub fn can_fell(self, guard: SensorId, leg: &Leg, at: Vec2) -> bool {
        let (world, eye) = (self.world, at + leg.path.gap_from(at));
        let taunt = self.taunting_distance(guard);
        let mut headings =
            [0.0, 0.5, 1.0].into_iter().take(if world.rules().takedown_arc.is_some() { 3 } else { 1 });
        headings.any(|part| world.can_strike(at, guard, (eye, leg.heading + part * leg.turn)))
            || taunt > 0.0 && world.terrain().can_reach(at, Target::guard(eye, taunt))
            || at.distance(eye) < world.sensor(guard).traits.shot_range
                && !world
                    .terrain()
                    .is_line_blocked(at, eye, |line| world.occluders().opaque.is_met_by(line, world.touch()))
    }

    pub fn can_use(self, device: &Device, at: Vec2) -> bool {
        let world = self.world;
        let place = match device.site {
            Site::Spot(spot) => spot,
            Site::Door => world.terrain().doors().area_of(device.id).nearest_on_outline(at),
            Site::Area => return world.trigger_area(device.id).contains(at, 0.0),
            Site::Guard(_) | Site::Nowhere => return false,
        };
        world.terrain().can_reach(at, device.target(place))
    }

    /// How far from `guard` the player can be, and still make a noise that he hears.
    pub fn luring_distance(self) -> f64 {
        self.world.player().noisemakers.iter().map(|it| it.range + it.noise.earshot).fold(0.0, f64::max)
    }

    pub fn can_lure(self, guard: SensorId, at: Vec2) -> bool {
        let (world, post) = (self.world, self.world.sensor(guard).patrol_bounds.centre());
        let mut noisemakers = world.player().noisemakers.iter().filter(|it| it.count > 0);
        world.sensor(guard).traits.hears
            && noisemakers.any(|it| {
                at.distance(post) <= it.range + it.noise.earshot
                    && throws_from(world, at, it.range)
                        .any(|to| world.terrain().is_in_earshot(post, to, it.noise.earshot))
            })
    }

    /// The facts that come of `task`, itself first.
    pub fn outcomes(self, task: Fact) -> Vec<Fact> {
        let world = self.world;
        let Some(device) = world.device_of(task) else {
            let loot = task.down().into_iter().flat_map(|guard| world.devices().carried_by(guard));
            return [task].into_iter().chain(loot.map(Device::fact)).collect();
        };
        let is_lured = |&guard: &SensorId| match &device.effect {
            Effect::Lure { scripts, noise, .. } => {
                let sensor = world.sensor(guard);
                let hears = |(source, noise): &(Vec2, Noise)| {
                    sensor.traits.hears
                        && world.terrain().is_in_earshot(
                            sensor.patrol_bounds.nearest(*source),
                            *source,
                            noise.earshot,
                        )
                };
                scripts.iter().any(|it| it.0 == guard) || noise.as_ref().is_some_and(hears)
            }
            _ => false,
        };
        let lured = world.sensors().ids().filter(is_lured).map(Fact::Lured);
        [task].into_iter().chain(device.grants.iter().copied()).chain(lured).collect()
    }
}

/// Whether `task` takes guards off their routines, which may not last.
pub fn is_a_lure(world: &World, task: Fact) -> bool {
    task.lured().is_some() || world.device_of(task).is_some_and(|it| matches!(it.effect, Effect::Lure { .. }))
}

/// Places all round `at` that are worth a throw of up to `range`.
pub fn throws_from(world: &World, at: Vec2, range: f64) -> impl Iterator<Item = Vec2> {
    let range = range.min(world.bounds().size().length());
    let throws = (0..if range > 0.0 { 8 } else { 0 }).flat_map(move |eighth| {
        let full = Segment::new(at, at + direction(f64::from(eighth) * FRAC_PI_4) * range);
        let flight = unblocked(
            world,
            world.occluders().walls_only.near(full.extent()),
            world.bounds().clip(full).map_or(full, |inside| full.part(inside)),
            &mut 0,
        );
        [0.95, 0.5].map(|share| flight.at(share))
    });
    throws.chain([at])
}
