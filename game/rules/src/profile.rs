//! All that a save holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Settings, Stage, Upgrades};

/// Something that quests and achievements count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// On the range.
    TargetsHit,
    /// By force.
    Destroyed,
    /// By hand.
    TakenDown,
    /// In a hiding spot.
    BodiesHidden,
    /// Left by the far gate.
    Dungeons,
    /// The same, with nobody having noticed him.
    DungeonsUnseen,
    /// The same, with no sentry left standing.
    DungeonsCleared,
    /// The collectibles.
    Cogs,
    /// Points bought.
    Upgrades,
    /// His own.
    Deaths,
}

/// What he has to fight with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    /// The rounds in the rifle.
    pub loaded: u32,
    /// The others.
    pub spare: u32,
    /// He can carry one.
    pub has_grenade: bool,
}

/// A player's progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Decides every dungeon.
    pub seed: u32,
    /// How many dungeons lie behind him.
    pub depth: u32,
    /// Of the next one, from 0 to 1.
    pub difficulty: f64,
    /// What he can spend.
    pub gold: u32,
    /// What he has bought.
    pub upgrades: Upgrades,
    /// What he carries.
    pub kit: Kit,
    /// What he has adjusted.
    pub settings: Settings,
    /// By their ids.
    pub achievements: BTreeSet<String>,
    /// The places whose cog he has.
    pub(crate) cogs: BTreeSet<String>,
    pub(crate) counts: BTreeMap<Count, u32>,
    /// By their ids. One that is not here has not been taken.
    pub(crate) quests: BTreeMap<String, Stage>,
}

impl Profile {
    /// Of a new player.
    pub fn new(seed: u32) -> Self {
        let upgrades = Upgrades::default();
        let (settings, achievements, cogs, counts, quests) = Default::default();
        let kit = Kit { loaded: upgrades.magazine(), spare: 90, has_grenade: true };
        Self {
            seed,
            depth: 0,
            difficulty: 0.2,
            gold: 0,
            upgrades,
            kit,
            settings,
            achievements,
            cogs,
            counts,
            quests,
        }
    }

    /// Over all his play.
    pub fn count(&self, count: Count) -> u32 {
        self.counts.get(&count).copied().unwrap_or(0)
    }

    pub(crate) fn earn(&mut self, gold: u32) {
        self.gold = self.gold.saturating_add(gold);
    }
}
