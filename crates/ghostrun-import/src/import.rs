//! What an import or a capture gives.

use std::path::PathBuf;

use ghostrun_world::Level;

use crate::Report;

/// The result of [`EditorFile::import`](crate::EditorFile::import).
#[derive(Clone)]
#[non_exhaustive]
pub struct Import {
    /// The level, validated and ready to solve.
    pub level: Level,
    /// What became of each thing in the file.
    pub report: Report,
    /// The other files that were read, such as the mapping, tilesets and prefabs.
    pub sources: Vec<PathBuf>,
}
