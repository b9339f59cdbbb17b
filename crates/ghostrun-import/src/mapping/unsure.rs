//! The `unsure` table of a mapping or of one rule, which holds what its author has only guessed.

use std::path::PathBuf;

use ghostrun_world::InputError;

use super::entry::Entry;

/// One entry of an `unsure` table. It is a doubt for as long as it is in the mapping.
pub struct Unsure {
    /// What is guessed, such as `speed`.
    pub name: String,
    pub reason: String,
    pub line: usize,
    /// The file that `line` is in, if that is one which the mapping extends.
    pub file: Option<PathBuf>,
}

impl Unsure {
    pub(super) fn parse(table: Entry<'_>) -> Result<Vec<Self>, InputError> {
        let one = |entry: Entry<'_>| {
            let (line, file) = (entry.line(), entry.base_file().map(Into::into));
            Ok(Self { name: entry.key.into(), reason: entry.text()?.into(), line, file })
        };
        table.entries()?.into_iter().map(one).collect()
    }
}
