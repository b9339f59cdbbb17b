//! The work that people ask for.

use serde::{Deserialize, Serialize};

use crate::{Count, Person, Profile};

pub(crate) struct Quest {
    /// In saves, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    pub giver: Person,
    pub task: &'static str,
    pub goal: (Count, u32),
    pub reward: u32,
    pub plea: &'static str,
    pub thanks: &'static str,
}

/// Each person asks for his in this order.
const QUESTS: [Quest; 5] = [
    Quest {
        id: "sights",
        title: "Sight in",
        giver: Person::Rangekeeper,
        task: "Hit targets on the range",
        goal: (Count::TargetsHit, 5),
        reward: 200,
        plea: "That rifle throws wide from the hip. Look along the sights and ring five of my targets.",
        thanks: "Five it is. Mind that every sentry in three rooms will hear it down there.",
    },
    Quest {
        id: "quiet",
        title: "Quiet hands",
        giver: Person::Foreman,
        task: "Leave a dungeon unseen",
        goal: (Count::DungeonsUnseen, 1),
        reward: 600,
        plea: "The foundry shut a lifetime ago, and nobody told its sentries. Go through the gate, and out at the far one, without being noticed.",
        thanks: "Not one bell rang. So it can be done.",
    },
    Quest {
        id: "scrap",
        title: "Scrap metal",
        giver: Person::Foreman,
        task: "Destroy sentries",
        goal: (Count::Destroyed, 5),
        reward: 500,
        plea: "We are short of brass. Break five sentries for me, as loudly as you like.",
        thanks: "That will keep the lamps in burners until spring.",
    },
    Quest {
        id: "deep",
        title: "The lower floors",
        giver: Person::Foreman,
        task: "Beat dungeons",
        goal: (Count::Dungeons, 5),
        reward: 2000,
        plea: "Each gate leads lower, and the better you do, the more of them wake. Map five more floors.",
        thanks: "No lamplighter has been that deep. Take this, and go on if you dare.",
    },
    Quest {
        id: "cogs",
        title: "Golden cogs",
        giver: Person::Apprentice,
        task: "Find golden cogs",
        goal: (Count::Cogs, 3),
        reward: 750,
        plea: "There you are! They say that every floor has one golden cog, and the yard too. Show me three?",
        thanks: "They are real! Keep them. I only wanted to see.",
    },
];

/// How far he is with a quest that he has taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// When the count stood at this.
    Taken(u32),
    /// And he has been paid.
    Done,
}

/// A line of the quest log.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// The quest's.
    pub title: &'static str,
    /// What is left to do.
    pub status: String,
    /// Whether he has been paid.
    pub is_done: bool,
}

impl Quest {
    /// The first of this person's that is not done.
    pub fn of(giver: Person, profile: &Profile) -> Option<&'static Self> {
        QUESTS.iter().find(|it| it.giver == giver && profile.quests.get(it.id) != Some(&Stage::Done))
    }

    pub fn take(&self, profile: &mut Profile) {
        // A cog cannot be found twice, so those that he has count.
        let from = if self.goal.0 == Count::Cogs { 0 } else { profile.count(self.goal.0) };
        profile.quests.entry(self.id.into()).or_insert(Stage::Taken(from));
    }

    /// `None` unless it is in hand.
    pub fn progress(&self, profile: &Profile) -> Option<u32> {
        let Stage::Taken(from) = *profile.quests.get(self.id)? else { return None };
        Some(profile.count(self.goal.0).saturating_sub(from).min(self.goal.1))
    }

    pub fn status(&self, progress: u32) -> String {
        match progress == self.goal.1 {
            true => format!("Go back to {}", self.giver.name()),
            false => format!("{}: {progress} of {}", self.task, self.goal.1),
        }
    }
}

impl Profile {
    /// The quests that he has taken.
    pub fn quest_log(&self) -> Vec<Entry> {
        let entry = |quest: &Quest| {
            let progress = quest.progress(self);
            Entry {
                title: quest.title,
                status: progress.map_or("Done".into(), |it| quest.status(it)),
                is_done: progress.is_none(),
            }
        };
        QUESTS.iter().filter(|it| self.quests.contains_key(it.id)).map(entry).collect()
    }
}
