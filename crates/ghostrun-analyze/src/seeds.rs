//! How often a level with random patrols can be beaten.

use ghostrun_solve::Verdict;
use ghostrun_world::Level;
use serde::Serialize;

use crate::draws::has_random_patrols;
use crate::findings::percent;
use crate::inquiry::Inquiry;

/// The seeds from 0 up to this stand for all.
pub const SEEDS: u32 = 100;
pub const WORK_FOR_A_SEED: f64 = 400.0;
/// The normal deviate of a 95% interval.
const Z: f64 = 1.959_964;

#[derive(Clone, Debug, Serialize)]
pub struct RandomPatrols {
    /// The seeds from 0 up to this were tried.
    pub seeds: usize,
    pub solved: usize,
    pub impossible: usize,
    pub unknown: usize,
    /// Of those that were solved.
    pub share: f64,
    /// Wilson's 95% interval for the share of all seeds that is solvable. The unknown count against its lower
    /// end and for its upper.
    pub interval: [f64; 2],
}

impl RandomPatrols {
    /// `None` if no patrol is random, or if there was no time for one seed.
    pub fn sample(level: &Level, inquiry: &Inquiry<'_>) -> Option<Self> {
        has_random_patrols(level).then_some(())?;
        let verdicts = (0..SEEDS)
            .map(|seed| inquiry.ask_if(level, WORK_FOR_A_SEED, |def| def.rules.patrol_seed = seed).verdict());
        // A seed that the budget cut short was not tried.
        let verdicts: Vec<_> = verdicts.take_while(|_| inquiry.has_time()).collect();
        let [solved, impossible, unknown] = [Verdict::Solved, Verdict::Impossible, Verdict::Unknown]
            .map(|wanted| verdicts.iter().filter(|&&it| it == wanted).count());
        let seeds = Some(verdicts.len()).filter(|&it| it > 0)?;
        let interval = [wilson(solved, seeds, -Z), wilson(solved + unknown, seeds, Z)];
        Some(Self { seeds, solved, impossible, unknown, share: solved as f64 / seeds as f64, interval })
    }

    pub fn sentence(&self) -> String {
        let [low, high] = self.interval.map(percent);
        let undecided = if self.unknown > 0 {
            format!(", and {} were left undecided", self.unknown)
        } else {
            String::new()
        };
        format!(
            "Of {} seeds for the random patrols, {} can be beaten{undecided}: the share is between {low} and {high}, with 95% confidence.",
            self.seeds, self.solved
        )
    }
}

/// One end of the interval, by the sign of `z`.
fn wilson(successes: usize, trials: usize, z: f64) -> f64 {
    let (hits, misses) = (successes as f64, (trials - successes) as f64);
    let spread = z * (hits * misses / trials as f64 + z * z / 4.0).sqrt();
    ((hits + z * z / 2.0 + spread) / (trials as f64 + z * z)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples in Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    #[test]
    fn the_interval_has_the_published_ends() {
        for (successes, trials, ends) in
            [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (1, 29, [0.0061, 0.1718])]
        {
            for (z, end) in [-Z, Z].into_iter().zip(ends) {
                assert!((wilson(successes, trials, z) - end).abs() < 1e-4, "{successes} of {trials}");
            }
        }
    }
}
