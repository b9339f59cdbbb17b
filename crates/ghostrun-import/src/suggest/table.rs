//! Writes one rule of a draft as TOML, in which the user's names stay text.

use std::collections::BTreeSet;
use std::fmt::Display;

use ghostrun_world::text::{printable, terminal_safe};

/// The most names or values that one comment lists.
const MAX_LISTED: usize = 6;

/// The lines of a rule that follow its `match`.
#[derive(Clone, Default, PartialEq)]
pub struct Table(String);

impl Table {
    /// The start of a rule for things that the game's other levels may lack.
    pub fn optional() -> Self {
        Self("optional = true\n".into())
    }

    /// Adds a key, whose `value` is TOML.
    pub fn set(&mut self, key: &str, value: impl Display) {
        self.0 += &format!("{key} = {value}\n");
    }

    /// Marks `key` as a guess, so that each import is in doubt until the user deletes the line.
    pub fn unsure(&mut self, key: &str, reason: impl AsRef<str>) {
        self.set(&format!("unsure.{key}"), literal(reason.as_ref()));
    }

    pub fn note(&mut self, text: impl AsRef<str>) {
        self.0 += &comment(text.as_ref());
    }

    /// The rule for `kind`. Each of `selectors` is the inside of a table. With none, the rule would match nothing,
    /// and is left out.
    pub fn written(&self, kind: &str, selectors: &[String]) -> String {
        let tables: Vec<_> = selectors.iter().map(|conditions| format!("{{ {conditions} }}")).collect();
        if tables.is_empty() {
            return String::new();
        }
        format!("\n{}\nmatch = {}\n{}", heading(kind), one_or_list(tables), self.0)
    }

    /// The lines under the heading of `name`, for a table that has no `match`. It is empty if there are none.
    pub fn headed(&self, name: &str) -> String {
        if self.0.is_empty() { String::new() } else { format!("\n{}\n{}", heading(name), self.0) }
    }

    /// The rule as a comment under `reason`, for the user to switch on.
    pub fn offered(&self, kind: &str, selectors: &[String], reason: &str) -> String {
        let rule = self.written(kind, selectors);
        let lines: String = rule.lines().skip(1).map(|line| format!("# {line}\n")).collect();
        if rule.is_empty() { rule } else { format!("\n{}{lines}", comment(reason)) }
    }
}

fn heading(name: &str) -> String {
    if ["start", "goal", "unsure"].contains(&name) { format!("[{name}]") } else { format!("[[{name}]]") }
}

/// `text` as a comment of one line.
pub fn comment(text: &str) -> String {
    format!("# {}\n", printable(text))
}

/// `text` as a TOML string on one line. JSON's escapes are valid in TOML.
pub fn literal(text: &str) -> String {
    terminal_safe(&serde_json::Value::from(text).to_string())
}

/// One TOML value as it is, or several as an array.
pub fn one_or_list(values: Vec<String>) -> String {
    if let [only] = &values[..] { only.clone() } else { format!("[{}]", values.join(", ")) }
}

/// The first few distinct `items`, with commas between them.
pub fn some_of(items: impl IntoIterator<Item = String>) -> String {
    let mut seen = BTreeSet::new();
    let mut shown: Vec<_> =
        items.into_iter().filter(|item| seen.insert(item.clone())).take(MAX_LISTED + 1).collect();
    if let Some(last) = shown.get_mut(MAX_LISTED) {
        *last = "…".into();
    }
    shown.join(", ")
}
