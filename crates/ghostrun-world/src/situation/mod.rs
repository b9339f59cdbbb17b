//! The state of a level, and the only two ways in which it changes: the player does a deed, or time passes.
//!
//! The check and the solver both drive it, so a rule that is written here holds in both.

mod deeds;
mod facts;
mod fight;
mod lure;
mod meters;
mod passing;
mod refusal;
mod scenery;

use std::hash::Hash;
use std::sync::Arc;

use serde::Serialize;

use crate::format::Bodies;
use crate::geometry::{Rect, Segment, Span, Vec2};
use crate::level::{Barriers, Target, World};
use crate::sight::{Lookout, Overload, Subject, Track};
pub use deeds::Deed;
pub use facts::{Fact, Facts, GuardSet};
pub use fight::{Fight, greatest_threat};
pub use lure::{Cause, Lure};
pub use meters::{Meters, Reading};
pub use passing::Mishap;
pub use refusal::Refusal;
pub use scenery::{Cast, Scenery};

/// How far a plan is noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detection {
    /// No guard ever senses the player.
    #[default]
    Unseen,
    /// One does, but no meter fills.
    Glimpsed,
    /// He is noticed, and wins the fight.
    Fought,
}

/// A guard will see a body, unless something changes or the plan ends first.
#[derive(Clone, Copy, Debug)]
pub struct Discovery {
    pub time: f64,
    pub witness: usize,
    pub body: usize,
    pub at: Vec2,
}

/// Something of which there is only so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stock {
    Shot(usize),
    Noisemaker(usize),
    RoomInSpot(usize),
}

/// The player is held up by a deed that takes time.
#[derive(Clone, Copy, Debug)]
pub struct Busy {
    pub until: f64,
    /// Where he then comes out, if he is in a passage. Otherwise he stands where he is.
    pub emerges_at: Option<Vec2>,
}

/// The state of a level apart from the time and the player's position.
#[derive(Clone, Debug)]
pub struct Situation {
    pub facts: Facts,
    /// The guard whose body the player holds.
    pub carrying: Option<usize>,
    /// By hand and with weapons.
    pub takedowns: usize,
    /// Earliest first.
    pub discoveries: Vec<Discovery>,
    /// Discoveries are foreseen up to this time.
    horizon: f64,
    /// `None` until a door opens or a guard is lured.
    pub scenery: Option<Arc<Scenery>>,
    pub busy: Option<Busy>,
    pub meters: Meters,
    pub fight: Option<Box<Fight>>,
    /// `None` while it is blank, which keeps a basic level's situations cheap to copy.
    ledger: Option<Arc<Ledger>>,
}

/// What else has to be remembered.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The bodies in the open, if what guards see can still change.
    bodies: Vec<(usize, Vec2)>,
    /// Where guards fell who were shot or fought.
    fallen: Vec<(usize, Vec2)>,
    /// One entry for each that has been used up, sorted.
    spent: Vec<Stock>,
    /// The health that the player is short of.
    pub wounds: f64,
    /// The guards whom he has fought, each with the time at which that began.
    pub fought: Vec<(usize, f64)>,
    /// The guards whom he has beaten in a fight, each with the time of the last blow.
    pub beaten: Vec<(usize, f64)>,
}

static BLANK_LEDGER: Ledger = Ledger {
    bodies: Vec::new(),
    fallen: Vec::new(),
    spent: Vec::new(),
    wounds: 0.0,
    fought: Vec::new(),
    beaten: Vec::new(),
};

impl Situation {
    /// The situation at the start of a plan that ends by `horizon`.
    pub fn new(horizon: f64) -> Self {
        Self {
            facts: Facts::default(),
            carrying: None,
            takedowns: 0,
            discoveries: Vec::new(),
            horizon,
            scenery: None,
            busy: None,
            meters: Meters::default(),
            fight: None,
            ledger: None,
        }
    }

