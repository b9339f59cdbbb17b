//! Numbers on the command line.

use std::num::NonZeroUsize;
use std::time::Duration;

use ghostrun_world::limits;

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or("write a number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a whole number, 1 or more")
}

pub fn probability(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0, 1.0).ok_or("write a number from 0 to 1")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    within(text, limits::SMALLEST, limits::LARGEST).ok_or("write a number above 0, and at most 1e15")
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0, limits::LARGEST).ok_or("write a number from 0 to 1e15")
}

pub fn place(text: &str) -> Result<[f64; 2], &'static str> {
    numbers(text)
        .and_then(|it| it.try_into().ok())
        .ok_or("write two numbers with a comma between them, such as 48,-16")
}

pub fn two_whole_numbers(text: &str) -> Result<[u32; 2], &'static str> {
    let numbers: Option<Vec<_>> = text.split([',', 'x']).map(|it| it.trim().parse().ok()).collect();
    numbers
        .and_then(|it| it.try_into().ok())
        .ok_or("write two whole numbers with a comma between them, such as 8,20")
}

/// With commas between them.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|it| within(it.trim(), -1e12, 1e12)).collect()
}

fn within(text: &str, least: f64, most: f64) -> Option<f64> {
    text.parse().ok().filter(|value| (least..=most).contains(value))
}
