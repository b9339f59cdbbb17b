//! What takes guards off their routines: a distraction, a trigger or one of the level's own noises.
//!
//! The check, the solver and the running guards all ask here, so a guard reacts in a game as he does in a plan.

use serde::{Deserialize, Serialize};

use crate::format::{Noise, PatrolStep};
use crate::geometry::{Span, Vec2};
use crate::level::{Effect, Watcher, World};
use crate::sight::Overload;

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
    /// The scripts of the device with this index.
    #[serde(rename = "device")]
    Scripts(usize),
    /// The noise of the device with this index. A guard who has a script in it ignores the noise.
    Noise(usize),
    /// The noisemaker with this index, which lies at this place.
    Thrown(usize, Vec2),
}

impl Cause {
    /// The index of its device, if it has one.
    pub fn device(self) -> Option<usize> {
        match self {
            Self::Scripts(device) | Self::Noise(device) => Some(device),
            Self::Thrown(..) => None,
        }
    }

    /// Whether the level has the device or the noisemaker that it names.
    pub fn is_in(self, world: &World) -> bool {
        match self {
            Self::Scripts(device) | Self::Noise(device) => device < world.devices.len(),
            Self::Thrown(noisemaker, _) => noisemaker < world.def.player.noisemakers.len(),
        }
    }
}

impl Lure {
    /// Those that come of setting off the device with this index at `time`, in order.
    pub fn of_device(world: &World, device: usize, time: f64) -> impl Iterator<Item = Self> + use<> {
        let lure = |delay: f64, cause| Self { made_at: time, time: time + delay, cause };
        let lures = match &world.devices[device].effect {
            Effect::Lure { scripts, noise, .. } => [
                (!scripts.is_empty()).then(|| lure(0.0, Cause::Scripts(device))),
                noise.as_ref().map(|(_, noise)| lure(noise.delay, Cause::Noise(device))),
            ],
            _ => [None; 2],
        };
        lures.into_iter().flatten()
    }

    /// The one that comes of throwing the noisemaker with this index `to` a place at `time`.
    pub fn of_throw(world: &World, noisemaker: usize, to: Vec2, time: f64) -> Self {
        let delay = world.def.player.noisemakers[noisemaker].noise.delay;
        Self { made_at: time, time: time + delay, cause: Cause::Thrown(noisemaker, to) }
    }

    /// Where it sounds and how, if it is a noise.
    pub fn noise(self, world: &World) -> Option<(Vec2, &Noise)> {
        match self.cause {
            Cause::Scripts(_) => None,
            Cause::Noise(device) => match &world.devices[device].effect {
                Effect::Lure { noise: Some((at, noise)), .. } => Some((*at, noise)),
                _ => None,
            },
            Cause::Thrown(noisemaker, at) => Some((at, &world.def.player.noisemakers[noisemaker].noise)),
        }
    }

    /// The same, if `guard` would heed it from within earshot.
    pub fn noise_for(self, world: &World, guard: usize) -> Option<(Vec2, &Noise)> {
        self.noise(world).filter(|_| world.guards[guard].role.hears && self.script(world, guard).is_none())
    }

    /// The steps that its device gives `guard`, and whether they are his patrol from then on.
    fn script(self, world: &World, guard: usize) -> Option<(&[PatrolStep], bool)> {
        let Effect::Lure { scripts, for_good, .. } = &world.devices[self.cause.device()?].effect else {
            return None;
        };
        scripts.iter().find(|it| it.0 == guard).map(|it| (&it.1[..], *for_good))
    }

    /// `guard`, whose routine so far is that of `watcher`, with his reaction worked in. `None` if he has none.
    pub fn applied_to(
        self,
        world: &World,
        guard: usize,
        watcher: &Watcher,
    ) -> Result<Option<Watcher>, Overload> {
        let notice = Span::new(self.made_at, self.time);
        match (self.cause, self.script(world, guard), self.noise_for(world, guard)) {
            (Cause::Scripts(_), Some((steps, for_good)), _) => {
                watcher.scripted(world, notice, steps, for_good)
            }
            (.., Some((source, noise))) => watcher.drawn_to(world, notice, source, noise),
            _ => Ok(None),
        }
    }
}
