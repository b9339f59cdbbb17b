//! Helpers that time the solvers and summarise the times.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ghostrun::{Level, LevelDef, Options, Plan, solve, verify};

/// Returns the time from a parsed level to the solver's answer, and the plan if there is one. The plan is
/// verified outside the timed part.
pub fn timed_solve(def: &LevelDef, options: &Options) -> Result<(Duration, Option<Plan>)> {
    let def = def.clone();
    let started = Instant::now();
    let level = Level::new(def)?;
    let plan = solve(&level, options).plan;
    let elapsed = started.elapsed();
    if let Some(plan) = &plan {
        verify(&level, plan).context("a plan failed its second check")?;
    }
    Ok((elapsed, plan))
}

/// Runs `work`, and returns the milliseconds that it took and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed().as_secs_f64() * 1e3, result)
}

/// The runs of one solver on one level.
#[derive(Default)]
pub struct Tally {
    milliseconds: Vec<f64>,
    /// How many of the runs found a plan.
    pub plans: usize,
}

impl Tally {
    pub fn add(&mut self, elapsed: Duration, is_solved: bool) {
        self.milliseconds.push(elapsed.as_secs_f64() * 1e3);
        self.plans += usize::from(is_solved);
    }

    /// Solves the level once with `options`, and records that run.
    pub fn solve(&mut self, def: &LevelDef, options: &Options) -> Result<()> {
        let (elapsed, plan) = timed_solve(def, options)?;
        self.add(elapsed, plan.is_some());
        Ok(())
    }

    pub fn runs(&self) -> usize {
        self.milliseconds.len()
    }

    /// The time of all runs, in milliseconds.
    pub fn total(&self) -> f64 {
        self.milliseconds.iter().sum()
    }

    /// The total milliseconds, including failed runs, divided by the number of plans. If no run found a plan,
    /// this is a lower bound.
    pub fn per_plan(&self) -> f64 {
        self.total() / self.plans.max(1) as f64
    }

    pub fn median(&self) -> f64 {
        median(self.milliseconds.clone())
    }
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5)
}

/// The value below which the fraction `share` of the values lie. NaN if there are no values.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((share * values.len() as f64) as usize).copied().unwrap_or(f64::NAN)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// The word that is printed after a target.
pub fn target_status(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_runs_are_charged_to_the_plans() {
        let mut tally = Tally::default();
        for (milliseconds, is_solved) in [(10, true), (100, false), (10, true)] {
            tally.add(Duration::from_millis(milliseconds), is_solved);
        }
        assert_eq!((tally.per_plan(), tally.median()), (60.0, 10.0));
    }
}
