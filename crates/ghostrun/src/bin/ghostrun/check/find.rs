//! Finding the levels in folders.

use std::path::{Path, PathBuf};

use ghostrun::import::Editor;
use serde_json::Value;
use walkdir::WalkDir;

use crate::arguments::EditorFlags;
use crate::failure::Failure;
use crate::files;
use crate::levels::{Source, each_level};

/// A file with none of these keys is some other kind of JSON.
const SIGNS_OF_A_LEVEL: [&str; 4] = ["bounds", "goal", "guards", "intent"];

#[derive(Default)]
pub struct Found {
    pub levels: Vec<PathBuf>,
    pub skipped: Vec<PathBuf>,
}

/// A path that is not a folder is taken for a level, whatever it holds.
pub fn levels(paths: &[PathBuf], flags: &EditorFlags) -> Result<Found, Failure> {
    let mut found = Found::default();
    for path in paths {
        if !path.is_dir() {
            found.levels.extend(each_level(std::slice::from_ref(path), flags));
            continue;
        }
        let before = found.levels.len();
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let entry = entry.map_err(|error| {
                Failure::new(format!("cannot look through it: {error}"), "check the folder").in_file(path)
            })?;
            if entry.file_type().is_file()
                && (files::is_json(entry.path()) || Editor::has_level_extension(entry.path()))
            {
                for level in each_level(&[entry.into_path()], flags) {
                    if is_something_else(&level, flags) { &mut found.skipped } else { &mut found.levels }
                        .push(level);
                }
            }
        }
        // A check that looks at nothing must not pass.
        if found.levels.len() == before {
            return Err(Failure::new(
                "there is no level in this folder",
                "name a folder with level files that end in .json, or editors' files that have a start or a goal",
            )
            .in_file(path));
        }
    }
    Ok(found)
}

/// A file that cannot be told is a broken level, and is reported as one.
fn is_something_else(path: &Path, flags: &EditorFlags) -> bool {
    let Ok(source) = Source::read(path) else { return false };
    if let Some(file) = source.as_editor_file() {
        return file.lacks_start_and_goal(&source.options(flags));
    }
    let text = ghostrun_world::decode(&source.bytes).ok();
    let document = text.and_then(|text| serde_json::from_str::<Value>(&text).ok());
    document.is_some_and(|it| SIGNS_OF_A_LEVEL.iter().all(|key| it.get(key).is_none()))
}
