use std::fmt;
use std::path::Path;

use ghostrun::InputError;
use ghostrun_world::text::printable;
use serde_json::{Value, json};

/// Why a command could not do its job: bad input or usage, or a file that cannot be read or written.
pub struct Failure {
    file: Option<String>,
    cause: Cause,
}

enum Cause {
    Input(InputError),
    Other { problem: String, help: String },
}

impl Failure {
    pub fn new(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: None, cause: Cause::Other { problem: problem.into(), help: help.into() } }
    }

    pub fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.display().to_string()), ..self }
    }

    /// Unless it names a file already.
    pub fn or_in_file(self, file: &Path) -> Self {
        if self.file.is_some() { self } else { self.in_file(file) }
    }

    pub fn to_json(&self) -> Value {
        let mut report = match &self.cause {
            Cause::Other { problem, help } => json!({"error": problem, "help": help}),
            Cause::Input(error) => json!({
                "error": error.problem(),
                "help": error.help(),
                "element": error.element(),
                "line": error.line(),
                "column": error.column(),
            }),
        };
        report["file"] = json!(self.file);
        if let Cause::Input(error) = &self.cause
            && let Some(inner) = error.file()
        {
            report["in_file"] = json!(inner);
        }
        report
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self { file: None, cause: Cause::Input(error) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("error: ")?;
        if let Some(file) = &self.file {
            write!(out, "{}: ", printable(file))?;
        }
        match &self.cause {
            Cause::Input(error) => error.fmt(out),
            Cause::Other { problem, help } => write!(out, "{problem}\nhelp: {help}"),
        }
    }
}
