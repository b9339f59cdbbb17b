//! Doubts: the reasons why an imported level may differ from the game that it came from.

use serde::{Deserialize, Serialize};

/// One reason why a verdict about an imported level may not hold in the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The sort of doubt. A mapping accepts doubts by their kind and their name.
    pub kind: DoubtKind,
    /// The editor's name for the thing that is in doubt.
    pub name: String,
    /// What may be wrong, in English. Its wording may change between releases.
    pub message: String,
    /// How to resolve the doubt.
    pub help: String,
}

/// The sorts of [`Doubt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DoubtKind {
    /// Something solid is not an obstacle in the level.
    IgnoredSolid,
    /// Something that looks like a guard is not one in the level.
    IgnoredGuard,
    /// A rule of the mapping matches nothing.
    UnmatchedRule,
    /// A route, a property or a reference that the mapping names yields nothing.
    MissingValue,
    /// A name is nearly one that ghostrun or the mapping knows.
    NearMiss,
    /// A cone, a speed or the like was guessed.
    Guess,
    /// The level holds only an approximation of what the game does.
    Approximation,
}

impl Doubt {
    /// A doubt about the thing that the editor calls `name`.
    pub fn new(kind: DoubtKind, name: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, name: name.into(), message: message.into(), help: help.into() }
    }
}
