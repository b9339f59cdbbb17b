//! The compiled level: the form in which every search, proof and simulation reads a level.
//!
//! A level file names things by strings, and leaves values to defaults. Compiling it resolves all of those once. The
//! result, [`World`], never changes: what a plan changes is in [`crate::state::WorldState`].

mod compile_sensors;
mod devices;
mod facts;
mod features;
mod lure;
mod player;
mod rules;
mod sensor;
mod sensors;
mod sight_state;
mod traits;

pub use devices::{Device, Devices, Effect, Site};
pub use facts::{Fact, FactMap, Facts};
pub use features::Feature;
pub use lure::{Cause, Lure};
pub use player::PlayerTraits;
pub use rules::{Assumptions, BackArc, Detection, RuleSet};
pub use sensor::{Sensor, SensorKind};
pub use sensors::Sensors;
pub use sight_state::{SensorRef, SightState};
pub(crate) use traits::HEALTH_ROUNDING;
pub use traits::{CombatStats, MeterRates, SensorTraits};

use crate::format::{Bodies, LevelDef};
use crate::frame::Frame;
use crate::geometry::{Polygon, Rect, Segment, Vec2};
use crate::ids::{DeviceId, SensorId};
use crate::input::InputError;
use crate::terrain::{Occluders, ShapeCompiler, Target, Terrain};

/// A compiled level. Its parts answer questions about themselves, and the methods here need several parts.
#[derive(Debug)]
pub struct World {
    terrain: Terrain,
    player: PlayerTraits,
    rules: RuleSet,
    sensors: Sensors,
    devices: Devices,
    /// The goal, followed by the other exits.
    exits: Vec<Target>,
    assumptions: Assumptions,
    features: Vec<Feature>,
    frame: Frame,
}

impl World {
    /// Compiles a level whose values have been validated.
    pub(crate) fn compile(def: &LevelDef, assumptions: Assumptions) -> Result<Self, InputError> {
        let shapes = &mut ShapeCompiler::new(Rect::from_corners(def.bounds));
        let terrain = Terrain::new(def, shapes)?;
        let player = PlayerTraits::new(&def.player);
        let mut sensors = compile_sensors::compile(def, &terrain, &player, assumptions, shapes)?;
        let features = Feature::all_in(def);
        let devices = if features.is_empty() { Devices::default() } else { Devices::compile(def, &sensors) };
        let rules = RuleSet::new(&def.rules, sensors.max_detection(assumptions), terrain.epsilon());
        let exits = std::iter::once(&def.goal).chain(&def.exits).map(Target::exit).collect();
        if compile_sensors::has_lures(def) {
            sensors.index_by(|id, sensor| [lured_bounds(&terrain, &player, &devices, id, sensor); 2]);
        } else {
            sensors.index_by(|_, sensor| [sensor.sense_bounds, sensor.patrol_bounds]);
        }
        let frame = Frame::for_messages(def);
        Ok(Self { terrain, player, rules, sensors, devices, exits, assumptions, features, frame })
    }

    /// The frame in which messages give positions. Write each with [`Frame::describe`].
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The level's static geometry.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// See [`Terrain::occluders`].
    #[inline]
    pub fn occluders(&self) -> &Occluders {
        self.terrain.occluders()
    }

