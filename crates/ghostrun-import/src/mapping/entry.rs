//! A value in a TOML file together with its key and its position, so that each error can point at the right
//! line.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use ghostrun_world::InputError;
use ghostrun_world::text::{closest, printable, quoted};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeValue, ValueDeserializer};

use crate::names::Patterns;
use crate::scene::Value;
use crate::source::{Sources, relative_to};

/// One key and its value. An item of a list has the list's key.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// The byte offset in `texts` at which the key starts.
    offset: usize,
    texts: &'a Texts,
}

/// The texts of a mapping's files, laid end to end so that one offset tells both a file and a position in it.
#[derive(Default)]
pub struct Texts {
    files: Vec<Text>,
    /// The other files that entries name, such as scripts.
    pub named: RefCell<Sources>,
}

pub struct Text {
    path: Option<PathBuf>,
    pub text: String,
    /// The offset at which the text starts.
    pub start: usize,
}

impl Texts {
    pub fn push(&mut self, path: Option<&Path>, text: String) {
        let start = self.files.last().map_or(0, |last| last.start + last.text.len() + 1);
        self.files.push(Text { path: path.map(Into::into), text, start });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Text> {
        self.files.iter()
    }

    fn at(&self, offset: usize) -> &Text {
        &self.files[self.files.partition_point(|file| file.start <= offset) - 1]
    }

    /// Points `error` at the file and the line of `offset`.
    pub fn locate(&self, error: InputError, offset: usize) -> InputError {
        let Text { path, text, start } = self.at(offset);
        path.iter().fold(error.at_offset(text, offset - start), |error, path| error.in_file(path))
    }
}

impl<'a> Entry<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>, texts: &'a Texts) -> Self {
        Self { key: "the mapping", value, offset: value.span().start, texts }
    }

    pub fn new(key: &'a Spanned<DeString<'a>>, value: &'a Spanned<DeValue<'a>>, texts: &'a Texts) -> Self {
        Self { key: key.get_ref(), value, offset: key.span().start, texts }
    }

    /// The line in the entry's own file.
    pub fn line(&self) -> usize {
        let file = self.texts.at(self.offset);
        1 + file.text.get(..self.offset - file.start).unwrap_or_default().matches('\n').count()
    }

    /// The entry's own file, to which a path in the entry is relative.
    pub fn file(&self) -> Option<&'a Path> {
        self.texts.at(self.offset).path.as_deref()
    }

    /// The entry's own file, if that is one which the mapping extends.
    pub fn base_file(&self) -> Option<&'a Path> {
        self.file().filter(|_| self.texts.files.last().is_some_and(|last| self.offset < last.start))
    }

    /// The text of the file whose path this entry is.
    pub fn named_file(&self) -> Result<String, InputError> {
        let path = relative_to(self.file().unwrap_or(Path::new("")), self.text()?);
        let help = "name a text file, by its path from the folder of the mapping";
        self.texts.named.borrow_mut().text("file", &path).map_err(|error| self.refuse(error.problem(), help))
    }

    /// An error that points at this entry.
    pub fn refuse(&self, problem: impl Into<String>, help: impl Into<String>) -> InputError {
        self.texts.locate(InputError::new(problem, help), self.offset)
    }

    /// The error for a value of the wrong type. `wanted` is a phrase such as "a number".
    pub fn is_not(&self, wanted: &str, example: &str) -> InputError {
        self.refuse(format!("{} should be {wanted}", quoted(self.key)), format!("write it like {example}"))
    }

    /// The error for an unknown key. It suggests the closest of the `known` keys.
    pub fn is_unknown<'k>(&self, known: impl IntoIterator<Item = &'k str> + Clone) -> InputError {
        let help = closest(self.key, known.clone()).map_or_else(
            || format!("the keys here are {}", Vec::from_iter(known).join(", ")),
            |key| format!("write {key} if that is what you meant"),
        );
        self.refuse(format!("unknown key {}", quoted(self.key)), help)
    }

    pub fn is_a_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn entries(&self) -> Result<Vec<Self>, InputError> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.is_not("a table", "{ key = \"value\" }"))?;
        Ok(table.iter().map(|(key, value)| Self::new(key, value, self.texts)).collect())
    }

    /// The entry of this table that has `key`.
    pub fn get(&self, key: &str) -> Option<Self> {
        let (key, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
        Some(Self::new(key, value, self.texts))
    }

    /// The items of a list, or else the value itself.
    pub fn items(&self) -> Vec<Self> {
        let item = |value: &'a Spanned<DeValue<'a>>| Self { value, offset: value.span().start, ..*self };
        self.value.get_ref().as_array().map_or(vec![*self], |items| items.iter().map(item).collect())
    }

    /// Deserializes the value, as for a table that has the keys of a level file.
    pub fn read<T: Deserialize<'a>>(&self) -> Result<T, InputError> {
        T::deserialize(ValueDeserializer::from(self.value.clone())).map_err(|error| {
            let help = format!("[{}] takes the same keys as it does in a level file", self.key);
            let offset = error.span().map_or(self.offset, |span| span.start);
            self.texts.locate(InputError::new(printable(error.message()), help), offset)
        })
    }

    pub fn text(&self) -> Result<&'a str, InputError> {
        self.value.get_ref().as_str().ok_or_else(|| self.is_not("text", "\"name\""))
    }

    pub fn flag(&self) -> Result<bool, InputError> {
        self.value.get_ref().as_bool().ok_or_else(|| self.is_not("true or false", "true"))
    }

    pub fn number(&self) -> Result<f64, InputError> {
        self.read()
            .ok()
            .filter(|number: &f64| number.abs() < 1e12)
            .ok_or_else(|| self.is_not("a number", "2.5"))
    }

    pub fn pair(&self) -> Result<[f64; 2], InputError> {
        let numbers = self.items().iter().map(Self::number).collect::<Result<Vec<_>, _>>().ok();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| self.is_not("two numbers", "[0.5, 2]"))
    }

    /// The value as a number, a flag or a text.
    pub fn single(&self) -> Result<Value, InputError> {
        let value = self.number().map(Value::Number).or_else(|_| self.flag().map(Value::Flag));
        let value = value.or_else(|_| self.text().map(|text| Value::Text(text.into())));
        value.map_err(|_| self.is_not("a number, a text, true or false", "2.5"))
    }

    pub fn patterns(&self) -> Result<Patterns, InputError> {
        let words = self.items().into_iter().map(|item| Ok(item.single()?.as_text().unwrap_or_default()));
        words.collect::<Result<_, _>>().map(Patterns::new)
    }

    /// The result that `choices` pairs with this entry's text.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, InputError> {
        let found = choices.iter().find(|(word, _)| self.value.get_ref().as_str() == Some(*word));
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| quoted(word)).collect();
            self.is_not(&format!("one of {}", words.join(", ")), &words[0])
        })
    }
}
