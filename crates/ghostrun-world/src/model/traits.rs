//! The per-guard rules: what the player can do to a guard, and how soon the guard notices the player.

use super::Detection;
use crate::format::{Guard, LevelDef};

/// The rules for one guard or laser, with the level's defaults filled in.
#[derive(Clone, Copy, Debug)]
pub struct SensorTraits {
    /// The distance from which the guard can be taken down by hand. It is 0 if he cannot be.
    pub reach: f64,
    /// The range of the longest weapon that can take the guard down. It is 0 if none can.
    pub shot_range: f64,
    /// Whether the guard must be down when a plan ends.
    pub must_be_down: bool,
    /// Whether the level names the guard as a `target`. That is one reason for `must_be_down`; `clear_all` is the
    /// other.
    pub is_target: bool,
    /// Whether this is a camera, a laser or the like, which cannot be taken down or fought.
    pub is_invulnerable: bool,
    /// The walking speed, in level units per second.
    pub speed: f64,
    /// The turning speed, in degrees per second. With `None`, the guard turns instantly. For a guard with a
    /// `turn_time`, it is the speed of a half turn.
    pub turn_speed: Option<f64>,
    /// Whether the guard reacts to noises and noisy floors.
    pub hears: bool,
    /// The guard's detection meter. Without one, he notices the player at once.
    pub meter: Option<MeterRates>,
    /// The guard's strength in a fight. It is `None` if he cannot be fought.
    pub combat: Option<CombatStats>,
}

/// How fast a detection meter fills and empties.
#[derive(Clone, Copy, Debug)]
pub struct MeterRates {
    /// The seconds of being sensed that fill an empty meter.
    pub notice_time: f64,
    /// The seconds of not being sensed that empty a full meter.
    pub forget_time: f64,
    /// A player who is sensed within this distance is noticed at once.
    pub instant_radius: f64,
}

/// A guard's strength in a fight.
#[derive(Clone, Copy, Debug)]
pub struct CombatStats {
    /// How many of the player's blows it takes to beat the guard.
    pub blows: u32,
    /// The guard's health at the start of a fight.
    pub health: f64,
    /// The damage that the guard does in each round.
    pub attack: f64,
    /// Whether a player at full health survives a fight with this guard alone.
    pub is_beatable: bool,
}

/// Health below this fraction of its starting value counts as 0. Ten blows of 0.1 then beat a health of 1, in spite
/// of rounding.
pub(crate) const HEALTH_ROUNDING: f64 = 1e-9;

impl SensorTraits {
    pub(super) fn new(def: &LevelDef, guard: &Guard) -> Self {
        let rules = &def.rules;
        let is_vulnerable = !guard.invulnerable && !guard.is_spared && rules.max_takedowns != Some(0);
        let loaded = def.player.weapons.iter().filter(|weapon| is_vulnerable && weapon.shots != Some(0));
        let meter = guard.meter.as_ref().or(rules.meter.as_ref()).map(|meter| MeterRates {
            notice_time: meter.notice_time,
            forget_time: meter.forget_time.unwrap_or(meter.notice_time),
            instant_radius: meter.instant_radius,
        });
        let combat_stats = rules.combat.as_ref().filter(|_| !guard.invulnerable).map(|combat| {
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
            reach: if is_vulnerable { guard.takedown_radius.unwrap_or(rules.takedown_radius) } else { 0.0 },
            shot_range: loaded.map(|weapon| weapon.range).fold(0.0, f64::max),
            must_be_down: guard.target || rules.clear_all && !guard.invulnerable,
            hears: guard.can_hear(),
            meter,
            combat: combat_stats,
            is_target: guard.target,
            is_invulnerable: guard.invulnerable,
            speed: guard.speed,
            turn_speed: guard.turn_speed.or(guard.turn_time.map(|time| 180.0 / time)),
        }
    }

    /// The greatest distance from which the guard can be taken down, by hand or with a weapon.
    #[inline]
    pub fn longest_reach(&self) -> f64 {
        self.reach.max(self.shot_range)
    }

    /// Whether a plan that may be noticed as far as `allowed` can beat this guard in a fight.
    pub fn can_be_beaten(&self, allowed: Detection) -> bool {
        allowed == Detection::Fought && self.combat.is_some_and(|it| it.is_beatable)
    }

    /// Whether a plan that may be noticed as far as `allowed` can be sensed by this guard and still go on.
    pub fn may_sense_in_a_valid_plan(&self, allowed: Detection) -> bool {
        self.can_be_beaten(allowed) || allowed > Detection::Unseen && self.meter.is_some()
    }
}
