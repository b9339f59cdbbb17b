//! Parses a `match`: the tables of conditions that say which things a rule applies to.

use ghostrun_world::InputError;

use super::Selector;
use super::entry::Entry;

/// Parses a `match`.
pub(super) fn selectors(entry: Entry<'_>) -> Result<Vec<Selector>, InputError> {
    let tables = entry.items();
    if tables.is_empty() {
        return Err(entry.is_not("at least one table", "{ class = \"Guard\" }"));
    }
    tables.into_iter().map(selector).collect()
}

/// Parses one table of a `match`.
fn selector(table: Entry<'_>) -> Result<Selector, InputError> {
    const KEYS: [&str; 10] =
        ["name", "class", "prefab", "tag", "tile", "layer", "under", "physics_layer", "solid", "where"];
    let mut selector = Selector::default();
    let entries = table.entries()?;
    if entries.is_empty() {
        return Err(table.is_not("a table that says what to look for", "{ class = \"Guard\" }"));
    }
    for entry in entries {
        match entry.key {
            "name" => selector.name = Some(entry.patterns()?),
            "class" => selector.class = Some(entry.patterns()?),
            "prefab" => selector.prefab = Some(entry.patterns()?),
            "tag" => selector.tag = Some(entry.patterns()?),
            "tile" => selector.tile = Some(entry.patterns()?),
            "layer" => selector.layer = Some(entry.patterns()?),
            "under" => selector.under = Some(entry.patterns()?),
            "physics_layer" => selector.physics_layer = Some(entry.patterns()?),
            "solid" => selector.solid = Some(entry.flag()?),
            "where" => {
                for property in entry.entries()? {
                    let values = property.items().iter().map(Entry::single).collect::<Result<_, _>>()?;
                    selector.properties.push((property.key.into(), values));
                }
            }
            _ => return Err(entry.is_unknown(KEYS)),
        }
    }
    Ok(selector)
}
