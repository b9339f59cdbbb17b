//! The rules of the player's actions: when each is permitted, and what it changes.

use super::{Busy, Consumable, Refusal, ResolvedAction, WorldState};
use crate::geometry::Vec2;
use crate::ids::{DeviceId, SensorId, WeaponId};
use crate::model::{Device, Effect, Fact, Lure, SightState, Site, World};
use crate::terrain::Target;
use crate::visibility::VisibilityQuery;
use crate::work::WorkLimitExceeded;

/// Fails with `refusal` unless the condition `is_met`.
fn require(is_met: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_met { Ok(()) } else { Err(refusal) }
}

impl WorldState {
    /// Succeeds if a player at `at` can do `action` at `time`. Whether he is seen there is not tested.
    pub fn permits(&self, world: &World, action: ResolvedAction, at: Vec2, time: f64) -> Result<(), Refusal> {
        self.player.is_free(world, time)?;
        match action {
            ResolvedAction::Takedown(guard) => {
                let timeline = &self.sensor(world, guard).timeline;
                let (position, heading) = timeline.pose(time)?;
                self.permits_strike(world, guard, [at, position], || {
                    Ok([heading, timeline.pose_after(time)?.1])
                })
            }
            ResolvedAction::Shoot { guard, weapon } => {
                let (position, _) = self.sensor(world, guard).timeline.pose(time)?;
                self.permits_shot(world, guard, weapon, [at, position])
            }
            ResolvedAction::Drop if self.player.carrying.is_none() => Err(Refusal::NoBody),
            ResolvedAction::Drop if self.may_drop_at(world, at) => Ok(()),
            ResolvedAction::Drop => Err(if world.terrain().is_in_hiding_spot(at) {
                Refusal::FullHidingSpot
            } else {
                Refusal::NoHidingSpot
            }),
            ResolvedAction::Use(device) => self.permits_use(world, world.device(device), at),
            ResolvedAction::Throw { noisemaker: index, to } => {
                let noisemaker = &world.player().noisemakers[index];
                require(self.player.has_left(world, Consumable::Noisemaker(index)), Refusal::NoneLeft)?;
                world.terrain().within(at.distance(to), noisemaker.range)?;
                require(world.bounds().grown(world.epsilon()).contains(to), Refusal::OutOfBounds)?;
                require(
                    !self.is_line_blocked(world, &world.occluders().walls_only, at, to),
                    Refusal::Shielded,
                )
            }
        }
    }

    /// Succeeds if a player at `at`, who is not busy, can take down by hand a guard at `position`. `headings` gives
    /// the guard's headings just before and just after that instant, which differ at an instant turn. The player
    /// must be behind both.
    #[inline]
    pub fn permits_strike(
        &self,
        world: &World,
        guard: SensorId,
        [at, position]: [Vec2; 2],
        headings: impl FnOnce() -> Result<[f64; 2], WorkLimitExceeded>,
    ) -> Result<(), Refusal> {
        let reach = world.sensor(guard).traits.reach;
        self.permits_takedown(world, guard, reach)?;
        self.reach(world, at, Target::guard(position, reach))?;
        let is_behind = world.rules().back_arc().is_none()
            || headings()?.iter().all(|&it| world.rules().is_behind(at - position, it));
        require(is_behind, Refusal::NotBehind)
    }

    /// Succeeds if a player at `at`, who is not busy, can shoot a guard at `position` with `weapon`.
    pub fn permits_shot(
        &self,
        world: &World,
        guard: SensorId,
        weapon: WeaponId,
        [at, position]: [Vec2; 2],
    ) -> Result<(), Refusal> {
        let (shot, weapon) = (Consumable::Shot(weapon), &world.player().weapons[weapon]);
        require(self.player.has_left(world, shot), Refusal::NoneLeft)?;
        self.permits_takedown(world, guard, world.sensor(guard).traits.shot_range)?;
        world.terrain().within(at.distance(position), weapon.range)?;
        require(!self.is_line_blocked(world, &world.occluders().opaque, at, position), Refusal::Shielded)
    }

    /// The conditions that take-downs by hand and with a weapon share. `reach` is 0 if this kind is forbidden.
    fn permits_takedown(&self, world: &World, guard: SensorId, reach: f64) -> Result<(), Refusal> {
        require(!world.sensor(guard).traits.is_invulnerable, Refusal::Invulnerable)?;
        require(reach > 0.0, Refusal::Forbidden)?;
        require(self.is_up(guard), Refusal::AlreadyDone)?;
        require(
            world.rules().max_takedowns.is_none_or(|max| self.takedowns < max as usize),
            Refusal::TooManyTakedowns,
        )?;
        self.player.carrying.map_or(Ok(()), |body| Err(Refusal::Carrying(body)))
    }

    /// The point that a player at `at` must reach in order to use `device`.
    pub fn place_of(&self, world: &World, device: &Device, at: Vec2) -> Result<Vec2, Refusal> {
        match device.site {
            Site::Spot(spot) => Ok(spot),
            Site::Door => Ok(world.terrain().doors().area_of(device.id).nearest_on_outline(at)),
            Site::Guard(guard) => self
                .bodies()
                .fallen
                .iter()
                .find(|&&(fallen, _)| fallen == guard)
                .map(|&(_, position)| position)
                .ok_or(Refusal::Needs(Fact::Down(guard))),
            Site::Area | Site::Nowhere => Err(Refusal::NoHandle),
        }
    }

