//! The flags of `ghostrun generate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint, value_parser};
use ghostrun::Layout;

use super::values::{length, probability, seconds, threads, two_whole_numbers};
use super::{BodiesWord, EditorFlags, Overwrite};

const MOST_LEVELS: i64 = 100_000;

#[derive(Args)]
pub struct Generate {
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
    /// Stop after this long on each level, with the nearest so far
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds, allow_negative_numbers = true)]
    pub budget: Duration,
    /// Put guards in this level or editor's file, in place of making a dungeon
    #[arg(long, value_name = "LEVEL", value_hint = ValueHint::FilePath, conflicts_with_all = ["DungeonFlags", "campaign"])]
    pub add_to: Option<PathBuf>,
    #[command(flatten)]
    pub dungeon: DungeonFlags,
    #[command(flatten)]
    pub challenge: ChallengeFlags,
    /// Make this many, with the seeds that follow, and a contact sheet
    #[arg(long, value_name = "N", group = "several", requires = "out", value_parser = value_parser!(u32).range(1..=MOST_LEVELS), help_heading = "Several levels")]
    pub count: Option<u32>,
    /// Make this many, each larger and harder than the last, from --rooms (6) and --difficulty (0.2)
    #[arg(long, value_name = "N", group = "several", requires = "out", value_parser = value_parser!(u32).range(1..=MOST_LEVELS), help_heading = "Several levels")]
    pub campaign: Option<u32>,
    /// What to write in the folder
    #[arg(long, value_name = "FORMAT", requires = "several", help_heading = "Several levels")]
    pub format: Option<FormatWord>,
    /// How many to make at once. It never changes a level [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads, help_heading = "Several levels")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub editor: EditorFlags,
}

#[derive(Args)]
#[command(next_help_heading = "The dungeon")]
pub struct DungeonFlags {
    /// Exactly this many [default: 12]
    #[arg(long, value_name = "N")]
    pub rooms: Option<usize>,
    /// How they are put together [default: bsp, or prefabs with --prefab]
    #[arg(long)]
    pub layout: Option<LayoutWord>,
    /// Level files to use as rooms, in place of the built-in prefabs
    #[arg(long, value_name = "LEVEL", num_args = 1.., value_hint = ValueHint::FilePath)]
    pub prefab: Vec<PathBuf>,
    /// For each side of a room, in units of about a metre [default: 6,14]
    #[arg(long, value_name = "LEAST,MOST", value_parser = two_whole_numbers)]
    pub room_size: Option<[u32; 2]>,
    /// The most for the whole level
    #[arg(long, value_name = "WIDTH,HEIGHT", value_parser = two_whole_numbers)]
    pub max_size: Option<[u32; 2]>,
    /// The share of the spare ways between neighbours that are opened [default: 0.5]
    #[arg(long, value_name = "0..1", value_parser = probability, allow_negative_numbers = true)]
    pub loops: Option<f64>,
    /// Lock this many doors on the way, with keys that can be had first
    #[arg(long, value_name = "N")]
    pub locked_doors: Option<usize>,
    /// Make this many pieces of loot necessary
    #[arg(long, value_name = "N")]
    pub required_loot: Option<usize>,
    /// Doorways and aisles are made wide enough [default: 0.3]
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub player_radius: Option<f64>,
    /// What becomes of bodies [default: hiding_spots]
    #[arg(long, value_name = "MODE")]
    pub bodies: Option<BodiesWord>,
    /// Only lay it out
    #[arg(long, conflicts_with_all = ["ChallengeFlags", "campaign"])]
    pub no_guards: bool,
}

#[derive(Args)]
#[command(next_help_heading = "The challenge")]
pub struct ChallengeFlags {
    /// As `ghostrun analyze` measures it, to within 0.1 [default: middling]
    #[arg(long, value_name = "0..1", value_parser = probability, allow_negative_numbers = true)]
    pub difficulty: Option<f64>,
    /// Whether it can be beaten with no take-down
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub ghostable: Option<bool>,
    /// Exactly this many guards go down in every plan
    #[arg(long, value_name = "N")]
    pub takedowns: Option<usize>,
    /// At least this many plans go through different doorways
    #[arg(long, value_name = "N")]
    pub routes: Option<usize>,
    /// The plan has at least this margin
    #[arg(long, value_name = "SECONDS", value_parser = length, allow_negative_numbers = true)]
    pub min_margin: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LayoutWord {
    /// Binary space partitioning, with corridors
    Bsp,
    /// Ready-made rooms, joined at doors
    #[value(alias = "prefab")]
    Prefabs,
}

impl From<LayoutWord> for Layout {
    fn from(word: LayoutWord) -> Self {
        match word {
            LayoutWord::Bsp => Self::Bsp,
            LayoutWord::Prefabs => Self::Prefabs,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FormatWord {
    Json,
    Tmx,
    Svg,
}
