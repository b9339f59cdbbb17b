//! Compares names loosely, so that `Hiding Spot`, `hiding_spot` and `HidingSpot (2)` can all mean the same.

use ghostrun_world::text::terminal_safe;
use wildmatch::WildMatch;

/// `name` in lower case, without spaces, hyphens and underscores.
pub fn normalized(name: &str) -> String {
    name.chars()
        .filter(|character| !matches!(character, ' ' | '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// `name` without the number that an editor gives a copy, as in `Guard2`, `Guard (1)` or `Guard #7`.
pub fn without_copy_number(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit() || " ()#_-".contains(character))
}

/// Splits a name that ends in a number: `a-2` gives `a` and 2. Returns `None` if there is no number.
pub fn split_number(name: &str) -> Option<(&str, u64)> {
    let name = name.trim_end_matches(')');
    let head = name.trim_end_matches(|character: char| character.is_ascii_digit());
    Some((head.trim_end_matches([' ', '(', '#', '_', '-', '.']), name[head.len()..].parse().ok()?))
}

/// `name` as a mapping would write it: a TOML string on one line.
pub fn toml_literal(name: &str) -> String {
    // JSON's escapes are TOML's too.
    terminal_safe(&serde_json::Value::from(name).to_string())
}

/// Names to look for, in which `*` stands for any text and `?` for any one character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patterns {
    /// The patterns as the user wrote them, for messages.
    pub written: Vec<String>,
    compiled: Vec<WildMatch>,
}

impl Patterns {
    pub fn new(written: Vec<String>) -> Self {
        Self {
            compiled: written.iter().map(|pattern| WildMatch::new(&normalized(pattern))).collect(),
            written,
        }
    }

    /// Whether any pattern matches `name`. An empty name matches none.
    pub fn matches(&self, name: &str) -> bool {
        let name = normalized(name);
        !name.is_empty() && self.compiled.iter().any(|pattern| pattern.matches(&name))
    }

    pub fn matches_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.matches(name))
    }

    /// Whether any pattern matches `name`, with or without its copy number.
    pub fn matches_copy(&self, name: &str) -> bool {
        self.matches(name) || self.matches(without_copy_number(name))
    }
}
