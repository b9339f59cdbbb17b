//! The player's progress, which is everything that a save holds.
//!
//! The names of the fields and variants here are the keys in save files, so they must not change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Settings, Upgrades};

/// The state of a quest that the player has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestState {
    /// In progress. The number is the value of the quest's statistic from which progress is counted.
    Taken(u32),
    /// Completed, and the reward has been paid.
    Done,
}

/// A statistic of the player's, which quests and achievements are based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    /// Targets hit on the practice range.
    TargetsHit,
    /// Sentries destroyed with weapons.
    Destroyed,
    /// Sentries taken down by hand.
    TakenDown,
    /// Bodies left in hiding spots.
    BodiesHidden,
    /// Dungeons beaten, by reaching the exit.
    Dungeons,
    /// Dungeons beaten without being noticed.
    DungeonsUnseen,
    /// Dungeons beaten with no sentry left standing.
    DungeonsCleared,
    /// Golden cogs found.
    Cogs,
    /// Upgrade points bought.
    Upgrades,
    /// Times that the player has died.
    Deaths,
}

/// The player's ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    /// The rounds in the rifle.
    pub loaded: u32,
    /// The rounds that are carried but not loaded.
    pub spare: u32,
    /// Whether the player has a grenade. The player can carry only one.
    pub has_grenade: bool,
}

/// A player's progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The seed from which every dungeon's seed is derived.
    pub seed: u32,
    /// How many dungeons the player has beaten.
    pub depth: u32,
    /// The difficulty of the next dungeon, from 0 to 1.
    pub difficulty: f64,
    /// The gold that the player can spend.
    pub gold: u32,
    /// The upgrade points that the player has bought.
    pub upgrades: Upgrades,
    /// The player's ammunition.
    pub kit: Kit,
    /// The values from the pause menu.
    pub settings: Settings,
    /// The ids of the achievements that have been earned.
    pub achievements: BTreeSet<String>,
    /// The locations whose cog has been found, such as "yard" or "depth 3".
    pub(crate) cogs: BTreeSet<String>,
    /// The value of each statistic. A missing one is 0.
    pub(crate) counts: BTreeMap<Stat, u32>,
    /// The state of each accepted quest, by the quest's id.
    pub(crate) quests: BTreeMap<String, QuestState>,
}

impl Profile {
    /// The profile of a new player.
    pub fn new(seed: u32) -> Self {
        let upgrades = Upgrades::default();
        let kit = Kit { loaded: upgrades.magazine(), spare: 90, has_grenade: true };
        Self {
            seed,
            depth: 0,
            difficulty: 0.2,
            gold: 0,
            upgrades,
            kit,
            settings: Settings::default(),
            achievements: BTreeSet::new(),
            cogs: BTreeSet::new(),
            counts: BTreeMap::new(),
            quests: BTreeMap::new(),
        }
    }

    /// The total of a statistic over the whole game.
    pub fn count(&self, stat: Stat) -> u32 {
        self.counts.get(&stat).copied().unwrap_or(0)
    }

    pub(crate) fn earn(&mut self, gold: u32) {
        self.gold = self.gold.saturating_add(gold);
    }
}
