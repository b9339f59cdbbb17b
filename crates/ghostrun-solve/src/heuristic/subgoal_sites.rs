//! Where each subgoal can be achieved, and what it brings about, with no regard to time.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Segment, Vec2, direction};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Device, Effect, Fact, Site, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::SenseKind;
use ghostrun_world::terrain::Target;
use ghostrun_world::visibility::unblocked;
use ghostrun_world::{Detection, Noise, Noisemaker};

use crate::tuning;

/// The fractions of a leg at which a guard's pose stands for all of it.
const LEG_PARTS: [f64; 3] = [0.0, 0.5, 1.0];

/// Answers where subgoals can be achieved, for one search.
#[derive(Clone, Copy)]
pub struct SubgoalSites<'w> {
    pub world: &'w World,
    /// How much the guards may notice the player, which decides whether he can fight.
    pub allowed: Detection,
    /// The roadmap's spacing.
    pub spacing: f64,
}

impl SubgoalSites<'_> {
    /// Whether `barrier` is a guard whose view the player may cross, because a meter or a fight lets him survive it.
    #[inline]
    pub fn may_risk(self, barrier: Fact) -> bool {
        self.allowed > Detection::Unseen
            && barrier
                .down()
                .is_some_and(|guard| self.world.sensor(guard).traits.may_sense_in_a_valid_plan(self.allowed))
    }

    /// Whether the player has some means to remove `barrier`, wherever he may have to be for that.
    pub fn is_removable(self, barrier: Fact) -> bool {
        let world = self.world;
        barrier.down().is_none_or(|guard| {
            world.sensor(guard).is_vulnerable()
                || world.devices().can_turn_off(guard)
                || world.may_be_lured(guard)
        })
    }

    /// The greatest distance from which the player can bring `guard` down, by any means.
    pub fn reach(self, guard: SensorId) -> f64 {
        self.world.sensor(guard).traits.longest_reach().max(self.fight_distance(guard))
    }

    /// The greatest distance at which `guard` can notice the player and start a fight, or 0 if he would win it.
    fn fight_distance(self, guard: SensorId) -> f64 {
        let sensor = self.world.sensor(guard);
        if sensor.traits.can_be_beaten(self.allowed) { sensor.range } else { 0.0 }
    }

    /// Whether `guard` can notice a player at `at` on `leg`, and then be fought from there.
    fn can_fight(self, guard: SensorId, leg: &Leg, at: Vec2) -> bool {
        let senses_him = |part: f64| {
            let (eye, heading) = (leg.path.at(part), leg.heading + part * leg.turn);
            let mut senses =
                self.world.sensor(guard).senses().filter(|sense| sense.kind != SenseKind::Hearing);
            senses.any(|sense| sense.cone.holds_disc(direction(heading + sense.aim), at - eye, 0.0))
                && self.world.terrain().can_reach(at, Target::guard(eye, self.fight_distance(guard)))
        };
        self.fight_distance(guard) > 0.0 && LEG_PARTS.into_iter().any(senses_him)
    }

    /// Whether a player at `at` can bring `guard` down at some point of `leg`: by hand, in a fight or with a shot.
    #[inline]
    pub fn can_bring_down(self, guard: SensorId, leg: &Leg, at: Vec2) -> bool {
        let world = self.world;
        let eye = at + leg.path.gap_from(at);
        // If the player must be behind the guard, try the start, the middle and the end of the guard's turn.
        let mut headings =
            LEG_PARTS.into_iter().take(if world.rules().takedown_arc.is_some() { 3 } else { 1 });
        headings.any(|part| world.can_strike(at, guard, (eye, leg.heading + part * leg.turn)))
            || self.can_fight(guard, leg, at)
            || at.distance(eye) < world.sensor(guard).traits.shot_range
                && !world
                    .terrain()
                    .is_line_blocked(at, eye, |line| world.occluders().opaque.is_met_by(line, world.touch()))
    }

    /// Whether a player at `at` is placed to use `device`, once every door is open.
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

    /// The greatest distance from a guard at which the player can throw a noise that the guard hears.
    pub fn luring_distance(self) -> f64 {
        self.world
            .player()
            .noisemakers
            .iter()
            .map(|noisemaker| noisemaker.range + noisemaker.noise.earshot)
            .fold(0.0, f64::max)
    }

    /// Whether a player at `at` can throw a noise that `guard` hears at his post.
    pub fn can_lure(self, guard: SensorId, at: Vec2) -> bool {
        let world = self.world;
        let post = self.world.sensor(guard).patrol_bounds.centre();
        let mut noisemakers = world.player().noisemakers.iter().filter(|noisemaker| noisemaker.count > 0);
        world.sensor(guard).traits.hears
            && noisemakers.any(|noisemaker| {
                at.distance(post) <= noisemaker.range + noisemaker.noise.earshot
                    && throw_targets(world, at, noisemaker, [post])
                        .any(|to| world.terrain().is_in_earshot(post, to, noisemaker.noise.earshot))
            })
    }

    /// The facts that achieving `subgoal` brings about, starting with `subgoal` itself.
    pub fn outcomes(self, subgoal: Fact) -> Vec<Fact> {
        let world = self.world;
        let Some(device) = world.device_of(subgoal) else {
            let carried = subgoal.down().into_iter().flat_map(|guard| world.devices().carried_by(guard));
            return [subgoal].into_iter().chain(carried.map(Device::fact)).collect();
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
                scripts.iter().any(|(scripted, _)| *scripted == guard) || noise.as_ref().is_some_and(hears)
            }
            _ => false,
        };
        let lured = world.sensors().ids().filter(is_lured).map(Fact::Lured);
        [subgoal].into_iter().chain(device.grants.iter().copied()).chain(lured).collect()
    }
}

/// Whether `subgoal` takes guards off their routines. Unlike other subgoals, its effect may not last.
pub fn is_lure(world: &World, subgoal: Fact) -> bool {
    subgoal.lured().is_some()
        || world.device_of(subgoal).is_some_and(|device| matches!(device.effect, Effect::Lure { .. }))
}

/// The places that are worth a throw of `noisemaker` from `at`. Some lie all round each of the `listeners`, as far as
/// he hears. Some lie all round the player, and the last is `at` itself.
pub fn throw_targets(
    world: &World,
    at: Vec2,
    noisemaker: &Noisemaker,
    listeners: impl IntoIterator<Item = Vec2>,
) -> impl Iterator<Item = Vec2> {
    let [range, earshot] =
        [noisemaker.range, noisemaker.noise.earshot].map(|it| it.min(world.bounds().size().length()));
    let count = if range > 0.0 { tuning::THROW_DIRECTIONS } else { 0 };
    let directions =
        move || (0..count).map(move |index| direction(f64::from(index) * (TAU / f64::from(count))));
    let walls = &world.occluders().walls_only;
    let round_listeners = listeners
        .into_iter()
        .flat_map(move |ear| directions().map(move |way| ear + way * earshot * tuning::THROW_DISTANCES[0]))
        .map(|to| world.bounds().nearest(to))
        .filter(move |&to| at.distance(to) <= range && !walls.is_met_by(Segment::new(at, to), world.touch()));
    let round_player = directions().flat_map(move |way| {
        let full = Segment::new(at, at + way * range);
        let inside = world.bounds().clip(full).map_or(full, |inside| full.part(inside));
        let flight = unblocked(world, walls.near(full.extent()), inside, &mut 0);
        tuning::THROW_DISTANCES.map(|share| flight.at(share))
    });
    round_listeners.chain(round_player).chain([at])
}
