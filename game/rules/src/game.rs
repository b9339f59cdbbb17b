//! What comes of each thing that happens.

use fastrand::Rng;
use serde::Deserialize;

use crate::quests::Quest;
use crate::{
    Arms, Count, Enemy, Footing, Gait, Grip, Legs, Look, Performance, Person, Profile, Raid, Refusal, Speeds,
    Stick, Stroke, Talk, Venue, Ware, Weapon, achievements,
};

/// The paper's.
const GOLD_OF_A_COG: u32 = 500;
const ROUNDS_IN_A_BOX: u32 = 30;

/// Something that lies about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pickup {
    /// A box of rounds.
    Ammunition,
    /// The collectible, of which each place has one.
    Cog,
}

/// A player and where he is.
pub struct Game {
    /// What is saved.
    pub profile: Profile,
    /// The level that he is in.
    pub raid: Raid,
    /// At 0 he is dead.
    pub health: f64,
    /// Where he looks.
    pub look: Look,
    /// How he moves.
    pub legs: Legs,
    /// What his hands do.
    pub arms: Arms,
    /// What he has not been told yet.
    pub notices: Vec<String>,
    dice: Rng,
}

impl Game {
    /// In the yard.
    pub fn new(profile: Profile) -> Self {
        let (raid, look, legs, arms, notices) = Default::default();
        Self {
            health: profile.upgrades.health(),
            dice: Rng::with_seed(profile.seed.into()),
            profile,
            raid,
            look,
            legs,
            arms,
            notices,
        }
    }

    /// He comes unhurt. Each guard is given by whether he is invulnerable.
    pub fn enter(&mut self, venue: Venue, guards: &[bool]) {
        (self.raid, self.health) = (Raid::new(venue, guards), self.profile.upgrades.health());
        (self.legs, self.arms) = Default::default();
    }

    /// Lets `time` pass, and gives his velocity and what his hands do in it.
    pub fn step(
        &mut self,
        (stick, grip): (Stick, Grip),
        footing: Footing,
        speeds: Speeds,
        time: f64,
    ) -> ([f64; 3], Vec<Stroke>) {
        let Profile { kit, upgrades, .. } = &mut self.profile;
        self.raid.time += time;
        let velocity = self.legs.step((stick, footing), self.look.yaw, (speeds, *upgrades), time);
        let grip = Grip { is_running: self.legs.gait == Gait::Run, is_carrying: footing.is_carrying, ..grip };
        (velocity, self.arms.step(grip, (kit, *upgrades), time, &mut self.dice))
    }

    /// A level file can be played again and again, and be made to order.
    fn is_in_earnest(&self) -> bool {
        self.raid.venue != Venue::File
    }

    /// Adds one to a count, unless he is in a level file.
    pub fn count(&mut self, count: Count) {
        if !self.is_in_earnest() {
            return;
        }
        let log = self.profile.quest_log();
        let total = self.profile.count(count).saturating_add(1);
        self.profile.counts.insert(count, total);
        let changed = self.profile.quest_log().into_iter().filter(|it| !log.contains(it));
        self.notices.extend(changed.map(|it| format!("{}. {}", it.title, it.status)));
        let earned = achievements::award(&mut self.profile);
        self.notices.extend(earned.iter().map(|it| format!("Achievement: {}", it.title)));
    }

    fn earn(&mut self, gold: u32) {
        let gold = if self.is_in_earnest() { gold } else { 0 };
        self.profile.earn(gold);
        self.raid.gold = self.raid.gold.saturating_add(gold);
    }

    /// Says whether this blow brings him down.
    pub fn hit(&mut self, guard: usize, weapon: Weapon) -> bool {
        self.wound(guard, weapon.damage(), Count::Destroyed)
    }

    /// By hand.
    pub fn take_down(&mut self, guard: usize) {
        self.wound(guard, f64::MAX, Count::TakenDown);
    }

    fn wound(&mut self, guard: usize, damage: f64, count: Count) -> bool {
        let Some((kind, health)) = self.raid.enemies.get_mut(guard).filter(|it| it.1 > 0.0) else {
            return false;
        };
        *health = (*health - damage).max(0.0);
        let (gold, is_down) = (kind.gold(), *health == 0.0);
        if is_down {
            self.earn(gold);
            self.count(count);
        }
        is_down
    }

