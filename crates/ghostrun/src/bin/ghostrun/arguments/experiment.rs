//! The flags of `ghostrun experiment`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, ValueHint, value_parser};
use ghostrun::Bodies;

use super::values::{length, positive, seconds, threads};
use super::{Overwrite, SearchFlags};

const EDITS_HEADING: &str = "Changes to the level";

#[derive(Args)]
pub struct Experiment {
    /// A level file, example:NAME for a built-in level, or - for standard input
    #[arg(required_unless_present = "thesis", value_name = "LEVEL", value_hint = ValueHint::FilePath)]
    pub levels: Vec<PathBuf>,
    /// The folder for the CSV file and the pictures. Those of an earlier run are replaced, unless edited
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Try each of several values for --solver or a flag under the headings below, in every combination.
    /// VALUES is such as a,b,c or 1..10 or 0..1:0.25, and none leaves the flag as it is
    #[arg(long, value_name = "FLAG=VALUES")]
    pub vary: Vec<String>,
    /// Rebuild the tables, curves and pictures of Morales Díaz (2019). Any LEVEL joins in as a Thief scenario
    #[arg(long, conflicts_with_all = ["vary", "pictures"])]
    pub thesis: bool,
    /// Also draw the routes and the learned zones of each combination
    #[arg(long)]
    pub pictures: bool,
    /// The sets of tries for each combination. Learned zones carry over within a set
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1000))]
    pub sets: u32,
    /// The tries in a set
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub tries: u32,
    /// Seeds the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The time that --solver auto gets for its one try
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub budget: Duration,
    /// How many sets to run at once. It changes only the times [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub conditions: Conditions,
}

/// Every flag that `--vary` can vary. It is a parser of its own, so that it can read the varied values.
#[derive(Parser, Clone)]
pub struct Conditions {
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub edits: Edits,
}

/// The flags that change the level before it is tried.
#[derive(Args, Clone)]
pub struct Edits {
    /// What becomes of bodies, in place of the level's own rule
    #[arg(long, value_name = "MODE", help_heading = EDITS_HEADING)]
    pub bodies: Option<Bodies>,
    /// The reach of a take-down, in place of the level's own
    #[arg(long, value_name = "LENGTH", value_parser = length, help_heading = EDITS_HEADING)]
    pub takedown_radius: Option<f64>,
    /// Multiplies how fast every guard walks and turns. Waits stay as they are
    #[arg(long, value_name = "FACTOR", value_parser = positive, help_heading = EDITS_HEADING)]
    pub guard_speed: Option<f64>,
    /// Multiplies how fast the player walks and carries
    #[arg(long, value_name = "FACTOR", value_parser = positive, help_heading = EDITS_HEADING)]
    pub player_speed: Option<f64>,
    /// Takes out a guard, or several as in A+B
    #[arg(long, value_name = "ID", help_heading = EDITS_HEADING)]
    pub remove_guard: Option<String>,
    /// Takes out a hiding spot, counted from 0, or several as in 0+2
    #[arg(long, value_name = "INDEX", help_heading = EDITS_HEADING)]
    pub remove_spot: Option<String>,
    /// Moves a hiding spot by DX and DY, or several as in 0:5:-2+1:0:3
    #[arg(long, value_name = "INDEX:DX:DY", help_heading = EDITS_HEADING)]
    pub move_spot: Option<String>,
}
