//! Drafts the keys, doors, loot and checkpoints, and points out the devices that need a rule from the user.

use std::collections::{BTreeMap, BTreeSet};

use super::cast::Cast;
use super::fields::{Field, Fields};
use super::matches::selectors;
use super::scripts::identifiers;
use super::survey::Survey;
use super::table::{Table, literal, one_or_list, some_of};
use super::vocabulary::{CHECKPOINT, DEVICE, DOOR, ENOUGH, KEY, LOCKED, LOOT};
use super::words::{has_word, words};
use crate::names::without_copy_number;
use crate::scene::{Node, NodeId, Value};

/// The rules for the things that the player uses. `ends` holds the player and the goals, whose scripts may count loot.
pub fn draft(survey: Survey<'_>, cast: &mut Cast<'_>, ends: &[NodeId], unsure: &mut Table) -> String {
    let mut text = keys_and_doors(survey, cast, unsure);
    let loot = cast.called(&LOOT);
    cast.take(&loot);
    let mut table = Table::optional();
    let counts_what_is_left = |name: &str| {
        has_word(name, "left remaining required needed all") && words(name).iter().any(|word| LOOT.fits(word))
    };
    if survey.code(&[ends, &loot].concat()).lines().flat_map(identifiers).any(counts_what_is_left) {
        table.set("required", true);
    } else {
        table.set("required", false);
        table.unsure("required", "the player may have to collect these");
    }
    text += &table.written("item", &selectors(survey, &loot, &[]));
    text += &checkpoints(survey, cast);
    let devices = cast.called(&DEVICE);
    if !devices.is_empty() {
        let names = names_of(survey, &devices);
        unsure.set("devices", literal(&format!("{names} may need a rule such as [[laser]] or [[switch]]")));
    }
    text + &devices_elsewhere(survey)
}

/// A rule that raises a doubt in the levels that have a device which this level lacks.
fn devices_elsewhere(survey: Survey<'_>) -> String {
    let project = survey.project;
    let here: BTreeSet<_> =
        survey.scene.nodes.iter().flat_map(|node| node.prefabs.iter().chain(&node.classes)).collect();
    let is_a_device = |name: &&String| {
        let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
        !here.contains(name) && DEVICE.best([stem]) >= ENOUGH
    };
    let names: BTreeSet<_> = project
        .prefabs
        .iter()
        .chain(project.maps.iter().flat_map(|(_, classes)| classes))
        .filter(is_a_device)
        .collect();
    let key = if survey.is_an_engine() { "prefab" } else { "class" };
    let selector = (!names.is_empty())
        .then(|| format!("{key} = {}", one_or_list(names.iter().map(|name| literal(name)).collect())));
    let mut table = Table::optional();
    let names = some_of(names.into_iter().cloned());
    table.unsure(
        "match",
        format!("{names} may need a rule such as [[laser]] or [[fence]] in place of this one"),
    );
    table.written("ignore", selector.as_slice())
}

fn names_of(survey: Survey<'_>, things: &[NodeId]) -> String {
    some_of(things.iter().map(|&id| without_copy_number(&survey.scene.label(id)).into()))
}

/// The rule for the checkpoints. The player appears at the part that is named for that, if they have one.
fn checkpoints(survey: Survey<'_>, cast: &mut Cast<'_>) -> String {
    let checkpoints = cast.called(&CHECKPOINT);
    let parts = checkpoints.first().map(|&id| survey.parts(id)).unwrap_or_default();
    let mut names = parts.into_iter().skip(1).map(|part| &survey.node(part).name);
    let mut table = Table::optional();
    if let Some(name) = names.find(|name| has_word(name, "spawn respawn")) {
        table.set("spawn", literal(name));
    }
    cast.take(&checkpoints);
    table.written("checkpoint", &selectors(survey, &checkpoints, &[]))
}

