//! A level together with its place in a Godot scene, and the ways to load or extend one.

use std::path::PathBuf;

use ghostrun::import::{Editor, EditorFile, MAX_FILE_BYTES, Options};
use ghostrun::level::Frame;
use ghostrun::{Level, Plan, verify};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use serde_json::{Value, json};

use crate::space::Space;
use crate::values::{json_of, without_lines};

/// A level, and how it lies in the scene.
#[derive(Clone)]
pub struct Placed {
    pub level: Level,
    pub space: Space,
    /// The plan with which the generator proved the level.
    pub plan: Option<Plan>,
    /// The warnings of the import, or what the generator missed of its challenge.
    pub notes: Vec<String>,
}

impl Placed {
    /// A level that came from a Godot scene keeps that scene's coordinates.
    pub fn new(level: Level, editor: Option<Editor>) -> Self {
        let frame = Frame::of(level.def()).filter(|_| editor == Some(Editor::Godot));
        Self { level, space: frame.map_or(Space::scaled(1.0), Space), plan: None, notes: Vec::new() }
    }

    /// Reads a level file or imports an editor's file, through Godot's file system.
    pub fn read(path: &GString) -> Result<Self, String> {
        let mut file =
            FileAccess::open(path, ModeFlags::READ).ok_or("there is no such file, or it cannot be read")?;
        // One byte too many is enough for the readers to refuse it.
        let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
        let bytes = file.get_buffer(length as i64);
        let (path, bytes) = (PathBuf::from(file.get_path_absolute().to_string()), bytes.as_slice());
        let Some(file) = EditorFile::detect(&path, bytes) else {
            return Level::from_json(bytes)
                .map(|level| Self::new(level, None))
                .map_err(|error| error.to_string());
        };
        let import = file.import(&Options::default()).map_err(|error| error.to_string())?;
        Ok(Self { notes: import.report.warnings().to_vec(), ..Self::new(import.level, Some(file.editor())) })
    }

    /// A copy with `additions` merged into its level file.
    pub fn with(&self, additions: &AnyDictionary) -> Result<Self, String> {
        let mut json = json!(self.level.def());
        merge(&mut json, json_of(&additions.to_variant(), self.space)?);
        let level = Level::from_json(json.to_string()).map_err(|error| without_lines(&error))?;
        Ok(Self {
            plan: self.plan.clone().filter(|plan| verify(&level, plan).is_ok()),
            level,
            ..self.clone()
        })
    }
}

/// Objects are merged, lists of objects are joined, and any other value is replaced.
fn merge(base: &mut Value, addition: Value) {
    match (base, addition) {
        (Value::Object(base), Value::Object(addition)) => {
            addition
                .into_iter()
                .for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(addition)) if addition.iter().all(Value::is_object) => {
            base.extend(addition)
        }
        (base, addition) => *base = addition,
    }
}
