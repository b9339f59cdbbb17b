//! The player's actions with typed ids in place of a plan file's names, and the conversions between the two.

use crate::format::Action;
use crate::geometry::Vec2;
use crate::ids::{DeviceId, NoisemakerId, SensorId, WeaponId};
use crate::model::{Device, Site, World};
use crate::terrain::Target;
use crate::text::quoted;

/// An [`Action`] whose names have been resolved to typed ids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResolvedAction {
    /// Take this guard down by hand.
    Takedown(SensorId),
    /// Take a guard down with a weapon.
    Shoot {
        /// The guard who is shot.
        guard: SensorId,
        /// The weapon that is fired.
        weapon: WeaponId,
    },
    /// Put down the body that the player carries.
    Drop,
    /// Use this device, which may be a distraction.
    Use(DeviceId),
    /// Throw a noisemaker.
    Throw {
        /// The kind of noisemaker.
        noisemaker: NoisemakerId,
        /// Where it lands.
        to: Vec2,
    },
}

impl ResolvedAction {
    /// Resolves `action` for a player at `at`. The error is a message that says which name the level lacks.
    pub fn of(world: &World, action: &Action, at: Vec2) -> Result<Self, String> {
        let player = &world.player();
        let guard = |id: &str| {
            world
                .sensors()
                .find(id)
                .ok_or_else(|| format!("guard {} cannot be taken down: there is no such guard", quoted(id)))
        };
        // Both ends of a passage have one name. It means the nearer end that is not behind a wall.
        let nearest = |id: &str, is_a_distraction: bool| {
            let is_meant = |device: &Device| {
                device.name == id
                    && device.is_a_distraction() == is_a_distraction
                    && !matches!(device.site, Site::Area)
            };
            let distance = |device: &Device| match device.site {
                Site::Spot(spot)
                    if !world.terrain().can_reach(at, Target { radius: f64::MAX, ..device.target(spot) }) =>
                {
                    f64::MAX
                }
                Site::Spot(spot) => spot.distance(at),
                _ => 0.0,
            };
            let named = world.devices().entries().filter(|(_, device)| is_meant(device));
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

    /// The action as a plan file names it.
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

    /// The guard whom the action takes down, by hand or with a weapon.
    pub fn victim(self) -> Option<SensorId> {
        match self {
            Self::Takedown(guard) | Self::Shoot { guard, .. } => Some(guard),
            _ => None,
        }
    }
}
