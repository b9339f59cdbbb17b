//! The player's size, speeds and equipment.

use crate::format::{Noisemaker, Player, Weapon};
use crate::geometry::Vec2;
use crate::ids::{IdVec, NoisemakerId, WeaponId};
use crate::senses::{Cone, Sense, SenseKind};

/// What never changes about a player. [`crate::state::PlayerState`] holds what does.
#[derive(Debug)]
pub struct PlayerTraits {
    /// Where the player is at t = 0.
    pub start: Vec2,
    /// The top speed when upright and carrying nothing, in level units per second.
    pub speed: f64,
    /// The radius of the player's body, which obstacles and laser beams act on.
    pub radius: f64,
    /// The radius of the disc that guards can see. With 0, they see only the player's centre.
    pub visible_radius: f64,
    /// What the player can shoot with.
    pub weapons: IdVec<WeaponId, Weapon>,
    /// What the player can throw.
    pub noisemakers: IdVec<NoisemakerId, Noisemaker>,
    carry_speed: f64,
    crouch_speed: Option<f64>,
}

impl PlayerTraits {
    pub(super) fn new(player: &Player) -> Self {
        Self {
            start: player.start.into(),
            speed: player.speed,
            radius: player.radius,
            visible_radius: player.visible_radius,
            weapons: player.weapons.clone().into(),
            noisemakers: player.noisemakers.clone().into(),
            carry_speed: player.carry_speed.unwrap_or(player.speed),
            crouch_speed: player.crouch_speed,
        }
    }

    /// The top speed of an upright player.
    #[inline]
    pub fn top_speed(&self, is_carrying: bool) -> f64 {
        if is_carrying { self.carry_speed } else { self.speed }
    }

    /// The top speed in any stance. A player who both carries and crouches has the lower of the two speeds.
    #[inline]
    pub fn speed_when(&self, is_carrying: bool, is_crouched: bool) -> f64 {
        self.top_speed(is_carrying).min(self.crouch_speed.filter(|_| is_crouched).unwrap_or(f64::INFINITY))
    }

    /// Whether the level lets the player crouch.
    #[inline]
    pub fn can_crouch(&self) -> bool {
        self.crouch_speed.is_some()
    }

    /// A sense that looks for this player. Sight acts on his visible disc, a beam on his whole body, and the other
    /// senses on his centre.
    pub(crate) fn sense(&self, kind: SenseKind, cone: Cone) -> Sense {
        let player_radius = match kind {
            SenseKind::Sight | SenseKind::FarSight => self.visible_radius,
            SenseKind::Beam => self.radius,
            SenseKind::Smell | SenseKind::Hearing | SenseKind::Touch | SenseKind::Proximity => 0.0,
        };
        Sense { kind, cone, aim: 0.0, player_radius }
    }

    /// Whether the player starts with anything to throw.
    pub fn can_throw(&self) -> bool {
        self.noisemakers.iter().any(|noisemaker| noisemaker.count > 0)
    }
}