/// A door is tied to its key by a reference, by a value that both have, or by there being only one key.
fn keys_and_doors(survey: Survey<'_>, cast: &mut Cast<'_>, unsure: &mut Table) -> String {
    let keys = cast.called(&KEY);
    cast.take(&keys);
    let mut doors = cast.called(&DOOR);
    doors.retain(|&id| {
        survey
            .has_part(id, |part| !part.figures.is_empty() && (Node::is_solid(part) || !survey.is_an_engine()))
    });
    let (of_keys, of_doors) = (Fields::of(survey, &keys), Fields::of(survey, &doors));
    let (mut key_table, mut door_table) = (Table::optional(), Table::optional());
    let refers_to_a_key = |field: &&Field<'_>| {
        field.values.iter().any(|value| survey.linked(value).is_some_and(|id| keys.contains(&id)))
    };
    let lock = of_doors.flag(&LOCKED);
    let is_a_label = |field: &&Field<'_>| {
        !field.is_of_a_light()
            && lock.is_none_or(|lock| lock.path != field.path)
            && has_word(&field.path, "id key keycard lock color colour code type")
    };
    let mut unlocked = Vec::new();
    let pairs = of_doors
        .all
        .iter()
        .filter(is_a_label)
        .flat_map(|door| of_keys.all.iter().filter(is_a_label).map(move |key| (door, key)));
    let score =
        |&(door, key): &(&Field<'_>, &Field<'_>)| (fitting_keys(door, key).len(), door.path == key.path);
    if let Some(field) = of_doors.all.iter().find(refers_to_a_key) {
        door_table.set("key", field.setting());
    } else if let Some((door, key)) =
        pairs.filter(|(door, key)| !fitting_keys(door, key).is_empty()).max_by_key(score)
    {
        let renamed = fitting_keys(door, key).into_iter().filter(|(lock, id)| lock != id);
        let renamed =
            Vec::from_iter(renamed.map(|(lock, id)| format!("{} = {}", literal(&lock), literal(&id))))
                .join(", ");
        let translated = format!("{{ property = {}, values = {{ {renamed} }} }}", literal(&door.path));
        key_table.set("id", key.setting());
        if door.path != key.path && !door.numbers().is_empty() {
            door_table.unsure("key", format!("only equal numbers tie {} to {}", door.path, key.path));
        }
        door_table.set("key", if renamed.is_empty() { door.setting() } else { translated });
    } else if keys.len() == 1 && !doors.is_empty() {
        let is_unlocked = |&id: &NodeId| {
            let own = Fields::of(survey, &[id]);
            own.flag(&LOCKED).is_some_and(|lock| lock.values[0].flag() == Some(false))
        };
        (unlocked, doors) = doors.into_iter().partition(is_unlocked);
        key_table.set("id", literal("key"));
        door_table.set("key", literal("key"));
        door_table.unsure("key", "nothing ties these to a key, so any key is taken to fit");
    }
    let text = key_table.written("item", &selectors(survey, &keys, &[]));
    if door_table == Table::optional() {
        if !doors.is_empty() {
            let names = names_of(survey, &doors);
            unsure.set(
                "doors",
                literal(&format!("nothing shows what opens {names}, so there is no [[door]] rule")),
            );
        }
        let reason = "With this rule and no `key`, the player opens these doors freely.";
        return text + &door_table.offered("door", &selectors(survey, &doors, &[]), reason);
    }
    cast.take(&[&doors[..], &unlocked].concat());
    let mut free = Table::optional();
    free.unsure("key", "these are not locked, so the player is taken to open them freely");
    text + &door_table.written("door", &selectors(survey, &doors, &[]))
        + &free.written("door", &selectors(survey, &unlocked, &doors))
}

/// For each value of the doors' field, the value of the keys' field that is the same, or else holds it as a word, as
/// `GoldKey` holds `Gold`.
fn fitting_keys(door: &Field<'_>, key: &Field<'_>) -> BTreeMap<String, String> {
    let texts = |field: &Field<'_>| {
        let names = field.values.iter().filter(|value| !matches!(value, Value::Flag(_)));
        BTreeSet::from_iter(names.filter_map(|value| value.as_text()))
    };
    let ids = texts(key);
    let fitting = |lock: String| {
        let id = ids.get(&lock).or_else(|| ids.iter().find(|id| words(id).contains(&lock.to_lowercase())))?;
        Some((lock, id.clone()))
    };
    texts(door).into_iter().filter_map(fitting).collect()
}
