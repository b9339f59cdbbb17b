//! Compares the main solver with OMPL's ST-RRT*: the time to a first plan, and the length of the best plan.
//! ST-RRT* gets the settings that suit it best on each level.

use std::time::Duration;

use anyhow::{Context, Result};
use ghostrun::{LevelDef, Objective, Options};

use crate::levels::NamedLevel;
use crate::measure::{Tally, geometric_mean, median, target_status, timed_solve};
use crate::ompl::{Ompl, Settings};

/// The time bounds to try, as multiples of the earliest known finish. A real user of OMPL would have to guess
/// the bound.
const TIME_BOUNDS: [f64; 5] = [2.0, 1.4, 3.0, 6.0, f64::INFINITY];
/// The maximum step lengths to try, as multiples of OMPL's default.
const RANGES: [f64; 3] = [1.0, 0.5, 3.0];
/// The rounds of `best_settings`. Each has the maximum runs and milliseconds for one setting, and the number
/// of settings that go on to the next round.
const TUNING_ROUNDS: [(usize, f64, usize); 3] = [(30, 100.0, 10), (100, 400.0, 3), (300, 1500.0, 1)];
const RUNS: usize = 101;
/// A run that takes longer than this counts as a failure.
const RUN_TIME_LIMIT: Duration = Duration::from_secs(2);
/// The time that each planner gets to shorten its plan.
const IMPROVEMENT_TIME: Duration = Duration::from_secs(1);
/// How many such runs ST-RRT* gets.
const IMPROVEMENT_RUNS: usize = 3;

pub fn run(ompl: &Ompl, levels: &[NamedLevel]) -> Result<()> {
    println!(
        "| Level | ghostrun, ms | ST-RRT*, ms | Ratio | Ratio of medians | Its plans | Its settings | `fastest` | Its best |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    let mut median_ratios = Vec::new();
    let mut finish_ratios = Vec::new();
    for NamedLevel { name, def } in levels {
        let fastest = Options::default().with_objective(Objective::Fastest).with_budget(IMPROVEMENT_TIME);
        let finish = timed_solve(def, &fastest)?.1.context("ghostrun found no plan")?.duration();
        let settings = best_settings(ompl, def, finish)?;
        let mut ours = Tally::default();
        let mut theirs = Tally::default();
        for _ in 0..RUNS {
            ours.solve(def, &Options::default())?;
            let run = ompl.run(def, settings, RUN_TIME_LIMIT, true)?;
            theirs.add(run.elapsed, run.best_finish.is_some());
        }
        let their_finish = best_finish(ompl, def, settings)?;
        ratios.push(theirs.per_plan() / ours.per_plan());
        median_ratios.push(theirs.median() / ours.median());
        finish_ratios.push(finish / their_finish);
        println!(
            "| {name} | {:.3} | {:.3} | {:.1} | {:.1} | {}/{RUNS} | bound {:.1}, range × {}, rewiring {} | {finish:.3} | {their_finish:.3} |",
            ours.per_plan(),
            theirs.per_plan(),
            theirs.per_plan() / ours.per_plan(),
            theirs.median() / ours.median(),
            theirs.plans,
            settings.time_bound,
            settings.range,
            if settings.rewires { "on" } else { "off" },
        );
    }
    let mean = geometric_mean(&ratios);
    let min_ratio = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let max_finish_ratio = finish_ratios.iter().copied().fold(0.0, f64::max);
    println!("\n- Geometric mean: {mean:.1} times faster (target 10: {}).", target_status(mean >= 10.0));
    println!("- By median times: {:.1} times faster.", geometric_mean(&median_ratios));
    println!("- Least ratio: {min_ratio:.1} (target 1: {}).", target_status(min_ratio >= 1.0));
    println!(
        "- `fastest` finishes at {:.4} of its best in the median, and at most {max_finish_ratio:.4} (target 1.01: {}).",
        median(finish_ratios),
        target_status(max_finish_ratio <= 1.01)
    );
    Ok(())
}

/// Finds the settings with which ST-RRT* is quickest to a first plan, by racing them: each round drops the
/// slowest settings, and gives the rest more runs.
fn best_settings(ompl: &Ompl, def: &LevelDef, finish: f64) -> Result<Settings> {
    let time_limit = def.rules.time_limit.unwrap_or(f64::INFINITY);
    let mut candidates = Vec::new();
    for (bound, range) in TIME_BOUNDS.into_iter().flat_map(|bound| RANGES.map(|range| (bound, range))) {
        let time_bound = (bound * finish).min(time_limit);
        candidates
            .extend([false, true].map(|rewires| (Settings { time_bound, range, rewires }, Tally::default())));
    }
    for (runs, mut milliseconds, survivors) in TUNING_ROUNDS {
        loop {
            for (settings, tally) in &mut candidates {
                while tally.runs() < runs && tally.total() < milliseconds {
                    let limit = RUN_TIME_LIMIT.min(Duration::from_secs_f64(milliseconds / 1e3));
                    let run = ompl.run(def, *settings, limit, true)?;
                    tally.add(run.elapsed, run.best_finish.is_some());
                }
            }
            // On a hard level, repeat the round with more time until enough settings have found plans.
            let successful = candidates.iter().filter(|(_, tally)| tally.plans >= 2).count();
            milliseconds *= 3.0;
            if 2 * successful >= survivors || milliseconds > 3e3 {
                break;
            }
        }
        let score = |tally: &Tally| if tally.plans == 0 { f64::INFINITY } else { tally.per_plan() };
        candidates.sort_by(|a, b| score(&a.1).total_cmp(&score(&b.1)));
        candidates.truncate(survivors);
    }
    Ok(candidates[0].0)
}

/// The earliest finish in several runs, with and without rewiring, or infinity if none found a plan.
fn best_finish(ompl: &Ompl, def: &LevelDef, settings: Settings) -> Result<f64> {
    let mut best = f64::INFINITY;
    for run in 0..IMPROVEMENT_RUNS {
        let run = ompl.run(def, Settings { rewires: run > 0, ..settings }, IMPROVEMENT_TIME, false)?;
        best = best.min(run.best_finish.unwrap_or(f64::INFINITY));
    }
    Ok(best)
}
