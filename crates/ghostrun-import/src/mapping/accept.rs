//! The `[accept]` table, in which a mapping lists the doubts that its author has looked into.

use std::collections::BTreeMap;

use ghostrun_world::{Doubt, DoubtKind, InputError};

use super::entry::Entry;
use crate::names::{Patterns, toml_literal, without_copy_number};

/// In a line that accepts more names than this, numbered copies share one pattern.
const MAX_EXACT_NAMES: usize = 4;

/// The names that are accepted for each kind of doubt. `None` stands for every name.
#[derive(Default)]
pub struct Accept(BTreeMap<DoubtKind, Option<Patterns>>);

impl Accept {
    pub fn parse(table: Entry<'_>) -> Result<Self, InputError> {
        let mut accept = Self::default();
        for entry in table.entries()? {
            let kinds = || DoubtKind::ALL.iter().copied();
            let kind = kinds().find(|kind| kind.as_str() == entry.key);
            let kind =
                kind.ok_or_else(|| entry.is_unknown(Vec::from_iter(kinds().map(DoubtKind::as_str))))?;
            match entry.flag() {
                Ok(true) => drop(accept.0.insert(kind, None)),
                Ok(false) => {}
                Err(_) => {
                    let names = entry.items().iter().map(|item| item.text().map(Into::into)).collect();
                    let names =
                        Result::map_err(names, |_| entry.is_not("a list of names, or true", "[\"Lamp*\"]"))?;
                    accept.0.insert(kind, Some(Patterns::new(names)));
                }
            }
        }
        Ok(accept)
    }

    pub fn covers(&self, doubt: &Doubt) -> bool {
        // A name such as "_" is empty once it is normalized, so only its exact spelling can match it.
        let is_listed = |names: &Patterns| names.matches(&doubt.name) || names.written.contains(&doubt.name);
        self.0.get(&doubt.kind).is_some_and(|names| names.as_ref().is_none_or(is_listed))
    }

    /// The line of the table that accepts `doubt`. It replaces any line for that kind, so it keeps that line's names.
    pub fn line_for(&self, doubt: &Doubt) -> String {
        let mut patterns = self
            .0
            .get(&doubt.kind)
            .and_then(Option::as_ref)
            .map_or(Vec::new(), |names| names.written.clone());
        let names = || [&doubt.name].into_iter().chain(&doubt.others);
        let mut copies = BTreeMap::<&str, Vec<&String>>::new();
        names().for_each(|name| copies.entry(without_copy_number(name)).or_default().push(name));
        for (stem, names) in copies {
            if doubt.others.len() >= MAX_EXACT_NAMES && names.len() > 1 && !stem.is_empty() {
                patterns.push(format!("{stem}*"));
            } else {
                patterns.extend(names.into_iter().cloned());
            }
        }
        let literals = Vec::from_iter(patterns.iter().map(|pattern| toml_literal(pattern)));
        format!("{} = [{}]", doubt.kind.as_str(), literals.join(", "))
    }
}
