//! The editors whose files are read, and how to tell their files apart.

use std::path::Path;

use serde::Serialize;
use serde::de::IgnoredAny;

/// A level editor, game engine or benchmark format whose files can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Editor {
    /// A Tiled map, in TMX or JSON.
    Tiled,
    /// An LDtk project, or one of its separate level files.
    Ldtk,
    /// A text scene of Godot 4.
    Godot,
    /// A Unity scene or prefab that is saved as text.
    Unity,
    /// A grid of the Moving AI Lab's benchmarks.
    MovingAi,
}

impl Editor {
    /// Whether `path` has an extension with which an editor saves a whole level, and not a part such as a
    /// tileset or a prefab. It is false for `.json`, which only the contents can settle.
    pub fn has_level_extension(path: &Path) -> bool {
        ["tmx", "tmj", "ldtk", "tscn", "unity", "map"].contains(&extension(path).as_str())
    }

    /// The editor that saves files with the extension of `path`, whether they are levels or not.
    pub fn from_extension(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" | "world" | "tiled-project" => Some(Self::Tiled),
            "ldtk" | "ldtkl" => Some(Self::Ldtk),
            "tscn" | "escn" | "scn" | "tres" | "godot" => Some(Self::Godot),
            "unity" | "prefab" => Some(Self::Unity),
            "map" => Some(Self::MovingAi),
            _ => None,
        }
    }

    /// Tells the editor from how the text starts, or from its top-level JSON keys.
    pub(crate) fn from_contents(bytes: &[u8]) -> Option<Self> {
        let text = crate::source::text_of(bytes).ok()?;
        let text = text.trim_start();
        let starts = [
            ("<?xml", Self::Tiled),
            ("<map", Self::Tiled),
            ("[gd_", Self::Godot),
            ("%YAML", Self::Unity),
            ("type octile", Self::MovingAi),
        ];
        if let Some((_, editor)) = starts.into_iter().find(|(start, _)| text.starts_with(start)) {
            return Some(editor);
        }
        let keys: std::collections::HashMap<String, IgnoredAny> = serde_json::from_str(text).ok()?;
        let telltale_keys =
            [("orientation", Self::Tiled), ("jsonVersion", Self::Ldtk), ("layerInstances", Self::Ldtk)];
        telltale_keys.into_iter().find(|(key, _)| keys.contains_key(*key)).map(|(_, editor)| editor)
    }

    /// Whether one file may hold several levels, as an LDtk project does.
    pub fn can_hold_several_levels(self) -> bool {
        self == Self::Ldtk
    }

    /// The editor's name as its makers spell it, such as "LDtk".
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiled => "Tiled",
            Self::Ldtk => "LDtk",
            Self::Godot => "Godot",
            Self::Unity => "Unity",
            Self::MovingAi => "Moving AI",
        }
    }

    /// Whether this is a game engine. An engine has colliders, and stores numbers in single precision.
    pub(crate) fn is_an_engine(self) -> bool {
        matches!(self, Self::Godot | Self::Unity)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
