//! What sight depends on and a plan can change: the doors that are open, and the guards' routines.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::{Lure, Sensor, World};
use crate::ids::{DeviceId, IdSet, IdVec, SensorId};
use crate::work::WorkLimitExceeded;

#[derive(Clone, Debug, Default)]
pub struct SightState {
    open_doors: IdSet<DeviceId>,
    /// In the order in which they take effect. Some may be yet to, since a noise can be delayed.
    lures: Vec<Lure>,
    /// For each guard whom those move, his routine with all of them in it, and a hash of those that moved him.
    routines: BTreeMap<SensorId, (Arc<Sensor>, u64)>,
    /// For each guard, a hash of all in this that bears on what he senses. It is 0 if nothing does.
    versions: IdVec<SensorId, u64>,
}

/// A guard with the routine that he has in some scenery.
pub enum SensorRef<'w> {
    Undisturbed(&'w Sensor),
    Lured(Arc<Sensor>),
}

impl<'w> SensorRef<'w> {
    #[inline]
    pub fn of(world: &'w World, sight: Option<&SightState>, guard: SensorId) -> Self {
        sight
            .and_then(|it| it.lured(guard))
            .map_or_else(|| Self::Undisturbed(world.sensor(guard)), Self::Lured)
    }
}

impl Deref for SensorRef<'_> {
    type Target = Sensor;

    #[inline]
    fn deref(&self) -> &Sensor {
        match self {
            Self::Undisturbed(sensor) => sensor,
            Self::Lured(sensor) => sensor,
        }
    }
}

impl SightState {
    #[inline]
    pub fn is_open(&self, door: DeviceId) -> bool {
        self.open_doors.contains(door)
    }

    /// Two sceneries in which `guard` has the same version are the same to him.
    #[inline]
    pub fn version(&self, guard: SensorId) -> u64 {
        self.versions[guard]
    }

    /// Two sceneries with the same version have the same routines.
    pub fn routines_version(&self) -> u64 {
        self.routines.iter().map(|(guard, (_, version))| hashed((guard, version))).fold(0, u64::wrapping_add)
    }

    /// The guards who are off their routines, or will be.
    pub fn lured_guards(&self) -> impl Iterator<Item = SensorId> {
        self.routines.keys().copied()
    }

    /// About its memory, in legs, and the work that it took.
    pub fn size(&self) -> usize {
        self.versions.len() / 4
            + self.routines.values().map(|(it, _)| it.timeline.prefix().len()).sum::<usize>()
    }

    #[inline(never)]
    fn lured(&self, guard: SensorId) -> Option<Arc<Sensor>> {
        self.routines.get(&guard).map(|(sensor, _)| sensor.clone())
    }

    pub(crate) fn opened(mut self, world: &World, doors: impl Iterator<Item = DeviceId>) -> Self {
        doors.for_each(|door| self.open_doors.insert(door));
        self.versioned(world)
    }

    /// A lure's effect on a guard depends only on his own routine, so one that is delayed is worked in at once, and
    /// again if another comes before it.
    pub(crate) fn with(
        mut self,
        world: &World,
        lure: Lure,
        down: &IdSet<SensorId>,
    ) -> Result<Self, WorkLimitExceeded> {
        let mut first = self.lures.partition_point(|other| other.time <= lure.time);
        self.lures.insert(first, lure);
        if first + 1 < self.lures.len() {
            (first, self.routines) = (0, BTreeMap::new());
        }
        for lure in &self.lures[first..] {
            for guard in world.sensors().guard_ids().filter(|&guard| !down.contains(guard)) {
                let (before, version) = self
                    .routines
                    .get(&guard)
                    .map_or((world.sensor(guard), 0), |(it, version)| (it, *version));
                if let Some(after) = lure.applied_to(world, guard, before)? {
                    let place =
                        lure.noise(world).map(|(at, noise)| [at.x, at.y, noise.look_time].map(f64::to_bits));
                    self.routines.insert(
                        guard,
                        (Arc::new(after), hashed((version, lure.time.to_bits(), lure.cause.device(), place))),
                    );
                }
            }
        }
        Ok(self.versioned(world))
    }

    fn versioned(mut self, world: &World) -> Self {
        let version = |guard: SensorId| {
            let (sensor, routine) =
                self.routines.get(&guard).map_or((world.sensor(guard), 0), |(it, version)| (it, *version));
            let doors = world.terrain().doors().areas_near(sensor.sense_bounds).map(|(door, _)| door);
            doors.filter(|&door| self.is_open(door)).map(hashed).fold(routine, u64::wrapping_add)
        };
        self.versions = world.sensors().ids().map(version).collect();
        self
    }
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
