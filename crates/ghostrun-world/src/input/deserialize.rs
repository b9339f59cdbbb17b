//! Serde over the syntax tree, stricter than `serde_json` and with errors in a designer's words.
//!
//! A list is never taken for an object, a key whose value is null counts as absent, and every error
//! gathers its path on the way up.

use std::fmt::Display;

use jsonc_parser::ast::{ObjectProp, Value};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::InputError;
use crate::limits;
use crate::text::{closest, count, quoted};

pub(super) fn from_value<T: DeserializeOwned>(value: &Value<'_>) -> Result<T, InputError> {
    T::deserialize(Node { value, depth: 0 }).map_err(|Refusal(error)| error)
}

/// Keeps serde's error trait off the public error type.
#[derive(Debug)]
struct Refusal(InputError);

fn refusal(problem: impl Into<String>, help: impl Into<String>) -> Refusal {
    Refusal(InputError::new(problem, help))
}

impl Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        refusal(message.to_string(), "correct the value")
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        let help = suggestion(key, known) + "; data of your own goes under \"meta\"";
        refusal(format!("unknown key {}", quoted(key)), help)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        refusal(format!("unknown value {}", quoted(word)), suggestion(word, known))
    }

    fn missing_field(key: &'static str) -> Self {
        refusal(format!("the key \"{key}\" is missing"), format!("add \"{key}\", which has no default"))
    }
}

fn suggestion(word: &str, known: &[&'static str]) -> String {
    match closest(word, known.iter().copied()) {
        Some(likely) => format!("write \"{likely}\" if that is what you meant"),
        None => {
            format!("use one of {}", known.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
        }
    }
}

#[derive(Clone, Copy)]
struct Node<'v, 'a> {
    value: &'v Value<'a>,
    depth: usize,
}

impl<'v, 'a> Node<'v, 'a> {
    fn child(self, value: &'v Value<'a>) -> Result<Self, Refusal> {
        if self.depth >= limits::NESTING {
            return Err(Refusal(super::nested_too_deeply()));
        }
        Ok(Self { value, depth: self.depth + 1 })
    }

    fn is_not(self, wanted: &str, example: &str) -> Refusal {
        let found = match self.value {
            Value::StringLit(text) => format!("the text {}", quoted(&text.value)),
            Value::NumberLit(_) => "a number".into(),
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::Object(_) => "an object".into(),
            Value::Array(list) => format!("a list of {}", count(list.elements.len(), "item")),
            Value::NullKeyword(_) => "null".into(),
        };
        refusal(format!("expected {wanted}, found {found}"), format!("write it {example}"))
    }

    fn number(self) -> Result<f64, Refusal> {
        let digits =
            self.value.as_number_lit().ok_or_else(|| self.is_not("a number", "like 2.5, with no quotes"))?;
        let number = digits.value.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| refusal("the number is too large", "use a smaller one"))
    }

    fn text(self) -> Result<&'v str, Refusal> {
        Ok(&self.value.as_string_lit().ok_or_else(|| self.is_not("text", "in double quotes"))?.value)
    }

    fn entries(self, keys: Option<&'static [&'static str]>) -> Result<Entries<'v, 'a>, Refusal> {
        let example = || format!("like {{\"{}\": …}}", keys.and_then(|keys| keys.first()).unwrap_or(&"key"));
        let object = self.value.as_object().ok_or_else(|| self.is_not("an object", &example()))?;
        let mut names: Vec<_> = object.properties.iter().map(|entry| entry.name.as_str()).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            let twice =
                InputError::new(format!("the key {} is given twice", quoted(pair[0])), "keep one of them");
            return Err(Refusal(twice.in_key(pair[0])));
        }
        Ok(Entries { parent: self, keys, rest: object.properties.iter(), current: None })
    }
}

impl<'de> de::Deserializer<'de> for Node<'_, '_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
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

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let number = self.number()?;
        if f64::from(number as u32) != number {
            return Err(refusal("expected a whole number, 0 or more", "write it like 1"));
        }
        visitor.visit_u32(number as u32)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let flag = self.value.as_boolean_lit();
        visitor.visit_bool(flag.ok_or_else(|| self.is_not("true or false", "with no quotes"))?.value)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let list =
            self.value.as_array().ok_or_else(|| self.is_not("a list", "in square brackets, like [ … ]"))?;
        visitor.visit_seq(Items { parent: self, rest: list.elements.iter().enumerate() })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Refusal> {
        if self.value.as_array().is_none_or(|list| list.elements.len() != length) {
            let example = if length == 2 { "like [x, y]" } else { "like [x0, y0, x1, y1]" };
            return Err(self.is_not(&format!("a list of {length} numbers"), example));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_map(self.entries(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_map(self.entries(Some(keys))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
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
    type Error = Refusal;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Refusal> {
        let Some((index, value)) = self.rest.next() else { return Ok(None) };
        seed.deserialize(self.parent.child(value)?)
            .map(Some)
            .map_err(|Refusal(error)| Refusal(error.in_item(index)))
    }
}

struct Entries<'v, 'a> {
    parent: Node<'v, 'a>,
    /// The keys of a struct. Free-form objects have none, and keep their nulls.
    keys: Option<&'static [&'static str]>,
    rest: std::slice::Iter<'v, ObjectProp<'a>>,
    current: Option<&'v ObjectProp<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Refusal;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Refusal> {
        let is_absent = |entry: &ObjectProp<'_>| {
            entry.value.as_null_keyword().is_some()
                && self.keys.is_some_and(|keys| keys.contains(&entry.name.as_str()))
        };
        self.current = self.rest.find(|entry| !is_absent(entry));
        let Some(key) = self.current.map(|entry| entry.name.as_str()) else { return Ok(None) };
        seed.deserialize(key.into_deserializer())
            .map(Some)
            .map_err(|Refusal(error)| Refusal(error.in_key(key)))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Refusal> {
        let entry = self.current.expect("serde asks for a key before its value");
        seed.deserialize(self.parent.child(&entry.value)?)
            .map_err(|Refusal(error)| Refusal(error.in_key(entry.name.as_str())))
    }
}
