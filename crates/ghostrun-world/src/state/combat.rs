//! The rules of a fight: how a guard joins one, what a round does, and which enemies the player can strike.

use super::fight::{Enemy, Fight};
use super::{PlayerState, WorldState};
use crate::format::Combat;
use crate::geometry::Vec2;
use crate::ids::SensorId;
use crate::model::{CombatStats, HEALTH_ROUNDING, World};
use crate::terrain::Target;

/// The fractions of a round, counted from when a guard notices the player, at which the guard's routine is tested
/// for a clear line to the player.
const ROUND_FRACTIONS: [f64; 7] = [0.0, 0.004, 0.016, 0.063, 0.25, 0.5, 1.0];

impl PlayerState {
    /// Adds `guard` to the player's fight at `time`, and starts a fight if there is none.
    pub(super) fn engage(&mut self, combat: &Combat, guard: SensorId, stats: CombatStats, time: f64) {
        self.history_mut().fought.push((guard, time));
        let begin = || {
            Box::new(Fight { enemies: Vec::new(), next_round: time + combat.round_time, has_begun: false })
        };
        let enemies = &mut self.fight.get_or_insert_with(begin).enemies;
        let position = enemies.partition_point(|enemy| enemy.guard < guard);
        enemies.insert(position, Enemy { guard, stats, blows_taken: 0 });
    }

    /// Fights one round: the player strikes, and then every enemy who is left strikes. Returns whether the player
    /// survives.
    pub(super) fn fight_a_round(&mut self, combat: &Combat) -> bool {
        let Some(mut fight) = self.fight.take() else { return true };
        let target = fight.target(combat.attack);
        let enemy = &mut fight.enemies[target];
        enemy.blows_taken += 1;
        if enemy.blows_taken >= enemy.stats.blows {
            self.history_mut().beaten.push((enemy.guard, fight.next_round));
            fight.enemies.remove(target);
        }
        self.history_mut().wounds += fight.enemies.iter().map(|enemy| enemy.stats.attack).sum::<f64>();
        fight.next_round += combat.round_time;
        fight.has_begun = true;
        self.fight = (!fight.enemies.is_empty()).then_some(fight);
        self.history().wounds < combat.health * (1.0 - HEALTH_ROUNDING)
    }
}

impl WorldState {
    /// An enemy whom a player at `at` cannot strike because an obstacle is in between. Distance does not matter in
    /// a fight.
    ///
    /// A guard who comes round a corner notices the player while the line between them still grazes that corner. So
    /// the guard may be struck where he noticed the player, or up to one round further along his routine, as long
    /// as that does not take him through an obstacle.
    pub(super) fn enemy_out_of_reach(&self, world: &World, at: Vec2) -> Option<SensorId> {
        let (fight, combat) = self.player.fight.as_ref().zip(world.rules().combat.as_ref())?;
        let is_in_reach = |guard: SensorId, noticed_at: f64| {
            let timeline = &self.sensor(world, guard).timeline;
            let poses = ROUND_FRACTIONS
                .iter()
                .flat_map(|fraction| timeline.pose(noticed_at + fraction * combat.round_time));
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
                // The first, tiny step is not tested for obstacles, since the guard may have been on the very face
                // of a wall.
                last_place = (index > 0).then_some(place);
            }
            false
        };
        let is_fighting = |guard: SensorId| fight.enemies.iter().any(|enemy| enemy.guard == guard);
        let mut fought = self.player.history().fought.iter().copied();
        fought.find(|&(guard, time)| is_fighting(guard) && !is_in_reach(guard, time)).map(|(guard, _)| guard)
    }
}
