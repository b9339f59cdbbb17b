//! What sight depends on and a plan can change: the doors that are open, and the guards' routines.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::{Fact, Facts, Lure};
use crate::level::{Watcher, World};
use crate::sight::Overload;

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    open_doors: Facts,
    /// In the order in which they take effect. Some may be yet to, since a noise can be delayed.
    lures: Vec<Lure>,
    /// For each guard whom those move, his routine with all of them in it, and a hash of those that moved him.
    routines: BTreeMap<usize, (Arc<Watcher>, u64)>,
    /// For each guard, a hash of all in this that bears on what he senses. It is 0 if nothing does.
    versions: Vec<u64>,
}

/// A guard with the routine that he has in some scenery.
pub enum Cast<'w> {
    Undisturbed(&'w Watcher),
    Lured(Arc<Watcher>),
}

impl<'w> Cast<'w> {
    #[inline]
    pub(crate) fn of(world: &'w World, scenery: Option<&Scenery>, guard: usize) -> Self {
        scenery
            .and_then(|it| it.lured(guard))
            .map_or_else(|| Self::Undisturbed(&world.guards[guard]), Self::Lured)
    }
}

impl Deref for Cast<'_> {
    type Target = Watcher;

    #[inline]
    fn deref(&self) -> &Watcher {
        match self {
            Self::Undisturbed(watcher) => watcher,
            Self::Lured(watcher) => watcher,
        }
    }
}

impl Scenery {
    #[inline]
    pub fn is_open(&self, door: Fact) -> bool {
        self.open_doors.contains(door)
    }

    /// Two sceneries in which `guard` has the same version are the same to him.
    #[inline]
    pub fn version(&self, guard: usize) -> u64 {
        self.versions[guard]
    }

    /// Two sceneries with the same version have the same routines.
    pub fn routines_version(&self) -> u64 {
        self.routines.iter().map(|(guard, (_, version))| hashed((guard, version))).fold(0, u64::wrapping_add)
    }

    /// The guards who are off their routines, or will be.
    pub fn disturbed(&self) -> impl Iterator<Item = usize> {
        self.routines.keys().copied()
    }

    /// About its memory, in legs, and the work that it took.
    pub fn size(&self) -> usize {
        self.versions.len() / 4
            + self.routines.values().map(|(it, _)| it.timeline.opening().len()).sum::<usize>()
    }

    #[inline(never)]
    fn lured(&self, guard: usize) -> Option<Arc<Watcher>> {
        self.routines.get(&guard).map(|(watcher, _)| watcher.clone())
    }

    pub(super) fn opened(mut self, world: &World, doors: impl Iterator<Item = Fact>) -> Self {
        doors.for_each(|door| self.open_doors.insert(door));
        self.versioned(world)
    }

    /// A lure's effect on a guard depends only on his own routine, so one that is delayed is worked in at once, and
    /// again if another comes before it.
    pub(super) fn with(mut self, world: &World, lure: Lure, down: &Facts) -> Result<Self, Overload> {
        let mut first = self.lures.partition_point(|other| other.time <= lure.time);
        self.lures.insert(first, lure);
        if first + 1 < self.lures.len() {
            (first, self.routines) = (0, BTreeMap::new());
        }
        for lure in &self.lures[first..] {
            for guard in (0..world.def.guards.len()).filter(|&guard| !down.contains(guard)) {
                let (before, version) = self
                    .routines
                    .get(&guard)
                    .map_or((&world.guards[guard], 0), |(it, version)| (it, *version));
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
        let version = |guard: usize| {
            let (watcher, routine) =
                self.routines.get(&guard).map_or((&world.guards[guard], 0), |(it, version)| (it, *version));
            let doors =
                world.doors.region.indexed_near(watcher.area).map(|(door, _)| world.devices[door].fact);
            doors.filter(|&door| self.is_open(door)).map(hashed).fold(routine, u64::wrapping_add)
        };
        self.versions = (0..world.guards.len()).map(version).collect();
        self
    }
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
