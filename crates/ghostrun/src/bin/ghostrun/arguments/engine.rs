//! The flags of `capture` and `confirm`, which run a scene in Godot.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};
use ghostrun::import::GodotOptions;

use super::values::{place, positive, seconds};
use super::{EditorFlags, Overwrite};

/// The flags that both commands have.
#[derive(Args)]
pub struct SceneFlags {
    /// A scene of a Godot 4 project
    #[arg(value_hint = ValueHint::FilePath)]
    pub scene: PathBuf,
    /// What the scene's names mean [default: the nearest ghostrun.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    mapping: Option<PathBuf>,
    /// Where the player starts, in the editor's coordinates
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true)]
    start: Option<[f64; 2]>,
    /// Where a plan ends, in the editor's coordinates
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true)]
    goal: Option<[f64; 2]>,
    /// Godot's program [default: $GODOT, or else godot4 or godot on the PATH]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::ExecutablePath)]
    godot: Option<PathBuf>,
    /// Stop Godot if one run of it takes longer than this [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Where to keep the copy of the project that Godot runs in [default: ghostrun/godot in your cache folder]
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    cache: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl SceneFlags {
    pub fn editor_flags(&self) -> EditorFlags {
        EditorFlags {
            mapping: self.mapping.clone(),
            start: self.start,
            goal: self.goal,
            ..EditorFlags::default()
        }
    }

    pub fn godot_options(&self) -> GodotOptions {
        let mut options = GodotOptions::default();
        options.program = self.godot.clone();
        options.cache =
            self.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("ghostrun").join("godot")));
        options.timeout = self.timeout.unwrap_or(options.timeout);
        options
    }
}

#[derive(Args)]
pub struct Capture {
    /// Write the level to this file, not to standard output
    #[arg(long, value_name = "LEVEL", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,
    /// Draw the level in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    /// Draft a mapping from the running scene, in place of the level
    #[arg(long, conflicts_with_all = ["svg", "json", "all", "mapping", "start", "goal", "record"])]
    pub suggest: bool,
    /// Record the guards for this much of the game's time, which must hold three laps [default: as needed, up to 900]
    #[arg(long, value_name = "SECONDS", value_parser = positive, allow_negative_numbers = true)]
    pub record: Option<f64>,
    /// List every name, however many there are
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub flags: SceneFlags,
}

#[derive(Args)]
pub struct Confirm {
    #[command(flatten)]
    pub flags: SceneFlags,
    /// A plan file or a result of `solve --json` [default: a plan with time to spare, which is looked for]
    #[arg(value_hint = ValueHint::FilePath)]
    pub plan: Option<PathBuf>,
    /// The level that the plan is for, such as `capture` wrote [default: the scene, as `import` reads it]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["start", "goal"])]
    pub level: Option<PathBuf>,
    /// Stop looking for a plan after this long [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, conflicts_with = "plan")]
    pub budget: Option<Duration>,
}
