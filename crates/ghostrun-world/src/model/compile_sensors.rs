//! Compiles the guards and lasers of a level file into sensors.

use std::sync::Arc;

use super::sensor::bounds_of;
use super::{Assumptions, PlayerTraits, Sensor, SensorKind, SensorTraits, Sensors};
use crate::format::{Guard, Laser, LevelDef};
use crate::frame::Frame;
use crate::geometry::{Rect, Segment, Vec2, bearing};
use crate::input::InputError;
use crate::patrol::{Timeline, patrol_of, routed};
use crate::senses::{Cone, Sense, SenseKind};
use crate::terrain::{ShapeCompiler, Terrain};
use crate::work::WorkLimitExceeded;

/// Compiles the guards and then the lasers.
pub(super) fn compile(
    def: &LevelDef,
    terrain: &Terrain,
    player: &PlayerTraits,
    assumptions: Assumptions,
    shapes: &mut ShapeCompiler,
) -> Result<Sensors, InputError> {
    let mut compiler = SensorCompiler { def, terrain, player, assumptions, can_lure: has_lures(def), shapes };
    let mut sensors = Vec::with_capacity(def.guards.len() + def.lasers.len());
    for (index, guard) in def.guards.iter().enumerate() {
        sensors.push(
            compiler.guard(guard).map_err(|error| error.in_item(index).in_key("guards").of(&guard.id))?,
        );
    }
    for (index, laser) in def.lasers.iter().enumerate() {
        sensors.push(compiler.laser(laser).map_err(|error| error.in_item(index).in_key("lasers"))?);
    }
    let names = def.guards.iter().map(|guard| &guard.id).chain(def.lasers.iter().map(|laser| &laser.id));
    Ok(Sensors::new(sensors.into(), names.cloned().collect()))
}

/// Whether the level has anything that could take a guard off his routine.
pub(super) fn has_lures(def: &LevelDef) -> bool {
    !def.player.noisemakers.is_empty() || !def.distractions.is_empty() || !def.triggers.is_empty()
}

/// What compiling one sensor needs to know about the rest of the level.
struct SensorCompiler<'a> {
    def: &'a LevelDef,
    terrain: &'a Terrain,
    player: &'a PlayerTraits,
    assumptions: Assumptions,
    can_lure: bool,
    shapes: &'a mut ShapeCompiler,
}

