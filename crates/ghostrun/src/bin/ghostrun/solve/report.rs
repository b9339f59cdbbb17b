//! What `ghostrun solve` prints about one level, in words and as JSON.

use std::path::Path;
use std::time::Duration;

use ghostrun::drawing::describe_in;
use ghostrun::level::Frame;
use ghostrun::solver::{Objective, Optimality, Outcome, Search, Solution, Stuck, Tightest, Verdict};
use ghostrun::text::{count, number};
use serde_json::{Value, json};

use crate::arguments::Solve;
use crate::files::name;
use crate::levels::Opened;
use crate::output::verdict_lines;

/// One level with its solution.
pub(super) struct Answer {
    pub opened: Opened,
    pub solution: Solution,
}

/// The verdict, followed by the plan or by why there is none.
pub(super) fn text(answer: &Answer, arguments: &Solve) -> String {
    let Solution { level, outcome, tightest, explanation, .. } = &answer.solution;
    let mut text = verdict_lines(&verdict(outcome, arguments.options().objective), &level.doubts());
    let frame = Frame::of(level.def()).filter(|_| arguments.editor_coordinates);
    if let Some(plan) = &outcome.plan {
        text += &format!("\n{}", describe_in(level, plan, frame.unwrap_or(Frame::PLAIN)));
    }
    match tightest {
        Some(Tightest::At(moment)) => {
            let mut moment = moment.clone();
            moment.at = frame.map_or(moment.at, |frame| frame.to_editor(moment.at));
            let heading = if moment.margin == 0.0 { "First seen" } else { "Tightest" };
            text += &format!("\n{heading}: {}.\n", moment.describe(level));
        }
        Some(Tightest::NeverWatched) => {
            text += "\nIt keeps to ground that no guard who is still up ever sees.\n"
        }
        _ => {}
    }
    if let Some(stuck) = &outcome.stuck {
        text.extend(stuck.sentences().into_iter().map(|sentence| sentence + "\n"));
    }
    if let Some(explanation) = explanation {
        text.extend(explanation.sentences().into_iter().map(|sentence| sentence + "\n"));
    }
    text
}

/// The verdict and its doubts, for one of many levels.
pub(super) fn line(source: &Path, answer: &Answer, objective: Objective) -> String {
    let Solution { level, outcome, .. } = &answer.solution;
    let mut sentences = vec![verdict(outcome, objective)];
    sentences.extend(outcome.stuck.iter().flat_map(Stuck::sentences));
    format!("{}: {}", name(source), verdict_lines(&sentences.join(" "), &level.doubts()))
}

/// The library's JSON, with the name of the file and the report of any import.
pub(super) fn json(source: &Path, Answer { opened, solution }: &Answer) -> Value {
    let mut result = solution.to_json_value();
    result["file"] = json!(source.display().to_string());
    opened.tell_in(&mut result);
    result
}

/// The verdict in a sentence or two, such as "Solved: unseen in 12 s, with 1 take-down."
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
    let time = number(plan.duration());
    let takedowns = count(plan.takedowns().count(), "take-down");
    let manner = outcome.review.clone().unwrap_or_default().manner();
    format!("Solved: {manner} in {time} s, with {takedowns}.{quality}")
}

/// The message of the progress line while `search` runs.
pub(super) fn progress(source: &Path, search: &Search, budget: Duration) -> String {
    let state = match search.best_plan() {
        Some(plan) => format!("improving on a plan of {} s", number(plan.duration())),
        None => "searching".into(),
    };
    format!("{state}, for up to {} s: {}", number(budget.as_secs_f64()), name(source))
}
