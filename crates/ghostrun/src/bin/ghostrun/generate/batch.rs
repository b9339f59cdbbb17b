//! Turns the flags of `ghostrun generate` into a numbered series of levels, any of which can be made on its own.

use std::path::PathBuf;

use ghostrun::{
    Bodies, Campaign, Challenge, Dungeon, GenerateError, Generated, Level, Performance, add_guards, generate,
    next_difficulty,
};

use crate::arguments::Generate;
use crate::failure::Failure;
use crate::{levels, output};

/// The difficulty of a campaign's first stage, unless `--difficulty` gives another.
const FIRST_DIFFICULTY: f64 = 0.2;

/// The levels that the flags ask for. A single level is a batch of one.
pub struct Batch {
    mode: Mode,
    challenge: Challenge,
    /// The seed of the first level.
    seed: u64,
    /// The files that prefabs and `--add-to` were read from.
    pub inputs: Vec<PathBuf>,
}

enum Mode {
    /// Dungeons that differ only in their seeds.
    Dungeons(Dungeon),
    /// Dungeons that grow larger and harder.
    Campaign(Box<Campaign>),
    /// The user's level, with different guards for each seed.
    AddGuards(Level),
}

/// What tells one level of a batch from the others, such as "seed 7" or "stage 2".
pub struct Label {
    pub noun: &'static str,
    pub number: u64,
}

impl Batch {
    /// Reads the files that the flags name.
    pub fn new(arguments: &Generate) -> Result<Self, Failure> {
        if arguments.editor.has_any() && arguments.add_to.is_none() && arguments.prefab.is_empty() {
            let problem = "--mapping, --level, --start, --goal and --trace are for reading an editor's file, and none is named";
            return Err(Failure::new(problem, "to put guards in a level of yours, write --add-to LEVEL"));
        }
        let mut inputs = Vec::new();
        let mut open = |source: &PathBuf| {
            let opened = levels::open(source, &arguments.editor, None::<Bodies>)?;
            opened.tell();
            output::warn_all(source, &opened.import_warnings());
            inputs.extend(opened.files);
            Ok::<_, Failure>(opened.level)
        };
        let mut dungeon = arguments.dungeon.clone();
        for source in &arguments.prefab {
            let mut prefab = open(source)?.def().clone();
            // An error about a prefab quotes its name, which should lead the user to the file.
            prefab.name = Some(source.display().to_string());
            dungeon.prefabs.push(prefab);
        }
        if !arguments.given.contains("layout") {
            dungeon.infer_layout();
        }
        let mode = match (&arguments.add_to, arguments.campaign) {
            (Some(source), _) => Mode::AddGuards(open(source)?),
            (None, Some(_)) => {
                let mut campaign = Campaign::new(arguments.seed);
                // A campaign starts with fewer rooms than a single dungeon has.
                if !arguments.given.contains("rooms") {
                    dungeon.rooms = campaign.dungeon.rooms;
                }
                campaign.dungeon = dungeon;
                campaign.challenge = arguments.challenge.clone();
                Mode::Campaign(campaign.into())
            }
            (None, None) => Mode::Dungeons(dungeon),
        };
        Ok(Self { mode, challenge: arguments.challenge.clone(), seed: arguments.seed, inputs })
    }

    /// The label of the level with this `index`, counted from 0.
    pub fn label(&self, index: u32) -> Label {
        match self.mode {
            Mode::Campaign(_) => Label { noun: "stage", number: u64::from(index) + 1 },
            _ => Label { noun: "seed", number: self.seed_of(index) },
        }
    }

    fn seed_of(&self, index: u32) -> u64 {
        self.seed.wrapping_add(index.into())
    }

    /// Makes the level with this `index`, counted from 0.
    pub fn generate(&self, index: u32) -> Result<Generated, GenerateError> {
        match &self.mode {
            Mode::Dungeons(dungeon) => generate(dungeon, &self.challenge, self.seed_of(index)),
            Mode::AddGuards(level) => add_guards(level, &self.challenge, self.seed_of(index)),
            Mode::Campaign(campaign) => {
                // The difficulty rises as it would for a player who beats every earlier stage flawlessly.
                let mut difficulty = self.challenge.difficulty.unwrap_or(FIRST_DIFFICULTY);
                for _ in 0..index {
                    difficulty = next_difficulty(difficulty, &Performance::default()).max(difficulty);
                }
                campaign.level(index as usize, difficulty)
            }
        }
    }
}
