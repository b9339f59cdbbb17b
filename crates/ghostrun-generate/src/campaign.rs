//! A series of dungeons that grows in size and difficulty.

use ghostrun_world::rng::Rng;

use crate::challenge::{Challenge, Generated};
use crate::dungeon::{Dungeon, MAX_ROOMS};
use crate::error::GenerateError;
use crate::search::generate;

/// The range of a campaign's difficulties. Within it, a difficulty is nearly always met and the level is still fair.
const MIN_DIFFICULTY: f64 = 0.1;
const MAX_DIFFICULTY: f64 = 0.8;
/// What a flawless level adds to the difficulty.
const STEP_UP: f64 = 0.08;
/// The most that one level takes off the difficulty.
const STEP_DOWN: f64 = 0.1;
/// How near a stage tries to get to its difficulty. It is under half a step, so that a stage that is meant to be harder
/// is.
const PRECISION: f64 = 0.03;

/// Dungeons that grow from one stage to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Campaign {
    /// The settings of the first stage.
    pub dungeon: Dungeon,
    /// What every stage demands, apart from its difficulty.
    pub challenge: Challenge,
    /// How many more rooms each stage has than the one before. It need not be a whole number.
    pub growth: f64,
    /// The seed from which every stage's seed is derived.
    pub seed: u64,
}

/// How a player did in a level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// Whether the player left the level without beating it.
    pub gave_up: bool,
    /// How often the player had to start again.
    pub deaths: u32,
    /// How often a guard noticed the player.
    pub times_seen: u32,
    /// The player's time divided by the duration of the level's plan, or 0 if time is not to count.
    pub time_ratio: f64,
}

impl Campaign {
    /// A campaign that starts with six rooms and adds two at each stage.
    pub fn new(seed: u64) -> Self {
        Self {
            dungeon: Dungeon { rooms: 6, ..Dungeon::default() },
            challenge: Challenge::default(),
            growth: 2.0,
            seed,
        }
    }

    /// Generates the level of a `stage`, counted from 0.
    ///
    /// # Errors
    ///
    /// The errors of [`generate`].
    pub fn level(&self, stage: usize, difficulty: f64) -> Result<Generated, GenerateError> {
        let extra_rooms = (self.growth * stage as f64) as usize;
        let rooms = self.dungeon.rooms.saturating_add(extra_rooms).min(MAX_ROOMS.max(self.dungeon.rooms));
        // Hash the campaign's seed, so that campaigns with neighbouring seeds share no level.
        let seed = (Rng::new(self.seed).index(1 << 30) as u64).wrapping_add(stage as u64);
        generate(
            &Dungeon { rooms, ..self.dungeon.clone() },
            &Challenge { difficulty: Some(difficulty), precision: PRECISION, ..self.challenge.clone() },
            seed,
        )
    }
}

/// The difficulty of the level that should follow one of this `difficulty`. The result is from 0.1 to 0.8.
///
/// A flawless level adds 0.08. Each death takes 0.04 off that and each sighting 0.015. A time of more than twice the
/// plan's takes off 0.02 for each further multiple. The difficulty never falls by more than 0.1, which is what giving
/// up costs.
pub fn next_difficulty(difficulty: f64, performance: &Performance) -> f64 {
    let Performance { gave_up, deaths, times_seen, time_ratio } = *performance;
    let penalty =
        0.04 * f64::from(deaths) + 0.015 * f64::from(times_seen) + 0.02 * (time_ratio - 2.0).max(0.0);
    let step = if gave_up { -STEP_DOWN } else { (STEP_UP - penalty).max(-STEP_DOWN) };
    if difficulty.is_nan() {
        MIN_DIFFICULTY
    } else {
        (difficulty + step).clamp(MIN_DIFFICULTY, MAX_DIFFICULTY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_difficulty_follows_the_player() {
        let next = |from: f64, change: fn(&mut Performance)| {
            let mut performance = Performance::default();
            change(&mut performance);
            (next_difficulty(from, &performance) * 1e3).round()
        };
        assert_eq!(
            [next(0.4, |_| {}), next(0.78, |_| {}), next(0.12, |result| result.gave_up = true)],
            [480.0, 800.0, 100.0]
        );
        assert_eq!(
            [next(0.4, |result| result.deaths = 3), next(0.4, |result| result.deaths = 99)],
            [360.0, 300.0]
        );
        assert_eq!(
            [next(0.4, |result| result.times_seen = 2), next(0.4, |result| result.time_ratio = 4.0)],
            [450.0, 440.0]
        );
    }
}