impl SensorCompiler<'_> {
    /// Compiles one guard.
    fn guard(&mut self, guard: &Guard) -> Result<Sensor, InputError> {
        let (traits, extras) = (SensorTraits::new(self.def, guard), self.extra_senses(guard)?);
        let player_radius = self.def.player.visible_radius;
        let range = extras.iter().map(|sense| sense.cone.reach()).fold(guard.range, f64::max) + player_radius;
        let is_round = !extras.is_empty() || player_radius > 0.0;
        // The legs' `view` boxes come from the guard's one cone, so the timeline is built for a copy of the guard
        // whose cone holds all of his senses.
        let routine = (is_round || self.can_lure || guard.back_and_forth || guard.random_patrol.is_some())
            .then(|| {
                let patrol = patrol_of(guard, self.def.rules.patrol_seed);
                Arc::new(Guard {
                    fov: if is_round { 360.0 } else { guard.fov },
                    range,
                    patrol,
                    ..guard.clone()
                })
            });
        let expanded = routine.as_deref().unwrap_or(guard);
        let timeline = match self
            .terrain
            .corner_graph()
            .filter(|_| guard.around_walls)
            .map(|graph| routed(expanded, graph))
        {
            None => Timeline::new(expanded, self.shapes.epsilon),
            Some((routed, None)) => Timeline::new(&routed, self.shapes.epsilon),
            Some((_, Some([from, to]))) => {
                let [from, to] = [from, to].map(|stop| Frame::for_messages(self.def).describe(stop));
                let problem = format!("no way around the obstacles leads from {from} to {to}");
                let help =
                    "move the stop to open ground, open a way, or lower \"guard_clearance\" in the rules";
                return Err(InputError::new(problem, help).in_key("around_walls"));
            }
        };
        let timeline = self.in_phase(timeline, guard.phase)?;
        let (patrol_bounds, sense_bounds) = bounds_of(&timeline, range);
        let is_plain = self.terrain.occluders().is_plain && extras.is_empty() && traits.meter.is_none();
        Ok(Sensor {
            kind: SensorKind::Guard,
            main: self.player.sense(SenseKind::Sight, Cone::of(guard)),
            extras,
            is_plain,
            range,
            traits,
            timeline,
            patrol_bounds,
            sense_bounds,
            routine,
        })
    }

    /// The senses of `guard` other than his main cone.
    fn extra_senses(&mut self, guard: &Guard) -> Result<Vec<Sense>, InputError> {
        let mut senses = Vec::new();
        for (index, extra) in guard.cones.iter().enumerate() {
            let cone = match &extra.polygon {
                None => Cone::shaped(extra.cone, extra.fov.unwrap_or(0.0), extra.range.unwrap_or(0.0)),
                Some(corners) => {
                    let polygon = self.shapes.polygon(&crate::Shape::polygon(corners.iter().copied()));
                    Cone::polygonal(&polygon.map_err(|error| error.in_item(index).in_key("cones"))?)
                }
            };
            let kind = match (extra.proximity, extra.far) {
                (true, _) => SenseKind::Proximity,
                (false, true) => SenseKind::FarSight,
                (false, false) => SenseKind::Sight,
            };
            let cone = cone.about(extra.pivot.into());
            senses.push(Sense { aim: extra.aim.to_radians(), ..self.player.sense(kind, cone) });
        }
        let earshots = self.def.noisy_floors.iter().filter(|_| guard.can_hear()).map(|floor| floor.earshot);
        for (kind, radius, growth) in [
            (SenseKind::Sight, guard.sense_radius, 0.0),
            (SenseKind::Smell, guard.smell_radius, 0.0),
            (SenseKind::Touch, guard.body_radius, self.body_radius()),
            (SenseKind::Hearing, earshots.fold(0.0, f64::max), 0.0),
        ] {
            if radius > 0.0 {
                senses.push(self.player.sense(kind, Cone::round(radius + growth)));
            }
        }
        Ok(senses)
    }

    /// The radius of the player's own body. His radius in the level includes the clearance, which every sense adds.
    fn body_radius(&self) -> f64 {
        (self.def.player.radius - self.assumptions.clearance).max(0.0)
    }

    /// Compiles a laser as an invulnerable guard who stands at one end of the beam and faces the other.
    fn laser(&self, laser: &Laser) -> Result<Sensor, InputError> {
        let beam = Segment::new(laser.from.into(), laser.to.into());
        let main = self.player.sense(SenseKind::Beam, Cone::shaped(Default::default(), 0.0, beam.length()));
        let main = Sense { player_radius: self.body_radius(), ..main };
        let (player_radius, range) = (main.player_radius, beam.length() + main.player_radius);
        let emitter = Guard {
            facing: bearing(beam.delta()).to_degrees(),
            invulnerable: true,
            ..Guard::new("", laser.from, if player_radius > 0.0 { 360.0 } else { 0.0 }, range)
        };
        let timeline = match laser.on.zip(laser.off) {
            Some((on, off)) => Timeline::blinking(&emitter, on, off),
            None => Timeline::new(&emitter, self.shapes.epsilon),
        };
        let timeline = self.in_phase(timeline, laser.phase)?;
        Ok(Sensor {
            kind: SensorKind::Laser { beam, is_always_on: laser.on.is_none() },
            main,
            extras: Vec::new(),
            is_plain: false,
            range,
            traits: SensorTraits { meter: None, ..SensorTraits::new(self.def, &emitter) },
            timeline,
            patrol_bounds: Rect::around(Vec2::from(laser.from), 0.0),
            sense_bounds: beam.extent().grown(player_radius + self.shapes.epsilon),
            routine: None,
        })
    }

    /// `timeline`, advanced by the sensor's `phase` and by the assumed head start, both in seconds.
    fn in_phase(&self, mut timeline: Timeline, phase: f64) -> Result<Timeline, InputError> {
        let too_far = |WorkLimitExceeded| {
            InputError::new("the phase is too many laps to follow", "use a smaller one").in_key("phase")
        };
        if phase > 0.0 {
            timeline.pose(phase).map_err(too_far)?;
            timeline = timeline.starting_at(phase).map_err(too_far)?;
        }
        if self.assumptions.head_start > 0.0 {
            timeline = timeline.starting_at(self.assumptions.head_start).map_err(too_far)?;
        }
        Ok(timeline)
    }
}
