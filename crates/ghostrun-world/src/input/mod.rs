//! Turns a file's bytes into typed values, with errors that point into the file.

mod decode;
mod deserialize;
mod error;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::DeserializeOwned;

pub use decode::{decode, decode_any_size};
pub use error::InputError;
pub(crate) use error::Path;

use crate::limits;

/// JSON with comments and trailing commas. A looser syntax could hide a mistake, such as a missing comma.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A parsed file, which still knows where each value is in the text.
pub(crate) struct Document<'a> {
    text: &'a str,
    root: Value<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, InputError> {
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &SYNTAX)
            .map_err(|error| syntax_error(&error).at_offset(text, error.range().start))?;
        let root = parsed
            .value
            .ok_or_else(|| InputError::new("the file is empty", "it should hold one JSON object, in { }"))?;
        Ok(Self { text, root })
    }

    /// Whether there is a value other than null at `path`.
    pub fn has(&self, path: &Path) -> bool {
        self.find(path).is_some()
    }

    /// The value at `path`, as a `T`.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, InputError> {
        let value = self.find(path).ok_or_else(|| InputError::new("it is missing", "add it").within(path))?;
        deserialize::from_value(value).map_err(|error| self.locate(error.within(path)))
    }

    /// Adds to `error` the line that its path leads to, and the id of the element that it is in.
    pub fn locate(&self, mut error: InputError) -> InputError {
        let mut value = &self.root;
        let mut offset = value.start();
        for part in error.path().clone().parts() {
            let Some((start, inner)) = part.within(value) else { break };
            (offset, value) = (start, inner);
            if let Some(id) = value.as_object().and_then(|object| object.get_string("id")) {
                error = error.of(&id.value);
            }
        }
        error.at_offset(self.text, offset)
    }

    fn find(&self, path: &Path) -> Option<&Value<'a>> {
        let found = path.parts().try_fold(&self.root, |value, part| Some(part.within(value)?.1))?;
        (path.is_root() || found.as_null_keyword().is_none()).then_some(found)
    }
}

/// Parses any JSON, with comments and trailing commas allowed.
pub fn read_any(text: &str) -> Result<serde_json::Value, InputError> {
    read_as(text)
}

/// Parses JSON that has no `version` key, such as an operation's options, as a `T`.
pub fn read_as<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    Document::parse(text)?.read(&Path::ROOT)
}

fn syntax_error(error: &ParseError) -> InputError {
    match error.kind() {
        ParseErrorKind::NestingDepthExceeded => nested_too_deeply(),
        ParseErrorKind::UnexpectedToken
        | ParseErrorKind::UnexpectedWord
        | ParseErrorKind::NonFiniteNumbersNotAllowed => InputError::new(
            "this is not valid JSON: unexpected word or symbol",
            "write a finite number like 2.5, text in straight double quotes, true or false",
        ),
        kind => InputError::new(
            format!("this is not valid JSON: {}", crate::text::printable(&kind.to_string().to_lowercase())),
            "look for a missing comma, bracket or double quote here or just before",
        ),
    }
}

fn nested_too_deeply() -> InputError {
    InputError::new(
        format!("lists and objects are nested more than {} deep", limits::NESTING),
        "flatten the data, or keep it in another file",
    )
}
