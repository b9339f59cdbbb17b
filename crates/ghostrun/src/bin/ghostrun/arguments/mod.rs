//! The command line: its subcommands, their flags and their help.
//!
//! Clap shows the doc comment of a subcommand or a flag as its help, so those comments are written for users. The
//! options of the library's operations are declared in the library, and are flattened in here.

mod analysis;
mod edit;
mod engine;
mod experiment;
mod generate;
mod given;
mod import;
mod search;
mod simulate;
pub mod values;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use ghostrun::Options;
use ghostrun::plan::VerifyOptions;

pub use analysis::{Analyze, Check, Diff, Risk};
pub use edit::Edit;
pub use engine::{Capture, Confirm};
pub use experiment::{Conditions, Edits, Experiment};
pub use generate::{Generate, OutputFormat};
use given::GivenFlags;
pub use import::{Drift, EditorFlags, Import};
pub use search::SearchFlags;
pub use simulate::{Simulate, relationship};
use values::threads;
pub use values::word;

/// Says whether a stealth level can be beaten unseen, and how.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  ghostrun solve example:aventa-alley --svg plan.svg   Solve a built-in level and draw the plan
  ghostrun examples aventa-alley --out mine.json       Write that level out, to edit it
  ghostrun analyze mine.json --html report.html        See what it demands and how hard it is
  ghostrun solve mine.json --json > plan.json          Solve your own level and keep the plan
  ghostrun verify mine.json plan.json                  Check that a plan still works
  ghostrun analyze castle.tmx --html report.html       The same for a Tiled, LDtk, Godot or Unity file
  ghostrun edit level.json                             Draw a level in the browser
  ghostrun generate --out new.json --svg new.svg       Make a guarded dungeon that can be beaten

Exit codes:
  0 solved or valid, 1 impossible or invalid, 2 bad input, 3 unknown"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find a plan that beats a level unseen
    #[command(after_help = "\
