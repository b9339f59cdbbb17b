//! What the people in the yard say, which depends on the player's progress with their quests.

use serde::Serialize;

use crate::quests::Quest;
use crate::{Person, Profile, QuestState};

/// One screen of dialogue.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dialogue {
    /// The speaker's name.
    pub name: &'static str,
    /// What the speaker says.
    pub line: String,
    /// The title of a quest that the player can accept.
    pub offer: Option<&'static str>,
    /// Whether the speaker offers to open the shop.
    pub has_a_shop: bool,
}

impl Person {
    /// What this person says when there is no quest to talk about.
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

    /// Offers, reports on or completes this person's next quest. Completing it pays the reward.
    pub(crate) fn talk(self, profile: &mut Profile) -> Dialogue {
        let (line, offer) = match Quest::of(self, profile).map(|quest| (quest, quest.progress(profile))) {
            None => (self.small_talk().into(), None),
            Some((quest, None)) => (format!("{} ({} gold)", quest.request, quest.reward), Some(quest.title)),
            Some((quest, Some(progress))) if progress < quest.target => {
                (format!("Not yet? {}.", quest.status(progress)), None)
            }
            Some((quest, Some(_))) => {
                profile.quests.insert(quest.id.into(), QuestState::Done);
                profile.earn(quest.reward);
                (format!("{} (+{} gold)", quest.thanks, quest.reward), None)
            }
        };
        Dialogue { name: self.name(), line, offer, has_a_shop: self == Self::Chandler }
    }
}