    /// Each counts once.
    pub fn hide(&mut self, guard: usize) {
        if self.raid.hidden.insert(guard) {
            self.count(Count::BodiesHidden);
        }
    }

    fn blow(&mut self, guard: usize) -> f64 {
        self.raid.enemies.get(guard).filter(|it| it.1 > 0.0).map_or(0.0, |it| it.0.blow(&mut self.dice))
    }

    /// A guard strikes at the player, whose feet are at this height. It gives the damage.
    pub fn suffer(&mut self, guard: usize, height: f64) -> f64 {
        if self.health == 0.0 || !Enemy::can_reach(height) {
            return 0.0;
        }
        let damage = self.blow(guard);
        self.health = (self.health - damage).max(0.0);
        if self.health == 0.0 && self.is_in_earnest() {
            let lost = self.profile.gold / 2;
            self.profile.gold -= lost;
            self.notices.push(format!("You dropped {lost} gold."));
            self.count(Count::Deaths);
        }
        damage
    }

    /// A guard strikes at the companion.
    pub fn suffer_as_the_companion(&mut self, guard: usize) {
        let damage = self.blow(guard);
        self.raid.wound_the_companion(damage);
    }

    /// Up to his full health.
    pub fn heal(&mut self, health: f64) {
        self.health = (self.health + health).min(self.profile.upgrades.health());
    }

    fn place(&self) -> Option<String> {
        match self.raid.venue {
            Venue::Yard => Some("yard".into()),
            Venue::Dungeon => Some(format!("depth {}", self.profile.depth)),
            Venue::File => None,
        }
    }

    /// Whether the cog of this place is still to be found.
    pub fn has_a_cog_to_find(&self) -> bool {
        self.place().is_some_and(|it| !self.profile.cogs.contains(&it))
    }

    /// Says whether he took it.
    pub fn pick_up(&mut self, pickup: Pickup) -> bool {
        match (pickup, self.place()) {
            (Pickup::Ammunition, _) => {
                let rounds = self.profile.kit.stow(ROUNDS_IN_A_BOX);
                self.notices.push(if rounds > 0 {
                    format!("+{rounds} rounds")
                } else {
                    "You can carry no more rounds.".into()
                });
                rounds > 0
            }
            (Pickup::Cog, Some(place)) if self.profile.cogs.insert(place.clone()) => {
                self.notices.push(format!("A golden cog! +{GOLD_OF_A_COG} gold"));
                self.earn(GOLD_OF_A_COG);
                self.count(Count::Cogs);
                true
            }
            (Pickup::Cog, _) => false,
        }
    }

    /// Ends the raid, by the far gate if he `has_won`. It gives how he did, if that is to decide the next dungeon.
    pub fn leave(&mut self, has_won: bool, time_of_the_plan: f64) -> Option<Performance> {
        let venue = std::mem::take(&mut self.raid.venue);
        let Raid { times_seen, time, .. } = self.raid;
        if venue == Venue::Dungeon && has_won {
            self.profile.depth = self.profile.depth.saturating_add(1);
            let feats = [
                (Count::Dungeons, true),
                (Count::DungeonsUnseen, times_seen == 0),
                (Count::DungeonsCleared, self.raid.standing() == 0),
            ];
            feats.into_iter().filter(|it| it.1).for_each(|it| self.count(it.0));
        }
        let time_ratio = if time_of_the_plan > 0.0 { time / time_of_the_plan } else { 0.0 };
        (venue == Venue::Dungeon).then_some(Performance { gave_up: !has_won, times_seen, time_ratio })
    }

    /// What this person says now. He pays for a quest that has been met.
    pub fn talk(&mut self, person: Person) -> Talk {
        person.talk(&mut self.profile)
    }

    /// Takes the quest that this person offers.
    pub fn accept(&mut self, person: Person) {
        if let Some(quest) = Quest::of(person, &self.profile) {
            quest.take(&mut self.profile);
            self.notices.push(format!("New quest: {}", quest.title));
        }
    }

    /// A refusal changes nothing.
    pub fn buy(&mut self, ware: Ware) -> Result<(), Refusal> {
        ware.buy(&mut self.profile)?;
        if ware != Ware::Ammunition {
            self.health = self.profile.upgrades.health();
            self.count(Count::Upgrades);
        }
        Ok(())
    }
}
