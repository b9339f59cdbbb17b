//! The error type of every command, which is shown as text on standard error and also as JSON with `--json`.

use std::fmt;
use std::path::Path;

use ghostrun::InputError;
use ghostrun::text::printable;
use serde_json::{Value, json};

/// Why a command could not do its job: bad input or usage, or a file that cannot be read or written.
pub struct Failure {
    /// The file that the command line names, if the failure is about one.
    file: Option<String>,
    cause: Cause,
}

enum Cause {
    Input(InputError),
    Other { problem: String, help: String },
}

impl Failure {
    /// `problem` says what is wrong, and `help` what the user can do about it.
    pub fn new(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: None, cause: Cause::Other { problem: problem.into(), help: help.into() } }
    }

    /// Names the file that the failure is about.
    pub fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.display().to_string()), ..self }
    }

    /// Names the file that the failure is about, unless one is named already.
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
        // The fault may be in a file that the named file refers to, such as a tileset or a mapping.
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
