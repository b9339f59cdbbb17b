//! What the player can do, when he can, and what comes of it.

use super::{Busy, Consumable, Refusal, WorldState};
use crate::format::Action;
use crate::geometry::Vec2;
use crate::ids::{DeviceId, NoisemakerId, SensorId, WeaponId};
use crate::model::{Device, Effect, Fact, Lure, SightState, Site, World};
use crate::terrain::Target;
use crate::text::quoted;
use crate::visibility::VisibilityQuery;
use crate::work::WorkLimitExceeded;

/// An `Action` with its ids looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResolvedAction {
    Takedown(SensorId),
    Shoot { guard: SensorId, weapon: WeaponId },
    Drop,
    Use(DeviceId),
    Throw { noisemaker: NoisemakerId, to: Vec2 },
}

impl ResolvedAction {
    /// What `action` means to a player at `at`, or else what it names that the level lacks.
    pub fn of(world: &World, action: &Action, at: Vec2) -> Result<Self, String> {
        let player = &world.player();
        let guard = |id: &str| {
            world
                .sensors()
                .find(id)
                .ok_or_else(|| format!("guard {} cannot be taken down: there is no such guard", quoted(id)))
        };
        // Both ends of a passage go by one id, which means the nearer one that is not behind a wall.
        let nearest = |id: &str, is_a_distraction: bool| {
            let is_meant = |it: &Device| {
                it.name == id && it.is_a_distraction() == is_a_distraction && !matches!(it.site, Site::Area)
            };
            let distance = |it: &Device| match it.site {
                Site::Spot(spot)
                    if !world.terrain().can_reach(at, Target { radius: f64::MAX, ..it.target(spot) }) =>
                {
                    f64::MAX
                }
                Site::Spot(spot) => spot.distance(at),
                _ => 0.0,
            };
            let named = world.devices().entries().filter(|(_, it)| is_meant(it));
            named.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|(index, _)| Self::Use(index))
        };
        match action {
            Action::Takedown(id) => guard(id).map(Self::Takedown),
            Action::Drop => Ok(Self::Drop),
            Action::Distract(id) => {
                nearest(id, true).ok_or_else(|| format!("there is no distraction {} to set off", quoted(id)))
            }
            Action::Use(id) => {
                nearest(id, false).ok_or_else(|| format!("there is no object {} to use", quoted(id)))
            }
            Action::Shoot { guard: id, weapon } => match player.weapons.position(|it| it.id == *weapon) {
                Some(weapon) => Ok(Self::Shoot { guard: guard(id)?, weapon }),
                None => Err(format!("the player has no weapon {}", quoted(weapon))),
            },
            Action::Throw { noisemaker, to } => {
                match player.noisemakers.position(|it| it.id == *noisemaker) {
                    Some(noisemaker) => Ok(Self::Throw { noisemaker, to: (*to).into() }),
                    None => Err(format!("the player has no noisemaker {}", quoted(noisemaker))),
                }
            }
        }
    }

    pub fn to_action(self, world: &World) -> Action {
        let player = &world.player();
        match self {
            Self::Takedown(guard) => Action::Takedown(world.sensors().name(guard).into()),
            Self::Shoot { guard, weapon } => Action::Shoot {
                guard: world.sensors().name(guard).into(),
                weapon: player.weapons[weapon].id.clone(),
            },
            Self::Drop => Action::Drop,
            Self::Use(device) if world.device(device).is_a_distraction() => {
                Action::Distract(world.device(device).name.clone())
            }
            Self::Use(device) => Action::Use(world.device(device).name.clone()),
            Self::Throw { noisemaker, to } => {
                Action::Throw { noisemaker: player.noisemakers[noisemaker].id.clone(), to: to.into() }
            }
        }
    }

    pub fn victim(self) -> Option<SensorId> {
        match self {
            Self::Takedown(guard) | Self::Shoot { guard, .. } => Some(guard),
            _ => None,
        }
    }
}

fn demand(is_met: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_met { Ok(()) } else { Err(refusal) }
}

