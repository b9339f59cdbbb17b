//! The editors whose files are read, and how to tell their files apart.

use std::path::Path;

use serde::Serialize;
use serde::de::IgnoredAny;

/// Where a file comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Editor {
    /// TMX or JSON.
    Tiled,
    /// A project or a separate level.
    Ldtk,
    /// A text scene of Godot 4.
    Godot,
    /// A text scene or prefab.
    Unity,
    /// A grid of the Moving AI Lab's benchmarks.
    MovingAi,
}

impl Editor {
    /// Whether a file with this name may be a whole level. One that ends in `.json` may be too.
    pub fn saves_levels_as(path: &Path) -> bool {
        ["tmx", "tmj", "ldtk", "tscn", "unity", "map"].contains(&extension(path).as_str())
    }

    /// The editor that a file's name gives away.
    pub fn by_name(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" | "world" | "tiled-project" => Some(Self::Tiled),
            "ldtk" | "ldtkl" => Some(Self::Ldtk),
            "tscn" | "escn" | "scn" | "tres" | "godot" => Some(Self::Godot),
            "unity" | "prefab" => Some(Self::Unity),
            "map" => Some(Self::MovingAi),
            _ => None,
        }
    }

    /// The editor that a file's contents give away.
    pub fn by_contents(bytes: &[u8]) -> Option<Self> {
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
        let signs =
            [("orientation", Self::Tiled), ("jsonVersion", Self::Ldtk), ("layerInstances", Self::Ldtk)];
        signs.into_iter().find(|(key, _)| keys.contains_key(*key)).map(|(_, editor)| editor)
    }

    /// As its makers write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiled => "Tiled",
            Self::Ldtk => "LDtk",
            Self::Godot => "Godot",
            Self::Unity => "Unity",
            Self::MovingAi => "Moving AI",
        }
    }

    /// An engine has physics, and keeps its numbers in single precision.
    pub(crate) fn is_an_engine(self) -> bool {
        matches!(self, Self::Godot | Self::Unity)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