    /// See [`Terrain::bounds`].
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.terrain.bounds()
    }

    /// See [`Terrain::epsilon`].
    #[inline]
    pub fn epsilon(&self) -> f64 {
        self.terrain.epsilon()
    }

    /// See [`Terrain::touch`].
    #[inline]
    pub fn touch(&self) -> f64 {
        self.terrain.touch()
    }

    /// The player's size, speeds and equipment.
    #[inline]
    pub fn player(&self) -> &PlayerTraits {
        &self.player
    }

    /// The rules that hold for the whole level.
    #[inline]
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// The guards and the lasers, with the routines that they have while nothing lures them.
    #[inline]
    pub fn sensors(&self) -> &Sensors {
        &self.sensors
    }

    /// One of the [`World::sensors`].
    #[inline]
    pub fn sensor(&self, id: SensorId) -> &Sensor {
        &self.sensors[id]
    }

    /// The doors, items, switches and all else that the player can use.
    #[inline]
    pub fn devices(&self) -> &Devices {
        &self.devices
    }

    /// One of the [`World::devices`].
    #[inline]
    pub fn device(&self, id: DeviceId) -> &Device {
        &self.devices[id]
    }

    /// What the level was compiled to assume, beyond what its file says.
    #[inline]
    pub fn assumptions(&self) -> Assumptions {
        self.assumptions
    }

    /// The optional rules in use that change what the player can do.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Whether the level has no [`World::features`], which allows several fast paths.
    #[inline]
    pub fn is_basic(&self) -> bool {
        self.features.is_empty()
    }

    /// Where the player starts.
    #[inline]
    pub fn start(&self) -> Vec2 {
        self.player.start
    }

    /// The level's main exit.
    #[inline]
    pub fn goal(&self) -> Target {
        self.exits[0]
    }

    /// The goal, followed by the other exits. A plan may end at any of them.
    #[inline]
    pub fn exits(&self) -> &[Target] {
        &self.exits
    }

    /// Whether the player reaches an exit from `point`, once every door is open.
    #[inline]
    pub fn is_at_goal(&self, point: Vec2) -> bool {
        self.exits.iter().any(|&exit| self.terrain.can_reach(point, exit))
    }

    /// The centre and radius of each exit and of each entrance to a passage. Every plan walks to one of them.
    pub fn exits_and_entrances(&self) -> impl Iterator<Item = (Vec2, f64)> {
        let entrances = self.devices.passages().map(|(device, [from, _], _)| (from, device.radius));
        self.exits.iter().map(|exit| (exit.at, exit.radius)).chain(entrances)
    }

    /// A lower bound on how far the player must still walk from `point`. It ignores walls.
    #[inline]
    pub fn min_distance_to_exit(&self, point: Vec2) -> f64 {
        let distance = if self.is_basic() {
            point.distance(self.goal().at) - self.goal().radius
        } else {
            self.distance_to_exit_or_entrance(point)
        };
        (distance - self.epsilon()).max(0.0)
    }

    #[inline(never)]
    fn distance_to_exit_or_entrance(&self, point: Vec2) -> f64 {
        self.exits_and_entrances()
            .map(|(at, radius)| point.distance(at) - radius)
            .fold(f64::INFINITY, f64::min)
    }

    /// The greatest speed that the player can have, counting his carrying speed if he can ever carry a body.
    pub fn fastest_speed(&self) -> f64 {
        self.player.top_speed(false).max(self.player.top_speed(self.sensors.longest_reach() > 0.0))
    }

    /// The slack, in seconds, in the time limit and in the end of any action that takes time.
    pub fn time_slack(&self) -> f64 {
        (self.epsilon() / self.player.speed).min(1e-6)
    }

    /// The latest time at which a plan may end, slack included.
    pub fn latest_finish(&self) -> f64 {
        self.rules.time_limit.map_or(f64::INFINITY, |limit| limit + self.time_slack())
    }

    /// What every plan must bring about: first the guards who must be down, then the items that must be picked up.
    pub fn required_facts(&self) -> impl Iterator<Item = Fact> {
        let items = self.devices.iter().filter(|device| device.is_required);
        self.sensors.required_down().map(Fact::Down).chain(items.map(Device::fact))
    }

    /// Whether the player is placed to take `guard` down by hand, once every door is open. The guard's pose is a
    /// position and a heading in radians.
    #[inline]
    pub fn can_strike(&self, player: Vec2, guard: SensorId, (at, heading): (Vec2, f64)) -> bool {
        let reach = self.sensors[guard].traits.reach;
        reach > 0.0
            && self.rules.is_behind(player - at, heading)
            && self.terrain.can_reach(player, Target::guard(at, reach))
    }

    /// The area of a device that is a trigger.
    pub fn trigger_area(&self, trigger: DeviceId) -> &Polygon {
        &self.terrain.triggers().polygons()[self.devices.triggers().partition_point(|&other| other < trigger)]
    }

    /// The device that `fact` says has been used, if that is what it says.
    #[inline]
    pub fn device_of(&self, fact: Fact) -> Option<&Device> {
        fact.used().map(|device| &self.devices[device])
    }

    /// The triggers that `path` enters, each with the fraction of `path` at which it first does.
    #[inline]
    pub fn triggers_on(&self, path: Segment) -> impl Iterator<Item = (DeviceId, f64)> {
        let (path, slack) = (self.terrain.clamped_to_bounds(path), self.epsilon() / 2.0);
        self.terrain.triggers().indexed_near(path.extent().grown(slack)).filter_map(move |(index, area)| {
            Some((self.devices.triggers()[index], area.clip(path, slack).first()?.from))
        })
    }

    /// Whether the player has anything to throw that `guard` could hear.
    pub fn may_lure_by_a_throw(&self, guard: SensorId) -> bool {
        may_lure_by_a_throw(&self.player, &self.sensors[guard])
    }

    /// Whether anything could take `guard` off his routine.
    pub fn may_be_lured(&self, guard: SensorId) -> bool {
        may_be_lured(&self.player, &self.devices, guard, &self.sensors[guard])
    }

    /// Whether bodies must be hidden, but there is nowhere to hide one.
    pub fn lacks_hiding_spots(&self) -> bool {
        self.rules().bodies == Bodies::HidingSpots && self.terrain().hiding_spots().is_empty()
    }
}

// These two take the parts of a `World`, because compiling needs them before the `World` exists.
fn may_lure_by_a_throw(player: &PlayerTraits, sensor: &Sensor) -> bool {
    sensor.traits.hears && player.can_throw()
}

fn may_be_lured(player: &PlayerTraits, devices: &Devices, id: SensorId, sensor: &Sensor) -> bool {
    may_lure_by_a_throw(player, sensor)
        || devices.iter().any(|device| device.may_lure(id, sensor.traits.hears))
}

/// A box around all that `sensor` can sense, however it is lured.
fn lured_bounds(
    terrain: &Terrain,
    player: &PlayerTraits,
    devices: &Devices,
    id: SensorId,
    sensor: &Sensor,
) -> Rect {
    if !may_be_lured(player, devices, id, sensor) {
        return sensor.sense_bounds;
    }
    // A guard who finds his own path may go anywhere in the level.
    let mut walked = sensor.patrol_bounds.union(if terrain.corner_graph().is_some() {
        terrain.bounds()
    } else {
        Rect::EMPTY
    });
    for device in devices.iter() {
        let Effect::Lure { scripts, noise, .. } = &device.effect else { continue };
        let steps = scripts.iter().filter(|(guard, _)| *guard == id).flat_map(|(_, steps)| steps);
        let stops = steps.filter_map(|step| step.move_to.map(Vec2::from));
        walked = walked.union(Rect::enclosing(stops.chain(noise.as_ref().map(|&(source, _)| source))));
    }
    walked.grown(sensor.range + 2.0 * terrain.epsilon())
}
