//! Looks beyond the level, at the files of its project: the scripts, the settings, and what other levels may hold.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use walkdir::{DirEntry, WalkDir};

use super::scripts::Scripts;
use super::words::has_word;
use crate::names::normalized;
use crate::scene::{NodeType, Scene};
use crate::source::{Sources, file_name, folders_above, has_extension, json_of, stem};
use crate::{Editor, read};

/// The most files of a project that are listed.
const MAX_FILES: usize = 200_000;
/// The most files of settings, and the most other maps, that are read.
const MAX_READ: usize = 40;
/// The size in bytes of the largest of those that is read.
const MAX_SIZE: u64 = 1 << 20;
/// The most folders that are searched, from a map's own upwards, for the root of its project.
const MAX_HEIGHT: usize = 5;
/// What marks the root of a project that is made without Godot or Unity.
const ROOT_MARKS: [&str; 7] =
    [".git", "package.json", "Cargo.toml", "build.gradle", "pom.xml", "pyproject.toml", "main.lua"];

#[derive(Default)]
pub struct Project {
    pub scripts: Scripts,
    /// The file names of an engine's scenes and prefabs.
    pub prefabs: BTreeSet<String>,
    /// For each of the Tiled maps beside the level, its name and the classes of its objects.
    pub maps: Vec<(String, BTreeSet<String>)>,
    /// For a map, the name and the contents of each JSON file that is named like settings.
    settings: Vec<(String, Json)>,
}

impl Project {
    /// The project of `scene`, which was read from `path` and from the `opened` files.
    pub fn of(scene: &Scene, path: &Path, opened: &[PathBuf]) -> Self {
        let files = root(scene.editor, path).map(|root| files_in(&root, usize::MAX)).unwrap_or_default();
        if scene.editor.is_an_engine() {
            let prefabs = files.iter().filter(|file| has_extension(file, &["tscn", "prefab"]));
            return Self {
                scripts: Scripts::of(scene, opened.iter().chain(&files)),
                prefabs: prefabs.map(|file| file_name(file)).collect(),
                ..Self::default()
            };
        }
        let settings = files.iter().filter(|file| {
            has_extension(file, &["json"]) && has_word(&stem(file), "constants config settings stats tuning")
        });
        let parsed = |file: &PathBuf| Some((file_name(file), json_of(&small_text(file)?).ok()?));
        Self {
            settings: settings.take(MAX_READ).filter_map(parsed).collect(),
            maps: if scene.editor == Editor::Tiled { maps_beside(path) } else { Vec::new() },
            ..Self::default()
        }
    }

    /// The numbers that a file of settings lists under the name `class`, each with the file's name and its own.
    pub fn settings_of(&self, class: &str) -> Vec<(&str, &str, f64)> {
        let class = normalized(class);
        let mut numbers = Vec::new();
        let mut left: Vec<_> = self.settings.iter().map(|(file, json)| (file.as_str(), json)).collect();
        while let Some((file, json)) = left.pop() {
            for (name, value) in json.as_object().into_iter().flatten() {
                let members = value.as_object().filter(|_| normalized(name) == class).into_iter().flatten();
                numbers
                    .extend(members.filter_map(|(key, value)| Some((file, key.as_str(), value.as_f64()?))));
                left.push((file, value));
            }
        }
        numbers
    }
}

fn root(editor: Editor, path: &Path) -> Option<PathBuf> {
    let mut folders = folders_above(path).into_iter().map(|folder| Path::new(".").join(folder));
    match editor {
        Editor::Godot => folders.find(|folder| folder.join("project.godot").is_file()),
        Editor::Unity => folders.map(|folder| folder.join("Assets")).find(|assets| assets.is_dir()),
        _ => folders.take(MAX_HEIGHT).find(|folder| ROOT_MARKS.iter().any(|mark| folder.join(mark).exists())),
    }
}

/// The files down to `depth` below `folder`, without hidden ones and those that a build makes.
fn files_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_the_games = |entry: &DirEntry| {
        let name = file_name(entry.path());
        entry.depth() == 0 || !name.starts_with('.') && !["node_modules", "target"].contains(&name.as_str())
    };
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    entries.filter_entry(is_the_games).flatten().take(MAX_FILES).map(DirEntry::into_path).collect()
}

fn small_text(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_SIZE)?;
    Sources::default().text("file", file).ok()
}

/// The name and the classes of each map in the folder of `path`. In a project, that folder's own folders count too.
fn maps_beside(path: &Path) -> Vec<(String, BTreeSet<String>)> {
    let classes = |file: &PathBuf| {
        let text = small_text(file)?;
        let scene = read::scene(Editor::Tiled, file, text.as_bytes(), None, &mut Sources::default()).ok()?;
        let objects = scene.nodes.iter().filter(|node| node.node_type == NodeType::Object);
        Some((stem(file), objects.flat_map(|node| node.classes.clone()).collect()))
    };
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let files = files_in(&folder, 1 + usize::from(root(Editor::Tiled, path).is_some()));
    files
        .iter()
        .filter(|file| has_extension(file, &["tmx", "tmj"]))
        .take(MAX_READ)
        .filter_map(classes)
        .collect()
}
