//! The values in Godot's files, and the resources that they refer to.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

/// A value in a Godot file.
#[derive(Clone, Debug, Default)]
pub enum Variant {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Array(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// A constructor, such as `Vector2(1, 2)`.
    Call(String, Vec<Variant>),
    /// The resource that a call of `SubResource` or `ExtResource` refers to.
    Resource(Rc<Resource>),
}

/// Named values in the order of the file. If a name is repeated, the last value counts.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    pub pairs: Vec<(Rc<str>, Rc<Variant>)>,
}

/// A Godot resource. One that is in a file of its own has only a `class` and a `file`, until `Project::open`
/// reads it.
#[derive(Debug, Default)]
pub struct Resource {
    pub class: String,
    pub properties: Entries,
    pub file: Option<File>,
    /// For a resource that is stored inside a file, that file's path with `::` and the resource's id.
    pub address: PathBuf,
    /// The length of the longest chain of resources within this one, which is limited.
    pub depth: usize,
}

/// An external file that a scene refers to.
#[derive(Clone, Debug)]
pub struct File {
    /// The path as the scene has it, such as `res://guard.tscn`.
    pub written: String,
    pub path: PathBuf,
}

impl Variant {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The items of an array, or the arguments of a call. It is empty for any other value.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) | Self::Call(_, items) = self { items } else { &[] }
    }

    /// The items as numbers. Any other item becomes NaN, so that a shape or a pose that uses it is refused.
    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().map(|item| item.number().unwrap_or(f64::NAN)).collect()
    }

    /// The value for `key` in a dictionary, or `Null`.
    pub fn member(&self, key: &str) -> &Self {
        let Self::Dictionary(entries) = self else { return &Self::Null };
        entries.iter().find(|(name, _)| name.text() == key).map_or(&Self::Null, |(_, value)| value)
    }

    pub fn resource(&self) -> Option<&Rc<Resource>> {
        if let Self::Resource(resource) = self { Some(resource) } else { None }
    }

    /// How deeply resources, arrays and dictionaries nest in the value.
    pub fn depth(&self) -> usize {
        match self {
            Self::Resource(resource) => resource.depth,
            Self::Dictionary(entries) => {
                1 + entries.iter().map(|(key, item)| key.depth().max(item.depth())).max().unwrap_or(0)
            }
            _ => self.items().iter().map(|item| 1 + item.depth()).max().unwrap_or(0),
        }
    }
}

impl Entries {
    /// The value for `key`, or `Null` if there is none.
    pub fn get(&self, key: &str) -> &Variant {
        self.stated(key).unwrap_or(&Variant::Null)
    }

    /// The value for `key`, which may be a `null` that the file states.
    pub fn stated(&self, key: &str) -> Option<&Variant> {
        self.pairs.iter().rfind(|(name, _)| &**name == key).map(|(_, value)| &**value)
    }

    pub fn push(&mut self, key: &str, value: Variant) {
        self.pairs.push((key.into(), Rc::new(value)));
    }

    /// Adds the values of `other` at the end. Each replaces any earlier value of its name, whole.
    pub fn overlay(&mut self, other: &Self) {
        let replaced: HashSet<_> = other.pairs.iter().map(|(name, _)| name).collect();
        self.pairs.retain(|(name, _)| !replaced.contains(name));
        self.pairs.extend_from_slice(&other.pairs);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variant)> {
        self.pairs.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn has(&self, key: &str) -> bool {
        !matches!(self.get(key), Variant::Null)
    }

    /// The number for `key`, or `default` if there is no value. A value of another type gives NaN.
    pub fn number(&self, key: &str, default: f64) -> f64 {
        if self.has(key) { self.get(key).number().unwrap_or(f64::NAN) } else { default }
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        if let Variant::Flag(flag) = self.get(key) { *flag } else { default }
    }

    /// The vector for `key`, or `default` if there is no value. A value of another size gives NaNs.
    pub fn vector<const N: usize>(&self, key: &str, default: [f64; N]) -> [f64; N] {
        if self.has(key) { self.get(key).numbers().try_into().unwrap_or([f64::NAN; N]) } else { default }
    }
}
