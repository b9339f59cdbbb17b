//! From the flags to the levels that they ask for.

use std::path::PathBuf;

use ghostrun::{
    Bodies, Campaign, Challenge, Dungeon, GenerateError, Generated, Level, Performance, add_guards, generate,
    next_difficulty,
};

use crate::arguments::Generate;
use crate::failure::Failure;
use crate::levels;

const FIRST_DIFFICULTY: f64 = 0.2;

pub struct Order {
    work: Work,
    challenge: Challenge,
    seed: u64,
    /// The files that it was read from.
    pub inputs: Vec<PathBuf>,
}

enum Work {
    Dungeons(Dungeon),
    Campaign(Box<Campaign>),
    Guards(Level),
}

impl Order {
    pub fn new(arguments: &Generate) -> Result<Self, Failure> {
        let challenge = arguments.challenge.clone();
        let mut inputs = Vec::new();
        if arguments.editor.has_any() && arguments.add_to.is_none() && arguments.prefab.is_empty() {
            let problem = "--mapping, --level, --start, --goal and --trace are for reading an editor's file, and none is named";
            return Err(Failure::new(problem, "to put guards in a level of yours, write --add-to LEVEL"));
        }
        let mut open = |source: &PathBuf| {
            let opened = levels::open(source, &arguments.editor, None::<Bodies>)?;
            opened.tell();
            crate::output::warn_all(source, &opened.import_warnings());
            inputs.extend(opened.files);
            Ok::<_, Failure>(opened.level)
        };
        let mut campaign = Campaign::new(arguments.seed);
        let mut dungeon = arguments.dungeon.clone();
        if arguments.campaign.is_some() && !arguments.given.contains("rooms") {
            dungeon.rooms = campaign.dungeon.rooms;
        }
        for source in &arguments.prefab {
            let mut prefab = open(source)?.def().clone();
            // So that an error names the file.
            prefab.name = Some(source.display().to_string());
            dungeon.prefabs.push(prefab);
        }
        if !arguments.given.contains("layout") {
            dungeon.infer_layout();
        }
        let work = match (&arguments.add_to, arguments.campaign) {
            (Some(source), _) => Work::Guards(open(source)?),
            (None, Some(_)) => {
                (campaign.dungeon, campaign.challenge) = (dungeon, challenge.clone());
                Work::Campaign(campaign.into())
            }
            (None, None) => Work::Dungeons(dungeon),
        };
        Ok(Self { work, challenge, seed: arguments.seed, inputs })
    }

    /// What tells the level with this `index` from the others.
    pub fn label(&self, index: u32) -> (&'static str, u64) {
        match self.work {
            Work::Campaign(_) => ("stage", u64::from(index) + 1),
            _ => ("seed", self.seed.wrapping_add(index.into())),
        }
    }

    pub fn make(&self, index: u32) -> Result<Generated, GenerateError> {
        match &self.work {
            Work::Dungeons(dungeon) => generate(dungeon, &self.challenge, self.label(index).1),
            Work::Guards(level) => add_guards(level, &self.challenge, self.label(index).1),
            Work::Campaign(campaign) => {
                let first = self.challenge.difficulty.unwrap_or(FIRST_DIFFICULTY);
                let difficulty =
                    (0..index).fold(first, |it, _| next_difficulty(it, &Performance::default()).max(it));
                campaign.level(index as usize, difficulty)
            }
        }
    }
}
