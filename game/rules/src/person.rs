//! The people in the yard.

use serde::Deserialize;

/// Someone whom the player can talk to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Person {
    /// Gives the quests that send the player into the dungeons.
    Foreman,
    /// Keeps the shop.
    Chandler,
    /// Keeps the practice range.
    Rangekeeper,
    /// Walks about, and seeks the player's attention.
    Apprentice,
    /// Walks about, and keeps out of the player's sight.
    Debtor,
}

impl Person {
    /// The name as it is written in the middle of a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Foreman => "the Foreman",
            Self::Chandler => "the Chandler",
            Self::Rangekeeper => "the Rangekeeper",
            Self::Apprentice => "the Apprentice",
            Self::Debtor => "the Debtor",
        }
    }
}
