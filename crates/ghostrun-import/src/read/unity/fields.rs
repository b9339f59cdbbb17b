//! Turns the components of a game object into a node's classes and properties.

use super::csharp::Expression;
use super::project::Project;
use super::transform::vector;
use super::yaml::{Object, id_in};
use crate::names::normalized;
use crate::read::json::{Fields, Json};
use crate::scene::{Node, Properties, Value, Vec3};

/// The fields that Unity gives every script, and that say nothing about the game.
const BUILT_IN: [&str; 12] = [
    "m_ObjectHideFlags",
    "m_CorrespondingSourceObject",
    "m_PrefabInstance",
    "m_PrefabAsset",
    "m_PrefabParentObject",
    "m_PrefabInternal",
    "m_GameObject",
    "m_Enabled",
    "m_EditorHideFlags",
    "m_Script",
    "m_EditorClassIdentifier",
    "m_Name",
];
/// Unity's own components whose fields a mapping can read.
const COMPONENTS_READ: [&str; 2] = ["Light", "NavMeshAgent"];
/// Assets and `[SerializeReference]` objects can refer to each other in a cycle, so at most this many references
/// are followed in a row.
const MAX_HOPS: usize = 4;
/// Once a component has given this many values, only its own references are followed.
const MAX_VALUES_FOR_MORE_HOPS: usize = 2_000;

/// Adds the enabled `components` of a game object to its node.
pub fn add_components(node: &mut Node, components: &[&Object], project: &mut Project<'_>) {
    let mut bases = Vec::new();
    let mut stored_by = Vec::new();
    let mut constants = Properties::default();
    let mut built_in = Vec::new();
    for component in
        components.iter().filter(|component| !component.is_a_transform() && component.is_enabled())
    {
        let mut converter = Converter { project, values: 0 };
        let scope = Scope { object: &component.fields, guid: None, hops: 0 };
        if &*component.class != "MonoBehaviour" {
            node.classes.push(component.class.to_string());
            if COMPONENTS_READ.contains(&&*component.class) {
                let fields = converter.record(&component.fields, Scope { hops: MAX_HOPS, ..scope });
                let fields =
                    fields.iter().map(|(name, value)| (name.trim_start_matches("m_").into(), value.clone()));
                built_in.push((component.class.to_string(), Value::Record(fields.collect())));
            }
            continue;
        }
        let fields = converter.object(scope);
        let class = project.asset_name(&component.fields["m_Script"]);
        bases.extend(project.script(&component.fields).bases());
        // Unity 6 also names the class, as `Assembly::Namespace.Class`. That serves for a script in a package.
        let identifier = component.fields.text("m_EditorClassIdentifier").rsplit([':', '.']).next();
        bases.extend(identifier.filter(|name| !name.is_empty() && *name != class).map(String::from));
        let is_stored = |name: &str| {
            [name.to_owned(), format!("<{name}>k__BackingField")]
                .iter()
                .any(|key| component.fields.get(key).is_some())
        };
        for (name, value) in fields.iter() {
            match is_stored(name) {
                true => stored_by.push((class.clone(), name.clone(), value.clone())),
                false => constants.set(name, value.clone()),
            }
        }
        node.components.set(&class, Value::Record(fields));
        node.classes.push(class);
    }
    node.classes.extend(bases);
    node.properties = constants;
    add_stored_fields(&mut node.properties, stored_by);
    for (class, fields) in built_in {
        // A script often keeps a component in a field of the same name.
        if matches!(node.properties.get(&class), None | Some(Value::Link(_))) {
            node.properties.set(&class, fields.clone());
        }
        node.components.set(class, fields);
    }
}

/// Adds fields, each given with its script's class and its name. If two scripts hold different numbers under one
/// name, nothing says which a mapping means, so the value only names the choices.
fn add_stored_fields(properties: &mut Properties, mut fields: Vec<(String, String, Value)>) {
    fields.sort_by_cached_key(|(_, name, _)| normalized(name));
    for namesakes in fields.chunk_by(|a, b| normalized(&a.1) == normalized(&b.1)) {
        namesakes.iter().for_each(|(_, name, value)| properties.set(name, value.clone()));
        let numbers: Vec<_> = namesakes.iter().filter(|(.., value)| value.number().is_some()).collect();
        if numbers.windows(2).any(|pair| pair[0].0 != pair[1].0 && pair[0].2.number() != pair[1].2.number()) {
            let choices = Vec::from_iter(numbers.iter().map(|(class, name, _)| format!("{class}.{name}")));
            properties.set(&numbers[0].1, Value::Code(choices.join(" or ")));
        }
    }
}

/// Where a value is stored.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The fields of the script or the asset that holds the value.
    object: &'a Json,
    /// The GUID of the asset, or `None` in the scene.
    guid: Option<&'a str>,
    /// How many references were followed to get here.
    hops: usize,
}