impl WorldState {
    /// Whether a player at `at` can do `action` at `time`. Whether he is seen there is another matter.
    pub fn permits(&self, world: &World, action: ResolvedAction, at: Vec2, time: f64) -> Result<(), Refusal> {
        self.player.is_free(world, time)?;
        match action {
            ResolvedAction::Takedown(guard) => {
                let timeline = &self.sensor(world, guard).timeline;
                let (position, heading) = timeline.pose(time)?;
                self.permits_a_strike(world, guard, [at, position], || {
                    Ok([heading, timeline.pose_after(time)?.1])
                })
            }
            ResolvedAction::Shoot { guard, weapon } => {
                let (position, _) = self.sensor(world, guard).timeline.pose(time)?;
                self.permits_a_shot(world, guard, weapon, [at, position])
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
                demand(self.player.has_left(world, Consumable::Noisemaker(index)), Refusal::NoneLeft)?;
                world.terrain().within(at.distance(to), noisemaker.range)?;
                demand(world.bounds().grown(world.epsilon()).contains(to), Refusal::OutOfBounds)?;
                demand(!self.is_line_blocked(world, &world.occluders().walls_only, at, to), Refusal::Shielded)
            }
        }
    }

    /// For a free player and a guard at these places. `headings` are the guard's just before and just after.
    #[inline]
    pub fn permits_a_strike(
        &self,
        world: &World,
        guard: SensorId,
        [at, position]: [Vec2; 2],
        headings: impl FnOnce() -> Result<[f64; 2], WorkLimitExceeded>,
    ) -> Result<(), Refusal> {
        let reach = world.sensor(guard).traits.reach;
        self.permits_a_takedown(world, guard, reach)?;
        self.reach(world, at, Target::guard(position, reach))?;
        let is_behind = world.rules().back_arc().is_none()
            || headings()?.iter().all(|&it| world.rules().is_behind(at - position, it));
        demand(is_behind, Refusal::NotBehind)
    }

    /// For a free player and a guard at these places.
    pub fn permits_a_shot(
        &self,
        world: &World,
        guard: SensorId,
        weapon: WeaponId,
        [at, position]: [Vec2; 2],
    ) -> Result<(), Refusal> {
        let (shot, weapon) = (Consumable::Shot(weapon), &world.player().weapons[weapon]);
        demand(self.player.has_left(world, shot), Refusal::NoneLeft)?;
        self.permits_a_takedown(world, guard, world.sensor(guard).traits.shot_range)?;
        world.terrain().within(at.distance(position), weapon.range)?;
        demand(!self.is_line_blocked(world, &world.occluders().opaque, at, position), Refusal::Shielded)
    }

    fn permits_a_takedown(&self, world: &World, guard: SensorId, reach: f64) -> Result<(), Refusal> {
        demand(!world.sensor(guard).traits.is_invulnerable, Refusal::Invulnerable)?;
        demand(reach > 0.0, Refusal::Forbidden)?;
        demand(self.is_up(guard), Refusal::AlreadyDone)?;
        demand(
            world.rules().max_takedowns.is_none_or(|most| self.takedowns < most as usize),
            Refusal::TooManyTakedowns,
        )?;
        self.player.carrying.map_or(Ok(()), |body| Err(Refusal::Carrying(body)))
    }

    /// The place that a player at `at` must be near to use `device`.
    pub fn place_of(&self, world: &World, device: &Device, at: Vec2) -> Result<Vec2, Refusal> {
        match device.site {
            Site::Spot(spot) => Ok(spot),
            Site::Door => Ok(world.terrain().doors().area_of(device.id).nearest_on_outline(at)),
            Site::Guard(guard) => self
                .bodies()
                .fallen
                .iter()
                .find(|it| it.0 == guard)
                .map(|it| it.1)
                .ok_or(Refusal::Needs(Fact::Down(guard))),
            Site::Area | Site::Nowhere => Err(Refusal::NoHandle),
        }
    }

