//! Where each task can be done, and what it brings about, with no regard to time.

use std::f64::consts::FRAC_PI_4;

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::level::{Device, Effect, Site, Target, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::sight::unblocked;
use ghostrun_world::situation::Fact;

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
            && self.world.guards.get(barrier).is_some_and(|it| it.role.can_be_dared(self.allowed))
    }

    /// How far from `guard` the player can bring him down.
    pub fn reach(self, guard: usize) -> f64 {
        self.world.guards[guard].role.longest_reach().max(self.taunting_distance(guard))
    }

    fn taunting_distance(self, guard: usize) -> f64 {
        if self.world.guards[guard].role.can_be_beaten(self.allowed) {
            TAUNTING_DISTANCE * self.spacing
        } else {
            0.0
        }
    }

    /// Whether a player at `at` can bring `guard` down at some point of `leg`.
    #[inline]
    pub fn can_fell(self, guard: usize, leg: &Leg, at: Vec2) -> bool {
        let (world, eye) = (self.world, at + leg.path.gap_from(at));
        let taunt = self.taunting_distance(guard);
        let mut headings =
            [0.0, 0.5, 1.0].into_iter().take(if world.def.rules.takedown_arc.is_some() { 3 } else { 1 });
        headings.any(|part| world.can_strike(at, guard, (eye, leg.heading + part * leg.turn)))
            || taunt > 0.0 && world.can_reach(at, Target::guard(eye, taunt))
            || at.distance(eye) < world.guards[guard].role.shot_range
                && !world.is_parted(at, eye, |line| world.opaque.is_met_by(line, world.touch))
    }

    pub fn can_use(self, device: &Device, at: Vec2) -> bool {
        let world = self.world;
        let place = match device.site {
            Site::Spot(spot) => spot,
            Site::Door(door) => world.doors.region.polygons()[door].nearest_on_outline(at),
            Site::Area(area) => return world.triggers.polygons()[area].contains(at, 0.0),
            Site::Guard(_) | Site::Nowhere => return false,
        };
        world.can_reach(at, Target::device(device, place))
    }

    /// How far from `guard` the player can be, and still make a noise that he hears.
    pub fn luring_distance(self) -> f64 {
        self.world.def.player.noisemakers.iter().map(|it| it.range + it.noise.earshot).fold(0.0, f64::max)
    }

    pub fn can_lure(self, guard: usize, at: Vec2) -> bool {
        let (world, post) = (self.world, self.world.guards[guard].beat.centre());
        let mut noisemakers = world.def.player.noisemakers.iter().filter(|it| it.count > 0);
        world.guards[guard].role.hears
            && noisemakers.any(|it| {
                at.distance(post) <= it.range + it.noise.earshot
                    && throws_from(world, at, it.range).any(|to| world.is_in_earshot(post, to, &it.noise))
            })
    }

    /// The facts that come of `task`, itself first.
    pub fn outcomes(self, task: Fact) -> Vec<Fact> {
        let world = self.world;
        let Some(device) = world.device_of(task) else {
            return [task].into_iter().chain(world.loot_of(task).map(|item| item.fact)).collect();
        };
        let is_lured = |&guard: &usize| match &device.effect {
            Effect::Lure { scripts, noise, .. } => {
                let watcher = &world.guards[guard];
                let hears = |(source, noise): &_| {
                    watcher.role.hears && world.is_in_earshot(watcher.beat.nearest(*source), *source, noise)
                };
                scripts.iter().any(|it| it.0 == guard) || noise.as_ref().is_some_and(hears)
            }
            _ => false,
        };
        let lured = (0..world.guards.len()).filter(is_lured).map(|guard| world.disturbed(guard));
        [task].into_iter().chain(device.grants.iter().copied()).chain(lured).collect()
    }
}

/// Whether `task` takes guards off their routines, which may not last.
pub fn is_a_lure(world: &World, task: Fact) -> bool {
    world.disturbed_by(task).is_some()
        || world.device_of(task).is_some_and(|it| matches!(it.effect, Effect::Lure { .. }))
}

/// Places all round `at` that are worth a throw of up to `range`.
pub fn throws_from(world: &World, at: Vec2, range: f64) -> impl Iterator<Item = Vec2> {
    let range = range.min(world.bounds.size().length());
    let throws = (0..if range > 0.0 { 8 } else { 0 }).flat_map(move |eighth| {
        let full = Segment::new(at, at + direction(f64::from(eighth) * FRAC_PI_4) * range);
        let flight = unblocked(
            world,
            world.veils.sealed.near(full.extent()),
            world.bounds.clip(full).map_or(full, |inside| full.part(inside)),
            &mut 0,
        );
        [0.95, 0.5].map(|share| flight.at(share))
    });
    throws.chain([at])
}
