//! Comparing names as people mean them.

use wildmatch::WildMatch;

/// `name` without letter case, spaces, hyphens and underscores.
pub fn plain(name: &str) -> String {
    name.chars().filter(|it| !matches!(it, ' ' | '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// `name` without the number that an editor gives a copy, as in `Guard2`, `Guard (1)` or `Guard #7`.
pub fn original(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit() || " ()#_-".contains(it))
}

/// `a-2` is `a` and 2.
pub fn numbered(name: &str) -> Option<(&str, u64)> {
    let name = name.trim_end_matches(')');
    let head = name.trim_end_matches(|it: char| it.is_ascii_digit());
    Some((head.trim_end_matches([' ', '(', '#', '_', '-', '.']), name[head.len()..].parse().ok()?))
}

/// Names to look for, in which `*` stands for any text and `?` for any one character.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    pub written: Vec<String>,
    compiled: Vec<WildMatch>,
}

impl Patterns {
    pub fn new(written: Vec<String>) -> Self {
        Self { compiled: written.iter().map(|it| WildMatch::new(&plain(it))).collect(), written }
    }

    pub fn fit(&self, name: &str) -> bool {
        let name = plain(name);
        !name.is_empty() && self.compiled.iter().any(|pattern| pattern.matches(&name))
    }

    pub fn fit_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.fit(name))
    }

    pub fn fit_a_copy(&self, name: &str) -> bool {
        self.fit(name) || self.fit(original(name))
    }
}
