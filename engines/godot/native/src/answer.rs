//! The solver's answers as Godot dictionaries, in the scene's coordinates.

use ghostrun::contents::enters_passage;
use ghostrun::drawing::describe_in;
use ghostrun::solver::Solution;
use ghostrun::{Action, Plan, PlanStep};
use godot::prelude::*;
use serde_json::json;

use crate::placed::Placed;
use crate::values::{dictionary_of, record};

/// The verdict, with the keys of [`of_a_plan`] if there is a plan.
pub fn of_a_solution(map: &Placed, solution: &Solution) -> VarDictionary {
    let outcome = &solution.outcome;
    let mut answer = outcome.plan.as_ref().map(|plan| of_a_plan(map, plan)).unwrap_or_default();
    let blockers = solution.explanation.as_ref().and_then(|explanation| explanation.blockers.clone());
    let rest = json!({
        "verdict": outcome.verdict.as_str(),
        "reason": json!(outcome.reason).as_str().unwrap_or_default(),
        "detection": outcome.review.as_ref().map(|review| review.detection),
        "blockers": blockers.unwrap_or_default(),
    });
    answer.extend_dictionary(&dictionary_of(&rest), true);
    answer
}

pub fn of_a_plan(map: &Placed, plan: &Plan) -> VarDictionary {
    let step = |step: &PlanStep| {
        let mut record = dictionary_of(&json!(step));
        record.set("at", map.space.to_scene(step.at));
        record.set("crouched", step.crouched);
        record.set("enters_a_passage", enters_passage(&map.level, step));
        if let Some(Action::Throw { to, .. }) = step.action {
            record.set("to", map.space.to_scene(to));
        }
        record
    };
    record! {
        "verdict": "solved",
        "duration": plan.duration(),
        "steps": plan.steps.iter().map(step).collect::<Array<_>>(),
        "text": describe_in(&map.level, plan, map.space.0),
    }
}

/// The answer to a search that could not be started.
pub fn of_an_error(message: &str) -> VarDictionary {
    record! { "verdict": "error", "reason": message }
}
