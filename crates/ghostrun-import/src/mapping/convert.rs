//! Checks a value against the type of its key, and converts it to the level's units.

use ghostrun_world::frame::Compass;
use ghostrun_world::text::quoted;
use serde_json::Value as Json;

use super::ValueType;
use crate::names::normalized;
use crate::scene::{Properties, Value};

/// The words for directions as they look in the editor, each with its angle in the level's degrees.
pub const DIRECTIONS: [(&str, f64); 8] = [
    ("right", 0.0),
    ("up", 90.0),
    ("left", 180.0),
    ("down", 270.0),
    ("east", 0.0),
    ("north", 90.0),
    ("west", 180.0),
    ("south", 270.0),
];

/// Converts `value` from the game's conventions to the level's. `is_half` says that the game gives half of a
/// cone's angle. An error is a phrase for what the value should have been, such as "a number".
pub fn converted(value: &Value, unit: ValueType, compass: &Compass, is_half: bool) -> Result<Value, String> {
    let number = |wanted: &str| value.quantity().ok_or(wanted.to_owned());
    let word = normalized(&value.as_text().unwrap_or_default());
    Ok(match unit {
        ValueType::Number => Value::Number(number("a number")?),
        ValueType::Count => Value::Number(
            number("").ok().filter(|&count| f64::from(count as u32) == count).ok_or("a whole number")?,
        ),
        ValueType::Turn => Value::Number(compass.degrees(number("an angle")?)),
        ValueType::Fov => {
            Value::Number(compass.degrees(number("an angle")?) * if is_half { 2.0 } else { 1.0 })
        }
        ValueType::Direction => Value::Number(match DIRECTIONS.iter().find(|(name, _)| *name == word) {
            Some((_, degrees)) => *degrees,
            None => compass.facing(number("an angle, or right, up, left or down")?),
        }),
        ValueType::Turns | ValueType::Directions => {
            let unit = if unit == ValueType::Turns { ValueType::Turn } else { ValueType::Direction };
            let items = listed_items(value).into_iter().map(|item| converted(&item, unit, compass, is_half));
            Value::List(
                items.collect::<Result<_, _>>().map_err(|wanted| format!("a list, each item {wanted}"))?,
            )
        }
        ValueType::Flag => Value::Flag(value.flag().ok_or("true or false")?),
        ValueType::OneOf(words) => Value::Text(
            (*words
                .iter()
                .find(|choice| normalized(choice) == word)
                .ok_or_else(|| format!("one of {}", words.join(", ")))?)
            .into(),
        ),
        ValueType::Reference if matches!(value, Value::Flag(_)) => return Err("a name or a reference".into()),
        ValueType::Reference => unpacked(value),
        ValueType::Steps => steps(&unpacked(value), compass)?,
        ValueType::StepsByGuard => match unpacked(value) {
            Value::Record(table) => Value::Record(
                table
                    .iter()
                    .map(|(guard, list)| Ok((guard.clone(), steps(list, compass)?)))
                    .collect::<Result<_, String>>()?,
            ),
            list => steps(&list, compass)?,
        },
    })
}

/// Converts the numbers in a list of steps. The place of each `move` is left as it is.
fn steps(list: &Value, compass: &Compass) -> Result<Value, String> {
    const WANTED: &str = "a list of steps, each with one of move, face, turn and wait";
    let member = |(key, value): (&String, &Value)| {
        let unit = match key.as_str() {
            "move" => ValueType::Reference,
            "face" => ValueType::Direction,
            "turn" | "turn_speed" => ValueType::Turn,
            "wait" | "speed" | "turn_time" => ValueType::Number,
            _ => return Err(format!("{WANTED}, and no {}", quoted(key))),
        };
        match converted(value, unit, compass, false) {
            Ok(Value::Number(angle)) if key == "turn" && compass.clockwise => {
                Ok((key.clone(), Value::Number(-angle)))
            }
            Ok(value) => Ok((key.clone(), value)),
            Err(wanted) => Err(format!("a list of steps in which {key} is {wanted}")),
        }
    };
    let step = |step: &Value| {
        let Value::Record(members) = step else { return Err(WANTED.to_owned()) };
        let step = Value::Record(members.iter().map(member).collect::<Result<_, _>>()?);
        let actions = ["move", "face", "turn", "wait"].iter().filter_map(|key| members.get(key));
        if actions.count() == 1 { Ok(step) } else { Err(WANTED.into()) }
    };
    let Value::List(items) = list else { return Err(WANTED.into()) };
    items.iter().map(step).collect::<Result<_, _>>().map(Value::List)
}

/// The list or the table that a text holds as JSON, or else `value` itself. Not every editor has lists.
fn unpacked(value: &Value) -> Value {
    let json = value.as_text().and_then(|text| serde_json::from_str::<Json>(&text).ok());
    json.filter(|json| json.is_array() || json.is_object())
        .map_or_else(|| value.clone(), |json| from_json(&json))
}

pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nothing,
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(number) => number.as_f64().map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(from_json).collect()),
        Json::Object(members) => {
            let record: Properties =
                members.iter().map(|(name, value)| (name.clone(), from_json(value))).collect();
            // A record cannot hold two names that differ only in case or spacing.
            if record.iter().count() == members.len() { Value::Record(record) } else { Value::Nothing }
        }
    }
}

/// The items of a list. An editor with no lists holds one as text, with commas or spaces between the items.
fn listed_items(value: &Value) -> Vec<Value> {
    match value {
        Value::Text(text) => text
            .split([',', ';', ' '])
            .filter(|word| !word.is_empty())
            .map(|word| Value::Text(word.into()))
            .collect(),
        other => other.items().to_vec(),
    }
}
