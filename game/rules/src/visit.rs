//! The state of one visit to a level: its sentries, the companion and the player's results. It is not saved.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::{Enemy, EnemyKind};

/// The damage of a stone from the companion's sling.
pub const COMPANION_DAMAGE: f64 = 10.0;
/// The range of the companion's sling.
pub const COMPANION_RANGE: f64 = 10.0;
const COMPANION_HEALTH: f64 = 120.0;
/// The time between two of the companion's shots.
const SLING_TIME: f64 = 1.2;
/// How long the companion stays away after losing all health.
const RETREAT_TIME: f64 = 20.0;

/// The kind of location that the player is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LocationKind {
    /// The hub.
    #[default]
    Yard,
    /// A generated dungeon.
    Dungeon,
    /// A level file. Nothing that happens in it counts towards the player's progress.
    File,
}

/// Something that guards hear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Noise {
    Footstep,
    Knife,
    Bolt,
    Rifle,
    Grenade,
}

impl Noise {
    /// How far the noise carries, measured around the walls.
    pub fn earshot(self) -> f64 {
        match self {
            Self::Footstep | Self::Knife => 4.0,
            Self::Bolt => 7.0,
            Self::Rifle => 16.0,
            Self::Grenade => 24.0,
        }
    }
}

/// Everything that lasts only until the player leaves the level.
#[derive(Clone, Debug, Default)]
pub struct Visit {
    /// The kind of location that is being visited.
    pub location: LocationKind,
    /// The sentries, by guard index.
    pub enemies: Vec<Enemy>,
    /// The time since the player entered.
    pub time: f64,
    /// How many times a guard has noticed the player.
    pub times_seen: u32,
    /// The gold that the player has earned in this visit.
    pub gold: u32,
    /// The indices of the guards whose bodies have been hidden.
    pub(crate) hidden_bodies: BTreeSet<usize>,
    companion_damage_taken: f64,
    companion_away_until: f64,
    sling_ready_at: f64,
}

impl Visit {
    /// `are_invulnerable` has an entry for each of the level's guards.
    pub(crate) fn new(location: LocationKind, are_invulnerable: &[bool]) -> Self {
        let enemies = are_invulnerable.iter().enumerate().map(|(index, &is_invulnerable)| {
            let kind = EnemyKind::of(index, is_invulnerable);
            Enemy { kind, health: kind.max_health() }
        });
        Self { location, enemies: enemies.collect(), ..Self::default() }
    }

    /// The number of sentries that can still be brought down.
    pub fn standing(&self) -> usize {
        self.enemies.iter().filter(|enemy| enemy.health > 0.0 && enemy.kind != EnemyKind::Eye).count()
    }

    /// The companion's remaining health. It is 0 while the companion is away.
    pub fn companion_health(&self) -> f64 {
        if self.time < self.companion_away_until {
            0.0
        } else {
            COMPANION_HEALTH - self.companion_damage_taken
        }
    }

    /// A companion who loses all health retreats, and later returns at full health.
    pub(crate) fn damage_companion(&mut self, damage: f64) {
        self.companion_damage_taken += damage;
        if self.companion_damage_taken >= COMPANION_HEALTH {
            self.companion_damage_taken = 0.0;
            self.companion_away_until = self.time + RETREAT_TIME;
        }
    }

    /// Returns whether the companion can shoot now. If so, the wait for the next shot begins.
    pub fn try_fire_sling(&mut self) -> bool {
        let is_ready = self.time >= self.sling_ready_at && self.companion_health() > 0.0;
        if is_ready {
            self.sling_ready_at = self.time + SLING_TIME;
        }
        is_ready
    }
}
