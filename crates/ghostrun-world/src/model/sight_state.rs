//! The part of the world state that visibility depends on: which doors are open, and the routines of lured guards.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::{Lure, Sensor, World};
use crate::ids::{DeviceId, IdSet, IdVec, SensorId};
use crate::work::WorkLimitExceeded;

/// The open doors and the lured guards' routines. The default value is the state at the start of a level.
#[derive(Clone, Debug, Default)]
pub struct SightState {
    open_doors: IdSet<DeviceId>,
    /// The lures so far, in the order in which they take effect. Some may be in the future, since a noise can have
    /// a delay.
    lures: Vec<Lure>,
    /// For each lured guard, the sensor with all of his reactions in its timeline, and a hash of the lures that he
    /// reacts to.
    routines: BTreeMap<SensorId, (Arc<Sensor>, u64)>,
    /// For each sensor, a hash of everything here that affects what it senses. It is 0 if nothing does.
    versions: IdVec<SensorId, u64>,
}

/// A sensor with the routine that it has in some [`SightState`]. It dereferences to the sensor.
pub enum SensorRef<'w> {
    /// The sensor follows the routine in the level file.
    Undisturbed(&'w Sensor),
    /// A lure has changed the sensor's routine.
    Lured(Arc<Sensor>),
}

impl<'w> SensorRef<'w> {
    /// The sensor `guard` as it is in `sight`. `None` is the state at the start of the level.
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
    /// Whether guards can see through `door`.
    #[inline]
    pub fn is_open(&self, door: DeviceId) -> bool {
        self.open_doors.contains(door)
    }

    /// A cache key. If `guard` has the same version in two sight states, he senses the same in both.
    #[inline]
    pub fn version(&self, guard: SensorId) -> u64 {
        self.versions[guard]
    }

    /// A hash of the lured routines. Two sight states with the same value have the same routines.
    pub(crate) fn routines_version(&self) -> u64 {
        self.routines.iter().map(|(guard, (_, version))| hash_of((guard, version))).fold(0, u64::wrapping_add)
    }

    /// The guards who are off their routines, or will be.
    pub fn lured_guards(&self) -> impl Iterator<Item = SensorId> {
        self.routines.keys().copied()
    }

    /// A rough measure, in legs, of the memory that this state holds and of the work that building it took.
    pub fn size(&self) -> usize {
        self.versions.len() / 4
            + self.routines.values().map(|(sensor, _)| sensor.timeline.prefix().len()).sum::<usize>()
    }

    #[inline(never)]
    fn lured(&self, guard: SensorId) -> Option<Arc<Sensor>> {
        self.routines.get(&guard).map(|(sensor, _)| sensor.clone())
    }

    /// This state with `doors` open too.
    pub(crate) fn opened(mut self, world: &World, doors: impl Iterator<Item = DeviceId>) -> Self {
        doors.for_each(|door| self.open_doors.insert(door));
        self.with_versions(world)
    }

    /// This state with `lure` added. Guards who are `down` do not react.
    ///
    /// A guard's reaction depends only on his own routine, so a delayed lure is applied at once. If a later action
    /// causes a lure that takes effect earlier, all the lures are applied again in order.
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
                    .map_or((world.sensor(guard), 0), |(sensor, version)| (sensor, *version));
                if let Some(after) = lure.applied_to(world, guard, before)? {
                    let place =
                        lure.noise(world).map(|(at, noise)| [at.x, at.y, noise.look_time].map(f64::to_bits));
                    self.routines.insert(
                        guard,
                        (
                            Arc::new(after),
                            hash_of((version, lure.time.to_bits(), lure.cause.device(), place)),
                        ),
                    );
                }
            }
        }
        Ok(self.with_versions(world))
    }

    /// Recomputes `versions`.
    fn with_versions(mut self, world: &World) -> Self {
        let version = |guard: SensorId| {
            let (sensor, routine) = self
                .routines
                .get(&guard)
                .map_or((world.sensor(guard), 0), |(sensor, version)| (sensor, *version));
            let doors = world.terrain().doors().areas_near(sensor.sense_bounds).map(|(door, _)| door);
            doors.filter(|&door| self.is_open(door)).map(hash_of).fold(routine, u64::wrapping_add)
        };
        self.versions = world.sensors().ids().map(version).collect();
        self
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
