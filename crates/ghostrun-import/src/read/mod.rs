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

pub use godot::{Survey, live_scene};
pub use ldtk::level_names;

use crate::Editor;
use crate::scene::Scene;
use crate::source::{Sources, text_of};

/// The tag of a layer or an object that is hidden in Tiled or LDtk. It is read all the same, as collision layers
/// are often hidden.
const INVISIBLE: &str = "invisible";
/// The caveat of a layer with parallax in Tiled or LDtk.
const PARALLAX: &str = "its layer has parallax, so it may shift as the camera moves; if the layer is only scenery, add an [[ignore]] rule for it";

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
