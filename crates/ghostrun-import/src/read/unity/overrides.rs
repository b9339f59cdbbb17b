//! Applies a prefab instance's overrides to the fields of one object.

use std::collections::HashSet;

use ghostrun_world::InputError;
use serde_json::json;

use super::script::Script;
use super::yaml::{Object, id_in};
use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::malformed;

/// The longest array that an override may ask for.
const MAX_ARRAY_ITEMS: usize = 200_000;

/// The running total of the values that instances and overrides have copied, which is limited.
#[derive(Default)]
pub struct ValueCount(usize);

impl ValueCount {
    pub fn add(&mut self, copies: usize, value: &Json) -> Result<(), InputError> {
        self.0 = self.0.saturating_add(copies.saturating_mul(weight(value)));
        limits::check(self.0, limits::MAX_VALUES, "values in its properties")
    }
}

/// A rough measure of the memory that `value` takes, in values.
fn weight(value: &Json) -> usize {
    1 + match value {
        Json::Array(items) => items.iter().map(weight).sum(),
        Json::Object(entries) => entries.values().map(weight).sum(),
        Json::String(text) => text.len() / 32,
        _ => 0,
    }
}

/// Applies `changes` to `object`, whose script is `script`. The path of a change is such as
/// `m_Points.m_Paths.Array.data[0].Array.size`.
pub fn apply(
    changes: &[&Json],
    script: &Script,
    object: &mut Object,
    count: &mut ValueCount,
) -> Result<(), InputError> {
    let mut steps = Vec::new();
    for &change in changes {
        let written = change.text("propertyPath");
        limits::check(written.split('.').count(), limits::MAX_DEPTH, "levels of nesting")?;
        let (field, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        let path = format!("{}{rest}", script.current_name(field));
        // Resize an array before setting its items, and an outer array before an inner one. An override under
        // a field's present name wins over one under a former name.
        let rank = (!path.ends_with(".size"), path.matches("Array").count(), path == written);
        steps.push((rank, path, change));
    }
    steps.sort_by_key(|&(rank, ..)| rank);
    let changed_items: HashSet<&str> =
        steps.iter().flat_map(|(_, path, _)| path.match_indices(']').map(|(end, _)| &path[..=end])).collect();
    let is_a_tilemap = &*object.class == "Tilemap";
    for (_, path, change) in &steps {
        let Some(array) = path.strip_suffix(".size").filter(|array| array.ends_with(".Array")) else {
            if let Some(field) = field_at(&mut object.fields, path) {
                let is_a_reference = change.text("value").is_empty()
                    && (field.is_object() || id_in(&change["objectReference"]) != 0);
                *field = change[if is_a_reference { "objectReference" } else { "value" }].clone();
            }
            continue;
        };
        let Some(Json::Array(items)) = field_at(&mut object.fields, array) else { continue };
        let size: usize =
            change.text("value").parse().map_err(|_| malformed(format!("{path} is not a size")))?;
        let last = items.last().cloned().unwrap_or_default();
        count.add(size.saturating_sub(items.len()), &last)?;
        limits::check(size, MAX_ARRAY_ITEMS, "items in an array")?;
        // The overrides of a new item leave out the fields that are 0, and in a tilemap that can be all of them.
        // Elsewhere, a new item that no override mentions is a copy of the last one.
        let new_item = |index: usize| {
            let starts_at_zero =
                is_a_tilemap || changed_items.contains(format!("{array}.data[{index}]").as_str());
            if starts_at_zero { zeroed(&last) } else { last.clone() }
        };
        items.truncate(size);
        items.extend((items.len()..size).map(new_item));
    }
    Ok(())
}

/// A value with the same fields as `value`, in which every number is 0 and everything else is empty.
fn zeroed(value: &Json) -> Json {
    match value {
        _ if value.get("fileID").is_some() => json!({"fileID": "0"}),
        Json::Object(entries) => entries.iter().map(|(key, member)| (key.clone(), zeroed(member))).collect(),
        Json::String(text) if text.parse::<f64>().is_ok() => "0".into(),
        _ => Json::Null,
    }
}

/// The field at `path`, which is made if it is absent. It is `None` for an item past the end of its array,
/// because Unity keeps an override after its item has been removed.
fn field_at<'a>(fields: &'a mut Json, path: &str) -> Option<&'a mut Json> {
    let mut at = fields;
    for step in path.split('.') {
        let subscript = |name: &str| step.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']');
        if step == "Array" {
            if !at.is_array() {
                *at = unpacked(at.as_str().unwrap_or_default()).into();
            }
        } else if let Some(index) = subscript("data") {
            at = at.get_mut(index.parse::<usize>().ok()?)?;
        } else if let Some(id) = subscript("managedReferences") {
            at = managed_reference(at, id)?;
        } else {
            at = member(at, step);
        }
    }
    Some(at)
}

fn member<'a>(record: &'a mut Json, name: &str) -> &'a mut Json {
    if !record.is_object() {
        *record = json!({});
    }
    &mut record[name]
}

/// The fields of the `[SerializeReference]` object `id` of a script. The object is made if it is absent.
fn managed_reference<'a>(fields: &'a mut Json, id: &str) -> Option<&'a mut Json> {
    let objects = field_at(fields, "references.RefIds.Array")?.as_array_mut()?;
    let index = objects.iter().position(|object| object.text("rid") == id).unwrap_or_else(|| {
        objects.push(json!({"rid": id}));
        objects.len() - 1
    });
    Some(member(&mut objects[index], "data"))
}

/// The items of an array of integers, which Unity packs into one text. Each is four bytes in hexadecimal, the
/// lowest first.
fn unpacked(text: &str) -> Vec<Json> {
    let item = |digits: &[u8]| {
        let bytes = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        Some(bytes.swap_bytes().cast_signed().to_string().into())
    };
    text.as_bytes().chunks_exact(8).map_while(item).collect()
}
