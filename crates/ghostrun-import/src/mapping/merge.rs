//! Merges a mapping's files into one list of tables and rules for one level. This is where `extends`, `replace`,
//! `levels` and `override` take effect, before anything is given a meaning.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ghostrun_world::InputError;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::entry::{Entry, Texts};
use super::files::document;
use super::{Kind, Place, RIVALS};
use crate::names::Patterns;
use crate::source::{file_name, stem};
use crate::spelling::is_misspelling;

type TomlKey<'a> = Spanned<DeString<'a>>;
type Toml<'a> = Spanned<DeValue<'a>>;

/// The names by which `levels` may call the level that is being imported.
#[derive(Default)]
pub struct LevelNames {
    names: Vec<String>,
    /// Each ending of the file's path, with and without its extension. A pattern with a `/` is tried on these.
    paths: Vec<String>,
    folder: PathBuf,
}

impl LevelNames {
    /// `level` is the name of the level within the file at `path`, if that can hold several.
    pub fn new(path: &Path, level: Option<&str>) -> Self {
        let whole = path.canonicalize().unwrap_or_else(|_| path.into());
        let mut ending = vec![file_name(path), stem(path)];
        let names = ending.iter().cloned().chain(level.map(Into::into)).collect();
        let mut paths = Vec::new();
        for folder in whole.ancestors().skip(1) {
            ending = ending.iter().map(|rest| format!("{}/{rest}", file_name(folder))).collect();
            paths.extend(ending.iter().cloned());
        }
        Self { names, paths, folder: whole.with_file_name("") }
    }

    fn is_among(&self, patterns: &Patterns) -> bool {
        patterns.written.iter().any(|pattern| {
            let candidates = if pattern.contains('/') { &self.paths } else { &self.names };
            Patterns::new(vec![pattern.clone()]).matches_any(candidates)
        })
    }

    /// Whether `pattern` is one slip from a name of this level, and is not meant for another file in its folder.
    fn is_misspelt_in(&self, pattern: &str) -> bool {
        let patterns = Patterns::new(vec![pattern.into()]);
        let is_meant = |file: PathBuf| patterns.matches_any(&[file_name(&file), stem(&file)]);
        self.names.iter().any(|name| is_misspelling(pattern, name))
            && !self.folder.read_dir().into_iter().flatten().flatten().any(|file| is_meant(file.path()))
    }
}

/// What a mapping's files say about one level.
pub struct Merged<'a> {
    texts: &'a Texts,
    level: &'a LevelNames,
    /// Everything but the rules.
    tables: DeTable<'a>,
    /// In order of priority.
    rules: Vec<RuleTable<'a>>,
    pub misspelt_levels: BTreeSet<String>,
}

#[derive(Clone)]
struct RuleTable<'a> {
    kind: Kind,
    key: TomlKey<'a>,
    table: Toml<'a>,
    /// Whether it is written as `[guard]`, and not as one of several `[[guard]]`.
    is_single: bool,
}

impl<'a> Merged<'a> {
    pub fn new(texts: &'a Texts, level: &'a LevelNames) -> Result<Self, InputError> {
        let mut merged = Self {
            texts,
            level,
            tables: DeTable::new(),
            rules: Vec::new(),
            misspelt_levels: BTreeSet::new(),
        };
        for file in texts.iter() {
            if let DeValue::Table(table) = document(file, texts)?.into_inner() {
                merged.add_file(table)?;
            }
        }
        merged.apply_overrides()?;
        Ok(merged)
    }

