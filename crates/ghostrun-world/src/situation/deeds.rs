//! What the player can do, when he can, and what comes of it.

use super::{Busy, Lure, Refusal, Scenery, Situation, Stock};
use crate::format::Action;
use crate::geometry::Vec2;
use crate::level::{Device, Effect, Site, Target, World};
use crate::patrol::TIME_ROUNDING;
use crate::sight::{Lookout, Overload};
use crate::text::quoted;

/// An `Action` with its ids looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Takedown(usize),
    Shoot {
        guard: usize,
        weapon: usize,
    },
    Drop,
    /// The device with this index.
    Use(usize),
    Throw {
        noisemaker: usize,
        to: Vec2,
    },
}

impl Deed {
    /// What `action` means to a player at `at`, or else what it names that the level lacks.
    pub fn of(world: &World, action: &Action, at: Vec2) -> Result<Self, String> {
        let player = &world.def.player;
        let guard = |id: &str| {
            world
                .guard_index(id)
                .ok_or_else(|| format!("guard {} cannot be taken down: there is no such guard", quoted(id)))
        };
        // Both ends of a passage go by one id, which means the nearer one that is not behind a wall.
        let nearest = |id: &str, is_a_distraction: bool| {
            let is_meant = |it: &Device| {
                it.id == id && it.is_a_distraction() == is_a_distraction && !matches!(it.site, Site::Area(_))
            };
            let distance = |it: &Device| match it.site {
                Site::Spot(spot)
                    if !world.can_reach(at, Target { radius: f64::MAX, ..Target::device(it, spot) }) =>
                {
                    f64::MAX
                }
                Site::Spot(spot) => spot.distance(at),
                _ => 0.0,
            };
            let named = world.devices.iter().enumerate().filter(|(_, it)| is_meant(it));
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
            Action::Shoot { guard: id, weapon } => {
                match player.weapons.iter().position(|it| it.id == *weapon) {
                    Some(weapon) => Ok(Self::Shoot { guard: guard(id)?, weapon }),
                    None => Err(format!("the player has no weapon {}", quoted(weapon))),
                }
            }
            Action::Throw { noisemaker, to } => {
                match player.noisemakers.iter().position(|it| it.id == *noisemaker) {
                    Some(noisemaker) => Ok(Self::Throw { noisemaker, to: (*to).into() }),
                    None => Err(format!("the player has no noisemaker {}", quoted(noisemaker))),
                }
            }
        }
    }

    pub fn to_action(self, world: &World) -> Action {
        let player = &world.def.player;
        match self {
            Self::Takedown(guard) => Action::Takedown(world.guard_id(guard).into()),
            Self::Shoot { guard, weapon } => Action::Shoot {
                guard: world.guard_id(guard).into(),
                weapon: player.weapons[weapon].id.clone(),
            },
            Self::Drop => Action::Drop,
            Self::Use(device) if world.devices[device].is_a_distraction() => {
                Action::Distract(world.devices[device].id.clone())
            }
            Self::Use(device) => Action::Use(world.devices[device].id.clone()),
            Self::Throw { noisemaker, to } => {
                Action::Throw { noisemaker: player.noisemakers[noisemaker].id.clone(), to: to.into() }
            }
        }
    }

    pub fn victim(self) -> Option<usize> {
        match self {
            Self::Takedown(guard) | Self::Shoot { guard, .. } => Some(guard),
            _ => None,
        }
    }
}

fn demand(is_met: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_met { Ok(()) } else { Err(refusal) }
}

