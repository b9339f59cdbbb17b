//! Finds the levels that `ghostrun check` is to test, in the files and folders that it is given.

use std::path::{Path, PathBuf};

use ghostrun::Certificate;
use ghostrun::import::Editor;
use ghostrun::text::decode;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::filter::Filter;
use crate::arguments::{Check, EditorFlags};
use crate::failure::Failure;
use crate::files;
use crate::levels::{Source, each_level};

/// A JSON file with none of these keys is not a level.
const LEVEL_KEYS: [&str; 4] = ["bounds", "goal", "guards", "intent"];

#[derive(Default)]
pub struct Found {
    pub levels: Vec<PathBuf>,
    /// Files in the folders that have the extension of a level, but hold something else.
    pub skipped: Vec<PathBuf>,
}

/// Searches each folder among the paths to any depth. Any other path is taken for a level, whatever it holds.
pub fn levels(arguments: &Check) -> Result<Found, Failure> {
    let flags = &arguments.editor;
    let mut found = Found::default();
    let mut filter = Filter::new(arguments);
    for path in &arguments.paths {
        if path.is_dir() {
            found.search_folder(path, flags, &mut filter).map_err(|failure| failure.in_file(path))?;
        } else {
            let levels = each_level(std::slice::from_ref(path), flags);
            found.levels.extend(levels.into_iter().filter(|level| filter.takes_named(level)));
        }
    }
    filter.report_unmatched()?;
    if found.levels.is_empty() {
        return Err(Failure::new(
            "the patterns leave no level to check",
            "correct --include and --exclude, or the lists under [check] in the mapping",
        ));
    }
    Ok(found)
}

impl Found {
    fn search_folder(
        &mut self,
        folder: &Path,
        flags: &EditorFlags,
        filter: &mut Filter,
    ) -> Result<(), Failure> {
        let count_before = self.levels.len();
        let mut has_left_out_some = false;
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in
            WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().is_some_and(|path| filter.excludes_folder(folder, path)) => {
                    continue;
                }
                Err(error) => {
                    return Err(Failure::new(format!("cannot look through it: {error}"), "check the folder"));
                }
            };
            let has_level_extension =
                files::is_json(entry.path()) || Editor::has_level_extension(entry.path());
            if !entry.file_type().is_file() || !has_level_extension {
                continue;
            }
            for level in each_level(&[entry.into_path()], flags) {
                if !filter.takes_found(folder, &level)? {
                    has_left_out_some = true;
                } else if is_clearly_not_a_level(&level, flags) {
                    self.skipped.push(level);
                } else {
                    self.levels.push(level);
                }
            }
        }
        // A check that looks at nothing must not pass.
        if self.levels.len() == count_before && !has_left_out_some {
            return Err(Failure::new(
                "there is no level in this folder",
                "name a folder with level files that end in .json, or editors' files that have a start or a goal",
            ));
        }
        Ok(())
    }
}

/// A file that cannot be read or parsed gives false, so that it is reported as a broken level and not skipped.
fn is_clearly_not_a_level(path: &Path, flags: &EditorFlags) -> bool {
    let Ok(source) = Source::read(path) else { return false };
    if let Some(file) = source.as_editor_file() {
        return file.lacks_start_and_goal(&source.options(flags));
    }
    // A certificate may be too large to decode as a level.
    let Ok(text) = decode(&source.bytes) else { return Certificate::is_in(&source.bytes) };
    let Ok(document) = serde_json::from_str::<Value>(&text) else { return false };
    LEVEL_KEYS.iter().all(|key| document.get(key).is_none())
}
