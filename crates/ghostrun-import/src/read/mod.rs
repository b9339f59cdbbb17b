//! The readers: one for each editor, which turns its files into a [`Scene`].

mod godot;
mod json;
mod ldtk;
mod moving_ai;
mod tiled;
mod unity;

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

pub use ldtk::level_names;

use crate::Editor;
use crate::scene::Scene;
use crate::source::{Sources, text_of};

/// Reads the scene in `bytes`. `level` picks one level from a file that holds several.
pub fn scene(
    editor: Editor,
    path: &Path,
    bytes: &[u8],
    level: Option<&str>,
    sources: &mut Sources,
) -> Result<Scene, InputError> {
    match (editor, level) {
        (Editor::Ldtk, _) => ldtk::read(path, &text_of(bytes)?, level, sources),
        (_, Some(level)) => Err(InputError::new(
            format!("a {} file holds one level, so it has none called {}", editor.name(), quoted(level)),
            "name the file alone",
        )),
        (Editor::Tiled, _) => tiled::read(path, &text_of(bytes)?, sources),
        (Editor::Godot, _) => godot::read(path, bytes, sources),
        (Editor::Unity, _) => unity::read(path, bytes, sources),
        (Editor::MovingAi, _) => moving_ai::read(path, &text_of(bytes)?),
    }
}