impl Situation {
    /// Whether a player at `at` can do `deed` at `time`. Whether he is seen there is another matter.
    pub fn permits(&self, world: &World, deed: Deed, at: Vec2, time: f64) -> Result<(), Refusal> {
        self.is_free(world, time)?;
        match deed {
            Deed::Takedown(guard) => {
                let timeline = &self.watcher(world, guard).timeline;
                let (position, heading) = timeline.pose(time)?;
                self.permits_a_strike(world, guard, [at, position], || {
                    Ok([heading, timeline.pose_after(time)?.1])
                })
            }
            Deed::Shoot { guard, weapon } => {
                let (position, _) = self.watcher(world, guard).timeline.pose(time)?;
                self.permits_a_shot(world, guard, weapon, [at, position])
            }
            Deed::Drop if self.carrying.is_none() => Err(Refusal::NoBody),
            Deed::Drop if self.may_drop_at(world, at) => Ok(()),
            Deed::Drop => {
                Err(if world.hides_a_body(at) { Refusal::FullHidingSpot } else { Refusal::NoHidingSpot })
            }
            Deed::Use(device) => self.permits_use(world, &world.devices[device], at),
            Deed::Throw { noisemaker: index, to } => {
                let noisemaker = &world.def.player.noisemakers[index];
                demand(self.has_left(Stock::Noisemaker(index), Some(noisemaker.count)), Refusal::NoneLeft)?;
                world.within(at.distance(to), noisemaker.range)?;
                demand(world.bounds.grown(world.epsilon).contains(to), Refusal::OutOfBounds)?;
                demand(!self.is_parted(world, &world.veils.sealed, at, to), Refusal::Shielded)
            }
        }
    }

    /// For a free player and a guard at these places. `headings` are the guard's just before and just after.
    #[inline]
    pub fn permits_a_strike(
        &self,
        world: &World,
        guard: usize,
        [at, position]: [Vec2; 2],
        headings: impl FnOnce() -> Result<[f64; 2], Overload>,
    ) -> Result<(), Refusal> {
        let reach = world.guards[guard].role.reach;
        self.permits_a_takedown(world, guard, reach)?;
        self.reach(world, at, Target::guard(position, reach))?;
        let is_behind =
            world.back_arc().is_none() || headings()?.iter().all(|&it| world.is_behind(at - position, it));
        demand(is_behind, Refusal::NotBehind)
    }

    /// For a free player and a guard at these places.
    pub fn permits_a_shot(
        &self,
        world: &World,
        guard: usize,
        weapon: usize,
        [at, position]: [Vec2; 2],
    ) -> Result<(), Refusal> {
        let (stock, weapon) = (Stock::Shot(weapon), &world.def.player.weapons[weapon]);
        demand(self.has_left(stock, weapon.shots), Refusal::NoneLeft)?;
        self.permits_a_takedown(world, guard, world.guards[guard].role.shot_range)?;
        world.within(at.distance(position), weapon.range)?;
        demand(!self.is_parted(world, &world.opaque, at, position), Refusal::Shielded)
    }

    /// Whether the player is through with any deed and any fight at `time`.
    pub fn is_free(&self, world: &World, time: f64) -> Result<(), Refusal> {
        demand(self.fight.is_none(), Refusal::Fighting)?;
        self.is_through(world, time)
    }

    pub(super) fn is_through(&self, world: &World, time: f64) -> Result<(), Refusal> {
        self.busy.map_or(Ok(()), |Busy { until, .. }| {
            demand(time >= until * (1.0 - TIME_ROUNDING) - world.time_slack(), Refusal::Busy(until))
        })
    }

    fn permits_a_takedown(&self, world: &World, guard: usize, reach: f64) -> Result<(), Refusal> {
        demand(!world.is_invulnerable(guard), Refusal::Invulnerable)?;
        demand(reach > 0.0, Refusal::Forbidden)?;
        demand(self.is_up(guard), Refusal::AlreadyDone)?;
        demand(
            world.def.rules.max_takedowns.is_none_or(|most| self.takedowns < most as usize),
            Refusal::TooManyTakedowns,
        )?;
        self.carrying.map_or(Ok(()), |body| Err(Refusal::Carrying(body)))
    }

    /// The place that a player at `at` must be near to use `device`.
    pub fn place_of(&self, world: &World, device: &Device, at: Vec2) -> Result<Vec2, Refusal> {
        match device.site {
            Site::Spot(spot) => Ok(spot),
            Site::Door(door) => Ok(world.doors.region.polygons()[door].nearest_on_outline(at)),
            Site::Guard(guard) => self
                .ledger()
                .fallen
                .iter()
                .find(|it| it.0 == guard)
                .map(|it| it.1)
                .ok_or(Refusal::Needs(guard)),
            Site::Area(_) | Site::Nowhere => Err(Refusal::NoHandle),
        }
    }

