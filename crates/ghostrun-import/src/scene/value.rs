use std::collections::BTreeMap;

use ghostrun_world::text::{number, quoted};

use super::Vec3;
use crate::names::plain;

/// The value of a property, a field or an exported variable.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nothing,
    Flag(bool),
    Number(f64),
    Text(String),
    Point(Vec3),
    /// A reference to another node, by a key of `Scene::links`. It may dangle.
    Link(String),
    List(Vec<Value>),
    Record(Properties),
    /// An expression in a script, which only the game can work out.
    Code(String),
}

/// Each with its name as written, under its [`plain`] name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(BTreeMap<String, (String, Value)>);

impl Properties {
    /// Replaces any value that has this name, but adds to a record.
    pub fn set(&mut self, name: impl Into<String>, value: Value) {
        let name = name.into();
        match (self.0.get_mut(&plain(&name)), value) {
            (Some((_, Value::Record(old))), Value::Record(new)) => old.overlay(new),
            (_, value) => drop(self.0.insert(plain(&name), (name, value))),
        }
    }

    pub fn overlay(&mut self, other: Self) {
        other.0.into_values().for_each(|(name, value)| self.set(name, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.values().map(|(name, value)| (name, value))
    }

    /// The value that `path` names, with dots between the names of members, even if it is empty.
    pub fn stated(&self, path: &str) -> Option<&Value> {
        let named = |name: &str| self.0.get(&plain(name)).map(|it| &it.1);
        let member = || match path.split_once('.').and_then(|(outer, inner)| Some((named(outer)?, inner)))? {
            (Value::Record(members), inner) => members.stated(inner),
            _ => None,
        };
        named(path).or_else(member)
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        self.stated(path).filter(|value| !value.is_unset())
    }

    /// A measure of the memory that they take.
    pub fn weight(&self) -> usize {
        self.iter().map(|(name, value)| name.len() / 16 + value.weight()).sum()
    }
}

impl FromIterator<(String, Value)> for Properties {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|pair| (plain(&pair.0), pair)).collect())
    }
}

impl Value {
    fn weight(&self) -> usize {
        1 + match self {
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Record(members) => members.weight(),
            Self::Text(text) | Self::Link(text) | Self::Code(text) => text.len() / 32,
            _ => 0,
        }
    }

    pub fn is_unset(&self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.iter().all(Self::is_unset),
            _ => false,
        }
    }

    /// Editors with untyped properties keep numbers as text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
        .filter(|number: &f64| number.is_finite())
    }

    /// Unity keeps flags as 0 and 1.
    pub fn flag(&self) -> Option<bool> {
        match self.word()?.to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }

    /// A single value as text, for comparing.
    pub fn word(&self) -> Option<String> {
        match self {
            Self::Flag(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// The items of a list, or else the value itself.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// As a message shows it.
    pub fn shown(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(value) => number(*value),
            Self::Text(text) => quoted(text),
            Self::Point(_) => "a point".into(),
            Self::Link(_) => "a reference".into(),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "a record".into(),
            Self::Code(code) => format!("the expression {}", quoted(code)),
        }
    }
}
