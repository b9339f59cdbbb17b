//! A recursive-descent parser for the syntax of Godot's text scenes and resources.

use std::rc::Rc;

use ghostrun_world::InputError;

use super::variant::{Entries, Variant};
use crate::limits;
use crate::source::malformed;

/// A heading such as `[tag attribute=value]`, and the `key = value` lines after it.
pub struct Section {
    pub tag: String,
    pub attributes: Entries,
    pub properties: Entries,
    /// The byte offset of the heading in the file.
    pub offset: usize,
}

/// Turns a call, such as `SubResource("a")`, into the value that it stands for.
pub type Resolve<'r> = &'r dyn Fn(String, Vec<Variant>) -> Result<Variant, String>;

pub struct Parser<'a> {
    text: &'a str,
    /// The end of `text` that is not consumed yet.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Parses the next section. Returns `None` at the end of the file.
    pub fn section(&mut self, resolve: Resolve<'_>) -> Result<Option<Section>, InputError> {
        self.skip_blanks();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let offset = self.offset();
        self.expect('[')?;
        let tag = self.word().into();
        let mut attributes = Entries::default();
        let mut properties = Entries::default();
        while !self.take(']') {
            attributes.pairs.push(self.assignment(resolve)?);
        }
        self.skip_blanks();
        while !self.rest.is_empty() && !self.rest.starts_with('[') {
            properties.pairs.push(self.assignment(resolve)?);
            self.skip_blanks();
        }
        Ok(Some(Section { tag, attributes, properties, offset }))
    }

    fn assignment(&mut self, resolve: Resolve<'_>) -> Result<(Rc<str>, Rc<Variant>), InputError> {
        let key = match self.take('"') {
            true => self.string()?.into(),
            false => self.take_while(|character| !"=\n".contains(character)).trim_end().into(),
        };
        self.expect('=')?;
        Ok((key, Rc::new(self.value(0, resolve)?)))
    }

    fn value(&mut self, depth: usize, resolve: Resolve<'_>) -> Result<Variant, InputError> {
        limits::check(depth, limits::MAX_DEPTH, "levels of nesting")?;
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
        // Skip the type in `Array[int]([1])`: the items say all that is needed.
        let is_typed = self.rest.starts_with('[') && ["Array", "Dictionary"].contains(&word);
        if is_typed {
            self.take_while(|character| character != ']');
            self.expect(']')?;
        }
        if self.rest.starts_with('(') && !word.is_empty() && self.take('(') {
            let mut arguments = self.items(')', depth, resolve)?;
            return match is_typed {
                true => Ok(arguments.pop().unwrap_or_default()),
                false => resolve(word.into(), arguments).map_err(|problem| self.syntax_error(&problem)),
            };
        }
        match (word, word.parse()) {
            (_, Ok(number)) => Ok(Variant::Number(number)),
            ("true" | "false", _) => Ok(Variant::Flag(word == "true")),
            ("inf_neg", _) => Ok(Variant::Number(f64::NEG_INFINITY)),
            ("null" | "nil", _) => Ok(Variant::Null),
            // A bare name, such as the class in `Object(InputEventKey, …)`.
            _ if depth > 0 && word.starts_with(char::is_alphabetic) => Ok(Variant::Null),
            _ => Err(self.syntax_error("a value should be here")),
        }
    }

    /// Parses values up to and including `end`. A dictionary's keys and values come out alternately.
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

    /// Parses a string whose opening quote has been consumed.
    fn string(&mut self) -> Result<String, InputError> {
        let mut text = String::new();
        loop {
            text += self.take_while(|character| !matches!(character, '"' | '\\'));
            let mut characters = self.rest.chars();
            let escaped = match characters.next() {
                Some('"') => None,
                _ => Some(characters.next().ok_or_else(|| self.syntax_error("a text has no closing quote"))?),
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
        self.take_while(|character| character.is_alphanumeric() || "_.+-".contains(character))
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|character| !is_wanted(character)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips white space and `;` comments.
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.take_while(|character| character != '\n');
            self.rest = self.rest.trim_start();
        }
    }

    /// Consumes `symbol` if it is next, and returns whether it was.
    fn take(&mut self, symbol: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: char) -> Result<(), InputError> {
        if self.take(symbol) { Ok(()) } else { Err(self.syntax_error(&format!("a {symbol} should be here"))) }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn syntax_error(&self, problem: &str) -> InputError {
        malformed(format!("this is not a valid Godot file: {problem}")).at_offset(self.text, self.offset())
    }
}
