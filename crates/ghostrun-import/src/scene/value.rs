//! The values of nodes' properties, in one form for all editors.

use std::collections::BTreeMap;

use ghostrun_world::text::{number, quoted};

use super::{Figure, Vec3};
use crate::names::normalized;

/// The value of a property, a field or an exported variable.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nothing,
    Flag(bool),
    Number(f64),
    Text(String),
    /// A value of an enum: its name, or a name for each flag that is set. `number` is how the file saves it.
    Choice {
        names: Vec<String>,
        number: Option<f64>,
    },
    Point(Vec3),
    /// A line that is no node of its own, such as a Godot `Curve2D`.
    Curve(Figure),
    /// A reference to another node, as a key of `Scene::links`. The key may be missing there.
    Link(String),
    List(Vec<Value>),
    Record(Properties),
    /// An expression in a script, which only the game can evaluate.
    Code(String),
}

/// A node's properties. The key is the normalized name, and the entry keeps the name as it is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(BTreeMap<String, (String, Value)>);

impl Properties {
    /// Sets a property. A record is merged into an existing record, and any other value replaces the old one.
    pub fn set(&mut self, name: impl Into<String>, value: Value) {
        let name = name.into();
        match (self.0.get_mut(&normalized(&name)), value) {
            (Some((_, Value::Record(old))), Value::Record(new)) => old.overlay(new),
            (_, value) => drop(self.0.insert(normalized(&name), (name, value))),
        }
    }

    /// Sets each of the properties of `other`.
    pub fn overlay(&mut self, other: Self) {
        other.0.into_values().for_each(|(name, value)| self.set(name, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.values().map(|(name, value)| (name, value))
    }

    /// The value at `path`, such as `stats.speed`, even if that value is empty.
    pub fn stated(&self, path: &str) -> Option<&Value> {
        let named = |name: &str| self.0.get(&normalized(name)).map(|(_, value)| value);
        let member = || match path.split_once('.').and_then(|(outer, inner)| Some((named(outer)?, inner)))? {
            (Value::Record(members), inner) => members.stated(inner),
            _ => None,
        };
        named(path).or_else(member)
    }

    /// The value at `path`, unless it is [unset](Value::is_unset).
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.stated(path).filter(|value| !value.is_unset())
    }

    /// A rough measure of the memory that the properties take, in values.
    pub fn weight(&self) -> usize {
        self.iter().map(|(name, value)| name.len() / 16 + value.weight()).sum()
    }
}

impl FromIterator<(String, Value)> for Properties {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (normalized(&name), (name, value))).collect())
    }
}

impl Value {
    fn weight(&self) -> usize {
        1 + match self {
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Record(members) => members.weight(),
            Self::Choice { names, .. } => names.iter().map(|name| 1 + name.len() / 32).sum(),
            Self::Curve(line) => line.points().len(),
            Self::Text(text) | Self::Link(text) | Self::Code(text) => text.len() / 32,
            _ => 0,
        }
    }

    /// Whether this is what an editor writes for a field that the designer left blank.
    pub fn is_unset(&self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.iter().all(Self::is_unset),
            _ => false,
        }
    }

    /// The value as a finite number. Text is parsed, because editors with untyped properties store numbers as
    /// text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            Self::Choice { number, .. } => *number,
            _ => None,
        }
        .filter(|number: &f64| number.is_finite())
    }

    /// The value as a length, an angle or the like. The index of an enum's value is none, but its name may be.
    pub fn quantity(&self) -> Option<f64> {
        match self {
            Self::Choice { .. } => Self::Text(self.as_text()?).number(),
            _ => self.number(),
        }
    }

    /// The value as a boolean. 0 and 1 count, because Unity stores booleans so.
    pub fn flag(&self) -> Option<bool> {
        match self.as_text()?.to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => self.number().filter(|number| [0.0, 1.0].contains(number)).map(|number| number == 1.0),
        }
    }

    /// A flag, a number or a text as a string, for comparing. It is `None` for any other value.
    pub fn as_text(&self) -> Option<String> {
        match self {
            Self::Flag(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Choice { names, .. } => Some(names.join(",")),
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

    /// The value as a message describes it.
    pub fn described(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(value) => number(*value),
            Self::Text(text) => quoted(text),
            Self::Choice { names, number: Some(saved) } if names.is_empty() => {
                format!("the value {} of an enum, whose name is unknown", number(*saved))
            }
            Self::Choice { names, .. } => quoted(&names.join(",")),
            Self::Point(_) => "a point".into(),
            Self::Curve(_) => "a curve".into(),
            Self::Link(_) => "a reference".into(),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "a record".into(),
            Self::Code(code) => format!("the expression {}", quoted(code)),
        }
    }
}
