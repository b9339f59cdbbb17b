//! Doubts: the reasons why an imported level may differ from the game that it came from.
//!
//! A level keeps its open doubts in its `meta`, so that they reach every result, and survive in a level file.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::format::LevelDef;
use crate::text::printable;

/// The key in a level's `meta` under which its open doubts are stored.
const KEY: &str = "doubts";
/// [`describe`] only counts the doubts past this many.
const MAX_DESCRIBED: usize = 10;

/// One reason why a verdict about an imported level may not hold in the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The sort of doubt. A mapping accepts doubts by their kind and their name.
    pub kind: DoubtKind,
    /// The editor's name for the thing that is in doubt.
    pub name: String,
    /// The names of any further things of which the same is true.
    #[serde(default)]
    pub others: Vec<String>,
    /// What may be wrong, in English. Its wording may change between releases.
    pub message: String,
    /// How to resolve the doubt.
    pub help: String,
}

/// The sorts of [`Doubt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    // A kind that a later release adds is read as this one, so that the doubt stays open.
    #[serde(other)]
    Approximation,
}

impl DoubtKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::IgnoredSolid,
        Self::IgnoredGuard,
        Self::UnmatchedRule,
        Self::MissingValue,
        Self::NearMiss,
        Self::Guess,
        Self::Approximation,
    ];

    /// The kind as JSON results and a mapping's `[accept]` table spell it, such as `near_miss`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::IgnoredSolid => "ignored_solid",
            Self::IgnoredGuard => "ignored_guard",
            Self::UnmatchedRule => "unmatched_rule",
            Self::MissingValue => "missing_value",
            Self::NearMiss => "near_miss",
            Self::Guess => "guess",
            Self::Approximation => "approximation",
        }
    }
}

impl Doubt {
    /// A doubt about the thing that the editor calls `name`.
    pub fn new(kind: DoubtKind, name: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, name: name.into(), others: Vec::new(), message: message.into(), help: help.into() }
    }
}

impl LevelDef {
    /// The open doubts of the import that made this level. A level that came from no editor has none.
    pub fn doubts(&self) -> Vec<Doubt> {
        let stored = self.meta.as_ref().and_then(|meta| meta.get(KEY)?.as_array());
        // `meta` is free-form, so an entry that is not a doubt is the author's own.
        stored.into_iter().flatten().filter_map(|entry| Doubt::deserialize(entry).ok()).collect()
    }

    /// Replaces the level's open doubts. It keeps the rest of `meta`, if that is an object.
    pub fn set_doubts(&mut self, doubts: &[Doubt]) {
        match self.meta.as_mut().and_then(|meta| meta.as_object_mut()) {
            Some(meta) if doubts.is_empty() => drop(meta.remove(KEY)),
            Some(meta) => drop(meta.insert(KEY.into(), json!(doubts))),
            None if doubts.is_empty() => {}
            None => self.meta = Some(json!({KEY: doubts})),
        }
    }
}

/// The sentence `verdict`, marked as doubtful if there are any `doubts`. "Solved: unseen" becomes "Solved, but in
/// doubt: unseen", and "No way leads there" becomes "In doubt: no way leads there".
pub fn qualify(verdict: &str, doubts: &[Doubt]) -> String {
    match verdict.split_once(": ") {
        _ if doubts.is_empty() => verdict.into(),
        Some((word, rest)) if !word.contains(' ') => format!("{word}, but in doubt: {rest}"),
        _ => {
            let mut letters = verdict.chars();
            let first = String::from_iter(letters.next().into_iter().flat_map(char::to_lowercase));
            format!("In doubt: {first}{}", letters.as_str())
        }
    }
}

/// Two indented lines for each of the `doubts`: its message and its help. A long list is cut short.
pub fn describe(doubts: &[Doubt]) -> String {
    let lines = |doubt: &Doubt| {
        format!("  doubt: {}\n   help: {}\n", printable(&doubt.message), printable(&doubt.help))
    };
    let left_out = doubts.len().saturating_sub(MAX_DESCRIBED);
    let more = (left_out > 0).then(|| format!("  and {left_out} more, which --json lists\n"));
    doubts.iter().take(MAX_DESCRIBED).map(lines).chain(more).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubts_are_kept_beside_the_authors_own_meta() {
        let mut def = LevelDef::new([0.0, 0.0, 9.0, 9.0], [1.0; 2], [8.0; 2]);
        def.meta = Some(json!({"author": "Ann", "doubts": ["is it too easy?"]}));
        assert_eq!(def.doubts(), []);
        let doubts = Vec::from_iter(DoubtKind::ALL.iter().map(|&kind| Doubt::new(kind, "a", "b", "c")));
        def.set_doubts(&doubts);
        assert_eq!(def.doubts(), doubts);
        assert!(DoubtKind::ALL.iter().all(|kind| json!(kind) == kind.as_str()));
        def.set_doubts(&[]);
        assert_eq!(def.meta, Some(json!({"author": "Ann"})));
    }

    #[test]
    fn a_doubt_of_an_unknown_kind_stays_open() {
        let mut def = LevelDef::new([0.0, 0.0, 9.0, 9.0], [1.0; 2], [8.0; 2]);
        def.meta = Some(json!({"doubts": [{"kind": "newer", "name": "a", "message": "b", "help": "c"}]}));
        assert_eq!(def.doubts(), [Doubt::new(DoubtKind::Approximation, "a", "b", "c")]);
    }
}
