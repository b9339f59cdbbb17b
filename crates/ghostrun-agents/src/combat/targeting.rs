use ghostrun_world::rng::Rng;
use ghostrun_world::state::greatest_threat;

use super::{Battle, closest, least, standing};

/// With more enemies up than this, or more blows to beat them, looking ahead would take too long for a frame.
const MOST_ENEMIES_FORESEEN: usize = 16;
const MOST_BLOWS_FORESEEN: f64 = 200.0;

/// A way of choosing whom to strike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Targeting {
    /// Tries each target, plays the fight out by simple rules, and takes the one that ends best.
    #[default]
    LookAhead,
    /// Tremblay's threat ordering: the greatest attack times the health of all the others.
    Threat,
    /// The nearest.
    Closest,
    /// The weakest.
    LowestHealth,
    /// The hardest hitter.
    HighestAttack,
    /// Any.
    Random,
    /// Whom the player struck last, or if that one is down the closest.
    CopyPlayer,
}

impl Targeting {
    pub(super) fn choose(self, battle: &Battle, ally: usize, seed: u64) -> Option<usize> {
        let enemies = &battle.enemies;
        match self {
            Self::LookAhead => look_ahead(battle, ally),
            Self::Threat => greatest_threat(enemies.iter().map(|it| (it.attack, it.health))),
            Self::Closest => closest(enemies, battle.allies[ally].at),
            Self::LowestHealth => least(enemies, |_, it| it.health),
            Self::HighestAttack => least(enemies, |_, it| -it.attack),
            Self::Random => {
                let index = Rng::fast(seed).bits().checked_rem(standing(enemies).count() as u64)?;
                standing(enemies).nth(index as usize).map(|it| it.0)
            }
            Self::CopyPlayer => {
                let copied =
                    battle.players_target.filter(|&it| enemies.get(it).is_some_and(|it| it.health > 0.0));
                copied.or_else(|| closest(enemies, battle.allies[ally].at))
            }
        }
    }
}

/// The most attack removed for each blow spent. For one ally alone who lives through it, that is the best order.
fn best_value(battle: &Battle, ally: usize) -> Option<usize> {
    least(&battle.enemies, |_, it| -it.attack / (it.health / battle.allies[ally].attack).ceil())
}

fn look_ahead(battle: &Battle, ally: usize) -> Option<usize> {
    let weakest =
        standing(&battle.allies).map(|it| it.1.attack).filter(|&it| it > 0.0).fold(f64::INFINITY, f64::min);
    let blows: f64 = standing(&battle.enemies).map(|it| (it.1.health / weakest).ceil()).sum();
    if standing(&battle.enemies).count() > MOST_ENEMIES_FORESEEN
        || blows > MOST_BLOWS_FORESEEN
        || weakest.is_infinite()
    {
        return best_value(battle, ally);
    }
    least(&battle.enemies, |enemy, _| {
        let mut after = battle.clone();
        after.strike(ally, enemy);
        // Nobody sees a gain in a first blow unless the rest are to follow it.
        let by_finishing_him = after.clone().play_from(ally + 1, |it, ally| {
            Some(enemy).filter(|_| it.enemies[enemy].health > 0.0).or_else(|| best_value(it, ally))
        });
        -by_finishing_him.max(after.play_from(ally + 1, best_value))
    })
}
