//! Checks a value against the type of its key, and converts it to the level's units.

use ghostrun_world::frame::Compass;

use super::ValueType;
use crate::names::normalized;
use crate::scene::Value;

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
    let number = |wanted: &str| value.number().ok_or(wanted.to_owned());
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
        ValueType::Flag => Value::Flag(value.flag().ok_or("true or false")?),
        ValueType::OneOf(words) => Value::Text(
            (*words
                .iter()
                .find(|choice| normalized(choice) == word)
                .ok_or_else(|| format!("one of {}", words.join(", ")))?)
            .into(),
        ),
        ValueType::Reference => value.clone(),
    })
}
