//! What happens in a level. A guard is known by his index.

use godot::prelude::*;
use underwick_rules::{COMPANION_DAMAGE, Enemy, Noise, Weapon};

use crate::{Rules, name_of, named};

#[godot_api(secondary)]
impl Rules {
    /// The generator's two sets of options for the next dungeon, and its `depth` from 1.
    #[func]
    fn get_order(&self) -> VarDictionary {
        let order = self.game.profile.order();
        let dungeon: VarDictionary = vdict! { "rooms" => order.rooms };
        let challenge: VarDictionary = vdict! { "seed" => order.seed as i64, "difficulty" => order.difficulty, "min_margin" => order.min_margin };
        vdict! { "dungeon" => &dungeon, "challenge" => &challenge, "depth" => i64::from(self.game.profile.depth) + 1 }
    }

    #[func]
    fn set_difficulty(&mut self, difficulty: f64) {
        self.game.profile.difficulty = difficulty;
    }

    #[func]
    fn enter(&mut self, venue: String, are_invulnerable: Array<bool>) {
        named(&venue)
            .into_iter()
            .for_each(|it| self.game.enter(it, &Vec::from_iter(are_invulnerable.iter_shared())));
    }

    /// How he did, or nothing if that does not decide the next dungeon.
    #[func]
    fn leave(&mut self, has_won: bool, time_of_the_plan: f64) -> VarDictionary {
        let did = self.game.leave(has_won, time_of_the_plan);
        did.map(|it| vdict! { "gave_up" => it.gave_up, "times_seen" => it.times_seen, "time_ratio" => it.time_ratio }).unwrap_or_default()
    }

    #[func]
    fn get_raid(&self) -> VarDictionary {
        let raid = &self.game.raid;
        vdict! { "time" => raid.time, "times_seen" => raid.times_seen, "gold" => raid.gold, "standing" => raid.standing() as i64 }
    }

    #[func]
    fn get_enemy(&self, guard: u32) -> VarDictionary {
        let told = |&(kind, health): &(Enemy, f64)| {
            vdict! { "kind" => &name_of(kind), "health" => health, "attack" => kind.mean_damage(), "pace" => kind.pace() }
        };
        self.game.raid.enemies.get(guard as usize).map(told).unwrap_or_default()
    }

    /// The `attack` and the `health` of the player and of his companion.
    #[func]
    fn get_allies(&self) -> Array<VarDictionary> {
        let allies = [
            (Weapon::Rifle.damage(), self.game.health),
            (COMPANION_DAMAGE, self.game.raid.companion_health()),
        ];
        allies.into_iter().map(|(attack, health)| vdict! { "attack" => attack, "health" => health }).collect()
    }

    #[func]
    fn get_earshot(noise: String) -> f64 {
        named(&noise).map_or(0.0, Noise::earshot)
    }

    #[func]
    fn can_reach(height: f64) -> bool {
        Enemy::can_reach(height)
    }

    #[func]
    fn hit(&mut self, guard: u32, weapon: String) -> bool {
        named(&weapon).is_some_and(|it| self.game.hit(guard as usize, it))
    }

    #[func]
    fn take_down(&mut self, guard: u32) {
        self.game.take_down(guard as usize);
    }

    #[func]
    fn hide(&mut self, guard: u32) {
        self.game.hide(guard as usize);
    }

    #[func]
    fn be_seen(&mut self) {
        self.game.raid.times_seen += 1;
    }

    #[func]
    fn suffer(&mut self, guard: u32, height: f64) -> f64 {
        self.game.suffer(guard as usize, height)
    }

    #[func]
    fn suffer_as_the_companion(&mut self, guard: u32) {
        self.game.suffer_as_the_companion(guard as usize);
    }

    #[func]
    fn is_companion_away(&self) -> bool {
        self.game.raid.companion_health() == 0.0
    }

    #[func]
    fn draw_the_sling(&mut self) -> bool {
        self.game.raid.draw_the_sling()
    }

    #[func]
    fn heal(&mut self, health: f64) {
        self.game.heal(health);
    }

    #[func]
    fn has_a_cog_to_find(&self) -> bool {
        self.game.has_a_cog_to_find()
    }

    #[func]
    fn pick_up(&mut self, pickup: String) -> bool {
        named(&pickup).is_some_and(|it| self.game.pick_up(it))
    }
}
