//! The generator's error, and the check of a setting's range.

use std::fmt;

/// Why no level was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GenerateError {
    /// The settings are out of range or cannot be met.
    #[non_exhaustive]
    Settings {
        /// What is wrong with the settings.
        problem: String,
        /// What to change.
        help: String,
    },
    /// No level was proved beatable within the budget.
    Unproved,
}

impl GenerateError {
    pub(crate) fn new(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Settings { problem: problem.into(), help: help.into() }
    }
}

impl fmt::Display for GenerateError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Settings { problem, help } => write!(out, "{problem}\nhelp: {help}"),
            Self::Unproved => out.write_str("no level was proved beatable within the budget"),
        }
    }
}

impl std::error::Error for GenerateError {}

/// Refuses a `value` that is not from `min` to `max`. `name` is what the message calls it.
pub fn check_range(name: &str, value: f64, min: f64, max: f64) -> Result<(), GenerateError> {
    match (min..=max).contains(&value) {
        true => Ok(()),
        false => Err(GenerateError::new(format!("{name} cannot be {value}"), format!("give {min} to {max}"))),
    }
}
