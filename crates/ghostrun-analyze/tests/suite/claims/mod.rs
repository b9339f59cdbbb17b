//! Tests that whatever `analyze`, `check` and `diff` state as proved is true.

mod brute_force;
mod cases;
mod checked;
mod proved;
mod safe_areas;
mod small_levels;

use std::cell::Cell;
use std::time::Duration;

use ghostrun_analyze::check::{Check, check_within};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::{AnalysisOptions, analyze};
use ghostrun_world::{Level, LevelDef};
use serde_json::Value;

/// A budget that no slow machine runs out of.
const BUDGET: Duration = Duration::from_secs(3_600);

/// The JSON of the analysis of `level`.
fn report(level: &Level, effort: f64) -> Value {
    let mut options = AnalysisOptions::default();
    (options.budget, options.effort) = (BUDGET, effort);
    serde_json::from_str(&analyze(level, &options).to_json()).unwrap()
}

/// The level's claims. Each is given up after this many `slices` of work, which is the same on every machine.
fn checks(level: &Level, slices: u32) -> Vec<Check> {
    let left = Cell::new(0u32);
    let is_wanted = || left.replace(left.get().saturating_sub(1)) > 0;
    check_within(level, || {
        left.set(slices);
        Inquiry::new(BUDGET, 1.0, &|_| {}).while_wanted(&is_wanted)
    })
}

/// A copy of `level` with `edit` applied.
fn edited(level: &Level, edit: impl FnOnce(&mut LevelDef)) -> Level {
    ghostrun_analyze::edits::edited(level, edit).unwrap()
}

/// The strings in a JSON list. `null` counts as an empty list.
fn ids(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|id| id.as_str().unwrap()).collect()
}

/// Whether one of the report's findings contains `words`.
fn has_finding(report: &Value, words: &str) -> bool {
    ids(&report["findings"]).iter().any(|finding| finding.contains(words))
}
