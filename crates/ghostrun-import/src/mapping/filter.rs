//! The `[check]` table of a mapping: patterns that say which of a game's files are its levels.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;
use glob::{MatchOptions, Pattern};

use super::entry::Entry;
use super::{FILE_NAME, files};
use crate::source::{Sources, folders_above};

/// A pattern for the paths of files, like a line of a `.gitignore` file.
///
/// `*` and `?` match within one name, `[a-c]` matches one of those characters, and `**` matches any number of
/// folders. A pattern with no `/`, other than at its end, matches a name at any depth. One that ends in `/` matches
/// only folders. A pattern that matches a folder matches everything in it.
#[derive(Clone, Debug)]
pub struct PathPattern {
    written: String,
    glob: Pattern,
    is_anchored: bool,
    is_for_folders: bool,
}

impl FromStr for PathPattern {
    type Err = InputError;

    fn from_str(written: &str) -> Result<Self, InputError> {
        let refusal = |cause: &str| {
            let help = "write it like \"levels/**/*.tscn\" or \"test_*\"";
            InputError::new(format!("{} is not a pattern: {cause}", quoted(written)), help)
        };
        let trimmed = written.trim_end_matches('/');
        if trimmed.is_empty() {
            return Err(refusal("it is empty"));
        } else if written.starts_with('!') {
            return Err(refusal("a pattern cannot be negated, so use the other of include and exclude"));
        }
        let relative = trimmed.strip_prefix("./").unwrap_or(trimmed).trim_start_matches('/');
        Ok(Self {
            written: written.into(),
            glob: Pattern::new(relative).map_err(|error| refusal(error.msg))?,
            is_anchored: trimmed.contains('/'),
            is_for_folders: trimmed != written,
        })
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.written)
    }
}

impl PathPattern {
    /// Whether the pattern has a `/` before its end, and so matches a whole path and not a name at any depth.
    pub fn is_anchored(&self) -> bool {
        self.is_anchored
    }

    /// Whether the pattern matches `path` or a folder above it. `path` is relative to the folder that the pattern
    /// is written for, and `is_a_folder` says what is there.
    pub fn matches(&self, path: &Path, is_a_folder: bool) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let paths = path.ancestors().skip(usize::from(self.is_for_folders && !is_a_folder));
        let mut subjects = paths.filter_map(|path| {
            let name = path.file_name()?;
            Some(if self.is_anchored { path.to_string_lossy() } else { name.to_string_lossy() })
        });
        subjects.any(|subject| self.glob.matches_with(&subject, options))
    }
}

/// The list `include` or `exclude` of a mapping.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatternList {
    /// The patterns, in the order in which they are written.
    pub patterns: Vec<PathPattern>,
    /// The file in which they are written. They are relative to its folder.
    pub mapping: PathBuf,
}

/// Patterns that pick the levels among a game's files, as the `[check]` table of a mapping gives them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelFilter {
    /// If there are any of these patterns, a level must match one.
    pub include: Option<PatternList>,
    /// A level must match none of these patterns.
    pub exclude: Option<PatternList>,
}

impl LevelFilter {
    /// Every `ghostrun.toml` in the folder of `path` and above it, up to the root of the repository. The nearest
    /// is first.
    pub fn mappings_above(path: &Path) -> Vec<PathBuf> {
        folders_above(path)
            .into_iter()
            .map(|folder| folder.join(FILE_NAME))
            .filter(|file| file.is_file())
            .collect()
    }

    /// Reads the `[check]` table of the mapping at `path` and of those that it extends. There are no patterns if
    /// one of those files is missing or is not valid TOML, which an import reports.
    ///
    /// # Errors
    ///
    /// The table has an unknown key or a malformed pattern.
    pub fn of_mapping(path: &Path) -> Result<Self, InputError> {
        let texts = files::read(path, &mut Sources::default()).unwrap_or_default();
        let mut filter = Self::default();
        for file in texts.iter() {
            let document = files::document(file, &texts)?;
            Entry::root(&document, &texts).get("check").map_or(Ok(()), |table| filter.overlay(table))?;
        }
        Ok(filter)
    }

    /// Replaces each list that `table` has.
    pub(super) fn overlay(&mut self, table: Entry<'_>) -> Result<(), InputError> {
        let pattern = |item: Entry<'_>| -> Result<PathPattern, InputError> {
            item.text()?.parse().map_err(|error: InputError| item.refuse(error.problem(), error.help()))
        };
        for entry in table.entries()? {
            let list = match entry.key {
                "include" => &mut self.include,
                "exclude" => &mut self.exclude,
                _ => return Err(entry.is_unknown(["include", "exclude"])),
            };
            let patterns = entry.items().into_iter().map(pattern).collect::<Result<_, _>>()?;
            *list = Some(PatternList { patterns, mapping: entry.file().map(Into::into).unwrap_or_default() });
        }
        Ok(())
    }
}
