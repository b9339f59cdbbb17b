//! The world state: everything that a plan changes.
//!
//! It changes in only two ways. The player does an action ([`WorldState::permits`] and [`WorldState::apply`]), or
//! time passes ([`WorldState::advance`]). The verifier and the solver both use these methods, so a rule that is
//! written here holds in both.

mod actions;
mod advance;
mod combat;
mod fight;
mod meters;
mod player;
mod refusal;
mod resolved_action;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::sync::Arc;

use crate::format::Bodies;
use crate::geometry::{Rect, Segment, Span, Vec2};
use crate::ids::{DeviceId, HidingSpotId, IdSet, SensorId};
use crate::model::{Fact, Facts, SensorRef, SightState, World};
use crate::senses::Subject;
use crate::terrain::{Barriers, Target, Unreachable};
use crate::visibility::{Track, VisibilityQuery};
use crate::work::WorkLimitExceeded;
pub use advance::PlanFailure;
pub use fight::{Fight, greatest_threat};
pub use meters::{MeterReading, Meters};
pub use player::{Busy, Consumable, PlayerHistory, PlayerState};
pub use refusal::Refusal;
pub use resolved_action::ResolvedAction;

/// A prediction that a guard will see a body, unless something changes or the plan ends first.
#[derive(Clone, Copy, Debug)]
pub struct BodyDiscovery {
    /// When the body is first seen.
    pub time: f64,
    /// The guard who sees the body.
    pub witness: SensorId,
    /// The guard whose body it is.
    pub body: SensorId,
    /// Where the body lies.
    pub at: Vec2,
}

/// All that a plan changes, apart from the time and the player's position.
#[derive(Clone, Debug)]
pub struct WorldState {
    /// The guards who are down, the devices that have been used and the guards who have been lured.
    pub facts: Facts,
    /// The open doors and the lured guards' routines. It is `None` until a door opens or a guard is lured.
    pub sight: Option<Arc<SightState>>,
    /// The number of take-downs so far, by hand and with weapons.
    pub takedowns: usize,
    /// The times at which guards will find the bodies that lie in the open, earliest first.
    pub discoveries: Vec<BodyDiscovery>,
    /// The state of the one player.
    pub player: PlayerState,
    /// Discoveries are predicted up to this time.
    horizon: f64,
    /// It is `None` while it is empty, which keeps the state of a basic level cheap to copy.
    bodies: Option<Arc<BodyRecord>>,
}

/// Where the guards who are down have ended up.
#[derive(Clone, Debug, Default)]
struct BodyRecord {
    /// The bodies in the open. They are recorded only if what guards see can still change.
    in_the_open: Vec<(SensorId, Vec2)>,
    /// Where each guard fell who was shot or fought. What he carried lies there.
    fallen: Vec<(SensorId, Vec2)>,
    /// One entry for each body in a hiding spot of limited capacity, sorted.
    hidden: Vec<HidingSpotId>,
}

impl WorldState {
    /// The state at the start of a plan that ends by the time `horizon`.
    pub fn new(horizon: f64) -> Self {
        Self {
            facts: Facts::default(),
            sight: None,
            takedowns: 0,
            discoveries: Vec::new(),
            player: PlayerState::default(),
            horizon,
            bodies: None,
        }
    }

    /// The state at the start, except that guards see through every door.
    pub fn with_transparent_doors(world: &World) -> Self {
        let sight = SightState::default().opened(world, world.terrain().doors().ids());
        Self { sight: Some(Arc::new(sight)), ..Self::new(0.0) }
    }

    /// The state at the start, except that `doors` are open.
    pub fn with_open_doors(world: &World, doors: impl Iterator<Item = DeviceId>) -> Self {
        let facts: Facts = doors.map(Fact::Used).collect();
        let sight =
            (facts.count() > 0).then(|| Arc::new(SightState::default().opened(world, facts.used().iter())));
        Self { facts, sight, ..Self::new(0.0) }
    }

