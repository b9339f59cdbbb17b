//! Reads levels from Tiled, LDtk, Godot, Unity and Moving AI grids, and writes them for Tiled.
//!
//! This crate is internal to ghostrun, and may change in any release. Use it through `ghostrun::import`.
//!
//! An import has three steps, which `file` runs in order:
//!
//! 1. `read` turns an editor's files into a `Scene`: a tree of named nodes with shapes, which mean nothing yet.
//! 2. `mapping` reads the rules that say which nodes are walls, guards and so on.
//! 3. `build` applies the rules to the scene, and makes a level and a [`Report`].
//!
//! `engine` gets the scene from a running Godot in place of step 1, and can also play a plan there.

mod build;
mod editor;
mod engine;
mod export;
mod file;
mod import;
mod limits;
mod mapping;
mod names;
mod options;
mod outline;
mod read;
mod report;
mod scene;
mod source;
mod spelling;
mod suggest;
mod trace;

pub use editor::Editor;
pub use engine::{Confirmation, Ending, GodotOptions, GodotScene};
pub use export::{TiledMap, to_tiled};
pub use file::EditorFile;
pub use import::Import;
pub use limits::MAX_FILE_BYTES;
pub use mapping::{LevelFilter, PathPattern, PatternList};
pub use options::Options;
pub use report::{Report, Statement};
pub use trace::{Deviation, Drift, drift};
