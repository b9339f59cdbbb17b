//! Parses settings: where each value of a rule, or of the table `[rules]`, comes from.

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;
use serde_json::Value as Json;

use super::constant::constant;
use super::convert::{converted, from_json};
use super::entry::Entry;
use super::matches::selectors;
use super::{Key, RULES, Setting, ValueType};
use crate::scene::Value;

const KEYS: [&str; 8] = ["property", "default", "always", "times", "reciprocal", "values", "of", "file"];

/// The `[rules]` table.
#[derive(Default)]
pub struct LevelRules {
    /// The settings, by the name of their key.
    pub settings: Vec<(&'static str, Setting)>,
    /// An object with each `meta` of the table in its place, or null.
    pub meta: Json,
}

impl LevelRules {
    pub(super) fn parse(table: Entry<'_>) -> Result<Self, InputError> {
        let mut rules = Self::default();
        rules.add(table, "")?;
        Ok(rules)
    }

    /// Adds the entries of `[rules]` itself, or of the table `within` it.
    fn add(&mut self, table: Entry<'_>, within: &str) -> Result<(), InputError> {
        let keys = || RULES.iter().filter(|key| key.within == Some(within));
        let tables: &[&str] = if within.is_empty() { &["meter", "combat"] } else { &[] };
        for entry in table.entries()? {
            if tables.contains(&entry.key) {
                self.add(entry, entry.key)?;
            } else if entry.key == "meta" {
                let owner = if within.is_empty() { &mut self.meta } else { &mut self.meta[within] };
                owner["meta"] = entry.read()?;
            } else {
                let known = keys().map(|key| key.name).chain(tables.iter().copied());
                let key = keys().find(|key| key.name == entry.key).ok_or_else(|| entry.is_unknown(known))?;
                self.settings.push((key.name, Setting { is_of_the_level: true, ..setting(key, entry)? }));
            }
        }
        Ok(())
    }
}

/// Parses a key's setting: a bare value, or a table that says where the value comes from.
pub fn setting(key: &Key, table: Entry<'_>) -> Result<Setting, InputError> {
    // A table of patrols has guards' names for its keys.
    let is_a_value = !table.is_a_table()
        || key.unit == ValueType::StepsByGuard
            && table.entries()?.iter().any(|entry| !KEYS.contains(&entry.key));
    if is_a_value {
        let default = Some(value(key, table)?);
        return Ok(Setting { default, ignores_properties: true, is_bare: true, ..Setting::default() });
    }
    let mut setting = Setting::default();
    for entry in table.entries()? {
        match entry.key {
            "property" => setting.property = Some(entry.text()?.into()),
            "default" => setting.default = Some(value(key, entry)?),
            "always" => (setting.default, setting.ignores_properties) = (Some(value(key, entry)?), true),
            "times" => setting.times = Some(entry.number()?),
            "reciprocal" => setting.is_reciprocal = entry.flag()?,
            "values" => {
                let values =
                    entry.entries()?.into_iter().map(|member| Ok((member.key.into(), value(key, member)?)));
                setting.values = values.collect::<Result<_, InputError>>()?;
            }
            "of" => setting.of = selectors(entry)?,
            "file" => {}
            _ => return Err(entry.is_unknown(KEYS)),
        }
    }
    let Some(file) = table.get("file") else { return Ok(setting) };
    if let Some(other) = ["of", "default", "always"].into_iter().find_map(|key| table.get(key)) {
        return Err(
            other.refuse(format!("{} cannot go with \"file\"", quoted(other.key)), "remove one of them")
        );
    }
    let found = constant(&file.named_file()?, setting.property.as_deref().unwrap_or(key.name)).map_err(
        |problem| file.refuse(problem, "correct the property or the file, or write the value itself"),
    )?;
    let default = Some(checked(key, setting.translated(&found), file)?);
    Ok(Setting { default, ignores_properties: true, ..Setting::default() })
}

/// The value that `entry` states for `key`.
fn value(key: &Key, entry: Entry<'_>) -> Result<Value, InputError> {
    let value = match key.unit {
        ValueType::Reference | ValueType::Steps | ValueType::StepsByGuard => from_json(&entry.read()?),
        ValueType::Turns | ValueType::Directions => {
            Value::List(entry.items().iter().map(Entry::single).collect::<Result<_, _>>()?)
        }
        _ => entry.single()?,
    };
    checked(key, value, entry)
}

/// Values are converted only when the level is built. A trial conversion here gives an error its line.
fn checked(key: &Key, value: Value, entry: Entry<'_>) -> Result<Value, InputError> {
    match converted(&value, key.unit, &Default::default(), false) {
        Ok(_) => Ok(value),
        Err(wanted) => Err(entry.refuse(
            format!("{} should be {wanted}", key.name),
            format!(
                "correct it, or to read it from the file, write {} = {{ property = \"its name\" }}",
                key.name
            ),
        )),
    }
}
