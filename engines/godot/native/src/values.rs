//! Conversions between Godot's variants and JSON or Rust values.

use std::fmt::Display;

use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::space::Space;

/// The deepest nesting that is converted. There must be a limit, because a dictionary can hold itself.
const MAX_DEPTH: u32 = 32;

/// Builds a dictionary whose keys are strings.
macro_rules! record {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let mut record = VarDictionary::new();
        $(record.set($key, &$value.to_variant());)*
        record
    }};
}
pub(crate) use record;

/// Godot has no exceptions, so a wrong call is logged and gives an empty value.
pub fn or_logged<T: Default>(outcome: Result<T, impl Display>) -> T {
    outcome.unwrap_or_else(|error| {
        godot_error!("ghostrun: {error}");
        T::default()
    })
}

/// Converts a variant to JSON. A `Vector2` or a `Vector3` becomes a point of the level, and a `Rect2` a rect.
pub fn json_of(value: &Variant, space: Space) -> Result<Value, String> {
    json_within(value, space, MAX_DEPTH)
}

fn json_within(value: &Variant, space: Space, depth: u32) -> Result<Value, String> {
    let depth = depth.checked_sub(1).ok_or("a value is nested too deeply, or holds itself")?;
    let inner = |value: Variant| json_within(&value, space, depth);
    let finite =
        |number: f64| Some(json!(number)).filter(Value::is_number).ok_or(format!("{value} is not finite"));
    let point = |place| space.to_level(place).into_iter().map(finite).collect();
    match value.get_type() {
        VariantType::NIL => Ok(Value::Null),
        VariantType::BOOL => Ok(value.booleanize().into()),
        VariantType::INT => Ok(value.to::<i64>().into()),
        VariantType::FLOAT => finite(value.to()),
        VariantType::STRING | VariantType::STRING_NAME => Ok(value.to_string().into()),
        VariantType::VECTOR2 => point(value.to()),
        VariantType::VECTOR3 => point(Vector2::new(value.to::<Vector3>().x, value.to::<Vector3>().z)),
        VariantType::RECT2 => {
            let area = value.to::<Rect2>().abs();
            let ([x0, y1], [x1, y0]) = (space.to_level(area.position), space.to_level(area.end()));
            [x0, y0, x1, y1].into_iter().map(finite).collect()
        }
        VariantType::PACKED_VECTOR2_ARRAY => {
            value.to::<PackedVector2Array>().as_slice().iter().map(|&place| point(place)).collect()
        }
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().map(inner).collect(),
        VariantType::DICTIONARY => value
            .to::<AnyDictionary>()
            .iter_shared()
            .map(|(key, value)| Ok((key.to_string(), inner(value)?)))
            .collect(),
        other => Err(format!("{value} is a {other:?}, which has no meaning here")),
    }
}

/// Reads options from a dictionary, which errors call `name`. An unknown key is an error, as it is in a file.
pub fn read<T: DeserializeOwned>(name: &str, options: &AnyDictionary) -> Result<T, String> {
    read_with(name, options, ghostrun::options::from_json)
}

/// Like [`read`], for options that have a `parse` function of their own.
pub fn read_with<T>(
    name: &str,
    options: &AnyDictionary,
    parse: fn(&str) -> Result<T, ghostrun::InputError>,
) -> Result<T, String> {
    let json =
        json_of(&options.to_variant(), Space::scaled(1.0)).map_err(|error| format!("{name}: {error}"))?;
    parse(&json.to_string()).map_err(|error| format!("{name}: {}", without_lines(&error)))
}

/// The error's message without its line and column, which refer to JSON text that the user never saw.
pub fn without_lines(error: &ghostrun::InputError) -> String {
    let element = error.element().map_or(String::new(), |element| format!("{element}: "));
    format!("{element}{}\nhelp: {}", error.problem(), error.help())
}

pub fn variant_of(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => number
            .as_i64()
            .map_or(number.as_f64().unwrap_or_default().to_variant(), |whole| whole.to_variant()),
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(variant_of).collect::<VarArray>().to_variant(),
        Value::Object(_) => dictionary_of(value).to_variant(),
    }
}

pub fn dictionary_of(object: &Value) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        dictionary.set(key.as_str(), &variant_of(value));
    }
    dictionary
}

/// The name that an enum value, such as a state, has in JSON. `None` gives the empty name.
pub fn json_name(value: impl Serialize) -> StringName {
    json!(value).as_str().unwrap_or_default().into()
}
