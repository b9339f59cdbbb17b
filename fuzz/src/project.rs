//! An input as a folder of an editor's files, which refer to each other.

use std::fs;
use std::path::{Component, Path};

use ghostrun::import::{Editor, EditorFile, Options};

use crate::{accepted, assert_printable, files};

const MAX_FILES: usize = 12;

/// Imports the first file of `input` and drafts a mapping for it, if one of `editors` made it.
pub fn import(input: &[u8], editors: &[Editor]) {
    let files = files(input);
    let Some((name, bytes)) = files.first() else { return };
    let Some(editor) = EditorFile::detect(Path::new(name), bytes).map(|file| file.editor()) else {
        return;
    };
    let is_inside = |name: &str| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
    let is_contained = files.iter().all(|(name, _)| is_inside(name)) && !may_refer_outside(input);
    if !editors.contains(&editor) || files.len() > MAX_FILES || !is_contained {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("a/b/project");
    // A repository's root ends the search for a mapping or a project file.
    for (name, bytes) in files.iter().chain(&[(".git", Vec::new())]) {
        let path = root.join(name);
        if fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).is_err() {
            return;
        }
    }
    let path = root.join(name);
    let file = EditorFile::new(editor, &path, bytes);
    let traces = files.iter().filter(|(name, _)| name.ends_with(".csv")).map(|(name, _)| root.join(name));
    let mut options = Options::default(); options.traces = traces.collect(); options.level = accepted(file.level_names()).and_then(|names| names.into_iter().next());
    if let Some(import) =
        accepted(file.import(&options))
    {
        assert_printable(&import.report.full_text());
    }
    if let Some(mapping) = accepted(file.suggest_mapping(None)) {
        assert_printable(&mapping);
    }
}

/// Whether it seems to hold an absolute path, or one that climbs out of the scratch folder.
/// What such an input does would depend on the machine.
fn may_refer_outside(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input).replace('\\', "/");
    let is_absolute = |start| text.split(start).skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    ["\"/", "'/", ":///"].into_iter().any(is_absolute) || text.contains("../../../")
}