/// Converts the fields of one component.
struct Converter<'a, 'p> {
    project: &'a mut Project<'p>,
    /// How many values have been converted.
    values: usize,
}

impl Converter<'_, '_> {
    /// The fields of a script or an asset, as they are at the first frame.
    fn object(&mut self, scope: Scope<'_>) -> Properties {
        let mut properties = self.record(scope.object, scope);
        let script = self.project.script(scope.object);
        for (name, expression) in script.values_from_code(scope.object) {
            let value = match expression {
                Expression::Literal(value) => self.value(&value, scope),
                Expression::Code(code) => Value::Code(code),
            };
            // A constant such as `SPEED` must not replace the field `speed`, which a mapping spells the same.
            let name = property_name(name);
            if properties.stated(name).is_none() || properties.iter().any(|(written, _)| written == name) {
                properties.set(name, value);
            }
        }
        properties
    }

    fn record(&mut self, json: &Json, scope: Scope<'_>) -> Properties {
        let is_own = |(key, value): &(&String, &Json)| {
            !(BUILT_IN.contains(&key.as_str()) || *key == "references" && value.is_object())
        };
        let own = json.as_object().into_iter().flatten().filter(is_own);
        own.map(|(key, value)| (property_name(key).into(), self.value(value, scope))).collect()
    }

    /// Converts one field. YAML gives only text, so a text becomes a number if that loses nothing.
    fn value(&mut self, json: &Json, scope: Scope<'_>) -> Value {
        self.values += 1;
        let may_follow = scope.hops == 0 || scope.hops < MAX_HOPS && self.values < MAX_VALUES_FOR_MORE_HOPS;
        let hops = scope.hops + 1;
        if let Some(fields) = managed_reference(json, scope.object) {
            let is_followed = may_follow && fields.is_object();
            return if is_followed {
                Value::Record(self.record(fields, Scope { hops, ..scope }))
            } else {
                Value::Nothing
            };
        }
        match json {
            Json::String(text) => text
                .parse()
                .ok()
                .filter(|number: &f64| number.to_string() == *text)
                .map_or(Value::Text(text.clone()), Value::Number),
            Json::Array(items) => {
                let values: Vec<_> = items.iter().map(|item| self.value(item, scope)).collect();
                // An item that an instance adds has no overrides if it is zero.
                let zero = values.iter().find_map(|value| match value {
                    Value::Point(_) => Some(Value::Point(Vec3::ZERO)),
                    Value::Number(_) => Some(Value::Number(0.0)),
                    _ => None,
                });
                let filled =
                    |(item, value): (&Json, Value)| zero.clone().filter(|_| item.is_null()).unwrap_or(value);
                Value::List(items.iter().zip(values).map(filled).collect())
            }
            Json::Object(_) if json.get("fileID").is_some() => {
                match (id_in(json), json["guid"].as_str().or(scope.guid)) {
                    (0, _) => Value::Nothing,
                    (id, None) => Value::Link(id.to_string()),
                    (id, Some(guid)) if may_follow => {
                        let object = self.project.scriptable_object(guid, id);
                        Value::Record(self.object(Scope { object: &object, guid: Some(guid), hops }))
                    }
                    _ => Value::Nothing,
                }
            }
            Json::Object(entries)
                if !entries.is_empty()
                    && entries.keys().all(|key| ["x", "y", "z"].contains(&key.as_str())) =>
            {
                vector(json, 0.0).map_or(Value::Nothing, Value::Point)
            }
            Json::Object(_) => Value::Record(self.record(json, scope)),
            _ => Value::Nothing,
        }
    }
}

/// C# stores an auto-property `Speed` in the field `<Speed>k__BackingField`.
fn property_name(key: &str) -> &str {
    key.strip_suffix(">k__BackingField").map_or(key, |rest| rest.trim_start_matches('<'))
}

/// If `field` is a `[SerializeReference]` field of `object`, the fields of what it refers to.
fn managed_reference<'a>(field: &Json, object: &'a Json) -> Option<&'a Json> {
    let table = object.get("references")?;
    let with_id = |id: &str| table.list("RefIds").iter().find(|entry| entry.text("rid") == id);
    let entry = match field {
        // An override gives the bare id, which is a random number too long to be anything else.
        Json::String(id) if id.len() > 12 => with_id(id)?,
        Json::Object(entries) if entries.len() == 1 => match entries.get("rid") {
            Some(id) => with_id(id.as_str()?).unwrap_or(&Json::Null),
            // Before Unity 2021, the objects are numbered in hexadecimal.
            None => table.get(format!("{:08X}", field.text("id").parse::<u32>().ok()?))?,
        },
        _ => return None,
    };
    Some(&entry["data"])
}
