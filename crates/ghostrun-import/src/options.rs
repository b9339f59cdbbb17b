//! The options of an import.

use std::path::PathBuf;

/// What a caller can choose about an import. Start from [`Options::default`], and set the fields that you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The mapping file. By default it is `NAME.ghostrun.toml` beside the level, or else the nearest
    /// `ghostrun.toml` in the level's folder or above it, up to the root of the repository.
    pub mapping: Option<PathBuf>,
    /// Do not look for a mapping near the level. Set this for text that does not come from a file.
    pub skip_mapping_search: bool,
    /// In a 3D scene, the lower and upper heights above the floor between which a collider is an obstacle, in
    /// the editor's units. It replaces the `band` under the mapping's `[space]`.
    pub band: Option<[f64; 2]>,
    /// The name of the level to import, for a file that holds several. See
    /// [`EditorFile::level_names`](crate::EditorFile::level_names).
    pub level: Option<String>,
    /// Replaces the file's start. It is in the editor's coordinates: x and y, or x and z in a 3D scene.
    pub start: Option<[f64; 2]>,
    /// Replaces the file's goals. It is in the same coordinates as `start`.
    pub goal: Option<[f64; 2]>,
    /// Trace files, in CSV or JSON. Each guard that they record follows the recording in place of a patrol route.
    pub traces: Vec<PathBuf>,
}
