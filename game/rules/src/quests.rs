//! The quests, and the player's progress with each.

use serde::Serialize;

use crate::{Person, Profile, QuestState, Stat};

/// A request to raise the statistic `stat` by `target`, for a `reward` in gold.
pub(crate) struct Quest {
    /// The key under which saves store the quest. It must never change.
    pub id: &'static str,
    pub title: &'static str,
    pub giver: Person,
    /// What the quest log says to do.
    pub task: &'static str,
    pub stat: Stat,
    pub target: u32,
    pub reward: u32,
    /// What the giver says when offering the quest.
    pub request: &'static str,
    /// What the giver says when paying the reward.
    pub thanks: &'static str,
}

/// Every quest. One person's quests are offered in this order.
const QUESTS: [Quest; 5] = [
    Quest {
        id: "sights",
        title: "Sight in",
        giver: Person::Rangekeeper,
        task: "Hit targets on the range",
        stat: Stat::TargetsHit,
        target: 5,
        reward: 200,
        request: "That rifle throws wide from the hip. Look along the sights and ring five of my targets.",
        thanks: "Five it is. Mind that every sentry in three rooms will hear it down there.",
    },
    Quest {
        id: "quiet",
        title: "Quiet hands",
        giver: Person::Foreman,
        task: "Leave a dungeon unseen",
        stat: Stat::DungeonsUnseen,
        target: 1,
        reward: 600,
        request: "The foundry shut a lifetime ago, and nobody told its sentries. Go through the gate, and out at the far one, without being noticed.",
        thanks: "Not one bell rang. So it can be done.",
    },
    Quest {
        id: "scrap",
        title: "Scrap metal",
        giver: Person::Foreman,
        task: "Destroy sentries",
        stat: Stat::Destroyed,
        target: 5,
        reward: 500,
        request: "We are short of brass. Break five sentries for me, as loudly as you like.",
        thanks: "That will keep the lamps in burners until spring.",
    },
    Quest {
        id: "deep",
        title: "The lower floors",
        giver: Person::Foreman,
        task: "Beat dungeons",
        stat: Stat::Dungeons,
        target: 5,
        reward: 2000,
        request: "Each gate leads lower, and the better you do, the more of them wake. Map five more floors.",
        thanks: "No lamplighter has been that deep. Take this, and go on if you dare.",
    },
    Quest {
        id: "cogs",
        title: "Golden cogs",
        giver: Person::Apprentice,
        task: "Find golden cogs",
        stat: Stat::Cogs,
        target: 3,
        reward: 750,
        request: "There you are! They say that every floor has one golden cog, and the yard too. Show me three?",
        thanks: "They are real! Keep them. I only wanted to see.",
    },
];

/// A line of the quest log.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuestLogEntry {
    /// The quest's title.
    pub title: &'static str,
    /// What is left to do.
    pub status: String,
    /// Whether the reward has been paid.
    pub is_done: bool,
}

impl Quest {
    /// The first of this person's quests that is not done, or `None` if all are.
    pub fn of(giver: Person, profile: &Profile) -> Option<&'static Self> {
        QUESTS
            .iter()
            .find(|quest| quest.giver == giver && profile.quests.get(quest.id) != Some(&QuestState::Done))
    }

    /// Starts the quest, unless it has been accepted before.
    pub fn accept(&self, profile: &mut Profile) {
        // A cog cannot be found twice, so the cogs that were found before the quest count too.
        let start = if self.stat == Stat::Cogs { 0 } else { profile.count(self.stat) };
        profile.quests.entry(self.id.into()).or_insert(QuestState::Taken(start));
    }

    /// The progress so far, from 0 to the target. `None` if the quest has not been accepted, or is done.
    pub fn progress(&self, profile: &Profile) -> Option<u32> {
        let QuestState::Taken(start) = *profile.quests.get(self.id)? else { return None };
        Some(profile.count(self.stat).saturating_sub(start).min(self.target))
    }

    /// Describes this much progress for the quest log.
    pub fn status(&self, progress: u32) -> String {
        match progress == self.target {
            true => format!("Go back to {}", self.giver.name()),
            false => format!("{}: {progress} of {}", self.task, self.target),
        }
    }
}

impl Profile {
    /// An entry for each quest that the player has accepted.
    pub fn quest_log(&self) -> Vec<QuestLogEntry> {
        let entry = |quest: &Quest| {
            let progress = quest.progress(self);
            QuestLogEntry {
                title: quest.title,
                status: progress.map_or("Done".into(), |progress| quest.status(progress)),
                is_done: progress.is_none(),
            }
        };
        QUESTS.iter().filter(|quest| self.quests.contains_key(quest.id)).map(entry).collect()
    }
}
