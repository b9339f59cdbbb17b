//! What is worth a mention.

use crate::{Count, Profile};

/// A count to reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Achievement {
    /// In saves, so it never changes.
    pub id: &'static str,
    /// For the player.
    pub title: &'static str,
    /// What it takes.
    pub feat: &'static str,
    goal: (Count, u32),
}

const fn feat(id: &'static str, title: &'static str, feat: &'static str, goal: (Count, u32)) -> Achievement {
    Achievement { id, title, feat, goal }
}

/// In the order of the log.
pub const ACHIEVEMENTS: [Achievement; 8] = [
    feat("ghost", "Not a flicker", "Leave a dungeon unseen", (Count::DungeonsUnseen, 1)),
    feat("clear", "All wound down", "Leave no sentry standing", (Count::DungeonsCleared, 1)),
    feat("keys", "Key collector", "Take down 10 sentries by hand", (Count::TakenDown, 10)),
    feat("tidy", "Tidy worker", "Hide 3 bodies", (Count::BodiesHidden, 3)),
    feat("scrap", "Scrap merchant", "Destroy 25 sentries", (Count::Destroyed, 25)),
    feat("cogs", "Magpie", "Find 5 golden cogs", (Count::Cogs, 5)),
    feat("upgrade", "Money well spent", "Buy an upgrade", (Count::Upgrades, 1)),
    feat("deep", "Where no lamp burns", "Beat 10 dungeons", (Count::Dungeons, 10)),
];

/// Gives him those that he has just reached, and returns them.
pub(crate) fn award(profile: &mut Profile) -> Vec<Achievement> {
    let is_new =
        |it: &Achievement| profile.count(it.goal.0) >= it.goal.1 && profile.achievements.insert(it.id.into());
    ACHIEVEMENTS.into_iter().filter(is_new).collect()
}
