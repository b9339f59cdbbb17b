//! Benchmarks ghostrun, partly against other libraries, and prints the results as Markdown tables. The script
//! `benchmarks/run` builds and starts this program.

mod against_ompl;
mod against_polyanya;
mod against_rrt;
mod clumsy;
mod companion;
mod distracting;
mod frames;
mod generating;
mod grid_maps;
mod hunts;
mod importing;
mod layouts;
mod levels;
mod measure;
mod ompl;
mod scaling;
mod social;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use levels::Levels;

/// The levels whose walls the hunt benchmark uses.
const HUNT_LEVELS: [&str; 10] = [
    "classic/albarca-baths",
    "classic/aventa-station",
    "classic/cathedral-courtyard",
    "mcgill/clutter",
    "mcgill/mgs-dock",
    "mcgill/pillars",
    "mcgill/study-15",
    "mcgill/thief-courtyard",
    "planted/ghost-03",
    "planted/ghost-05",
];

#[derive(Parser)]
struct Arguments {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// The folder that holds classic, mcgill and planted
    #[arg(long, default_value = "../shared/levels")]
    levels: PathBuf,
    /// The folder that holds the Moving AI maps
    #[arg(long, default_value = "../shared/grid-maps")]
    grid_maps: PathBuf,
    /// The library built from ompl/strrt.cpp
    #[arg(long, default_value = "target/ompl/libstrrt.so")]
    harness: PathBuf,
    /// A release build of the command
    #[arg(long, default_value = "target/release/ghostrun")]
    ghostrun: PathBuf,
    /// Seeds OMPL
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// How many levels to generate
    #[arg(long, default_value_t = 1000)]
    dungeons: usize,
    /// A script that judges a level and a plan, for a sample of them
    #[arg(long, default_value = "../shared/tools/referee.py")]
    referee: PathBuf,
}

/// A benchmark that can be selected on the command line.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Size,
    Ompl,
    Rrt,
    Distractions,
    Threads,
    Import,
    Navigation,
    Social,
    Hunts,
    Companion,
    Frames,
    Layouts,
    Generate,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let levels = Levels { root: arguments.levels };
    // Returns whether a part was selected, and prints its heading if so.
    let begin = |part: Part, title: &str| {
        let is_wanted = arguments.parts.is_empty() || arguments.parts.contains(&part);
        if is_wanted {
            println!("\n## {title}\n");
        }
        is_wanted
    };
    if begin(Part::Size, "Against level size") {
        let pair = |kind: &str| -> Result<_> {
            Ok([levels.named(&format!("planted/{kind}-05"))?, levels.named(&format!("planted/{kind}-12"))?])
        };
        scaling::by_size(&[pair("ghost")?, pair("takedown")?])?;
    }
    if begin(Part::Ompl, "Against ST-RRT*") {
        let mut chosen = levels.without_takedowns("mcgill")?;
        chosen.extend(levels.all_named(&[
            "classic/aventa-station",
            "planted/ghost-02",
            "planted/ghost-03",
        ])?);
        against_ompl::run(&ompl::Ompl::load(&arguments.harness, arguments.seed)?, &chosen)?;
    }
    if begin(Part::Rrt, "Against rrt-bias") {
        against_rrt::run(&levels.all_named(&[
            "classic/albarca-baths",
            "classic/aventa-station",
            "mcgill/thief-courtyard",
            "planted/ghost-02",
            "planted/spots-02",
        ])?)?;
    }
    if begin(Part::Distractions, "Distracting beside taking down") {
        distracting::run(&levels.named("mcgill/thief-courtyard")?.def)?;
    }
    if begin(Part::Threads, "Against one thread") {
        let files = [levels.files("classic")?, levels.files("mcgill")?, levels.files("planted")?].concat();
        scaling::by_threads(&arguments.ghostrun, &files)?;
    }
    if begin(Part::Import, "Importing a tile map") {
        importing::run(&arguments.ghostrun)?;
    }
    if begin(Part::Navigation, "Against polyanya") {
        against_polyanya::run(&arguments.grid_maps)?;
    }
    if begin(Part::Social, "Socially aware paths") {
        social::run(&arguments.grid_maps)?;
    }
    if begin(Part::Hunts, "Hunts") {
        hunts::run(&levels.all_named(&HUNT_LEVELS)?)?;
    }
    if begin(Part::Companion, "The companion") {
        companion::run(&levels.all_in("mcgill")?)?;
    }
    if begin(Part::Frames, "Frames with many guards") {
        frames::run(&levels.named("planted/ghost-12")?.def)?;
    }
    if begin(Part::Layouts, "Laying out dungeons") {
        layouts::run()?;
    }
    if begin(Part::Generate, "Generating guarded dungeons") {
        generating::run(arguments.dungeons, &arguments.referee)?;
    }
    Ok(())
}