    /// The same, but with every door open.
    pub fn unbarred(world: &World) -> Self {
        let doors = world.devices.iter().map(|device| device.fact).filter(|&fact| world.is_a_door(fact));
        Self { scenery: Some(Arc::new(Scenery::default().opened(world, doors))), ..Self::new(0.0) }
    }

    /// The same, with the doors that have these indices open.
    pub fn with_open_doors(world: &World, doors: impl Iterator<Item = usize>) -> Self {
        let facts: Facts = doors.map(|door| world.devices[door].fact).collect();
        let scenery = (facts.count() > 0).then(|| Arc::new(Scenery::default().opened(world, facts.iter())));
        Self { facts, scenery, ..Self::new(0.0) }
    }

    /// Whether `guard` is still on watch: not down, not switched off, and not in a fight.
    #[inline]
    pub fn is_up(&self, guard: usize) -> bool {
        !self.facts.contains(guard)
    }

    /// Whether `barrier`, a door or a guard, is still as it was at the start.
    #[inline]
    pub fn is_barred_by(&self, world: &World, barrier: Fact) -> bool {
        !self.facts.contains(barrier)
            && (self.scenery.is_none() || !self.facts.contains(world.disturbed(barrier)))
    }

    /// `guard` with the routine that he now has.
    #[inline]
    pub fn watcher<'w>(&self, world: &'w World, guard: usize) -> Cast<'w> {
        Cast::of(world, self.scenery.as_deref(), guard)
    }

    pub fn ledger(&self) -> &Ledger {
        self.ledger.as_deref().unwrap_or(&BLANK_LEDGER)
    }

    fn write(&mut self) -> &mut Ledger {
        Arc::make_mut(self.ledger.get_or_insert_default())
    }

    pub fn has_left(&self, stock: Stock, of: Option<u32>) -> bool {
        of.is_none_or(|of| self.used(stock) < of as usize)
    }

    fn used(&self, stock: Stock) -> usize {
        self.ledger().spent.iter().filter(|&&it| it == stock).count()
    }

    fn spend(&mut self, stock: Stock) {
        let spent = &mut self.write().spent;
        spent.insert(spent.partition_point(|&it| it < stock), stock);
    }

    /// What bears on the future besides the facts, the bodies and the meters.
    pub fn resources(&self) -> impl Hash {
        let ledger = self.ledger();
        (self.scenery.as_ref().map_or(0, |it| it.routines_version()), &ledger.spent, ledger.wounds.to_bits())
    }

    /// Where bodies lie in the open, and where guards have fallen.
    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        self.ledger().bodies.iter().chain(&self.ledger().fallen).map(|it| it.1)
    }

    /// How far the player has been noticed so far.
    pub fn detection(&self) -> Detection {
        match (self.ledger().fought.is_empty(), self.meters.is_blank()) {
            (false, _) => Detection::Fought,
            (true, false) => Detection::Glimpsed,
            (true, true) => Detection::Unseen,
        }
    }

    /// What a plan must still bring about: a guard who must be down, or an item that must be had.
    pub fn first_unmet(&self, world: &World) -> Option<Fact> {
        world.demands().find(|&fact| !self.facts.contains(fact))
    }

    /// The first shut door that the player touches on `path`, and the fraction at which he does.
    #[inline]
    pub fn door_on(&self, world: &World, path: Segment) -> Option<(Fact, f64)> {
        if world.doors.region.is_empty() {
            return None;
        }
        let (path, gap) = (world.pulled_inside(path), world.door_clearance());
        let shut = self
            .shut_doors(world, path.extent().grown(gap))
            .filter(|&(edge, _)| path.comes_within(edge, gap));
        let contacts = shut
            .map(|(edge, door)| (door, path.within(edge, gap + 2.0 * world.touch).map_or(0.0, |it| it.from)));
        contacts.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a player at `at` reaches `target`, with the doors as they stand.
    #[inline]
    pub fn reach(&self, world: &World, at: Vec2, target: Target) -> Result<(), Refusal> {
        world.reach(at, target, |door| self.facts.contains(door))
    }

    /// Whether a player at `at` reaches the goal or another exit.
    #[inline]
    pub fn is_at_goal(&self, world: &World, at: Vec2) -> bool {
        world.exits().any(|exit| self.reach(world, at, Target::exit(exit)).is_ok())
    }

    /// Whether one of `barriers` or a shut door lies between the player and `thing`.
    pub fn is_parted(&self, world: &World, barriers: &Barriers, player: Vec2, thing: Vec2) -> bool {
        world.is_parted(player, thing, |line| {
            let mut doors = self.shut_doors(world, line.extent().grown(world.touch));
            barriers.is_met_by(line, world.touch)
                || doors.any(|(edge, _)| line.comes_within(edge, world.touch))
        })
    }

    fn shut_doors<'a>(&'a self, world: &'a World, area: Rect) -> impl Iterator<Item = (Segment, Fact)> + 'a {
        world
            .doors
            .near(area)
            .filter(|(_, door)| !self.facts.contains(*door))
            .map(|(edge, door)| (edge.segment, *door))
    }

    /// The first hiding spot at `at` that has room for a body.
    pub fn spot_with_room(&self, world: &World, at: Vec2) -> Option<usize> {
        world.spot_with_room(at, |spot| self.used(Stock::RoomInSpot(spot)))
    }

    pub fn may_drop_at(&self, world: &World, at: Vec2) -> bool {
        world.def.rules.bodies == Bodies::Anywhere || self.spot_with_room(world, at).is_some()
    }

    /// `guard` is down or off, and finds no body.
    fn fell(&mut self, guard: usize) {
        self.facts.insert(guard);
        self.discoveries.retain(|discovery| discovery.witness != guard);
    }

    /// The body of the guard `body` comes to lie at `at` from `time` on.
    fn lay(&mut self, lookout: &mut Lookout<'_>, body: usize, at: Vec2, time: f64) -> Result<(), Overload> {
        let world = lookout.world();
        if let Some(spot) = self.spot_with_room(world, at) {
            if world.def.hiding_spots[spot].capacity.is_some() {
                self.spend(Stock::RoomInSpot(spot));
            }
            return Ok(());
        }
        if !world.is_basic {
            self.write().bodies.push((body, at));
        }
        self.foresee(lookout, body, at, time)
    }

    fn foresee(
        &mut self,
        lookout: &mut Lookout<'_>,
        body: usize,
        at: Vec2,
        time: f64,
    ) -> Result<(), Overload> {
        let lying = Track::still(at, Span::new(time, self.horizon.max(time)));
        let subject = lookout.subject;
        lookout.look_for(Subject::Body, self);
        let looked = lookout
            .guards_near(lying.path)
            .filter(|&guard| !self.facts.contains(guard))
            .try_for_each(|witness| {
                let seen = lookout.first_sighting(witness, lying)?;
                self.discoveries.extend(seen.map(|seen| Discovery { time: seen.from, witness, body, at }));
                Ok(())
            });
        lookout.subject = subject;
        self.discoveries.sort_by(|a, b| a.time.total_cmp(&b.time));
        looked
    }

    /// From `time` on the guards see as `scenery` has it, so who finds which body is worked out anew.
    fn change_scenery(
        &mut self,
        lookout: &mut Lookout<'_>,
        scenery: Scenery,
        time: f64,
    ) -> Result<(), Overload> {
        let world = lookout.world();
        lookout.work += scenery.size() as u64;
        scenery.disturbed().for_each(|guard| self.facts.insert(world.disturbed(guard)));
        self.scenery = Some(Arc::new(scenery));
        self.discoveries.retain(|discovery| discovery.time <= time);
        self.ledger()
            .bodies
            .clone()
            .into_iter()
            .try_for_each(|(body, at)| self.foresee(lookout, body, at, time))
    }
}
