//! The achievements, and when they are awarded.

use crate::{Profile, Stat};

/// An award for bringing one of the player's statistics up to a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Achievement {
    /// The key under which saves store the achievement. It must never change.
    pub id: &'static str,
    /// The name that the player sees.
    pub title: &'static str,
    /// What the player must do to earn it.
    pub description: &'static str,
    stat: Stat,
    target: u32,
}

const fn define(
    id: &'static str,
    title: &'static str,
    description: &'static str,
    stat: Stat,
    target: u32,
) -> Achievement {
    Achievement { id, title, description, stat, target }
}

/// Every achievement, in the order in which the log lists them.
pub const ACHIEVEMENTS: [Achievement; 8] = [
    define("ghost", "Not a flicker", "Leave a dungeon unseen", Stat::DungeonsUnseen, 1),
    define("clear", "All wound down", "Leave no sentry standing", Stat::DungeonsCleared, 1),
    define("keys", "Key collector", "Take down 10 sentries by hand", Stat::TakenDown, 10),
    define("tidy", "Tidy worker", "Hide 3 bodies", Stat::BodiesHidden, 3),
    define("scrap", "Scrap merchant", "Destroy 25 sentries", Stat::Destroyed, 25),
    define("cogs", "Magpie", "Find 5 golden cogs", Stat::Cogs, 5),
    define("upgrade", "Money well spent", "Buy an upgrade", Stat::Upgrades, 1),
    define("deep", "Where no lamp burns", "Beat 10 dungeons", Stat::Dungeons, 10),
];

/// Adds every newly earned achievement to the profile, and returns the new ones.
pub(crate) fn award(profile: &mut Profile) -> Vec<Achievement> {
    let mut earned = Vec::new();
    for achievement in ACHIEVEMENTS {
        let is_reached = profile.count(achievement.stat) >= achievement.target;
        if is_reached && profile.achievements.insert(achievement.id.into()) {
            earned.push(achievement);
        }
    }
    earned
}
