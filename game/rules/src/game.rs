//! [`Game`]: the whole state of a running game, with a method for each event that the engine reports.

use fastrand::Rng;
use serde::Deserialize;

use crate::quests::Quest;
use crate::{
    Conditions, Dialogue, EnemyKind, Gait, LocationKind, Look, Movement, MovementInput, Performance, Person,
    Profile, Refusal, Speeds, Stat, Visit, Ware, Weapon, WeaponEvent, WeaponInput, WeaponState, achievements,
};

/// From the paper.
const GOLD_PER_COG: u32 = 500;
const ROUNDS_PER_BOX: u32 = 30;

/// Something that the player can pick up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pickup {
    /// A box of rounds.
    Ammunition,
    /// The collectible. The yard and each dungeon have one.
    Cog,
}

/// A running game. Its methods identify a guard by the guard's index in the current level.
pub struct Game {
    /// The player's progress, which is the only part that is saved.
    pub profile: Profile,
    /// The state of the level that the player is in.
    pub visit: Visit,
    /// The player's health. At 0 the player is dead.
    pub health: f64,
    /// The direction of the player's view.
    pub look: Look,
    /// The player's gait and vertical speed.
    pub movement: Movement,
    /// The state of the player's weapons.
    pub weapons: WeaponState,
    /// Messages that have not been shown to the player yet.
    pub notices: Vec<String>,
    rng: Rng,
}

impl Game {
    /// Starts in the yard.
    pub fn new(profile: Profile) -> Self {
        Self {
            health: profile.upgrades.max_health(),
            rng: Rng::with_seed(profile.seed.into()),
            profile,
            visit: Visit::default(),
            look: Look::default(),
            movement: Movement::default(),
            weapons: WeaponState::default(),
            notices: Vec::new(),
        }
    }

    /// Enters a level at full health. `are_invulnerable` has an entry for each of the level's guards.
    pub fn enter(&mut self, location: LocationKind, are_invulnerable: &[bool]) {
        self.visit = Visit::new(location, are_invulnerable);
        self.health = self.profile.upgrades.max_health();
        self.movement = Movement::default();
        self.weapons = WeaponState::default();
    }

    /// Advances by `delta` seconds. Returns the player's velocity as x, y and z, and what the weapons did.
    pub fn step(
        &mut self,
        (movement_input, weapon_input): (MovementInput, WeaponInput),
        conditions: Conditions,
        speeds: Speeds,
        delta: f64,
    ) -> ([f64; 3], Vec<WeaponEvent>) {
        let Profile { kit, upgrades, .. } = &mut self.profile;
        self.visit.time += delta;
        let velocity =
            self.movement.step(movement_input, conditions, self.look.yaw, speeds, *upgrades, delta);
        let weapon_input = WeaponInput {
            is_running: self.movement.gait == Gait::Run,
            is_carrying: conditions.is_carrying,
            ..weapon_input
        };
        (velocity, self.weapons.step(weapon_input, kit, *upgrades, delta, &mut self.rng))
    }

    /// Whether gold and statistics change here. They do not in a level file, which the player could replay or
    /// write in order to farm rewards.
    fn counts_for_progress(&self) -> bool {
        self.visit.location != LocationKind::File
    }

    /// Adds one to a statistic, unless the player is in a level file. Quests that advance and new
    /// achievements each give a notice.
    pub fn record(&mut self, stat: Stat) {
        if !self.counts_for_progress() {
            return;
        }
        let old_log = self.profile.quest_log();
        let total = self.profile.count(stat).saturating_add(1);
        self.profile.counts.insert(stat, total);
        let changed = self.profile.quest_log().into_iter().filter(|entry| !old_log.contains(entry));
        self.notices.extend(changed.map(|entry| format!("{}. {}", entry.title, entry.status)));
        let earned = achievements::award(&mut self.profile);
        self.notices.extend(earned.iter().map(|achievement| format!("Achievement: {}", achievement.title)));
    }

    fn earn(&mut self, gold: u32) {
        let gold = if self.counts_for_progress() { gold } else { 0 };
        self.profile.earn(gold);
        self.visit.gold = self.visit.gold.saturating_add(gold);
    }

    /// Hits a guard with a weapon. Returns whether this hit brought the guard down.
    pub fn hit(&mut self, guard: usize, weapon: Weapon) -> bool {
        self.damage_guard(guard, weapon.damage(), Stat::Destroyed)
    }

    /// Takes a guard down by hand.
    pub fn take_down(&mut self, guard: usize) {
        self.damage_guard(guard, f64::MAX, Stat::TakenDown);
    }

    /// Returns whether the damage brought the guard down. If so, it pays the reward and records `stat`.
    fn damage_guard(&mut self, guard: usize, damage: f64, stat: Stat) -> bool {
        let Some(enemy) = self.visit.enemies.get_mut(guard).filter(|enemy| enemy.health > 0.0) else {
            return false;
        };
        enemy.health = (enemy.health - damage).max(0.0);
        let gold = enemy.kind.gold();
        let is_down = enemy.health == 0.0;
        if is_down {
            self.earn(gold);
            self.record(stat);
        }
        is_down
    }

