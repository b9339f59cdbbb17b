//! Results as JSON, which the command and the bindings give alike.

use ghostrun_analyze::explain::{Explanation, explain};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::route::{Moment, tightest};
use ghostrun_solve::cautious;
use ghostrun_world::frame::Frame;
use ghostrun_world::sight::Overload;
use serde_json::{Value, json};

use crate::{
    Action, Analysis, Fault, FaultKind, Generated, Level, Optimality, Options, Outcome, Plan, PlanStep,
    Review, Search, Warning,
};

/// An outcome, and what is told with it.
pub struct Solution {
    pub outcome: Outcome,
    /// The plan's tightest moment, if it has one and that could be worked out.
    pub tightest: Result<Option<Moment>, Overload>,
    pub explanation: Option<Explanation>,
}

impl Solution {
    /// Finishes the `search`. If there is no plan, what is left of its budget goes into finding the cause.
    pub fn of(level: &Level, options: &Options, search: &mut Search, on_progress: &dyn Fn(&str)) -> Self {
        let outcome = search.run_to_end();
        let explanation = search.proof().and_then(|proof| {
            let level = cautious(level.clone(), options).ok()?;
            let inquiry = Inquiry::new(options.budget.saturating_sub(outcome.elapsed), 1.0, on_progress);
            Some(explain(&level, proof, &inquiry))
        });
        let tightest = outcome.plan.as_ref().map_or(Ok(None), |plan| tightest(level, plan));
        Self { outcome, tightest, explanation }
    }

    pub fn to_json(&self, level: &Level, warnings: &[Warning]) -> Value {
        let Self { outcome, tightest, explanation } = self;
        let mut result = json!({
            "verdict": outcome.verdict.as_str(),
            "reason": outcome.reason,
            "causes": explanation.as_ref().map(|it| &it.causes),
            "blockers": explanation.as_ref().map(|it| &it.blockers),
            "blockers_proved": explanation.as_ref().map(|it| it.are_blockers_minimal),
            "elapsed_ms": outcome.elapsed.as_micros() as f64 / 1e3,
            "duration": outcome.plan.as_ref().map(|plan| plan.duration()),
            "detection": outcome.review.as_ref().map(|it| it.detection),
            "peak_meter": outcome.review.as_ref().map(|it| it.peak_meter),
            "fought": outcome.review.as_ref().map(|it| &it.fought),
            "health": outcome.review.as_ref().and_then(|it| it.health),
            "takedowns": outcome.plan.as_ref().map(|plan| plan.takedowns().collect::<Vec<_>>()),
            "optimality": outcome.optimality.map(|it| if it == Optimality::Proved { "proved" } else { "best_found" }),
            "tightest": tightest.as_ref().ok(),
            "warnings": warnings_as_json(warnings),
            "plan": outcome.plan,
            "editor_plan": outcome.plan.as_ref().zip(Frame::of(level.def())).map(|(plan, frame)| in_editor(plan, &frame)),
        });
        result.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        result
    }
}

fn in_editor(plan: &Plan, frame: &Frame) -> Value {
    let step = |step: &PlanStep| {
        let mut json = json!(step);
        json["at"] = json!(frame.position(step.at));
        if let Some(Action::Throw { to, .. }) = step.action {
            json["to"] = json!(frame.position(to));
        }
        json
    };
    json!({"steps": Value::from_iter(plan.steps.iter().map(step))})
}

pub fn review_as_json(outcome: &Result<Review, Fault>) -> Value {
    let verdict = match outcome {
        Ok(_) => "valid",
        Err(fault) if fault.kind == FaultKind::Undecided => "unknown",
        Err(_) => "invalid",
    };
    let mut result = json!({"verdict": verdict, "valid": outcome.is_ok(), "fault": outcome.as_ref().err()});
    if let Value::Object(review) = json!(outcome.as_ref().ok()) {
        review.into_iter().for_each(|(key, value)| result[key] = value);
    }
    result
}

pub fn analysis_as_json(analysis: &Analysis, warnings: &[Warning]) -> Value {
    let mut result = json!(analysis);
    result["warnings"] = warnings_as_json(warnings);
    result
}

/// Without the level and its plans.
pub fn generated_as_json(made: &Generated) -> Value {
    json!({
        "met": made.misses.is_empty(),
        "misses": made.misses,
        "guards": made.level.def().guards.len(),
        "difficulty": made.difficulty,
        "margin": Some(made.margin).filter(|it| it.is_finite()),
        "takedowns": made.plan.takedowns().count(),
    })
}

pub fn severity(warning: &Warning) -> &'static str {
    if warning.is_note { "note" } else { "warning" }
}

pub fn warnings_as_json(warnings: &[Warning]) -> Value {
    warnings
        .iter()
        .map(|it| json!({"severity": severity(it), "element": it.element, "message": it.message}))
        .collect()
}
