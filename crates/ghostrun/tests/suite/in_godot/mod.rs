//! `capture` and `confirm`, on the game in `examples/godot-game`. The tests that need Godot are ignored by
//! `cargo test`, and `.ci/godot` runs them.

mod capture;
mod confirm;
mod failures;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::sandbox::{Run, Sandbox};

const SCENE: &str = "game/storeroom.tscn";

/// A sandbox with the example game in its folder `game`.
struct Game(Sandbox);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Game {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        for (path, text) in files_in(&repository().join("examples/godot-game")) {
            sandbox.write(&format!("game/{}", path.display()), text);
        }
        Self(sandbox)
    }

    /// Replaces the first `old` in one of the game's files.
    fn edit(&self, file: &str, old: &str, new: &str) {
        let path = format!("game/{file}");
        let text = self.0.read(&path);
        assert!(text.contains(old), "{file} has no {old}");
        self.0.write(&path, text.replacen(old, new, 1));
    }

    fn append(&self, file: &str, more: &str) {
        let path = format!("game/{file}");
        self.0.write(&path, self.0.read(&path) + more);
    }

    /// Runs `capture` or `confirm` on the game's scene, with the repository's Godot and with more `arguments`.
    fn run(&self, command: &str, arguments: &str) -> Run {
        let mut command = self.0.command(&format!("{command} {SCENE} {arguments} --cache cache"));
        command.arg("--godot").arg(repository().join("engines/godot/engine"));
        Run::from(command.env("XDG_DATA_HOME", self.0.path().join("saves")).output().unwrap())
    }

    /// Captures the scene as `level.json`, and returns what the command printed as JSON.
    fn capture(&self) -> serde_json::Value {
        let run = self.run("capture", "--out level.json --record 60 --json");
        assert_eq!(run.code, 0, "{}", run.err);
        run.json()
    }

    fn level(&self) -> ghostrun::Level {
        ghostrun::Level::from_json(self.0.read("level.json")).unwrap()
    }
}

/// The text of each file under `folder`, by its path from there. What Godot's editor adds is left out.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = WalkDir::new(folder).max_depth(1).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.file_name().into(), std::fs::read_to_string(file.path()).unwrap())).collect()
}

#[track_caller]
fn assert_says(run: &Run, code: i32, words: &[&str]) {
    let text = format!("{}{}", run.out, run.err);
    assert!(
        run.code == code && words.iter().all(|word| text.contains(word)),
        "exit code {}: {text}",
        run.code
    );
}
