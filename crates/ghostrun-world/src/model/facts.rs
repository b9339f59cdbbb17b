//! Facts: the yes-or-no part of the world state, which keys, doors, switches and objectives all reduce to.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::World;
use crate::ids::{DeviceId, Id, IdSet, IdVec, SensorId};

/// Something that a plan can make true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    /// The guard or laser senses nothing: it has been taken down, switched off or drawn into a fight.
    Down(SensorId),
    /// The device has been used. A door is then open, and an item has been picked up.
    Used(DeviceId),
    /// The guard has left his routine, or will leave it when a delayed noise sounds.
    Lured(SensorId),
}

impl Fact {
    /// The sensor that this fact says is down, if that is what it says.
    #[inline]
    pub fn down(self) -> Option<SensorId> {
        if let Self::Down(sensor) = self { Some(sensor) } else { None }
    }

    /// The device that this fact says has been used, if that is what it says.
    #[inline]
    pub fn used(self) -> Option<DeviceId> {
        if let Self::Used(device) = self { Some(device) } else { None }
    }

    /// The guard that this fact says has been lured, if that is what it says.
    #[inline]
    pub fn lured(self) -> Option<SensorId> {
        if let Self::Lured(guard) = self { Some(guard) } else { None }
    }
}

/// A key such as `down:2`, by which the viewer matches a fact with the thing that it changes.
impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Down(sensor) => write!(out, "down:{}", sensor.index()),
            Self::Used(device) => write!(out, "used:{}", device.index()),
            Self::Lured(guard) => write!(out, "lured:{}", guard.index()),
        }
    }
}

/// A set of facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    down: IdSet<SensorId>,
    used: IdSet<DeviceId>,
    lured: IdSet<SensorId>,
}

impl Facts {
    /// Makes `fact` true.
    pub fn insert(&mut self, fact: Fact) {
        match fact {
            Fact::Down(sensor) => self.down.insert(sensor),
            Fact::Used(device) => self.used.insert(device),
            Fact::Lured(guard) => self.lured.insert(guard),
        }
    }

    /// Whether `fact` is true.
    #[inline]
    pub fn contains(&self, fact: Fact) -> bool {
        match fact {
            Fact::Down(sensor) => self.down.contains(sensor),
            Fact::Used(device) => self.used.contains(device),
            Fact::Lured(guard) => self.lured.contains(guard),
        }
    }

    /// The sensors that are down.
    #[inline]
    pub fn down(&self) -> &IdSet<SensorId> {
        &self.down
    }

    /// The devices that have been used.
    #[inline]
    pub fn used(&self) -> &IdSet<DeviceId> {
        &self.used
    }

    /// The number of facts that are true.
    pub fn count(&self) -> usize {
        self.down.count() + self.used.count() + self.lured.count()
    }

    /// The facts that are true, in order.
    pub fn iter(&self) -> impl Iterator<Item = Fact> {
        let (down, used) = (self.down.iter().map(Fact::Down), self.used.iter().map(Fact::Used));
        down.chain(used).chain(self.lured.iter().map(Fact::Lured))
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        let mut set = Self::default();
        facts.into_iter().for_each(|fact| set.insert(fact));
        set
    }
}

/// One value for each fact that a level can have.
pub struct FactMap<T> {
    down: IdVec<SensorId, T>,
    used: IdVec<DeviceId, T>,
    lured: IdVec<SensorId, T>,
}

impl<T: Clone> FactMap<T> {
    /// A map in which every fact of `world` has `value`.
    pub fn new(world: &World, value: T) -> Self {
        let per_sensor = || vec![value.clone(); world.sensors().len()].into();
        Self {
            down: per_sensor(),
            used: vec![value.clone(); world.devices().len()].into(),
            lured: per_sensor(),
        }
    }
}

impl<T> Index<Fact> for FactMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, fact: Fact) -> &T {
        match fact {
            Fact::Down(sensor) => &self.down[sensor],
            Fact::Used(device) => &self.used[device],
            Fact::Lured(guard) => &self.lured[guard],
        }
    }
}

impl<T> IndexMut<Fact> for FactMap<T> {
    #[inline]
    fn index_mut(&mut self, fact: Fact) -> &mut T {
        match fact {
            Fact::Down(sensor) => &mut self.down[sensor],
            Fact::Used(device) => &mut self.used[device],
            Fact::Lured(guard) => &mut self.lured[guard],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_of_different_kinds_with_one_index_are_distinct() {
        let (sensor, device) = (SensorId::from_index(1), DeviceId::from_index(1));
        let facts = Facts::from_iter([Fact::Lured(sensor), Fact::Used(device)]);
        assert!(!facts.contains(Fact::Down(sensor)));
        assert_eq!(Vec::from_iter(facts.iter().map(|fact| fact.to_string())), ["used:1", "lured:1"]);
    }
}
