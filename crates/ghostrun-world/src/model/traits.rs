//! What the player can do about a guard, and how soon the guard notices him.

use super::Detection;
use crate::format::{Guard, LevelDef};

/// A guard's own settings and the level's, resolved.
#[derive(Clone, Copy, Debug)]
pub struct SensorTraits {
    /// Of a take-down by hand. 0 if there can be none.
    pub reach: f64,
    /// The range of the longest weapon that can take him down, or 0.
    pub shot_range: f64,
    /// Whether he must be down at the end.
    pub must_be_down: bool,
    /// Whether the level names him as a target, which is one reason why he may have to be down.
    pub is_target: bool,
    /// Whether this is a camera, a laser or the like, which cannot be taken down or fought.
    pub is_invulnerable: bool,
    /// His walking speed, in level units per second.
    pub speed: f64,
    /// His turning speed, in degrees per second. With `None`, he turns instantly.
    pub turn_speed: Option<f64>,
    pub hears: bool,
    pub meter: Option<MeterRates>,
    pub combat: Option<CombatStats>,
}

/// A detection meter, which is full at 1.
#[derive(Clone, Copy, Debug)]
pub struct MeterRates {
    pub notice_time: f64,
    pub forget_time: f64,
    pub instant_radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct CombatStats {
    /// The player's blows that he takes to fall.
    pub blows: u32,
    pub health: f64,
    pub attack: f64,
    /// Whether the player survives him alone, from full health.
    pub is_beatable: bool,
}

/// Health this near to 0, as a share of what it was at first, is 0. It keeps decimal fractions exact.
pub(crate) const HEALTH_ROUNDING: f64 = 1e-9;

impl SensorTraits {
    pub(super) fn new(def: &LevelDef, guard: &Guard) -> Self {
        let rules = &def.rules;
        let is_mortal = !guard.invulnerable && !guard.is_spared && rules.max_takedowns != Some(0);
        let loaded = def.player.weapons.iter().filter(|weapon| is_mortal && weapon.shots != Some(0));
        let meter = guard.meter.as_ref().or(rules.meter.as_ref()).map(|meter| MeterRates {
            notice_time: meter.notice_time,
            forget_time: meter.forget_time.unwrap_or(meter.notice_time),
            instant_radius: meter.instant_radius,
        });
        let fighter = rules.combat.as_ref().filter(|_| !guard.invulnerable).map(|combat| {
            let (health, attack) =
                (guard.health.unwrap_or(combat.guard_health), guard.attack.unwrap_or(combat.guard_attack));
            let blows = (health * (1.0 - HEALTH_ROUNDING) / combat.attack).ceil().max(1.0);
            CombatStats {
                blows: blows as u32,
                health,
                attack,
                is_beatable: (blows - 1.0) * attack < combat.health,
            }
        });
        Self {
            reach: if is_mortal { guard.takedown_radius.unwrap_or(rules.takedown_radius) } else { 0.0 },
            shot_range: loaded.map(|weapon| weapon.range).fold(0.0, f64::max),
            must_be_down: guard.target || rules.clear_all && !guard.invulnerable,
            hears: guard.can_hear(),
            meter,
            combat: fighter,
            is_target: guard.target,
            is_invulnerable: guard.invulnerable,
            speed: guard.speed,
            turn_speed: guard.turn_speed,
        }
    }

    /// How far off he can be taken down, by hand or with a weapon.
    #[inline]
    pub fn longest_reach(&self) -> f64 {
        self.reach.max(self.shot_range)
    }

    /// Whether a plan that may go as far as `allowed` can get the better of him in a fight.
    pub fn can_be_beaten(&self, allowed: Detection) -> bool {
        allowed == Detection::Fought && self.combat.is_some_and(|it| it.is_beatable)
    }

    /// Whether such a plan may be sensed by him and go on.
    pub fn can_be_dared(&self, allowed: Detection) -> bool {
        self.can_be_beaten(allowed) || allowed > Detection::Unseen && self.meter.is_some()
    }
}
