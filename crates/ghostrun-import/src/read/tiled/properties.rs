//! Reads Tiled's custom properties, with the meanings and the defaults that custom types give them.

use std::collections::HashMap;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use crate::limits;
use crate::read::json::{Fields, Json, number_in, text_in};
use crate::scene::{Properties, Value};

/// The most values that the properties of one thing may expand to, with the defaults of classes in classes.
const MAX_VALUES: usize = 100_000;

/// The custom types of a project, by name. A map omits each value that equals its class's default, and may
/// save an enum as a number and a class's members without their types.
pub struct Types(HashMap<String, Vec<Json>>);

/// The properties of one thing in a map.
#[derive(Default)]
pub struct Resolved {
    pub properties: Properties,
    /// What is unknown about them, for want of a type.
    pub caveats: Vec<String>,
}

impl Types {
    pub fn new(types: Vec<Json>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        types
            .into_iter()
            .for_each(|custom| by_name.entry(custom.text("name").into()).or_default().push(custom));
        Self(by_name)
    }

    /// The defaults of `class`, overridden by the properties of each of `owners` in turn. `usage` is Tiled's word
    /// for the thing that has the class: "map", "layer", "object" or "tile".
    pub fn resolve(&self, class: &str, usage: &str, owners: &[&Json]) -> Result<Resolved, InputError> {
        let mut reader = Reader { types: self, open_classes: Vec::new(), values: 0, caveats: Vec::new() };
        let mut properties = reader.list(self.find(class, usage).list("members"))?;
        for owner in owners {
            properties.overlay(reader.stated(owner)?);
        }
        Ok(Resolved { properties, caveats: reader.caveats })
    }

    /// The type called `name` that may be used as a `usage`, or null. Types for different uses may share a name.
    fn find(&self, name: &str, usage: &str) -> &Json {
        let is_usable = |custom: &&Json| match custom["useAs"].as_array() {
            Some(usages) => usages.iter().any(|listed| listed == usage),
            None => usage == "property" || custom.text("type") != "enum",
        };
        self.0.get(name).into_iter().flatten().find(is_usable).unwrap_or(&Json::Null)
    }
}

/// The state of reading the properties of one thing.
struct Reader<'a> {
    types: &'a Types,
    /// The classes whose defaults are being read, each within the one before.
    open_classes: Vec<&'a str>,
    values: usize,
    caveats: Vec<String>,
}

impl<'a> Reader<'a> {
    /// The properties that `owner` sets itself.
    fn stated(&mut self, owner: &'a Json) -> Result<Properties, InputError> {
        // Before Tiled 1.2, JSON has a table of values and a table of their types.
        let Some(table) = owner["properties"].as_object() else { return self.list(owner.list("properties")) };
        let typed = |(name, value): (&String, &'a Json)| {
            Ok((name.clone(), self.value(owner["propertytypes"].text(name), "", value)?))
        };
        table.iter().map(typed).collect()
    }

    fn list(&mut self, properties: &'a [Json]) -> Result<Properties, InputError> {
        properties
            .iter()
            .map(|property| Ok((property.text("name").into(), self.property(property)?)))
            .collect()
    }

    /// Converts a property, a member of a class or an item of a list, which states its own type.
    fn property(&mut self, property: &'a Json) -> Result<Value, InputError> {
        // XML lists the members of a class as properties, where JSON has a table of bare values.
        let json = property.get("properties").unwrap_or(&property["value"]);
        self.value(property.text("type"), custom_type_of(property), json)
    }

    /// Converts `json` by its built-in type and the name of its custom type. Either may be empty.
    fn value(&mut self, built_in: &str, custom: &'a str, json: &'a Json) -> Result<Value, InputError> {
        self.values += 1;
        limits::check(self.values, MAX_VALUES, "values in the properties of one object")?;
        let plain = match json {
            Json::Bool(flag) => Value::Flag(*flag),
            Json::Number(_) => number_in(json).map_or(Value::Nothing, Value::Number),
            Json::String(text) => Value::Text(text.clone()),
            _ => Value::Nothing,
        };
        Ok(match built_in {
            _ if built_in == "class" || json.is_object() => Value::Record(self.members(custom, json)?),
            _ if built_in == "list" || json.is_array() => {
                let item = |item: &'a Json| match item.get("value").or(item.get("properties")) {
                    Some(_) => self.property(item),
                    None => self.value("", "", item),
                };
                Value::List(json.as_array().into_iter().flatten().map(item).collect::<Result<_, _>>()?)
            }
            _ if !custom.is_empty() => choice(self.types.find(custom, "property"), built_in == "int", plain),
            "int" | "float" => plain.number().map_or(plain, Value::Number),
            "bool" => plain.flag().map_or(plain, Value::Flag),
            "object" if number_in(json).unwrap_or(0.0) == 0.0 => Value::Nothing,
            "object" => Value::Link(text_in(json)),
            _ => plain,
        })
    }

    /// The members of a value of the class `name`: those that are `stated`, and the defaults of the others.
    fn members(&mut self, name: &'a str, stated: &'a Json) -> Result<Properties, InputError> {
        let class = self.types.find(name, "property");
        if class.is_null() && !name.is_empty() {
            self.caveats.push(format!(
                "the defaults of the class {} are unknown; put the Tiled project that defines it in a folder above the map",
                quoted(name)
            ));
        }
        let mut members = Properties::default();
        if !self.open_classes.contains(&name) {
            self.open_classes.push(name);
            limits::check(self.open_classes.len(), limits::MAX_DEPTH / 4, "classes within classes")?;
            members = self.list(class.list("members"))?;
            self.open_classes.pop();
        }
        members.overlay(self.list(stated.as_array().map_or(&[][..], Vec::as_slice))?);
        for (key, json) in stated.as_object().into_iter().flatten() {
            let declared = class.list("members").iter().find(|member| member.text("name") == key);
            let declared = declared.unwrap_or(&Json::Null);
            members.set(key, self.value(declared.text("type"), custom_type_of(declared), json)?);
        }
        Ok(members)
    }
}

/// The name of a property's class or enum. A map spells the key in one way, and a project in another.
fn custom_type_of(property: &Json) -> &str {
    property["propertytype"].as_str().unwrap_or(property.text("propertyType"))
}

/// The meaning of a `saved` value of an enum, whose `definition` is null if no project has it. A number is the
/// index of a name, or has a bit for each name. Text is a name, or names with commas between them.
fn choice(definition: &Json, is_a_number: bool, saved: Value) -> Value {
    let has_flags = definition["valuesAsFlags"] == true;
    match (saved.number().filter(|_| is_a_number), &saved) {
        (Some(number), _) => {
            let is_chosen = |index: usize| match has_flags {
                true => index < 32 && (number as i64 >> index) & 1 == 1,
                false => index as f64 == number,
            };
            let names = definition.list("values").iter().enumerate().filter(|&(index, _)| is_chosen(index));
            Value::Choice { names: names.map(|(_, name)| text_in(name)).collect(), number: Some(number) }
        }
        (None, Value::Text(text)) if text.contains(',') && (has_flags || definition.is_null()) => {
            Value::Choice { names: text.split(',').map(Into::into).collect(), number: None }
        }
        _ => saved,
    }
}

/// The class of an object or a tile. Tiled 1.9 writes it as "class", and other versions as "type".
pub fn class_of(owner: &Json) -> &str {
    [owner.text("class"), owner.text("type")].into_iter().find(|class| !class.is_empty()).unwrap_or_default()
}
