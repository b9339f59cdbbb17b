//! An answer in words and as JSON.

use std::path::Path;
use std::time::Duration;

use ghostrun::{Optimality, Search, Verdict, Warning, describe};
use ghostrun_world::text::{count, number};
use serde_json::{Value, json};

use super::Answer;
use crate::arguments::ObjectiveWord;
use crate::files::name;
use crate::output;

/// More warnings than this are only counted on standard error. The JSON result has them all.
const MOST_WARNINGS_SHOWN: usize = 10;

pub fn warn(source: &Path, warnings: &[Warning]) {
    for warning in warnings.iter().take(MOST_WARNINGS_SHOWN) {
        output::diagnose(&format!("{}: {}: {warning}", severity(warning), name(source)));
    }
    if let Some(rest @ 1..) = warnings.len().checked_sub(MOST_WARNINGS_SHOWN) {
        output::warn(source, &format!("and {rest} more, which --json lists"));
    }
}

/// The verdict, then the plan.
pub fn text(answer: &Answer, objective: ObjectiveWord) -> String {
    let plan = answer
        .outcome
        .plan
        .as_ref()
        .map_or(String::new(), |plan| format!("\n{}", describe(&answer.level, plan)));
    format!("{}\n{plan}", verdict(answer, objective))
}

/// The verdict alone, for one of many levels.
pub fn line(source: &Path, answer: &Answer, objective: ObjectiveWord) -> String {
    format!("{}: {}\n", name(source), verdict(answer, objective))
}

pub fn json(source: &Path, Answer { outcome, warnings, .. }: &Answer) -> Value {
    let verdict = match outcome.verdict {
        Verdict::Solved => "solved",
        Verdict::Impossible => "impossible",
        Verdict::Unknown => "unknown",
    };
    let warnings = warnings
        .iter()
        .map(|it| json!({"severity": severity(it), "element": it.element, "message": it.message}));
    let mut result = json!({
        "verdict": verdict,
        "reason": outcome.reason,
        "file": source.display().to_string(),
        "elapsed_ms": outcome.elapsed.as_micros() as f64 / 1e3,
        "duration": outcome.plan.as_ref().map(|plan| plan.duration()),
        "takedowns": outcome.plan.as_ref().map(|plan| plan.takedowns().collect::<Vec<_>>()),
        "optimality": outcome.optimality.map(|it| if it == Optimality::Proved { "proved" } else { "best_found" }),
        "warnings": warnings.collect::<Vec<_>>(),
        "plan": outcome.plan,
    });
    result.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    result
}

fn verdict(Answer { outcome, .. }: &Answer, objective: ObjectiveWord) -> String {
    let reason = outcome.reason.as_deref().unwrap_or_default();
    let Some(plan) = &outcome.plan else {
        return match outcome.verdict {
            Verdict::Impossible => format!("Impossible: {reason}."),
            _ => format!("Unknown: {reason}. The level is not proved impossible."),
        };
    };
    let quality = match (objective, outcome.optimality == Some(Optimality::Proved)) {
        (ObjectiveWord::Any, _) => "",
        (ObjectiveWord::Fastest, true) => " Proved the fastest.",
        (ObjectiveWord::Fastest, false) => " The fastest found, not proved.",
        (ObjectiveWord::FewestTakedowns, true) => " Proved the fewest.",
        (ObjectiveWord::FewestTakedowns, false) => " The fewest found, not proved.",
    };
    let (time, takedowns) = (number(plan.duration()), count(plan.takedowns().count(), "take-down"));
    format!("Solved: unseen in {time} s, with {takedowns}.{quality}")
}

fn severity(warning: &Warning) -> &'static str {
    if warning.is_note { "note" } else { "warning" }
}

pub fn progress(source: &Path, search: &Search, budget: Duration) -> String {
    let state = match search.best_plan() {
        Some(plan) => format!("improving on a plan of {} s", number(plan.duration())),
        None => "searching".into(),
    };
    format!("{state}, for up to {} s: {}", number(budget.as_secs_f64()), name(source))
}
