//! A serde deserializer over the JSON syntax tree. It is stricter than `serde_json`, and words its errors for a
//! level designer.
//!
//! A list is never accepted as an object, and a key whose value is null counts as absent. Every error gathers the
//! path to its value as it is passed up.

use std::fmt::Display;

use jsonc_parser::ast::{ObjectProp, Value};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::InputError;
use crate::limits;
use crate::text::{closest, count, quoted};

pub(super) fn from_value<T: DeserializeOwned>(value: &Value<'_>) -> Result<T, InputError> {
    T::deserialize(Node { value, depth: 0 }).map_err(|DeserializeError(error)| error)
}

/// A wrapper that keeps serde's error trait off the public error type.
#[derive(Debug)]
struct DeserializeError(InputError);

fn error_with(problem: impl Into<String>, help: impl Into<String>) -> DeserializeError {
    DeserializeError(InputError::new(problem, help))
}

impl Display for DeserializeError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for DeserializeError {}

impl de::Error for DeserializeError {
    fn custom<T: Display>(message: T) -> Self {
        error_with(message.to_string(), "correct the value")
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        let help = suggestion(key, known) + "; data of your own goes under \"meta\"";
        error_with(format!("unknown key {}", quoted(key)), help)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        error_with(format!("unknown value {}", quoted(word)), suggestion(word, known))
    }

    fn missing_field(key: &'static str) -> Self {
        error_with(format!("the key \"{key}\" is missing"), format!("add \"{key}\", which has no default"))
    }
}

/// Help for an unknown `word`: the closest of the `known` words, or else all of them.
fn suggestion(word: &str, known: &[&'static str]) -> String {
    match closest(word, known.iter().copied()) {
        Some(likely) => format!("write \"{likely}\" if that is what you meant"),
        None => {
            format!("use one of {}", known.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
        }
    }
}

/// A value in the syntax tree, and how deeply it is nested.
#[derive(Clone, Copy)]
struct Node<'v, 'a> {
    value: &'v Value<'a>,
    depth: usize,
}

impl<'v, 'a> Node<'v, 'a> {
    fn child(self, value: &'v Value<'a>) -> Result<Self, DeserializeError> {
        if self.depth >= limits::NESTING {
            return Err(DeserializeError(super::nested_too_deeply()));
        }
        Ok(Self { value, depth: self.depth + 1 })
    }

    /// The error for a value that is not of the `wanted` type. `example` completes the sentence "write it …".
    fn type_error(self, wanted: &str, example: &str) -> DeserializeError {
        let found = match self.value {
            Value::StringLit(text) => format!("the text {}", quoted(&text.value)),
            Value::NumberLit(_) => "a number".into(),
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::Object(_) => "an object".into(),
            Value::Array(list) => format!("a list of {}", count(list.elements.len(), "item")),
            Value::NullKeyword(_) => "null".into(),
        };
        error_with(format!("expected {wanted}, found {found}"), format!("write it {example}"))
    }

    fn number(self) -> Result<f64, DeserializeError> {
        let digits = self
            .value
            .as_number_lit()
            .ok_or_else(|| self.type_error("a number", "like 2.5, with no quotes"))?;
        let number = digits.value.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| error_with("the number is too large", "use a smaller one"))
    }

    fn text(self) -> Result<&'v str, DeserializeError> {
        Ok(&self.value.as_string_lit().ok_or_else(|| self.type_error("text", "in double quotes"))?.value)
    }

    /// The entries of an object that has no repeated key. `keys` lists the fields, if the object is read as a
    /// struct.
    fn entries(self, keys: Option<&'static [&'static str]>) -> Result<Entries<'v, 'a>, DeserializeError> {
        let example = || format!("like {{\"{}\": …}}", keys.and_then(|keys| keys.first()).unwrap_or(&"key"));
        let object = self.value.as_object().ok_or_else(|| self.type_error("an object", &example()))?;
        let mut names: Vec<_> = object.properties.iter().map(|entry| entry.name.as_str()).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            let twice =
                InputError::new(format!("the key {} is given twice", quoted(pair[0])), "keep one of them");
            return Err(DeserializeError(twice.in_key(pair[0])));
        }
        Ok(Entries { parent: self, keys, rest: object.properties.iter(), current: None })
    }
}

impl<'de> de::Deserializer<'de> for Node<'_, '_> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        match self.value {
            Value::StringLit(text) => visitor.visit_str(&text.value),
            Value::BooleanLit(flag) => visitor.visit_bool(flag.value),
            Value::NullKeyword(_) => visitor.visit_unit(),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
            Value::NumberLit(digits) => match (digits.value.parse(), digits.value.parse()) {
                (Ok(whole), _) => visitor.visit_u64(whole),
                (_, Ok(negative)) => visitor.visit_i64(negative),
                _ => self.deserialize_f64(visitor),
            },
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        let number = self.number()?;
        if f64::from(number as u32) != number {
            return Err(error_with("expected a whole number, 0 or more", "write it like 1"));
        }
        visitor.visit_u32(number as u32)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        let flag = self.value.as_boolean_lit();
        visitor.visit_bool(flag.ok_or_else(|| self.type_error("true or false", "with no quotes"))?.value)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        let list = self
            .value
            .as_array()
            .ok_or_else(|| self.type_error("a list", "in square brackets, like [ … ]"))?;
        visitor.visit_seq(Items { parent: self, rest: list.elements.iter().enumerate() })
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        if self.value.as_array().is_none_or(|list| list.elements.len() != length) {
            let example = if length == 2 { "like [x, y]" } else { "like [x0, y0, x1, y1]" };
            return Err(self.type_error(&format!("a list of {length} numbers"), example));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_map(self.entries(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        visitor.visit_map(self.entries(Some(keys))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        visitor.visit_enum(self.text()?.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct
        identifier ignored_any
    }
}

struct Items<'v, 'a> {
    parent: Node<'v, 'a>,
    rest: std::iter::Enumerate<std::slice::Iter<'v, Value<'a>>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = DeserializeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, DeserializeError> {
        let Some((index, value)) = self.rest.next() else { return Ok(None) };
        seed.deserialize(self.parent.child(value)?)
            .map(Some)
            .map_err(|DeserializeError(error)| DeserializeError(error.in_item(index)))
    }
}

struct Entries<'v, 'a> {
    parent: Node<'v, 'a>,
    /// The fields of the struct that is being read. A free-form object has none, and keeps its nulls.
    keys: Option<&'static [&'static str]>,
    rest: std::slice::Iter<'v, ObjectProp<'a>>,
    current: Option<&'v ObjectProp<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = DeserializeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, DeserializeError> {
        let is_absent = |entry: &ObjectProp<'_>| {
            entry.value.as_null_keyword().is_some()
                && self.keys.is_some_and(|keys| keys.contains(&entry.name.as_str()))
        };
        self.current = self.rest.find(|entry| !is_absent(entry));
        let Some(key) = self.current.map(|entry| entry.name.as_str()) else { return Ok(None) };
        seed.deserialize(key.into_deserializer())
            .map(Some)
            .map_err(|DeserializeError(error)| DeserializeError(error.in_key(key)))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, DeserializeError> {
        let entry = self.current.expect("serde asks for a key before its value");
        seed.deserialize(self.parent.child(&entry.value)?)
            .map_err(|DeserializeError(error)| DeserializeError(error.in_key(entry.name.as_str())))
    }
}