Examples:
  ghostrun solve level.json --svg plan.svg
  ghostrun solve level.json --objective fastest --json > plan.json
  ghostrun solve example:three-guards --bodies hiding_spots
  ghostrun solve level.json --certificate proof.json
  ghostrun solve levels/*.json --budget 5
  ghostrun solve example:aventa-alley --solver rrt-bias --seed 7")]
    Solve(Solve),
    /// Draw a level in the browser, with the verdict following each change
    #[command(after_help = "\
Examples:
  ghostrun edit
  ghostrun edit level.json
  ghostrun edit example:heist
  ghostrun edit castle.tmx --port 8000 --no-open")]
    Edit(Edit),
    /// Check a plan or a certificate of impossibility, and name its first fault
    #[command(after_help = "\
Examples:
  ghostrun verify level.json plan.json
  ghostrun verify level.json proof.json --min-margin 0.3
  ghostrun solve level.json --json | ghostrun verify level.json -")]
    Verify(Verify),
    /// Say what a level demands and how hard it is, or why it cannot be beaten
    #[command(
        visible_alias = "analyse",
        after_help = "\
Examples:
  ghostrun analyze example:aventa-station --html report.html
  ghostrun analyze level.json --route playtest.csv --html report.html
  ghostrun analyze level.json --effort 5 --json"
    )]
    Analyze(Analyze),
    /// Hold levels to the intent that they state, as a game's CI would
    #[command(after_help = "\
Examples:
  ghostrun check levels/
  ghostrun check levels/ --junit results.xml --budget 10
  ghostrun check . --include 'scenes/quests' --exclude '*_intro.tscn'
  A level states its intent like this, and with none is only meant to be solvable:
  \"intent\": {\"ghostable\": false, \"required_takedowns\": [\"porter\"], \"min_margin\": 0.5}")]
    Check(Check),
    /// Tell what an edit changed in a level's answers
    #[command(after_help = "\
Examples:
  ghostrun diff old.json new.json
  git show HEAD:level.json | ghostrun diff - level.json")]
    Diff(Diff),
    /// Measure the risk of routes from a playtest, seen or not
    #[command(after_help = "\
Examples:
  ghostrun risk level.json playtest.csv
  ghostrun risk level.json plan.json --json")]
    Risk(Risk),
    /// Find the shortest way from the start to the goal, ignoring guards and doors
    #[command(after_help = "\
Examples:
  ghostrun path level.json --svg path.svg
  ghostrun path arena.map --start 1,11 --goal 47,40 --json")]
    Path(ShortestPath),
    /// Play a scenario with guards who hunt, a companion or walkers, and record a replay
    #[command(after_help = "\
Examples:
  ghostrun simulate example:manor --noise 17,18 --hide 30.5,9 --html replay.html
  ghostrun simulate example:manor --companion --html replay.html
  ghostrun simulate level.json --route playtest.csv --set hunt_time=60 --json")]
    Simulate(Simulate),
    /// Make a guarded dungeon that is proved beatable, or put guards in a level of yours
    #[command(after_help = "\
Examples:
  ghostrun generate --difficulty 0.5 --out dungeon.json --svg dungeon.svg
  ghostrun generate --layout prefabs --rooms 20 --locked-doors 2 --out dungeon.tmx
  ghostrun generate --add-to castle.json --ghostable --min-margin 1 --out guarded.json
  ghostrun generate --count 12 --takedowns 2 --out levels/
  ghostrun generate --campaign 8 --out campaign/")]
    Generate(Generate),
    /// Convert a level from Tiled, LDtk, Godot or Unity, and list what became of each thing
    #[command(after_help = "\
Examples:
  ghostrun import castle.tmx --out castle.json --svg castle.svg
  ghostrun import castle.tscn --suggest --out ghostrun.toml
  ghostrun import game.ldtk --level Cellar --mapping game.toml --out cellar.json
  ghostrun import game.ldtk --out levels/
  ghostrun import arena.map --start 1,11 --goal 47,40 --out arena.json
  solve, analyze and check take such files too, with no import first.")]
    Import(Import),
    /// Run a scene in your Godot, and make a level of its real walls, values and patrols
    #[command(after_help = "\
Examples:
  ghostrun capture cellar.tscn --out cellar.json --svg cellar.svg
  ghostrun capture cellar.tscn --suggest --out ghostrun.toml
  This runs the game's code, in a copy of the project.")]
    Capture(Capture),
    /// Play a plan in your Godot game, and say whether the game detects the player
    #[command(after_help = "\
Examples:
  ghostrun confirm cellar.tscn
  ghostrun confirm cellar.tscn plan.json --level cellar.json --json
  This runs the game's code, in a copy of the project. The mapping names the game's detection:
  [engine]
  detection = { signal = \"player_detected\" }")]
    Confirm(Confirm),
    /// Compare guards' patrols with a recording from the real game
    #[command(after_help = "\
Examples:
  ghostrun drift castle.tscn guards.csv
  ghostrun drift castle.tscn guards.csv --tolerance 8 --json")]
    Drift(Drift),
    /// Measure how often the random searches succeed as settings vary
    #[command(after_help = "\
Examples:
  ghostrun experiment example:three-guards --vary takedown-radius=1..5 --sets 2 --out results
  ghostrun experiment level.json --solver rrt-bias --vary remove-guard=none,A,B,A+B --out results
  ghostrun experiment level.json --bodies anywhere --vary drop-probability=0.2..1:0.2 --out results
  ghostrun experiment --thesis --out thesis")]
    Experiment(Experiment),
    /// List the built-in levels, or write one out
    #[command(
        visible_alias = "example",
        after_help = "\
Examples:
  ghostrun examples
  ghostrun examples three-guards --out mine.json"
    )]
    Examples(Examples),
    /// Print the JSON Schema of a level file
    #[command(after_help = "\
Examples:
  ghostrun schema > level.schema.json
  Then put \"$schema\": \"level.schema.json\" in a level, and your editor completes its keys.")]
    Schema,
    /// Print a script that completes ghostrun's words in a shell
    #[command(after_help = "\
Examples:
  source <(ghostrun completions bash)
  ghostrun completions fish > ~/.config/fish/completions/ghostrun.fish")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Whether `--json` is given, in which case a failure is also printed as JSON.
    pub fn wants_json(&self) -> bool {
        match self {
            Self::Solve(Solve { json, .. })
            | Self::Verify(Verify { json, .. })
            | Self::Analyze(Analyze { json, .. })
            | Self::Check(Check { json, .. })
            | Self::Diff(Diff { json, .. })
            | Self::Path(ShortestPath { json, .. })
            | Self::Simulate(Simulate { json, .. })
            | Self::Generate(Generate { json, .. })
            | Self::Import(Import { json, .. })
            | Self::Drift(Drift { json, .. })
            | Self::Risk(Risk { json, .. }) => *json,
            Self::Capture(Capture { flags, .. }) | Self::Confirm(Confirm { flags, .. }) => flags.json,
            _ => false,
        }
    }
}

/// The flag that every command which writes a file has.
#[derive(Args, Clone, Copy)]
pub struct Overwrite {
    /// Replace a file even if ghostrun did not write it, or it has been edited since
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    given: GivenFlags,
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(required = true, value_name = "LEVEL", value_hint = ValueHint::FilePath)]
    pub levels: Vec<PathBuf>,
    /// Print the result as JSON: an object, or an array for several levels
    #[arg(long)]
    pub json: bool,
    /// Draw the level and the plan in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    /// If the level is impossible, write the evidence to this file, for `verify` to check
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub certificate: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    options: Options,
    /// How many levels to solve at once. It never changes a plan [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    /// Tell the plan in the coordinates of the editor that the level came from
    #[arg(long)]
    pub editor_coordinates: bool,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub editor: EditorFlags,
}

impl Solve {
    /// The library's options, with the solver that the flags choose.
    pub fn options(&self) -> Options {
        self.options.clone().with_solver(self.search.to_solver())
    }

    /// Whether a setting of the rrt solvers is given to the main solver, which would ignore it.
    pub fn has_ignored_settings(&self) -> bool {
        self.search.sampling().is_none() && self.given.contains("Sampling")
    }
}

#[derive(Args)]
pub struct Verify {
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// A plan file, a result of `solve --json` or a certificate, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    #[command(flatten)]
    pub options: VerifyOptions,
    /// Print the result as JSON
    #[arg(long, display_order = 0)]
    pub json: bool,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
pub struct ShortestPath {
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// Print the length and the points as JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the level and the way in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
pub struct Examples {
    /// The level to write out. Without it, they are listed
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(crate::examples::names()), hide_possible_values = true)]
    pub name: Option<String>,
    /// Write it to this file, not to standard output
    #[arg(long, value_name = "FILE", requires = "name", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

/// The first paragraph of one of clap's errors, on one line.
pub fn problem_in(error: &clap::Error) -> String {
    let rendered = error.render().to_string();
    let paragraph = rendered.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    paragraph.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
