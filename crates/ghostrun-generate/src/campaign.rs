//! A series of dungeons that grows in size and difficulty.

use ghostrun_world::rng::Rng;

use crate::challenge::{Challenge, Generated};
use crate::dungeon::{Dungeon, MOST_ROOMS};
use crate::error::GenerateError;
use crate::search::generate;

/// A campaign keeps to difficulties that are nearly always met, and are still fair.
const EASIEST: f64 = 0.1;
const HARDEST: f64 = 0.8;
/// What a flawless level adds, and the most that one level takes away.
const STEP_UP: f64 = 0.08;
const STEP_DOWN: f64 = 0.1;
/// Under half a step, so that a stage that is meant to be harder is.
const PRECISION: f64 = 0.03;

/// Dungeons that grow from one stage to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Campaign {
    /// The first stage.
    pub dungeon: Dungeon,
    /// What every stage demands, but for its difficulty.
    pub challenge: Challenge,
    /// Rooms that each stage has beyond the one before. It need not be whole.
    pub growth: f64,
    /// Decides every stage.
    pub seed: u64,
}

/// How a player did in a level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// He left without beating it.
    pub gave_up: bool,
    /// How often he had to start again.
    pub deaths: u32,
    /// How often a guard noticed him.
    pub times_seen: u32,
    /// His time over that of the level's plan, or 0 if it is not to count.
    pub time_ratio: f64,
}

impl Campaign {
    /// From six rooms, with two more at each stage.
    pub fn new(seed: u64) -> Self {
        Self {
            dungeon: Dungeon { rooms: 6, ..Dungeon::default() },
            challenge: Challenge::default(),
            growth: 2.0,
            seed,
        }
    }

    /// The level of a `stage`, counted from 0.
    pub fn level(&self, stage: usize, difficulty: f64) -> Result<Generated, GenerateError> {
        let more = (self.growth * stage as f64) as usize;
        let rooms = self.dungeon.rooms.saturating_add(more).min(MOST_ROOMS.max(self.dungeon.rooms));
        // Campaigns with neighbouring seeds share no level.
        let seed = (Rng::new(self.seed).index(1 << 30) as u64).wrapping_add(stage as u64);
        generate(
            &Dungeon { rooms, ..self.dungeon.clone() },
            &Challenge { difficulty: Some(difficulty), precision: PRECISION, ..self.challenge.clone() },
            seed,
        )
    }
}

/// The difficulty to follow a level of this `difficulty`, from 0.1 to 0.8.
///
/// A flawless level adds 0.08. Each death takes 0.04 off that, each sighting 0.015, and each multiple of the plan's time past
/// the second 0.02. It never falls by more than 0.1, which is what giving up does.
pub fn next_difficulty(difficulty: f64, performance: &Performance) -> f64 {
    let Performance { gave_up, deaths, times_seen, time_ratio } = *performance;
    let faults =
        0.04 * f64::from(deaths) + 0.015 * f64::from(times_seen) + 0.02 * (time_ratio - 2.0).max(0.0);
    let step = if gave_up { -STEP_DOWN } else { (STEP_UP - faults).max(-STEP_DOWN) };
    if difficulty.is_nan() { EASIEST } else { (difficulty + step).clamp(EASIEST, HARDEST) }
}
