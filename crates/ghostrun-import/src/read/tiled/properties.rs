//! Custom properties, with the defaults that a project's classes give them.

use std::path::Path;

use ghostrun_world::InputError;

use crate::read::json::{Fields, Json, number_in, word_in};
use crate::scene::{Properties, Value};
use crate::source::{Sources, folders_above, json_of};

/// Classes within classes are followed this deep, which also ends a cycle.
const CLASS_DEPTH: usize = 2;

/// The custom types of a project. A map leaves out each value that is its class's default.
#[derive(Default)]
pub struct Classes(Json);

impl Classes {
    /// From the nearest project file.
    pub fn near(map: &Path, sources: &mut Sources) -> Result<Self, InputError> {
        let project_in = |folder: &std::path::PathBuf| {
            let names =
                Path::new(".").join(folder).read_dir().ok()?.flatten().map(|it| folder.join(it.file_name()));
            names.filter(|it| it.extension().is_some_and(|it| it == "tiled-project")).min()
        };
        let Some(project) = folders_above(map).iter().find_map(project_in) else {
            return Ok(Self::default());
        };
        json_of(&sources.text("project", &project)?).map(Self).map_err(|error| error.in_file(&project))
    }

    pub fn defaults(&self, class: &str) -> Properties {
        self.members(class, CLASS_DEPTH)
    }

    /// Those that `owner` states itself.
    pub fn stated(&self, owner: &Json) -> Properties {
        self.list(owner.list("properties"), CLASS_DEPTH)
    }

    fn members(&self, class: &str, depth: usize) -> Properties {
        let found = self.0.list("propertyTypes").iter().find(|it| it.text("name") == class);
        match (found, depth.checked_sub(1)) {
            (Some(found), Some(depth)) => self.list(found.list("members"), depth),
            _ => Properties::default(),
        }
    }

    fn list(&self, properties: &[Json], depth: usize) -> Properties {
        properties.iter().map(|it| (it.text("name").into(), self.typed(it, depth))).collect()
    }

    fn typed(&self, property: &Json, depth: usize) -> Value {
        let value = untyped(&property["value"]);
        match property.text("type") {
            "int" | "float" => value.number().map_or(value, Value::Number),
            "bool" => value.flag().map_or(value, Value::Flag),
            "object" if number_in(&property["value"]).unwrap_or(0.0) == 0.0 => Value::Nothing,
            "object" => Value::Link(word_in(&property["value"])),
            "list" => Value::List(property.list("value").iter().map(|it| self.typed(it, depth)).collect()),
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

fn untyped(json: &Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(_) => number_in(json).map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Object(members) => {
            Value::Record(members.iter().map(|(name, it)| (name.clone(), untyped(it))).collect())
        }
        _ => Value::Nothing,
    }
}

/// Tiled 1.9 alone calls an object's "type" its "class".
pub fn class_of(owner: &Json) -> &str {
    [owner.text("class"), owner.text("type")].into_iter().find(|it| !it.is_empty()).unwrap_or_default()
}