    /// Records that a guard's body was hidden. Each body counts only once.
    pub fn hide_body(&mut self, guard: usize) {
        if self.visit.hidden_bodies.insert(guard) {
            self.record(Stat::BodiesHidden);
        }
    }

    /// Draws the damage of one attack by a guard. It is 0 if the guard is down.
    fn roll_damage(&mut self, guard: usize) -> f64 {
        let attacker = self.visit.enemies.get(guard).filter(|enemy| enemy.health > 0.0);
        attacker.map_or(0.0, |enemy| enemy.kind.roll_damage(&mut self.rng))
    }

    /// Applies a guard's attack to the player, whose feet are at `height`, and returns the damage. A player
    /// who dies loses half of the gold.
    pub fn attack_player(&mut self, guard: usize, height: f64) -> f64 {
        if self.health == 0.0 || !EnemyKind::can_reach(height) {
            return 0.0;
        }
        let damage = self.roll_damage(guard);
        self.health = (self.health - damage).max(0.0);
        if self.health == 0.0 && self.counts_for_progress() {
            let lost = self.profile.gold / 2;
            self.profile.gold -= lost;
            self.notices.push(format!("You dropped {lost} gold."));
            self.record(Stat::Deaths);
        }
        damage
    }

    /// Applies a guard's attack to the companion.
    pub fn attack_companion(&mut self, guard: usize) {
        let damage = self.roll_damage(guard);
        self.visit.damage_companion(damage);
    }

    /// Restores the player's health, up to the maximum.
    pub fn heal(&mut self, health: f64) {
        self.health = (self.health + health).min(self.profile.upgrades.max_health());
    }

    /// The key under which saves record the cog of the current location. `None` in a level file, which has no
    /// cog.
    fn cog_key(&self) -> Option<String> {
        match self.visit.location {
            LocationKind::Yard => Some("yard".into()),
            LocationKind::Dungeon => Some(format!("depth {}", self.profile.depth)),
            LocationKind::File => None,
        }
    }

    /// Whether the current location has a cog that the player has not found.
    pub fn has_a_cog_to_find(&self) -> bool {
        self.cog_key().is_some_and(|key| !self.profile.cogs.contains(&key))
    }

    /// Returns whether the player took the pickup. Ammunition is refused when the player can carry no more.
    pub fn pick_up(&mut self, pickup: Pickup) -> bool {
        match (pickup, self.cog_key()) {
            (Pickup::Ammunition, _) => {
                let rounds = self.profile.kit.add_rounds(ROUNDS_PER_BOX);
                self.notices.push(if rounds > 0 {
                    format!("+{rounds} rounds")
                } else {
                    "You can carry no more rounds.".into()
                });
                rounds > 0
            }
            (Pickup::Cog, Some(cog_key)) if self.profile.cogs.insert(cog_key.clone()) => {
                self.notices.push(format!("A golden cog! +{GOLD_PER_COG} gold"));
                self.earn(GOLD_PER_COG);
                self.record(Stat::Cogs);
                true
            }
            (Pickup::Cog, _) => false,
        }
    }

    /// Ends the visit. `has_won` says whether the player reached the exit. Returns the performance that
    /// decides the next dungeon's difficulty, or `None` if this was not a generated dungeon.
    pub fn leave(&mut self, has_won: bool, plan_duration: f64) -> Option<Performance> {
        let location = std::mem::take(&mut self.visit.location);
        let Visit { times_seen, time, .. } = self.visit;
        if location == LocationKind::Dungeon && has_won {
            self.profile.depth = self.profile.depth.saturating_add(1);
            self.record(Stat::Dungeons);
            if times_seen == 0 {
                self.record(Stat::DungeonsUnseen);
            }
            if self.visit.standing() == 0 {
                self.record(Stat::DungeonsCleared);
            }
        }
        let time_ratio = if plan_duration > 0.0 { time / plan_duration } else { 0.0 };
        (location == LocationKind::Dungeon).then_some(Performance {
            gave_up: !has_won,
            times_seen,
            time_ratio,
        })
    }

    /// Returns what this person says now. The person also pays for a quest whose target has been reached.
    pub fn talk(&mut self, person: Person) -> Dialogue {
        person.talk(&mut self.profile)
    }

    /// Accepts the quest that this person offers.
    pub fn accept(&mut self, person: Person) {
        if let Some(quest) = Quest::of(person, &self.profile) {
            quest.accept(&mut self.profile);
            self.notices.push(format!("New quest: {}", quest.title));
        }
    }

    /// Buys from the shop. An upgrade also restores full health. A refusal changes nothing.
    pub fn buy(&mut self, ware: Ware) -> Result<(), Refusal> {
        ware.buy(&mut self.profile)?;
        if ware != Ware::Ammunition {
            self.health = self.profile.upgrades.max_health();
            self.record(Stat::Upgrades);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
