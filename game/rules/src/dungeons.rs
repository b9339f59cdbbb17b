//! The sequence of dungeons: the generator's options for the next one, and the result of the last one.

use serde::Serialize;

use crate::Profile;

const FIRST_DUNGEON_ROOMS: u32 = 6;
/// How many more rooms each dungeon has than the one before it.
const ROOMS_PER_DEPTH: u32 = 2;
const MAX_ROOMS: u32 = 30;
/// The seconds that a dungeon's plan must have to spare, so that a person can follow the hint.
const MIN_MARGIN: f64 = 0.4;

/// The options to give to the dungeon generator.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the generator's option of that name")]
pub struct DungeonRequest {
    pub seed: u64,
    pub rooms: u32,
    pub difficulty: f64,
    pub min_margin: f64,
}

impl Profile {
    /// The generator's options for the player's next dungeon.
    pub fn next_dungeon(&self) -> DungeonRequest {
        DungeonRequest {
            // The shift keeps games with consecutive seeds from sharing dungeons.
            seed: u64::from(self.seed) << 16 | u64::from(self.depth),
            rooms: self
                .depth
                .saturating_mul(ROOMS_PER_DEPTH)
                .saturating_add(FIRST_DUNGEON_ROOMS)
                .min(MAX_ROOMS),
            difficulty: self.difficulty,
            min_margin: MIN_MARGIN,
        }
    }
}

/// How the player did in a dungeon. The toolkit chooses the next dungeon's difficulty from this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Performance {
    /// Whether the player died or went home.
    pub gave_up: bool,
    /// How many times a guard noticed the player.
    pub times_seen: u32,
    /// The player's time divided by the plan's time, or 0 if there was no plan.
    pub time_ratio: f64,
}
