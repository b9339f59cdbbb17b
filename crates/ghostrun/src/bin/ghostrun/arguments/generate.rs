//! The flags of `ghostrun generate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint, value_parser};
use ghostrun::{Challenge, Dungeon};

use super::values::threads;
use super::{EditorFlags, GivenFlags, Overwrite};

/// The most levels that one command makes.
const MAX_LEVELS: i64 = 100_000;

#[derive(Args)]
// `--add-to` conflicts with this whole group, which gains the two flags that are declared outside `Dungeon`.
#[command(mut_group("Dungeon", |group| group.args(["prefab", "adds_guards"])))]
pub struct Generate {
    #[command(flatten)]
    pub given: GivenFlags,
    /// A level (.json), a Tiled map (.tmx), a picture (.svg), or a folder for several [default: standard output]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub out: Option<PathBuf>,
    /// Write the plan here [default: beside the level, as NAME.plan.json]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "several")]
    pub plan: Option<PathBuf>,
    /// Also draw the level and its plan in this file, or for several the contact sheet
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Print the result as JSON: an object, or an array for several levels
    #[arg(long)]
    pub json: bool,
    /// The same seed and settings give the same level
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub dungeon: Dungeon,
    /// Level files to use as rooms, in place of the built-in prefabs
    // The help lists it after --layout, whose place in the order it shares.
    #[arg(long, value_name = "LEVEL", num_args = 1.., value_hint = ValueHint::FilePath, display_order = 7)]
    pub prefab: Vec<PathBuf>,
    #[command(flatten)]
    pub challenge: Challenge,
    /// Put guards in this level or editor's file, in place of making a dungeon
    #[arg(long, value_name = "LEVEL", value_hint = ValueHint::FilePath, conflicts_with_all = ["Dungeon", "campaign"], help_heading = None)]
    pub add_to: Option<PathBuf>,
    /// Make this many, with the seeds that follow, and a contact sheet
    #[arg(long, value_name = "N", group = "several", requires = "out", value_parser = value_parser!(u32).range(1..=MAX_LEVELS), help_heading = "Several levels")]
    pub count: Option<u32>,
    /// Make this many, each larger and harder than the last, from --rooms (6) and --difficulty (0.2)
    #[arg(long, value_name = "N", conflicts_with = "adds_guards", group = "several", requires = "out", value_parser = value_parser!(u32).range(1..=MAX_LEVELS), help_heading = "Several levels")]
    pub campaign: Option<u32>,
    /// What to write in the folder
    #[arg(long, value_name = "FORMAT", requires = "several", help_heading = "Several levels")]
    pub format: Option<OutputFormat>,
    /// How many to make at once. It never changes a level [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads, help_heading = "Several levels")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OutputFormat {
    Json,
    Tmx,
    Svg,
}
