//! The solver's answers as Godot dictionaries, in the scene's coordinates.

use ghostrun::contents::enters_passage;
use ghostrun::drawing::describe_in;
use ghostrun::solver::{Solution, Stuck};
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
    if let Some(stuck) = &outcome.stuck {
        answer.set("stuck", &of_stuck(map, stuck));
    }
    answer
}

/// The keys of the command's `stuck`, with each place in the scene's coordinates.
fn of_stuck(map: &Placed, stuck: &Stuck) -> VarDictionary {
    let mut record = dictionary_of(&json!(stuck));
    record.set("at", map.space.to_scene(stuck.at));
    if let Some(passage) = stuck.passage {
        record.set("passage", map.space.to_scene(passage));
    }
    record.set("route", &record! { "steps": steps_of(map, &stuck.route) });
    record
}

fn steps_of(map: &Placed, plan: &Plan) -> Array<VarDictionary> {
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
    plan.steps.iter().map(step).collect()
}

pub fn of_a_plan(map: &Placed, plan: &Plan) -> VarDictionary {
    record! {
        "verdict": "solved",
        "duration": plan.duration(),
        "steps": steps_of(map, plan),
        "text": describe_in(&map.level, plan, map.space.0),
    }
}

/// The answer to a search that could not be started.
pub fn of_an_error(message: &str) -> VarDictionary {
    record! { "verdict": "error", "reason": message }
}
