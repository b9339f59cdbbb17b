use std::fmt;

/// Why no level was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GenerateError {
    /// What was asked for cannot be met.
    #[non_exhaustive]
    Settings {
        /// Why not.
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

/// Refuses a `value` that is not from `least` to `most`.
pub fn check_range(name: &str, value: f64, least: f64, most: f64) -> Result<(), GenerateError> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => {
            Err(GenerateError::new(format!("{name} cannot be {value}"), format!("give {least} to {most}")))
        }
    }
}
