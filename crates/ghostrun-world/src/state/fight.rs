//! The state of a fight, and the player's choice of target.
//!
//! The model is that of Tremblay's stealth tool: both sides stand still and trade blows in rounds, and the player
//! chooses targets by threat ordering.

use crate::ids::SensorId;
use crate::model::CombatStats;

/// A fight in progress.
#[derive(Clone, Debug)]
pub struct Fight {
    /// The guards who are still fighting, in the level file's order.
    pub(super) enemies: Vec<Enemy>,
    /// The time of the next round.
    pub next_round: f64,
    /// Whether a round has been fought. The player may keep moving until the first one.
    pub has_begun: bool,
}

/// A guard in a fight.
#[derive(Clone, Debug)]
pub(super) struct Enemy {
    pub guard: SensorId,
    pub stats: CombatStats,
    pub blows_taken: u32,
}

/// Threat ordering: the index of the enemy to strike next, or `None` if none has any health. Each enemy is given as
/// (attack, health).
///
/// An enemy's threat is his attack times the total health of the others, which measures the damage that he would do
/// if he were left for last. The first of the greatest threats is chosen.
pub fn greatest_threat(enemies: impl Iterator<Item = (f64, f64)> + Clone) -> Option<usize> {
    let standing = enemies.enumerate().filter(|(_, (_, health))| *health > 0.0);
    let total: f64 = standing.clone().map(|(_, (_, health))| health).sum();
    let threats = standing.map(|(index, (attack, health))| (index, attack * (total - health)));
    threats.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
}

impl Fight {
    /// The index in `enemies` of the player's next target. `blow` is the damage of one of the player's blows.
    pub(super) fn target(&self, blow: f64) -> usize {
        let health_left = move |enemy: &Enemy| enemy.stats.health - f64::from(enemy.blows_taken) * blow;
        let enemies = self.enemies.iter().map(|enemy| (enemy.stats.attack, health_left(enemy)));
        greatest_threat(enemies).unwrap_or(0)
    }

    /// One of the guards in the fight, for a message to name.
    pub(crate) fn first_enemy(&self) -> SensorId {
        self.enemies[0].guard
    }
}
