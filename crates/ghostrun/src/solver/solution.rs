//! A finished search with everything that `ghostrun solve` reports about it.

use ghostrun_analyze::explain::{Explanation, explain};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::route::{Moment, tightest};
use ghostrun_solve::{Optimality, Outcome, Search, proof_of, run_to_end, with_safety_margins};
use serde_json::{Value, json};

use crate::level::{Frame, Level, Warning, warnings};
use crate::plan::{Action, Plan, PlanStep};
use crate::text;

/// The [`Outcome`] of a search, with what helps a designer to understand it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The level that was searched, under the options' rule for bodies.
    pub level: Level,
    /// The verdict, and the plan if there is one.
    pub outcome: Outcome,
    /// Where the plan comes nearest to being seen. `None` if there is no plan.
    pub tightest: Option<Tightest>,
    /// What would have to change for the level to be solvable. `None` unless it is proved impossible.
    pub explanation: Option<Explanation>,
    /// Likely mistakes in the level.
    pub warnings: Vec<Warning>,
}

/// Where a plan comes nearest in time to being seen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Tightest {
    /// The moment with the smallest margin.
    At(Moment),
    /// The plan keeps to floor that no guard who is still up ever sees.
    NeverWatched,
    /// Finding the moment would take too long.
    Undecided,
}

impl Tightest {
    /// Finds the tightest moment of `plan`. The work is limited to about a second.
    pub fn of(level: &Level, plan: &Plan) -> Self {
        match tightest(level, plan) {
            Ok(Some(moment)) => Self::At(moment),
            Ok(None) => Self::NeverWatched,
            Err(_) => Self::Undecided,
        }
    }

    /// The moment, if one was found.
    pub fn moment(&self) -> Option<&Moment> {
        match self {
            Self::At(moment) => Some(moment),
            Self::NeverWatched | Self::Undecided => None,
        }
    }
}

impl Solution {
    /// Runs `search` to its end, if it has not ended already, and studies the outcome.
    ///
    /// If the level is impossible, the rest of the search's budget may go into finding the cause. During that
    /// time `on_progress` is called often with what is being looked for.
    pub fn of(search: &mut Search, on_progress: &dyn Fn(&str)) -> Self {
        let outcome = run_to_end(search);
        let level = search.level();
        let explanation = proof_of(search).and_then(|proof| {
            // The proof is about the level as it is for a player who wants the options' margin and clearance.
            let proved_level = with_safety_margins(level.clone(), search.options()).ok()?;
            let time_left = search.options().budget.saturating_sub(outcome.elapsed);
            Some(explain(&proved_level, proof, &Inquiry::new(time_left, 1.0, on_progress)))
        });
        let tightest = outcome.plan.as_ref().map(|plan| Tightest::of(level, plan));
        Self { level: level.clone(), outcome, tightest, explanation, warnings: warnings(level) }
    }

    /// What `ghostrun solve --json` prints. The command adds only the name of the file and, for an editor's file,
    /// the report of its import.
    pub fn to_json(&self) -> String {
        text::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        let outcome = &self.outcome;
        let plan = outcome.plan.as_ref();
        let review = outcome.review.as_ref();
        let explanation = self.explanation.as_ref();
        let optimality = outcome.optimality.map(|optimality| match optimality {
            Optimality::Proved => "proved",
            _ => "best_found",
        });
        let editor_plan =
            plan.zip(Frame::of(self.level.def())).map(|(plan, frame)| in_editor_coordinates(plan, &frame));
        let mut json = json!({
            "verdict": outcome.verdict.as_str(),
            "reason": outcome.reason,
            "stuck": outcome.stuck,
            "doubts": self.level.doubts(),
            "causes": explanation.map(|explanation| &explanation.causes),
            "blockers": explanation.map(|explanation| &explanation.blockers),
            "blockers_proved": explanation.map(|explanation| explanation.are_blockers_minimal),
            "elapsed_ms": outcome.elapsed.as_micros() as f64 / 1e3,
            "duration": plan.map(Plan::duration),
            "detection": review.map(|review| review.detection),
            "peak_meter": review.map(|review| review.peak_meter),
            "fought": review.map(|review| &review.fought),
            "health": review.and_then(|review| review.health),
            "takedowns": plan.map(|plan| Vec::from_iter(plan.takedowns())),
            "optimality": optimality,
            "tightest": self.tightest.as_ref().and_then(Tightest::moment),
            "warnings": self.warnings,
            "plan": plan,
            "editor_plan": editor_plan,
        });
        if let Value::Object(entries) = &mut json {
            entries.retain(|_, value| !value.is_null());
        }
        json
    }
}

/// The JSON of `plan`, with each place written as the editor that the level came from writes a position.
fn in_editor_coordinates(plan: &Plan, frame: &Frame) -> Value {
    let convert = |step: &PlanStep| {
        let mut json = json!(step);
        json["at"] = json!(frame.position(step.at));
        if let Some(Action::Throw { to, .. }) = step.action {
            json["to"] = json!(frame.position(to));
        }
        json
    };
    json!({"steps": Value::from_iter(plan.steps.iter().map(convert))})
}