    fn permits_use(&self, world: &World, device: &Device, at: Vec2) -> Result<(), Refusal> {
        demand(!self.facts.contains(device.fact), Refusal::AlreadyDone)?;
        self.reach(world, at, Target::device(device, self.place_of(world, device, at)?))?;
        device.needs.map_or(Ok(()), |fact| demand(self.facts.contains(fact), Refusal::Needs(fact)))?;
        match (&device.effect, self.carrying) {
            (Effect::Convey { takes_bodies: false, .. }, Some(body)) => Err(Refusal::Carrying(body)),
            _ => Ok(()),
        }
    }

    /// Does `deed`, whether or not it is permitted.
    pub fn apply(
        &mut self,
        lookout: &mut Lookout<'_>,
        deed: Deed,
        at: Vec2,
        time: f64,
    ) -> Result<(), Overload> {
        let world = lookout.world();
        match deed {
            Deed::Takedown(guard) => {
                self.fell(guard);
                (self.takedowns, self.carrying) =
                    (self.takedowns + 1, world.leaves_bodies().then_some(guard));
                world.loot_of(guard).for_each(|item| self.facts.insert(item.fact));
                let duration = world.def.rules.takedown_time;
                self.busy = (duration > 0.0).then_some(Busy { until: time + duration, emerges_at: None });
                Ok(())
            }
            Deed::Shoot { guard, weapon } => {
                let position = self.fell_from_afar(world, guard, time)?;
                self.takedowns += 1;
                if world.def.player.weapons[weapon].shots.is_some() {
                    self.spend(Stock::Shot(weapon));
                }
                if world.leaves_bodies() { self.lay(lookout, guard, position, time) } else { Ok(()) }
            }
            Deed::Drop => self.carrying.take().map_or(Ok(()), |body| self.lay(lookout, body, at, time)),
            Deed::Use(device) => self.set_off(lookout, device, time),
            Deed::Throw { noisemaker, to } => {
                self.spend(Stock::Noisemaker(noisemaker));
                self.lure(lookout, Lure::of_throw(world, noisemaker, to, time))
            }
        }
    }

    /// For a guard who was off his routine when he was shot.
    pub fn move_fallen(&mut self, guard: usize, to: Vec2) {
        self.write().fallen.iter_mut().filter(|it| it.0 == guard).for_each(|it| it.1 = to);
    }

    /// What he carries stays with him. Returns where that is.
    pub(super) fn fell_from_afar(
        &mut self,
        world: &World,
        guard: usize,
        time: f64,
    ) -> Result<Vec2, Overload> {
        let (position, _) = self.watcher(world, guard).timeline.pose(time)?;
        self.fell_at(guard, position);
        Ok(position)
    }

    /// By other means than the player's hands, so that what he carries lies `at` that place.
    pub fn fell_at(&mut self, guard: usize, at: Vec2) {
        self.fell(guard);
        self.write().fallen.push((guard, at));
    }

    pub(super) fn set_off(
        &mut self,
        lookout: &mut Lookout<'_>,
        index: usize,
        time: f64,
    ) -> Result<(), Overload> {
        let world = lookout.world();
        let device = &world.devices[index];
        match &device.effect {
            Effect::None => {}
            Effect::Heal(health) => self.write().wounds = (self.ledger().wounds - health).max(0.0),
            &Effect::Convey { to, time: duration, .. } => {
                self.busy = Some(Busy { until: time + duration, emerges_at: Some(to) });
                return Ok(());
            }
            Effect::Lure { .. } => {
                Lure::of_device(world, index, time).try_for_each(|it| self.lure(lookout, it))?
            }
        }
        let facts = || device.grants.iter().copied().chain([device.fact]);
        facts().for_each(|fact| self.fell(fact));
        let doors = || facts().filter(|&fact| world.is_a_door(fact));
        if doors().next().is_some() {
            self.change_scenery(lookout, self.scenery().opened(world, doors()), time)?;
        }
        Ok(())
    }

    fn lure(&mut self, lookout: &mut Lookout<'_>, lure: Lure) -> Result<(), Overload> {
        let now = lure.made_at;
        self.change_scenery(lookout, self.scenery().with(lookout.world(), lure, &self.facts)?, now)
    }

    fn scenery(&self) -> Scenery {
        self.scenery.as_deref().cloned().unwrap_or_default()
    }
}
