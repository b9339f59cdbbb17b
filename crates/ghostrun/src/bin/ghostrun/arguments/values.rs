//! Parsers for the values of flags. The kinds of number that the library's options take come from the library.

use std::num::NonZeroUsize;

use clap::ValueEnum;
use ghostrun::InputError;
use ghostrun::import::PathPattern;
pub use ghostrun::options::values::{
    parse_non_negative as length, parse_positive as positive, parse_seconds as seconds,
};

/// The largest coordinate that a flag may give.
const MAX_COORDINATE: f64 = 1e12;

/// How the command line spells a value.
pub fn word(value: impl ValueEnum) -> String {
    value.to_possible_value().map_or(String::new(), |possible| possible.get_name().into())
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a whole number, 1 or more")
}

pub fn place(text: &str) -> Result<[f64; 2], &'static str> {
    numbers(text)
        .and_then(|coordinates| coordinates.try_into().ok())
        .ok_or("write two numbers with a comma between them, such as 48,-16")
}

/// Reads numbers with commas between them. `None` if any is not a number or is too large.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let parse = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.abs() <= MAX_COORDINATE);
    text.split(',').map(parse).collect()
}

/// A pattern for the paths of files.
pub fn pattern(text: &str) -> Result<PathPattern, String> {
    text.parse().map_err(|error: InputError| format!("{}; {}", error.problem(), error.help()))
}
