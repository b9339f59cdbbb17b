//! Lures: the events that take guards off their routines. A distraction, a trigger or a thrown noisemaker causes
//! one.
//!
//! The verifier, the solver and the simulation all use this file, so a guard reacts in a game as he does in a plan.

use serde::{Deserialize, Serialize};

use super::{Effect, Sensor, World};
use crate::format::{Noise, PatrolStep};
use crate::geometry::{Span, Vec2};
use crate::ids::{DeviceId, NoisemakerId, SensorId};
use crate::work::WorkLimitExceeded;

/// An event that guards react to at one time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lure {
    /// The time of the player's action. A lured guard's new timeline is complete from this time on.
    pub made_at: f64,
    /// The time at which the guards react. It is later than `made_at` if a noise has a delay.
    pub time: f64,
    /// What the guards react to.
    pub cause: Cause,
}

/// What causes a lure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The scripted responses of this device.
    #[serde(rename = "device")]
    Scripts(DeviceId),
    /// The noise of this device. A guard who has a scripted response to the device ignores the noise.
    Noise(DeviceId),
    /// A noisemaker of this kind, which has landed at this point.
    Thrown(NoisemakerId, Vec2),
}

impl Cause {
    /// The device that causes the lure, or `None` for a noisemaker.
    pub fn device(self) -> Option<DeviceId> {
        match self {
            Self::Scripts(device) | Self::Noise(device) => Some(device),
            Self::Thrown(..) => None,
        }
    }

    /// Whether `world` has the device or the noisemaker that this names. One from a damaged save may not be there.
    pub fn is_in(self, world: &World) -> bool {
        match self {
            Self::Scripts(device) | Self::Noise(device) => world.devices().get(device).is_some(),
            Self::Thrown(noisemaker, _) => world.player().noisemakers.get(noisemaker).is_some(),
        }
    }
}

impl Lure {
    /// The lures caused by using `device` at `time`: first its scripts, and then its noise.
    pub fn of_device(world: &World, device: DeviceId, time: f64) -> impl Iterator<Item = Self> + use<> {
        let lure = |delay: f64, cause| Self { made_at: time, time: time + delay, cause };
        let lures = match &world.device(device).effect {
            Effect::Lure { scripts, noise, .. } => [
                (!scripts.is_empty()).then(|| lure(0.0, Cause::Scripts(device))),
                noise.as_ref().map(|(_, noise)| lure(noise.delay, Cause::Noise(device))),
            ],
            _ => [None; 2],
        };
        lures.into_iter().flatten()
    }

    /// The lure caused by throwing `noisemaker` to the point `to` at `time`.
    pub fn of_throw(world: &World, noisemaker: NoisemakerId, to: Vec2, time: f64) -> Self {
        let delay = world.player().noisemakers[noisemaker].noise.delay;
        Self { made_at: time, time: time + delay, cause: Cause::Thrown(noisemaker, to) }
    }

    /// The position and the settings of the noise, if this lure is one.
    pub fn noise(self, world: &World) -> Option<(Vec2, &Noise)> {
        match self.cause {
            Cause::Scripts(_) => None,
            Cause::Noise(device) => match &world.device(device).effect {
                Effect::Lure { noise: Some((at, noise)), .. } => Some((*at, noise)),
                _ => None,
            },
            Cause::Thrown(noisemaker, at) => Some((at, &world.player().noisemakers[noisemaker].noise)),
        }
    }

    /// Like [`Lure::noise`], but `None` if `guard` would ignore the noise even within earshot.
    pub fn noise_for(self, world: &World, guard: SensorId) -> Option<(Vec2, &Noise)> {
        self.noise(world).filter(|_| world.sensor(guard).traits.hears && self.script(world, guard).is_none())
    }

    /// The steps that the lure's device scripts for `guard`, and whether they replace his patrol permanently.
    fn script(self, world: &World, guard: SensorId) -> Option<(&[PatrolStep], bool)> {
        let Effect::Lure { scripts, is_permanent, .. } = &world.device(self.cause.device()?).effect else {
            return None;
        };
        scripts.iter().find(|(scripted, _)| *scripted == guard).map(|(_, steps)| (&steps[..], *is_permanent))
    }

    /// A copy of `sensor` whose timeline includes the reaction of `guard` to this lure. `sensor` holds that guard's
    /// routine so far. Returns `None` if the guard does not react.
    pub fn applied_to(
        self,
        world: &World,
        guard: SensorId,
        sensor: &Sensor,
    ) -> Result<Option<Sensor>, WorkLimitExceeded> {
        let delay = Span::new(self.made_at, self.time);
        match (self.cause, self.script(world, guard), self.noise_for(world, guard)) {
            (Cause::Scripts(_), Some((steps, is_permanent)), _) => {
                sensor.scripted(world.terrain(), delay, steps, is_permanent)
            }
            (.., Some((source, noise))) => sensor.lured_to_noise(world.terrain(), delay, source, noise),
            _ => Ok(None),
        }
    }
}
