//! Writes a fuzz input to a temporary folder as an editor's project, whose files can refer to each other, and
//! imports it.

use std::fs;
use std::path::{Component, Path};

use ghostrun::import::{Editor, EditorFile, Options};

use crate::{accepted, assert_printable, files};

const MAX_FILES: usize = 12;

/// Imports the first file of `input`, and drafts a mapping for that file. It does nothing unless the file
/// belongs to one of `editors`.
pub fn import(input: &[u8], editors: &[Editor]) {
    let files = files(input);
    let Some((name, bytes)) = files.first() else { return };
    let Some(editor) = EditorFile::detect(Path::new(name), bytes).map(|file| file.editor()) else {
        return;
    };
    let is_inside =
        |name: &str| Path::new(name).components().all(|component| matches!(component, Component::Normal(_)));
    let is_contained = files.iter().all(|(name, _)| is_inside(name)) && !may_refer_outside(input);
    if !editors.contains(&editor) || files.len() > MAX_FILES || !is_contained {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("a/b/project");
    // The importer searches parent folders for a mapping or a project file. A `.git` entry stops that search.
    for (name, bytes) in files.iter().chain(&[(".git", Vec::new())]) {
        let path = root.join(name);
        if fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).is_err() {
            return;
        }
    }
    let path = root.join(name);
    let file = EditorFile::new(editor, &path, bytes);
    let traces = files.iter().filter(|(name, _)| name.ends_with(".csv")).map(|(name, _)| root.join(name));
    let mut options = Options::default();
    options.traces = traces.collect();
    options.level = accepted(file.level_names()).and_then(|names| names.into_iter().next());
    if let Some(import) = accepted(file.import(&options)) {
        assert_printable(&import.report.full_text());
    }
    if let Some(mapping) = accepted(file.suggest_mapping(None)) {
        assert_printable(&mapping);
    }
}

/// Whether the input seems to hold an absolute path, or a path that leaves the temporary folder. Such an
/// input is skipped, because its behaviour would depend on the machine.
fn may_refer_outside(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input).replace('\\', "/");
    let is_absolute = |start| text.split(start).skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    ["\"/", "'/", ":///"].into_iter().any(is_absolute) || text.contains("../../../")
}
