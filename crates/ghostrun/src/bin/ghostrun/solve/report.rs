//! An answer in words and as JSON.

use std::path::Path;
use std::time::Duration;

use ghostrun::drawing::describe_in;
use ghostrun::level::Frame;
use ghostrun::solver::{Moment, Objective, Optimality, Outcome, Search, Solution, Tightest, Verdict};
use ghostrun::text::{count, number};
use serde_json::{Value, json};

use super::Answer;
use crate::arguments::Solve;
use crate::files::name;

/// The verdict, then the plan.
pub(super) fn text(answer: &Answer, arguments: &Solve) -> String {
    let Solution { outcome, tightest, explanation, .. } = &answer.solution;
    let (mut text, level) = (verdict(outcome, arguments.options().objective) + "\n", &answer.opened.level);
    let frame = Frame::of(level.def()).filter(|_| arguments.editor_coordinates);
    if let Some(plan) = &outcome.plan {
        text += &format!("\n{}", describe_in(level, plan, frame.unwrap_or(Frame::PLAIN)));
        let told = |moment: &Moment| {
            Moment { at: frame.map_or(moment.at, |it| it.to_editor(moment.at)), ..moment.clone() }
                .describe(level)
        };
        text += &match tightest {
            Some(Tightest::At(moment)) if moment.margin == 0.0 => {
                format!("\nFirst seen: {}.\n", told(moment))
            }
            Some(Tightest::At(moment)) => format!("\nTightest: {}.\n", told(moment)),
            Some(Tightest::NeverWatched) => {
                "\nIt keeps to ground that no guard who is still up ever sees.\n".into()
            }
            _ => String::new(),
        };
    }
    text + &explanation.iter().flat_map(|it| it.sentences()).map(|it| it + "\n").collect::<String>()
}

/// The verdict alone, for one of many levels.
pub(super) fn line(source: &Path, answer: &Answer, objective: Objective) -> String {
    format!("{}: {}\n", name(source), verdict(&answer.solution.outcome, objective))
}

pub(super) fn json(source: &Path, Answer { opened, solution }: &Answer) -> Value {
    let mut result = solution.to_json_value();
    result["file"] = json!(source.display().to_string());
    opened.tell_in(&mut result);
    result
}

pub fn verdict(outcome: &Outcome, objective: Objective) -> String {
    let reason = outcome.reason.as_deref().unwrap_or_default();
    let Some(plan) = &outcome.plan else {
        return match outcome.verdict {
            Verdict::Impossible => format!("Impossible: {reason}."),
            _ => format!("Unknown: {reason}. The level is not proved impossible."),
        };
    };
    let quality = match (objective, outcome.optimality == Some(Optimality::Proved)) {
        (Objective::Fastest, true) => " Proved the fastest.",
        (Objective::Fastest, false) => " The fastest found, not proved.",
        (Objective::FewestTakedowns, true) => " Proved the fewest.",
        (Objective::FewestTakedowns, false) => " The fewest found, not proved.",
        _ => "",
    };
    let (time, takedowns) = (number(plan.duration()), count(plan.takedowns().count(), "take-down"));
    let manner = outcome.review.clone().unwrap_or_default().manner();
    format!("Solved: {manner} in {time} s, with {takedowns}.{quality}")
}

pub(super) fn progress(source: &Path, search: &Search, budget: Duration) -> String {
    let state = match search.best_plan() {
        Some(plan) => format!("improving on a plan of {} s", number(plan.duration())),
        None => "searching".into(),
    };
    format!("{state}, for up to {} s: {}", number(budget.as_secs_f64()), name(source))
}
