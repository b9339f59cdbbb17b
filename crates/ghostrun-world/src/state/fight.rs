//! The standing fight of Tremblay's stealth tool, with his threat ordering as the player's choice of target.

use super::{PlayerState, WorldState};
use crate::format::Combat;
use crate::geometry::Vec2;
use crate::ids::SensorId;
use crate::model::{CombatStats, HEALTH_ROUNDING, World};
use crate::terrain::Target;

/// The shares of a round, after a guard has noticed the player, at which his routine is tried for a clear line.
const STEPS_ON: [f64; 7] = [0.0, 0.004, 0.016, 0.063, 0.25, 0.5, 1.0];

#[derive(Clone, Debug)]
pub struct Fight {
    /// In the level's order, each with the blows that he has taken.
    enemies: Vec<(SensorId, CombatStats, u32)>,
    pub next_round: f64,
    /// Whether a round has been fought. The player has until then to come to a stop.
    pub has_begun: bool,
}

/// Of enemies, each an attack and a health, the first of those still up whose attack would cost most if he were left for last.
pub fn greatest_threat(enemies: impl Iterator<Item = (f64, f64)> + Clone) -> Option<usize> {
    let standing = enemies.enumerate().filter(|(_, (_, health))| *health > 0.0);
    let total: f64 = standing.clone().map(|(_, (_, health))| health).sum();
    let threats = standing.map(|(index, (attack, health))| (index, attack * (total - health)));
    threats.reduce(|best, it| if it.1 > best.1 { it } else { best }).map(|it| it.0)
}

impl Fight {
    fn target(&self, blow: f64) -> usize {
        let enemies =
            self.enemies.iter().map(|&(_, it, taken)| (it.attack, it.health - f64::from(taken) * blow));
        greatest_threat(enemies).unwrap_or(0)
    }

    pub fn an_enemy(&self) -> SensorId {
        self.enemies[0].0
    }
}

impl PlayerState {
    pub(super) fn engage(&mut self, combat: &Combat, guard: SensorId, fighter: CombatStats, time: f64) {
        self.history_mut().fought.push((guard, time));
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
        let (guard, fighter, taken) = &mut fight.enemies[target];
        *taken += 1;
        if *taken >= fighter.blows {
            self.history_mut().beaten.push((*guard, fight.next_round));
            fight.enemies.remove(target);
        }
        self.history_mut().wounds += fight.enemies.iter().map(|(_, fighter, _)| fighter.attack).sum::<f64>();
        (fight.next_round, fight.has_begun) = (fight.next_round + combat.round_time, true);
        self.fight = (!fight.enemies.is_empty()).then_some(fight);
        self.history().wounds < combat.health * (1.0 - HEALTH_ROUNDING)
    }
}

impl WorldState {
    /// An enemy whom a player at `at` cannot strike, since something is in between. A fight has no range.
    ///
    /// A guard who comes round a corner notices the player while the line between them still grazes it. So he may be
    /// struck where he noticed him, or up to a round further along his routine, short of any obstacle on it.
    pub(super) fn enemy_out_of_reach(&self, world: &World, at: Vec2) -> Option<SensorId> {
        let (fight, combat) = self.player.fight.as_ref().zip(world.rules().combat.as_ref())?;
        let is_in_reach = |guard: SensorId, noticed_at: f64| {
            let timeline = &self.sensor(world, guard).timeline;
            let poses =
                STEPS_ON.iter().flat_map(|share| timeline.pose(noticed_at + share * combat.round_time));
            let mut last_place = None;
            for (index, (place, _)) in poses.enumerate() {
                if last_place
                    .is_some_and(|last| self.is_line_blocked(world, world.terrain().solid(), place, last))
                {
                    break;
                }
                if self.reach(world, at, Target::guard(place, f64::MAX)).is_ok() {
                    return true;
                }
                // The first, tiny step is free, since he may have noticed the player from a wall's very face.
                last_place = (index > 0).then_some(place);
            }
            false
        };
        let mut enemies = self
            .player
            .history()
            .fought
            .iter()
            .filter(|it| fight.enemies.iter().any(|enemy| enemy.0 == it.0));
        enemies.find(|&&(guard, time)| !is_in_reach(guard, time)).map(|it| it.0)
    }
}
