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
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub Vec<(String, Value)>);

impl Properties {
    /// Replaces any value that has this name.
    pub fn set(&mut self, name: impl Into<String>, value: Value) {
        let name = name.into();
        match (self.0.iter_mut().find(|(it, _)| *it == name), value) {
            (Some((_, Value::Record(old))), Value::Record(new)) => old.overlay(new),
            (Some((_, old)), value) => *old = value,
            (None, value) => self.0.push((name, value)),
        }
    }

    pub fn overlay(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, value)| self.set(name, value));
    }

    /// The value that `path` names, with dots between the names of members, unless it is unset.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let named = |name: &str| {
            let (exact, name) = (self.0.iter().find(|it| it.0 == name), plain(name));
            exact.or_else(|| self.0.iter().find(|it| plain(&it.0) == name)).map(|it| &it.1)
        };
        let member = || match path.split_once('.').and_then(|(outer, inner)| Some((named(outer)?, inner)))? {
            (Value::Record(members), inner) => members.get(inner),
            _ => None,
        };
        named(path).or_else(member).filter(|value| !value.is_unset())
    }
}

impl Value {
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
        }
    }
}