    fn permits_use(&self, world: &World, device: &Device, at: Vec2) -> Result<(), Refusal> {
        demand(!self.is_used(device.id), Refusal::AlreadyDone)?;
        self.reach(world, at, device.target(self.place_of(world, device, at)?))?;
        device.key.map_or(Ok(()), |key| demand(self.is_used(key), Refusal::Needs(Fact::Used(key))))?;
        match (&device.effect, self.player.carrying) {
            (Effect::Convey { takes_bodies: false, .. }, Some(body)) => Err(Refusal::Carrying(body)),
            _ => Ok(()),
        }
    }

    /// Does `action`, whether or not it is permitted.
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
                self.establish(Fact::Down(guard));
                (self.takedowns, self.player.carrying) =
                    (self.takedowns + 1, world.rules().leaves_bodies().then_some(guard));
                world.devices().carried_by(guard).for_each(|item| self.facts.insert(item.fact()));
                let duration = world.rules().takedown_time;
                self.player.busy =
                    (duration > 0.0).then_some(Busy { until: time + duration, emerges_at: None });
                Ok(())
            }
            ResolvedAction::Shoot { guard, weapon } => {
                let position = self.fell_from_afar(world, guard, time)?;
                self.takedowns += 1;
                if world.player().weapons[weapon].shots.is_some() {
                    self.player.spend(Consumable::Shot(weapon));
                }
                if world.rules().leaves_bodies() {
                    self.lay(visibility, guard, position, time)
                } else {
                    Ok(())
                }
            }
            ResolvedAction::Drop => {
                self.player.carrying.take().map_or(Ok(()), |body| self.lay(visibility, body, at, time))
            }
            ResolvedAction::Use(device) => self.set_off(visibility, device, time),
            ResolvedAction::Throw { noisemaker, to } => {
                self.player.spend(Consumable::Noisemaker(noisemaker));
                self.lure(visibility, Lure::of_throw(world, noisemaker, to, time))
            }
        }
    }

    /// For a guard who was off his routine when he was shot.
    pub fn move_fallen(&mut self, guard: SensorId, to: Vec2) {
        self.bodies_mut().fallen.iter_mut().filter(|it| it.0 == guard).for_each(|it| it.1 = to);
    }

    /// What he carries stays with him. Returns where that is.
    pub(super) fn fell_from_afar(
        &mut self,
        world: &World,
        guard: SensorId,
        time: f64,
    ) -> Result<Vec2, WorkLimitExceeded> {
        let (position, _) = self.sensor(world, guard).timeline.pose(time)?;
        self.fell_at(guard, position);
        Ok(position)
    }

    /// By other means than the player's hands, so that what he carries lies `at` that place.
    pub fn fell_at(&mut self, guard: SensorId, at: Vec2) {
        self.establish(Fact::Down(guard));
        self.bodies_mut().fallen.push((guard, at));
    }

    pub(super) fn set_off(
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
            &Effect::Convey { to, time: duration, .. } => {
                self.player.busy = Some(Busy { until: time + duration, emerges_at: Some(to) });
                return Ok(());
            }
            Effect::Lure { .. } => {
                Lure::of_device(world, id, time).try_for_each(|it| self.lure(visibility, it))?
            }
        }
        let facts = || device.grants.iter().copied().chain([device.fact()]);
        facts().for_each(|fact| self.establish(fact));
        let doors = || facts().filter_map(Fact::used).filter(|&device| world.devices().is_a_door(device));
        if doors().next().is_some() {
            self.change_sight(visibility, self.sight().opened(world, doors()), time)?;
        }
        Ok(())
    }

    fn lure(&mut self, visibility: &mut VisibilityQuery<'_>, lure: Lure) -> Result<(), WorkLimitExceeded> {
        let now = lure.made_at;
        self.change_sight(visibility, self.sight().with(visibility.world(), lure, self.facts.down())?, now)
    }

    fn sight(&self) -> SightState {
        self.sight.as_deref().cloned().unwrap_or_default()
    }
}
