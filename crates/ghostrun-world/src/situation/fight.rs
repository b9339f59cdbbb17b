//! The standing fight of Tremblay's stealth tool, with his threat ordering as the player's choice of target.

use super::Situation;
use crate::format::Combat;
use crate::level::{Fighter, HEALTH_ROUNDING};

#[derive(Clone, Debug)]
pub struct Fight {
    /// In the level's order, each with the blows that he has taken.
    enemies: Vec<(usize, Fighter, u32)>,
    pub next_round: f64,
    /// Whether a round has been fought. The player has until then to come to a stop.
    pub has_begun: bool,
}

impl Fight {
    /// The enemy whose attack would cost most if he were left for last.
    fn target(&self, blow: f64) -> usize {
        let health = |&(_, fighter, taken): &(usize, Fighter, u32)| fighter.health - f64::from(taken) * blow;
        let total: f64 = self.enemies.iter().map(health).sum();
        let threat = |index: usize| self.enemies[index].1.attack * (total - health(&self.enemies[index]));
        (0..self.enemies.len()).fold(0, |best, index| if threat(index) > threat(best) { index } else { best })
    }

    pub fn an_enemy(&self) -> usize {
        self.enemies[0].0
    }
}

impl Situation {
    pub(super) fn engage(&mut self, combat: &Combat, guard: usize, fighter: Fighter, time: f64) {
        self.write().fought.push((guard, time));
        let begin = || {
            Box::new(Fight { enemies: Vec::new(), next_round: time + combat.round_time, has_begun: false })
        };
        let enemies = &mut self.fight.get_or_insert_with(begin).enemies;
        enemies.insert(enemies.partition_point(|it| it.0 < guard), (guard, fighter, 0));
    }

    /// The player strikes, and then all who are left do. Returns whether he lives.
    pub(super) fn fight_a_round(&mut self, combat: &Combat) -> bool {
        let Some(mut fight) = self.fight.take() else { return true };
        let target = fight.target(combat.attack);
        fight.enemies[target].2 += 1;
        fight.enemies.retain(|(_, fighter, taken)| *taken < fighter.blows);
        self.write().wounds += fight.enemies.iter().map(|(_, fighter, _)| fighter.attack).sum::<f64>();
        (fight.next_round, fight.has_begun) = (fight.next_round + combat.round_time, true);
        self.fight = (!fight.enemies.is_empty()).then_some(fight);
        self.ledger().wounds < combat.health * (1.0 - HEALTH_ROUNDING)
    }
}