    fn permits_use(&self, world: &World, device: &Device, at: Vec2) -> Result<(), Refusal> {
        require(!self.is_used(device.id), Refusal::AlreadyDone)?;
        self.reach(world, at, device.target(self.place_of(world, device, at)?))?;
        device.key.map_or(Ok(()), |key| require(self.is_used(key), Refusal::Needs(Fact::Used(key))))?;
        match (&device.effect, self.player.carrying) {
            (Effect::Passage { takes_bodies: false, .. }, Some(body)) => Err(Refusal::Carrying(body)),
            _ => Ok(()),
        }
    }

    /// Changes the state as `action` does, when a player at `at` does it at `time`. It does not test whether the
    /// action is permitted: see [`WorldState::permits`].
    pub fn apply(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        action: ResolvedAction,
        at: Vec2,
        time: f64,
    ) -> Result<(), WorkLimitExceeded> {
        let world = visibility.world();
        match action {
            ResolvedAction::Takedown(guard) => {
                self.add_fact(Fact::Down(guard));
                self.takedowns += 1;
                self.player.carrying = world.rules().leaves_bodies().then_some(guard);
                world.devices().carried_by(guard).for_each(|item| self.facts.insert(item.fact()));
                let duration = world.rules().takedown_time;
                self.player.busy =
                    (duration > 0.0).then_some(Busy { until: time + duration, emerges_at: None });
                Ok(())
            }
            ResolvedAction::Shoot { guard, weapon } => {
                let position = self.record_fall_on_routine(world, guard, time)?;
                self.takedowns += 1;
                if world.player().weapons[weapon].shots.is_some() {
                    self.player.spend(Consumable::Shot(weapon));
                }
                if world.rules().leaves_bodies() {
                    self.place_body(visibility, guard, position, time)
                } else {
                    Ok(())
                }
            }
            ResolvedAction::Drop => {
                self.player.carrying.take().map_or(Ok(()), |body| self.place_body(visibility, body, at, time))
            }
            ResolvedAction::Use(device) => self.use_device(visibility, device, time),
            ResolvedAction::Throw { noisemaker, to } => {
                self.player.spend(Consumable::Noisemaker(noisemaker));
                self.lure(visibility, Lure::of_throw(world, noisemaker, to, time))
            }
        }
    }

    /// Corrects where `guard` fell, for a guard in a running game who was off his routine when he was shot.
    pub fn move_fallen(&mut self, guard: SensorId, to: Vec2) {
        for (_, position) in self.bodies_mut().fallen.iter_mut().filter(|(fallen, _)| *fallen == guard) {
            *position = to;
        }
    }

    /// Records that `guard` falls, to a shot or in a fight, where his routine has him at `time`. Returns that
    /// position.
    pub(super) fn record_fall_on_routine(
        &mut self,
        world: &World,
        guard: SensorId,
        time: f64,
    ) -> Result<Vec2, WorkLimitExceeded> {
        let (position, _) = self.sensor(world, guard).timeline.pose(time)?;
        self.record_fall(guard, position);
        Ok(position)
    }

    /// Records that `guard` falls at `at`, to a shot or in a fight. The items that he carries lie there.
    pub fn record_fall(&mut self, guard: SensorId, at: Vec2) {
        self.add_fact(Fact::Down(guard));
        self.bodies_mut().fallen.push((guard, at));
    }

    /// Applies the effect of the device `id` at `time`, and makes its facts true.
    pub(super) fn use_device(
        &mut self,
        visibility: &mut VisibilityQuery<'_>,
        id: DeviceId,
        time: f64,
    ) -> Result<(), WorkLimitExceeded> {
        let world = visibility.world();
        let device = world.device(id);
        match &device.effect {
            Effect::None => {}
            Effect::Heal(health) => {
                self.player.history_mut().wounds = (self.player.history().wounds - health).max(0.0)
            }
            &Effect::Passage { to, time: duration, .. } => {
                self.player.busy = Some(Busy { until: time + duration, emerges_at: Some(to) });
                return Ok(());
            }
            Effect::Lure { .. } => {
                Lure::of_device(world, id, time).try_for_each(|it| self.lure(visibility, it))?
            }
        }
        let facts = || device.grants.iter().copied().chain([device.fact()]);
        facts().for_each(|fact| self.add_fact(fact));
        let doors = || facts().filter_map(Fact::used).filter(|&device| world.devices().is_a_door(device));
        if doors().next().is_some() {
            self.change_sight(visibility, self.sight().opened(world, doors()), time)?;
        }
        Ok(())
    }

    /// Makes the guards react to `lure`.
    fn lure(&mut self, visibility: &mut VisibilityQuery<'_>, lure: Lure) -> Result<(), WorkLimitExceeded> {
        let now = lure.made_at;
        self.change_sight(visibility, self.sight().with(visibility.world(), lure, self.facts.down())?, now)
    }

    /// A copy of the sight state, to be changed.
    fn sight(&self) -> SightState {
        self.sight.as_deref().cloned().unwrap_or_default()
    }
}
