//! The flags of `analyze`, `check`, `diff` and `risk`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use ghostrun::AnalysisOptions;
use ghostrun::check::CheckOptions;
use ghostrun::import::PathPattern;

use super::values::{pattern, threads};
use super::{EditorFlags, Overwrite};

#[derive(Args)]
pub struct Analyze {
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// Print the analysis as JSON
    #[arg(long)]
    pub json: bool,
    /// Write a report with maps and playback, as one file that works offline
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Also measure the routes in this recording of a playtest, in CSV or JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub route: Vec<PathBuf>,
    /// Seeds the many routes. No other answer depends on it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub options: AnalysisOptions,
    #[command(flatten)]
    pub editor: EditorFlags,
}

impl Analyze {
    /// The library's options, with the seed.
    pub fn options(&self) -> AnalysisOptions {
        let mut options = self.options.clone();
        options.seed = self.seed;
        options
    }
}

#[derive(Args)]
pub struct Check {
    /// Level files, editors' files, or folders to look through for them
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Check only the files that match this pattern, which is like a line of .gitignore. May be repeated
    #[arg(long, value_name = "GLOB", value_parser = pattern)]
    pub include: Vec<PathPattern>,
    /// Leave out the files that match this pattern. May be repeated
    #[arg(long, value_name = "GLOB", value_parser = pattern)]
    pub exclude: Vec<PathPattern>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write the results in this file as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub options: CheckOptions,
    /// How many levels to check at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
pub struct Diff {
    /// The level before the edit, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub old: PathBuf,
    /// The level after it
    #[arg(value_hint = ValueHint::FilePath)]
    pub new: PathBuf,
    /// Print the changes as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: AnalysisOptions,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
pub struct Risk {
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// CSV with the columns t, x and y, or JSON with such points, or a plan
    #[arg(required = true, value_name = "ROUTE", value_hint = ValueHint::FilePath)]
    pub routes: Vec<PathBuf>,
    /// Print a JSON list, with each route's risk over time
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub editor: EditorFlags,
}
