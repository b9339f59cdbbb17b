//! The editor's `answers` route, which streams all that is found out about one version of a level to the page, one
//! line of JSON for each answer.

use std::time::Duration;

use ghostrun::analysis::live::{Listener, Update, analyze_live};
use ghostrun::check::Check;
use ghostrun::drawing::{AnalysisWithStories, Story, StuckWithStory, describe};
use ghostrun::solver::{SolverName, Tightest};
use ghostrun::{Analysis, AnalysisOptions, Level, Objective, Options, Outcome};
use serde_json::{Value, json};

use super::http::Reply;
use super::request::Request;
use crate::failure::Failure;
use crate::solve::report::verdict;

/// The slow questions wait this long for the next edit, so that they do not start while the user is dragging.
const DEBOUNCE: Duration = Duration::from_millis(200);

/// Sends the answers for the request's level, until they are all sent or the page hangs up.
pub fn tell(request: &Request, reply: &Reply) -> Result<(), Failure> {
    let objective = request.word("objective", Objective::Any)?;
    let solver = request.word("solver", SolverName::Auto)?;
    let level = &request.level()?;
    let options = Options::default().with_objective(objective).with_solver(solver.into());
    Ok(analyze_live(level, &options, &AnalysisOptions::default(), &Page { level, objective, reply })?)
}

/// The page that has asked about `level`.
struct Page<'a> {
    level: &'a Level,
    objective: Objective,
    reply: &'a Reply,
}

impl Listener for Page<'_> {
    fn on_update(&self, update: Update<'_>) {
        let line = match update {
            Update::Scene(scene) => json!({"scene": scene}),
            Update::Stuck(stuck) => json!({"stuck": StuckWithStory::new(self.level, stuck)}),
            Update::Outcome(outcome) => json!({"outcome": self.outcome_json(outcome)}),
            Update::Causes(causes) => {
                json!({"causes": {"blockers": causes.blockers, "sentences": causes.sentences()}})
            }
            Update::Warnings(warnings) => json!({"warnings": warnings}),
            Update::Checks(checks) => json!({"checks": Value::from_iter(checks.iter().map(check_json))}),
            Update::PartialAnalysis(analysis) => self.analysis_line(analysis, false),
            Update::Analysis(analysis) => self.analysis_line(analysis, true),
            _ => return,
        };
        self.reply.tell(&line);
    }

    fn is_wanted(&self) -> bool {
        self.reply.is_wanted()
    }

    fn should_continue(&self) -> bool {
        self.reply.pause(DEBOUNCE)
    }
}

impl Page<'_> {
    /// The verdict, and the plan with all that the page needs to draw it and play it back.
    fn outcome_json(&self, outcome: &Outcome) -> Value {
        let level = self.level;
        let course = outcome.plan.as_ref().map(|plan| {
            json!({
                "plan": plan,
                "story": Story::new(level, plan),
                "takedowns": Vec::from_iter(plan.takedowns()),
                "tightest": Tightest::of(level, plan).moment(),
                "words": describe(level, plan),
            })
        });
        json!({
            "verdict": outcome.verdict.as_str(),
            "sentence": verdict(outcome, self.objective),
            "doubts": level.doubts(),
            "course": course,
            "stuck": outcome.stuck.as_ref().map(|stuck| StuckWithStory::new(level, stuck)),
        })
    }

    fn analysis_line(&self, analysis: &Analysis, is_whole: bool) -> Value {
        json!({"analysis": AnalysisWithStories::new(self.level, analysis), "is_whole": is_whole})
    }
}

fn check_json(Check { claim, status, message, element, .. }: &Check) -> Value {
    json!({"claim": claim, "status": status, "message": message, "element": element})
}
