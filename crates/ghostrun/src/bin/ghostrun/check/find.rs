//! Finds the levels that `ghostrun check` is to test, in the files and folders that it is given.

use std::path::{Path, PathBuf};

use ghostrun::import::Editor;
use ghostrun::text::decode;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use crate::arguments::EditorFlags;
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

/// Searches each folder among `paths` to any depth. Any other path is taken for a level, whatever it holds.
pub fn levels(paths: &[PathBuf], flags: &EditorFlags) -> Result<Found, Failure> {
    let mut found = Found::default();
    for path in paths {
        if path.is_dir() {
            found.search_folder(path, flags).map_err(|failure| failure.in_file(path))?;
        } else {
            found.levels.extend(each_level(std::slice::from_ref(path), flags));
        }
    }
    Ok(found)
}

impl Found {
    fn search_folder(&mut self, folder: &Path, flags: &EditorFlags) -> Result<(), Failure> {
        let count_before = self.levels.len();
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in
            WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let entry = entry.map_err(|error| {
                Failure::new(format!("cannot look through it: {error}"), "check the folder")
            })?;
            let has_level_extension =
                files::is_json(entry.path()) || Editor::has_level_extension(entry.path());
            if !entry.file_type().is_file() || !has_level_extension {
                continue;
            }
            for level in each_level(&[entry.into_path()], flags) {
                if is_clearly_not_a_level(&level, flags) {
                    self.skipped.push(level);
                } else {
                    self.levels.push(level);
                }
            }
        }
        // A check that looks at nothing must not pass.
        if self.levels.len() == count_before {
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
    let Ok(text) = decode(&source.bytes) else { return false };
    let Ok(document) = serde_json::from_str::<Value>(&text) else { return false };
    LEVEL_KEYS.iter().all(|key| document.get(key).is_none())
}
