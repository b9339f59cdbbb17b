//! What the player's actions have changed. The check and the solver share these effects.

use smallvec::SmallVec;

use crate::format::Bodies;
use crate::geometry::{Span, Vec2};
use crate::level::World;
use crate::sight::{Lookout, Overload, Track};

/// A set of guards, by index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GuardSet(SmallVec<[u64; 2]>);

impl GuardSet {
    pub fn insert(&mut self, guard: usize) {
        if self.0.len() <= guard / 64 {
            self.0.resize(guard / 64 + 1, 0);
        }
        self.0[guard / 64] |= 1 << (guard % 64);
    }

    #[inline]
    pub fn contains(&self, guard: usize) -> bool {
        self.0.get(guard / 64).is_some_and(|word| word >> (guard % 64) & 1 == 1)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for GuardSet {
    fn from_iter<I: IntoIterator<Item = usize>>(guards: I) -> Self {
        let mut set = Self::default();
        guards.into_iter().for_each(|guard| set.insert(guard));
        set
    }
}

/// A guard will see a body, unless he is taken down or the plan ends first.
#[derive(Clone, Copy, Debug)]
pub struct Discovery {
    pub time: f64,
    pub witness: usize,
    pub body: usize,
    pub at: Vec2,
}

/// The state of a level apart from the time and the player's position.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    pub down: GuardSet,
    /// The guard whose body the player holds.
    pub carrying: Option<usize>,
    /// Earliest first.
    pub discoveries: Vec<Discovery>,
}

impl Situation {
    #[inline]
    pub fn is_up(&self, guard: usize) -> bool {
        !self.down.contains(guard)
    }

    pub fn take_down(&mut self, world: &World, guard: usize) {
        self.down.insert(guard);
        self.carrying = world.leaves_bodies().then_some(guard);
        self.discoveries.retain(|discovery| discovery.witness != guard);
    }

    pub fn may_drop_at(world: &World, at: Vec2) -> bool {
        world.def.rules.bodies == Bodies::Anywhere || world.hides_a_body(at)
    }

    /// Puts the carried body down at `at`, and looks for those who will see it as it lies there during `time`.
    pub fn drop_body(&mut self, lookout: &mut Lookout<'_>, at: Vec2, time: Span) -> Result<(), Overload> {
        let Some(body) = self.carrying.take().filter(|_| !lookout.world().hides_a_body(at)) else {
            return Ok(());
        };
        let lying = Track::still(at, time);
        for witness in lookout.guards_near(lying.path).filter(|&guard| !self.down.contains(guard)) {
            if let Some(seen) = lookout.first_sighting(witness, lying)? {
                self.discoveries.push(Discovery { time: seen.from, witness, body, at });
            }
        }
        self.discoveries.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(())
    }

    /// A guard whom `clear_all` still demands.
    pub fn left_to_clear(&self, world: &World) -> Option<usize> {
        world.guards_to_clear().find(|&guard| self.is_up(guard))
    }
}
