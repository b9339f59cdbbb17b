//! The main solver beside ST-RRT*.

use std::time::Duration;

use anyhow::{Context, Result};
use ghostrun::{LevelDef, Objective, Options};

use crate::levels::Named;
use crate::measure::{Tally, geometric_mean, judged, median, timed_solve};
use crate::ompl::{Ompl, Settings};

/// The time bounds tried, as multiples of the earliest finish known. A user of OMPL would have to guess them.
const TIME_BOUNDS: [f64; 5] = [2.0, 1.4, 3.0, 6.0, f64::INFINITY];
const RANGES: [f64; 3] = [1.0, 0.5, 3.0];
/// Each heat of the pilot: the most runs and milliseconds for one setting, and how many settings go on.
const HEATS: [(usize, f64, usize); 3] = [(30, 100.0, 10), (100, 400.0, 3), (300, 1500.0, 1)];
const RUNS: usize = 101;
/// A run that takes longer has failed.
const LIMIT: Duration = Duration::from_secs(2);
/// The time that each side gets to improve its plan, and how often ST-RRT* does so with each setting.
const IMPROVING: Duration = Duration::from_secs(1);
const IMPROVING_RUNS: usize = 3;

pub fn run(ompl: &Ompl, levels: &[Named]) -> Result<()> {
    println!(
        "| Level | ghostrun, ms | ST-RRT*, ms | Ratio | Ratio of medians | Its plans | Its settings | `fastest` | Its best |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let (mut ratios, mut median_ratios, mut finishes) = (Vec::new(), Vec::new(), Vec::new());
    for Named { name, def } in levels {
        let fastest = Options::default().with_objective(Objective::Fastest).with_budget(IMPROVING);
        let finish = timed_solve(def, &fastest)?.1.context("ghostrun found no plan")?.duration();
        let settings = best_settings(ompl, def, finish)?;
        let (mut ours, mut theirs) = (Tally::default(), Tally::default());
        for _ in 0..RUNS {
            ours.solve(def, &Options::default())?;
            let run = ompl.run(def, settings, LIMIT, true)?;
            theirs.add(run.elapsed, run.best_finish.is_some());
        }
        let their_finish = best_finish(ompl, def, settings)?;
        ratios.push(theirs.per_plan() / ours.per_plan());
        median_ratios.push(theirs.median() / ours.median());
        finishes.push(finish / their_finish);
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
    let (mean, least) = (geometric_mean(&ratios), ratios.iter().copied().fold(f64::INFINITY, f64::min));
    let latest = finishes.iter().copied().fold(0.0, f64::max);
    println!("\n- Geometric mean: {mean:.1} times faster (target 10: {}).", judged(mean >= 10.0));
    println!("- By median times: {:.1} times faster.", geometric_mean(&median_ratios));
    println!("- Least ratio: {least:.1} (target 1: {}).", judged(least >= 1.0));
    println!(
        "- `fastest` finishes at {:.4} of its best in the median, and at most {latest:.4} (target 1.01: {}).",
        median(finishes),
        judged(latest <= 1.01)
    );
    Ok(())
}

/// The settings that are quickest to a first plan, in a pilot that spends the most on those that lead.
fn best_settings(ompl: &Ompl, def: &LevelDef, finish: f64) -> Result<Settings> {
    let time_limit = def.rules.time_limit.unwrap_or(f64::INFINITY);
    let mut field = Vec::new();
    for (bound, range) in TIME_BOUNDS.into_iter().flat_map(|bound| RANGES.map(|range| (bound, range))) {
        let time_bound = (bound * finish).min(time_limit);
        field
            .extend([false, true].map(|rewires| (Settings { time_bound, range, rewires }, Tally::default())));
    }
    for (runs, mut milliseconds, survivors) in HEATS {
        loop {
            for (settings, tally) in &mut field {
                while tally.runs() < runs && tally.total() < milliseconds {
                    let limit = LIMIT.min(Duration::from_secs_f64(milliseconds / 1e3));
                    let run = ompl.run(def, *settings, limit, true)?;
                    tally.add(run.elapsed, run.best_finish.is_some());
                }
            }
            // On a hard level, a heat goes on until it can tell the settings apart.
            let placed = field.iter().filter(|(_, tally)| tally.plans >= 2).count();
            milliseconds *= 3.0;
            if 2 * placed >= survivors || milliseconds > 3e3 {
                break;
            }
        }
        let score = |tally: &Tally| if tally.plans == 0 { f64::INFINITY } else { tally.per_plan() };
        field.sort_by(|a, b| score(&a.1).total_cmp(&score(&b.1)));
        field.truncate(survivors);
    }
    Ok(field[0].0)
}

/// The earliest finish in several runs, with and without rewiring, or infinity if none found a plan.
fn best_finish(ompl: &Ompl, def: &LevelDef, settings: Settings) -> Result<f64> {
    let mut best = f64::INFINITY;
    for run in 0..IMPROVING_RUNS {
        let run = ompl.run(def, Settings { rewires: run > 0, ..settings }, IMPROVING, false)?;
        best = best.min(run.best_finish.unwrap_or(f64::INFINITY));
    }
    Ok(best)
}