    /// Whether `guard` is still on watch: not down, not switched off, and not in a fight.
    #[inline]
    pub fn is_up(&self, guard: SensorId) -> bool {
        !self.facts.down().contains(guard)
    }

    /// Whether `device` has been used. For a door, this says whether it is open.
    #[inline]
    pub fn is_used(&self, device: DeviceId) -> bool {
        self.facts.used().contains(device)
    }

    /// Whether a door or a guard still blocks the player as it did at the start. `removal` is the fact that opens
    /// the door or takes the guard down. A guard who has been lured away no longer blocks his post.
    #[inline]
    pub fn is_still_blocked(&self, removal: Fact) -> bool {
        !self.facts.contains(removal)
            && removal.down().is_none_or(|guard| !self.facts.contains(Fact::Lured(guard)))
    }

    /// `guard` with the routine that he has in this state.
    #[inline]
    pub fn sensor<'w>(&self, world: &'w World, guard: SensorId) -> SensorRef<'w> {
        SensorRef::of(world, self.sight.as_deref(), guard)
    }

    fn bodies(&self) -> &BodyRecord {
        static EMPTY: BodyRecord =
            BodyRecord { in_the_open: Vec::new(), fallen: Vec::new(), hidden: Vec::new() };
        self.bodies.as_deref().unwrap_or(&EMPTY)
    }

    fn bodies_mut(&mut self) -> &mut BodyRecord {
        Arc::make_mut(self.bodies.get_or_insert_default())
    }

    /// What bears on the future besides the facts, the bodies in the open and the meters. A search hashes this to
    /// tell states apart.
    pub fn resources(&self) -> impl Hash {
        let (history, routines) =
            (self.player.history(), self.sight.as_ref().map_or(0, |it| it.routines_version()));
        (routines, &history.spent, &self.bodies().hidden, history.wounds.to_bits())
    }

    /// Where bodies lie in the open, and where guards have fallen.
    pub fn body_positions(&self) -> impl Iterator<Item = Vec2> {
        self.bodies().in_the_open.iter().chain(&self.bodies().fallen).map(|&(_, at)| at)
    }

    /// The first of the level's required facts that is not yet true.
    pub fn first_unmet(&self, world: &World) -> Option<Fact> {
        world.required_facts().find(|&fact| !self.facts.contains(fact))
    }

    /// The first shut door that the player touches on `path`, and the fraction at which he does.
    #[inline]
    pub fn door_on(&self, world: &World, path: Segment) -> Option<(DeviceId, f64)> {
        if world.terrain().doors().is_empty() {
            return None;
        }
        let (path, gap) = (world.terrain().clamped_to_bounds(path), world.terrain().door_clearance());
        let shut = self
            .shut_doors(world, path.extent().grown(gap))
            .filter(|&(edge, _)| path.comes_within(edge, gap));
        let contacts = shut.map(|(edge, door)| {
            (door, path.within(edge, gap + 2.0 * world.touch()).map_or(0.0, |it| it.from))
        });
        contacts.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the player can walk along `path` without touching an obstacle or a shut door.
    pub fn is_path_clear(&self, world: &World, path: Segment) -> bool {
        world.terrain().first_contact(path).is_none() && self.door_on(world, path).is_none()
    }

    /// Whether a player at `at` reaches `target`, with the doors as they stand.
    #[inline]
    pub fn reach(&self, world: &World, at: Vec2, target: Target) -> Result<(), Unreachable> {
        world.terrain().reach(at, target, |door| self.is_used(door))
    }

    /// Whether a player at `at` reaches the goal or another exit.
    #[inline]
    pub fn is_at_goal(&self, world: &World, at: Vec2) -> bool {
        world.exits().iter().any(|&exit| self.reach(world, at, exit).is_ok())
    }

    /// Whether one of `barriers` or a shut door lies between the player and `thing`.
    pub fn is_line_blocked(&self, world: &World, barriers: &Barriers, player: Vec2, thing: Vec2) -> bool {
        world.terrain().is_line_blocked(player, thing, |line| {
            let mut doors = self.shut_doors(world, line.extent().grown(world.touch()));
            barriers.is_met_by(line, world.touch())
                || doors.any(|(edge, _)| line.comes_within(edge, world.touch()))
        })
    }

    fn shut_doors<'a>(
        &'a self,
        world: &'a World,
        area: Rect,
    ) -> impl Iterator<Item = (Segment, DeviceId)> + 'a {
        world
            .terrain()
            .doors()
            .near(area)
            .filter(|(_, door)| !self.is_used(*door))
            .map(|(edge, door)| (edge.segment, *door))
    }

    /// The first hiding spot at `at` that has room for a body.
    pub fn spot_with_room(&self, world: &World, at: Vec2) -> Option<HidingSpotId> {
        world.terrain().spot_with_room(at, |spot| self.bodies_in(spot))
    }

    /// The hiding spots that have no room for another body.
    pub fn full_spots(&self, world: &World) -> IdSet<HidingSpotId> {
        let capacities = world.terrain().capacities().entries();
        let full = capacities
            .filter(|&(spot, capacity)| capacity.is_some_and(|max| self.bodies_in(spot) >= max as usize));
        full.map(|(spot, _)| spot).collect()
    }

    fn bodies_in(&self, spot: HidingSpotId) -> usize {
        self.bodies().hidden.iter().filter(|&&taken| taken == spot).count()
    }

    /// Whether the rules let the player drop a body at `at`.
    pub fn may_drop_at(&self, world: &World, at: Vec2) -> bool {
        world.rules().bodies == Bodies::Anywhere || self.spot_with_room(world, at).is_some()
    }

    /// Makes `fact` true. A guard who is down finds no body.
    fn add_fact(&mut self, fact: Fact) {
        self.facts.insert(fact);
        self.discoveries.retain(|discovery| Fact::Down(discovery.witness) != fact);
    }

    /// Lays the body of the guard `body` at `at` from `time` on, in a hiding spot if one there has room.
    fn place_body(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        body: SensorId,
        at: Vec2,
        time: f64,
    ) -> Result<(), WorkLimitExceeded> {
        let world = visibility.world();
        if let Some(spot) = self.spot_with_room(world, at) {
            if world.terrain().capacities()[spot].is_some() {
                let hidden = &mut self.bodies_mut().hidden;
                hidden.insert(hidden.partition_point(|&earlier| earlier < spot), spot);
            }
            return Ok(());
        }
        if !world.is_basic() {
            self.bodies_mut().in_the_open.push((body, at));
        }
        self.predict_discoveries(visibility, body, at, time)
    }

    /// Adds to `discoveries` the first time from `time` on at which each guard who is up sees the body at `at`.
    fn predict_discoveries(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        body: SensorId,
        at: Vec2,
        time: f64,
    ) -> Result<(), WorkLimitExceeded> {
        let lying = Track::still(at, Span::new(time, self.horizon.max(time)));
        let subject = visibility.subject;
        visibility.look_for(Subject::Body, &self.sight);
        let looked = visibility
            .guards_near(lying.path)
            .filter(|&guard| !self.facts.down().contains(guard))
            .try_for_each(|witness| {
                let seen = visibility.first_sighting(witness, lying)?;
                self.discoveries.extend(seen.map(|seen| BodyDiscovery {
                    time: seen.from,
                    witness,
                    body,
                    at,
                }));
                Ok(())
            });
        visibility.subject = subject;
        self.discoveries.sort_by(|a, b| a.time.total_cmp(&b.time));
        looked
    }

    /// Replaces the sight state at `time`, and predicts again which guard finds which body.
    fn change_sight(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        sight: SightState,
        time: f64,
    ) -> Result<(), WorkLimitExceeded> {
        visibility.work += sight.size() as u64;
        sight.lured_guards().for_each(|guard| self.facts.insert(Fact::Lured(guard)));
        self.sight = Some(Arc::new(sight));
        self.discoveries.retain(|discovery| discovery.time <= time);
        self.bodies()
            .in_the_open
            .clone()
            .into_iter()
            .try_for_each(|(body, at)| self.predict_discoveries(visibility, body, at, time))
    }
}
