//! The strategies for choosing which enemy to strike.

use ghostrun_world::rng::Rng;
use ghostrun_world::state::greatest_threat;

use super::{Battle, closest, min_by, standing};

/// With more enemies up than this, looking ahead would take too long for a frame.
const MAX_LOOK_AHEAD_ENEMIES: usize = 16;
/// Looking ahead would also take too long if the weakest ally needed more blows than this to win.
const MAX_LOOK_AHEAD_BLOWS: f64 = 200.0;

/// A strategy for choosing which enemy to strike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Targeting {
    /// Tries each target, plays the fight out by simple rules, and takes the target that ends best.
    #[default]
    LookAhead,
    /// Tremblay's threat ordering: the enemy with the greatest attack times the total health of the other enemies.
    Threat,
    /// The nearest enemy.
    Closest,
    /// The enemy with the least health.
    LowestHealth,
    /// The enemy with the greatest attack.
    HighestAttack,
    /// Any enemy who is up, with equal probability.
    Random,
    /// The enemy whom the player struck last, or the closest if that one is down.
    CopyPlayer,
}

impl Targeting {
    /// The index of the enemy for `ally` to strike, or `None` if all are down.
    pub(super) fn choose(self, battle: &Battle, ally: usize, seed: u64) -> Option<usize> {
        let enemies = &battle.enemies;
        match self {
            Self::LookAhead => look_ahead(battle, ally),
            Self::Threat => greatest_threat(enemies.iter().map(|enemy| (enemy.attack, enemy.health))),
            Self::Closest => closest(enemies, battle.allies[ally].at),
            Self::LowestHealth => min_by(enemies, |_, enemy| enemy.health),
            Self::HighestAttack => min_by(enemies, |_, enemy| -enemy.attack),
            Self::Random => {
                let index = Rng::fast(seed).bits().checked_rem(standing(enemies).count() as u64)?;
                standing(enemies).nth(index as usize).map(|(enemy, _)| enemy)
            }
            Self::CopyPlayer => {
                let copied = battle
                    .players_target
                    .filter(|&index| enemies.get(index).is_some_and(|enemy| enemy.health > 0.0));
                copied.or_else(|| closest(enemies, battle.allies[ally].at))
            }
        }
    }
}

/// The enemy who has the most attack for each blow that it takes to bring him down. This greedy order is optimal for a
/// single ally who survives.
fn greedy_target(battle: &Battle, ally: usize) -> Option<usize> {
    min_by(&battle.enemies, |_, enemy| -enemy.attack / (enemy.health / battle.allies[ally].attack).ceil())
}

/// A rollout search: scores each target by playing the rest of the fight greedily.
fn look_ahead(battle: &Battle, ally: usize) -> Option<usize> {
    let weakest = standing(&battle.allies)
        .map(|(_, ally)| ally.attack)
        .filter(|&attack| attack > 0.0)
        .fold(f64::INFINITY, f64::min);
    let blows: f64 = standing(&battle.enemies).map(|(_, enemy)| (enemy.health / weakest).ceil()).sum();
    if standing(&battle.enemies).count() > MAX_LOOK_AHEAD_ENEMIES
        || blows > MAX_LOOK_AHEAD_BLOWS
        || weakest.is_infinite()
    {
        return greedy_target(battle, ally);
    }
    min_by(&battle.enemies, |enemy, _| {
        let mut after = battle.clone();
        after.strike(ally, enemy);
        // One blow alone gains nothing, so also try a rollout in which everyone first finishes this enemy.
        let score_if_finished = after.clone().play_from(ally + 1, |rollout, ally| {
            Some(enemy)
                .filter(|_| rollout.enemies[enemy].health > 0.0)
                .or_else(|| greedy_target(rollout, ally))
        });
        -score_if_finished.max(after.play_from(ally + 1, greedy_target))
    })
}
