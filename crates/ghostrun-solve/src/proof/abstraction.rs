//! What one attempt at a proof pays attention to.
//!
//! Whatever an abstraction leaves out is settled in the player's favour, so every abstraction is sound. A small one
//! is quick to try, and if it succeeds it names the few things that make the level impossible.

use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, Facts, Site, World};

/// The guards and the facts that an attempt takes into account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Abstraction {
    /// The guards whose senses count, at least where they never look away.
    pub watchers: IdSet<SensorId>,
    /// The watchers whose timing counts too.
    pub followed: IdSet<SensorId>,
    /// The facts whose time and place count. Any other fact holds from the start if it can be brought about at all.
    pub tracked: Facts,
    /// Whether time runs straight on from the start. Otherwise it wraps round with the followed guards' laps.
    pub is_straight: bool,
}

impl Abstraction {
    /// This abstraction, which also follows `guards`.
    pub fn following(&self, guards: impl IntoIterator<Item = SensorId>) -> Self {
        let mut wider = self.clone();
        for guard in guards {
            wider.watchers.insert(guard);
            wider.followed.insert(guard);
        }
        wider
    }

    /// This abstraction, which also tracks `facts`.
    pub fn tracking(&self, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { tracked: self.tracked.iter().chain(facts).collect(), ..self.clone() }
    }

    /// Whether this abstraction pays attention to all that `other` does, by the same kind of clock.
    pub fn includes(&self, other: &Self) -> bool {
        self.is_straight == other.is_straight
            && other.followed.iter().all(|guard| self.followed.contains(guard))
            && other.tracked.iter().all(|fact| self.tracked.contains(fact))
    }

    /// The guards of whom it matters whether they are up: the watchers, and those who must go down or carry an item.
    pub fn guards(&self, world: &World) -> IdSet<SensorId> {
        let carriers = world.devices().iter().filter_map(|device| match device.site {
            Site::Guard(guard) => Some(guard),
            _ => None,
        });
        self.watchers.iter().chain(world.sensors().required_down()).chain(carriers).collect()
    }
}
