//! The flags of `import` and `drift`, and those with which any command takes an editor's file.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::Overwrite;
use super::values::{length, place};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "For an editor's file")]
pub struct EditorFlags {
    /// What its names mean [default: the nearest ghostrun.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub mapping: Option<PathBuf>,
    /// Which level of an LDtk project. FILE#NAME does the same
    #[arg(long, id = "level_name", value_name = "NAME")]
    pub level: Option<String>,
    /// Where the player starts, in the editor's coordinates
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true)]
    pub start: Option<[f64; 2]>,
    /// Where a plan ends, in the editor's coordinates
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true)]
    pub goal: Option<[f64; 2]>,
    /// Take patrols from this recording of guards, in CSV or JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub trace: Vec<PathBuf>,
}

impl EditorFlags {
    pub fn options(&self) -> ghostrun::import::Options {
        let mut options = ghostrun::import::Options::default();
        Self {
            mapping: options.mapping,
            level: options.level,
            start: options.start,
            goal: options.goal,
            trace: options.traces,
        } = self.clone();
        options
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.mapping.iter().chain(&self.trace)
    }

    /// Whether any of the flags is given.
    pub fn has_any(&self) -> bool {
        self.mapping.is_some()
            || self.level.is_some()
            || self.start.or(self.goal).is_some()
            || !self.trace.is_empty()
    }
}

#[derive(Args)]
pub struct Import {
    /// A Tiled map, an LDtk project, a Godot or Unity scene, or a Moving AI grid
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// Write the level to this file, not to standard output. A folder takes every level of a project
    #[arg(long, value_name = "LEVEL", value_hint = ValueHint::AnyPath)]
    pub out: Option<PathBuf>,
    /// Draft a mapping from the names in the file, in place of the level
    #[arg(long, conflicts_with_all = ["svg", "json", "all", "mapping", "start", "goal", "trace"])]
    pub suggest: bool,
    /// Draw the level in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Print what was used, defaulted and ignored as JSON
    #[arg(long)]
    pub json: bool,
    /// List every name, however many there are
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
pub struct Drift {
    /// A level file or an editor's file
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// CSV or JSON with t, x, y, facing and guard, in the editor's coordinates
    #[arg(required = true, value_name = "TRACE", value_hint = ValueHint::FilePath)]
    pub traces: Vec<PathBuf>,
    /// Exit with 1 if a guard is ever farther off than this, in the editor's units
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
    /// Print a JSON list, with an entry for each guard
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub editor: EditorFlags,
}
