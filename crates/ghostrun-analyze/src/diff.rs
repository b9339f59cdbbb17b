//! Compares two analyses, to say which answers an edit to a level has changed.

use ghostrun_solve::Verdict;
use ghostrun_world::Doubt;
use ghostrun_world::text::{listed, quoted, rough};
use serde::Serialize;
use serde_json::{Value, json};

use crate::report::Analysis;
use crate::wording::serialize_verdict;
use crate::{fastest, margin};

/// Two difficulties that are closer than this count as equal.
const DIFFICULTY_TOLERANCE: f64 = 0.01;

/// The answers that differ between two analyses.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether both analyses were complete. If a budget ran out, a change may be missed or may not be real.
    pub complete: bool,
    /// The changes, in a fixed order that starts with the verdict.
    pub changes: Vec<Change>,
    /// The doubts about the import of the new level, and then any that only the old level has.
    pub doubts: Vec<Doubt>,
}

/// One answer, before and after an edit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The name of the answer's field in [`Analysis`], such as `"margin"`.
    pub key: &'static str,
    /// The answer before the edit. `None` if it was undecided or did not apply.
    pub old: Option<AnswerValue>,
    /// The answer after the edit. `None` if it is undecided or does not apply.
    pub new: Option<AnswerValue>,
    /// Whether the change is proved, and so cannot be an accident of the search.
    pub proved: bool,
    /// The change in words, such as `Margin: 0.5 s → 1.5 s`. The wording may change.
    pub message: String,
}

/// The value of one answer in a [`Change`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum AnswerValue {
    /// Whether the level can be beaten.
    Verdict(#[serde(serialize_with = "serialize_verdict")] Verdict),
    /// Yes or no.
    Bool(bool),
    /// A number of take-downs.
    Count(usize),
    /// A time in seconds.
    Seconds(f64),
    /// A difficulty, from 0 to 1.
    Difficulty(f64),
    /// The ids of guards, sorted.
    Guards(Vec<String>),
    /// Pairs of guards' ids, of which the first goes down before the second. The pairs are sorted.
    Order(Vec<[String; 2]>),
}

impl Diff {
    /// Compares the analysis of a level before an edit with the analysis after it. Figures that differ by no more
    /// than the searches' own noise count as unchanged.
    pub fn between(old: &Analysis, new: &Analysis) -> Self {
        let only_old = old.doubts.iter().filter(|doubt| !new.doubts.contains(doubt));
        Self {
            doubts: new.doubts.iter().chain(only_old).cloned().collect(),
            complete: old.complete && new.complete,
            changes: Topic::ALL.into_iter().filter_map(|topic| topic.change(old, new)).collect(),
        }
    }

    /// What `ghostrun diff --json` prints. The command adds only the names of the two files.
    pub fn to_json(&self) -> String {
        ghostrun_world::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        json!(self)
    }
}

/// An answer that is compared.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Verdict,
    Blockers,
    Ghostable,
    FewestTakedowns,
    RequiredTakedowns,
    TakedownOrder,
    Fastest,
    MarginUnbounded,
    Margin,
    Hairline,
    IdleGuards,
    Difficulty,
}

impl Topic {
    const ALL: [Self; 12] = [
        Self::Verdict,
        Self::Blockers,
        Self::Ghostable,
        Self::FewestTakedowns,
        Self::RequiredTakedowns,
        Self::TakedownOrder,
        Self::Fastest,
        Self::MarginUnbounded,
        Self::Margin,
        Self::Hairline,
        Self::IdleGuards,
        Self::Difficulty,
    ];

