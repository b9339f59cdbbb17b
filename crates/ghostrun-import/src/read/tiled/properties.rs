//! Reads Tiled's custom properties, with the defaults that a project's classes give them.

use std::path::Path;

use ghostrun_world::InputError;

use crate::read::json::{Fields, Json, number_in, text_in};
use crate::scene::{Properties, Value};
use crate::source::{Sources, folders_above, json_of};

/// The defaults of classes within classes are followed this deep. The limit also ends a cycle.
const CLASS_DEPTH: usize = 2;

/// The custom types of a Tiled project. They are needed because a map omits each value that equals its
/// class's default.
#[derive(Default)]
pub struct Classes(Json);

impl Classes {
    /// Reads the nearest `.tiled-project` file. With none, there are no defaults.
    pub fn near(map: &Path, sources: &mut Sources) -> Result<Self, InputError> {
        let project_in = |folder: &std::path::PathBuf| {
            let names = Path::new(".")
                .join(folder)
                .read_dir()
                .ok()?
                .flatten()
                .map(|entry| folder.join(entry.file_name()));
            names.filter(|path| path.extension().is_some_and(|extension| extension == "tiled-project")).min()
        };
        let Some(project) = folders_above(map).iter().find_map(project_in) else {
            return Ok(Self::default());
        };
        json_of(&sources.text("project", &project)?).map(Self).map_err(|error| error.in_file(&project))
    }

    pub fn defaults(&self, class: &str) -> Properties {
        self.members(class, CLASS_DEPTH)
    }

    /// The properties that `owner` sets itself.
    pub fn stated(&self, owner: &Json) -> Properties {
        self.list(owner.list("properties"), CLASS_DEPTH)
    }

    /// The default values of the members of `class`.
    fn members(&self, class: &str, depth: usize) -> Properties {
        let found = self.0.list("propertyTypes").iter().find(|custom_type| custom_type.text("name") == class);
        match (found, depth.checked_sub(1)) {
            (Some(found), Some(depth)) => self.list(found.list("members"), depth),
            _ => Properties::default(),
        }
    }

    fn list(&self, properties: &[Json], depth: usize) -> Properties {
        properties
            .iter()
            .map(|property| (property.text("name").into(), self.typed(property, depth)))
            .collect()
    }

    /// Converts a property by its declared type.
    fn typed(&self, property: &Json, depth: usize) -> Value {
        let value = untyped(&property["value"]);
        match property.text("type") {
            "int" | "float" => value.number().map_or(value, Value::Number),
            "bool" => value.flag().map_or(value, Value::Flag),
            "object" if number_in(&property["value"]).unwrap_or(0.0) == 0.0 => Value::Nothing,
            "object" => Value::Link(text_in(&property["value"])),
            "list" => {
                Value::List(property.list("value").iter().map(|item| self.typed(item, depth)).collect())
            }
            "class" => {
                let class = property.get("propertytype").unwrap_or(&property["propertyType"]);
                let mut members = self.members(class.as_str().unwrap_or_default(), depth);
                members.overlay(self.list(property.list("properties"), depth));
                if let Value::Record(stated) = value {
                    members.overlay(stated);
                }
                Value::Record(members)
            }
            _ => value,
        }
    }
}

/// Converts a value by its JSON type alone.
fn untyped(json: &Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(_) => number_in(json).map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Object(members) => {
            Value::Record(members.iter().map(|(name, member)| (name.clone(), untyped(member))).collect())
        }
        _ => Value::Nothing,
    }
}

/// The class of an object or a tile. Tiled 1.9 writes it as "class", and other versions as "type".
pub fn class_of(owner: &Json) -> &str {
    [owner.text("class"), owner.text("type")].into_iter().find(|class| !class.is_empty()).unwrap_or_default()
}
