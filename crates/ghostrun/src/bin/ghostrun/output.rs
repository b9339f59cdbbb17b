//! Writing to standard output and standard error, either of which may be closed. Control characters are escaped,
//! so that a user's text cannot steer the terminal.

use std::io::{ErrorKind, Write};
use std::path::Path;

use ghostrun::text::terminal_safe;
use ghostrun::{Doubt, Warning, doubt};
use serde_json::Value;

use crate::failure::Failure;
use crate::files;

/// Writes to standard output. A broken pipe, as when the output goes to `head`, is not a failure.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = std::io::stdout().lock();
    match out.write_all(terminal_safe(text).as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}"), "check where it is sent"))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &Value) -> Result<(), Failure> {
    print(&ghostrun::text::to_json(value))
}

/// Adds the keys of the object `more` to the object `document`. A key that is in both keeps its position, and takes
/// the value from `more`.
pub fn merge_json(document: &mut Value, more: Value) {
    if let (Value::Object(document), Value::Object(more)) = (document, more) {
        document.extend(more);
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn diagnose(message: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{}", terminal_safe(message));
}

/// Writes a warning about the file `source`.
pub fn warn(source: &Path, message: &str) {
    diagnose(&format!("warning: {}: {message}", files::name(source)));
}

/// The line of a `verdict`, which says so if there are `doubts`, and then those doubts.
pub fn verdict_lines(verdict: &str, doubts: &[Doubt]) -> String {
    format!("{}\n{}", doubt::qualify(verdict, doubts), doubt::describe(doubts))
}

/// The lines that go above a result with no verdict of its own. It is empty if there are no `doubts`.
pub fn doubt_lines(doubts: &[Doubt]) -> String {
    if doubts.is_empty() {
        String::new()
    } else {
        verdict_lines("The level may differ from the game.", doubts)
    }
}

/// Writes the `doubts` about the file `source` to standard error, for when standard output holds a document.
pub fn warn_of_doubts(source: &Path, doubts: &[Doubt]) {
    if !doubts.is_empty() {
        warn(source, &format!("the import is in doubt\n{}", doubt::describe(doubts).trim_end()));
    }
}

/// More warnings than this are only counted on standard error. The JSON result has them all.
const MAX_WARNINGS_SHOWN: usize = 10;

/// Writes the warnings about the level in the file `source`.
pub fn warn_all(source: &Path, warnings: &[Warning]) {
    for warning in warnings.iter().take(MAX_WARNINGS_SHOWN) {
        diagnose(&format!("{}: {}: {warning}", warning.severity(), files::name(source)));
    }
    if let Some(rest @ 1..) = warnings.len().checked_sub(MAX_WARNINGS_SHOWN) {
        warn(source, &format!("and {rest} more, which --json lists"));
    }
}