    /// The answer's key in JSON, and its name in a message.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Verdict => ("verdict", "Verdict"),
            Self::Blockers => ("blockers", "Blockers"),
            Self::Ghostable => ("ghostable", "Ghostable"),
            Self::FewestTakedowns => ("fewest_takedowns", "Fewest take-downs"),
            Self::RequiredTakedowns => ("required_takedowns", "Required take-downs"),
            Self::TakedownOrder => ("takedown_order", "Take-down order"),
            Self::Fastest => ("fastest", "Fastest time"),
            Self::MarginUnbounded => ("margin_unbounded", "A way that is never seen"),
            Self::Margin => ("margin", "Margin"),
            Self::Hairline => ("hairline", "Hairline trick"),
            Self::IdleGuards => ("idle_guards", "Idle guards"),
            Self::Difficulty => ("difficulty", "Difficulty"),
        }
    }

    fn value_in(self, analysis: &Analysis) -> Option<AnswerValue> {
        match self {
            Self::Verdict => Some(AnswerValue::Verdict(analysis.verdict)),
            Self::Blockers => analysis.blockers.clone().map(AnswerValue::Guards),
            Self::Ghostable => analysis.ghostable.map(AnswerValue::Bool),
            Self::FewestTakedowns => analysis.fewest_takedowns.map(AnswerValue::Count),
            Self::RequiredTakedowns => analysis.required_takedowns.clone().map(AnswerValue::Guards),
            Self::TakedownOrder => Some(AnswerValue::Order(analysis.takedown_order.clone())),
            Self::Fastest => analysis.fastest.map(AnswerValue::Seconds),
            Self::MarginUnbounded => analysis.margin_unbounded.map(AnswerValue::Bool),
            Self::Margin => analysis.margin.map(AnswerValue::Seconds),
            Self::Hairline => analysis.hairline.map(AnswerValue::Bool),
            Self::IdleGuards => analysis.idle_guards.clone().map(AnswerValue::Guards),
            Self::Difficulty => analysis.difficulty.map(AnswerValue::Difficulty),
        }
    }

    fn is_proved_in(self, analysis: &Analysis) -> bool {
        let proved = analysis.proved;
        match analysis.verdict {
            Verdict::Unknown => false,
            Verdict::Impossible => self != Self::Blockers || proved.blockers,
            Verdict::Solved => match self {
                Self::Verdict | Self::Blockers => true,
                Self::Ghostable => proved.ghostable,
                Self::FewestTakedowns => proved.fewest_takedowns,
                Self::RequiredTakedowns => proved.required_takedowns,
                Self::Fastest => proved.fastest,
                Self::MarginUnbounded | Self::Margin => proved.margin,
                Self::Hairline => proved.hairline,
                Self::IdleGuards => proved.idle_guards,
                // An order may lack some pairs, and a difficulty rests on a sampled grid.
                Self::TakedownOrder | Self::Difficulty => false,
            },
        }
    }

    /// For a time, the ratio by which two proved answers about one and the same level may still differ.
    fn proof_precision(self) -> f64 {
        if self == Self::Fastest { 1.0 / fastest::PROOF_RATIO } else { margin::PROOF_RATIO }
    }

    /// The change in this answer, or `None` if there is none that counts.
    fn change(self, old_analysis: &Analysis, new_analysis: &Analysis) -> Option<Change> {
        let analyses = [old_analysis, new_analysis];
        let [old, new] = analyses.map(|analysis| self.value_in(analysis).map(AnswerValue::sorted));
        let [old_words, new_words] = analyses.map(|analysis| self.describe(analysis));
        // A missing list and an empty list both read "none", which is no change.
        let reads_the_same = old_words == new_words && !old.as_ref().is_some_and(AnswerValue::is_a_number);
        if reads_the_same || self.is_within_noise(&old, &new) {
            return None;
        }
        let proved =
            analyses.iter().all(|analysis| self.is_proved_in(analysis)) && self.is_beyond_doubt(&old, &new);
        let caveat = if proved || self == Self::Difficulty { "" } else { " (not proved)" };
        let (key, name) = self.names();
        Some(Change {
            key, old, new, proved, message: format!("{name}: {old_words} → {new_words}{caveat}")
        })
    }

    /// Whether two values are equal, or so close that the searches alone could have made the difference.
    fn is_within_noise(self, old: &Option<AnswerValue>, new: &Option<AnswerValue>) -> bool {
        match (old, new) {
            (&Some(AnswerValue::Seconds(old)), &Some(AnswerValue::Seconds(new))) => {
                let tolerance = 1.0 + (self.proof_precision() - 1.0) / 3.0;
                old.max(new) <= tolerance * old.min(new)
            }
            (Some(AnswerValue::Difficulty(old)), Some(AnswerValue::Difficulty(new))) => {
                (old - new).abs() < DIFFICULTY_TOLERANCE
            }
            _ => old == new,
        }
    }

    /// Whether two proved values differ by more than two proved answers about one level could.
    fn is_beyond_doubt(self, old: &Option<AnswerValue>, new: &Option<AnswerValue>) -> bool {
        match (old, new) {
            (&Some(AnswerValue::Seconds(old)), &Some(AnswerValue::Seconds(new))) => {
                old.max(new) / old.min(new) >= self.proof_precision()
            }
            // One level can have several minimal sets of blockers.
            (Some(AnswerValue::Guards(old)), Some(AnswerValue::Guards(new))) if self == Self::Blockers => {
                old.is_empty() || new.is_empty()
            }
            _ => true,
        }
    }

    /// This answer of `analysis` in words.
    fn describe(self, analysis: &Analysis) -> String {
        if let Some(value) = self.value_in(analysis) {
            return value.describe();
        }
        // Only an impossible level has blockers, and only a solvable level has the other answers.
        let does_not_apply = match analysis.verdict {
            Verdict::Solved => self == Self::Blockers,
            Verdict::Impossible => self != Self::Blockers,
            Verdict::Unknown => false,
        };
        if self == Self::Margin && analysis.margin_unbounded == Some(true) {
            "unbounded".into()
        } else if does_not_apply {
            "none".into()
        } else {
            "undecided".into()
        }
    }
}

