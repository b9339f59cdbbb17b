//! The methods of `Rules` for entering and leaving a level, and for what happens in it. A guard is identified
//! by the guard's index in the level.

use godot::prelude::*;
use underwick_rules::{COMPANION_DAMAGE, Enemy, EnemyKind, Noise, Weapon};

use crate::{Rules, from_name, name_of};

#[godot_api(secondary)]
impl Rules {
    /// The generator's `dungeon` and `challenge` options for the next dungeon, and its `depth`, which counts
    /// from 1.
    #[func]
    fn get_order(&self) -> VarDictionary {
        let request = self.game.profile.next_dungeon();
        let dungeon: VarDictionary = vdict! { "rooms" => request.rooms };
        let challenge: VarDictionary = vdict! { "seed" => request.seed as i64, "difficulty" => request.difficulty, "min_margin" => request.min_margin };
        vdict! { "dungeon" => &dungeon, "challenge" => &challenge, "depth" => i64::from(self.game.profile.depth) + 1 }
    }

    /// Sets the next dungeon's difficulty, from 0 to 1.
    #[func]
    fn set_difficulty(&mut self, difficulty: f64) {
        self.game.profile.difficulty = difficulty;
    }

    /// Enters the "yard", a "dungeon" or a level "file". `are_invulnerable` has an entry for each guard.
    #[func]
    fn enter(&mut self, location: String, are_invulnerable: Array<bool>) {
        if let Some(location) = from_name(&location) {
            self.game.enter(location, &Vec::from_iter(are_invulnerable.iter_shared()));
        }
    }

    /// Ends the visit. Returns the player's performance, for `GhostrunMap.next_difficulty`, or an empty
    /// dictionary if this was not a generated dungeon.
    #[func]
    fn leave(&mut self, has_won: bool, plan_duration: f64) -> VarDictionary {
        let performance = self.game.leave(has_won, plan_duration);
        performance.map(|result| vdict! { "gave_up" => result.gave_up, "times_seen" => result.times_seen, "time_ratio" => result.time_ratio }).unwrap_or_default()
    }

    /// The results of the visit so far. `standing` is the number of sentries that can still be brought down.
    #[func]
    fn get_raid(&self) -> VarDictionary {
        let visit = &self.game.visit;
        vdict! { "time" => visit.time, "times_seen" => visit.times_seen, "gold" => visit.gold, "standing" => visit.standing() as i64 }
    }

    /// A sentry's `kind`, `health`, mean `attack` and `pace`, or an empty dictionary for an unknown index.
    #[func]
    fn get_enemy(&self, guard: u32) -> VarDictionary {
        let describe = |&Enemy { kind, health }: &Enemy| {
            vdict! { "kind" => &name_of(kind), "health" => health, "attack" => kind.mean_damage(), "pace" => kind.pace() }
        };
        self.game.visit.enemies.get(guard as usize).map(describe).unwrap_or_default()
    }

    /// The `attack` and the `health` of the player and then of the companion.
    #[func]
    fn get_allies(&self) -> Array<VarDictionary> {
        let allies = [
            (Weapon::Rifle.damage(), self.game.health),
            (COMPANION_DAMAGE, self.game.visit.companion_health()),
        ];
        allies.into_iter().map(|(attack, health)| vdict! { "attack" => attack, "health" => health }).collect()
    }

    /// How far a noise such as "rifle" carries, in metres.
    #[func]
    fn get_earshot(noise: String) -> f64 {
        from_name(&noise).map_or(0.0, Noise::earshot)
    }

    /// Whether a sentry can hit someone whose feet are at this height.
    #[func]
    fn can_reach(height: f64) -> bool {
        EnemyKind::can_reach(height)
    }

    /// Hits a guard with a weapon. Returns whether this hit brought the guard down.
    #[func]
    fn hit(&mut self, guard: u32, weapon: String) -> bool {
        from_name(&weapon).is_some_and(|weapon| self.game.hit(guard as usize, weapon))
    }

    /// Records a take-down by hand.
    #[func]
    fn take_down(&mut self, guard: u32) {
        self.game.take_down(guard as usize);
    }

    /// Records that a guard's body was hidden.
    #[func]
    fn hide(&mut self, guard: u32) {
        self.game.hide_body(guard as usize);
    }

    /// Records that a guard has noticed the player.
    #[func]
    fn be_seen(&mut self) {
        self.game.visit.times_seen += 1;
    }

    /// Applies a guard's attack to the player, whose feet are at `height`. Returns the damage.
    #[func]
    fn suffer(&mut self, guard: u32, height: f64) -> f64 {
        self.game.attack_player(guard as usize, height)
    }

    /// Applies a guard's attack to the companion.
    #[func]
    fn suffer_as_the_companion(&mut self, guard: u32) {
        self.game.attack_companion(guard as usize);
    }

    /// Whether the companion has lost all health and retreated for a while.
    #[func]
    fn is_companion_away(&self) -> bool {
        self.game.visit.companion_health() == 0.0
    }

    /// Returns whether the companion can shoot now. If so, the wait for the next shot begins.
    #[func]
    fn draw_the_sling(&mut self) -> bool {
        self.game.visit.try_fire_sling()
    }

    /// Restores the player's health, up to the maximum.
    #[func]
    fn heal(&mut self, health: f64) {
        self.game.heal(health);
    }

    /// Whether the current location has a cog that the player has not found.
    #[func]
    fn has_a_cog_to_find(&self) -> bool {
        self.game.has_a_cog_to_find()
    }

    /// Picks up "ammunition" or a "cog". Returns whether the player took it.
    #[func]
    fn pick_up(&mut self, pickup: String) -> bool {
        from_name(&pickup).is_some_and(|pickup| self.game.pick_up(pickup))
    }
}
