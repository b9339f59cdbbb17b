//! Finds a project's files by their uid and its scripts by their class, as Godot's editor does when it scans
//! the project. The folders are searched only when that is first needed.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::source::stem;

/// The endings of the files that can matter to a level: scenes, resources, scripts and models.
const ENDINGS: [&str; 10] = ["tscn", "escn", "tres", "gd", "cs", "glb", "gltf", "blend", "fbx", "dae"];
/// The search stops after this many files and folders.
const MAX_ENTRIES: usize = 500_000;
/// How much of a file is searched for its uid, and of a script for its class, in bytes.
const HEADER_BYTES: u64 = 1 << 10;
const SCRIPT_HEAD_BYTES: u64 = 32 << 10;

pub struct Index {
    root: PathBuf,
    files: OnceCell<Vec<PathBuf>>,
    by_uid: OnceCell<HashMap<String, PathBuf>>,
    by_class: OnceCell<HashMap<String, PathBuf>>,
}

impl Index {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), files: OnceCell::new(), by_uid: OnceCell::new(), by_class: OnceCell::new() }
    }

    /// The file that has `uid`. The file at `expected` is tried first, which spares the search.
    pub fn file_with(&self, uid: &str, expected: &Path) -> Option<PathBuf> {
        let is_art = expected.extension().is_some() && !is_indexed(expected);
        if uid.is_empty() || is_art {
            return None;
        } else if expected.is_file() && uid_of(expected).as_deref() == Some(uid) {
            return Some(expected.into());
        }
        self.by_uid.get_or_init(|| self.files_by(uid_of)).get(uid).cloned()
    }

    /// The script that declares `class`.
    pub fn script_of(&self, class: &str) -> Option<&PathBuf> {
        self.by_class.get_or_init(|| self.files_by(class_of)).get(class)
    }

    fn files_by(&self, key_of: fn(&Path) -> Option<String>) -> HashMap<String, PathBuf> {
        let files = self.files.get_or_init(|| files_in(&self.root));
        files.iter().filter_map(|path| Some((key_of(path)?, path.clone()))).collect()
    }
}

fn is_indexed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ENDINGS.iter().any(|ending| extension == *ending))
}

/// Lists a project's files. Godot skips hidden folders, those with a `.gdignore`, and other projects.
fn files_in(root: &Path) -> Vec<PathBuf> {
    let is_scanned = |entry: &DirEntry| {
        let is_skipped =
            || [".gdignore", "project.godot"].iter().any(|name| entry.path().join(name).exists());
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_skipped())
    };
    let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
    let entries =
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_scanned);
    let files = entries.take(MAX_ENTRIES).flatten().filter(|entry| entry.file_type().is_file());
    files.map(DirEntry::into_path).filter(|path| is_indexed(path)).collect()
}

/// A scene or a resource has its uid in its header. A script has it in a `.uid` file, and a model in an
/// `.import` file.
fn uid_of(path: &Path) -> Option<String> {
    let beside = |ending: &str| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        start_of(Path::new(&name), HEADER_BYTES)
    };
    match path.extension()?.to_str()? {
        "tscn" | "escn" | "tres" => header_attribute(path, "uid"),
        "gd" | "cs" => Some(beside(".uid")?.trim().into()),
        _ => Some(beside(".import")?.split_once("\nuid=\"")?.1.split('"').next()?.into()),
    }
}

/// The value of an attribute in the header of a text scene or resource.
pub fn header_attribute(path: &Path, name: &str) -> Option<String> {
    let start = start_of(path, HEADER_BYTES)?;
    let header = start.split_once("[gd_")?.1.split(']').next()?;
    Some(header.split_once(&format!(" {name}=\""))?.1.split('"').next()?.into())
}

/// The class that a script declares. That of a C# script has the name of its file.
fn class_of(path: &Path) -> Option<String> {
    match path.extension()?.to_str()? {
        "cs" => Some(stem(path)),
        "gd" => start_of(path, SCRIPT_HEAD_BYTES)?.lines().find_map(|line| {
            let declared = line.split('#').next()?.split_once("class_name ")?.1.trim_start();
            let name = declared.split(|next: char| !next.is_alphanumeric() && next != '_').next()?;
            (!line.starts_with(char::is_whitespace)).then(|| name.into())
        }),
        _ => None,
    }
}

/// The text of a file's first bytes.
fn start_of(path: &Path, length: u64) -> Option<String> {
    let mut bytes = Vec::with_capacity(length as usize);
    // Reading a pipe or a device could block for ever.
    path.is_file().then(|| File::open(path).ok())??.take(length).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
