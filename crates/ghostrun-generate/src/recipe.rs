//! How a difficulty is to be shared out among its parts.

use ghostrun_analyze::difficulty::Parts;
use ghostrun_world::rng::Rng;

use crate::challenge::Challenge;

/// For a challenge that names none, before what its take-downs add.
const MIDDLING: f64 = 0.35;
/// The mix for each difficulty: timing, take-downs and coverage. Exposure makes up the rest.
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
/// A tighter gap is no longer one that can be played, and is slow to find.
pub const MOST_TIMING: f64 = 0.96;
/// With less than this, there is always a way that is never seen.
pub const LEAST_TIMING: f64 = 0.06;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub difficulty: f64,
    pub timing: f64,
    pub takedowns: usize,
    pub coverage: f64,
}

impl Recipe {
    /// It aims off by `correction`.
    pub fn new(challenge: &Challenge, correction: f64, rng: &mut Rng) -> Self {
        let least = challenge.least_takedowns();
        let usual = MIDDLING + difficulty_of_takedowns(least);
        let difficulty = challenge.difficulty.unwrap_or(usual);
        let aim = (difficulty + correction).clamp(0.0, MIXES[MIXES.len() - 1].0);
        let next = MIXES.iter().position(|it| it.0 >= aim).unwrap_or(0).max(1);
        let ((from, low), (to, high)) = (MIXES[next - 1], MIXES[next]);
        let [timing, takedowns, coverage] =
            [0, 1, 2].map(|it| low[it] + (high[it] - low[it]) * (aim - from) / (to - from));
        let by_lot = (takedowns + rng.fraction()) as usize;
        let is_fixed = challenge.required_takedowns.is_some()
            || challenge.ghostable == Some(true)
            || challenge.difficulty.is_none();
        Self { difficulty, timing, takedowns: if is_fixed { least } else { by_lot.max(least) }, coverage }
    }
}
