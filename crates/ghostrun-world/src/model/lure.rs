//! What takes guards off their routines: a distraction, a trigger or one of the level's own noises.
//!
//! The check, the solver and the running guards all ask here, so a guard reacts in a game as he does in a plan.

use serde::{Deserialize, Serialize};

use super::{Effect, Sensor, World};
use crate::format::{Noise, PatrolStep};
use crate::geometry::{Span, Vec2};
use crate::ids::{DeviceId, NoisemakerId, SensorId};
use crate::work::WorkLimitExceeded;

/// Something that guards react to at one time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lure {
    /// A guard's new routine keeps what he does from this time on.
    pub made_at: f64,
    /// When the guards react.
    pub time: f64,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The scripts of this device.
    #[serde(rename = "device")]
    Scripts(DeviceId),
    /// The noise of this device. A guard who has a script in it ignores the noise.
    Noise(DeviceId),
    /// This kind of noisemaker, which lies at this place.
    Thrown(NoisemakerId, Vec2),
}

impl Cause {
    /// Its device, if it has one.
    pub fn device(self) -> Option<DeviceId> {
        match self {
            Self::Scripts(device) | Self::Noise(device) => Some(device),
            Self::Thrown(..) => None,
        }
    }

    /// Whether the level has the device or the noisemaker that it names.
    pub fn is_in(self, world: &World) -> bool {
        match self {
            Self::Scripts(device) | Self::Noise(device) => world.devices().get(device).is_some(),
            Self::Thrown(noisemaker, _) => world.player().noisemakers.get(noisemaker).is_some(),
        }
    }
}

impl Lure {
    /// Those that come of setting off this device at `time`, in order.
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

    /// The one that comes of throwing this noisemaker `to` a place at `time`.
    pub fn of_throw(world: &World, noisemaker: NoisemakerId, to: Vec2, time: f64) -> Self {
        let delay = world.player().noisemakers[noisemaker].noise.delay;
        Self { made_at: time, time: time + delay, cause: Cause::Thrown(noisemaker, to) }
    }

    /// Where it sounds and how, if it is a noise.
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

    /// The same, if `guard` would heed it from within earshot.
    pub fn noise_for(self, world: &World, guard: SensorId) -> Option<(Vec2, &Noise)> {
        self.noise(world).filter(|_| world.sensor(guard).traits.hears && self.script(world, guard).is_none())
    }

    /// The steps that its device gives `guard`, and whether they are his patrol from then on.
    fn script(self, world: &World, guard: SensorId) -> Option<(&[PatrolStep], bool)> {
        let Effect::Lure { scripts, for_good, .. } = &world.device(self.cause.device()?).effect else {
            return None;
        };
        scripts.iter().find(|it| it.0 == guard).map(|it| (&it.1[..], *for_good))
    }

    /// `guard`, whose routine so far is that of `sensor`, with his reaction worked in. `None` if he has none.
    pub fn applied_to(
        self,
        world: &World,
        guard: SensorId,
        sensor: &Sensor,
    ) -> Result<Option<Sensor>, WorkLimitExceeded> {
        let notice = Span::new(self.made_at, self.time);
        match (self.cause, self.script(world, guard), self.noise_for(world, guard)) {
            (Cause::Scripts(_), Some((steps, for_good)), _) => {
                sensor.scripted(world.terrain(), notice, steps, for_good)
            }
            (.., Some((source, noise))) => sensor.drawn_to(world.terrain(), notice, source, noise),
            _ => Ok(None),
        }
    }
}
