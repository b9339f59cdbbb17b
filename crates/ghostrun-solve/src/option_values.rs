//! The kinds of number that options take, and how each is read from a flag or from JSON.
//!
//! A `parse_` function is a value parser for clap, and its error tells the user what to write. A `deserialize_`
//! function is for serde's `deserialize_with`.

use std::ops::RangeInclusive;
use std::time::Duration;

use ghostrun_world::limits;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

/// How long an operation may take unless its options say otherwise.
pub const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

const NON_NEGATIVE: RangeInclusive<f64> = 0.0..=limits::LARGEST;

/// Reads a number of seconds. One that is too large for a [`Duration`] means "no limit".
///
/// # Errors
///
/// Fails unless `text` is a number that is 0 or more.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        parse_in(text, 0.0..=f64::INFINITY).ok_or("write a number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Writes a duration as [`parse_seconds`] reads it, for a flag's default.
pub fn format_seconds(duration: Duration) -> String {
    duration.as_secs_f64().to_string()
}

/// Reads a probability or a share.
///
/// # Errors
///
/// Fails unless `text` is a number from 0 to 1.
pub fn parse_probability(text: &str) -> Result<f64, &'static str> {
    parse_in(text, 0.0..=1.0).ok_or("write a number from 0 to 1")
}

/// Reads a size or a factor that cannot be 0.
///
/// # Errors
///
/// Fails unless `text` is a number above 0 that a level could hold.
pub fn parse_positive(text: &str) -> Result<f64, &'static str> {
    parse_in(text, limits::SMALLEST..=limits::LARGEST).ok_or("write a number above 0, and at most 1e15")
}

/// Reads a length or a time that may be 0.
///
/// # Errors
///
/// Fails unless `text` is a number, 0 or more, that a level could hold.
pub fn parse_non_negative(text: &str) -> Result<f64, &'static str> {
    parse_in(text, NON_NEGATIVE).ok_or("write a number from 0 to 1e15")
}

/// Reads two whole numbers, written as `8,20` or `8x20`.
///
/// # Errors
///
/// Fails unless `text` is exactly two such numbers.
pub fn parse_whole_pair(text: &str) -> Result<[u32; 2], &'static str> {
    let parse = |part: &str| part.trim().parse().ok();
    text.split_once([',', 'x'])
        .and_then(|(first, second)| Some([parse(first)?, parse(second)?]))
        .ok_or("write two whole numbers with a comma between them, such as 8,20")
}

fn parse_in(text: &str, range: RangeInclusive<f64>) -> Option<f64> {
    text.parse().ok().filter(|value| range.contains(value))
}

/// Reads a length, a time or a factor that may be 0.
///
/// # Errors
///
/// Fails unless the value is a number, 0 or more, that a level could hold.
pub fn deserialize_non_negative<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    if NON_NEGATIVE.contains(&value) {
        Ok(value)
    } else {
        Err(D::Error::custom(format!("{value} is not from 0 to {:e}", NON_NEGATIVE.end())))
    }
}

/// Reads a number of seconds.
///
/// # Errors
///
/// Fails when [`deserialize_non_negative`] does.
pub fn deserialize_seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    deserialize_non_negative(deserializer).map(Duration::from_secs_f64)
}
