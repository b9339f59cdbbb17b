//! A value in a TOML file together with its key and its position, so that each error can point at the right
//! line.

use ghostrun_world::InputError;
use ghostrun_world::text::{closest, printable, quoted};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::names::Patterns;
use crate::scene::Value;

/// One key and its value. An item of a list has the list's key.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// The byte offset in `text` at which the key starts.
    offset: usize,
    /// The whole file.
    text: &'a str,
}

/// Parses the text of a TOML file.
pub fn document(text: &str) -> Result<Spanned<DeValue<'_>>, InputError> {
    let table = DeTable::parse(text).map_err(|error| {
        let problem = format!("this is not valid TOML: {}", printable(error.message()));
        InputError::new(problem, "put text in double quotes, and each key = value on a line of its own")
            .at_offset(text, error.span().map_or(0, |span| span.start))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

impl<'a> Entry<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>, text: &'a str) -> Self {
        Self { key: "the mapping", value, offset: 0, text }
    }

    pub fn line(&self) -> usize {
        1 + self.text.get(..self.offset).unwrap_or_default().matches('\n').count()
    }

    /// An error that points at this entry.
    pub fn refuse(&self, problem: impl Into<String>, help: impl Into<String>) -> InputError {
        InputError::new(problem, help).at_offset(self.text, self.offset)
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
        Ok(table
            .iter()
            .map(|(key, value)| Self { key: key.get_ref(), value, offset: key.span().start, ..*self })
            .collect())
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
            InputError::new(printable(error.message()), help)
                .at_offset(self.text, error.span().map_or(self.offset, |span| span.start))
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
