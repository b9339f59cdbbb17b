//! The syntax of Godot's text scenes and resources.

use std::rc::Rc;

use ghostrun_world::InputError;

use super::resource::Resource;
use crate::limits;
use crate::source::damaged;

#[derive(Clone, Debug, Default)]
pub enum Variant {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Array(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// Such as `Vector2(1, 2)`.
    Call(String, Vec<Variant>),
    /// What a call of `SubResource` or `ExtResource` becomes.
    Resource(Rc<Resource>),
}

/// Values by name, of which the last counts.
#[derive(Clone, Debug, Default)]
pub struct Entries(pub Vec<(Rc<str>, Rc<Variant>)>);

/// `[tag attribute=value]` and the lines after it.
pub struct Section {
    pub tag: String,
    pub attributes: Entries,
    pub properties: Entries,
    pub offset: usize,
}

impl Variant {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Those of an array, or the arguments of a call.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) | Self::Call(_, items) = self { items } else { &[] }
    }

    /// What is no number becomes NaN, which no shape or pose may hold.
    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().map(|it| it.number().unwrap_or(f64::NAN)).collect()
    }

    pub fn member(&self, key: &str) -> &Self {
        let Self::Dictionary(entries) = self else { return &Self::Null };
        entries.iter().find(|it| it.0.text() == key).map_or(&Self::Null, |it| &it.1)
    }

    pub fn resource(&self) -> Option<&Rc<Resource>> {
        if let Self::Resource(resource) = self { Some(resource) } else { None }
    }
}

impl Entries {
    pub fn get(&self, key: &str) -> &Variant {
        self.0.iter().rfind(|it| &*it.0 == key).map_or(&Variant::Null, |it| &it.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variant)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn has(&self, key: &str) -> bool {
        !matches!(self.get(key), Variant::Null)
    }

    pub fn number(&self, key: &str, default: f64) -> f64 {
        if self.has(key) { self.get(key).number().unwrap_or(f64::NAN) } else { default }
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        if let Variant::Flag(flag) = self.get(key) { *flag } else { default }
    }

    pub fn vector<const N: usize>(&self, key: &str, default: [f64; N]) -> [f64; N] {
        if self.has(key) { self.get(key).numbers().try_into().unwrap_or([f64::NAN; N]) } else { default }
    }
}

/// Turns a call, such as `SubResource("a")`, into the value that it stands for.
pub type Resolve<'r> = &'r dyn Fn(String, Vec<Variant>) -> Result<Variant, String>;

pub struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// The value that a line of a script starts with, if it is a plain one.
    pub fn literal(text: &'a str) -> Option<Variant> {
        let mut parser = Self::new(text);
        let value = parser.value(0, &|name, arguments| Ok(Variant::Call(name, arguments))).ok()?;
        let rest = parser.rest.trim_start_matches([' ', '\t']);
        (rest.is_empty() || rest.starts_with(['#', ':', '\n'])).then_some(value)
    }

    pub fn section(&mut self, resolve: Resolve<'_>) -> Result<Option<Section>, InputError> {
        self.skip_blanks();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let offset = self.offset();
        self.expect('[')?;
        let (tag, mut attributes, mut properties) =
            (self.word().into(), Entries::default(), Entries::default());
        while !self.take(']') {
            attributes.0.push(self.assignment(resolve)?);
        }
        self.skip_blanks();
        while !self.rest.is_empty() && !self.rest.starts_with('[') {
            properties.0.push(self.assignment(resolve)?);
            self.skip_blanks();
        }
        Ok(Some(Section { tag, attributes, properties, offset }))
    }

    fn assignment(&mut self, resolve: Resolve<'_>) -> Result<(Rc<str>, Rc<Variant>), InputError> {
        let key = match self.take('"') {
            true => self.string()?.into(),
            false => self.take_while(|it| !"=\n".contains(it)).trim_end().into(),
        };
        self.expect('=')?;
        Ok((key, Rc::new(self.value(0, resolve)?)))
    }

    fn value(&mut self, depth: usize, resolve: Resolve<'_>) -> Result<Variant, InputError> {
        limits::check(depth, limits::DEPTH, "levels of nesting")?;
        let is_a_path = !self.take('&') && self.take('^');
        if self.take('"') {
            let text = Variant::Text(self.string()?);
            return Ok(if is_a_path { Variant::Call("NodePath".into(), vec![text]) } else { text });
        } else if self.take('[') {
            return self.items(']', depth, resolve).map(Variant::Array);
        } else if self.take('{') {
            let mut items = self.items('}', depth, resolve)?.into_iter();
            return Ok(Variant::Dictionary(std::iter::from_fn(|| items.next().zip(items.next())).collect()));
        }
        let word = self.word();
        // The types of `Array[int]([1])` say nothing that its items do not.
        let is_typed = self.rest.starts_with('[') && ["Array", "Dictionary"].contains(&word);
        if is_typed {
            self.take_while(|it| it != ']');
            self.expect(']')?;
        }
        if self.rest.starts_with('(') && !word.is_empty() && self.take('(') {
            let mut arguments = self.items(')', depth, resolve)?;
            return match is_typed {
                true => Ok(arguments.pop().unwrap_or_default()),
                false => resolve(word.into(), arguments).map_err(|problem| self.fault(&problem)),
            };
        }
        match (word, word.parse()) {
            (_, Ok(number)) => Ok(Variant::Number(number)),
            ("true" | "false", _) => Ok(Variant::Flag(word == "true")),
            ("inf_neg", _) => Ok(Variant::Number(f64::NEG_INFINITY)),
            ("null" | "nil", _) => Ok(Variant::Null),
            // The class in `Object(InputEventKey, …)`.
            _ if depth > 0 && word.starts_with(char::is_alphabetic) => Ok(Variant::Null),
            _ => Err(self.fault("a value should be here")),
        }
    }

    fn items(&mut self, end: char, depth: usize, resolve: Resolve<'_>) -> Result<Vec<Variant>, InputError> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.value(depth + 1, resolve)?);
            if !self.take(',') && !self.take(':') {
                self.expect(end)?;
                break;
            }
        }
        Ok(items)
    }

    /// What follows an opening quote.
    fn string(&mut self) -> Result<String, InputError> {
        let mut text = String::new();
        loop {
            text += self.take_while(|it| !matches!(it, '"' | '\\'));
            let mut characters = self.rest.chars();
            let escaped = match characters.next() {
                Some('"') => None,
                _ => Some(characters.next().ok_or_else(|| self.fault("a text has no closing quote"))?),
            };
            self.rest = characters.as_str();
            match escaped {
                None => return Ok(text),
                Some('n') => text.push('\n'),
                Some('t') => text.push('\t'),
                Some('u') => {
                    let (digits, rest) = self.rest.split_at_checked(4).unwrap_or(("", self.rest));
                    text.extend(u32::from_str_radix(digits, 16).ok().and_then(char::from_u32));
                    self.rest = rest;
                }
                Some(other) => text.push(other),
            }
        }
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|it| it.is_alphanumeric() || "_.+-".contains(it))
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|it| !is_wanted(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.take_while(|it| it != '\n');
            self.rest = self.rest.trim_start();
        }
    }

    fn take(&mut self, symbol: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: char) -> Result<(), InputError> {
        if self.take(symbol) { Ok(()) } else { Err(self.fault(&format!("a {symbol} should be here"))) }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn fault(&self, problem: &str) -> InputError {
        damaged(format!("this is not a valid Godot file: {problem}")).placed(self.text, self.offset())
    }
}
