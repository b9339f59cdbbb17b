//! Splits a difficulty into a target for each of its parts.

use ghostrun_analyze::difficulty::difficulty_of_takedowns;
use ghostrun_world::rng::Rng;

use crate::challenge::Challenge;

/// The difficulty of a challenge that names none, before what its take-downs add.
const DEFAULT_DIFFICULTY: f64 = 0.35;
/// For each total difficulty, the timing part, the number of take-downs and the coverage. Values between rows are
/// interpolated. Exposure makes up the rest of the total.
const MIXES: [(f64, [f64; 3]); 9] = [
    (0.0, [0.0, 0.0, 0.04]),
    (0.1, [0.2, 0.0, 0.07]),
    (0.2, [0.38, 0.0, 0.1]),
    (0.4, [0.68, 0.0, 0.18]),
    (0.5, [0.72, 1.0, 0.2]),
    (0.6, [0.8, 2.0, 0.25]),
    (0.7, [0.87, 4.0, 0.3]),
    (0.8, [0.93, 8.0, 0.4]),
    (0.9, [0.96, 14.0, 0.55]),
];
/// Above this timing part, the time to get past a guard is too short to play, and a plan is slow to find.
pub const MAX_TIMING: f64 = 0.96;
/// Below this timing part, there is always a path that is never seen.
pub const MIN_TIMING: f64 = 0.06;

/// What one attempt at a level aims for.
#[derive(Clone, Copy)]
pub struct Targets {
    /// The total difficulty that is wanted, from 0 to 1.
    pub difficulty: f64,
    /// The timing part of the difficulty, from 0 to 1. A higher one means a smaller margin.
    pub timing: f64,
    /// The number of take-downs that a plan should need.
    pub takedowns: usize,
    /// The mean fraction of the time for which a point of the floor is watched.
    pub coverage: f64,
}

impl Targets {
    /// The targets for a challenge. `correction` is added to the difficulty, to make up for the error of earlier
    /// attempts.
    pub fn new(challenge: &Challenge, correction: f64, rng: &mut Rng) -> Self {
        let min_takedowns = challenge.min_takedowns();
        let usual = DEFAULT_DIFFICULTY + difficulty_of_takedowns(min_takedowns);
        let difficulty = challenge.difficulty.unwrap_or(usual);
        let aim = (difficulty + correction).clamp(0.0, MIXES[MIXES.len() - 1].0);
        let next = MIXES.iter().position(|&(total, _)| total >= aim).unwrap_or(0).max(1);
        let (from, low) = MIXES[next - 1];
        let (to, high) = MIXES[next];
        let [timing, takedowns, coverage] =
            [0, 1, 2].map(|part| low[part] + (high[part] - low[part]) * (aim - from) / (to - from));
        // Round up or down at random, so that the mean is right.
        let rounded = (takedowns + rng.fraction()) as usize;
        let is_fixed = challenge.required_takedowns.is_some()
            || challenge.ghostable == Some(true)
            || challenge.difficulty.is_none();
        Self {
            difficulty,
            timing,
            takedowns: if is_fixed { min_takedowns } else { rounded.max(min_takedowns) },
            coverage,
        }
    }
}
