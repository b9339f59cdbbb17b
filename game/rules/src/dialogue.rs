//! The people of the yard, and what they say.

use serde::{Deserialize, Serialize};

use crate::quests::Quest;
use crate::{Profile, Stage};

/// Someone to talk to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Person {
    /// He sends the player down.
    Foreman,
    /// She keeps the shop.
    Chandler,
    /// She keeps the practice range.
    Rangekeeper,
    /// He seeks the player out.
    Apprentice,
    /// He keeps out of the player's sight.
    Debtor,
}

/// What someone says.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Talk {
    /// Who.
    pub name: &'static str,
    /// What.
    pub line: String,
    /// The title of a quest that the player can accept.
    pub offer: Option<&'static str>,
    /// Whether there are wares to see.
    pub has_a_shop: bool,
}

impl Person {
    /// As it stands in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Foreman => "the Foreman",
            Self::Chandler => "the Chandler",
            Self::Rangekeeper => "the Rangekeeper",
            Self::Apprentice => "the Apprentice",
            Self::Debtor => "the Debtor",
        }
    }

    fn small_talk(self) -> &'static str {
        match self {
            Self::Foreman => "I have no more work, but the foundry has no bottom that we know of.",
            Self::Chandler => {
                "Rounds, grenades and tonics. Spend it here, since you drop half of it when they catch you."
            }
            Self::Rangekeeper => "Sentries cannot climb. If they corner you, get up on a table.",
            Self::Apprentice => {
                "Moth knows all their rounds by heart. Ask him for the way when you are lost."
            }
            Self::Debtor => {
                "Avoiding you? Not at all. You will have it by Friday. Did you look behind the crates?"
            }
        }
    }

    /// He pays for a quest that has been met.
    pub(crate) fn talk(self, profile: &mut Profile) -> Talk {
        let (line, offer) = match Quest::of(self, profile).map(|it| (it, it.progress(profile))) {
            None => (self.small_talk().into(), None),
            Some((quest, None)) => (format!("{} ({} gold)", quest.plea, quest.reward), Some(quest.title)),
            Some((quest, Some(progress))) if progress < quest.goal.1 => {
                (format!("Not yet? {}.", quest.status(progress)), None)
            }
            Some((quest, Some(_))) => {
                profile.quests.insert(quest.id.into(), Stage::Done);
                profile.earn(quest.reward);
                (format!("{} (+{} gold)", quest.thanks, quest.reward), None)
            }
        };
        Talk { name: self.name(), line, offer, has_a_shop: self == Self::Chandler }
    }
}