impl AnswerValue {
    fn is_a_number(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Seconds(_) | Self::Difficulty(_))
    }

    /// Sorts a list by the JSON text of its entries, so that the order in which they were found is no change.
    fn sorted(mut self) -> Self {
        match &mut self {
            Self::Guards(ids) => ids.sort_by_cached_key(|id| json!(id).to_string()),
            Self::Order(pairs) => pairs.sort_by_cached_key(|pair| json!(pair).to_string()),
            _ => {}
        }
        self
    }

    fn describe(&self) -> String {
        let list = |entries: Vec<String>| if entries.is_empty() { "none".into() } else { listed(entries) };
        match self {
            Self::Verdict(verdict) => verdict.as_str().into(),
            Self::Bool(true) => "yes".into(),
            Self::Bool(false) => "no".into(),
            Self::Count(count) => rough(*count as f64),
            Self::Seconds(seconds) => rough(*seconds) + " s",
            Self::Difficulty(difficulty) => rough(*difficulty),
            Self::Guards(ids) => list(ids.iter().map(|id| quoted(id)).collect()),
            Self::Order(pairs) => {
                let before =
                    |[first, second]: &[String; 2]| format!("{} before {}", quoted(first), quoted(second));
                list(pairs.iter().map(before).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(edit: impl FnOnce(&mut Analysis)) -> Analysis {
        let mut analysis = Analysis::new(Verdict::Solved, None);
        edit(&mut analysis);
        analysis
    }

    #[test]
    fn each_value_has_the_json_that_its_key_has_in_an_analysis() {
        let analysis = solved(|analysis| {
            analysis.ghostable = Some(false);
            analysis.fewest_takedowns = Some(2);
            analysis.required_takedowns = Some(vec!["a".into(), "b".into()]);
            analysis.takedown_order = vec![["a".into(), "b".into()]];
            analysis.fastest = Some(12.0);
            analysis.difficulty = Some(0.4);
        });
        let json = analysis.to_json_value();
        for topic in Topic::ALL {
            assert_eq!(Some(&json!(topic.value_in(&analysis))), json.get(topic.names().0));
        }
    }

    #[test]
    fn the_order_of_a_list_and_noise_in_a_figure_are_no_change() {
        let with = |ids: [&str; 2], margin: f64| {
            solved(|analysis| {
                analysis.idle_guards = Some(ids.map(String::from).into());
                analysis.margin = Some(margin);
            })
        };
        assert!(Diff::between(&with(["a", "b"], 1.0), &with(["b", "a"], 1.04)).changes.is_empty());
        let changes = Diff::between(&with(["a", "b"], 1.0), &with(["b", "a"], 1.1)).changes;
        assert_eq!(changes.len(), 1);
        assert_eq!(changes[0].message, "Margin: 1 s → 1.1 s (not proved)");
    }
}
