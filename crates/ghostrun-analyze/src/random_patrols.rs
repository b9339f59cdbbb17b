//! Estimates how often a level with random patrols can be beaten, by solving it with a sample of patrol seeds.

use ghostrun_solve::Verdict;
use ghostrun_world::Level;
use serde::Serialize;

use crate::every_draw::has_random_patrols;
use crate::inquiry::Inquiry;
use crate::wording::percent;

/// The size of the sample. It is the seeds from 0 up to this number, which is not included.
pub const SAMPLED_SEEDS: u32 = 100;
/// The work, in slices, for a question about one seed.
pub const WORK_PER_SEED: f64 = 400.0;
/// The standard deviations on each side of the mean that hold 95% of a normal distribution.
const Z_95: f64 = 1.959_964;

/// How many of a sample of patrol seeds give a level that can be beaten.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RandomPatrols {
    /// The number of seeds that were tried, counting up from seed 0.
    pub seeds: usize,
    /// The number of seeds with which the level was solved.
    pub solved: usize,
    /// The number of seeds with which the level was proved impossible.
    pub impossible: usize,
    /// The number of seeds that were left undecided.
    pub unknown: usize,
    /// The share of the tried seeds that were solved, from 0 to 1.
    pub share: f64,
    /// The lower and upper ends of Wilson's 95% confidence interval for the share of all seeds that can be beaten.
    /// Undecided seeds count as impossible for the lower end, and as solved for the upper end.
    pub interval: [f64; 2],
}

impl RandomPatrols {
    /// `None` if no patrol is random, or if there was no time for even one seed.
    pub(crate) fn sample(level: &Level, inquiry: &Inquiry<'_>) -> Option<Self> {
        if !has_random_patrols(level) {
            return None;
        }
        let mut verdicts = Vec::new();
        for seed in 0..SAMPLED_SEEDS {
            let answer = inquiry.ask_edited(level, WORK_PER_SEED, |def| def.rules.patrol_seed = seed);
            // A seed that the budget may have cut short does not count as tried.
            if !inquiry.has_time() {
                break;
            }
            verdicts.push(answer.verdict());
        }
        if verdicts.is_empty() {
            return None;
        }
        let seeds = verdicts.len();
        let count = |wanted: Verdict| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
        let solved = count(Verdict::Solved);
        let unknown = count(Verdict::Unknown);
        Some(Self {
            seeds,
            solved,
            impossible: count(Verdict::Impossible),
            unknown,
            share: solved as f64 / seeds as f64,
            interval: [wilson_bound(solved, seeds, -Z_95), wilson_bound(solved + unknown, seeds, Z_95)],
        })
    }

    pub(crate) fn sentence(&self) -> String {
        let [low, high] = self.interval.map(percent);
        let undecided = match self.unknown {
            0 => String::new(),
            unknown => format!(", and {unknown} were left undecided"),
        };
        format!(
            "Of {} seeds for the random patrols, {} can be beaten{undecided}: the share is between {low} and {high}, \
             with 95% confidence.",
            self.seeds, self.solved
        )
    }
}

/// One end of the Wilson score interval: the lower end if `z` is negative, and the upper end if it is positive.
///
/// Wilson (1927), "Probable inference, the law of succession, and statistical inference".
fn wilson_bound(successes: usize, trials: usize, z: f64) -> f64 {
    let hits = successes as f64;
    let misses = (trials - successes) as f64;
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
            for (z, end) in [-Z_95, Z_95].into_iter().zip(ends) {
                assert!((wilson_bound(successes, trials, z) - end).abs() < 1e-4, "{successes} of {trials}");
            }
        }
    }
}