    /// Each table and each rule.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let rules = self.rules.iter().map(|rule| (&rule.key, &rule.table));
        self.tables.iter().chain(rules).map(|(key, value)| Entry::new(key, value, self.texts)).collect()
    }

    /// Lays one file over those that it extends.
    fn add_file(&mut self, mut file: DeTable<'a>) -> Result<(), InputError> {
        file.remove("extends");
        let mut added = Vec::new();
        for (key, value) in file {
            let Some(kind) = Kind::named(key.get_ref()) else {
                let lists_add_up = *key.get_ref() == "accept";
                merge_key(&mut self.tables, key, value, lists_add_up);
                continue;
            };
            let is_single = value.get_ref().is_table();
            for mut table in items(value) {
                Entry::new(&key, &table, self.texts).entries()?;
                if !self.take_levels(&mut table)? {
                    continue;
                }
                if let Some((key, value)) = take(&mut table, "replace")
                    && Entry::new(&key, &value, self.texts).flag()?
                {
                    self.rules.retain(|inherited| inherited.kind != kind);
                }
                let rule = RuleTable { kind, key: key.clone(), table, is_single };
                if !self.change_inherited(&rule) {
                    added.push(rule);
                }
            }
        }
        self.rules.splice(0..0, added);
        Ok(())
    }

    /// Lays `rule` over each inherited rule that it is a change to. Returns whether there is any.
    fn change_inherited(&mut self, rule: &RuleTable<'a>) -> bool {
        let texts = self.texts;
        let stated = |rule: &RuleTable<'_>, key: &str| -> Option<toml::Value> {
            Entry::root(&rule.table, texts).get(key)?.read().ok()
        };
        let is_placed = |rule: &RuleTable<'_>| {
            rule.kind != Kind::Start && Place::KEYS.iter().any(|key| stated(rule, key).is_some())
        };
        let identity = |rule: &RuleTable<'_>| {
            stated(rule, "match")
                .or_else(|| stated(rule, if rule.kind.is_equipment() { "id" } else { "name" }))
        };
        let mut is_a_change = false;
        for inherited in self.rules.iter_mut().filter(|inherited| inherited.kind == rule.kind) {
            let is_meant = match identity(rule) {
                _ if rule.is_single && inherited.is_single => true,
                None => !is_placed(rule),
                own => own == identity(inherited),
            };
            if is_meant {
                inherited.overlay(rule.table.clone());
                is_a_change = true;
            }
        }
        is_a_change
    }

    /// Applies the overrides that are for the whole level. One with a `match` becomes a rule of its own, in front of
    /// the rule that it varies, and keeps that `match` under the key `override`.
    fn apply_overrides(&mut self) -> Result<(), InputError> {
        for (key, mut table) in std::mem::replace(&mut self.tables, DeTable::new()) {
            let overrides = self.take_overrides(&mut table)?;
            let lists_add_up = *key.get_ref() == "accept";
            for table in [table].into_iter().chain(overrides) {
                merge_key(&mut self.tables, key.clone(), table, lists_add_up);
            }
        }
        for mut rule in std::mem::take(&mut self.rules) {
            let overrides = self.take_overrides(&mut rule.table)?;
            let (narrow, general): (Vec<_>, Vec<_>) =
                overrides.into_iter().partition(|table| table.get_ref().get("match").is_some());
            general.into_iter().for_each(|table| rule.overlay(table));
            for mut table in narrow.into_iter().rev() {
                let selectors = take(&mut table, "match");
                let mut variant = rule.clone();
                variant.overlay(table);
                if let (DeValue::Table(table), Some((key, value))) = (variant.table.get_mut(), selectors) {
                    table.insert(Spanned::new(key.span(), "override".into()), value);
                }
                self.rules.push(variant);
            }
            self.rules.push(rule);
        }
        Ok(())
    }

    /// Removes the table's overrides, and returns those that apply to this level.
    fn take_overrides(&mut self, table: &mut Toml<'a>) -> Result<Vec<Toml<'a>>, InputError> {
        let Some((key, value)) = take(table, "override") else { return Ok(Vec::new()) };
        let mut overrides = Vec::new();
        for mut table in items(value) {
            let entries = Entry::new(&key, &table, self.texts).entries()?;
            if let Some(nested) = entries.iter().find(|entry| entry.key == "override") {
                return Err(
                    nested.refuse("an override cannot hold another", "write them one after the other")
                );
            }
            if self.take_levels(&mut table)? {
                overrides.push(table);
            }
        }
        Ok(overrides)
    }

    /// Removes the table's `levels`, and returns whether the table applies to this level.
    fn take_levels(&mut self, table: &mut Toml<'a>) -> Result<bool, InputError> {
        let Some((key, value)) = take(table, "levels") else { return Ok(true) };
        let patterns = Entry::new(&key, &value, self.texts).patterns()?;
        let applies = self.level.is_among(&patterns);
        if !applies {
            let misspelt = patterns.written.into_iter().filter(|pattern| self.level.is_misspelt_in(pattern));
            self.misspelt_levels.extend(misspelt);
        }
        Ok(applies)
    }
}

impl<'a> RuleTable<'a> {
    /// Sets each key of `changes`. A value replaces the old one whole, but overrides add up.
    fn overlay(&mut self, changes: Toml<'a>) {
        let (DeValue::Table(table), DeValue::Table(changes)) = (self.table.get_mut(), changes.into_inner())
        else {
            return;
        };
        // A rule finds its things in one way, so a new way replaces the old one. Only the start has both a thing
        // and a place.
        let ways = || Place::KEYS.into_iter().chain((self.kind != Kind::Start).then_some("match"));
        if ways().any(|way| changes.contains_key(way)) {
            ways().for_each(|way| drop(table.remove(way)));
        }
        for (_, rival) in RIVALS.into_iter().filter(|&(key, _)| changes.contains_key(key)) {
            table.remove(rival);
        }
        for (key, value) in changes {
            if *key.get_ref() != "override" {
                table.remove(&key);
            }
            merge_key(table, key, value, false);
        }
    }
}

/// Sets `key` in `table`. Two tables merge key by key, and any other value replaces the old one.
fn merge_key<'a>(table: &mut DeTable<'a>, key: TomlKey<'a>, value: Toml<'a>, lists_add_up: bool) {
    let span = value.span();
    let is_an_override = *key.get_ref() == "override";
    let is_a_list = |value: &Toml<'_>| value.get_ref().is_array() || value.get_ref().is_str();
    let merged = match table.remove(&key) {
        Some(old) if is_an_override || lists_add_up && is_a_list(&old) && is_a_list(&value) => {
            DeValue::Array(items(old).into_iter().chain(items(value)).collect())
        }
        // `true` stands for every name, so no list adds to it.
        Some(old) if lists_add_up && old.get_ref().as_bool() == Some(true) && is_a_list(&value) => {
            old.into_inner()
        }
        old => match (old.map(Spanned::into_inner), value.into_inner()) {
            (Some(DeValue::Table(mut old)), DeValue::Table(new)) => {
                new.into_iter().for_each(|(key, value)| merge_key(&mut old, key, value, lists_add_up));
                DeValue::Table(old)
            }
            (_, new) => new,
        },
    };
    table.insert(key, Spanned::new(span, merged));
}

/// The items of a list, or else the value itself.
fn items(value: Toml<'_>) -> Vec<Toml<'_>> {
    let span = value.span();
    match value.into_inner() {
        DeValue::Array(items) => items.into_iter().collect(),
        single => vec![Spanned::new(span, single)],
    }
}

fn take<'a>(table: &mut Toml<'a>, key: &str) -> Option<(TomlKey<'a>, Toml<'a>)> {
    if let DeValue::Table(table) = table.get_mut() { table.remove_entry(key) } else { None }
}
